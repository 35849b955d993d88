//! The `restring` binary: thin commands, and the pipeline that joins ripping, repair and replay.

mod cli;
mod commands;
mod config;
mod coverage;
mod error;
mod options;
mod pipeline;
mod store;
mod suite;

use std::process::ExitCode;

use tokio::signal::unix::{SignalKind, signal};

use crate::{
    cli::Cli,
    error::{Error, Exit, Result},
};

#[tokio::main]
async fn main() -> ExitCode {
    let exit = run().await.unwrap_or_else(|error| {
        eprintln!("restring: {error}");
        error.exit()
    });
    ExitCode::from(exit as u8)
}

async fn run() -> Result<Exit> {
    let cli: Cli = config::try_parse(std::env::args_os().collect())?.unwrap_or_else(|error| error.exit());
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(cli.log_level()).init();
    let listen = |kind| signal(kind).map_err(|error| Error::Machine(format!("cannot listen for signals: {error}")));
    let (mut interrupt, mut terminate) = (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    // Dropping the command, and then the runtime, stops every desktop and application.
    tokio::select! {
        biased;
        exit = cli.command.run() => exit,
        _ = interrupt.recv() => Ok(Exit::Interrupted),
        _ = terminate.recv() => Ok(Exit::Terminated),
    }
}
