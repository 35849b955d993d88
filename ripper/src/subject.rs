//! What the ripper needs of an application, so that it can be tested on a simulated one.

use std::time::Duration;

use restring_driver::{App, Desktops, DriverError, Patience, Session};
use restring_model::{FileChange, Record, Screen, Step};

pub type Result<T> = std::result::Result<T, DriverError>;

/// The ripper acts on what it has just seen, so it has little reason to wait for a widget.
const PATIENCE: Patience = Patience::UntilQuiet { quiet: Duration::from_millis(100), at_most: Duration::from_secs(5) };
/// A script may well wait for something slow.
const SCRIPT_PATIENCE: Patience =
    Patience::UntilQuiet { quiet: Duration::from_millis(700), at_most: Duration::from_secs(10) };

pub trait Subject: Sync {
    type Copy: Running;

    fn start(&self) -> impl Future<Output = Result<Self::Copy>> + Send;
}

/// One start of it. Dropping it stops the application.
pub trait Running: Send + Sync {
    fn screen(&self) -> &Screen;
    fn perform(&mut self, step: &Step, patient: bool) -> impl Future<Output = Result<Record>> + Send;
    fn observe(&mut self, quiet: Duration) -> impl Future<Output = Result<(Screen, Vec<FileChange>)>> + Send;
    fn survey(&mut self) -> impl Future<Output = Result<Screen>> + Send;
}

pub struct Live<'a> {
    pub desktops: &'a Desktops,
    pub app: &'a App,
}

impl Subject for Live<'_> {
    type Copy = Session;

    async fn start(&self) -> Result<Session> {
        self.desktops.start(self.app).await
    }
}

impl Running for Session {
    fn screen(&self) -> &Screen {
        Session::screen(self)
    }

    async fn perform(&mut self, step: &Step, patient: bool) -> Result<Record> {
        Session::perform(self, step, if patient { SCRIPT_PATIENCE } else { PATIENCE }).await
    }

    async fn observe(&mut self, quiet: Duration) -> Result<(Screen, Vec<FileChange>)> {
        Session::observe(self, quiet).await
    }

    async fn survey(&mut self) -> Result<Screen> {
        Session::survey(self).await
    }
}
