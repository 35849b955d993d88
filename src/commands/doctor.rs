//! `restring doctor`: what the machine lacks, and the command that installs it.

use crate::error::{Error, Exit, Result};

pub fn check() -> Result<()> {
    let lacks = restring_driver::lacks();
    if lacks.is_empty() { Ok(()) } else { Err(Error::Machine(restring_driver::explain(&lacks))) }
}

pub fn run() -> Result<Exit> {
    check()?;
    say!("This machine has everything that Restring needs.");
    super::demo::lack().inspect(|lack| say!("{lack}"));
    Ok(Exit::Success)
}
