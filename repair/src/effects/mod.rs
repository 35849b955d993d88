//! Whether a step did in the new build what it did in the old one.

mod compare;
mod files;
mod marks;
mod settings;
mod text;

pub use compare::{Comparison, Finding, can_be_checked};
pub use files::moved_file;
pub use marks::{Mark, Reading, brief, marks_of};

/// How one effect of the baseline fares in the new build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Equal,
    /// Its widget or file cannot be found, or was in another state to begin with, so nothing follows from it.
    Unjudged,
    /// The same data, in other words or another order.
    Reworded,
    /// Other data.
    Differs,
    /// Nothing happened to it.
    Absent,
}
