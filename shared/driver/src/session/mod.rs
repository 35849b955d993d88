//! One start of an application: steps in, records out.

mod act;
mod aim;
mod check;
mod choose;
mod health;
mod items;
mod keys;
mod layout;
mod locate;
mod long_list;
mod perform;
mod place;
mod pointer;
mod scroll;
mod settle;
mod slider;
mod start;
mod wait;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use restring_model::{Failure, FailureKind, FileChange, Node, Screen, WidgetId};
use tokio::process::Command;
pub use wait::Patience;

use crate::{
    DriverError,
    bus::{Address, Object},
    geometry::Point,
    home::Files,
    mirror::{Extent, Mirror, Nature, Scope},
    pool::Lease,
    secrets::Secrets,
    toolkit::Toolkit,
    x11::Display,
};

/// Asked with each record's `before` screen while that is on display. A path means: save a PNG there.
pub type Camera = Arc<dyn Fn(&Screen) -> Option<PathBuf> + Send + Sync>;

#[derive(Clone, Debug, Default)]
pub struct Ending {
    pub stderr: String,
    pub crash: Option<Failure>,
}

/// Dropping it stops the application.
pub struct Session {
    lease: Lease,
    gentle_exit: bool,
    pause: Duration,
    sets_numbers_directly: bool,
    mirror: Mirror,
    /// The mirror at its last refresh, and the same with passwords masked.
    shown: Screen,
    screen: Screen,
    files: Files,
    secrets: Secrets,
    camera: Option<Camera>,
    pace: settle::Pace,
    wait: wait::Wait,
    progress: perform::Progress,
    history: History,
}

/// What earlier steps did that bears on the next.
#[derive(Default)]
struct History {
    /// The recent ones. Each widget remembers its own last click, whatever was clicked since.
    clicks: Vec<(Instant, Point)>,
    /// The last input was text, so an open pop-up offers completions.
    typed: bool,
    /// The last input was a right click, a click on a button or a key, so an open pop-up may be a context menu.
    asked_for_menu: bool,
    /// A pop-up has been open since the pointer last left the window, in a toolkit to which that matters.
    had_popup: bool,
    before_last_action: Screen,
}

/// Why a step does not go on.
enum Stop {
    /// It fails so, unless waiting helps.
    NotYet(Failure),
    Failed(Failure),
    Driver(DriverError),
}

type Outcome<T = ()> = Result<T, Stop>;

impl From<DriverError> for Stop {
    fn from(error: DriverError) -> Stop {
        Stop::Driver(error)
    }
}

fn not_yet<T>(kind: FailureKind, message: impl Into<String>) -> Outcome<T> {
    Err(Stop::NotYet(Failure { kind, message: message.into() }))
}

fn failed<T>(kind: FailureKind, message: impl Into<String>) -> Outcome<T> {
    Err(Stop::Failed(Failure { kind, message: message.into() }))
}

/// A widget, as a message names it.
fn title(node: Node<'_>) -> String {
    match node.caption() {
        caption if node.role.is_item() => format!("the item {caption:?}"),
        "" => format!("the nameless {}", node.class()),
        caption => format!("{} {caption:?}", node.class()),
    }
}

impl Session {
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// Waits until nothing has changed for `quiet`, and reads all that shows again.
    pub async fn observe(&mut self, quiet: Duration) -> Result<(Screen, Vec<FileChange>), DriverError> {
        self.await_quiet(quiet).await?;
        self.settle(Scope::Showing).await?;
        let mut files = self.files.changes();
        files.iter_mut().flat_map(|file| &mut file.added_lines).for_each(|line| self.secrets.mask(line));
        Ok((self.screen.clone(), files))
    }

    /// Also reads closed menus and hidden pages, and where each showing widget lies. Sends no input.
    pub async fn survey(&mut self) -> Result<Screen, DriverError> {
        self.settle(Scope::Everything).await?;
        let all = self.mirror.screen(Extent::Read, &self.modal_windows()?);
        Ok(self.secrets.mask_screen(&place::with_bounds(&all, &self.all_bounds().await?)))
    }

    /// The whole desktop, as a PNG.
    pub async fn screenshot(&mut self) -> Result<Vec<u8>, DriverError> {
        self.await_frame().await?;
        self.x().picture()
    }

    pub fn set_camera(&mut self, camera: Camera) {
        self.camera = Some(camera);
    }

    /// The application's `HOME`, as this process reaches it.
    pub fn home(&self) -> &Path {
        &self.lease.sandbox.home
    }

    /// The display's socket, and its `MIT-MAGIC-COOKIE-1`.
    pub fn display(&self) -> (&Path, &[u8]) {
        (&self.lease.desktop.socket, &self.lease.desktop.cookie)
    }

    /// A helper program on this desktop, with the application's variables and folders, and these as well.
    ///
    /// It is killed when its `Child` is dropped, or the thread that spawned it ends.
    pub fn command(&self, words: &[String], read_only: &[PathBuf], writable: &[PathBuf]) -> Command {
        self.lease.sandbox.sharing(read_only, writable).command(&self.lease.desktop, words)
    }

    /// Has settling wait for a helper's processes too, and for an application that it starts.
    pub fn watch(&mut self, pid: u32) {
        self.pace.helpers.push(pid);
    }

    /// Masks a password that a helper types, wherever the application repeats it.
    pub fn keep_secret(&mut self, password: &str) {
        self.secrets.remember(password);
    }

    /// The id of an AT-SPI object that has been on a screen or survey.
    pub fn widget_id(&self, bus_name: &str, path: &str) -> Option<WidgetId> {
        self.mirror.id_of(&Address { name: bus_name.into(), path: path.into() })
    }

    /// Stops the application.
    pub async fn finish(mut self) -> Ending {
        let crash = self.fault().await.unwrap_or(None).filter(|failure| failure.kind == FailureKind::Crashed);
        if self.gentle_exit {
            self.ask_to_quit().await;
        }
        let mut stderr = self.lease.end().await;
        self.secrets.mask(&mut stderr);
        Ending { stderr, crash }
    }

    fn x(&self) -> &Display {
        &self.lease.desktop.display
    }

    fn object(&self, id: WidgetId) -> Object {
        self.mirror.entry(id).object.clone()
    }

    fn nature(&self, id: WidgetId) -> Arc<Nature> {
        self.mirror.entry(id).nature.clone().unwrap_or_default()
    }

    fn toolkit(&self, id: WidgetId) -> &'static Toolkit {
        self.mirror.entry(id).object.peer.toolkit()
    }

    /// A widget that the step needs. If it has gone, the step starts over.
    fn require<'a>(&self, screen: &'a Screen, id: WidgetId) -> Outcome<Node<'a>> {
        let position = self.progress.reached.len().saturating_sub(1);
        screen.get(id).map_or_else(|| not_yet(FailureKind::Missing(position), "the widget went away"), Ok)
    }
}
