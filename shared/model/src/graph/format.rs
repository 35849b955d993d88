//! `model.json`.

use std::{borrow::Cow, collections::HashMap};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{Edge, EdgeKind, Event, EventId, Finding, Hop, Model, Provenance, Route, Window};

const FORMAT: u32 = 1;
const MAX_NESTING: usize = 64;

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    #[serde(deserialize_with = "known_format")]
    format: u32,
    windows: Vec<Cow<'a, Window>>,
    events: Vec<StoredEvent<'a>>,
    displays: Vec<StoredEvent<'a>>,
    /// Those that were seen or confirmed, and the dominates edges. The other may-follow edges are inferred.
    edges: Vec<Edge>,
    /// Route `n` is entry `n`, counting from 1. Route 0 is empty.
    routes: Vec<StoredRoute<'a>>,
    findings: Cow<'a, [Finding]>,
}

#[derive(Serialize, Deserialize)]
struct StoredEvent<'a> {
    #[serde(flatten)]
    event: Cow<'a, Event>,
    route: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct StoredRoute<'a> {
    after: usize,
    hop: Cow<'a, Hop>,
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        other => {
            Err(D::Error::custom(format!("this model has format {other}, and this Restring reads format {FORMAT}")))
        }
    }
}

#[derive(Default)]
struct Routes<'a> {
    numbers: HashMap<usize, usize>,
    stored: Vec<StoredRoute<'a>>,
}

impl<'a> Routes<'a> {
    fn number(&mut self, route: &'a Route) -> usize {
        let Some((before, hop)) = route.split_last() else { return 0 };
        if !self.numbers.contains_key(&route.address()) {
            let after = self.number(before);
            self.stored.push(StoredRoute { after, hop: Cow::Borrowed(hop) });
            self.numbers.insert(route.address(), self.stored.len());
        }
        self.numbers[&route.address()]
    }

    fn store(&mut self, events: impl Iterator<Item = &'a Event>) -> Vec<StoredEvent<'a>> {
        let mut events: Vec<&Event> = events.collect();
        // Within a window the order stays as found, because an `index` counts in it.
        events.sort_by_key(|event| (event.window_id != super::WindowId::MAIN, &event.window, event.window_id));
        let store = |event: &'a Event| StoredEvent {
            event: Cow::Borrowed(event),
            route: event.route.as_ref().map(|route| self.number(route)),
        };
        events.into_iter().map(store).collect()
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut routes = Routes::default();
        let (events, displays) = (routes.store(self.events()), routes.store(self.displays()));
        Stored {
            format: FORMAT,
            windows: self.windows().map(Cow::Borrowed).collect(),
            events,
            displays,
            edges: self.stored_edges().collect(),
            routes: routes.stored,
            findings: Cow::Borrowed(&self.findings),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Model, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        let unknown = |number: usize| D::Error::custom(format!("route {number} is missing or too long"));
        let mut routes = vec![Route::default()];
        for StoredRoute { after, hop } in stored.routes {
            routes
                .push(routes.get(after).and_then(|route| route.then(hop.into_owned())).ok_or_else(|| unknown(after))?);
        }
        let windows = stored.windows.into_iter().map(|window| (window.id, window.into_owned())).collect();
        let mut model = Model { windows, findings: stored.findings.into_owned(), ..Model::default() };
        for StoredEvent { event, route } in stored.events.into_iter().chain(stored.displays) {
            if model.event(event.id).is_some() {
                return Err(D::Error::custom(format!("two events have the id {}", event.id)));
            }
            let route = route.map(|number| routes.get(number).cloned().ok_or_else(|| unknown(number))).transpose()?;
            model.insert(Event { route, ..event.into_owned() });
        }
        if let Some(Event { id, .. }) = model.events.iter().find(|event| is_nested_too_deeply(&model, event)) {
            let cause = format!("event {id} lies in itself, or in more than {MAX_NESTING} menus or tabs");
            return Err(D::Error::custom(cause));
        }
        for edge in stored.edges {
            match (edge.kind, edge.provenance) {
                (EdgeKind::Dominates, Provenance::Confirmed) => model.confirm_dominator(edge.from, edge.to),
                (EdgeKind::Dominates, _) => {}
                (EdgeKind::MayFollow, provenance) => drop(model.follows.insert((edge.from, edge.to), provenance)),
            }
        }
        Ok(model)
    }
}

/// In a damaged file a menu may hold itself, and every walk upwards would be endless.
fn is_nested_too_deeply(model: &Model, event: &Event) -> bool {
    let holders: [fn(&Event) -> Option<EventId>; 2] = [|event| event.menu, |event| event.tab];
    let outwards =
        |holder: fn(&Event) -> _| std::iter::successors(Some(event), move |event| model.event(holder(event)?));
    holders.into_iter().any(|holder| outwards(holder).nth(MAX_NESTING + 1).is_some())
}
