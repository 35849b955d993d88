//! One start of the application.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use restring_model::{
    Class, States, Step,
    graph::{EventId, Hop, Route, View, Walk, WindowId},
};

use crate::knowledge::Ways;

/// A trail is followed only when all else fails, and a longer one is not worth its time.
const MAX_TRAIL: usize = 40;

/// What is known of the present start.
#[derive(Default)]
pub struct Visit {
    pub number: usize,
    pub walk: Walk,
    /// Every step so far.
    pub log: Vec<Step>,
    /// Each distinct screen on the way here, with the steps to it: the log without its round trips.
    trail: Vec<(u64, Option<Route>)>,
    /// Whether each menu item was enabled when last seen.
    pub enabled: HashMap<EventId, bool>,
    /// What was entered in the windows that are open.
    pub entries: Vec<(WindowId, Hop)>,
    /// A toggle button that is pressed in, and the widgets that it showed. They may cover others.
    pub overlay: Option<(EventId, Vec<EventId>)>,
    pub last_fired: Option<EventId>,
    /// The step that made a window larger.
    pub widening: Option<Hop>,
}

impl Visit {
    pub fn new(number: usize, walk: Walk) -> Visit {
        let trail = vec![(fingerprint(walk.view()), Some(Route::default()))];
        Visit { number, walk, trail, ..Visit::default() }
    }

    pub fn ways(&self) -> Ways<'_> {
        let trail = self.trail.last().and_then(|(_, route)| route.as_ref()).filter(|route| route.len() <= MAX_TRAIL);
        Ways { supposed: self.walk.route().map(|(route, _)| route), trail }
    }

    /// The hop of the step that was just absorbed.
    pub fn last_hop(&self) -> Option<&Hop> {
        Some(self.walk.route()?.0.split_last()?.1)
    }

    pub fn extend_trail(&mut self, hop: Option<Hop>) {
        let mark = fingerprint(self.walk.view());
        match (self.trail.iter().position(|(seen, _)| *seen == mark), hop) {
            (Some(position), _) => self.trail.truncate(position + 1),
            (None, Some(hop)) => {
                let route = self.trail.last().and_then(|(_, route)| route.as_ref()?.then(hop));
                self.trail.push((mark, route));
            }
            (None, None) => {}
        }
    }
}

fn fingerprint(view: &View) -> u64 {
    let mut hasher = DefaultHasher::new();
    for control in view.controls().iter().filter(|control| control.showing) {
        let node = view.node(control);
        if node.class() != Class::Label {
            let states = node.states & (States::ENABLED | States::CHECKED | States::SELECTED);
            (control.id, &node.name, &node.value, node.rows, states).hash(&mut hasher);
        }
    }
    hasher.finish()
}
