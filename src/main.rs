//! The `restring` binary: thin commands, and the pipeline that joins ripping, repair and replay.

/// Prints a line. A reader that has gone, as `head` does, is no reason to stop.
macro_rules! say {
    ($($words:tt)*) => {
        drop(std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", format_args!($($words)*))))
    };
}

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
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::{
    cli::Cli,
    error::{Error, Exit, Result},
};

/// A search nests once for each break in a script. Only the pages that it touches are ever allocated.
const STACK_BYTES: usize = 256 << 20;

fn main() -> ExitCode {
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build();
    let runtime = runtime.map_err(|error| Error::Machine(format!("cannot start threads: {error}")));
    let exit = runtime.and_then(|runtime| runtime.block_on(run())).unwrap_or_else(|error| {
        eprintln!("restring: {error}");
        error.exit()
    });
    ExitCode::from(exit as u8)
}

async fn run() -> Result<Exit> {
    let cli: Cli = config::try_parse(std::env::args_os().collect())?.unwrap_or_else(|error| error.exit());
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).without_time().with_target(false);
    tracing_subscriber::registry().with(log).with(Targets::new().with_target("restring", cli.log_level())).init();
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
