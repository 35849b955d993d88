//! Why a step could not even be tried.

use crate::{Lack, explain};

#[derive(Clone, Debug, thiserror::Error)]
pub enum DriverError {
    #[error("{}", explain(.0))]
    Lacks(Vec<Lack>),
    /// The user named a command, home or shared path that is not there.
    #[error("{message}")]
    NotFound { message: String },
    /// The application crashed, exited or showed no window.
    #[error("{message}{}", quote(stderr))]
    DidNotStart { message: String, stderr: String },
    /// A `setup` or `ready` command failed, which is no fault of the application.
    #[error("{message}{}", quote(stderr))]
    HookFailed { message: String, stderr: String },
    /// The display or a bus died. Another start may well work.
    #[error("the private desktop was lost: {0}")]
    DesktopLost(String),
    /// The machine refused something, such as space for a file.
    #[error("{0}")]
    Machine(String),
}

impl DriverError {
    pub(crate) fn machine(attempt: impl std::fmt::Display, error: impl std::fmt::Display) -> DriverError {
        DriverError::Machine(format!("cannot {attempt}: {error}"))
    }
}

fn quote(stderr: &str) -> String {
    const LINES: usize = 20;
    let lines: Vec<&str> = stderr.lines().filter(|line| !line.trim().is_empty()).collect();
    if lines.is_empty() {
        return String::new();
    }
    format!("\nIts standard error ends:\n    {}", lines[lines.len().saturating_sub(LINES)..].join("\n    "))
}
