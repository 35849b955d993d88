//! One script on its way through a run.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use restring_languages::Script;
use restring_model::{PlacedStep, ScriptResult, Status, Trace, graph::Model};
use restring_repair::{Case, Context, Knowledge, Subject};

use super::{Pipeline, secrets::Secrets};
use crate::{
    error::{Error, Result},
    store::{Pending, ScriptNotes, StoredBaseline},
    suite::{self, Member},
};

pub struct Job {
    pub member: Member,
    pub source: Script,
    /// The source with its pending repair, if it has one.
    pub script: Script,
    pub stored: Option<StoredBaseline>,
    pub old_model: Arc<Model>,
    /// Names the pair of builds.
    pub builds: String,
    pub secrets: Secrets,
    pub attempts: u32,
    pub spent: Duration,
    pub since: Instant,
}

/// A script's result, and what goes with it.
pub struct Settled {
    pub result: ScriptResult,
    pub notes: ScriptNotes,
    /// For a green script, its source and the text that was proved.
    pub proved: Option<(Member, Script, Script, Secrets)>,
}

impl Settled {
    /// A script that could not be tried, or whose application did not start.
    pub fn of_error(member: &Member, error: &Error) -> Settled {
        let status = if matches!(error, Error::Application(_)) { Status::Failed } else { Status::Error };
        let message = error.to_string();
        let (cause, stderr) = message.split_once('\n').filter(|_| status == Status::Failed).unwrap_or((&message, ""));
        let mut settled = Settled::plain(member, status, cause);
        (settled.result.stderr, settled.notes.machine_lacks) = (stderr.into(), matches!(error, Error::Machine(_)));
        settled
    }

    pub fn plain(member: &Member, status: Status, cause: &str) -> Settled {
        let source = suite::shown(&member.path);
        let result = ScriptResult {
            name: member.name.clone(),
            status,
            cause: cause.into(),
            source: source.clone(),
            ..ScriptResult::default()
        };
        Settled { result, notes: ScriptNotes { source, ..ScriptNotes::default() }, proved: None }
    }
}

impl Job {
    pub fn new(pipeline: &Pipeline, member: Member, source: Script, stored: Option<StoredBaseline>) -> Result<Job> {
        let (script, stored) = with_pending(&source, stored, &pipeline.knowledge());
        let old_model =
            stored.as_ref().map(|stored| pipeline.baselines.model_of(stored)).transpose()?.unwrap_or_default();
        Ok(Job { source, old_model, ..Job::fresh(pipeline, member, script, stored) })
    }

    /// A job for exactly this text, with no model of the baseline's build.
    pub fn fresh(pipeline: &Pipeline, member: Member, script: Script, stored: Option<StoredBaseline>) -> Job {
        Job {
            member,
            source: script.clone(),
            script,
            builds: format!("{}..{}", stored.as_ref().map_or("", |stored| &stored.build), pipeline.build.id),
            stored,
            old_model: Arc::default(),
            secrets: Secrets::default(),
            attempts: 0,
            spent: Duration::ZERO,
            since: Instant::now(),
        }
    }

    pub fn pending(&self) -> Option<&Pending> {
        self.stored
            .as_ref()?
            .pending
            .as_ref()
            .filter(|pending| pending.repaired_digest == self.script.digest() && self.is_repaired())
    }

    fn is_repaired(&self) -> bool {
        self.script.digest() != self.source.digest()
    }

    pub fn is_slow(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.slow)
    }

    /// Whether the baseline was recorded from the very text that runs now.
    pub fn has_same_text(&self) -> bool {
        let recorded = |stored: &StoredBaseline| {
            stored.pending.as_ref().map_or(stored.source_digest.clone(), |p| p.repaired_digest.clone())
        };
        self.stored.as_ref().is_some_and(|stored| recorded(stored) == self.script.digest())
    }

    /// The script's steps, with its passwords masked. Only running tells the steps of some languages.
    pub fn steps(&mut self, ran: &Trace) -> Vec<PlacedStep> {
        let old = self.stored.as_ref().map(|stored| &stored.baseline.trace);
        let mut steps = steps_of(&self.script, old.filter(|_| self.has_same_text()).unwrap_or(ran));
        self.secrets = Secrets::take(&mut steps, &self.script, &old.into_iter().chain([ran]).collect::<Vec<_>>());
        steps
    }

    pub fn case<'a>(
        &'a self,
        steps: Vec<PlacedStep>,
        pipeline: &'a Pipeline,
        model: &'a Model,
        knowledge: &'a Knowledge,
    ) -> Case<'a> {
        let masks = &pipeline.settings.masks;
        let context = Context { old_model: &self.old_model, new_model: model, knowledge, builds: &self.builds, masks };
        Case::new(steps, self.stored.as_ref().map(|stored| &stored.baseline), self.has_same_text(), context)
    }
}

/// The text to run and its baseline: an unapplied repair stands until its source changes or a person takes it back.
fn with_pending(
    source: &Script,
    stored: Option<StoredBaseline>,
    knowledge: &Knowledge,
) -> (Script, Option<StoredBaseline>) {
    let Some((stored, pending)) = stored.as_ref().and_then(|stored| Some((stored, stored.pending.as_ref()?))) else {
        return (source.clone(), stored);
    };
    let unrepaired = || (source.clone(), pending.unrepaired.as_deref().cloned());
    if stored.source_digest != source.digest() {
        // Whoever edited the source started from the repaired text, or from the other: the one with more of its steps.
        let steps = source.steps().unwrap_or_default();
        let shared = |trace: &Trace| {
            steps.iter().filter(|own| trace.records.iter().any(|record| record.step == own.step)).count()
        };
        let is_applied =
            pending.unrepaired.as_ref().is_none_or(|old| shared(&stored.baseline.trace) >= shared(&old.baseline.trace));
        return if is_applied { (source.clone(), Some(stored.clone())) } else { unrepaired() };
    }
    let stands = |entry: &restring_repair::Entry| {
        let step = Subject::Step { step: entry.subject.step().clone() };
        let is_rejected = knowledge.rejects(&entry.subject, &entry.steps) || knowledge.rejects(&step, &entry.steps);
        let held = knowledge.answer(&entry.subject, restring_repair::Author::Person);
        !is_rejected
            && (entry.by != restring_repair::Author::Person || held.is_some_and(|held| held.steps == entry.steps))
    };
    let files =
        source.files().iter().zip(&pending.edits).map(|(file, edits)| Some(file.with_text(edits.apply(&file.text)?)));
    match files.collect::<Option<Vec<_>>>().and_then(|files| source.with_files(files).ok()) {
        Some(repaired) if pending.entries.iter().all(stands) => (repaired, Some(stored.clone())),
        _ => unrepaired(),
    }
}

/// A script's steps: as its text gives them, or else as they ran.
pub fn steps_of(script: &Script, trace: &Trace) -> Vec<PlacedStep> {
    let placed = |record: &restring_model::Record| PlacedStep {
        step: record.step.clone(),
        place: record.place.clone().unwrap_or_default(),
    };
    script.steps().unwrap_or_else(|| trace.records.iter().map(placed).collect())
}
