//! dogtail scripts and behave features. Python runs them; a trace of the run says which text each step came from.

mod edit;
mod places;
mod roles;
mod suite;

pub(crate) use edit::edit;
pub use places::{Call, Frame, LinkSource};
pub(crate) use places::{argument, place};
pub use roles::role_named;
pub use suite::{Runner, Suite};
