//! `restring rip`.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use clap::Args;
use futures_util::StreamExt;
use restring_driver::Desktops;
use restring_languages::{Script, write_script};
use restring_model::{
    EventSink, FailureKind, Pattern, RunEvent, Stage,
    graph::{Finding, Model},
};
use restring_replay::Replayer;
use restring_ripper::RipOptions;

use super::{MODEL_FILE, account, print, read_model};
use crate::{
    error::{Error, Exit, Result},
    options::{AppOptions, LanguageOptions, OutOption, PlayOptions, pair, seconds},
    store, suite,
};

const FINDINGS_FOLDER: &str = "crashes";

#[derive(Args)]
pub struct Rip {
    #[command(flatten)]
    app: AppOptions,

    #[command(flatten)]
    out: OutOption,

    /// Scripts, or folders of them, to follow as far as they run and to explore from
    #[arg(value_name = "SCRIPT|DIR")]
    scripts: Vec<PathBuf>,

    /// Stop exploring after this long
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    budget: Duration,

    /// What to enter in the field with this name or logical name
    #[arg(long, value_name = "FIELD=TEXT", value_parser = pair)]
    value: Vec<(String, String)>,

    /// Never fire an event whose name or logical name, or whose menu's, this matches whole
    #[arg(long, value_name = "REGEX", value_parser = Pattern::new)]
    ignore: Vec<Pattern>,

    /// The model of an earlier build, or its folder; what differs from it is explored first
    #[arg(long, value_name = "MODEL")]
    earlier: Option<PathBuf>,

    /// Go on from the model in --out, which an interrupted rip of the same build left
    #[arg(long)]
    resume: bool,

    #[command(flatten)]
    languages: LanguageOptions,

    #[command(flatten)]
    play: PlayOptions,
}

impl Rip {
    pub async fn run(self) -> Result<Exit> {
        let started = Instant::now();
        let path = self.out.out.join(MODEL_FILE);
        let load = self.languages.load_options();
        let members = suite::find(&self.scripts, &load, &self.out.out)?;
        let scripts: Vec<Script> = members.iter().map(|member| member.load(&load)).collect::<Result<_>>()?;
        let earlier = self.earlier.as_deref().map(read_model).transpose()?.map(Arc::new);
        let mut model = if self.resume && path.exists() { read_model(&path)? } else { Model::default() };
        std::fs::create_dir_all(&self.out.out).map_err(|error| Error::io(&self.out.out, error))?;
        let (app, jobs) = (self.app.app(), self.app.start.jobs());
        let (desktops, events) = (Desktops::new(jobs), restring_report::terminal());
        let (file, warn) = (path.clone(), events.clone());
        let checkpoint = move |model: &Model| {
            store::write_json(&file, model).unwrap_or_else(|error| warn(RunEvent::Warning(error.to_string())));
        };
        let options = RipOptions {
            jobs,
            budget: self.budget,
            values: self.value.iter().cloned().collect(),
            ignore: self.ignore.clone(),
            earlier,
            checkpoint: Some(Arc::new(checkpoint)),
            ..RipOptions::default()
        };
        let (timeout, replay) = (self.play.timeout, self.play.replay_options());
        let replayer =
            Replayer { desktops: desktops.clone(), app: app.clone(), timeout, camera: None, options: replay };
        follow(&replayer, jobs, &scripts, &mut model, &events).await?;
        events(RunEvent::StageStarted { stage: Stage::Rip, total: None });
        let ripped = restring_ripper::rip(&desktops, &app, &options, model, &events).await;
        drop((options, events));
        desktops.shut_down().await;

        let model = ripped?;
        store::write_json(&path, &model)?;
        let findings = self.write_findings(&model)?;
        print(&account::lines(&model, &path, &findings, started.elapsed()));
        // A hang that does not come again may have been the machine's.
        let is_sure = |finding: &Finding| finding.reproduced || finding.failure.kind == FailureKind::Crashed;
        Ok(if model.findings().iter().any(is_sure) { Exit::Failed } else { Exit::Success })
    }

    /// Writes a script for each crash or hang, in place of an earlier rip's.
    fn write_findings(&self, model: &Model) -> Result<Vec<PathBuf>> {
        let file = |number: usize| self.out.out.join(FINDINGS_FOLDER).join(format!("{number}.qtp"));
        for stale in (model.findings().len() + 1..).map(file).take_while(|stale| stale.exists()) {
            std::fs::remove_file(&stale).map_err(|error| Error::io(&stale, error))?;
        }
        let written = model.findings().iter().zip(1..).map(|(finding, number)| {
            store::write(&file(number), write_script(&finding.failure.message, &finding.steps)).map(|()| file(number))
        });
        written.collect()
    }
}

/// Learns what each script reaches. Any language can be replayed, where not every script can be read off as steps.
async fn follow(
    replayer: &Replayer,
    jobs: usize,
    scripts: &[Script],
    model: &mut Model,
    events: &EventSink,
) -> Result<()> {
    if !scripts.is_empty() {
        events(RunEvent::StageStarted { stage: Stage::Replay, total: Some(scripts.len()) });
    }

    let mut traces = futures_util::stream::iter(scripts).map(|script| replayer.run(script)).buffered(4 * jobs);
    while let Some(trace) = traces.next().await {
        model.absorb(&trace?);
        events(RunEvent::Advanced);
    }
    Ok(())
}
