//! Restring's plain data and its formats. Knows nothing of D-Bus, X11 or async.

mod describe;
mod effect;
mod event;
mod locator;
mod outcome;
mod pattern;
mod role;
mod screen;
mod signature;
mod source;
mod step;
mod trace;
mod trace_format;
mod widget;

pub mod coverage;
pub mod graph;
pub mod sketch;

pub use describe::describe;
pub use effect::{Aspect, Effect, FileChange, effects_between};
pub use event::{EventSink, RunEvent, Stage};
pub use locator::{Attribute, Link, Locator, Miss, Term, quoted};
pub use outcome::*;
pub use pattern::{Pattern, PatternError};
pub use role::{Class, Role};
pub use screen::{Node, Screen};
pub use signature::Signature;
pub use source::{Change, Origin, Place, PlacedStep, Span, digest};
pub use step::{Action, Expected, Property, Step, Target, Value};
pub use trace::{Failure, FailureKind, Record, SECRET_MASK, Trace};
pub use widget::{Rect, States, Widget, WidgetId, tidy};
