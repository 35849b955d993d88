//! Shortens the steps that crashed or hung the application.

use restring_model::{Step, graph::Finding};

use crate::{
    explorer::Explorer,
    frontier::Job,
    subject::{Result, Subject},
};

/// Each try is a restart, and for a hang a long wait as well.
const MAX_TRIES: usize = 40;

impl<S: Subject> Explorer<'_, S> {
    pub async fn reproduce(&mut self, job: &Job, log: &[Step]) -> Result<()> {
        let mut candidates: Vec<Vec<Step>> = {
            let routes = self.routes_for(job);
            let model = &self.rip.knowledge().model;
            let own = model.event(job.event).zip(log.last());
            let last = own.map(|(event, last)| Step { target: event.step.target.clone(), action: last.action.clone() });
            routes.iter().map(|route| model.steps_of(route).into_iter().chain(last.clone()).collect()).collect()
        };
        candidates.push(log.to_vec());
        for candidate in candidates {
            if let Some(steps) = self.try_steps(job, &candidate).await? {
                return self.shorten(job, steps).await;
            }
        }
        Ok(())
    }

    /// Leaves out ever smaller stretches of the steps, for as long as the fault stays.
    async fn shorten(&mut self, job: &Job, mut steps: Vec<Step>) -> Result<()> {
        let (mut stretch, mut start) = (steps.len().div_ceil(2), 0);
        for _ in 0..MAX_TRIES {
            let last = steps.len().saturating_sub(1);
            if start >= last {
                (stretch, start) = (stretch / 2, 0);
            }
            if stretch == 0 || last == 0 {
                break;
            }
            let fewer = [&steps[..start], &steps[last.min(start + stretch)..]].concat();
            match self.try_steps(job, &fewer).await? {
                Some(shorter) => steps = shorter,
                None => start += stretch,
            }
        }
        Ok(())
    }

    /// Runs steps from a fresh start. If the last brings the fault about, that is a finding; a step that cannot be
    /// performed is left out of it.
    async fn try_steps(&mut self, job: &Job, steps: &[Step]) -> Result<Option<Vec<Step>>> {
        self.start_afresh().await?;
        let (mut taken, mut fault) = (Vec::new(), None);
        for step in steps {
            let record = self.attempt(step, false).await?;
            fault = record.failure.clone().filter(|failure| failure.kind.is_breakdown());
            taken.extend((record.failure.is_none() || fault.is_some()).then_some(record.step));
            if record.after.is_empty() || fault.is_some() {
                break;
            }
        }
        self.stop();
        let Some(failure) =
            fault.filter(|_| taken.last().map(|step| &step.target) == steps.last().map(|step| &step.target))
        else {
            return Ok(None);
        };
        self.rip.knowledge().model.add_finding(Finding {
            event: job.event,
            failure,
            steps: taken.clone(),
            reproduced: true,
        });
        Ok(Some(taken))
    }
}
