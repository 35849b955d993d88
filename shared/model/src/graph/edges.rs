//! May-follow and dominates edges, between events as scripts fire them: a menu item's step opens its own menus.

use serde::{Deserialize, Serialize};

use super::{Atom, Event, EventId, EventKind, Model, Sight, Window, WindowId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Provenance {
    /// From the kinds of the events, and the dialogs that they are in.
    Inferred,
    Seen,
    /// By a person.
    Confirmed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EdgeKind {
    MayFollow,
    /// The first event is the only way to the second, and always comes straight before it.
    Dominates,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    pub from: EventId,
    pub to: EventId,
    pub kind: EdgeKind,
    pub provenance: Provenance,
}

impl Model {
    /// The edge by which `y` can come straight after `x`. It is of one kind only.
    pub fn edge(&self, x: EventId, y: EventId) -> Option<Edge> {
        let stored = self.follows.get(&(x, y)).copied();
        let edge = |kind, provenance| Edge { from: x, to: y, kind, provenance };
        match self.dominator(y) {
            Some(dominator) if dominator != x => None,
            Some(_) if self.dominators.contains_key(&y) => Some(edge(EdgeKind::Dominates, Provenance::Confirmed)),
            Some(_) => Some(edge(EdgeKind::Dominates, Provenance::Inferred)),
            None => {
                let inferred = || self.is_inferred(self.event(x)?, self.event(y)?).then_some(Provenance::Inferred);
                stored.or_else(inferred).map(|provenance| edge(EdgeKind::MayFollow, provenance))
            }
        }
    }

    /// Whether `y` can come straight after `x`, by an edge of either kind.
    pub fn may_follow(&self, x: EventId, y: EventId) -> bool {
        self.edge(x, y).is_some()
    }

    /// The edges that leave `x`. There are about as many as a dialog has events, so search by dialog where you can.
    pub fn successors(&self, x: EventId) -> Vec<Edge> {
        let windows = self.dialogs_after(x).flat_map(|dialog| self.windows_of(dialog));
        let inferred = windows.flat_map(|window| self.events_in(window)).map(|event| event.id);
        let stored = self.follows.range((x, EventId(0))..=(x, EventId(u64::MAX))).map(|(&(_, y), _)| y);
        let dominated = self.dominators.iter().filter(|&(_, &dominator)| dominator == x).map(|(&y, _)| y);
        let mut candidates: Vec<EventId> = inferred.chain(stored).chain(dominated).collect();
        candidates.sort_by_key(|id| self.positions.get(id));
        candidates.dedup();
        candidates.into_iter().filter_map(|y| self.edge(x, y)).collect()
    }

    /// The event that always comes straight before `y`: a person's choice, or the one opener of a prompt or pop-up.
    pub fn dominator(&self, y: EventId) -> Option<EventId> {
        self.dominators.get(&y).copied().or_else(|| {
            let window = self.window(self.event(y)?.window_id).filter(|window| window.prompt && !window.initial)?;
            let [opener] = self.index().openers.get(&window.id)?[..] else { return None };
            let leaves = |event: &Event| event.is_submenu() || !event.fired || event.closes().any(|w| w == window.id);
            self.events_in(window.id).all(leaves).then_some(opener)
        })
    }

    /// The edges that were seen or confirmed, and every dominates edge. Their number grows with the events, not faster.
    pub fn stored_edges(&self) -> impl Iterator<Item = Edge> {
        let dominates = self.events().filter_map(|event| self.edge(self.dominator(event.id)?, event.id));
        let follows = self.follows.keys().filter_map(|&(x, y)| self.edge(x, y));
        dominates.chain(follows.filter(|edge| edge.kind == EdgeKind::MayFollow))
    }

    /// The modal dialog that a window is part of, named by its modal window or the main one.
    pub fn dialog_of(&self, window: WindowId) -> WindowId {
        self.index().dialog_of.get(&window).copied().unwrap_or(window)
    }

    /// A modal dialog's windows: itself, and the modeless ones that are opened from it.
    pub fn windows_of(&self, dialog: WindowId) -> impl Iterator<Item = WindowId> {
        self.index().members.get(&dialog).into_iter().flatten().copied()
    }

    /// The modal dialogs that a user may be in after an event.
    pub fn dialogs_after(&self, event: EventId) -> impl Iterator<Item = WindowId> {
        self.index().next_dialogs.get(&event).into_iter().flatten().copied()
    }

    /// The events that open a window: the integration tree, read upwards.
    pub fn openers(&self, window: WindowId) -> impl Iterator<Item = &Event> {
        self.index().openers.get(&window).into_iter().flatten().filter_map(|&id| self.event(id))
    }

    /// A person says that `x` dominates `y`.
    pub fn confirm_dominator(&mut self, x: EventId, y: EventId) {
        self.dominators.insert(y, x);
    }

    fn is_inferred(&self, x: &Event, y: &Event) -> bool {
        let is_possible = y.sight == Sight::Usable && y.kind != EventKind::Display;
        if !is_possible || !self.dialogs_after(x.id).any(|dialog| dialog == self.dialog_of(y.window_id)) {
            return false;
        }
        let needs = y.requires();
        let undoes = |outcome: &super::Outcome| {
            let has = |fact: &super::Fact| outcome.effects.contains(fact);
            needs.iter().any(|need| has(&!need.clone()) && !has(need))
        };
        // A window opens afresh, without the entries that enable its gated widgets.
        let is_fresh = |window: &Window| x.opens().any(|opened| opened == window.id);
        let needs_an_entry = needs.iter().any(|need| matches!(need.atom, Atom::Filled(_)));
        let too_early = needs_an_entry && self.window(y.window_id).is_some_and(is_fresh);
        !too_early && (x.outcomes.is_empty() || !x.outcomes.iter().all(undoes))
    }
}
