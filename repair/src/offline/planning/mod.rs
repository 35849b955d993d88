//! Planning on the operators that a model implies.

mod domain;
mod drafts;
mod learn;
mod names;
mod pddl;
mod planner;
mod search;
mod state;
mod task;

pub use domain::Override;
pub(super) use domain::{Domain, Manner, Operator};
pub(super) use learn::{manner_of, turns_on};
pub use names::Names;
pub use pddl::Pddl;
pub use planner::Planner;
pub(super) use search::Want;
pub(super) use state::{State, is_entry};
pub(super) use task::checks_absence;
pub use task::{Goal, Unplanned};
