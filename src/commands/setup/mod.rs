//! Commands that help a person to get started.

mod init;
mod manual;
mod record;
mod trial;

use clap::Subcommand;

use crate::error::{Exit, Result};

#[derive(Subcommand)]
pub enum Command {
    /// Write a commented restring.toml and a first script for your application
    Init(init::Init),
    /// Turn your clicks and keys into a script
    Record(record::Record),
    /// Write the man pages and shell completions
    #[command(hide = true)]
    Manual(manual::Manual),
}

impl Command {
    pub async fn run(self) -> Result<Exit> {
        match self {
            Command::Init(command) => command.run().await,
            Command::Record(command) => command.run().await,
            Command::Manual(command) => command.run(),
        }
    }
}
