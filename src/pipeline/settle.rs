//! Turns a verdict into a script's result, and a green one into tomorrow's baseline.

use restring_driver::Patience;
use restring_languages::Script;
use restring_model::{Decider, DecisionKind, Record, Repair, Shot, Status, Step, Trace, coverage::ScriptRuns};
use restring_repair::{Case, DeadEnd, Entry, Green, Run, lessons, repairs};

use super::{
    Pipeline,
    build::{Take, lock},
    excerpt,
    job::{Job, Settled},
    shots,
};
use crate::{
    error::Result,
    store::{Edits, Pending, StoredBaseline, knowledge},
};

/// A run that met the rules, and the text that it was made from.
pub struct Proof {
    pub _green: Green,
    pub script: Script,
    pub trace: Trace,
    /// Each with its step in the baseline and in this run.
    pub repairs: Vec<(Repair, Option<Record>, Option<Record>)>,
    pub lessons: Vec<Entry>,
    pub entries: Vec<Entry>,
    pub slow: bool,
    pub flaky: bool,
}

impl Proof {
    pub fn of(green: Green, case: &Case<'_>, run: Run, script: Script, slow: bool) -> Proof {
        let with_records = |(at, repair): (usize, Repair)| {
            (repair, run.moves[at].intent.and_then(|intent| case.record(intent)).cloned(), run.record(at).cloned())
        };
        let repairs = repairs(case, &run).into_iter().map(with_records).collect();
        let (lessons, entries) = (lessons(case, &run), restring_repair::entries(case, &run));
        Proof { _green: green, script, trace: run.trace, repairs, lessons, entries, slow, flaky: false }
    }
}

impl Pipeline {
    pub async fn settle_green(&self, job: Job, first: &Trace, proof: Proof) -> Result<Settled> {
        let is_repaired = proof.script.digest() != job.source.digest();
        let status = if is_repaired { Status::Repaired } else { Status::Passed };
        self.cover(&job, status, first, Some(&proof.trace).filter(|trace| *trace != first));
        self.learn(proof.lessons);
        let mut settled = self.result_of(&job, status, "", &proof.trace);
        let earlier = job.pending().filter(|_| is_repaired);
        let mut repairs: Vec<Repair> = earlier.iter().flat_map(|pending| pending.repairs.clone()).collect();
        repairs.iter_mut().for_each(|repair| repair.decider = Decider::Reused);
        repairs.extend(proof.repairs.into_iter().map(|(repair, old, new)| Repair {
            before: old.and_then(|old| self.old_shot(&old)),
            after: new.and_then(|new| shots::taken(&self.out, &new)),
            ..repair
        }));
        let entries = [earlier.map_or(&[][..], |pending| &pending.entries), &proof.entries].concat();
        let nights = earlier.map_or(0, |pending| pending.nights + 1);
        let pending = is_repaired.then(|| Pending {
            edits: job
                .source
                .files()
                .iter()
                .zip(proof.script.files())
                .map(|(a, b)| Edits::between(&a.text, &b.text))
                .collect(),
            repaired_digest: proof.script.digest(),
            repairs: repairs.clone(),
            entries: entries.clone(),
            nights,
            unrepaired: earlier.map_or_else(
                || job.stored.clone().map(|old| Box::new(StoredBaseline { pending: None, ..old })),
                |p| p.unrepaired.clone(),
            ),
        });
        let pictures = proof.trace.records.iter().map(shots::baseline_name);
        let has_pictures =
            pictures.into_iter().all(|name| self.out.carry(self.baselines.folder(), &name).unwrap_or(false));
        let carried =
            job.stored.as_ref().filter(|_| has_pictures).and_then(|old| old.baseline.followed_by(&proof.trace));
        let baseline = match carried {
            Some(baseline) => baseline,
            None => self.build.confirm(proof.trace, proof.slow, &job.secrets, &self.out).await?,
        };
        let stored = StoredBaseline { pending, ..self.build.stored(&job.source, baseline, proof.slow) };
        settled.notes.files = self.store(&job.member.name, &stored)?;
        if is_repaired {
            let shots = repairs.iter().flat_map(|repair| [&repair.before, &repair.after]).flatten();
            settled.notes.files.extend(shots.map(|shot| shot.path.clone()));
            (settled.result.line, settled.result.repairs) = (repairs.first().map(|repair| repair.line), repairs);
            settled.result.cause = restring_repair::summary(&settled.result.repairs);
            (settled.result.pending_nights, settled.notes.entries) = (nights, entries);
        }
        settled.result.flaky = proof.flaky;
        settled.proved = Some((job.member, job.source, proof.script, job.secrets));
        Ok(settled)
    }

    /// Stages a baseline, and gives the files that go with it.
    pub fn store(&self, script: &str, stored: &StoredBaseline) -> Result<Vec<String>> {
        let mut files = stored.stage(&self.out, script)?;
        files.extend(stored.baseline.trace.records.iter().map(shots::baseline_name));
        files.sort();
        files.dedup();
        Ok(files)
    }

