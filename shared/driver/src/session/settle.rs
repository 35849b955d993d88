//! Waiting for the application to finish reacting, and reading what it then shows.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use restring_model::WidgetId;

use super::Session;
use crate::{
    DriverError,
    bus::{Peer, ROOT_PATH},
    idle::{Limits, Rest, Watched},
    mirror::{Extent, Scope},
};

/// Applications poll their worker threads, and put off updates, with timers up to this long.
const REACTION: Limits = Limits { horizon: Duration::from_millis(105), timers: Duration::from_millis(400), ..FRAME };
const WORK: Limits = Limits { timers: Duration::ZERO, ..REACTION };
/// The next frame is at most 17 ms away.
const FRAME: Limits = Limits {
    horizon: Duration::from_millis(20),
    timers: Duration::from_millis(250),
    work: Duration::from_millis(1500),
};
/// For an application that was not at rest last time either.
const RESTLESS: Limits = Limits { timers: Duration::from_millis(40), work: Duration::from_millis(100), ..FRAME };
/// From leaving the bus to the end of its process.
const DYING: Duration = Duration::from_secs(2);
pub const HANG: Duration = Duration::from_secs(10);

pub struct Pace {
    /// How long a call may go unanswered.
    pub deadline: Duration,
    pub helpers: Vec<u32>,
    pub rest: Rest,
    modal: Vec<WidgetId>,
    pub refreshed: Instant,
    /// When the screen last changed.
    pub changed: Instant,
}

impl Default for Pace {
    fn default() -> Pace {
        Pace {
            deadline: HANG,
            helpers: Vec::new(),
            rest: Rest::Idle,
            modal: Vec::new(),
            refreshed: Instant::now(),
            changed: Instant::now(),
        }
    }
}

impl Session {
    pub(super) fn watched(&self) -> Watched {
        let event_loops: Vec<u32> = self.mirror.peers.iter().filter_map(|peer| peer.pid).collect();
        let families = self.pace.helpers.iter().copied().chain([self.lease.running.pid]).collect();
        Watched { families, servers: self.lease.desktop.relays.clone(), event_loops }
    }

    /// Returns once all input has been dealt with, and drawn.
    pub(super) async fn await_frame(&mut self) -> Result<(), DriverError> {
        self.await_rest(if self.pace.rest == Rest::Idle { FRAME } else { RESTLESS }).await
    }

    /// Also waits for timers that are due within `horizon`, for that long at most.
    pub(super) async fn await_timers(&mut self, horizon: Duration) -> Result<(), DriverError> {
        let usual = self.pace.rest;
        self.await_rest(Limits { horizon, timers: horizon, ..FRAME }).await?;
        self.pace.rest = usual;
        Ok(())
    }

    async fn await_rest(&mut self, limits: Limits) -> Result<(), DriverError> {
        self.x().sync()?;
        let watched = self.watched();
        let _loan = (limits.horizon > FRAME.horizon && !limits.timers.is_zero()).then(|| self.lease.lend_slot());
        self.pace.rest = tokio::task::spawn_blocking(move || watched.wait(limits)).await.unwrap_or(Rest::Busy);
        if self.pace.rest != Rest::Idle && !limits.timers.is_zero() {
            self.await_input().await?;
        }
        Ok(())
    }

