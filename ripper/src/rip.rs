//! One rip: its workers, its budget and its checkpoints.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use futures_util::future::select_all;
use restring_driver::DriverError;
use restring_model::{EventSink, RunEvent, graph::Model};
use tokio::{
    sync::Notify,
    time::{Instant, sleep, timeout},
};

use crate::{
    RipOptions,
    explorer::Explorer,
    knowledge::Knowledge,
    subject::{Result, Subject},
};

/// A worker gives up after this many starts or steps in a row that could not even be tried.
const MAX_ERRORS: usize = 3;
/// An idle worker then frees its job slot, which another may be waiting for.
const IDLE_LIMIT: Duration = Duration::from_millis(500);
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);

pub struct Rip<'a, S> {
    pub subject: &'a S,
    pub options: &'a RipOptions,
    pub events: &'a EventSink,
    knowledge: Mutex<Knowledge>,
    changed: Notify,
    is_over: bool,
}

pub async fn run<S: Subject>(subject: &S, options: &RipOptions, model: Model, events: &EventSink) -> Result<Model> {
    let knowledge = Mutex::new(Knowledge::new(model));
    let mut rip = Rip { subject, options, events, knowledge, changed: Notify::new(), is_over: false };
    let explored = rip.explore().await;
    rip.is_over = true;
    explored.map(|()| rip.knowledge().account(options))
}

impl<S> Rip<'_, S> {
    pub fn knowledge(&self) -> MutexGuard<'_, Knowledge> {
        self.knowledge.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells idle workers that there may be jobs.
    pub fn announce(&self) {
        self.changed.notify_waiters();
    }

    fn checkpoint(&self) {
        if let Some(save) = &self.options.checkpoint {
            save(&self.knowledge().account(self.options));
        }
    }
}

impl<S: Subject> Rip<'_, S> {
    async fn explore(&self) -> Result<()> {
        let mut explorers: Vec<Explorer<'_, S>> = (0..self.options.jobs.max(1)).map(|_| Explorer::new(self)).collect();
        match explorers[0].open().await {
            Err(DriverError::DesktopLost(_)) => explorers[0].open().await?,
            opened => opened?,
        }
        self.knowledge().take_over(self.options);
        // The first worker to return has found that nothing is left, or that the application no longer starts.
        let workers = select_all(explorers.into_iter().map(|explorer| Box::pin(self.work(explorer))));
        tokio::select! {
            _ = workers => {}
            () = sleep(self.options.budget) => {}
            () = self.keep_checkpoints() => {}
        }
        Ok(())
    }

    async fn work(&self, mut explorer: Explorer<'_, S>) {
        let mut errors = 0;
        loop {
            let changed = self.changed.notified();
            let (waiting, busy) = {
                let knowledge = self.knowledge();
                (knowledge.frontier.len(), knowledge.busy)
            };
            match (waiting, busy) {
                (0, 0) => return,
                (0, _) => {
                    if timeout(IDLE_LIMIT, changed).await.is_err() {
                        explorer.stop();
                    }
                    // Idle workers that woke each other would never free the slot that a busy one waits for.
                    continue;
                }
                _ => match explorer.do_next_job().await {
                    Ok(()) => errors = 0,
                    Err(error) if errors + 1 == MAX_ERRORS => {
                        return (self.events)(RunEvent::Warning(format!("the rip stops early: {error}")));
                    }
                    Err(_) => errors += 1,
                },
            }
            self.announce();
            // A job that needed no step never waited, and the budget must get its turn.
            tokio::task::yield_now().await;
        }
    }

    async fn keep_checkpoints(&self) {
        let mut pause = CHECKPOINT_INTERVAL;
        loop {
            sleep(pause).await;
            let started = Instant::now();
            self.checkpoint();
            // Saving a large model must not take a growing share of the time.
            pause = CHECKPOINT_INTERVAL.max(started.elapsed() * 100);
        }
    }
}

impl<S> Drop for Rip<'_, S> {
    fn drop(&mut self) {
        if !self.is_over && self.knowledge().model.events().next().is_some() {
            self.checkpoint();
        }
    }
}
