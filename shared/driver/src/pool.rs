//! The desktops that are kept warm between starts.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use tokio::sync::{OnceCell, watch};

use crate::{
    App, DriverError, Lack, Session,
    desktop::Desktop,
    lacks, lock,
    sandbox::{self, Running, Sandbox},
    slots::{Share, Slots},
};

#[derive(Clone)]
pub struct Desktops(Arc<Pool>);

struct Pool {
    slots: Arc<Slots>,
    warm: Mutex<Vec<Desktop>>,
    workers: Mutex<BTreeSet<usize>>,
    namespaces: OnceCell<Option<Lack>>,
    /// Each clean-up that is under way holds a receiver.
    cleaning: watch::Sender<()>,
}

impl Desktops {
    pub fn new(jobs: usize) -> Desktops {
        Desktops(Arc::new(Pool {
            slots: Slots::new(jobs),
            warm: Mutex::default(),
            workers: Mutex::default(),
            namespaces: OnceCell::new(),
            cleaning: watch::Sender::new(()),
        }))
    }

    /// Waits for a job slot, starts the application, and returns once its first window has settled.
    pub async fn start(&self, app: &App) -> Result<Session, DriverError> {
        let words = sandbox::resolve(app)?;
        let open = async || Session::open(self.lease(app, &words).await?, app, true).await;
        match open().await {
            Err(DriverError::DesktopLost(_)) => open().await,
            started => started,
        }
    }

    /// Runs the hooks but not the command, for a test that starts the application itself.
    pub async fn start_empty(&self, app: &App) -> Result<Session, DriverError> {
        Session::open(self.lease(app, &[]).await?, app, false).await
    }

    /// Ends the warm desktops, once the sessions that were dropped have been cleared away.
    pub async fn shut_down(&self) {
        self.0.cleaning.closed().await;
        let warm = std::mem::take(&mut *lock(&self.0.warm));
        futures_util::future::join_all(warm.into_iter().map(Desktop::end)).await;
    }

    async fn lease(&self, app: &App, words: &[String]) -> Result<Lease, DriverError> {
        sandbox::check_paths(app)?;
        self.check_machine(app).await?;
        let slot = self.0.slots.take().await;
        let desktop = match self.take_warm().await {
            Some(desktop) => desktop,
            None => Desktop::start().await?,
        };
        let worker = Worker::enlist(&self.0);
        let sandbox = Sandbox::prepare(&desktop, app, worker.number)?;
        let running = Running::start(&desktop, &sandbox, &app.hooks, words).await?;
        Ok(Lease(Some(Held { desktop, sandbox, running, worker, slot, may_lend: app.may_overlap() })))
    }

    async fn check_machine(&self, app: &App) -> Result<(), DriverError> {
        let mut lacks = lacks::missing_programs(app);
        if !app.containment.no_sandbox {
            lacks.extend(self.0.namespaces.get_or_init(|| async { lacks::namespaces() }).await.clone());
        }
        if lacks.is_empty() { Ok(()) } else { Err(DriverError::Lacks(lacks)) }
    }

    async fn take_warm(&self) -> Option<Desktop> {
        loop {
            let desktop = lock(&self.0.warm).pop()?;
            if desktop.examine().await.is_ok() {
                return Some(desktop);
            }
        }
    }
}

/// A number that no other running start has.
struct Worker {
    pool: Arc<Pool>,
    number: usize,
}

impl Worker {
    fn enlist(pool: &Arc<Pool>) -> Worker {
        let mut workers = lock(&pool.workers);
        let number = (1..).find(|number| !workers.contains(number)).unwrap_or_default();
        workers.insert(number);
        Worker { pool: pool.clone(), number }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        lock(&self.pool.workers).remove(&self.number);
    }
}

/// One start's hold on a desktop. Dropping it stops the application and frees the desktop.
pub struct Lease(Option<Held>);

pub struct Held {
    pub running: Running,
    pub desktop: Desktop,
    pub sandbox: Sandbox,
    worker: Worker,
    slot: Share,
    may_lend: bool,
}

impl Lease {
    /// Lets another start use the processor, for as long as the loan is held.
    pub fn lend_slot(&self) -> Option<Share> {
        self.may_lend.then(|| self.slot.lend())
    }

    /// Stops the application, and returns the end of its standard error.
    pub async fn end(mut self) -> String {
        match self.clear_away() {
            Some(task) => task.await.unwrap_or_default(),
            None => String::new(),
        }
    }

    fn clear_away(&mut self) -> Option<tokio::task::JoinHandle<String>> {
        let held = self.0.take()?;
        let under_way = held.worker.pool.cleaning.subscribe();
        Some(tokio::runtime::Handle::try_current().ok()?.spawn(async move {
            let stderr = held.release().await;
            drop(under_way);
            stderr
        }))
    }
}

impl Held {
    async fn release(mut self) -> String {
        let all_gone = self.running.stop().await;
        let is_clean =
            all_gone && std::fs::remove_dir_all(&self.sandbox.folder).is_ok() && self.desktop.reset().await.is_ok();
        if is_clean {
            lock(&self.worker.pool.warm).push(self.desktop);
        } else {
            self.desktop.end().await;
        }
        self.running.stderr()
    }
}

impl std::ops::Deref for Lease {
    type Target = Held;

    fn deref(&self) -> &Held {
        self.0.as_ref().expect("a lease is emptied only as it ends")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.clear_away();
    }
}
