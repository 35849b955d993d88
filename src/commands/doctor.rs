//! `restring doctor`: what the machine lacks, and the command that installs it.

use crate::error::{Error, Exit, Result};

pub fn run() -> Result<Exit> {
    let lacks = restring_driver::lacks();
    if !lacks.is_empty() {
        return Err(Error::Machine(restring_driver::explain(&lacks)));
    }
    say!("This machine has everything that Restring needs.");
    super::demo::lack().inspect(|lack| say!("{lack}"));
    Ok(Exit::Success)
}
