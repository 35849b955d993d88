//! Picks a worker's next job, does it, and decides whether one that failed is tried again.

use restring_model::{
    Action, Failure, FailureKind, RunEvent,
    graph::{Skip, WindowId},
};

use crate::{
    explorer::{Care, Explorer},
    frontier::{Job, Task, Tier},
    navigation::events_of,
    subject::{Result, Subject},
};

/// State piles up in one start: documents, options, history. A restart now and then costs little.
const MAX_STEPS_IN_A_START: usize = 300;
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
                self.unblock(&failure).await?;
                self.handle_failure(job, failure);
            }
        }
        Ok(())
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
            _ if failure.kind.is_breakdown() => (Skip::Failed(failure.message), MAX_FAILURES + 1),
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
