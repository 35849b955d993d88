//! One file for each command.

mod apply;
mod demo;
mod doctor;
pub mod explore;
mod merge;
pub mod offline;
mod review;
mod run;
pub mod setup;

use clap::Subcommand;

use crate::error::{Exit, Result};

#[derive(Subcommand)]
pub enum Command {
    /// Replay the scripts on a new build, repair those that it broke, and prove each repair
    Run(Box<run::Run>),
    /// Replay the scripts as they are, and leave baselines of those that pass
    Replay(Box<run::Replay>),
    /// Answer the questions that a run left open
    Review(review::Review),
    /// Write proved repairs to the source scripts
    Apply(apply::Apply),
    /// Join the results of shards
    Merge(merge::Merge),
    #[command(flatten)]
    Explore(explore::Command),
    #[command(flatten)]
    Offline(offline::Command),
    #[command(flatten)]
    Setup(setup::Command),
    /// Say what this machine lacks, and how to install it
    Doctor,
    /// Repair five scripts for a small application that comes with Restring
    Demo(demo::Demo),
}

impl Command {
    pub async fn run(self) -> Result<Exit> {
        match self {
            Command::Run(command) => command.run().await,
            Command::Replay(command) => command.run().await,
            Command::Review(command) => command.run().await,
            Command::Apply(command) => command.run(),
            Command::Merge(command) => command.run(),
            Command::Explore(command) => command.run().await,
            Command::Offline(command) => command.run().await,
            Command::Setup(command) => command.run().await,
            Command::Doctor => doctor::run(),
            Command::Demo(command) => command.run().await,
        }
    }
}
