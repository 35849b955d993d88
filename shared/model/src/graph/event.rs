//! One thing that a user can do, with what it needs and what it does.

use std::{collections::BTreeSet, fmt};

use serde::{Deserialize, Serialize};

use super::{Atom, EventId, Fact, Outcome, Route, WindowId};
use crate::{Action, Class, Signature, Step};

/// An event that was not fired yet acts on the system, for all that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    /// No event: a label, which checkpoints read.
    Display,
    #[default]
    System,
    OpensMenu,
    /// Termination: it closes its own window.
    Closes,
    /// Unrestricted focus.
    OpensModeless,
    /// Restricted focus.
    OpensModal,
}

/// A widget has one main event, whatever the value or row. Other ways to act on it are events of their own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gesture {
    #[default]
    Main,
    RightClick,
    DoubleClick,
    Drag,
    Key(String),
    /// A click or typing on a label, or on a window itself, whose main event closes it.
    Touch,
}

impl Gesture {
    pub fn of(action: &Action, class: Class) -> Gesture {
        match action {
            Action::RightClick => Gesture::RightClick,
            Action::DoubleClick => Gesture::DoubleClick,
            Action::DragTo(_) => Gesture::Drag,
            Action::Key(chords) if class == Class::Dialog && chords == "Escape" => Gesture::Main,
            Action::Key(chords) => Gesture::Key(chords.clone()),
            Action::Click | Action::Type(_) if class.is_window() || class == Class::Label => Gesture::Touch,
            _ => Gesture::Main,
        }
    }

    fn is_main(&self) -> bool {
        *self == Gesture::Main
    }
}

impl fmt::Display for Gesture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Gesture::Main => f.write_str("main"),
            Gesture::RightClick => f.write_str("right click"),
            Gesture::DoubleClick => f.write_str("double click"),
            Gesture::Drag => f.write_str("drag"),
            Gesture::Key(chords) => write!(f, "key {chords}"),
            Gesture::Touch => f.write_str("touch"),
        }
    }
}

/// The most that was seen of a widget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sight {
    /// Only ever disabled, or behind a modal dialog.
    Unusable,
    #[default]
    Usable,
}

/// Why an event that was seen was not fired.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Skip {
    Ignored,
    /// One of a long list of its like, of which others were fired.
    Sampled,
    NeverEnabled,
    /// A table that never had a row.
    Empty,
    /// It was not there again when the steps that showed it were repeated.
    Unreachable,
    /// Its step failed, with this message.
    Failed(String),
    OutOfTime,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Skip::Ignored => "on the ignore list",
            Skip::Sampled => "one of a long list, which was sampled",
            Skip::NeverEnabled => "never seen enabled",
            Skip::Empty => "it never had a row",
            Skip::Unreachable => "could not be reached again",
            Skip::Failed(_) => "its step failed",
            Skip::OutOfTime => "the rip stopped first",
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub id: EventId,
    /// The title of its window or dialog.
    pub window: String,
    pub class: Class,
    /// As a script would write it. Empty if the widget has no name, label or description.
    pub name: String,
    /// Such as `Preferences > Editor > Width`.
    pub logical_name: String,
    pub kind: EventKind,
    pub window_id: WindowId,
    #[serde(default, skip_serializing_if = "Gesture::is_main")]
    pub gesture: Gesture,
    /// For another gesture than the main one, the main event of its widget.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gesture_on: Option<EventId>,
    pub signature: Signature,
    /// Fires it, once its route has been followed. It opens the menus on the way.
    pub step: Step,
    /// The menu that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub menu: Option<EventId>,
    /// The tab on whose page it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tab: Option<EventId>,
    /// The first items of a combo box or rows of a table.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
    /// It is available at a fresh start.
    pub initial: bool,
    pub sight: Sight,
    pub fired: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skip: Option<Skip>,
    /// It was seen disabled.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gated: bool,
    /// It was not there when its window or tab first showed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub latent: bool,
    /// What held whenever it was enabled, of what had been done when it became so. None until that is seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enabled_when: Option<Vec<Fact>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<Outcome>,
    /// The chains by which scripts reached it, without their first link.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) aliases: BTreeSet<String>,
    pub(super) from_main: bool,
    /// Exactly its route was walked from a fresh start. Otherwise the route was put together from parts.
    pub route_walked: bool,
    #[serde(skip)]
    pub route: Option<Route>,
}

