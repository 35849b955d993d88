//! Parses, interprets and edits each script language. Knows nothing of the desktop.

mod editing;
mod error;
mod exemption;
mod find;
mod gherkin;
mod python;
mod script;
mod source;
mod traced;
mod uft;

pub use error::{EditError, ScriptError};
pub use find::find_scripts;
pub use script::{LoadOptions, Script};
pub use source::SourceFile;
pub use traced::{Call, Frame, LinkSource, Runner, Suite, role_named};
pub use uft::{Halt, Host, Request, parse_step, write_script};
