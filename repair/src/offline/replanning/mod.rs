//! Task replanning: which scripts a new build affects, and new steps for their tasks.

mod counterparts;
mod purpose;
mod regenerator;
mod selector;
mod tidy;

use foldhash::{HashMap, HashSet};
use restring_model::{
    Change, PlacedStep, Step,
    graph::{Atom, Event, EventId, Fact, Gesture, Model, WindowId, diff},
};
pub use selector::{Impact, Selection};

use super::{
    catalogue::Catalogue,
    moves::changes,
    planning::{Override, Planner, State, Want, checks_absence},
};
use purpose::Purpose;

/// Made once for a pair of models. What it works out for one script serves the others.
pub struct Replanner<'a> {
    pub(super) old: Catalogue<'a>,
    new: Catalogue<'a>,
    pub old_planner: Planner<'a>,
    pub planner: Planner<'a>,
    /// The new event of each old one that has one, and the reverse.
    pub(super) matches: HashMap<EventId, EventId>,
    pub(super) origins: HashMap<EventId, EventId>,
    /// The old events whose place the new model shows without them.
    pub(super) removed: HashSet<EventId>,
    candidates: HashMap<(EventId, String), Vec<&'a Event>>,
    explored: Option<bool>,
}

/// One step of a script, as it went on the old build.
struct Past<'a> {
    event: Option<&'a Event>,
    /// The old operator by which it turned out.
    operator: Option<usize>,
    purpose: Purpose,
    /// What the old model says that it needs, though it passed without; in the new model's terms.
    excused: Vec<Fact>,
}

