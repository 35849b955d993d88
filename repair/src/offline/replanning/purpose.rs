//! What a step is for: part of the task, or only of the way to it.

use restring_model::{
    Class, Step,
    graph::{Atom, Fact, Model},
};

use crate::{
    matching::{Words, vocabulary::CLIPBOARD},
    offline::planning::{Operator, is_entry},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Check,
    /// It gives a widget a value.
    Entry,
    /// It closes its window, and perhaps commits the entries.
    Leave,
    /// It only shows or enables what a later step uses.
    Way,
    Act,
}

impl Purpose {
    pub fn of(step: &Step, operator: Option<&Operator<'_>>, model: &Model) -> Purpose {
        let Some(operator) = operator else {
            return if step.action.only_reads() { Purpose::Check } else { Purpose::Act };
        };
        let event = operator.event;
        let in_popup = || model.window(event.window_id).is_some_and(|window| window.is_popup());
        let reveals =
            || operator.effects.iter().any(|fact| fact.holds) || CLIPBOARD.contains(&Words::of(&event.name).key());
        match event.class {
            _ if is_entry(event) => Purpose::Entry,
            _ if operator.turns(false).any(|window| window == event.window_id) && !in_popup() => Purpose::Leave,
            Class::Table => Purpose::Act,
            Class::Tab => Purpose::Way,
            _ if event.is_submenu() || (results(operator).next().is_none() && reveals()) => Purpose::Way,
            _ => Purpose::Act,
        }
    }
}

/// The effects that change a value or the user's data.
pub(super) fn results<'o>(operator: &'o Operator<'_>) -> impl Iterator<Item = &'o Fact> {
    let is_navigation =
        |atom: &Atom| matches!(atom, Atom::Open(_) | Atom::Shown(_) | Atom::Enabled(_) | Atom::Selected(_));
    operator.effects.iter().filter(move |fact| !is_navigation(&fact.atom))
}
