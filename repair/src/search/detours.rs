//! Steps that only bring a widget into view: a tab, a wider window, another dialog.

use restring_model::{Action, Class, Node, Screen, States, Step, graph::Event};

use super::{
    Lab,
    locate::locate,
    walk::{Draft, Walk, Way},
};
use crate::{
    Move,
    matching::{
        Grade, Profile, Words,
        vocabulary::{REVEALING, WIDENING},
    },
    verdict::{lived_before, matched_for, title},
};

/// Each look that finds nothing costs a restart.
const MAX_EXPLORATIONS: usize = 6;

impl<L: Lab> Walk<'_, L> {
    /// Presses a showing widget, named in the style of the intent's own chain.
    pub fn press(&self, node: Node<'_>, intent: Option<usize>, evidence: String) -> Way {
        let near =
            (0..=intent.unwrap_or(self.case.intents.len() - 1)).rev().find_map(|at| self.case.step(at).locator());
        let mut style = near.cloned().unwrap_or_default();
        style.0.retain(|link| link.class.is_window());
        let locator = if style.0.is_empty() { restring_model::describe(node) } else { locate(node, &style) };
        let action = match node.class() {
            Class::Window | Class::Dialog => Action::Close,
            Class::Menu | Class::Tab | Class::RadioButton => Action::Select,
            _ => Action::Click,
        };
        Way::of(Move::insert(Step::new(locator, action)), evidence)
    }

    pub async fn survey(&mut self, draft: &Draft) -> Screen {
        let survey = self.lab.survey(&draft.run.steps()).await;
        self.kept(survey).unwrap_or_default()
    }

    pub fn was_widened(&self, draft: &Draft) -> bool {
        draft.run.trace.records.iter().filter_map(|record| record.target()).any(|node| widens(&node))
    }

    pub async fn widenings(&mut self, draft: &Draft, intent: usize) -> Vec<Way> {
        if self.was_widened(draft) {
            return Vec::new();
        }
        let survey = self.survey(draft).await;
        for found in survey.nodes().filter(widens) {
            let view = self.open_to(draft, found, intent).await;
            if let Some(node) = view.as_ref().and_then(|view| view.get(found.id)) {
                return vec![self.press(
                    node,
                    Some(intent),
                    "the widget lies off the window until that is widened".into(),
                )];
            }
        }
        Vec::new()
    }

    /// Ways to a widget of the same name that is out of view.
    pub async fn elsewhere(&mut self, draft: &Draft, intent: usize) -> Vec<Way> {
        let case = self.case;
        let Some(target) = case.record(intent).and_then(|old| old.target()) else { return Vec::new() };
        let (was, survey) = (Profile::of(target), self.survey(draft).await);
        let is_namesake = |other: &Profile| was.kinship(other) > 0.7 && was.grade(other) != Grade::Weak;
        let hidden = survey.nodes().filter(|node| !node.is_showing() && draft.screen().get(node.top().id).is_some());
        let hidden = hidden.filter(|node| is_namesake(&Profile::of(*node)) && node.class() != Class::Menu);
        let (mut ways, mut is_cut_off) = (Vec::new(), false);
        for node in hidden {
            let shown = |above: Node<'_>| draft.screen().get(above.id);
            let is_lid = |above: &Node<'_>| {
                (above.class() == Class::Tab && !above.is(States::SELECTED))
                    || (above.class() == Class::Button && above.is(States::EXPANDABLE) && !above.is(States::EXPANDED))
            };
            let lid = node.ancestors().filter(is_lid).filter_map(shown).last();
            match lid.filter(|lid| lid.blocked_by().is_none()) {
                Some(lid) => {
                    ways.push(self.press(lid, Some(intent), format!("the widget is now under {}", title(lid))))
                }
                None => is_cut_off = true,
            }
        }
        let is_moved = |event: &&Event| {
            let profile = Profile::from_signature(event.class, &event.signature);
            let stayed = case.context.old_model.event(event.id).is_some()
                && case.context.old_model.event_of(target).is_some_and(|own| own.id != event.id);
            is_namesake(&profile) && !stayed
        };
        let model = case.context.new_model;
        for event in model.events().chain(model.displays()).filter(is_moved).take(MAX_EXPLORATIONS) {
            let route = model.route_to(event.id).unwrap_or_default();
            let starts_here = |step: &Step| {
                let mut chain = step.locator().cloned().unwrap_or_default();
                chain.0.truncate(
                    chain.0.iter().position(|link| link.class == Class::Menu).map_or(usize::MAX, |menu| menu + 1),
                );
                chain.find(draft.screen()).is_some_and(|node| node.blocked_by().is_none() && !node.is(States::SELECTED))
            };
            if let Some(first) = route.iter().rposition(starts_here) {
                let moves =
                    route[first..].iter().map(|step| Move::insert(self.in_own_window(step, draft, intent))).collect();
                ways.push(Way {
                    moves,
                    evidence: vec![format!("the widget is now at {}", event.logical_name)],
                    ..Way::default()
                });
            }
        }
        if is_cut_off {
            self.hidden.push(intent);
            ways.splice(..0, self.widenings(draft, intent).await);
        }
        // A route of the model is how a rip happened to get there, and may do more than is needed.
        ways.sort_by_key(|way| way.moves.len());
        ways
    }

    /// A step of the model, with the main window named as the script names it.
    fn in_own_window(&self, step: &Step, draft: &Draft, intent: usize) -> Step {
        let own = self.case.step(intent).locator().and_then(|locator| locator.0.first());
        let window = |link: &restring_model::Link| link.matches(draft.screen(), None);
        let mut step = step.clone();
        if let (restring_model::Target::Widget(chain), Some(own)) = (&mut step.target, own)
            && chain.0.first().is_some_and(|first| window(first) == window(own))
        {
            chain.0[0] = own.clone();
        }
        step
    }

    /// Opens the tabs, buttons and menu items that are new, or that promise more of the same window.
    pub async fn explorations(&mut self, draft: &Draft, intent: usize) -> Vec<Way> {
        let case = self.case;
        let Some((old, target)) = case.record(intent).and_then(|old| Some((old, old.target()?))) else {
            return Vec::new();
        };
        // A row that is missing from a table is not behind some button.
        if target.ancestors().any(|above| above.class() == Class::Table) && old.step.action.only_reads() {
            return Vec::new();
        }
        let was = Profile::of(target);
        let mut views = vec![draft.screen().clone()];
        let survey = self.survey(draft).await;
        let matched = matched_for(case, old, draft.screen());
        let opens_dialog = |item: &Node<'_>| item.class() == Class::Menu && item.caption().ends_with(['…', '.']);
        let new_items = survey.nodes().filter(opens_dialog).filter(|&item| !lived_before(case, &matched, target, item));
        for item in new_items.take(MAX_EXPLORATIONS / 2).collect::<Vec<_>>() {
            views.extend(self.open_to(draft, item, intent).await);
        }
        let mut lids: Vec<(f32, Way)> = Vec::new();
        for (position, view) in views.iter().enumerate() {
            let matched = matched_for(case, old, view);
            let usable = view.nodes().filter(|node| node.is(States::ENABLED) && node.blocked_by().is_none());
            for node in
                usable.filter(|node| if position == 0 { node.class() != Class::Menu } else { opens_dialog(node) })
            {
                let caption = Words::of(node.caption());
                let is_new = matched.firm_origin(node).is_none() && !lived_before(case, &matched, target, node);
                let is_lid =
                    node.states.intersects(States::EXPANDABLE | States::HAS_POPUP) && !node.is(States::EXPANDED);
                let related = was
                    .containers
                    .iter()
                    .chain([&was.window])
                    .map(|near| near.similarity(&caption))
                    .fold(0.0, f32::max);
                let promise = match node.class() {
                    Class::Tab if !node.is(States::SELECTED) && may_hold(survey.get(node.id), &was) => {
                        0.3 + 0.5 * f32::from(is_new)
                    }
                    Class::Button | Class::Menu if is_lid || caption.starts_with_any(REVEALING) => {
                        0.2 + 0.5 * f32::from(is_new)
                    }
                    Class::Button | Class::Menu
                        if is_new && (node.caption().ends_with(['…', '.']) || related > 0.4) =>
                    {
                        0.4
                    }
                    _ => continue,
                };
                if Some(node.window()) == view.front() || node.class() == Class::Menu {
                    lids.push((
                        promise + related,
                        self.press(node, Some(intent), format!("the widget is now under {}", title(node))),
                    ));
                }
            }
        }
        lids.sort_by(|a, b| b.0.total_cmp(&a.0));
        lids.into_iter().take(MAX_EXPLORATIONS).map(|(_, way)| way).collect()
    }
}

/// False if a survey has read the tab's page, and nothing on it has a word in common with the widget.
fn may_hold(tab: Option<Node<'_>>, widget: &Profile) -> bool {
    let page: Vec<Node<'_>> = tab.into_iter().flat_map(Node::descendants).filter(|node| !node.is_showing()).collect();
    let is_akin = |other: Profile| {
        widget.kinship(&other) > 0.0
            && (widget.wording(&other) > 0.0 || widget.grade(&other) != Grade::Weak || widget.has_same_id(&other))
    };
    !page.iter().any(|node| node.class().is_control()) || page.into_iter().map(Profile::of).any(is_akin)
}

fn widens(node: &Node<'_>) -> bool {
    matches!(node.class(), Class::Button | Class::Menu) && WIDENING.contains(&Words::of(node.caption()).key())
}
