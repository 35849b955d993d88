//! How a suite's checkpoints came out, by cause.

use std::ops::AddAssign;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{FailureKind, Record, Trace};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Checkpoints {
    pub passed: usize,
    /// Its widget or file was not found.
    pub object_reference: usize,
    /// It read another value.
    pub expected_value: usize,
    /// It failed and then passed on a retry, or the application did not answer in time.
    pub timing: usize,
    /// The run ended before it had an outcome. Known only where a fuller run of the script is.
    pub not_reached: usize,
}

fn checkpoints(trace: &Trace) -> impl Iterator<Item = &Record> {
    trace.records.iter().filter(|record| record.step.action.only_reads())
}

impl Checkpoints {
    pub(super) fn count(trace: &Trace) -> usize {
        checkpoints(trace).count()
    }

    /// The outcomes in one run of a script that has `total` checkpoints.
    pub(super) fn of(trace: &Trace, total: usize, passed_on_retry: bool) -> Checkpoints {
        let mut outcomes = Checkpoints { not_reached: total, ..Checkpoints::default() };
        // A script's own assertion fails outside every step, on the last value that it read.
        let assertion = trace.abort.as_ref().map(|(failure, _)| failure).filter(|f| f.kind == FailureKind::Checkpoint);
        let mut records = checkpoints(trace).peekable();
        while let Some(record) = records.next() {
            let failure = record.failure.as_ref().or(assertion.filter(|_| records.peek().is_none()));
            let outcome = match failure.map(|failure| &failure.kind) {
                None => &mut outcomes.passed,
                Some(FailureKind::Crashed | FailureKind::Exited | FailureKind::Script) => continue,
                Some(kind) if passed_on_retry || *kind == FailureKind::Hung => &mut outcomes.timing,
                Some(FailureKind::Checkpoint) => &mut outcomes.expected_value,
                Some(_) => &mut outcomes.object_reference,
            };
            *outcome += 1;
            outcomes.not_reached -= 1;
        }
        outcomes
    }
}

impl AddAssign for Checkpoints {
    fn add_assign(&mut self, other: Checkpoints) {
        self.passed += other.passed;
        self.object_reference += other.object_reference;
        self.expected_value += other.expected_value;
        self.timing += other.timing;
        self.not_reached += other.not_reached;
    }
}
