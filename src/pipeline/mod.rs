//! Joins the three stages, rip, repair and replay, for a whole suite.

mod build;
mod deliver;
mod job;
mod lab;
mod mend;
mod old_build;
mod replay;
mod secrets;
mod settle;
mod shots;
mod stages;
mod timeline;

use std::{
    future::Future,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

pub use build::Build;
use build::lock;
pub use deliver::write_out;
pub use job::Settled;
use restring_languages::LoadOptions;
use restring_model::{EventSink, Pattern, RunEvent, Stage, coverage::Coverage};
use restring_repair::Knowledge;
use restring_ripper::RipOptions;
pub use secrets::Secrets;
pub use timeline::excerpt;
use tokio::task::JoinSet;

use crate::{
    coverage::CoverageOptions,
    error::Result,
    store::{Baselines, Notes, OutFolder, Results, write_json},
};

/// Scripts that only wait lend their place to others, so more are under way than there are jobs.
const UNDER_WAY_PER_JOB: usize = 8;

#[derive(Default)]
pub struct Settings {
    pub jobs: usize,
    pub load: LoadOptions,
    pub masks: Vec<Pattern>,
    pub rip: RipOptions,
    /// The model was given, so the build under test is not ripped.
    pub has_model: bool,
    pub affected_only: bool,
    pub coverage: CoverageOptions,
    /// The folder of the last results, whose baselines are handed on where this run makes none.
    pub earlier: Option<PathBuf>,
}

pub struct Pipeline {
    settings: Settings,
    out: Arc<OutFolder>,
    baselines: Baselines,
    /// The build under test.
    build: Build,
    events: EventSink,
    shared_knowledge: Mutex<Arc<Knowledge>>,
    coverage: Mutex<Coverage>,
}

impl Pipeline {
    pub fn new(
        settings: Settings,
        out: Arc<OutFolder>,
        baselines: &Path,
        build: Build,
        knowledge: Knowledge,
    ) -> Arc<Self> {
        let (baselines, events) = (Baselines::at(baselines), restring_report::terminal());
        let shared_knowledge = Mutex::new(Arc::new(knowledge));
        Arc::new(Pipeline { settings, out, baselines, build, events, shared_knowledge, coverage: Mutex::default() })
    }

    fn knowledge(&self) -> Arc<Knowledge> {
        lock(&self.shared_knowledge).clone()
    }

    /// Does one stage's work for each item, several at a time.
    async fn each<I, F>(
        self: &Arc<Self>,
        stage: Stage,
        items: Vec<I>,
        work: impl Fn(Arc<Self>, I) -> F,
    ) -> Vec<F::Output>
    where
        F: Future<Output: Send + 'static> + Send + 'static,
    {
        (self.events)(RunEvent::StageStarted { stage, total: Some(items.len()) });
        let (mut items, mut tasks, mut done) = (items.into_iter(), JoinSet::new(), Vec::new());
        loop {
            for item in items.by_ref().take(self.settings.jobs * UNDER_WAY_PER_JOB - tasks.len()) {
                tasks.spawn(work(self.clone(), item));
            }
            let Some(joined) = tasks.join_next().await else { return done };
            done.push(joined.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())));
            (self.events)(RunEvent::Advanced);
        }
    }

    fn announce(&self, settled: &Settled) {
        (self.events)(RunEvent::ScriptFinished(Box::new(settled.result.clone())));
    }

    /// Gathers the scripts' results, and stages every file that they name.
    fn results(&self, all: Vec<Settled>, mut last_good: Notes) -> Result<Results> {
        let model = std::mem::take(&mut *self.build.model());
        write_json(&self.out.staged(&self.build.model_file)?, &model)?;
        let mut results = Results { model, knowledge: Knowledge::clone(&self.knowledge()), ..Results::default() };
        for Settled { result, mut notes, .. } in all {
            // A script that is not green keeps its last good baseline, so that a bug never becomes the norm.
            let kept = last_good.scripts.remove(&result.name).filter(|_| !result.status.is_green());
            notes
                .files
                .extend(kept.into_iter().flat_map(|kept| kept.files).filter(|file| file.starts_with("baseline/")));
            notes.files = self.carry(notes.files)?;
            results.notes.scripts.insert(result.name.clone(), notes);
            results.result.scripts.push(result);
        }
        results.result.coverage = Some(std::mem::take(&mut lock(&self.coverage)));
        Ok(results)
    }

    /// Those of these files that are staged, or that the last results have.
    fn carry(&self, mut files: Vec<String>) -> Result<Vec<String>> {
        files.sort();
        files.dedup();
        let (folder, mut kept) = (self.settings.earlier.as_deref().unwrap_or(self.baselines.folder()), Vec::new());
        for file in files {
            if self.out.carry(folder, &file)? {
                kept.push(file);
            }
        }
        Ok(kept)
    }
}
