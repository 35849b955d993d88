//! What Restring keeps on disk.

mod baselines;
mod files;
pub mod knowledge;
mod out;
mod patch;
mod results;

pub use baselines::{Baselines, Pending, StoredBaseline};
pub use files::{read_json, read_text, write, write_json};
pub use out::OutFolder;
pub use patch::{Edits, unified_diff};
pub use results::{Notes, Results, ScriptNotes};
