//! `restring run` and `restring replay`.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use clap::Args;
use restring_driver::Desktops;
use restring_model::{Pattern, graph::Model};
use restring_replay::Replayer;
use restring_ripper::RipOptions;

use crate::{
    coverage::CoverageOptions,
    error::{Error, Exit, Result},
    options::{AppOptions, CommandLine, KnowledgeOption, LanguageOptions, OutOption, PlayOptions, pair, seconds},
    pipeline::{Build, Pipeline, Settings},
    store::{OutFolder, Results, knowledge, read_json},
    suite::{self, Member, Shard},
};

const DEFAULT_RIP_BUDGET: Duration = Duration::from_secs(10);

#[derive(Args, Clone)]
pub struct Replay {
    #[command(flatten)]
    pub app: AppOptions,

    #[command(flatten)]
    pub out: OutOption,

    /// Run only this part of the suite; `restring merge` joins the parts
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,

    /// Scripts, and folders of them
    #[arg(required = true, value_name = "SCRIPT|DIR")]
    pub scripts: Vec<PathBuf>,

    #[command(flatten)]
    pub play: PlayOptions,

    #[command(flatten)]
    pub language: LanguageOptions,

    #[command(flatten)]
    pub coverage: CoverageOptions,
}

#[derive(Args, Clone)]
pub struct Run {
    /// The command that starts the last good build, on which baselines are recorded
    #[arg(long, value_name = "CMD", conflicts_with = "baseline")]
    pub old_app: Option<CommandLine>,

    /// The results of an earlier run [default: those in --out]
    #[arg(long, value_name = "DIR")]
    pub baseline: Option<PathBuf>,

    #[command(flatten)]
    pub knowledge: KnowledgeOption,

    /// Exit with 4 if any script was repaired
    #[arg(long)]
    pub strict: bool,

    /// Replay only the scripts that the difference between the two builds' models touches
    #[arg(long)]
    pub affected_only: bool,

    /// Text that changes by itself, which is left out when effects are compared
    #[arg(long, value_name = "REGEX", value_parser = Pattern::new)]
    pub mask: Vec<Pattern>,

    #[command(flatten)]
    pub replay: Replay,

    /// How long to rip each build [default: 10; 0 if the sandbox is open to outside state]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Ripping")]
    pub rip_budget: Option<Duration>,

    /// A model that `restring rip` made of the build under test, which is then not ripped again
    #[arg(long, value_name = "FILE", help_heading = "Ripping")]
    pub model: Option<PathBuf>,

    /// What a rip enters in the field of this name
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair, help_heading = "Ripping")]
    pub value: Vec<(String, String)>,

    /// A rip fires no event whose name matches
    #[arg(long, value_name = "REGEX", value_parser = Pattern::new, help_heading = "Ripping")]
    pub ignore: Vec<Pattern>,
}

/// What both commands set up.
struct Start {
    out: Arc<OutFolder>,
    desktops: Desktops,
    members: Vec<Member>,
    suite: String,
    settings: Settings,
    since: Instant,
}

impl Replay {
    pub async fn run(self) -> Result<Exit> {
        let start = self.start(&self.out.out)?;
        let build = Build::new(self.replayer(&start.desktops, &self.app.app), Model::default());
        let knowledge = knowledge::read([self.out.out.join(knowledge::FILE)])?;
        let pipeline = Pipeline::new(start.settings, start.out.clone(), &self.out.out, build, knowledge);
        let results = pipeline.replay(start.members).await;
        drop(pipeline);
        start.desktops.shut_down().await;
        let mut results = results?;
        self.describe(&mut results, start.suite, start.since);
        results.hand_on_baselines(&self.out.out, &start.out)?;
        results.finish(&start.out, false)
    }

    fn start(&self, earlier: &Path) -> Result<Start> {
        let (since, load, jobs) = (Instant::now(), self.language.load_options(), self.app.start.jobs());
        self.coverage.check()?;
        let members = suite::find(&self.scripts, &load, &self.out.out)?;
        let suite = suite::digest_of(members.iter().map(|member| &member.name));
        let last = earlier.join("result.json").exists().then(|| Results::result_in(earlier)).transpose()?;
        let members = match self.shard {
            Some(shard) => shard.select(members, last.as_ref()),
            None => members,
        };
        let out = Arc::new(OutFolder::open(&self.out.out)?);
        for member in &members {
            let copy = self.out.out.join("scripts").join(&member.name);
            if copy.canonicalize().ok() == member.path.canonicalize().ok() {
                return Err(Error::in_file(
                    &member.path,
                    "its repaired copy would be written over it; choose another --out",
                ));
            }
        }
        let settings = Settings {
            jobs,
            load,
            coverage: self.coverage.clone(),
            earlier: Some(earlier.into()),
            ..Settings::default()
        };
        Ok(Start { out, desktops: Desktops::new(jobs), members, suite, settings, since })
    }

