//! The event-flow graph of one build.
//!
//! Edges are not stored pair by pair. Each event knows which windows it opens and closes, and may-follow and
//! dominates edges are worked out from that; only the pairs that were seen or confirmed are kept.

mod absorb;
mod builder;
mod changes;
mod diff;
mod edges;
mod event;
mod fact;
mod format;
mod id;
mod identity;
mod index;
mod lookup;
mod merge;
mod pairing;
mod route;
mod sighting;
mod values;
mod view;
mod volatile;
mod window;

#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize};

pub use absorb::Walk;
pub use builder::Builder;
pub use diff::{EventRef, ModelDiff, Pair, diff};
pub use edges::{Edge, EdgeKind, Provenance};
pub use event::{Event, EventKind, Gesture, Sight, Skip};
pub use fact::{Atom, Fact, Outcome};
pub use id::{EventId, WindowId};
pub use route::{Hop, Route};
pub use values::{GUESSED_VALUES, sample_value, suited_value, words};
pub use view::{Control, View};
pub use window::Window;

use crate::{Failure, Node, Step};

/// A crash or hang, with the shortest known steps that bring it about from a fresh start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub event: EventId,
    pub failure: Failure,
    pub steps: Vec<Step>,
    /// Whether exactly these steps were seen to do it.
    pub reproduced: bool,
}

/// What is known of one build's windows and events. It is always incomplete, so absence from it proves nothing.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// With the displays, in the order in which they were found.
    events: Vec<Event>,
    positions: HashMap<EventId, usize>,
    windows: BTreeMap<WindowId, Window>,
    follows: BTreeMap<(EventId, EventId), Provenance>,
    /// The dominator that a person gave each event.
    dominators: BTreeMap<EventId, EventId>,
    findings: Vec<Finding>,
    index: OnceLock<Arc<index::Index>>,
}

impl Model {
    /// Everything that a user can do.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(|event| event.kind != EventKind::Display)
    }

    /// The labels, which checkpoints read and nobody fires.
    pub fn displays(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(|event| event.kind == EventKind::Display)
    }

    /// The events that are available at a fresh start.
    pub fn initial_events(&self) -> impl Iterator<Item = &Event> {
        self.events().filter(|event| event.initial)
    }

    /// The events of one window.
    pub fn events_in(&self, window: WindowId) -> impl Iterator<Item = &Event> {
        self.index().by_window.get(&window).into_iter().flatten().filter_map(|&id| self.event(id))
    }

    /// An event or display.
    pub fn event(&self, id: EventId) -> Option<&Event> {
        self.positions.get(&id).map(|&position| &self.events[position])
    }

    /// The main event, or the display, of a widget. For many widgets of one screen, make one [`View`].
    pub fn event_of(&self, node: Node<'_>) -> Option<&Event> {
        self.event(View::of(node.screen()).control_of(node)?.id)
    }

    pub fn windows(&self) -> impl Iterator<Item = &Window> {
        self.windows.values()
    }

    pub fn window(&self, id: WindowId) -> Option<&Window> {
        self.windows.get(&id)
    }

    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The shortest known steps from a fresh start after which the event's own step can be performed.
    pub fn route_to(&self, event: EventId) -> Option<Vec<Step>> {
        Some(self.steps_of(self.event(event)?.route.as_ref()?))
    }

    /// A route's steps, with the main window named in a way that fits all of its titles.
    pub fn steps_of(&self, route: &Route) -> Vec<Step> {
        let main = self.main_link();
        let lasting = |hop: &Hop| {
            let mut step = hop.step.clone();
            window::rename_root(&mut step, main.as_ref().filter(|_| hop.from_main));
            step
        };
        route.hops().into_iter().map(lasting).collect()
    }

    /// Whether everything in the window with this title, and all that it leads to, was fired.
    pub fn is_explored(&self, window: &str) -> bool {
        let mut pending: Vec<WindowId> = self.windows().filter(|w| w.has_title(window)).map(|w| w.id).collect();
        let mut visited: BTreeSet<WindowId> = pending.iter().copied().collect();
        while let Some(window) = pending.pop() {
            for event in self.events_in(window) {
                if !event.fired && event.skip != Some(Skip::Sampled) {
                    return false;
                }
                pending.extend(event.opens().filter(|&opened| visited.insert(opened)));
            }
        }
        !visited.is_empty()
    }

    /// Says why an event was not fired, or takes that back.
    pub fn set_skip(&mut self, event: EventId, skip: Option<Skip>) {
        if let Some(event) = self.event_mut(event).filter(|event| !event.fired) {
            event.skip = skip;
        }
    }

    /// Keeps, for each event, the shortest finding among those that were reproduced.
    pub fn add_finding(&mut self, finding: Finding) {
        let cost = |finding: &Finding| (!finding.reproduced, finding.steps.len());
        match self.findings.iter_mut().find(|known| known.event == finding.event) {
            Some(known) if cost(&finding) < cost(known) => *known = finding,
            Some(_) => {}
            None => self.findings.push(finding),
        }
    }

    fn event_mut(&mut self, id: EventId) -> Option<&mut Event> {
        self.index.take();
        self.positions.get(&id).map(|&position| &mut self.events[position])
    }

    fn insert(&mut self, event: Event) {
        self.index.take();
        self.positions.insert(event.id, self.events.len());
        self.events.push(event);
    }

    fn index(&self) -> &index::Index {
        self.index.get_or_init(|| Arc::new(index::Index::of(self)))
    }
}
