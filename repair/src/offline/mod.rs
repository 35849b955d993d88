//! Repair and planning from a model alone, with no application. Nothing here is proved.

mod catalogue;
mod moves;
pub mod planning;
mod replanning;
mod sitar;

#[cfg(test)]
mod tests;

pub use replanning::{Impact, Replanner, Selection};
pub use sitar::{Mender, Mending, Stop, edge_subject};
