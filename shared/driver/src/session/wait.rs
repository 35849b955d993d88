//! Waiting for a widget, a value, or quiet.

use std::time::{Duration, Instant};

use restring_model::{Failure, FailureKind};

use super::{Outcome, Session, Stop, settle::HANG};
use crate::{DriverError, mirror::Scope};

const POLL: Duration = Duration::from_millis(10);
const IDLE_POLL: Duration = Duration::from_millis(100);
const SHORTEST_HANG: Duration = Duration::from_secs(5);
/// An application that never stops changing is observed all the same.
const LONGEST_UNREST: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    Full(Duration),
    /// Gives up once the application has been idle, and nothing has changed, for `quiet`.
    UntilQuiet {
        quiet: Duration,
        at_most: Duration,
    },
}

impl Patience {
    pub(super) fn limit(self) -> Duration {
        let (Patience::Full(limit) | Patience::UntilQuiet { at_most: limit, .. }) = self;
        limit
    }

    /// How long an application may leave a call unanswered.
    pub(super) fn hang(self) -> Duration {
        match self {
            Patience::Full(limit) => limit.max(SHORTEST_HANG),
            Patience::UntilQuiet { at_most, .. } => at_most.max(HANG),
        }
    }
}

pub struct Wait {
    pub patience: Patience,
    pub started: Instant,
    /// When the application last worked or changed.
    stirred: Instant,
    /// When all that shows was last read, whatever the signals said.
    read_all: Option<Instant>,
    over: bool,
}

impl Wait {
    pub fn new(patience: Patience) -> Wait {
        let now = Instant::now();
        Wait { patience, started: now, stirred: now, read_all: None, over: false }
    }

    fn has_run_out(&self) -> bool {
        self.started.elapsed() >= self.patience.limit()
            || matches!(self.patience, Patience::UntilQuiet { quiet, .. } if self.stirred.elapsed() >= quiet)
    }
}

impl Default for Wait {
    fn default() -> Wait {
        Wait::new(Patience::Full(Duration::ZERO))
    }
}

impl Session {
    /// Passes a result on. If waiting may mend it, waits a little and gives none, for the caller to try again.
    pub(super) async fn unless_early<T>(&mut self, result: Outcome<T>) -> Outcome<Option<T>> {
        match result {
            Err(Stop::NotYet(failure)) => self.wait_or_fail(failure).await.map(|()| None),
            other => other.map(Some),
        }
    }

    async fn wait_or_fail(&mut self, failure: Failure) -> Outcome {
        match self.fault().await? {
            Some(fault) if fault.kind != FailureKind::Exited || self.progress.needs_widget => {
                return Err(Stop::Failed(fault));
            }
            Some(_) if self.wait.has_run_out() || !self.lease.running.has_survivors() => {
                self.wait.over |= self.wait.read_all.is_some()
            }
            _ => {}
        }
        if self.wait.over {
            return Err(Stop::Failed(failure));
        }
        Ok(self.wait_a_little().await?)
    }

    async fn wait_a_little(&mut self) -> Result<(), DriverError> {
        // Reads of everything guard against a missed signal. They grow rarer, and one comes last.
        let interval = (self.wait.stirred.elapsed() / 2).clamp(POLL * 5, POLL * 100);
        let is_due = |wait: &Wait| wait.read_all.is_none_or(|time| time.elapsed() >= interval);
        if self.wait.read_all.is_some() && !self.pause(POLL.max(interval / 10)).await {
            self.wait.stirred = Instant::now();
        }
        let is_last = self.wait.has_run_out();
        let earlier = self.shown.clone();
        if is_last || is_due(&self.wait) {
            self.settle(Scope::Showing).await?;
            self.wait.read_all = Some(Instant::now());
        } else if self.lease.desktop.registry.has_signals() {
            self.settle(Scope::Changed).await?;
        }
        if self.shown != earlier {
            self.wait.stirred = Instant::now();
        }
        self.wait.over = is_last && self.wait.has_run_out();
        self.lease.desktop.check()
    }

    /// Leaves the application alone. While it is idle, another may start. Returns whether it was idle at every look.
    pub async fn pause(&self, time: Duration) -> bool {
        let (until, mut was_idle) = (Instant::now() + time, true);
        while let Some(left) = until.checked_duration_since(Instant::now()) {
            let loan = self.watched().is_idle().then(|| self.lease.lend_slot());
            was_idle &= loan.is_some();
            tokio::time::sleep(left.min(IDLE_POLL)).await;
        }
        was_idle
    }

    pub(super) async fn await_quiet(&mut self, quiet: Duration) -> Result<(), DriverError> {
        let started = Instant::now();
        let mut stirred = started;
        while stirred.elapsed() < quiet && started.elapsed() < quiet + LONGEST_UNREST {
            if !self.pause(POLL.min(quiet)).await || self.lease.desktop.registry.has_signals() {
                let earlier = self.shown.clone();
                self.settle(Scope::Changed).await?;
                if self.shown != earlier || self.pace.rest == crate::idle::Rest::Busy {
                    stirred = Instant::now();
                }
            }
        }
        Ok(())
    }
}
