//! Runs scripts on a private desktop into traces. Knows nothing of repair.

mod interpreted;
mod late;
mod progress;
mod traced;

use std::{sync::Arc, time::Duration};

pub use late::fold_in;

use restring_driver::{App, Camera, Desktops, DriverError, Session};
use restring_languages::Script;
use restring_model::{FailureKind, Trace};

/// A desktop that is lost this often is not lost by chance.
const MAX_STARTS: usize = 3;

#[derive(Clone, Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Driver(#[from] DriverError),
    /// The machine refused or lacks something that the script's language needs.
    #[error("{0}")]
    Machine(String),
}

/// Is given the trace so far.
pub type Witness = Arc<dyn Fn(&Trace) + Send + Sync>;

#[derive(Clone, Default)]
pub struct ReplayOptions {
    /// After each action, waits until the application has been quiet this long, to catch late effects.
    pub linger: Duration,
    /// Runs Python scripts and features, instead of the system's Python, pytest or behave. The script's path stands
    /// for `{script}`, or comes last.
    pub command: Vec<String>,
    /// Whether Python suites start the application themselves. By default their code tells.
    pub starts_app: Option<bool>,
    /// Is called when a step of an interpreted script is long in waiting.
    pub on_stall: Option<Witness>,
}

#[derive(Clone)]
pub struct Replayer {
    pub desktops: Desktops,
    pub app: App,
    /// How long a step waits for its widget, and a checkpoint for its value.
    pub timeout: Duration,
    pub camera: Option<Camera>,
    pub options: ReplayOptions,
}

impl Replayer {
    /// Runs the script as it is in memory, from one fresh start, up to its first failed step.
    pub async fn run(&self, script: &Script) -> Result<Trace, ReplayError> {
        for _ in 1..MAX_STARTS {
            match self.run_once(script).await {
                Err(ReplayError::Driver(lost @ DriverError::DesktopLost(_))) => tracing::debug!("{lost}"),
                ended => return ended,
            }
        }
        self.run_once(script).await
    }

    async fn run_once(&self, script: &Script) -> Result<Trace, ReplayError> {
        let is_suites = script.suite().is_some_and(|suite| traced::starts_app(self, script, suite));
        let mut session = if is_suites {
            self.desktops.start_empty(&self.app).await?
        } else {
            self.desktops.start(&self.app).await?
        };
        if let Some(camera) = &self.camera {
            session.set_camera(camera.clone());
        }
        let trace = match script.suite() {
            Some(suite) => traced::run(self, script, suite, &mut session).await?,
            None => interpreted::run(self, script, &mut session).await?,
        };
        conclude(session, trace, is_suites).await
    }
}

/// Adds what happened after the last step: late effects, and a crash.
async fn conclude(mut session: Session, mut trace: Trace, is_suites: bool) -> Result<Trace, ReplayError> {
    // An application that its suite started has ended with it.
    if let Some(last) = trace.records.last_mut().filter(|last| last.failure.is_none() && !is_suites) {
        late::fold_in(&mut session, last, Duration::ZERO).await?;
    }
    let ending = session.finish().await;
    let is_known = trace.failure().is_some_and(|(failure, _)| failure.kind == FailureKind::Crashed);
    if let Some(crash) = ending.crash.filter(|_| !is_known) {
        // A step that failed because the application was dying did not fail for its own reason.
        match trace.records.last_mut().and_then(|last| last.failure.as_mut()) {
            Some(failure) => *failure = crash,
            None => trace.abort = Some((crash, None)),
        }
    }
    Ok(Trace { stderr: ending.stderr, ..trace })
}
