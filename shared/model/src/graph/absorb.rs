//! Learns from steps that ran: edges, conditions and effects.

use std::collections::{BTreeMap, HashMap};

use super::{
    Atom, Control, Event, EventId, EventKind, Fact, Gesture, Hop, Model, Outcome, Provenance, Route, Sight, View,
    WindowId, changes::changes, lookup, sighting::Arrival, window,
};
use crate::{Action, Class, FileChange, Record, Screen, Step, Trace};

const MAX_GIVEN: usize = 16;
const MAX_ALIASES: usize = 8;

/// One start of the application, while the model learns from it step by step.
#[derive(Clone, Debug, Default)]
pub struct Walk {
    view: View,
    /// The route to what the next step shows is this one, and that step.
    route: Option<Route>,
    walked: bool,
    last: Option<EventId>,
    /// What steps have brought about and still holds, with the window that it holds in.
    made: BTreeMap<Fact, WindowId>,
    /// The state of menu items as of the last look at them, while no step has come since.
    menu_items: HashMap<EventId, bool>,
}

impl Walk {
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Supposes that this route, and not all the steps taken, would have led here as well.
    pub fn suppose(&mut self, route: &Route) {
        let events = |route: &Route| route.hops().into_iter().map(|hop| hop.event).collect::<Vec<_>>();
        let is_so = |own: &Route| own.len() == route.len() && events(own) == events(route);
        if !(self.walked && self.route.as_ref().is_some_and(is_so)) {
            (self.route, self.walked) = (Some(route.clone()), false);
        }
    }

    /// Notes a step that the model is not told of, such as one that only tidies up.
    pub fn interrupt(&mut self) {
        (self.last, self.walked) = (None, false);
    }

    /// The route that led here, and whether it holds every step that was taken.
    pub fn route(&self) -> Option<(&Route, bool)> {
        self.route.as_ref().map(|route| (route, self.walked))
    }

    fn arrival(&self) -> Arrival<'_> {
        Arrival { route: self.route.as_ref(), walked: self.walked, previous: Some(&self.view) }
    }

    fn move_to(&mut self, view: View) {
        self.menu_items.extend(view.controls().iter().filter(|c| c.menu.is_some()).map(|c| (c.id, c.enabled)));
        let is_open = |window| view.control(EventId::of_window(window)).is_some();
        self.made.retain(|fact, window| is_open(*window) && view.holds(&fact.atom) != Some(!fact.holds));
        self.view = view;
    }
}

impl Model {
    /// Learns what a replay saw.
    pub fn absorb(&mut self, trace: &Trace) {
        let mut walk = self.begin(&trace.start);
        for (index, record) in trace.records.iter().enumerate() {
            let checks = trace.records[index + 1..].iter().take_while(|later| later.step.action.only_reads());
            if record.step.action.only_reads() {
                self.advance(&mut walk, record, &record.after, &[]);
            } else {
                let late: Vec<FileChange> = checks.flat_map(|check| &check.files).cloned().collect();
                self.advance(&mut walk, record, trace.outcome(index), &late);
            }
        }
    }

    /// Learns the events on a screen or survey, without a way to get there. See [`Model::look`] for one with a way.
    pub fn absorb_screen(&mut self, screen: &Screen) {
        let view = View::of(screen);
        self.sight(&view, Arrival::default());
        for control in view.controls().iter().filter(|control| control.is_usable()) {
            let menu = control.menu.and_then(|menu| self.event(menu));
            if let Some(route) = menu.and_then(|menu| menu.route.clone())
                && self.event(control.id).is_some_and(|event| event.route.is_none())
            {
                self.set_route(control.id, route, false, None);
            }
        }
    }

    /// Starts to learn from a fresh start.
    pub fn begin(&mut self, start: &Screen) -> Walk {
        let (view, route) = (View::of(start), Some(Route::default()));
        self.sight(&view, Arrival { route: route.as_ref(), walked: true, previous: None });
        let mut walk = Walk { route, walked: true, ..Walk::default() };
        walk.move_to(view);
        walk
    }

    /// Learns from a screen or survey that no step was needed for.
    pub fn look(&mut self, walk: &mut Walk, screen: &Screen) {
        if walk.view.screen() != screen {
            let view = View::of(screen);
            self.sight(&view, walk.arrival());
            walk.move_to(view);
        }
    }

