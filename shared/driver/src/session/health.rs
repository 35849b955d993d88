//! Telling a crash from a hang, and both from a desktop that died.

use std::time::Duration;

use restring_model::{Failure, FailureKind};
use rustix::process::Signal;

use super::{Outcome, Session, Stop};
use crate::{
    DriverError,
    sandbox::{Phase, describe_status},
};

const QUIT_GRACE: Duration = Duration::from_secs(3);
const ERROR_LINES: usize = 5;

impl Session {
    /// Whether the application has crashed, exited or hung so far.
    pub fn failure(&self) -> Option<Failure> {
        let (kind, what) = match self.lease.running.phase() {
            Phase::Ended(0) if self.mirror.peers.is_empty() => (FailureKind::Exited, "has exited".into()),
            Phase::Ended(status @ 1..) => (FailureKind::Crashed, describe_status(status) + &self.last_words()),
            Phase::Lost => (FailureKind::Crashed, "was killed".into()),
            _ if self.mirror.peers.iter().any(|peer| peer.is_silent()) => {
                (FailureKind::Hung, format!("did not answer for {} s", self.pace.deadline.as_secs()))
            }
            _ => return None,
        };
        let mut message = format!("the application {what}");
        self.secrets.mask(&mut message);
        Some(Failure { kind, message })
    }

    fn last_words(&self) -> String {
        let stderr = self.lease.running.stderr();
        let lines: Vec<&str> = stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        match &lines[lines.len().saturating_sub(ERROR_LINES)..] {
            [] => String::new(),
            last => format!(": {}", last.join(" / ")),
        }
    }

    /// The application's failure, once it is sure that the desktop is not to blame.
    pub(super) async fn fault(&self) -> Result<Option<Failure>, DriverError> {
        if self.failure().is_some() {
            self.lease.desktop.examine().await?;
        }
        Ok(self.failure())
    }

    /// Stops at a crash or a hang. An ordinary exit is a failure only for a step that needs the application.
    pub(super) async fn require_health(&self) -> Outcome {
        match self.fault().await? {
            Some(failure) if failure.kind != FailureKind::Exited => Err(Stop::Failed(failure)),
            _ => Ok(()),
        }
    }

    pub(super) async fn ask_to_quit(&mut self) {
        // Dialogs first, since a window with one open may refuse.
        for _ in 0..self.x().clients().map_or(0, |clients| clients.len()) {
            let Some(client) = self.x().clients().ok().and_then(|mut clients| clients.pop()) else { break };
            if self.x().close(client.id).is_err() || self.await_frame().await.is_err() {
                break;
            }
        }
        if self.x().clients().is_ok_and(|clients| clients.is_empty()) {
            self.lease.running.await_end(QUIT_GRACE).await;
        }
        self.lease.running.signal_command(Signal::TERM);
        self.lease.running.await_end(QUIT_GRACE).await;
    }
}