impl Event {
    /// Its preconditions. `Shown` and `Enabled` stand where nothing more telling is known, and are others' effects.
    pub fn requires(&self) -> Vec<Fact> {
        let mut facts: Vec<Fact> = vec![Atom::Open(self.window_id).into()];
        facts.extend(self.tab.map(|tab| Atom::Selected(tab).into()));
        facts.extend(self.latent.then(|| Atom::Shown(self.id).into()));
        match &self.enabled_when {
            Some(learned) if !learned.is_empty() => facts.extend(learned.iter().cloned()),
            _ => facts.extend(self.gated.then(|| Atom::Enabled(self.id).into())),
        }
        facts
    }

    /// All that it was seen to bring about, in any outcome.
    pub fn effects(&self) -> impl Iterator<Item = &Fact> {
        self.outcomes.iter().flat_map(|outcome| &outcome.effects)
    }

    /// What sets one of its outcomes apart: the facts that were given for it, and not for all the others.
    pub fn condition_of<'a>(&self, outcome: &'a Outcome) -> Vec<&'a Fact> {
        outcome.given.iter().filter(|fact| self.outcomes.iter().any(|other| !other.given.contains(fact))).collect()
    }

    /// The main event of its widget.
    pub fn widget(&self) -> EventId {
        self.gesture_on.unwrap_or(self.id)
    }

    pub fn opens(&self) -> impl Iterator<Item = WindowId> {
        self.windows_turned(true)
    }

    pub fn closes(&self) -> impl Iterator<Item = WindowId> {
        self.windows_turned(false)
    }

    /// A menu that only shows more items, which their own steps open anyway.
    pub fn is_submenu(&self) -> bool {
        self.class == Class::Menu && self.kind == EventKind::OpensMenu
    }

    fn windows_turned(&self, open: bool) -> impl Iterator<Item = WindowId> {
        self.effects().filter_map(move |fact| match fact.atom {
            Atom::Open(window) if fact.holds == open => Some(window),
            _ => None,
        })
    }

    pub(super) fn new(id: EventId, window_id: WindowId, class: Class, signature: Signature, step: Step) -> Event {
        let name = signature.caption().to_owned();
        let own = if name.is_empty() || class.is_window() { class.to_string() } else { name.clone() };
        let parts = std::iter::once(&signature.window).chain(&signature.containers).chain([&own]);
        let mut parts: Vec<&str> = parts.filter_map(|part| part.lines().next()).collect();
        parts.dedup();
        Event {
            id,
            window: signature.window.clone(),
            class,
            name,
            logical_name: parts.join(" > "),
            kind: match class {
                Class::Label => EventKind::Display,
                Class::Window | Class::Dialog => EventKind::Closes,
                _ => EventKind::System,
            },
            window_id,
            gesture: Gesture::Main,
            gesture_on: None,
            signature,
            step,
            menu: None,
            tab: None,
            items: Vec::new(),
            initial: false,
            sight: Sight::Unusable,
            fired: false,
            skip: None,
            gated: false,
            latent: false,
            enabled_when: None,
            outcomes: Vec::new(),
            aliases: BTreeSet::new(),
            from_main: true,
            route_walked: false,
            route: None,
        }
    }

    pub(super) fn add_outcome(&mut self, outcome: &Outcome) {
        let Some(known) = self.outcomes.iter_mut().find(|known| known.windows() == outcome.windows()) else {
            return self.outcomes.push(outcome.clone());
        };
        known.given.retain(|fact| outcome.given.contains(fact));
        known.effects.extend(outcome.effects.iter().cloned());
        known.effects.sort();
        known.effects.dedup();
    }

    pub(super) fn add_enabling(&mut self, facts: &[Fact]) {
        self.enabled_when.get_or_insert_with(|| facts.to_vec()).retain(|fact| facts.contains(fact));
    }
}
