//! Takes one script from its first replay to its verdict.

use std::time::{Duration, Instant};

use restring_languages::Script;
use restring_model::{PlacedStep, Status, Trace, graph::Model};
use restring_repair::{Case, DeadEnd, Fault, Found, Green, Objection, Run, repairs, search, verdict};
use restring_replay::Witness;

use super::{
    Pipeline,
    build::Take,
    job::{Job, Settled},
    lab::LiveLab,
    settle::Proof,
    shots,
};
use crate::error::Result;

/// A script that did not pass as it stands.
pub struct Broken {
    pub job: Job,
    steps: Vec<PlacedStep>,
    first: Trace,
}

pub enum FirstLook {
    Settled(Box<Settled>),
    Broken(Box<Broken>),
}

/// What became of a broken script.
enum Ending {
    Green(Box<Proof>),
    Stuck(Box<DeadEnd>),
}

impl Pipeline {
    /// Replays a script as it stands, and holds it to its baseline.
    pub async fn look(&self, mut job: Job, model: &Model, on_stall: Witness) -> Result<FirstLook> {
        let first =
            self.build.replay(&job.script, Take { on_stall: Some(on_stall), ..Take::paced(job.is_slow()) }).await?;
        job.attempts += 1;
        let (steps, knowledge) = (job.steps(&first), self.knowledge());
        let case = job.case(steps.clone(), self, model, &knowledge);
        let run = Run::as_written(&case, first.clone());
        let judged =
            verdict(&case, &run, &[]).map(|green| Proof::of(green, &case, run, job.script.clone(), job.is_slow()));
        drop(case);
        match judged {
            Ok(proof) => Ok(FirstLook::Settled(Box::new(self.settle_green(job, &first, proof).await?))),
            Err(objection) => {
                tracing::info!("{}, step {}: {}", job.member.name, objection.at + 1, objection.message);
                job.spent += job.since.elapsed();
                Ok(FirstLook::Broken(Box::new(Broken { job, steps, first })))
            }
        }
    }

    /// Searches for a repair, and proves it.
    pub async fn mend(&self, broken: Broken, model: &Model) -> Result<(Settled, Option<Broken>)> {
        let Broken { mut job, steps, first } = broken;
        job.since = Instant::now();
        let (knowledge, mut attempts) = (self.knowledge(), 0);
        let case = job.case(steps.clone(), self, model, &knowledge);
        let ending = self.attempt(&job, &case, &first, &mut attempts).await?;
        match ending {
            Ending::Green(proof) => {
                drop(case);
                job.attempts += attempts;
                Ok((self.settle_green(job, &first, *proof).await?, None))
            }
            Ending::Stuck(dead_end) => {
                let mut settled = self.settle_stuck(&job, &case, &dead_end).await?;
                settled.result.attempts += attempts;
                drop(case);
                (job.attempts, job.spent) = (settled.result.attempts, job.spent + job.since.elapsed());
                Ok((settled, Some(Broken { job, steps, first })))
            }
        }
    }

    /// Counts a script that is not green towards coverage, once its verdict stands.
    pub fn give_up(&self, broken: &Broken, status: Status) {
        self.cover(&broken.job, status, &broken.first, None);
    }

