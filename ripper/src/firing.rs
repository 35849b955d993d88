//! Picks a worker's next job, and does it.

use restring_model::{
    Action, Class, Failure, FailureKind, Role, RunEvent, States,
    graph::{Atom, Event, EventId, GUESSED_VALUES, Gesture, Skip, WindowId, sample_value},
};

use crate::{
    explorer::{Care, Explorer, is_fault},
    frontier::{Job, Task, Tier},
    navigation::events_of,
    subject::{Result, Subject},
    triage, values, words,
};

/// State piles up in one start: documents, options, history. A restart now and then costs little.
const MAX_STEPS_IN_A_START: usize = 300;
const MAX_ITEMS_TRIED: usize = 8;
const MAX_FAILURES: u8 = 2;

impl<S: Subject> Explorer<'_, S> {
    pub async fn do_next_job(&mut self) -> Result<()> {
        if !self.is_running() || self.visit.log.len() > MAX_STEPS_IN_A_START {
            self.start_afresh().await?;
        }
        let Some(job) = self.pick() else { return Ok(()) };
        let done = self.carry_out(&job).await;
        if let Err(error) = &done {
            self.stop();
            self.retry(&job, Skip::Failed(error.to_string()), 1);
        }
        self.rip.knowledge().busy -= 1;
        done
    }

    /// The best job here if it is of the best tier anywhere, else the best one anywhere.
    fn pick(&self) -> Option<Job> {
        let mut knowledge = self.rip.knowledge();
        loop {
            let (model, frontier) = (&knowledge.model, &knowledge.frontier);
            let best = frontier.best()?;
            // What is enabled only now is dear to come back to.
            let is_fleeting = |job: &Job| {
                job.task == Task::Fire
                    && job.tier < Tier::Endings
                    && model.event(job.event).is_some_and(|e| e.gated && e.menu.is_none())
            };
            let mut windows: Vec<WindowId> = self.view().windows().map(|(window, _)| window).collect();
            windows.sort_by_key(|&window| window == WindowId::MAIN);
            let here = windows.into_iter().find_map(|window| {
                let is_prompt = model.window(window).is_some_and(|window| window.prompt);
                let due = |job: &Job| job.tier == best.0 || is_fleeting(job) || (is_prompt && best.0 >= Tier::Leaves);
                frontier
                    .in_window(window)
                    .find(|(_, job)| {
                        due(job) && job.failed_in != Some(self.visit.number) && self.is_ready(model, job.event)
                    })
                    .map(|(rank, _)| rank)
            });
            let follows_a_script = !best.1 && self.visit.log.is_empty();
            let job = knowledge.frontier.take(here.filter(|_| !follows_a_script).unwrap_or(best))?;
            if knowledge.is_needed(&job, self.rip.options) {
                knowledge.busy += 1;
                return Some(job);
            }
        }
    }

    async fn carry_out(&mut self, job: &Job) -> Result<()> {
        let name = self.rip.knowledge().model.event(job.event).map(|event| event.logical_name.clone());
        tracing::debug!("job: {:.16}, {:?}: {}", format!("{:?}", job.task), job.tier, name.as_deref().unwrap_or(""));
        (self.rip.events)(RunEvent::Working { detail: name.unwrap_or_default() });
        match &job.task {
            Task::Follow(number) => return self.follow_prefix(*number).await,
            Task::Reproduce(steps) => return self.reproduce(job, steps).await,
            Task::CheckRoute => return self.check_route(job).await,
            Task::FireAfterEdit if !self.make_an_edit(job).await? => return Ok(()),
            _ => {}
        }
        if !self.reach(job).await? {
            match job.tier {
                Tier::Checks => self.retry(job, Skip::Unreachable, MAX_FAILURES + 1),
                _ => self.rip.knowledge().frontier.add(Job { tier: Tier::Checks, ..job.clone() }, true),
            }
            return Ok(());
        }
        let probe = Care { probe: true, ..Care::default() };
        let failure = match job.task {
            Task::Fill => return self.fill(job).await,
            Task::RightClick => {
                return self.act(job.event, Action::RightClick, Care { expects_window: true, ..probe }).await.map(drop);
            }
            Task::DoubleClick => return self.act(job.event, Action::DoubleClick, probe).await.map(drop),
            _ => self.fire(job).await?,
        };
        match failure {
            None => (self.rip.events)(RunEvent::Advanced),
            Some(failure) => {
                // The tree does not show every pop-up.
                if let Some(step) = self.escape().filter(|_| failure.kind == FailureKind::Blocked && self.is_running())
                {
                    self.tidy(&step).await?;
                }
                self.handle_failure(job, failure);
            }
        }
        Ok(())
    }

    async fn fire(&mut self, job: &Job) -> Result<Option<Failure>> {
        let lacks_items = |event: &Event| event.class == Class::ComboBox && event.items.is_empty();
        if self.rip.knowledge().model.event(job.event).is_some_and(lacks_items) {
            self.survey().await?;
        }
        let Some(event) = self.rip.knowledge().model.event(job.event).cloned() else { return Ok(None) };
        if triage::acts_on_entries(&event) {
            self.complete_form(&event).await?;
        }
        let expects_window = job.task == Task::FireAndWait
            || words::promises_a_dialog(&event.name)
            || (job.tier == Tier::Reveals && event.class == Class::RadioButton)
            || event.class.is_window()
            || words::dismisses(&event.name);
        let (action, entries) = (self.action_for(&event), self.entries_in_view());
        let care = Care { expects_window, ..Care::default() };
        self.route_past_widening(&event);
        let mut failure = self.act(event.id, action.clone(), care).await?;
        if failure.as_ref().is_some_and(|failure| failure.kind == FailureKind::OutOfReach)
            && self.widen(event.window_id).await?
        {
            self.route_past_widening(&event);
            failure = self.act(event.id, action.clone(), care).await?;
        }
        if failure.is_some() || !self.is_running() {
            return Ok(failure);
        }
        let (shows, hides) = self.changes_layout(event.id);
        let spoils = !shows && (hides || self.entries_in_view() < entries);
        match action {
            // Each item may show other widgets, if one does.
            Action::SelectItem(chosen) if shows || hides => {
                for item in event.items.iter().filter(|item| **item != chosen).take(MAX_ITEMS_TRIED) {
                    self.act(event.id, Action::SelectItem(item.clone()), Care::default()).await?;
                }
            }
            // Otherwise what it hid or disabled would cost a restart.
            Action::Set(_) if spoils && event.class == Class::Field && words::filters(&event.name) => {
                self.act(event.id, Action::Set(String::new()), Care::default()).await?;
            }
            Action::Set(state) if spoils && event.class == Class::CheckBox => {
                self.act(event.id, Action::Set(if state == "ON" { "OFF" } else { "ON" }.into()), Care::default())
                    .await?;
            }
            Action::Select if spoils && event.signature.role == Role::CheckMenuItem => {
                self.act(event.id, action, Care::default()).await?;
            }
            _ => {}
        }
        Ok(None)
    }

    /// Performs an action on an event's widget, if that is in view.
    pub async fn act(&mut self, id: EventId, action: Action, care: Care) -> Result<Option<Failure>> {
        let Some(step) = self.step_on(id, action).filter(|_| self.is_running()) else {
            return Ok(Some(Failure { kind: FailureKind::Missing(0), message: "its widget had gone".into() }));
        };
        let failure = self.perform(&step, Care { by_way_of: Some(id), ..care }).await?;
        if failure.is_none() {
            self.note_step(id);
        }
        Ok(failure)
    }

    /// Remembers what a step that succeeded means for the later ones.
    pub fn note_step(&mut self, widget: EventId) {
        let mut knowledge = self.rip.knowledge();
        let Some(event) = self.visit.last_fired.and_then(|id| knowledge.model.event(id)) else { return };
        let is_entry = matches!(event.class, Class::Field | Class::Table)
            && !matches!(event.gesture, Gesture::RightClick | Gesture::DoubleClick);
        if let Some(hop) = self.visit.last_hop().filter(|_| is_entry).cloned() {
            self.visit.entries.retain(|(_, earlier)| earlier.event != hop.event);
            self.visit.entries.push((event.window_id, hop));
        }
        if event.signature.role == Role::ToggleButton {
            let shown =
                event.effects().filter_map(|fact| if let Atom::Shown(id) = fact.atom { Some(id) } else { None });
            let shown: Vec<EventId> = shown.filter(|&id| self.view().control(id).is_some()).collect();
            self.visit.overlay = (!shown.is_empty()).then_some((widget, shown)).or(self.visit.overlay.take());
        }
        if words::widens(&event.name) {
            self.visit.widening = self.visit.last_hop().cloned();
        }
        let varied = event.menu.filter(|_| event.opens().next().is_some());
        knowledge.varied_menus.extend(varied);
    }

    fn entries_in_view(&self) -> usize {
        self.view().controls().iter().filter(|control| triage::is_entry(self.view().node(control))).count()
    }

    /// Whether an event was seen to show or enable widgets, and whether to hide or disable some.
    fn changes_layout(&self, id: EventId) -> (bool, bool) {
        let knowledge = self.rip.knowledge();
        let effects = || knowledge.model.event(id).into_iter().flat_map(Event::effects);
        let turns = |holds| effects().any(|f| f.holds == holds && matches!(f.atom, Atom::Shown(_) | Atom::Enabled(_)));
        (turns(true), turns(false))
    }

    pub fn action_for(&self, event: &Event) -> Action {
        let Some(node) = self.view().control(event.id).map(|control| self.view().node(control)) else {
            return event.step.action.clone();
        };
        let configured = values::configured(&self.rip.options.values, event).map(String::from);
        match event.class {
            Class::Field if !node.is(States::EDITABLE) => Action::Click,
            Class::Field if node.is(States::MULTI_LINE) => {
                Action::Type(configured.unwrap_or_else(|| GUESSED_VALUES[0].into()))
            }
            Class::Field => Action::Set(configured.unwrap_or_else(|| sample_value(node))),
            Class::Slider => Action::Set(configured.or_else(|| node.value.clone()).unwrap_or_default()),
            Class::CheckBox => Action::Set(if node.is(States::CHECKED) { "OFF" } else { "ON" }.into()),
            Class::ComboBox => {
                let other = event.items.iter().find(|item| Some(*item) != node.value.as_ref()).or(event.items.first());
                configured.or(other.cloned()).map_or(Action::Click, Action::SelectItem)
            }
            // The first row of a tree is often a mere heading.
            Class::Table if matches!(node.role, Role::Tree | Role::TreeTable) && node.rows > Some(1) => {
                configured.map_or(Action::SelectRow(2), Action::SelectItem)
            }
            Class::Table => configured.map_or(Action::SelectRow(1), Action::SelectItem),
            _ => event.step.action.clone(),
        }
    }

    fn handle_failure(&mut self, job: &Job, failure: Failure) {
        let is_in_menu = self.rip.knowledge().model.event(job.event).is_some_and(|event| event.menu.is_some());
        let (skip, weight) = match failure.kind {
            FailureKind::Disabled(_) => {
                self.visit.enabled.insert(job.event, false);
                (Skip::Failed(failure.message), 1 + job.failures)
            }
            // A survey lists the items that a menu hides, too.
            FailureKind::Missing(link) if is_in_menu && link > 1 => (Skip::Unreachable, MAX_FAILURES + 1),
            FailureKind::Blocked => (Skip::Failed(failure.message), 1),
            FailureKind::Unsuitable | FailureKind::NoSuchItem | FailureKind::Ignored => {
                (Skip::Failed(failure.message), MAX_FAILURES + 1)
            }
            _ if is_fault(&failure) => (Skip::Failed(failure.message), MAX_FAILURES + 1),
            _ => (Skip::Failed(failure.message), MAX_FAILURES),
        };
        self.retry(job, skip, weight);
    }

    /// Puts a job back for later, or gives it up once its failures weigh too much.
    fn retry(&self, job: &Job, reason: Skip, weight: u8) {
        let mut knowledge = self.rip.knowledge();
        let failures = job.failures + weight;
        if failures <= MAX_FAILURES {
            let (tier, failed_in) = if failures == MAX_FAILURES {
                (Tier::Endings, Some(self.visit.number))
            } else {
                (job.tier.max(Tier::Leaves), None)
            };
            knowledge.frontier.add(Job { failures, tier, failed_in, ..job.clone() }, false);
        }
        // A step that failed says more than a route that then did not lead there.
        let has_reason =
            knowledge.model.event(job.event).is_some_and(|event| matches!(event.skip, Some(Skip::Failed(_))));
        if job.task == Task::Fire && !has_reason {
            knowledge.model.set_skip(job.event, Some(reason));
        }
    }

    async fn follow_prefix(&mut self, number: usize) -> Result<()> {
        self.start_afresh().await?;
        for step in self.rip.options.prefixes[number].iter().filter(|step| step.locator().is_some()) {
            let failure = self.perform(step, Care { patient: true, ..Care::default() }).await?;
            if !self.is_running() || (failure.is_some() && !step.action.only_reads()) {
                break;
            }
        }
        if self.is_running() { self.survey().await } else { Ok(()) }
    }

    /// Walks the routes that may lead to an event that needs some state, until one does.
    async fn check_route(&mut self, job: &Job) -> Result<()> {
        let mut routes = self.routes_for(job);
        routes.retain(|route| !route.is_empty());
        for route in &routes {
            let is_new = self.rip.knowledge().checked_routes.insert(events_of(route));
            if is_new && self.follow_afresh(route).await? && self.arrive(job.event, route).await? {
                break;
            }
        }
        Ok(())
    }
}