    /// An application that never rests can still be asked whether it has read all its input.
    async fn await_input(&self) -> Result<(), DriverError> {
        let asked = Instant::now();
        self.x().sync()?;
        if self.x().ping()? {
            while !self.x().has_answer()? && asked.elapsed() < self.pace.deadline / 2 {
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
        }
        Ok(())
    }

    pub(super) async fn settle(&mut self, scope: Scope) -> Result<(), DriverError> {
        let started = Instant::now();
        let is_restless = self.pace.rest != Rest::Idle;
        // Reading goes on while the application's timers run down, and what they change is read after.
        self.await_rest(if is_restless { RESTLESS } else { WORK }).await?;
        let (worked, has_timers) = (started.elapsed(), self.pace.rest != Rest::Idle);
        self.hear_out().await?;
        self.refresh(scope).await?;
        let read = started.elapsed();
        if has_timers && !is_restless {
            self.await_rest(if self.pace.rest == Rest::Busy { RESTLESS } else { REACTION }).await?;
            self.hear_out().await?;
            // With no signal too: a popover counts as showing only after the frame that places it.
            self.refresh(scope.min(Scope::Changed)).await?;
        }
        // Something moved while it was being read.
        if !is_restless && self.lease.desktop.registry.has_signals() {
            self.await_frame().await?;
            self.hear_out().await?;
            self.refresh(Scope::Doubted).await?;
        }
        if !self.history.had_popup && self.mirror.peers.iter().any(|peer| peer.toolkit().loses_pointer) {
            self.history.had_popup = !self.x().popups()?.is_empty();
        }
        tracing::trace!(?scope, ?worked, ?read, rest = ?self.pace.rest, took = ?started.elapsed(), "settled");
        Ok(())
    }

    /// Lets a toolkit that reports late catch up with the last change.
    pub(super) async fn await_lag(&mut self) -> Result<(), DriverError> {
        let lag = self.mirror.peers.iter().map(|peer| peer.toolkit().lag).max().unwrap_or_default();
        if self.pace.changed.elapsed() < lag {
            tokio::time::sleep_until((self.pace.changed + lag).into()).await;
            self.settle(Scope::Changed).await?;
        }
        Ok(())
    }

    /// Returns once every signal that the applications have sent has arrived.
    async fn hear_out(&mut self) -> Result<(), DriverError> {
        let answers = join_all(self.mirror.peers.iter().map(|peer| peer.ping())).await;
        if answers.is_empty() || answers.contains(&false) { self.meet_peers().await } else { Ok(()) }
    }

    pub(super) async fn refresh(&mut self, mut scope: Scope) -> Result<(), DriverError> {
        let signals = self.lease.desktop.registry.take_signals();
        let is_stranger = |name| !self.mirror.peers.iter().any(|peer| peer.root.name == name);
        let from_root = signals.iter().filter(|signal| &*signal.source.path == ROOT_PATH);
        if from_root.clone().next().is_some() || self.mirror.peers.iter().any(|peer| !peer.toolkit().bears_listeners) {
            scope = scope.max(Scope::Changed);
        }
        if scope >= Scope::Showing || from_root.into_iter().any(|signal| is_stranger(signal.source.name.clone())) {
            self.meet_peers().await?;
        }
        tracing::trace!(?scope, signals = signals.len(), "refreshing");
        self.mirror.refresh(scope, signals).await;
        let earlier = std::mem::replace(&mut self.shown, self.mirror.screen(Extent::Showing, &self.pace.modal));
        let modal = self.modal_windows()?;
        if modal != self.pace.modal {
            self.shown = self.mirror.screen(Extent::Showing, &modal);
            self.pace.modal = modal;
        }
        if self.shown == earlier {
            // Records share one copy of a screen that stays the same.
            self.shown = earlier;
        } else {
            self.pace.changed = Instant::now();
        }
        self.screen = self.secrets.mask_screen(&self.shown);
        self.pace.refreshed = Instant::now();
        if self.shown.is_empty() && !self.mirror.peers.is_empty() {
            self.meet_peers().await?;
        }
        Ok(())
    }

    /// Follows the registry's list of applications.
    async fn meet_peers(&mut self) -> Result<(), DriverError> {
        let (registry, runtime) = (&self.lease.desktop.registry, &self.lease.sandbox.runtime);
        let mut peers = Vec::new();
        for root in registry.applications().await? {
            match self.mirror.peers.iter().find(|peer| peer.root == root) {
                // The registry hears late of an application that has left.
                _ if registry.process_of(&root.name).await.is_none() => {}
                Some(known) => peers.push(known.clone()),
                None => peers.push(Peer::meet(registry, root, runtime, self.pace.deadline).await),
            }
        }
        if peers.is_empty() && !self.mirror.peers.is_empty() && self.pace.helpers.is_empty() {
            self.lease.running.await_end(DYING).await;
        }
        if peers.iter().any(|peer| peer.toolkit().bears_listeners) {
            registry.listen(true).await?;
        }
        self.mirror.peers = peers;
        Ok(())
    }

    /// The modal windows whose toolkit tells only the window manager.
    pub(super) fn modal_windows(&self) -> Result<Vec<WidgetId>, DriverError> {
        let mut unsure = self.shown.windows().filter(|window| self.toolkit(window.id).hides_modality).peekable();
        if unsure.peek().is_none() {
            return Ok(Vec::new());
        }
        let clients = self.x().clients()?;
        let is_modal = |window: &_| self.client_by_title(*window, &clients).is_some_and(|client| client.modal);
        Ok(unsure.filter(is_modal).map(|window| window.id).collect())
    }

    pub(super) fn set_deadline(&mut self, deadline: Duration) {
        self.pace.deadline = deadline;
        self.mirror.peers.iter().for_each(|peer| peer.forgive(deadline));
    }
}
