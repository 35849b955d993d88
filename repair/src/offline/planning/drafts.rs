//! First scripts for the events that no script fires.

use std::collections::HashSet;

use restring_model::{
    Action, Class, Expected, Property, Step, Target, Value,
    graph::{Atom, Event, EventId, Fact},
};

use super::{Goal, Operator, Planner};

impl<'a> Planner<'a> {
    /// A script for each event that neither the suite nor another draft fires. Each ends in checkpoints of what the
    /// event was seen to do.
    pub fn drafts<'s>(&mut self, suite: impl IntoIterator<Item = &'s Step>) -> Vec<(&'a Event, Vec<Step>)> {
        let model = self.domain.model;
        let fired = |step: &Step| model.event_of_step(step).filter(|_| !step.action.only_reads()).map(|event| event.id);
        let mut covered: HashSet<EventId> = suite.into_iter().filter_map(fired).collect();
        let mut events: Vec<&Event> =
            model.events().filter(|event| event.fired && !event.is_submenu() && !event.class.is_window()).collect();
        // The way to a deep event covers shallow ones.
        events.sort_by_key(|event| std::cmp::Reverse(event.route.as_ref().map(|route| route.len())));
        let mut drafts = Vec::new();
        for event in events {
            let operators = &self.domain.operators[self.domain.of_event(event.id)];
            if covered.contains(&event.id) || !operators.iter().any(|operator| operator.is_safe) {
                continue;
            }
            let checks = if event.outcomes.len() == 1 { self.checkpoints(&operators[0]) } else { Vec::new() };
            if let Some(script) = self.scripts(&[Goal::Event(event.id)], 1).ok().and_then(|mut scripts| scripts.pop()) {
                covered.extend(script.iter().filter_map(fired));
                drafts.push((event, [script, checks].concat()));
            }
        }
        drafts
    }

    fn checkpoints(&self, operator: &Operator<'_>) -> Vec<Step> {
        let (event, model) = (operator.event, self.domain.model);
        let check = |target: &Target, property, value| Step {
            target: target.clone(),
            action: Action::Check(property, Expected::Value(value)),
        };
        let stays_open = operator.turns(false).all(|window| window != event.window_id);
        let of_fact = |fact: &Fact| match (&fact.atom, &operator.step.action) {
            (Atom::Open(window), _) => {
                let dialog = model.event(EventId::of_window(*window)).filter(|close| close.class == Class::Dialog)?;
                Some(check(&dialog.step.target, Property::Exists, Value::Bool(fact.holds)))
            }
            (Atom::Checked(id), _) if *id == event.id && event.class != Class::Menu && stays_open => {
                Some(check(&operator.step.target, Property::Checked, Value::Bool(fact.holds)))
            }
            (Atom::Selected(id), _) if *id == event.id && event.class == Class::Tab => {
                Some(check(&operator.step.target, Property::Selected, Value::Bool(true)))
            }
            (Atom::Filled(id), Action::Set(text))
                if *id == event.id && event.signature.role == restring_model::Role::Entry =>
            {
                Some(check(&operator.step.target, Property::Text, Value::Text(text.clone())))
            }
            (Atom::Wrote(path), _) => Some(check(&Target::File(path.clone()), Property::Exists, Value::Bool(true))),
            _ => None,
        };
        operator.effects.iter().filter_map(of_fact).collect()
    }
}
