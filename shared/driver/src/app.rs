//! What to start, and what it may reach.

use std::{path::PathBuf, time::Duration};

#[derive(Clone, Debug, Default)]
pub struct App {
    pub command: Vec<String>,
    /// Copied to a fresh `HOME` for each start.
    pub home: Option<PathBuf>,
    pub containment: Containment,
    pub hooks: Hooks,
    /// How long to leave the application alone before each action, for one that goes by the clock.
    pub pause: Duration,
    /// `Set` hands a spin button its number, as dogtail does. A typed one counts only once the focus has left.
    pub sets_numbers_directly: bool,
    /// At the end, ask the application to quit before killing it, so that it writes its coverage data.
    pub gentle_exit: bool,
}

impl App {
    /// The `pause` of a quick user.
    pub const USER_PACE: Duration = Duration::from_millis(600);

    /// Whether more copies may run than there are jobs, while some of them only wait.
    pub fn may_overlap(&self) -> bool {
        !self.containment.reaches_outside_state() && !self.hooks.any()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Containment {
    pub network: bool,
    /// Paths that the application may write.
    pub share: Vec<PathBuf>,
    pub share_read_only: Vec<PathBuf>,
    /// `NAME` or `NAME=VALUE`.
    pub pass_env: Vec<String>,
    pub no_sandbox: bool,
}

impl Containment {
    /// Whether one start can leave something behind for another, or for the user.
    pub fn reaches_outside_state(&self) -> bool {
        self.network || self.no_sandbox || !self.share.is_empty()
    }
}

/// Shell commands that run around each start, inside its sandbox, with `RESTRING_WORKER` set.
#[derive(Clone, Debug, Default)]
pub struct Hooks {
    pub setup: Option<String>,
    /// Repeated until it succeeds; then the application starts.
    pub ready: Option<String>,
    pub teardown: Option<String>,
}

impl Hooks {
    pub(crate) fn any(&self) -> bool {
        self.setup.is_some() || self.ready.is_some() || self.teardown.is_some()
    }
}
