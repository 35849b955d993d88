//! Commands that work from a model, with no application.

mod inputs;
mod plan;
mod repair;

use clap::Subcommand;

use crate::error::{Exit, Result};

#[derive(Subcommand)]
pub enum Command {
    /// Propose repairs from a model alone, without the application; `run` proves them
    Repair(Box<repair::Repair>),
    /// Turn tasks into scripts, replan those that a build affects, and draft scripts for uncovered events
    Plan(Box<plan::Plan>),
}

impl Command {
    pub async fn run(self) -> Result<Exit> {
        match self {
            Command::Repair(command) => command.run().await,
            Command::Plan(command) => command.run().await,
        }
    }
}
