//! Options that several commands share.

use std::{num::NonZeroUsize, path::PathBuf, time::Duration};

use clap::Args;
use restring_driver::{App, Containment, Hooks};
use restring_languages::LoadOptions;
use restring_replay::ReplayOptions;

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

impl AppOptions {
    pub fn app(&self) -> App {
        self.start.app(&self.app)
    }
}

/// How any build of it is started.
#[derive(Args, Clone, Debug, Default)]
pub struct StartOptions {
    /// A folder that is copied to a fresh HOME for each start
    #[arg(long, value_name = "DIR")]
    pub home: Option<PathBuf>,

    /// How many copies are at work at once [default: one for each core; 1 if the sandbox is open to outside state]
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

impl StartOptions {
    pub fn app(&self, command: &CommandLine) -> App {
        let hooks = Hooks { setup: self.setup.clone(), ready: self.ready.clone(), teardown: self.teardown.clone() };
        App {
            command: command.0.clone(),
            home: self.home.clone(),
            containment: self.containment(),
            hooks,
            ..App::default()
        }
    }

    pub fn containment(&self) -> Containment {
        Containment {
            network: self.network,
            share: self.share.clone(),
            share_read_only: self.share_read_only.clone(),
            pass_env: self.env.clone(),
            no_sandbox: self.no_sandbox,
        }
    }

    /// Copies that share state outside their sandboxes would get in each other's way.
    pub fn jobs(&self) -> usize {
        let cores =
            || std::thread::available_parallelism().ok().filter(|_| !self.containment().reaches_outside_state());
        self.jobs.or_else(cores).map_or(1, NonZeroUsize::get)
    }
}

/// How scripts are read.
#[derive(Args, Clone, Debug, Default)]
pub struct LanguageOptions {
    /// A value that scripts read as Environment("NAME")
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair, help_heading = "Scripts")]
    pub var: Vec<(String, String)>,

    /// A UFT function library that every script may use
    #[arg(long, value_name = "FILE", help_heading = "Scripts")]
    pub library: Vec<PathBuf>,

    /// A UFT object repository, exported as XML, that every script may use
    #[arg(long, value_name = "FILE", help_heading = "Scripts")]
    pub repository: Vec<PathBuf>,
}

impl LanguageOptions {
    pub fn load_options(&self) -> LoadOptions {
        let variables = self.var.iter().cloned().collect();
        LoadOptions { variables, libraries: self.library.clone(), repositories: self.repository.clone() }
    }
}

/// How scripts are run.
#[derive(Args, Clone, Debug)]
pub struct PlayOptions {
    /// How long a step waits for its widget, and a checkpoint for its value
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds, help_heading = "Scripts")]
    pub timeout: Duration,

    /// Runs Python scripts and features, instead of python3, pytest or behave; {script} stands for the path
    #[arg(long, value_name = "CMD", help_heading = "Scripts")]
    pub script_command: Option<CommandLine>,

    /// Whether Python suites start the application themselves [default: their code tells]
    #[arg(long, value_name = "BOOL", help_heading = "Scripts")]
    pub suite_starts_app: Option<bool>,
}

impl PlayOptions {
    pub fn replay_options(&self) -> ReplayOptions {
        let command = self.script_command.clone().map(|command| command.0).unwrap_or_default();
        ReplayOptions { command, starts_app: self.suite_starts_app, ..ReplayOptions::default() }
    }
}

#[derive(Args, Clone, Debug)]
pub struct KnowledgeOption {
    /// The file of decisions, which belongs in version control
    #[arg(long, value_name = "FILE", default_value = "restring-knowledge.jsonl")]
    pub knowledge: PathBuf,
}

#[derive(Args, Clone, Debug)]
pub struct OutOption {
    /// The folder of results
    #[arg(long, value_name = "DIR", default_value = "restring-out")]
    pub out: PathBuf,
}
