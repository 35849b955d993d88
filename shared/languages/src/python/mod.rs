//! Python's syntax, as far as it takes to find and edit the strings of a look-up.

mod bindings;
mod imports;
mod literal;
mod resolve;
mod syntax;

pub(crate) use bindings::bound_names;
pub(crate) use imports::{imported_files, imports};
pub(crate) use literal::{Literal, quote};
pub(crate) use resolve::strings_in;
pub(crate) use syntax::{Code, descendants};
