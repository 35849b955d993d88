//! Options that several commands share.

use std::{num::NonZeroUsize, path::PathBuf, time::Duration};

use clap::Args;

/// Splits `NAME=VALUE`.
pub fn pair(text: &str) -> Result<(String, String), String> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or_else(|| "expected NAME=VALUE".into())
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    const A_YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| *duration <= A_YEAR).ok_or_else(|| "expected a number of seconds".into())
}

/// A command, split as a shell would split it.
#[derive(Clone, Debug)]
pub struct CommandLine(pub Vec<String>);

impl std::str::FromStr for CommandLine {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words = shell_words::split(text).map_err(|error| error.to_string())?;
        if words.is_empty() { Err("the command is empty".into()) } else { Ok(CommandLine(words)) }
    }
}

impl std::fmt::Display for CommandLine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&shell_words::join(&self.0))
    }
}

/// The application under test.
#[derive(Args, Clone, Debug)]
pub struct AppOptions {
    /// The command that starts the build under test; split as a shell would, and run without one
    #[arg(long, value_name = "CMD")]
    pub app: CommandLine,

    #[command(flatten)]
    pub start: StartOptions,
}

/// How any build of it is started.
#[derive(Args, Clone, Debug, Default)]
pub struct StartOptions {
    /// A folder that is copied to a fresh HOME for each start
    #[arg(long, value_name = "DIR")]
    pub home: Option<PathBuf>,

    /// How many copies run at once [default: one for each core; 1 if the sandbox is open to outside state]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    /// Let the application use the network
    #[arg(long, help_heading = "Sandbox")]
    pub network: bool,

    /// Let the application read and write this path
    #[arg(long, value_name = "PATH", help_heading = "Sandbox")]
    pub share: Vec<PathBuf>,

    /// Let the application read this path
    #[arg(long, value_name = "PATH", help_heading = "Sandbox")]
    pub share_read_only: Vec<PathBuf>,

    /// Pass this environment variable to the application
    #[arg(long, value_name = "NAME[=VALUE]", help_heading = "Sandbox")]
    pub env: Vec<String>,

    /// Run the application with all of your rights, where namespaces are unavailable
    #[arg(long, help_heading = "Sandbox")]
    pub no_sandbox: bool,

    /// A shell command that runs in the sandbox before each start
    #[arg(long, value_name = "CMD", help_heading = "Sandbox")]
    pub setup: Option<String>,

    /// A shell command that is repeated after --setup until it succeeds
    #[arg(long, value_name = "CMD", help_heading = "Sandbox")]
    pub ready: Option<String>,

    /// A shell command that runs in the sandbox after each start
    #[arg(long, value_name = "CMD", help_heading = "Sandbox")]
    pub teardown: Option<String>,
}

#[derive(Args, Clone, Debug)]
pub struct OutOption {
    /// The folder of results
    #[arg(long, value_name = "DIR", default_value = "restring-out")]
    pub out: PathBuf,
}
