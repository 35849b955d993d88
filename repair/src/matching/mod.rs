//! Which widget of the new build is which widget of the old one.

mod matcher;
mod pairing;
mod profile;
mod rows;
mod side;
pub(crate) mod vocabulary;
mod words;

pub use matcher::{Matched, Matcher};
pub use profile::Profile;
pub(crate) use rows::moved_row;
pub use words::Words;

/// How far captions and traits alone show that two widgets are one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// They differ in case and punctuation at most, or are nameless and plainly in the same place.
    Same,
    /// They say the same in other words. Their effects must not differ.
    Close,
    /// They might be one. Their effects must show it.
    Weak,
}
