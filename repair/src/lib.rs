//! Matches widgets, repairs traces and decides what may turn green. It does no input or output of its own.

mod knowledge;
pub mod matching;
pub mod offline;
mod question;

pub use knowledge::{Author, Entry, Knowledge, Subject};
pub use question::{Choice, OpenQuestion};
