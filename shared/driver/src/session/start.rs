//! From a new process to a settled first window.

use std::time::{Duration, Instant};

use restring_model::Screen;

use super::Session;
use crate::{
    App, DriverError,
    home::Files,
    mirror::Scope,
    pool::Lease,
    sandbox::{Phase, describe_status},
};

const HOOK_LIMIT: Duration = Duration::from_secs(120);
const START_LIMIT: Duration = Duration::from_secs(60);
/// How long an application may sit idle with a window that is not accessible, and with no window at all.
const IDLE_WITH_WINDOW: Duration = Duration::from_secs(4);
const IDLE_WITHOUT: Duration = Duration::from_secs(12);
/// After this long, a window that bypasses the window manager is looked for too.
const UNMANAGED: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(4);

impl Session {
    pub(crate) async fn open(lease: Lease, app: &App, expects_window: bool) -> Result<Session, DriverError> {
        let mut session = Session {
            files: Files::new(&lease.sandbox.home, &lease.sandbox.inner_home),
            lease,
            gentle_exit: app.gentle_exit,
            pause: app.pause,
            sets_numbers_directly: app.sets_numbers_directly,
            mirror: Default::default(),
            shown: Screen::default(),
            screen: Screen::default(),
            secrets: Default::default(),
            camera: None,
            pace: Default::default(),
            wait: Default::default(),
            progress: Default::default(),
            history: Default::default(),
        };
        if let Some(message) = session.await_hooks().await {
            let lost = session.lease.running.phase() == Phase::Lost;
            let stderr = session.lease.end().await;
            return Err(if lost {
                DriverError::machine("make the sandbox", stderr.trim())
            } else {
                DriverError::HookFailed { message, stderr }
            });
        }
        if expects_window && let Some(fault) = session.await_window().await? {
            session.lease.desktop.examine().await?;
            let message = format!("the application ({}) {fault}", app.command.join(" "));
            return Err(DriverError::DidNotStart { message, stderr: session.lease.end().await });
        }
        session.files.changes();
        Ok(session)
    }

    /// Returns what went wrong, if something did.
    async fn await_hooks(&self) -> Option<String> {
        let running = &self.lease.running;
        let limit = HOOK_LIMIT.as_secs();
        running.await_phase(HOOK_LIMIT, |phase| !matches!(phase, Phase::SettingUp | Phase::AwaitingReady)).await;
        match running.phase() {
            Phase::Started | Phase::Ended(_) => None,
            Phase::SettingUp => Some(format!("the setup command did not end within {limit} s")),
            Phase::AwaitingReady => Some(format!("the ready command did not succeed within {limit} s")),
            Phase::Refused(status) => Some(format!("the setup command {}", describe_status(status))),
            Phase::Lost => Some("the sandbox ended".into()),
        }
    }

    /// Returns what the application did instead, if it shows no window.
    async fn await_window(&mut self) -> Result<Option<String>, DriverError> {
        let started = Instant::now();
        // Only the pauses count, since a reading lasts for as long as the application is too busy to answer.
        let mut idle = Duration::ZERO;
        self.pace.deadline = START_LIMIT;
        loop {
            // Reading an application while it builds its window would only slow it down.
            let has_window = !self.x().clients()?.is_empty();
            if has_window || idle > UNMANAGED {
                self.settle(Scope::Showing).await?;
                if self.shown.windows().any(|window| window.children().next().is_some()) {
                    return Ok(None);
                }
            }
            match self.lease.running.phase() {
                Phase::Ended(0) if self.lease.running.has_survivors() && idle < IDLE_WITH_WINDOW => {}
                Phase::Ended(status) => {
                    return Ok(Some(format!("{} before it showed a window", describe_status(status))));
                }
                Phase::Lost => return Ok(Some("was killed before it showed a window".into())),
                _ => {}
            }
            if !self.watched().is_idle() {
                idle = Duration::ZERO;
            }
            let idle_limit = if has_window { IDLE_WITH_WINDOW } else { IDLE_WITHOUT };
            if idle > idle_limit || started.elapsed() > START_LIMIT {
                return Ok(Some(self.why_unseen(has_window)));
            }
            self.lease.desktop.check()?;
            let pause = POLL.max(started.elapsed() / 50);
            tokio::time::sleep(pause).await;
            idle += pause;
        }
    }

    fn why_unseen(&self, has_window: bool) -> String {
        if self.mirror.peers.iter().any(|peer| peer.is_silent()) {
            "hung before it showed a window".into()
        } else if has_window {
            "showed no accessible window. Chromium and Electron need --force-renderer-accessibility, \
             Java needs the package libatk-wrapper-java-jni, and LibreOffice needs libreoffice-gtk3"
                .into()
        } else {
            "showed no accessible window".into()
        }
    }
}
