//! The events and event pairs that some runs fired.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Measure, Share};
use crate::{
    Class, Record, Trace,
    graph::{Event, EventId, Gesture, Model, View},
};

/// Sets and not counts, so that the parts of a suite add up to the whole in any order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reach {
    pub events: Share,
    pub pairs: Share,
    pub fired: BTreeSet<EventId>,
    pub fired_pairs: BTreeSet<(EventId, EventId)>,
}

/// The events that a script can cover. A menu that only holds items is opened by those items' steps.
pub fn coverable(model: &Model) -> impl Iterator<Item = &Event> {
    model.events().filter(|event| !event.is_submenu())
}

/// The events that can come straight after this one, of those that a script can cover.
pub fn followers(model: &Model, event: EventId) -> impl Iterator<Item = EventId> {
    let next = model.successors(event).into_iter().map(|edge| edge.to);
    next.filter(|&id| model.event(id).is_some_and(|event| !event.is_submenu()))
}

fn fired_by(record: &Record) -> Option<EventId> {
    let target = record.target().filter(|_| record.failure.is_none())?;
    let id = View::of(&record.before).control_of(target)?.id;
    Some(id.with(&match Gesture::of(&record.step.action, target.class()) {
        Gesture::Main if target.class() == Class::Label => Gesture::Touch,
        gesture => gesture,
    }))
}

impl Reach {
    /// Of its pairs, or else of its events.
    pub fn share(&self, measure: Measure) -> Share {
        if measure == Measure::Pairs { self.pairs } else { self.events }
    }

    pub(super) fn add(&mut self, trace: &Trace) {
        let actions = trace.records.iter().filter(|record| !record.step.action.only_reads());
        let fired: Vec<Option<EventId>> = actions.map(fired_by).collect();
        self.fired.extend(fired.iter().flatten());
        self.fired_pairs.extend(fired.windows(2).filter_map(|pair| pair[0].zip(pair[1])));
    }

    pub(super) fn merge(&mut self, other: &Reach) {
        self.fired.extend(&other.fired);
        self.fired_pairs.extend(&other.fired_pairs);
    }

    /// Works out the shares of several reaches in one pass over a model's edges, which are many.
    pub(super) fn measure(reaches: &mut [&mut Reach], model: &Model) {
        reaches.iter_mut().for_each(|reach| (reach.events, reach.pairs) = Default::default());
        for event in coverable(model) {
            let next: Vec<EventId> = followers(model, event.id).collect();
            for reach in reaches.iter_mut() {
                reach.events.known += 1;
                reach.pairs.known += next.len();
                if reach.fired.contains(&event.id) {
                    reach.events.covered += 1;
                    reach.pairs.covered +=
                        next.iter().filter(|&&to| reach.fired_pairs.contains(&(event.id, to))).count();
                }
            }
        }
    }
}
