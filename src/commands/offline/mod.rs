//! Commands that work from a model, with no application.

use clap::Subcommand;

use crate::error::{Exit, Result};

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub async fn run(self) -> Result<Exit> {
        match self {}
    }
}
