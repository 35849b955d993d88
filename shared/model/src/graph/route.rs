//! Steps from a fresh start. Routes share their beginnings, so a model holds each hop once.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::EventId;
use crate::Step;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hop {
    pub event: EventId,
    pub step: Step,
    /// The step's first link is the main window.
    pub from_main: bool,
}

#[derive(Debug)]
struct Last {
    before: Route,
    hop: Hop,
    len: usize,
}

/// The default is the empty route.
#[derive(Clone, Debug, Default)]
pub struct Route(Option<Arc<Last>>);

impl Route {
    /// Nobody would follow a longer one, and dropping a route takes stack for each hop.
    pub const MAX_LEN: usize = 500;

    /// This route with one more hop, unless that is too long.
    pub fn then(&self, hop: Hop) -> Option<Route> {
        let len = self.len() + 1;
        (len <= Route::MAX_LEN).then(|| Route(Some(Arc::new(Last { before: self.clone(), hop, len }))))
    }

    /// The route of these hops, unless that is too long.
    pub fn through(hops: impl IntoIterator<Item = Hop>) -> Option<Route> {
        hops.into_iter().try_fold(Route::default(), |route, hop| route.then(hop))
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |last| last.len)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The route before its last hop, and that hop.
    pub fn split_last(&self) -> Option<(&Route, &Hop)> {
        self.0.as_ref().map(|last| (&last.before, &last.hop))
    }

    pub fn hops(&self) -> Vec<&Hop> {
        let backwards = std::iter::successors(self.split_last(), |(before, _)| before.split_last());
        let mut hops: Vec<&Hop> = backwards.map(|(_, hop)| hop).collect();
        hops.reverse();
        hops
    }

    /// The same for clones of one route.
    pub(super) fn address(&self) -> usize {
        self.0.as_ref().map_or(0, |last| Arc::as_ptr(last) as usize)
    }
}
