//! The command line.

use std::path::PathBuf;

use clap::{ArgAction, Parser};
use tracing::Level;

use crate::commands::Command;

/// Repairs the GUI test scripts that a new build of a Linux desktop application broke, and proves each repair.
#[derive(Parser)]
#[command(name = "restring", version, after_help = "Every option can also stand in restring.toml.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// Read options from this file [default: restring.toml, if it is there]
    #[arg(long, global = true, value_name = "FILE", help_heading = "General")]
    config: Option<PathBuf>,

    /// Log what is being done; twice for more
    #[arg(long, short, global = true, action = ArgAction::Count, help_heading = "General")]
    verbose: u8,
}

impl Cli {
    pub fn log_level(&self) -> Level {
        [Level::ERROR, Level::INFO, Level::DEBUG].get(usize::from(self.verbose)).copied().unwrap_or(Level::TRACE)
    }
}
