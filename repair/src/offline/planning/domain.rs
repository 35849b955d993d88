//! Every operator of one build, indexed by what it achieves.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt, HashSet};
use restring_model::{
    Action, Step,
    graph::{Atom, Event, EventId, Fact, Model, WindowId},
};

use super::{
    State,
    learn::{Lessons, turns_on},
};

/// What closing a window this way does with the entries made in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Commits,
    Leaves,
    Discards,
}

/// One way in which an event turns out. Its parameter is its step's argument, which a script's own data replaces.
#[derive(Clone, Debug)]
pub struct Operator<'a> {
    pub event: &'a Event,
    pub step: Step,
    /// Without these the step fails. Its window comes first.
    pub needs: Vec<Fact>,
    /// Without these it turns out in another way.
    pub given: Vec<Fact>,
    pub effects: Vec<Fact>,
    pub manner: Manner,
    /// How many files and other widgets it changes.
    pub side_effects: u32,
    /// A plan may use it unasked: it neither crashes nor ends the application, nor dismisses an error.
    pub is_safe: bool,
}

impl Operator<'_> {
    /// The windows that it opens, or closes.
    pub fn turns(&self, open: bool) -> impl Iterator<Item = WindowId> {
        self.effects.iter().filter_map(move |fact| match fact.atom {
            Atom::Open(window) if fact.holds == open => Some(window),
            _ => None,
        })
    }
}

/// What a person says of an operator. Each part that is given replaces the learned one.
#[derive(Clone, Debug)]
pub struct Override {
    pub event: EventId,
    pub step: Option<Step>,
    pub needs: Option<Vec<Fact>>,
    pub effects: Option<Vec<Fact>>,
}

pub struct Domain<'a> {
    pub model: &'a Model,
    pub operators: Vec<Operator<'a>>,
    /// What holds in each window when it has just opened.
    pub fresh: HashMap<WindowId, Vec<Fact>>,
    by_event: HashMap<EventId, Range<usize>>,
    /// Best first.
    achievers: HashMap<Fact, Vec<usize>>,
}

impl<'a> Domain<'a> {
    pub fn learn(model: &'a Model, overrides: &[Override]) -> Domain<'a> {
        let lessons = Lessons::of(model);
        let (mut operators, mut by_event) = (Vec::new(), HashMap::new());
        for event in model.events() {
            let first = operators.len();
            operators.extend(lessons.operators(event, overrides.iter().rfind(|given| given.event == event.id)));
            by_event.insert(event.id, first..operators.len());
        }
        let mut domain = Domain { model, operators, fresh: lessons.fresh, by_event, achievers: HashMap::new() };
        domain.credit_routes();
        domain.index_achievers();
        domain
    }

    /// A widget that no known effect shows or enables became usable by the last step of its route.
    fn credit_routes(&mut self) {
        let achieved: HashSet<&Fact> = self.operators.iter().flat_map(|operator| &operator.effects).collect();
        let mut credits = Vec::new();
        for Operator { event, needs, .. } in &self.operators {
            let Some((_, hop)) = event.route.as_ref().and_then(|route| route.split_last()) else { continue };
            let is_own = |need: &&Fact| matches!(need.atom, Atom::Shown(id) | Atom::Enabled(id) if id == event.id);
            let is_fresh = |need: &Fact| self.fresh.get(&event.window_id).is_some_and(|facts| facts.contains(need));
            let unexplained = needs.iter().filter(is_own).filter(|need| !achieved.contains(need) && !is_fresh(need));
            credits.extend(unexplained.map(|need| (hop.event, need.clone())));
        }
        for (event, fact) in credits {
            for id in self.of_event(event) {
                let effects = &mut self.operators[id].effects;
                effects.extend((!effects.contains(&fact)).then(|| fact.clone()));
            }
        }
    }

    fn index_achievers(&mut self) {
        let mut order: Vec<usize> = (0..self.operators.len()).filter(|&id| self.operators[id].is_safe).collect();
        order.sort_by_key(|&id| {
            let Operator { event, side_effects, .. } = &self.operators[id];
            (event.route.as_ref().map_or(usize::MAX, |route| route.len()), *side_effects, event.class.is_window())
        });
        for id in order {
            let operator = &self.operators[id];
            for fact in &operator.effects {
                let achievers = self.achievers.entry(fact.clone()).or_default();
                let is_own = widget_of(&fact.atom) == Some(operator.event.id);
                achievers.insert(if is_own { 0 } else { achievers.len() }, id);
            }
        }
    }

    pub fn of_event(&self, event: EventId) -> Range<usize> {
        self.by_event.get(&event).cloned().unwrap_or_default()
    }

    pub fn achievers(&self, fact: &Fact) -> &[usize] {
        self.achievers.get(fact).map_or(&[], Vec::as_slice)
    }

    /// How this action will turn out here. Of several ways, one after which the window `next` can be used is likelier.
    pub fn operator_for(
        &self,
        event: EventId,
        action: &Action,
        state: &State,
        next: Option<WindowId>,
    ) -> Option<usize> {
        let ids = self.of_event(event);
        if ids.len() == 1 {
            return Some(ids.start);
        }
        let suits = |&id: &usize| turns_on(&self.operators[id].step.action) == turns_on(action);
        let suited: Vec<usize> = ids.clone().filter(suits).collect();
        if suited.len() < 2 {
            return suited.first().copied().or(ids.min());
        }
        suited.into_iter().rev().max_by_key(|&id| {
            let (operator, mut after) = (&self.operators[id], state.clone());
            after.apply(self, operator);
            let met = operator.given.iter().all(|fact| state.holds(fact)).then_some(operator.given.len());
            (next.is_some_and(|window| after.can_use(window)), met, operator.turns(true).next().is_none())
        })
    }

    /// What must hold for a checkpoint to find this widget.
    pub fn needs_to_see(&self, widget: &Event) -> Vec<Fact> {
        let operator = self.of_event(widget.id).next().map(|id| &self.operators[id]);
        let mut needs = operator.map_or_else(|| widget.requires(), |operator| operator.needs.clone());
        let places = [Atom::Open(widget.window_id), Atom::Shown(widget.id)];
        needs.retain(|need| places.contains(&need.atom) || widget.tab.map(Atom::Selected).as_ref() == Some(&need.atom));
        needs
    }

    /// The window with which an atom's truth is forgotten.
    pub fn window_of(&self, atom: &Atom) -> Option<WindowId> {
        match atom {
            Atom::Edited(window) => Some(*window),
            _ => Some(self.model.event(widget_of(atom)?)?.window_id),
        }
    }
}

pub(super) fn widget_of(atom: &Atom) -> Option<EventId> {
    use Atom::*;
    match *atom {
        Shown(id) | Enabled(id) | Checked(id) | Selected(id) | Filled(id) | Changed(id) => Some(id),
        Open(_) | Edited(_) | Wrote(_) | Ended => None,
    }
}
