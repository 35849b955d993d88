//! The event-flow graph, as the page's script takes it.

use std::collections::{BTreeMap, HashMap};

use restring_model::{
    coverage::{Coverage, coverable, followers},
    graph::{Event, EventId, EventKind, Model, WindowId},
};
use serde::Serialize;

#[derive(Serialize)]
pub struct Graph<'a> {
    windows: Vec<GraphWindow<'a>>,
    events: Vec<GraphEvent<'a>>,
}

#[derive(Serialize)]
struct GraphWindow<'a> {
    title: &'a str,
    modal: bool,
    initial: bool,
}

/// Windows and events are named by their positions.
#[derive(Serialize)]
struct GraphEvent<'a> {
    window: usize,
    /// The menus, tabs and groups that hold it.
    group: String,
    name: &'a str,
    step: String,
    kind: &'static str,
    state: State,
    /// Why the ripper did not fire it.
    skipped: Option<String>,
    opens: Vec<usize>,
    dominator: Option<usize>,
    /// Those that a script fires straight after it.
    next: Vec<usize>,
    /// How many can come straight after it.
    followers: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum State {
    Covered,
    /// Only a repaired script fires it.
    Regained,
    /// A script fired it on the old build.
    Lost,
    Uncovered,
}

impl<'a> Graph<'a> {
    pub fn of(model: &'a Model, coverage: &Coverage) -> Graph<'a> {
        let windows: BTreeMap<WindowId, usize> = model.windows().map(|window| window.id).zip(0..).collect();
        let events: Vec<&Event> = coverable(model).filter(|event| windows.contains_key(&event.window_id)).collect();
        let positions: HashMap<EventId, usize> = events.iter().map(|event| event.id).zip(0..).collect();
        let event = |event: &&'a Event| {
            let pairs = coverage.after.reach.fired_pairs.range((event.id, EventId(0))..=(event.id, EventId(u64::MAX)));
            let mut opens: Vec<usize> = event.opens().filter_map(|window| windows.get(&window).copied()).collect();
            opens.sort_unstable();
            opens.dedup();
            GraphEvent {
                window: windows[&event.window_id],
                group: event.signature.containers.join(" › "),
                name: short_name(event),
                step: event.step.to_string(),
                kind: kind(event.kind),
                state: state(event.id, coverage),
                skipped: event.skip.as_ref().map(ToString::to_string),
                opens,
                dominator: model.dominator(event.id).and_then(|dominator| positions.get(&dominator).copied()),
                next: pairs.filter_map(|(_, to)| positions.get(to).copied()).collect(),
                followers: followers(model, event.id).count(),
            }
        };
        Graph {
            windows: model
                .windows()
                .map(|w| GraphWindow { title: &w.title, modal: w.modal, initial: w.initial })
                .collect(),
            events: events.iter().map(event).collect(),
        }
    }
}

fn short_name(event: &Event) -> &str {
    match event.logical_name.rsplit(" > ").next() {
        Some("Window" | "Dialog") if event.class.is_window() => "✕ close",
        name => name.unwrap_or_default(),
    }
}

fn state(event: EventId, coverage: &Coverage) -> State {
    let on_old_build = coverage.old.as_ref().is_some_and(|old| old.reach.fired.contains(&event));
    match [&coverage.before, &coverage.after].map(|tally| tally.reach.fired.contains(&event)) {
        [true, true] => State::Covered,
        [false, true] => State::Regained,
        _ if on_old_build => State::Lost,
        _ => State::Uncovered,
    }
}

fn kind(kind: EventKind) -> &'static str {
    match kind {
        EventKind::Display | EventKind::System => "Acts on the system",
        EventKind::OpensMenu => "Opens a menu",
        EventKind::Closes => "Closes its window",
        EventKind::OpensModeless => "Opens a modeless window",
        EventKind::OpensModal => "Opens a modal window",
    }
}
