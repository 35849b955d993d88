//! One file for each command.

pub mod explore;
pub mod offline;
pub mod setup;

use clap::Subcommand;

use crate::error::{Exit, Result};

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Explore(explore::Command),
    #[command(flatten)]
    Offline(offline::Command),
    #[command(flatten)]
    Setup(setup::Command),
}

impl Command {
    pub async fn run(self) -> Result<Exit> {
        match self {
            Command::Explore(command) => command.run().await,
            Command::Offline(command) => command.run().await,
            Command::Setup(command) => command.run().await,
        }
    }
}
