//! What changed between the models of two builds.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::{
    Event, EventId, Model, WindowId,
    pairing::{Pairing, widgets},
};
use crate::{Class, Step};

/// An event, as a list of changes names it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EventRef {
    pub id: EventId,
    pub window: String,
    pub class: Class,
    pub name: String,
    pub logical_name: String,
    pub step: Step,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pair {
    pub old: EventRef,
    pub new: EventRef,
}

/// Renames and moves are judged by signature alone; only a replay proves one.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ModelDiff {
    pub added: Vec<EventRef>,
    /// Missing from a place that the new rip looked at.
    pub removed: Vec<EventRef>,
    /// A window's new title counts once, for the window.
    pub renamed: Vec<Pair>,
    pub moved: Vec<Pair>,
    /// The same widget, which now opens or closes other windows.
    pub rewired: Vec<Pair>,
    /// Only in the old model, in a part that the new one left unexplored.
    pub unexplored: Vec<EventRef>,
    /// Only in the new model, in a part that the old one left unexplored.
    pub newly_seen: Vec<EventRef>,
    /// The new event of each old one that has one, changed or not.
    #[serde(skip)]
    pub matches: HashMap<EventId, EventId>,
}

impl From<&Event> for EventRef {
    fn from(event: &Event) -> EventRef {
        let Event { id, window, class, name, logical_name, step, .. } = event.clone();
        EventRef { id, window, class, name, logical_name, step }
    }
}

pub fn diff(old: &Model, new: &Model) -> ModelDiff {
    let pairing = Pairing::of(old, new);
    let mut diff = ModelDiff::default();
    for event in widgets(old) {
        let Some(now) = pairing.forward.get(&event.id).and_then(|&id| new.event(id)) else {
            let list = if was_looked_for(event, old, new, &pairing.forward) {
                &mut diff.removed
            } else {
                &mut diff.unexplored
            };
            list.push(event.into());
            continue;
        };
        let pair = || Pair { old: event.into(), new: now.into() };
        let opened: BTreeSet<WindowId> = event.opens().map(|window| pairing.window(window)).collect();
        let keeps_a_title = || {
            new.window(now.window_id)
                .zip(old.window(event.window_id))
                .is_some_and(|(a, b)| !a.titles.is_disjoint(&b.titles))
        };
        let renamed =
            if event.class.is_window() { !keeps_a_title() } else { event.id != now.id && event.name != now.name };
        if event.id != now.id && !event.class.is_window() && !pairing.same_place(event, now) {
            diff.moved.push(pair());
        } else if renamed {
            diff.renamed.push(pair());
        } else if event.fired && now.fired && opened != now.opens().collect() {
            diff.rewired.push(pair());
        }
    }
    for event in widgets(new).filter(|event| !pairing.backward.contains_key(&event.id)) {
        let list =
            if was_looked_for(event, new, old, &pairing.backward) { &mut diff.added } else { &mut diff.newly_seen };
        list.push(event.into());
    }
    ModelDiff { matches: pairing.forward, ..diff }
}

/// Whether `other` holds the place where this event of `own` would be, or shows that the place is gone too.
fn was_looked_for(event: &Event, own: &Model, other: &Model, matches: &HashMap<EventId, EventId>) -> bool {
    let mut event = event;
    // Routes get shorter on the way up, but one that was put together from parts need not.
    for _ in 0..super::Route::MAX_LEN {
        let last_hop = event.route.as_ref().and_then(|route| route.split_last()).map(|(_, hop)| hop.event);
        let in_window = || Some(EventId::of_window(event.window_id)).filter(|&id| id != event.id && !event.latent);
        let popup_opener = || own.openers(event.window_id).next().map(|opener| opener.id);
        let place = event.menu.or(event.tab).or(in_window().filter(|&id| own.event(id).is_some()));
        let Some(above) = place.or(last_hop).or_else(popup_opener).and_then(|id| own.event(id)) else {
            return event.initial && other.initial_events().next().is_some();
        };
        let main = above.widget();
        let Some(there) = matches.get(&main).and_then(|id| other.event(id.with(&above.gesture))) else {
            if matches.contains_key(&main) {
                return false;
            }
            event = own.event(main).unwrap_or(above);
            continue;
        };
        let is_listed =
            || other.events_in(there.window_id).any(|item| item.menu == Some(there.id) || item.tab == Some(there.id));
        // What only came in a certain state may come again in it.
        let needs_state = above.outcomes.len() > 1
            || (event.latent
                && event
                    .route
                    .as_ref()
                    .is_some_and(|route| route.len() > above.route.as_ref().map_or(0, |r| r.len()) + 1));
        return match place {
            Some(_) => above.class.is_window() || there.fired || is_listed(),
            None => there.fired && !needs_state,
        };
    }
    false
}
