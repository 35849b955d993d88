//! What happened when steps ran.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Effect, FileChange, Node, Place, Rect, Screen, Step, Value, WidgetId, effects_between};

/// Stands wherever text that was typed into a password field would.
pub const SECRET_MASK: &str = "********";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    /// The link at this position in the chain matches nothing. For a file, the position is 0.
    Missing(usize),
    Ambiguous(usize),
    /// The combo box or table is there, without the item or row.
    NoSuchItem,
    /// The widget of the link at this position is disabled.
    Disabled(usize),
    /// It is behind a modal dialog.
    Blocked,
    /// It is showing, but no scrolling brings it under the pointer.
    OutOfReach,
    /// Input was sent, and the widget did not take it.
    Ignored,
    /// The method does not suit the widget, or names a key that does not exist.
    Unsuitable,
    /// A checkpoint read another value, or the script's own assertion failed.
    Checkpoint,
    /// The application died of a signal, or ended with an error status.
    Crashed,
    /// The application ended without an error, and the step needed it.
    Exited,
    Hung,
    /// The script holds a statement that cannot be run.
    Script,
}

impl FailureKind {
    /// The application has crashed or hung.
    pub fn is_breakdown(&self) -> bool {
        matches!(self, FailureKind::Crashed | FailureKind::Hung)
    }

    /// No other step, and no other pace, can make up for it.
    pub fn is_fatal(&self) -> bool {
        self.is_breakdown() || *self == FailureKind::Script
    }

    /// A slower pace may avoid it.
    pub fn may_be_haste(&self) -> bool {
        !self.is_fatal() && *self != FailureKind::Unsuitable
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    /// One sentence for a person.
    pub message: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// One step that ran, or was tried. `S` is a screen, or its number in a stored trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record<S = Screen> {
    /// With any password masked.
    pub step: Step,
    /// None for a step that came from no script.
    pub place: Option<Place>,
    /// The screen on which the last link was found, with the chain's menus open; or the one on which the search ended.
    pub before: S,
    /// The widget of each link that was found, all on `before`.
    pub reached: Vec<WidgetId>,
    /// Where the last of them was, if it was acted on.
    pub bounds: Option<Rect>,
    /// The screen once the application had settled. Empty if it had ended.
    pub after: S,
    /// The files that changed since the record before this one ended.
    pub files: Vec<FileChange>,
    /// What a checkpoint read.
    pub read: Option<Value>,
    /// How long it waited for its widget or its expected value.
    pub waited_ms: u32,
    pub took_ms: u32,
    pub failure: Option<Failure>,
}

impl Record {
    /// The widget of the last link, if it was found.
    pub fn target(&self) -> Option<Node<'_>> {
        self.link(self.step.locator()?.0.len().checked_sub(1)?)
    }

    /// The widget of the link at this position, if it was found.
    pub fn link(&self, position: usize) -> Option<Node<'_>> {
        self.before.get(*self.reached.get(position)?)
    }
}

/// One run, from a fresh start of the application.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "crate::trace_format::Stored", into = "crate::trace_format::Stored")]
pub struct Trace {
    pub start: Screen,
    pub records: Vec<Record>,
    /// A failure outside every step, with its place if it has one: a statement that cannot be run, a late crash.
    pub abort: Option<(Failure, Option<Place>)>,
    /// The end of what the application wrote to its standard error.
    pub stderr: String,
    /// What a script that is not interpreted typed in its masked steps, which only running it tells. Never stored.
    pub passwords: Vec<String>,
}

impl Trace {
    /// What ended the run early, and where.
    pub fn failure(&self) -> Option<(&Failure, Option<&Place>)> {
        let in_step = self.records.last().and_then(|record| Some((record.failure.as_ref()?, record.place.as_ref())));
        in_step.or(self.abort.as_ref().map(|(failure, place)| (failure, place.as_ref())))
    }

    pub fn passed(&self) -> bool {
        self.failure().is_none()
    }

    pub fn last_screen(&self) -> &Screen {
        self.records.last().map_or(&self.start, |record| &record.after)
    }

    /// The screen that the step at `index` led to, late changes included: the last one seen before the next action.
    pub fn outcome(&self, index: usize) -> &Screen {
        let next_action = self.records[index + 1..].iter().find(|record| !record.step.action.only_reads());
        next_action.map_or(self.last_screen(), |record| &record.before)
    }

    /// What the step at `index` did, up to the next action. A checkpoint does nothing.
    pub fn effects(&self, index: usize) -> Vec<Effect<'_>> {
        let record = &self.records[index];
        if record.step.action.only_reads() {
            return Vec::new();
        }
        let checks = self.records[index + 1..].iter().take_while(|later| later.step.action.only_reads());
        let files = std::iter::once(record).chain(checks).flat_map(|record| &record.files);
        let mut effects = effects_between(&record.before, self.outcome(index));
        effects.extend(files.map(Effect::File));
        effects
    }
}
