//! Keeps the number of applications that are at work near the number of jobs.

use std::sync::Arc;

use tokio::sync::{Mutex, watch};

pub struct Slots {
    jobs: isize,
    at_work: watch::Sender<isize>,
    /// Admits starts in the order in which they asked.
    queue: Mutex<()>,
}

/// A change to the number at work, which is undone when it is dropped.
pub struct Share {
    slots: Arc<Slots>,
    change: isize,
}

impl Slots {
    pub fn new(jobs: usize) -> Arc<Slots> {
        let jobs = jobs.max(1).try_into().unwrap_or(isize::MAX);
        Arc::new(Slots { jobs, at_work: watch::Sender::new(0), queue: Mutex::new(()) })
    }

    /// Waits until fewer are at work than there are jobs.
    pub async fn take(self: &Arc<Self>) -> Share {
        let _turn = self.queue.lock().await;
        drop(self.at_work.subscribe().wait_for(|&at_work| at_work < self.jobs).await);
        self.change_by(1)
    }

    fn change_by(self: &Arc<Self>, change: isize) -> Share {
        self.at_work.send_modify(|at_work| *at_work += change);
        Share { slots: self.clone(), change }
    }
}

impl Share {
    /// Lets another application start. Taking the slot back never waits, so no script is held up halfway.
    pub fn lend(&self) -> Share {
        self.slots.change_by(-self.change)
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.slots.at_work.send_modify(|at_work| *at_work -= self.change);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_lent_slot_admits_one_start_and_is_owed_until_that_ends() {
        let slots = Slots::new(1);
        let first = slots.take().await;
        assert!(slots.take().now_or_never().is_none());

        let loan = first.lend();
        let second = slots.take().await;
        assert!(slots.take().now_or_never().is_none());

        drop((loan, first));
        assert!(slots.take().now_or_never().is_none());
        drop(second);
        assert!(slots.take().now_or_never().is_some());
    }
}