impl<'a> Replanner<'a> {
    pub fn new(old: &'a Model, new: &'a Model) -> Replanner<'a> {
        Replanner::with_overrides(old, new, &[])
    }

    /// The overrides are of the new model's operators.
    pub fn with_overrides(old: &'a Model, new: &'a Model, overrides: &[Override]) -> Replanner<'a> {
        let diff = diff(old, new);
        let mut replanner = Replanner {
            old: Catalogue::new(old),
            new: Catalogue::new(new),
            old_planner: Planner::new(old, &[]),
            planner: Planner::new(new, overrides),
            origins: diff.matches.iter().map(|(&old, &new)| (new, old)).collect(),
            matches: diff.matches.into_iter().collect(),
            removed: diff.removed.iter().map(|event| event.id).collect(),
            candidates: HashMap::default(),
            explored: None,
        };
        replanner.inherit_reveals();
        replanner
    }

    /// A rip does not see an event show what was showing already. The old build's word stands for that, as long as
    /// the event still opens and closes the same windows.
    fn inherit_reveals(&mut self) {
        let is_window = |fact: &&Fact| matches!(fact.atom, Atom::Open(_));
        for old in &self.old_planner.domain.operators {
            let reveals = old.effects.iter().filter(|fact| fact.holds && matches!(fact.atom, Atom::Shown(_)));
            let reveals: Vec<Fact> = reveals.filter_map(|fact| self.translate(fact)).collect();
            let Some(event) = self.matched(old.event).filter(|_| !reveals.is_empty()) else { continue };
            let windows: Vec<Fact> = old.effects.iter().filter(is_window).filter_map(|f| self.translate(f)).collect();
            for id in self.planner.domain.of_event(event.id) {
                let new = &mut self.planner.domain.operators[id];
                let shows_others = new.effects.iter().any(|fact| matches!(fact.atom, Atom::Shown(_)));
                if new.step.action == old.step.action
                    && !shows_others
                    && new.effects.iter().filter(is_window).eq(&windows)
                {
                    new.effects.extend(reveals.iter().cloned());
                }
            }
        }
    }

    /// The script's task: the positions of its checkpoints, and of the steps whose effects lie between them.
    pub fn task(&mut self, script: &[PlacedStep]) -> Vec<usize> {
        let past = self.recall(script);
        (0..script.len()).filter(|&at| past[at].purpose != Purpose::Way).collect()
    }

    /// What [`Replanner::select`] says, and if the script is affected, what [`Replanner::regenerate`] proposes.
    pub fn replan(&mut self, script: &[PlacedStep], count: usize) -> (Selection, Vec<Vec<Change>>) {
        let past = self.recall(script);
        let selection = self.select_by(script, &past);
        let is_affected = selection.impact == Impact::Affected;
        (selection, if is_affected { self.regenerate_by(script, &past, count) } else { Vec::new() })
    }

    /// As [`Replanner::replan`], but any task that is left is planned anew, with none of its ways and no earlier plan.
    pub fn replan_from_scratch(&mut self, script: &[PlacedStep]) -> (Selection, Vec<Vec<Change>>) {
        let past = self.recall(script);
        let selection = self.select_by(script, &past);
        let moves = (selection.impact != Impact::Obsolete).then(|| self.attempt(script, &past, None, false)).flatten();
        (selection, moves.map(|moves| changes(script, moves)).into_iter().collect())
    }

    /// Follows a script through the old model.
    fn recall(&mut self, script: &[PlacedStep]) -> Vec<Past<'a>> {
        let events: Vec<Option<&Event>> = script.iter().map(|placed| self.old.event(&placed.step)).collect();
        let (domain, mut state) = (&self.old_planner.domain, self.old_planner.start.clone());
        let mut past = Vec::with_capacity(script.len());
        for (at, (placed, &event)) in script.iter().zip(&events).enumerate() {
            let next = events.get(at + 1).copied().flatten().map(|next| next.window_id);
            let (operator, want) =
                event.map(|event| demands(&self.old_planner, event, &placed.step, &state, next)).unzip();
            let operator = operator.flatten();
            let mut excused = Vec::new();
            if let Some(want) = want.filter(|want| want.unmet(&state).is_some()) {
                excused.extend(want.facts.iter().filter(|f| !state.holds(f)).filter_map(|f| self.translate(f)));
                excused.retain(|fact| !matches!(fact.atom, Atom::Open(_)));
                state.assume(domain, &want.facts, want.using);
            }
            operator.iter().for_each(|&id| state.apply(domain, &domain.operators[id]));
            let purpose = Purpose::of(&placed.step, operator.map(|id| &domain.operators[id]), domain.model);
            past.push(Past { event, operator, purpose, excused });
        }
        // A way that leads to nothing more is what the script tests.
        for step in past.iter_mut().rev().take_while(|step| matches!(step.purpose, Purpose::Way | Purpose::Leave)) {
            if step.purpose == Purpose::Way {
                step.purpose = Purpose::Act;
            } else if step.operator.is_some_and(|id| purpose::results(&domain.operators[id]).next().is_some()) {
                break;
            }
        }
        past
    }

    /// The new event that an old one lives on as.
    fn matched(&self, event: &Event) -> Option<&'a Event> {
        let widget = *self.matches.get(&event.widget())?;
        self.new.model.event(widget.with(&event.gesture)).or_else(|| self.new.model.event(widget))
    }

    /// An old fact in the new model's terms.
    fn translate(&self, fact: &Fact) -> Option<Fact> {
        let widget = |id: EventId| self.matches.get(&id).copied();
        let window = |id: WindowId| match widget(EventId::of_window(id)) {
            Some(close) => self.new.model.event(close).map(|close| close.window_id),
            None => self.new.model.window(id).map(|window| window.id),
        };
        let atom = match fact.atom {
            Atom::Open(id) => Atom::Open(window(id)?),
            Atom::Edited(id) => Atom::Edited(window(id)?),
            Atom::Shown(id) => Atom::Shown(widget(id)?),
            Atom::Enabled(id) => Atom::Enabled(widget(id)?),
            Atom::Checked(id) => Atom::Checked(widget(id)?),
            Atom::Selected(id) => Atom::Selected(widget(id)?),
            Atom::Filled(id) => Atom::Filled(widget(id)?),
            Atom::Changed(id) => Atom::Changed(widget(id)?),
            Atom::Wrote(_) | Atom::Ended => return Some(fact.clone()),
        };
        Some(Fact { atom, holds: fact.holds })
    }

    /// The new operator of a step, and what is known to be needed for it here.
    fn demands(
        &self,
        event: &Event,
        step: &Step,
        past: &Past<'_>,
        state: &State,
        next: Option<WindowId>,
    ) -> (Option<usize>, Want) {
        let (operator, mut want) = demands(&self.planner, event, step, state, next);
        // Where the model knows no way to a fact, it has only not seen one.
        let is_known =
            |fact: &Fact| state.value(&fact.atom).is_some() || !self.planner.domain.achievers(fact).is_empty();
        want.facts.retain(|fact| !past.excused.contains(fact) && is_known(fact));
        (operator, want)
    }
}

/// The operator of a step, unless it only reads or the model never saw its gesture; and what the step needs.
fn demands(
    planner: &Planner<'_>,
    event: &Event,
    step: &Step,
    state: &State,
    next: Option<WindowId>,
) -> (Option<usize>, Want) {
    let (domain, action) = (&planner.domain, &step.action);
    let is_its_event = !action.only_reads() && Gesture::of(action, event.class) == event.gesture;
    let operator = is_its_event.then(|| domain.operator_for(event.id, action, state, next)).flatten();
    let facts = match operator {
        Some(id) => domain.operators[id].needs.clone(),
        None if checks_absence(step) => Vec::new(),
        None => domain.needs_to_see(event),
    };
    (operator, Want { facts, using: (!action.only_reads()).then_some(event.window_id) })
}
