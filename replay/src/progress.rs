//! Tells a script that waits or tries for ever from one that is slow.

use std::{
    collections::HashSet,
    hash::{BuildHasher, Hash},
    time::{Duration, Instant},
};

use restring_model::{Failure, FailureKind, Record};

const LEAST_PATIENCE: Duration = Duration::from_secs(120);
/// A few long waits in a row are no endless loop.
const FREE_REPEATS: usize = 10;

pub struct Progress {
    /// How long a script may get nowhere.
    pub patience: Duration,
    /// What the script has done since it last changed anything, as hashes.
    done: HashSet<u64>,
    since: Instant,
    repeats: usize,
}

impl Progress {
    pub fn new(timeout: Duration) -> Progress {
        Progress { patience: LEAST_PATIENCE.max(timeout * 2), done: HashSet::new(), since: Instant::now(), repeats: 0 }
    }

    /// After an action that changes something, all that the script does is new again.
    pub fn note_effects(&mut self, record: &Record) {
        if !record.step.action.only_reads() && (record.before != record.after || !record.files.is_empty()) {
            self.done.clear();
        }
    }

    /// Notes what the script does and sees. Fails once that has long been nothing new.
    pub fn note(&mut self, deed: impl Hash) -> Result<(), Failure> {
        self.repeats += 1;
        if self.done.insert(self.done.hasher().hash_one(deed)) {
            (self.since, self.repeats) = (Instant::now(), 0);
        }
        if self.repeats <= FREE_REPEATS || self.since.elapsed() < self.patience {
            return Ok(());
        }
        let message = format!("the script repeated itself for {} s, and nothing changed", self.patience.as_secs());
        Err(Failure { kind: FailureKind::Script, message })
    }
}

#[cfg(test)]
mod tests {
    use restring_model::{Action, sketch};

    use super::*;

    #[test]
    fn only_a_long_loop_that_changes_nothing_is_stuck() {
        let (before, after) = (sketch::screen("frame W\n  push-button Go"), sketch::screen("frame W"));
        let is_stuck = |patience: u64, deed: fn(usize) -> usize, after| {
            let mut progress = Progress { patience: Duration::from_secs(patience), ..Progress::new(Duration::ZERO) };
            (0..100).any(|pass| {
                progress.note_effects(&sketch::record(&before, "Go", Action::Click, after));
                progress.note(deed(pass)).is_err()
            })
        };
        assert!(is_stuck(0, |pass| pass % 3, &before));
        assert!(!is_stuck(0, |pass| pass % 3, &after));
        assert!(!is_stuck(0, |pass| pass / 5, &before));
        assert!(!is_stuck(3600, |pass| pass % 3, &before));
    }
}
