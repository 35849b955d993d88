//! Commands that help a person to get started.

mod manual;

use clap::Subcommand;

use crate::error::{Exit, Result};

#[derive(Subcommand)]
pub enum Command {
    /// Write the man pages and shell completions
    #[command(hide = true)]
    Manual(manual::Manual),
}

impl Command {
    pub async fn run(self) -> Result<Exit> {
        match self {
            Command::Manual(command) => command.run(),
        }
    }
}
