//! Commands that look at a build.

mod account;
mod diff;
mod export;
mod inspect;
mod rip;

use std::path::Path;

use clap::Subcommand;
use restring_model::graph::Model;

use crate::{
    error::{Exit, Result},
    store,
};

const MODEL_FILE: &str = "model.json";

#[derive(Subcommand)]
pub enum Command {
    /// Explore a build, and write its windows and events to model.json
    Rip(Box<rip::Rip>),
    /// List what changed between two models, and the script lines that each change touches
    Diff(diff::Diff),
    /// Show the live widgets, each with a ready locator, and save a labelled screenshot
    Inspect(Box<inspect::Inspect>),
    /// Write a model as DOT, SVG or GUITAR's XML
    Export(export::Export),
}

impl Command {
    pub async fn run(self) -> Result<Exit> {
        match self {
            Command::Rip(command) => command.run().await,
            Command::Diff(command) => command.run(),
            Command::Inspect(command) => command.run().await,
            Command::Export(command) => command.run(),
        }
    }
}

/// Reads a model's file, or the one in a folder of results.
pub(super) fn read_model(path: &Path) -> Result<Model> {
    store::read_json(&if path.is_dir() { path.join(MODEL_FILE) } else { path.into() })
}

/// An application's text on one line, which must not steer the terminal.
pub(super) fn printable(text: &str) -> String {
    restring_report::printable(text).replace(['\n', '\t'], " ")
}

pub(super) fn print(lines: &[String]) {
    say!("{}", lines.join("\n"));
}
