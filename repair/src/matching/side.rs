//! One screen, prepared for pairing.

use std::collections::HashMap;

use restring_model::{Class, Node, Role, Screen};

use super::{Profile, Words};

#[derive(Debug)]
pub struct Side {
    pub screen: Screen,
    /// None for what only arranges other widgets.
    profiles: Vec<Option<Profile>>,
    windows: Vec<usize>,
    /// The widgets that have a profile, in the order in which a person reads them.
    order: Vec<usize>,
    ordinals: Vec<usize>,
}

impl Side {
    pub fn of(screen: &Screen, veil: Option<&str>) -> Side {
        let profile = |node: Node<'_>| {
            let mut profile = matters(node).then(|| Profile::of(node))?;
            let shows_a_value = veil.is_some_and(|text| node.name == text || node.name.contains(char::is_numeric));
            if node.class() == Class::Label && shows_a_value {
                profile.forget(&Words::of(&node.name));
            }
            Some(profile)
        };
        let profiles: Vec<Option<Profile>> = screen.nodes().map(profile).collect();
        let windows: Vec<usize> = screen.nodes().map(|node| node.window().index()).collect();
        let order = reading_order(screen, (0..profiles.len()).filter(|&index| profiles[index].is_some()).collect());
        let mut counts: HashMap<(usize, Class), usize> = HashMap::new();
        let mut ordinals = vec![0; profiles.len()];
        for &index in &order {
            let count = counts.entry((windows[index], screen.node(index).class())).or_default();
            ordinals[index] = *count;
            *count += 1;
        }
        Side { screen: screen.clone(), profiles, windows, order, ordinals }
    }

    pub fn profile(&self, index: usize) -> Option<&Profile> {
        self.profiles[index].as_ref()
    }

    /// The widgets of one window, without those of the dialogs drawn inside it.
    pub fn members(&self, window: usize) -> impl Iterator<Item = usize> {
        self.order.iter().copied().filter(move |&index| index != window && self.windows[index] == window)
    }

    /// The captions in one window, without its data.
    pub fn keys(&self, window: usize) -> impl Iterator<Item = &str> {
        let profiles = self.members(window).filter_map(|index| self.profile(index));
        profiles.filter(|profile| !profile.role.is_item()).map(Profile::key).filter(|key| !key.is_empty())
    }

    /// How many widgets of its class come before it in its window.
    pub fn ordinal(&self, index: usize) -> usize {
        self.ordinals[index]
    }

    /// What a field, combo box or table holds.
    pub fn content(&self, index: usize) -> Option<String> {
        let node = self.screen.node(index);
        match node.class() {
            Class::Table => Some(node.descendants().take(6).map(|cell| cell.caption().to_owned()).collect()),
            Class::Label => None,
            _ => node.value.clone(),
        }
    }

    /// For each widget, what `anchor` gives for the nearest widgets before and after it for which it gives anything.
    pub fn anchors(&self, anchor: impl Fn(usize) -> Option<usize>) -> Vec<[Option<usize>; 2]> {
        let mut anchors = vec![[None; 2]; self.profiles.len()];
        let backwards: Vec<usize> = self.order.iter().rev().copied().collect();
        for (direction, order) in [&self.order, &backwards].into_iter().enumerate() {
            let mut latest: HashMap<usize, usize> = HashMap::new();
            for &index in order {
                anchors[index][direction] = latest.get(&self.windows[index]).copied();
                if let Some(anchor) = anchor(index).filter(|_| index != self.windows[index]) {
                    latest.insert(self.windows[index], anchor);
                }
            }
        }
        anchors
    }
}

fn matters(node: Node<'_>) -> bool {
    let is_decoration = matches!(node.role, Role::Separator | Role::ScrollBar | Role::Icon | Role::ToolTip);
    // Some toolkits draw a button's caption with a label of its own, or wrap a control in a twin.
    let repeats = |above: Node<'_>| {
        let is_twin = above.class() == node.class() && above.class() != Class::Menu && !node.caption().is_empty();
        let is_caption = node.class() == Class::Label && !matches!(above.class(), Class::Tab | Class::Table);
        above.class().is_control() && (is_caption || (is_twin && above.caption() == node.caption()))
    };
    let arranges = node.class() == Class::Panel && node.caption().is_empty() && node.role != Role::PageTabList;
    let is_choice = node.class() != Class::Field && node.ancestors().any(|above| above.class() == Class::ComboBox);
    node.is_showing() && !is_decoration && !arranges && !is_choice && !node.ancestors().any(repeats)
}

/// Tree order, but with siblings that lie side by side on one line, and whose bounds are known, from left to right.
fn reading_order(screen: &Screen, mut order: Vec<usize>) -> Vec<usize> {
    let on_one_line = |a: &usize, b: &usize| {
        let (a, b) = (screen.node(*a), screen.node(*b));
        let level = a.bounds.zip(b.bounds).is_some_and(|(a, b)| (a.y - b.y).abs() < a.height.min(b.height) / 2);
        level && a.class() == b.class()
    };
    for line in order.chunk_by_mut(on_one_line) {
        line.sort_by_key(|&index| screen.node(index).bounds.map(|bounds| bounds.x));
    }
    order
}