    async fn attempt(&self, job: &Job, case: &Case<'_>, first: &Trace, attempts: &mut u32) -> Result<Ending> {
        let as_written = Run::as_written(case, first.clone());
        let passes = |green: Green, run: Run, slow: bool| {
            let proof = Proof::of(green, case, run, job.script.clone(), slow);
            Ok(Ending::Green(Box::new(Proof { flaky: slow != job.is_slow(), ..proof })))
        };
        let objection = match verdict(case, &as_written, &[]) {
            Ok(green) => return passes(green, as_written, job.is_slow()),
            Err(objection) => objection,
        };
        let lacks_effect = objection.fault == Fault::LacksEffect;
        if let Some((failure, _)) = first.failure().filter(|(failure, _)| failure.kind.is_fatal()) {
            let at = as_written.moves.len().saturating_sub(1);
            let objection =
                Objection { at, fault: Fault::Stopped(failure.kind.clone()), message: failure.message.clone() };
            return Ok(Ending::Stuck(DeadEnd::of(case, as_written, objection)));
        }
        let take = Take::paced(job.is_slow());
        let seen: Vec<&Trace> = case.baseline.map(|old| &old.trace).into_iter().chain([first]).collect();
        let mut replayer = self.build.replayer_for(take.clone());
        replayer.app.sets_numbers_directly = job.script.suite().is_some();
        let mut lab = LiveLab::new(replayer, job.secrets.clone(), &seen);
        let mut searched = match job.script.is_exempt() || case.intents.is_empty() {
            true => Err(DeadEnd::of(case, as_written.clone(), objection)),
            false => search(case, &mut lab).await,
        };
        lab.close();
        let stumbled = searched.as_ref().is_err_and(|dead_end| is_belied_by(first, dead_end, case));
        if stumbled {
            searched = search(case, &mut lab).await;
            lab.close();
        }
        lab.breakdown.take().map_or(Ok(()), Err)?;
        *attempts += lab.starts;
        lab.surveys.iter().for_each(|survey| self.build.model().absorb_screen(survey));
        let dead_end = match searched {
            Ok(found) => {
                let linger =
                    if lacks_effect && !found.run.changes_script(case) { lab.longest_delay() } else { Duration::ZERO };
                let mut ending = self.prove(job, case, found, Take { linger, ..take }, attempts).await?;
                if let Ending::Green(proof) = &mut ending {
                    proof.flaky |= stumbled;
                }
                return Ok(ending);
            }
            Err(dead_end) => dead_end,
        };
        let is_as_written = !dead_end.run.changes_script(case) && dead_end.retirement(case).is_none();
        if let Some(calmer) =
            case.baseline.filter(|_| is_as_written).and_then(|old| old.without_noise_of(first, &dead_end.run.trace))
        {
            let steps = case.intents.iter().map(|intent| intent.placed.clone()).collect();
            if let Ok(green) =
                verdict(&Case::new(steps, Some(&calmer), job.has_same_text(), case.context), &as_written, &[])
            {
                return passes(green, as_written, job.is_slow());
            }
        }
        // Some applications go by the clock, and drop what comes faster than a person could do it.
        if is_as_written && !take.slow && dead_end.status == Status::Failed && !dead_end.is_fatal() && !first.passed() {
            *attempts += 1;
            let timeout = Some(second_patience(&seen).min(self.build.replayer.timeout));
            let run =
                Run::as_written(case, self.build.replay(&job.script, Take { timeout, ..Take::paced(true) }).await?);
            if let Ok(green) = verdict(case, &run, &[]) {
                return passes(green, run, true);
            }
        }
        Ok(Ending::Stuck(dead_end))
    }

    /// Writes what the search found, and replays that text from a fresh start.
    async fn prove(
        &self,
        job: &Job,
        case: &Case<'_>,
        found: Found,
        mut take: Take,
        attempts: &mut u32,
    ) -> Result<Ending> {
        let script = match write(job, case, &found.run) {
            Ok(script) => script,
            Err(objection) => return Ok(Ending::Stuck(DeadEnd::unwritable(case, found.run, objection))),
        };
        let changed: Vec<_> =
            repairs(case, &found.run).into_iter().filter_map(|(at, _)| found.run.record(at)).collect();
        take.camera = Some(shots::camera_for(&self.out, &changed));
        let mut is_retry = false;
        loop {
            *attempts += 1;
            let run = found.run.replayed(self.build.replay(&script, take.clone()).await?);
            match verdict(case, &run, &found.controls) {
                Ok(green) => {
                    let flaky = is_retry || script.digest() == job.script.digest();
                    return Ok(Ending::Green(Box::new(Proof {
                        flaky,
                        ..Proof::of(green, case, run, script, take.slow)
                    })));
                }
                Err(objection) => {
                    let dead_end = DeadEnd::of(case, run, objection);
                    if is_retry || dead_end.is_fatal() {
                        return Ok(Ending::Stuck(dead_end));
                    }
                }
            }
            (is_retry, take.linger) = (true, take.linger.max(RETRY_LINGER));
        }
    }
}

/// Whether a search stopped at a step that the first replay got past by the same way.
fn is_belied_by(first: &Trace, dead_end: &DeadEnd, case: &Case<'_>) -> bool {
    let stopped = dead_end.run.trace.records.last().is_some_and(|record| record.failure.is_some());
    let got_past = first.records.get(dead_end.at()).is_some_and(|record| record.failure.is_none());
    stopped && got_past && !dead_end.is_fatal() && !dead_end.run.changes_script(case)
}

/// The first replay has waited in full, so the second allows only well over what any step was seen to need.
fn second_patience(seen: &[&Trace]) -> Duration {
    let passed = seen.iter().flat_map(|trace| &trace.records).filter(|record| record.failure.is_none());
    Duration::from_secs(2) + 2 * Duration::from_millis(passed.map(|record| record.waited_ms).max().unwrap_or(0).into())
}

/// A proof that fails is given time for its effects once, since the search saw them come.
const RETRY_LINGER: Duration = Duration::from_millis(400);

fn write(job: &Job, case: &Case<'_>, run: &Run) -> std::result::Result<Script, (u32, String)> {
    let mut proposal = run.proposal(case);
    job.secrets.reveal_in(&mut proposal);
    job.script
        .edit_seen(&proposal, &run.trace.records)
        .map_err(|error| (error.line(), job.secrets.hide(&error.to_string())))
}
