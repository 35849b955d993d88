//! What Restring keeps on disk.

mod files;

pub use files::{read_json, read_text, write, write_json};
