//! One step, from finding its widget to its record.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use restring_model::{
    Action, Class, FailureKind, Record, Rect, Role, SECRET_MASK, Screen, States, Step, Target, Term, Value, WidgetId,
};

use super::{Outcome, Patience, Session, Stop, failed, place::with_bounds, wait::Wait};
use crate::{App, DriverError, mirror::Scope, secrets::sounds_secret};

/// After this long, an application may have changed with no signal.
const FRESH_FOR: Duration = Duration::from_millis(100);

/// What is known so far of the step under way.
#[derive(Default)]
pub struct Progress {
    pub needs_widget: bool,
    pub reached: Vec<WidgetId>,
    /// The menus that this step opened, outermost first.
    pub opened: Vec<WidgetId>,
    pub earlier_popups: usize,
    /// The screen on which widgets that are out of view were last looked for.
    pub sought_on: Screen,
    pub bounds: Option<Rect>,
    /// Other widgets whose bounds the record keeps.
    pub placed: HashMap<WidgetId, Rect>,
    pub read: Option<Value>,
    /// The screen and the time waited, once the step has begun to act or has its answer.
    before: Option<(Screen, Duration)>,
}

impl Session {
    /// A failed step, a crash and a hang all give a record with a failure.
    pub async fn perform(&mut self, step: &Step, patience: Patience) -> Result<Record, DriverError> {
        if !self.pause.is_zero() && !step.action.only_reads() {
            self.pause(self.pause).await;
        }
        let started = Instant::now();
        self.set_deadline(patience.hang());
        if closes_document(step) {
            self.await_timers(App::USER_PACE).await?;
        }
        self.wait = Wait::new(patience);
        self.progress = Progress { needs_widget: step.locator().is_some(), ..Progress::default() };
        if self.pace.refreshed.elapsed() > FRESH_FOR {
            self.settle(Scope::Changed).await?;
        } else if self.lease.desktop.registry.has_signals() {
            self.settle(Scope::Doubted).await?;
        }
        let failure = match self.run(step).await {
            Ok(()) => None,
            Err(Stop::NotYet(failure) | Stop::Failed(failure)) => {
                self.lease.desktop.examine().await?;
                Some(failure)
            }
            Err(Stop::Driver(error)) => return Err(error),
        };
        if let Some(locator) = step.locator().filter(|_| step.action.only_reads())
            && let Err(Stop::Driver(error)) = self.place_labels(locator).await
        {
            return Err(error);
        }
        self.commit()?;
        if failure.is_some() || step.action.only_reads() {
            self.close_menus().await?;
        }
        if self.mirror.stop_seeking() {
            self.refresh(Scope::Doubted).await?;
        }
        let fault = self.fault().await?.filter(|fault| fault.kind != FailureKind::Exited);
        self.lease.desktop.check()?;

        let progress = std::mem::take(&mut self.progress);
        let (before, waited) = progress.before.unwrap_or_default();
        if !step.action.only_reads() {
            self.history.before_last_action = before.clone();
        }
        let mut record = Record {
            step: step.clone(),
            place: None,
            reached: progress.reached.into_iter().take_while(|&id| before.get(id).is_some()).collect(),
            before: with_bounds(&before, &progress.placed),
            bounds: progress.bounds,
            after: self.shown.clone(),
            files: self.files.changes(),
            read: progress.read,
            waited_ms: milliseconds(waited),
            took_ms: milliseconds(started.elapsed()),
            failure: fault.or(failure),
        };
        self.keep_secrets(&mut record);
        tracing::debug!(step = %record.step, took = ?started.elapsed(), failure = ?record.failure);
        Ok(record)
    }

    async fn run(&mut self, step: &Step) -> Outcome {
        loop {
            let attempt = match (&step.target, &step.action) {
                (Target::File(path), Action::Check(property, expected)) => {
                    self.check_file(path, *property, Some(expected))
                }
                (Target::File(path), Action::Read(property)) => self.check_file(path, *property, None),
                (Target::File(_), _) => failed(FailureKind::Unsuitable, "a file can only be checked"),
                (Target::Widget(locator), Action::Check(property, expected)) => {
                    self.check_widget(locator, *property, Some(expected)).await
                }
                (Target::Widget(locator), Action::Read(property)) => self.check_widget(locator, *property, None).await,
                (Target::Widget(locator), action) => self.act(locator, action).await,
            };
            // Once input has gone to the widget, starting over would send it twice.
            if self.progress.before.is_some() {
                return attempt;
            }
            if self.unless_early(attempt).await?.is_some() {
                return Ok(());
            }
        }
    }

    /// Takes the screen as it is now for the record's `before`, unless one has been taken.
    pub(super) fn commit(&mut self) -> Result<(), DriverError> {
        if self.progress.before.is_some() {
            return Ok(());
        }
        self.progress.before = Some((self.shown.clone(), self.wait.started.elapsed()));
        if let Some(path) = self.camera.as_ref().and_then(|camera| camera(&self.screen)) {
            let picture = self.x().picture()?;
            let saved =
                path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(&path, picture));
            saved.map_err(|error| DriverError::machine(format!("write {}", path.display()), error))?;
        }
        Ok(())
    }

    fn keep_secrets(&mut self, record: &mut Record) {
        if concerns_password(record) {
            self.secrets.take_from(&mut record.step.action);
            if let Some(Value::Text(text)) = record.read.as_mut().filter(|read| **read != Value::Text(String::new())) {
                *text = SECRET_MASK.into();
            }
            if let Some(failure) = record.failure.as_mut().filter(|failure| failure.kind == FailureKind::Checkpoint) {
                failure.message = "the password field is not as expected".into();
            }
            self.screen = self.secrets.mask_screen(&self.shown);
        }
        self.secrets.mask_record(record);
    }
}

/// A timer that outlives its document can crash an application, at a pace that no user reaches.
fn closes_document(step: &Step) -> bool {
    let Some((last, above)) = step.locator().and_then(|locator| locator.0.split_last()) else { return false };
    let says_close = || last.terms.iter().any(|term| term.to_string().to_lowercase().contains("close"));
    match (&step.action, last.class) {
        (Action::Key(chords), _) => chords.split_whitespace().any(|chord| chord.eq_ignore_ascii_case("ctrl+w")),
        (Action::Click | Action::Select, Class::Menu) => says_close(),
        (Action::Click, Class::Button) => above.last().is_some_and(|link| link.class == Class::Tab) && says_close(),
        _ => false,
    }
}

fn concerns_password(record: &Record) -> bool {
    let Some(link) = record.step.locator().and_then(|locator| locator.0.last()) else { return false };
    let types = matches!(record.step.action, Action::Type(_) | Action::Key(_));
    match record.target() {
        Some(target) => {
            let mut focused = target.descendants().filter(|node| node.is(States::FOCUSED));
            target.role == Role::PasswordText || types && focused.any(|node| node.role == Role::PasswordText)
        }
        None => {
            let by_name = link.terms.iter().map(Term::to_string).any(|term| sounds_secret(&term));
            link.class == Class::Field && by_name
        }
    }
}

fn milliseconds(time: Duration) -> u32 {
    time.as_millis().try_into().unwrap_or(u32::MAX)
}
