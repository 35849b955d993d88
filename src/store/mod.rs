//! What Restring keeps on disk.

mod baselines;
mod files;
pub mod knowledge;
mod out;
mod patch;
mod results;
mod text;

pub use baselines::{Baselines, Pending, StoredBaseline};
pub use files::{FORMAT, check_format, read_json, refusal, write, write_json};
pub use out::OutFolder;
pub use patch::{Edits, unified_diff};
pub use results::{Notes, Results, ScriptNotes};
pub use text::TextFile;
