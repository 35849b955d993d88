//! `restring plan`.

mod output;
mod pool;
mod proof;
mod task_file;

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use clap::{Args, value_parser};
use restring_driver::Desktops;
use restring_model::graph::Model;
use restring_repair::offline::planning::Override;
use restring_replay::Replayer;

use super::inputs::{Inputs, Models};
use crate::{
    commands::explore::{print, printable},
    error::{Error, Exit, Result},
    options::{CommandLine, PlayOptions, StartOptions},
    suite,
};
use output::Folder;
use pool::{Label, Member, Pool};
use proof::Prover;
use task_file::TaskFile;

/// How often plans that failed are made again from the corrected model.
const MAX_CORRECTIONS: usize = 3;
const MAX_STEM_CHARS: usize = 60;
const MAX_LISTED: usize = 20;

#[derive(Args)]
pub struct Plan {
    /// A TOML file of tasks, and of operators that add to or override the learned ones
    #[arg(long, value_name = "FILE")]
    tasks: Option<PathBuf>,

    #[command(flatten)]
    wishes: Wishes,

    /// Replay each planned script on --app, and plan those that fail again with what they showed
    #[arg(long)]
    prove: bool,

    /// The command that starts the build, for --prove
    #[arg(long, value_name = "CMD")]
    app: Option<CommandLine>,

    /// The suite, whose tasks are replanned if there is a --baseline, and whose events need no draft
    #[arg(value_name = "SCRIPT|DIR")]
    scripts: Vec<PathBuf>,

    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    play: PlayOptions,

    #[command(flatten)]
    start: StartOptions,
}

#[derive(Args)]
struct Wishes {
    /// The most scripts for one task
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1000))]
    count: u16,

    /// Draft a script for each event that no script fires
    #[arg(long)]
    drafts: bool,

    /// Also write each task of --tasks as a PDDL domain and problem
    #[arg(long)]
    pddl: bool,

    /// Plan the task of every script anew, keeping none of its navigation
    #[arg(long)]
    from_scratch: bool,
}

impl Plan {
    pub async fn run(self) -> Result<Exit> {
        let replans = self.inputs.baseline.is_some() && !self.scripts.is_empty();
        let file = self.tasks.as_deref().map(TaskFile::read).transpose()?.unwrap_or_default();
        if file.tasks().is_empty() && !self.wishes.drafts && !replans {
            return Err(match &self.tasks {
                Some(path) => Error::in_file(path, "it holds no [[task]], so there is nothing to plan"),
                None => {
                    Error::Input("there is nothing to plan: give --tasks, --drafts, or --baseline and scripts".into())
                }
            });
        }
        let Models { mut new, old } = self.inputs.models()?;
        let overrides = file.overrides(&mut new)?;
        let members = suite::find(&self.scripts, &self.inputs.language.load_options(), &self.inputs.out.out)?;
        let load = |member: suite::Member| Ok(Member { loaded: self.inputs.load(&member)?, name: member.name });
        let suite: Vec<Member> = members.into_iter().map(load).collect::<Result<_>>()?;

        let (mut prover, mut corrections) = (self.prover(&new)?, 0);
        let (folder, took) = loop {
            let (mut folder, took) = self.plan(&new, old.as_ref(), &overrides, &file, &suite)?;
            let may_improve = match &mut prover {
                Some(prover) => prover.prove(&mut folder, &mut new).await?,
                None => false,
            };
            if !may_improve || corrections == MAX_CORRECTIONS {
                break (folder, took);
            }
            corrections += 1;
        };
        if let Some(prover) = prover {
            prover.shut_down().await;
        }
        // Ctrl-C during planning leaves the earlier plans as they are.
        tokio::task::yield_now().await;
        let path = self.inputs.out.out.join("plans");
        folder.write(&path)?;
        print(&summary(&folder, took, &path));
        Ok(if folder.tasks.iter().any(|task| task.needs_person()) { Exit::NeedsPerson } else { Exit::Success })
    }

    fn prover(&self, model: &Model) -> Result<Option<Prover>> {
        match (self.prove, &self.app) {
            (false, _) => Ok(None),
            (true, None) => Err(Error::Input("--prove needs --app".into())),
            (true, Some(app)) => {
                let (desktops, app) = (Desktops::new(self.start.jobs()), self.start.app(app));
                let (timeout, options) = (self.play.timeout, self.play.replay_options());
                let replayer = Replayer { desktops, app, timeout, camera: None, options };
                Ok(Some(Prover::new(replayer, self.inputs.language.load_options(), model)))
            }
        }
    }

    /// The plans, and how long it took to learn the operators and then to find them.
    fn plan(
        &self,
        new: &Model,
        old: Option<&Model>,
        overrides: &[Override],
        file: &TaskFile,
        suite: &[Member],
    ) -> Result<(Folder, [Duration; 2])> {
        let started = Instant::now();
        let mut pool = Pool::new(new, old, overrides, &self.wishes);
        let learning = started.elapsed();
        let mut tasks = pool.fill(file, suite)?;
        let (took, mut folder) = ([learning, started.elapsed() - learning], Folder::default());
        for (task, member) in tasks.iter_mut().skip(file.tasks().len()).zip(suite).filter(|_| old.is_some()) {
            task.goals = pool.goals_of(member);
        }
        tasks.into_iter().for_each(|task| folder.add(task));
        Ok((folder, took))
    }
}

fn summary(folder: &Folder, took: [Duration; 2], path: &Path) -> Vec<String> {
    let troubled = folder.tasks.iter().filter(|task| task.needs_person());
    let trouble = |task: &output::Listed| {
        let failed =
            task.scripts.iter().find_map(|script| Some(format!("{}, {}", script.file, script.failure.as_ref()?)));
        let verdict = if task.label == Label::Obsolete {
            "obsolete"
        } else if failed.is_some() {
            "fails"
        } else {
            "no plan"
        };
        printable(&format!("{verdict:<9}{}: {}", task.name, failed.as_ref().unwrap_or(&task.reason)))
    };
    let mut lines: Vec<String> = troubled.clone().take(MAX_LISTED).map(trouble).collect();
    lines.extend(troubled.count().checked_sub(MAX_LISTED + 1).map(|more| format!("and {} more", more + 1)));
    let labelled = |label| folder.tasks.iter().filter(|task| task.label == label).count();
    let [new, continuing, obsolete] = [Label::New, Label::Continuing, Label::Obsolete].map(labelled);
    let scripts = || folder.tasks.iter().flat_map(|task| &task.scripts);
    let proof = match scripts().any(|script| script.passed.is_some()) {
        true => format!("{} passed", scripts().filter(|script| script.passed == Some(true)).count()),
        false => "not replayed".into(),
    };
    lines.push(format!("Tasks: {new} new, {continuing} continuing, {obsolete} obsolete"));
    let [learning, planning] = took.map(|time| time.as_secs_f64());
    lines.push(format!("Operators: learned in {learning:.3} s"));
    lines.push(format!("Scripts: {} planned in {planning:.3} s, {proof}", scripts().count()));
    lines.push(format!("Plans: {}", path.display()));
    lines
}

/// A name's words, as part of a file's name.
fn file_stem(name: &str) -> String {
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: Vec<char> = words.join("-").to_lowercase().chars().collect();
    if stem.is_empty() { "task".into() } else { stem[stem.len().saturating_sub(MAX_STEM_CHARS)..].iter().collect() }
}
