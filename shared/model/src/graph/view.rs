//! One screen in the graph's terms: which event each widget stands for, and which facts hold.

use std::collections::HashMap;

use super::{
    Atom, EventId, WindowId,
    id::Key,
    identity::{Context, is_document_item, own_key},
    volatile::marks_an_edit,
};
use crate::{Class, Node, Role, Screen, States};

/// A widget that stands for an event or a display. A window stands for the event that closes it.
#[derive(Clone, Copy, Debug)]
pub struct Control {
    pub id: EventId,
    pub window: WindowId,
    /// Its position on the screen.
    pub index: usize,
    /// The menu that holds it, which its step opens.
    pub menu: Option<EventId>,
    /// The tab on whose page it is.
    pub tab: Option<EventId>,
    /// How many widgets before it have the same name and place.
    pub ordinal: usize,
    /// False for an item of a closed menu, in a survey.
    pub showing: bool,
    /// It and the menus above it are enabled.
    pub enabled: bool,
    /// A modal dialog keeps a user from it.
    pub blocked: bool,
}

impl Control {
    /// Whether a step on it can be performed now.
    pub fn is_usable(&self) -> bool {
        self.enabled && !self.blocked
    }
}

#[derive(Clone, Debug, Default)]
pub struct View {
    screen: Screen,
    controls: Vec<Control>,
    by_id: HashMap<EventId, usize>,
}

impl View {
    pub fn of(screen: &Screen) -> View {
        let blocker = screen.blocking_dialog();
        let mut contexts: Vec<Option<Context>> = Vec::with_capacity(screen.nodes().len());
        let mut counts: HashMap<(usize, Key), usize> = HashMap::new();
        let mut found: Vec<(Control, Option<usize>)> = Vec::new();
        for node in screen.nodes() {
            let above = node.parent().map(|parent| contexts[parent.index()]);
            let Some(mut context) = Context::at(node, above) else {
                contexts.push(None);
                continue;
            };
            let key = own_key(node, &context).map(|key| {
                let count = counts.entry((context.counted_in, key)).or_default();
                let ordinal =
                    if context.documents || is_document_item(node) { 0 } else { std::mem::replace(count, *count + 1) };
                (key.with_number(ordinal as u64), ordinal)
            });
            if let Some((key, ordinal)) = key {
                let in_popup = || matches!(node.top().role, Role::Window | Role::PopupMenu);
                let blocked = blocker.is_some_and(|dialog| !dialog.contains(node) && !in_popup());
                let Context { window, menu, showing, .. } = context;
                let enabled = context.enabled && (node.is(States::ENABLED) || node.is_window());
                let (id, index) = (EventId(key.0), node.index());
                let control = Control { id, window, index, menu, tab: None, ordinal, showing, enabled, blocked };
                found.push((control, context.tab));
            }
            context.descend(node, key.map(|(key, _)| key));
            contexts.push(Some(context));
        }
        let id_at = |index| found.binary_search_by_key(&index, |(c, _)| c.index).ok().map(|at| found[at].0.id);
        let controls: Vec<Control> = found.iter().map(|&(c, tab)| Control { tab: tab.and_then(id_at), ..c }).collect();
        // Of two windows of one make, the active one counts.
        let mut order: Vec<usize> = (0..controls.len()).rev().collect();
        order.sort_by_key(|&at| screen.node(controls[at].index).top().is(States::ACTIVE));
        let by_id = order.into_iter().map(|at| (controls[at].id, at)).collect();
        View { screen: screen.clone(), controls, by_id }
    }

    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// In tree order.
    pub fn controls(&self) -> &[Control] {
        &self.controls
    }

    pub fn control(&self, id: EventId) -> Option<&Control> {
        self.by_id.get(&id).map(|&at| &self.controls[at])
    }

    pub fn node(&self, control: &Control) -> Node<'_> {
        self.screen.node(control.index)
    }

    /// The control that this node of the screen is, or is a part of: a row gives its table.
    pub fn control_of(&self, node: Node<'_>) -> Option<&Control> {
        let at = |node: Node<'_>| self.controls.binary_search_by_key(&node.index(), |control| control.index).ok();
        let mut outwards = std::iter::once(node).chain(node.ancestors().take_while(|above| !above.is_window()));
        outwards.find_map(at).map(|at| &self.controls[at])
    }

    /// The windows and dialogs that are open.
    pub fn windows(&self) -> impl Iterator<Item = (WindowId, Node<'_>)> {
        self.controls.iter().map(|control| (control.window, self.node(control))).filter(|(_, node)| node.is_window())
    }

    /// Whether the atom is true here, if the screen tells.
    pub fn holds(&self, atom: &Atom) -> Option<bool> {
        let node = |id: &EventId| self.control(*id).map(|control| self.node(control));
        match atom {
            Atom::Open(window) => Some(self.control(EventId::of_window(*window)).is_some()),
            Atom::Edited(window) => node(&EventId::of_window(*window)).map(|node| marks_an_edit(&node.name)),
            Atom::Shown(id) => Some(self.control(*id).is_some()),
            Atom::Enabled(id) => self.control(*id).map(|control| control.enabled),
            Atom::Checked(id) => node(id).map(|node| node.is(States::CHECKED)),
            Atom::Filled(id) => node(id).map(|node| node.value.as_ref().is_some_and(|value| !value.is_empty())),
            Atom::Selected(id) => node(id).map(|node| match node.class() {
                Class::Table => node.descendants().any(|row| row.is(States::SELECTED)),
                _ => node.is(States::SELECTED),
            }),
            Atom::Changed(_) | Atom::Wrote(_) | Atom::Ended => None,
        }
    }
}
