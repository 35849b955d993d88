//! QTP/UFT's VBScript, of which Restring's core language is a part.

mod companions;
mod data_table;
mod edit;
mod forecast;
mod interpreter;
mod lexer;
mod parser;
mod program;
mod repository;
mod syntax;
mod vocabulary;
mod writer;

pub(crate) use edit::edit;
pub(crate) use forecast::Forecast;
pub use forecast::parse_step;
pub(crate) use interpreter::interpret;
pub use interpreter::{Halt, Host, Request};
pub(crate) use program::Program;
pub use writer::write_script;
