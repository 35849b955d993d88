//! One worker: its copy of the application, and what each step there teaches the model.

use std::time::Duration;

use restring_driver::DriverError;
use restring_model::{
    Class, Failure, Record, Screen, States, Step,
    graph::{EventId, Finding, Hop, View, WindowId},
};

use tokio::time::Instant;

use crate::{
    frontier::{Task, Tier},
    knowledge::{Knowledge, Ways},
    rip::Rip,
    subject::{Result, Running, Subject},
    visit::Visit,
};

const LATE_EFFECTS: Duration = Duration::from_millis(250);
const STEP_TIME_PER_SURVEY_TIME: u32 = 4;
/// Enough for all the surveys of a small application.
const FREE_SURVEYING: Duration = Duration::from_secs(2);
/// How a step is performed and looked at.
#[derive(Clone, Copy, Debug, Default)]
pub struct Care {
    /// Wait for its widget, as a script would.
    pub patient: bool,
    /// Wait for a window to come or go, if none did at once.
    pub expects_window: bool,
    /// Look into the closed menus afterwards.
    pub survey: bool,
    /// It is an event only if it shows something.
    pub probe: bool,
    /// The event whose route, with this step, leads to what the step shows.
    pub by_way_of: Option<EventId>,
    /// On the way from a fresh start, the steps that were really taken are a better route than any supposed one.
    pub retraces: bool,
}

pub struct Explorer<'a, S: Subject> {
    pub rip: &'a Rip<'a, S>,
    copy: Option<S::Copy>,
    pub visit: Visit,
}

impl<'a, S: Subject> Explorer<'a, S> {
    pub fn new(rip: &'a Rip<'a, S>) -> Self {
        Explorer { rip, copy: None, visit: Visit::default() }
    }

    pub fn view(&self) -> &View {
        self.visit.walk.view()
    }

    pub fn is_running(&self) -> bool {
        self.copy.is_some()
    }

    pub fn stop(&mut self) {
        (self.copy, self.visit) = (None, Visit::default());
    }

    /// The first start of a rip.
    pub async fn open(&mut self) -> Result<()> {
        self.stop();
        self.start_afresh().await?;
        self.survey().await
    }

    /// Restarts the application, unless nothing was done to it yet.
    pub async fn start_afresh(&mut self) -> Result<()> {
        if self.is_running() && self.visit.log.is_empty() {
            return Ok(());
        }
        self.stop();
        let copy = self.rip.subject.start().await?;
        tracing::debug!("a fresh start");
        let mut knowledge = self.rip.knowledge();
        knowledge.starts += 1;
        self.visit = Visit::new(knowledge.starts, knowledge.model.begin(copy.screen()));
        self.copy = Some(copy);
        self.discover(&mut knowledge);
        Ok(())
    }

    pub async fn survey(&mut self) -> Result<()> {
        let screen = self.take_survey().await?;
        self.look(&screen);
        Ok(())
    }

    pub async fn await_late_effects(&mut self) -> Result<()> {
        let (screen, _) = self.copy()?.observe(LATE_EFFECTS).await?;
        self.look(&screen);
        Ok(())
    }

    /// Performs a step that only tidies up, and is no event.
    pub async fn tidy(&mut self, step: &Step) -> Result<bool> {
        let record = self.attempt(step, false).await?;
        self.visit.walk.interrupt();
        self.look(&record.after);
        self.end_step(&record, None);
        Ok(record.failure.is_none())
    }

    /// Performs a step and learns from it.
    pub async fn perform(&mut self, step: &Step, care: Care) -> Result<Option<Failure>> {
        let record = self.attempt(step, care.patient).await?;
        self.look_for_latecomers(&record.before);
        let is_walked = self.visit.walk.route().is_some_and(|(_, walked)| walked);
        if let Some(id) = care.by_way_of.filter(|_| !(care.retraces && is_walked)) {
            self.suppose_route_of(id);
        }
        let (mut outcome, mut late) = (record.after.clone(), Vec::new());
        let goes_on = record.failure.is_none() && !outcome.is_empty();
        let mut view = View::of(&outcome);
        let windows = |view: &View| view.windows().map(|(window, _)| window).collect::<Vec<_>>();
        if goes_on && care.expects_window && !self.shows_more(&view) && windows(&view) == windows(self.view()) {
            (outcome, late) = self.copy()?.observe(LATE_EFFECTS).await?;
            view = View::of(&outcome);
        }
        let shows_more = self.shows_more(&view);
        if goes_on && !outcome.is_empty() && (care.survey || self.is_worth_a_survey(&view)) {
            outcome = self.take_survey().await?;
        }
        let mut fired = None;
        if record.failure.is_none() && (shows_more || !care.probe) {
            let mut knowledge = self.rip.knowledge();
            fired = knowledge.model.advance(&mut self.visit.walk, &record, &outcome, &late);
        }
        if fired.is_none() && !step.action.only_reads() {
            self.visit.walk.interrupt();
        }
        let hop = fired.and(self.visit.last_hop().cloned());
        self.rip.knowledge().model.look(&mut self.visit.walk, &outcome);
        self.end_step(&record, hop);
        self.visit.last_fired = fired;
        Ok(record.failure)
    }