    pub async fn settle_stuck(&self, job: &Job, case: &Case<'_>, dead_end: &DeadEnd) -> Result<Settled> {
        let DeadEnd { run, question, .. } = dead_end;
        let (status, cause) = match dead_end.retirement(case) {
            Some(entry) if entry.kind == DecisionKind::Bug => (Status::Skipped, format!("known bug: {}", entry.reason)),
            Some(entry) => (Status::Skipped, format!("retired: {}", entry.reason)),
            None if job.script.is_exempt() && dead_end.status == Status::NeedsReview => {
                (Status::NeedsReview, format!("{}, and a comment exempts the script from repair", question.text))
            }
            None => (dead_end.status, question.text.clone()),
        };
        let mut settled = self.result_of(job, status, &job.secrets.hide(&cause), &run.placed_trace(case));
        let place = run.trace.abort.as_ref().and_then(|(_, place)| place.as_ref());
        let span = place
            .or(case.intents.get(dead_end.intent).map(|intent| &intent.placed.place))
            .map(|place| place.in_script());
        if let Some(span) = span {
            settled.result.line = Some(span.line);
            settled.result.excerpt = excerpt(&job.script, &span.file, span.line, &job.secrets);
        }
        let done = repairs(case, run).into_iter().filter(|(at, _)| *at < dead_end.at());
        settled.result.repairs = done.map(|(_, repair)| repair).collect();
        if status != Status::Error && !case.intents.is_empty() {
            settled.result.question = Some(question.published()).filter(|_| status != Status::Skipped);
            settled.notes.question = Some(question.clone());
            settled.result.before = case.record(dead_end.intent).and_then(|old| self.old_shot(old));
            settled.result.after = self.picture(job, dead_end).await;
        }
        settled.notes.entries = restring_repair::entries(case, run);
        settled.notes.files.extend(
            [&settled.result.before, &settled.result.after].into_iter().flatten().map(|shot| shot.path.clone()),
        );
        Ok(settled)
    }

    /// Goes to where a script stopped once more, for a screenshot.
    async fn picture(&self, job: &Job, dead_end: &DeadEnd) -> Option<Shot> {
        let count = dead_end.run.moves.iter().take(dead_end.at() + 1).filter(|made| made.step.is_some()).count();
        let records = dead_end.run.trace.records.get(..count).unwrap_or(&dead_end.run.trace.records);
        let steps = records.iter().map(|record| record.step.clone());
        let (mut steps, last): (Vec<Step>, _) = (steps.collect(), records.last()?);
        job.secrets.reveal(&mut steps);
        // A step that ran is shown by what it led to; one that brings the application down, as it was about to.
        let shows_outcome =
            last.failure.is_none() && !last.step.action.only_reads() && dead_end.status == Status::Failed;
        let replayer = self.build.replayer_for(Take::paced(job.is_slow()));
        let mut session = replayer.desktops.start(&replayer.app).await.ok()?;
        let path = format!("shots/{}.png", &restring_model::digest(job.member.name.as_bytes())[..16]);
        let file = self.out.staged(&path).ok()?;
        let (final_step, way) = steps.split_last()?;
        for step in way {
            session.perform(step, Patience::Full(replayer.timeout)).await.ok()?.failure.is_none().then_some(())?;
        }
        let target = file.clone();
        session.set_camera(std::sync::Arc::new(move |_| Some(target.clone())));
        let patience = Patience::UntilQuiet { quiet: super::lab::QUIET, at_most: replayer.timeout };
        let record = session.perform(final_step, patience).await.ok()?;
        if shows_outcome {
            std::fs::write(&file, session.screenshot().await.ok()?).ok()?;
        }
        file.exists().then_some(Shot { path, outline: record.bounds.filter(|_| !shows_outcome) })
    }

    fn old_shot(&self, record: &Record) -> Option<Shot> {
        self.out.carry(self.baselines.folder(), &shots::baseline_name(record)).ok()?;
        shots::of_baseline(&self.out, record)
    }

    fn result_of(&self, job: &Job, status: Status, cause: &str, trace: &Trace) -> Settled {
        let mut settled = Settled::of_trace(&job.member, status, cause, trace);
        (settled.result.attempts, settled.result.seconds) =
            (job.attempts, (job.spent + job.since.elapsed()).as_secs_f64());
        settled
    }

    pub fn cover(&self, job: &Job, status: Status, as_written: &Trace, proof: Option<&Trace>) {
        let old = job.stored.as_ref().map(|stored| &stored.baseline.trace);
        lock(&self.coverage).add(ScriptRuns { status, old, as_written, proof });
    }

    fn learn(&self, lessons: Vec<Entry>) {
        let mut shared = lock(&self.shared_knowledge);
        for lesson in lessons {
            let lesson = knowledge::stamp(&shared, lesson);
            std::sync::Arc::make_mut(&mut shared).add(lesson);
        }
    }
}
