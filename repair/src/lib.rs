//! Matches widgets, repairs traces and decides what may turn green. It does no input or output of its own.

mod baseline;
mod case;
mod effects;
mod knowledge;
pub mod matching;
pub mod offline;
mod prompt;
mod question;
mod run;
mod search;
mod verdict;

pub use baseline::Baseline;
pub use case::{Case, Context, Intent, typed_text};
pub use knowledge::{Author, Entry, Knowledge, Subject};
pub use question::{Choice, OpenQuestion};
pub use run::{Basis, Move, Run};
pub use search::{DeadEnd, Found, Lab, Stop, entries, lessons, repairs, search, summary};
pub use verdict::{Control, Fault, Green, Objection, verdict};