    /// Performs a step, and learns nothing from it.
    pub async fn attempt(&mut self, step: &Step, patient: bool) -> Result<Record> {
        self.visit.log.push(step.clone());
        let record = self.copy()?.perform(step, patient).await?;
        self.rip.knowledge().stepping += Duration::from_millis(record.took_ms.into());
        tracing::debug!(ms = record.took_ms, failure = ?record.failure.as_ref().map(|f| &f.message), "{}", record.step);
        Ok(record)
    }

    fn copy(&mut self) -> Result<&mut S::Copy> {
        self.copy.as_mut().ok_or_else(|| DriverError::DesktopLost("the application has ended".into()))
    }

    fn end_step(&mut self, record: &Record, hop: Option<Hop>) {
        self.visit.extend_trail(hop);
        let mut knowledge = self.rip.knowledge();
        self.discover(&mut knowledge);
        let fault = record.failure.as_ref().filter(|failure| failure.kind.is_breakdown());
        if let Some(failure) = fault {
            let event =
                knowledge.model.event_of_step(&record.step).map_or(EventId::of_window(WindowId::MAIN), |e| e.id);
            if !knowledge.model.findings().iter().any(|finding| finding.event == event) {
                let steps = self.visit.log.clone();
                knowledge.add(Task::Reproduce(steps.clone()), event, Tier::Leaves, self.visit.ways());
                knowledge.model.add_finding(Finding { event, failure: failure.clone(), steps, reproduced: false });
            }
        }
        // With two main windows, a step could land in either.
        let mains = self.view().windows().filter(|(window, _)| *window == WindowId::MAIN).count();
        if fault.is_some() || self.view().screen().is_empty() || mains > 1 {
            self.copy = None;
        }
    }

    fn look(&mut self, screen: &Screen) {
        let mut knowledge = self.rip.knowledge();
        if self.view().screen() != screen {
            knowledge.model.look(&mut self.visit.walk, screen);
            self.discover(&mut knowledge);
        }
    }

    /// A window that came between two steps is a late effect of the first, which is then fired again with more care.
    fn look_for_latecomers(&mut self, screen: &Screen) {
        let before: Vec<WindowId> = self.view().windows().map(|(window, _)| window).collect();
        let known = self.rip.knowledge().model.windows().count();
        self.look(screen);
        let mut knowledge = self.rip.knowledge();
        let is_late = |window: WindowId| {
            !before.contains(&window) && knowledge.model.window(window).is_some_and(|w| !w.is_popup())
        };
        let came_late =
            knowledge.model.windows().count() > known && self.view().windows().any(|(window, _)| is_late(window));
        if let Some(cause) = self.visit.last_fired.filter(|_| came_late) {
            knowledge.add(Task::FireAndWait, cause, Tier::Reveals, Ways::default());
        }
    }

    fn discover(&mut self, knowledge: &mut Knowledge) {
        let view = self.visit.walk.view();
        self.visit.enabled.extend(view.controls().iter().filter(|c| c.menu.is_some()).map(|c| (c.id, c.enabled)));
        self.visit.entries.retain(|(window, _)| view.control(EventId::of_window(*window)).is_some());
        knowledge.discover(view, self.visit.ways(), self.rip.options);
        self.rip.announce();
    }

    fn shows_more(&self, view: &View) -> bool {
        view.controls().iter().any(|c| self.view().control(c.id).is_none() && view.node(c).class().is_control())
    }

    /// A survey reads the items of new menus, which saves a step for each menu. Of other new widgets it only tells the
    /// geometry, and it reads the whole application, so that is done while it takes a small share of the time.
    fn is_worth_a_survey(&self, view: &View) -> bool {
        let knowledge = self.rip.knowledge();
        let is_affordable = knowledge.surveying * STEP_TIME_PER_SURVEY_TIME <= knowledge.stepping + FREE_SURVEYING;
        let mut new = view.controls().iter().filter(|c| knowledge.model.event(c.id).is_none()).map(|c| view.node(c));
        new.any(|node| {
            (node.class() == Class::Menu && node.is(States::HAS_POPUP)) || (is_affordable && node.class().is_control())
        })
    }

    async fn take_survey(&mut self) -> Result<Screen> {
        let started = Instant::now();
        let screen = self.copy()?.survey().await?;
        self.rip.knowledge().surveying += started.elapsed();
        Ok(screen)
    }
}
