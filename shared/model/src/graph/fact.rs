//! The one vocabulary of state: what an event needs and what it does, both as learned and as planning operators.

use std::{collections::BTreeMap, ops::Not};

use serde::{Deserialize, Serialize};

use super::{EventId, Model, WindowId};

/// Something that is true or false of the application. A widget is named by its main event.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Atom {
    Open(WindowId),
    /// The window's title says that there is unsaved work.
    Edited(WindowId),
    Shown(EventId),
    Enabled(EventId),
    Checked(EventId),
    /// A tab is the current one, or a table has a selected row.
    Selected(EventId),
    /// A field holds text. The step of its event has a value that was accepted.
    Filled(EventId),
    /// A widget's value or number of rows changed. Only ever an effect, like the two below.
    Changed(EventId),
    /// A file below `HOME` was written or removed.
    Wrote(String),
    /// The application ended.
    Ended,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fact {
    #[serde(flatten)]
    pub atom: Atom,
    pub holds: bool,
}

impl From<Atom> for Fact {
    fn from(atom: Atom) -> Fact {
        Fact { atom, holds: true }
    }
}

impl Not for Fact {
    type Output = Fact;

    fn not(self) -> Fact {
        Fact { holds: !self.holds, ..self }
    }
}

/// One way in which firing an event turns out. Two outcomes differ in the windows that they open and close.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// What a user had brought about, every time that it turned out this way. See [`super::Event::condition_of`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<Fact>,
    /// What it was seen to bring about. An atom that it turned both ways, as a toggle does, stands both ways.
    pub effects: Vec<Fact>,
}

impl Outcome {
    pub(super) fn windows(&self) -> BTreeMap<&Atom, bool> {
        let of_windows = self.effects.iter().filter(|fact| matches!(fact.atom, Atom::Open(_) | Atom::Ended));
        of_windows.map(|fact| (&fact.atom, fact.holds)).collect()
    }
}

impl Model {
    /// A fact in words, such as `"Members" has a selection`.
    pub fn explain(&self, fact: &Fact) -> String {
        let widget = |id: &EventId| format!("\"{}\"", self.event(*id).map_or("?", |event| &event.logical_name));
        let window = |id: &WindowId| format!("\"{}\"", self.window(*id).map_or("?", |window| &window.title));
        let (subject, yes, no) = match &fact.atom {
            Atom::Open(id) => (window(id), "is open", "is closed"),
            Atom::Edited(id) => (window(id), "has unsaved work", "has no unsaved work"),
            Atom::Shown(id) => (widget(id), "is showing", "is hidden"),
            Atom::Enabled(id) => (widget(id), "is enabled", "is disabled"),
            Atom::Checked(id) => (widget(id), "is checked", "is not checked"),
            Atom::Selected(id) => (widget(id), "is selected", "is not selected"),
            Atom::Filled(id) => (widget(id), "is filled in", "is empty"),
            Atom::Changed(id) => (widget(id), "changes", "stays as it is"),
            Atom::Wrote(path) => (path.clone(), "is written", "is not written"),
            Atom::Ended => ("the application".into(), "ends", "goes on"),
        };
        format!("{subject} {}", if fact.holds { yes } else { no })
    }
}