    fn replayer(&self, desktops: &Desktops, command: &CommandLine) -> Replayer {
        let (app, options) = (self.app.start.app(command), self.play.replay_options());
        Replayer { desktops: desktops.clone(), app, timeout: self.play.timeout, camera: None, options }
    }

    fn describe(&self, results: &mut Results, suite: String, since: Instant) {
        results.result.app = self.app.app.to_string();
        results.result.seconds = since.elapsed().as_secs_f64();
        results.result.shard = self.shard.map(|shard| (shard.number, shard.of));
        results.notes.suite = suite;
    }
}

impl Run {
    pub async fn run(self) -> Result<Exit> {
        let (mut results, out) = self.results(None).await?;
        results.notes.invocation = self.invocation();
        results.hand_on_baselines(self.earlier(), &out)?;
        results.finish(&out, self.strict)
    }

    fn earlier(&self) -> &Path {
        self.baseline.as_deref().unwrap_or(&self.replay.out.out)
    }

    /// Runs the suite, or only the scripts of these names, and stages what they leave.
    pub async fn results(&self, only: Option<&BTreeSet<String>>) -> Result<(Results, Arc<OutFolder>)> {
        let (replay, earlier) = (&self.replay, self.earlier());
        if self.baseline.is_some() && std::path::absolute(earlier).ok() != std::path::absolute(&replay.out.out).ok() {
            Results::result_in(earlier)?;
        }
        let mut start = replay.start(earlier)?;
        start.members.retain(|member| only.is_none_or(|names| names.contains(&member.name)));
        let files =
            [self.knowledge.knowledge.clone(), earlier.join(knowledge::FILE), replay.out.out.join(knowledge::FILE)];
        let model: Option<Model> = self.model.as_deref().map(read_json).transpose()?;
        let old_model = Some(earlier.join("model.json")).filter(|path| self.old_app.is_none() && path.exists());
        let old_model = old_model.as_deref().map(read_json).transpose()?;
        let settings = Settings {
            masks: self.mask.clone(),
            rip: self.rip_options(start.settings.jobs),
            has_model: model.is_some(),
            affected_only: self.affected_only,
            ..start.settings
        };
        let build = |command, model| Build::new(replay.replayer(&start.desktops, command), model);
        let old = self.old_app.as_ref().map(|command| build(command, Model::default()));
        let baselines = if old.is_some() { start.out.staging() } else { earlier.into() };
        let new = build(&replay.app.app, model.unwrap_or_default());
        let pipeline = Pipeline::new(settings, start.out.clone(), &baselines, new, knowledge::read(files)?);
        let results = pipeline.run(start.members, old, old_model).await;
        drop(pipeline);
        start.desktops.shut_down().await;
        let mut results = results?;
        replay.describe(&mut results, start.suite, start.since);
        Ok((results, start.out))
    }

    /// A rip clicks everything, so where that reaches outside the sandbox it must be asked for.
    fn rip_options(&self, jobs: usize) -> RipOptions {
        let is_open = self.replay.app.start.containment().reaches_outside_state();
        let budget = self.rip_budget.unwrap_or(if is_open { Duration::ZERO } else { DEFAULT_RIP_BUDGET });
        let (values, ignore) = (self.value.iter().cloned().collect(), self.ignore.clone());
        RipOptions { jobs, budget, values, ignore, ..RipOptions::default() }
    }

    /// How `review` can repeat this run. Values may be secret, and permissions must not travel with results.
    fn invocation(&self) -> Option<(String, Vec<String>)> {
        const PRIVATE: [&str; 6] = ["--env", "--var", "--value", "--network", "--share", "--no-sandbox"];
        let words: Vec<String> = std::env::args_os().map(|word| word.into_string().ok()).collect::<Option<_>>()?;
        let is_private = |word: &String| PRIVATE.iter().any(|option| word.starts_with(option));
        let folder = std::env::current_dir().ok()?.into_os_string().into_string().ok()?;
        (words.iter().any(|word| word == "run") && !words.iter().any(is_private)).then_some((folder, words))
    }
}
