//! Turns a run's events into terminal output, JSON, JUnit and HTML. Knows nothing but the model.

mod digest;
mod html;
mod junit;
mod markdown;
mod summary;
mod terminal;
mod words;

pub use digest::{Decisions, decisions_by_kind, open_questions, shortfalls};
pub use html::{Page, html};
pub use junit::junit;
pub use markdown::markdown;
pub use summary::summary;
pub use terminal::terminal;
pub use words::printable;
