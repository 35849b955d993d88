//! Commands that help a person to get started.

use clap::Subcommand;

use crate::error::{Exit, Result};

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub async fn run(self) -> Result<Exit> {
        match self {}
    }
}