    /// Learns from one step, and the screen or survey that it led to. Returns the event that it fired.
    pub fn advance(
        &mut self,
        walk: &mut Walk,
        record: &Record,
        outcome: &Screen,
        late: &[FileChange],
    ) -> Option<EventId> {
        self.look(walk, &record.before);
        let control = *walk.view.control_of(record.target()?)?;
        let is_itself = record.target()?.index() == control.index;
        if let Some(event) = self.event_mut(control.id).filter(|event| is_itself && event.aliases.len() < MAX_ALIASES) {
            event.aliases.extend(record.step.locator().map(lookup::alias));
        }
        if record.step.action.only_reads() || record.failure.is_some() {
            return None;
        }
        let id = self.event_for(&control, record, walk)?;
        let after = View::of(outcome);
        let mut effects = changes(&walk.view, &walk.menu_items, &after, &control);
        // A pop-up that only the next step opened, or that this one opened on its way, is no effect of it.
        let came_at_once = |atom: &Atom| View::of(&record.after).holds(atom) == Some(true);
        effects.retain(|fact| match fact.atom {
            Atom::Open(window) if window != control.window && is_popup(window, &walk.view, &after) => {
                fact.holds && (came_at_once(&fact.atom) || record.step.action == Action::RightClick)
            }
            _ => true,
        });
        let documents = record.files.iter().chain(late).filter(|file| file.is_document());
        effects.extend(documents.map(|file| Atom::Wrote(file.path.clone()).into()));
        effects.sort();
        effects.dedup();
        let given = walk.made.iter().filter(|(_, window)| **window == control.window).take(MAX_GIVEN);
        let outcome = Outcome { given: given.map(|(fact, _)| fact.clone()).collect(), effects };

        let from_main = record.link(0).is_some_and(|root| window::identify(root) == WindowId::MAIN);
        let mut hop = Hop { event: id, step: record.step.clone(), from_main };
        if let Some(event) = self.event(id).filter(|_| !walk.walked) {
            (hop.step.target, hop.from_main) = (event.step.target.clone(), event.from_main);
        }
        walk.route = walk.route.as_ref().and_then(|route| route.then(hop));
        self.sight(&after, walk.arrival());
        self.learn_conditions(walk, &after, &control, &outcome.effects);
        self.record_firing(id, &record.step, &outcome);
        if let Some(last) = walk.last.replace(id) {
            self.follows.entry((last, id)).or_insert(Provenance::Seen);
        }
        walk.menu_items.clear();
        walk.move_to(after);
        Some(id)
    }

    /// The event of the record's gesture, which is added if it is not the widget's main one.
    fn event_for(&mut self, control: &Control, record: &Record, walk: &Walk) -> Option<EventId> {
        let main = self.event(control.id)?;
        let gesture = Gesture::of(&record.step.action, main.class);
        let id = control.id.with(&gesture);
        if self.event(id).is_none() {
            let step = Step { target: main.step.target.clone(), action: record.step.action.clone() };
            let blank = Event::new(id, main.window_id, main.class, main.signature.clone(), step);
            self.insert(Event {
                logical_name: format!("{} ({gesture})", main.logical_name),
                kind: EventKind::System,
                gesture,
                gesture_on: Some(main.id),
                sight: Sight::Usable,
                tab: main.tab,
                initial: main.initial,
                from_main: main.from_main,
                route: main.route.clone().or_else(|| walk.route.clone()),
                ..blank
            });
        }
        Some(id)
    }

    fn record_firing(&mut self, id: EventId, step: &Step, outcome: &Outcome) {
        let kind_of = |fact: &Fact| match fact.atom {
            Atom::Open(window) if fact.holds => self.window(window).map(|window| match window.modal {
                _ if window.is_popup() => EventKind::OpensMenu,
                true => EventKind::OpensModal,
                false => EventKind::OpensModeless,
            }),
            Atom::Open(window) => {
                let own = self.window(window).filter(|_| self.event(id).is_some_and(|event| event.window_id == window));
                own.filter(|window| !window.is_popup()).map(|_| EventKind::Closes)
            }
            _ => None,
        };
        let kind = outcome.effects.iter().filter_map(kind_of).max();
        let Some(event) = self.event_mut(id) else { return };
        // A value that enables something is worth more than one that was merely taken.
        let enables = outcome.effects.iter().any(|fact| matches!(fact.atom, Atom::Enabled(_)) && fact.holds);
        let enabled_before = event.effects().any(|fact| matches!(fact.atom, Atom::Enabled(_)) && fact.holds);
        if !event.fired || (enables && !enabled_before) {
            event.step.action = step.action.clone();
        }
        (event.fired, event.skip) = (true, None);
        event.kind = event.kind.max(kind.unwrap_or_default());
        event.add_outcome(outcome);
    }

    /// A widget that this step enabled needs what the step did to its own widget, and perhaps the form's other entries.
    fn learn_conditions(&mut self, walk: &mut Walk, after: &View, target: &Control, effects: &[Fact]) {
        let mut own = Vec::new();
        for fact in effects {
            let (id, window) = match fact.atom {
                Atom::Checked(id) | Atom::Selected(id) | Atom::Filled(id) => {
                    (Some(id), after.control(id).map(|c| c.window))
                }
                Atom::Edited(window) => (None, Some(window)),
                _ => continue,
            };
            let is_a_tab = id.and_then(|id| self.event(id)).is_some_and(|event| event.class == Class::Tab);
            let undoes = walk.made.remove(&!fact.clone()).is_some();
            if let Some(window) = window.filter(|_| !is_a_tab && !undoes) {
                walk.made.insert(fact.clone(), window);
            }
            own.extend((id == Some(target.id) && !is_a_tab).then(|| fact.clone()));
        }
        let entered = walk.made.iter().filter(|(fact, window)| {
            **window == target.window && fact.holds && matches!(fact.atom, Atom::Filled(_) | Atom::Selected(_))
        });
        let mut causes: Vec<Fact> = entered.map(|(fact, _)| fact.clone()).take(MAX_GIVEN).collect();
        let is_an_entry = !own.is_empty() || causes.contains(&Atom::Filled(target.id).into());
        causes.retain(|fact| is_an_entry && !own.contains(fact));
        causes.extend(own);
        for fact in effects.iter().filter(|fact| fact.holds) {
            if let Atom::Enabled(id) = fact.atom
                && let Some(event) = self.event_mut(id)
            {
                event.add_enabling(&causes);
            }
        }
    }
}

fn is_popup(id: WindowId, before: &View, after: &View) -> bool {
    before.windows().chain(after.windows()).any(|(other, node)| other == id && window::is_popup(node))
}
