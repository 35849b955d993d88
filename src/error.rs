//! Expected failures, and the exit code of each.

use std::{io, path::Path};

use restring_driver::DriverError;
use restring_replay::ReplayError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// The application misbehaves.
    Failed = 1,
    BadInput = 2,
    MachineLacks = 3,
    NeedsPerson = 4,
    Interrupted = 130,
    Terminated = 143,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The application crashed or showed no window.
    #[error("{0}")]
    Application(String),
    /// Bad usage, or a bad file.
    #[error("{0}")]
    Input(String),
    #[error("{0}")]
    Machine(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// What is wrong with a file.
    pub fn in_file(path: &Path, cause: impl std::fmt::Display) -> Error {
        Error::Input(format!("{}: {cause}", path.display()))
    }

    /// A file could not be read or written.
    pub fn io(path: &Path, error: io::Error) -> Error {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                Error::Machine(format!("{}: {error}", path.display()))
            }
            _ => Error::in_file(path, error),
        }
    }

    pub fn exit(&self) -> Exit {
        match self {
            Error::Application(_) => Exit::Failed,
            Error::Input(_) => Exit::BadInput,
            Error::Machine(_) => Exit::MachineLacks,
        }
    }
}

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Error {
        let message = error.to_string();
        match error {
            DriverError::DidNotStart { .. } => Error::Application(message),
            DriverError::NotFound { .. } | DriverError::HookFailed { .. } => Error::Input(message),
            DriverError::Lacks(_) | DriverError::DesktopLost(_) | DriverError::Machine(_) => Error::Machine(message),
        }
    }
}

impl From<ReplayError> for Error {
    fn from(error: ReplayError) -> Error {
        match error {
            ReplayError::Driver(error) => error.into(),
            ReplayError::Machine(message) => Error::Machine(message),
        }
    }
}
