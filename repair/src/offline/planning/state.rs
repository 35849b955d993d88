//! What is known of the application at one point of a plan.

use restring_model::{
    Class,
    graph::{Atom, Event, Fact, Gesture, WindowId},
};

use super::{Domain, Operator};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpenWindow {
    pub id: WindowId,
    modal: bool,
    /// A value was entered in it, which cancelling would lose.
    pub entered: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    /// In the order in which they opened.
    pub windows: Vec<OpenWindow>,
    /// Sorted. Of an atom that is not here, nothing is known.
    facts: Vec<Fact>,
}

impl State {
    /// A fresh start.
    pub fn start(domain: &Domain<'_>) -> State {
        let mut windows: Vec<_> = domain.model.windows().filter(|window| window.initial).collect();
        windows.sort_by_key(|window| window.modal);
        let mut state = State::default();
        windows.into_iter().for_each(|window| state.open(domain, window.id));
        state
    }

    pub fn value(&self, atom: &Atom) -> Option<bool> {
        match atom {
            Atom::Open(window) => Some(self.window(*window).is_some()),
            _ => self.position(atom).ok().map(|at| self.facts[at].holds),
        }
    }

    pub fn holds(&self, fact: &Fact) -> bool {
        self.value(&fact.atom) == Some(fact.holds)
    }

    pub fn window(&self, id: WindowId) -> Option<&OpenWindow> {
        self.windows.iter().find(|window| window.id == id)
    }

    /// The topmost modal window that keeps a user from this one.
    pub fn blocker(&self, window: WindowId) -> Option<WindowId> {
        self.windows.iter().rev().take_while(|open| open.id != window).find(|open| open.modal).map(|open| open.id)
    }

    pub fn can_use(&self, window: WindowId) -> bool {
        self.window(window).is_some() && self.blocker(window).is_none()
    }

    pub fn apply(&mut self, domain: &Domain<'_>, operator: &Operator<'_>) {
        if let Some(own) = self.windows.iter_mut().find(|window| window.id == operator.event.window_id) {
            own.entered |= is_entry(operator.event);
        }
        operator.turns(false).for_each(|window| self.close(domain, window));
        operator.turns(true).for_each(|window| self.open(domain, window));
        let closes_any = operator.turns(false).next().is_some();
        for fact in operator.effects.iter().filter(|fact| lasts(&fact.atom) && !matches!(fact.atom, Atom::Open(_))) {
            if !closes_any || domain.window_of(&fact.atom).is_some_and(|window| self.window(window).is_some()) {
                self.set(fact);
            }
        }
    }

    /// Takes a script's word that these facts hold here, and that the window `using` is within reach.
    pub fn assume(&mut self, domain: &Domain<'_>, facts: &[Fact], using: Option<WindowId>) {
        for fact in facts {
            match fact.atom {
                Atom::Open(window) if fact.holds => self.open(domain, window),
                Atom::Open(window) => self.close(domain, window),
                _ => self.set(fact),
            }
        }
        while let Some(blocker) = using.and_then(|window| self.blocker(window)) {
            self.close(domain, blocker);
        }
    }

    fn open(&mut self, domain: &Domain<'_>, id: WindowId) {
        if self.window(id).is_none() {
            let modal = domain.model.window(id).is_some_and(|window| window.modal);
            self.windows.push(OpenWindow { id, modal, entered: false });
            domain.fresh.get(&id).into_iter().flatten().for_each(|fact| self.set(fact));
        }
    }

    fn close(&mut self, domain: &Domain<'_>, id: WindowId) {
        self.windows.retain(|window| window.id != id);
        self.facts.retain(|fact| domain.window_of(&fact.atom) != Some(id));
    }

    fn set(&mut self, fact: &Fact) {
        match self.position(&fact.atom) {
            Ok(at) => self.facts[at].holds = fact.holds,
            Err(at) => self.facts.insert(at, fact.clone()),
        }
    }

    fn position(&self, atom: &Atom) -> Result<usize, usize> {
        self.facts.binary_search_by(|fact| fact.atom.cmp(atom))
    }
}

/// Whether an atom is a state, and not something that happens.
pub(super) fn lasts(atom: &Atom) -> bool {
    !matches!(atom, Atom::Changed(_) | Atom::Wrote(_) | Atom::Ended)
}

/// Whether an event gives its widget a value.
pub fn is_entry(event: &Event) -> bool {
    use Class::*;
    event.gesture == Gesture::Main && matches!(event.class, Field | CheckBox | RadioButton | ComboBox | Slider)
}
