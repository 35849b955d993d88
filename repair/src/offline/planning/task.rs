//! Turns a task, which is goals in order from a fresh start, into scripts.

use restring_model::{
    Action, Class, Property, Step, Value,
    graph::{EventId, Fact},
};

use super::{Planner, State, Want, is_entry, state::lasts, turns_on};

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// This comes to hold, or happens.
    Fact(Fact),
    /// This event is fired, with the data that the model has for it.
    Event(EventId),
    /// This step is done, with its own data. A checkpoint's widget is only brought into view.
    Step(Step),
}

/// The first goal that no plan reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unplanned {
    pub goal: usize,
}

/// A goal in the planner's terms.
pub(super) struct Aim<'g> {
    /// Each way to reach it: what must hold, and the operator that is then fired.
    pub ways: Vec<(Want, Option<usize>)>,
    /// The step that stands in the script for it.
    pub step: Option<&'g Step>,
}

/// One line of a script: an operator's own step, or a goal's.
#[derive(Clone, Copy, PartialEq)]
struct Line<'g> {
    operator: Option<usize>,
    step: Option<&'g Step>,
}

impl Planner<'_> {
    /// Up to `count` different scripts that reach the goals in order, the shortest way first.
    pub fn scripts(&mut self, goals: &[Goal], count: usize) -> Result<Vec<Vec<Step>>, Unplanned> {
        let aims = self.aims(goals);
        let mut stuck = Unplanned { goal: 0 };
        let mut scripts =
            self.alternatives(count, |planner, banned| planner.pursue(&aims, banned).map_err(|at| stuck = at).ok());
        let mut next = 0;
        while next < scripts.len() && scripts.len() < count {
            for other in self.reorderings(&scripts[next]) {
                scripts.extend((scripts.len() < count && !scripts.contains(&other)).then_some(other));
            }
            next += 1;
        }
        let step = |line: &Line<'_>| line.step.or(line.operator.map(|id| &self.domain.operators[id].step)).cloned();
        let scripts: Vec<Vec<Step>> = scripts.iter().map(|lines| lines.iter().filter_map(step).collect()).collect();
        if scripts.is_empty() { Err(stuck) } else { Ok(scripts) }
    }

    pub(super) fn aims<'g>(&self, goals: &'g [Goal]) -> Vec<Aim<'g>> {
        let domain = &self.domain;
        let firing = |id: usize| (Want::ready(&domain.operators[id]), Some(id));
        let holding = |facts: Vec<Fact>| vec![(Want { facts, using: None }, None)];
        let ways = |goal: &Goal| match goal {
            Goal::Fact(fact) if lasts(&fact.atom) => holding(vec![fact.clone()]),
            Goal::Fact(fact) => domain.achievers(fact).iter().copied().map(firing).collect(),
            Goal::Event(event) => self.suited(*event, None).into_iter().map(firing).collect(),
            Goal::Step(step) if step.action.only_reads() => {
                let widget = domain.model.event_of_step(step).filter(|_| !checks_absence(step));
                holding(widget.map(|widget| domain.needs_to_see(widget)).unwrap_or_default())
            }
            Goal::Step(step) => {
                let event = domain.model.event_of_step(step).or_else(|| domain.model.widget_of(step.locator()?));
                event.into_iter().flat_map(|event| self.suited(event.id, Some(&step.action))).map(firing).collect()
            }
        };
        let step = |goal: &'g Goal| if let Goal::Step(step) = goal { Some(step) } else { None };
        goals.iter().map(|goal| Aim { ways: ways(goal), step: step(goal) }).collect()
    }

    /// The operators of an event that suit this action; without those that show an error, if there are others.
    fn suited(&self, event: EventId, action: Option<&Action>) -> Vec<usize> {
        let operators = &self.domain.operators;
        let is_on = action.is_none_or(turns_on);
        let mut ids: Vec<usize> = self.domain.of_event(event).collect();
        let tests: [&dyn Fn(&usize) -> bool; 2] =
            [&|&id| turns_on(&operators[id].step.action) == is_on, &|&id| operators[id].is_safe];
        for test in tests {
            if ids.iter().any(test) {
                ids.retain(test);
            }
        }
        ids
    }

    /// A script, and the operators that were chosen for it.
    fn pursue<'g>(&mut self, aims: &[Aim<'g>], banned: &[usize]) -> Result<(Vec<Line<'g>>, Vec<usize>), Unplanned> {
        let (mut state, mut lines, mut chosen) = (self.start.clone(), Vec::new(), Vec::new());
        for (goal, aim) in aims.iter().enumerate() {
            let (plan, fired) = self.best_way(&state, aim, banned).ok_or(Unplanned { goal })?;
            plan.iter().chain(&fired).for_each(|&id| state.apply(&self.domain, &self.domain.operators[id]));
            lines.extend(plan.iter().map(|&id| Line { operator: Some(id), step: None }));
            lines.push(Line { operator: fired, step: aim.step });
            chosen.extend(plan.into_iter().chain(fired.filter(|_| aim.ways.len() > 1)));
        }
        Ok((lines, chosen))
    }

    fn best_way(&mut self, state: &State, aim: &Aim<'_>, banned: &[usize]) -> Option<(Vec<usize>, Option<usize>)> {
        let allowed =
            aim.ways.iter().filter(|(_, fired)| aim.ways.len() == 1 || !banned.iter().any(|id| Some(*id) == *fired));
        let plans = allowed.filter_map(|(want, fired)| Some((self.plan(state, want, banned)?, *fired)));
        plans.min_by_key(|(plan, _)| plan.len())
    }

    /// The script with two neighbouring entries swapped, for each pair whose order means nothing.
    fn reorderings<'g>(&self, lines: &[Line<'g>]) -> Vec<Vec<Line<'g>>> {
        let commute = |at: &usize| {
            let [Some(a), Some(b)] = [at - 1, *at].map(|at| lines[at].operator.map(|id| &self.domain.operators[id]))
            else {
                return false;
            };
            let is_choice = a.event.class == Class::RadioButton && a.event.class == b.event.class;
            is_entry(a.event) && is_entry(b.event) && a.event.id != b.event.id && !is_choice && a.needs == b.needs
        };
        let swapped = |at: usize| {
            let mut other = lines.to_vec();
            other.swap(at - 1, at);
            other
        };
        (1..lines.len()).filter(commute).map(swapped).collect()
    }
}

/// Whether a step checks that its widget is not there.
pub fn checks_absence(step: &Step) -> bool {
    matches!(&step.action, Action::Check(Property::Exists, expected) if expected.accepts(&Value::Bool(false)))
}
