//! What both commands start from: the models, and each script's steps.

use std::path::PathBuf;

use clap::Args;
use restring_languages::Script;
use restring_model::{PlacedStep, graph::Model};

use crate::{
    commands::explore::read_model,
    error::{Error, Result},
    options::{LanguageOptions, OutOption},
    pipeline::Secrets,
    store::Baselines,
    suite::Member,
};

pub const UNKNOWN_STEPS: &str = "its steps are known only by running it, and no baseline has them";

#[derive(Args)]
pub struct Inputs {
    /// The new build's model.json, or the folder that holds it [default: the one in --out]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,

    /// The results of a run or rip of the old build
    #[arg(long, value_name = "DIR")]
    pub baseline: Option<PathBuf>,

    #[command(flatten)]
    pub out: OutOption,

    #[command(flatten)]
    pub language: LanguageOptions,
}

pub struct Models {
    pub new: Model,
    pub old: Option<Model>,
}

/// A script, and its steps with their passwords masked.
pub struct Loaded {
    pub script: Script,
    pub steps: Option<Vec<PlacedStep>>,
    pub secrets: Secrets,
}

impl Inputs {
    pub fn models(&self) -> Result<Models> {
        let path = self.model.clone().unwrap_or_else(|| self.out.out.join("model.json"));
        if !path.exists() {
            return Err(Error::in_file(&path, "there is no such model; `restring rip` makes one"));
        }
        Ok(Models { new: read_model(&path)?, old: self.baseline.as_deref().map(read_model).transpose()? })
    }

    /// A script whose steps depend on the application takes them from its baseline, unless it was edited since.
    pub fn load(&self, member: &Member) -> Result<Loaded> {
        let script = member.load(&self.language.load_options())?;
        let mut steps = script.steps();
        let folder = self.baseline.as_deref().filter(|_| steps.is_none());
        let stored = folder.map(|folder| Baselines::at(folder).of(&member.name)).transpose()?.flatten();
        let stored = stored.filter(|stored| stored.pending.is_none() && stored.source_digest == script.digest());
        let trace = stored.as_ref().map(|stored| &stored.baseline.trace);
        if let Some(trace) = trace {
            let placed = trace
                .records
                .iter()
                .map(|record| Some(PlacedStep { step: record.step.clone(), place: record.place.clone()? }));
            steps = placed.collect();
        }
        let secrets = Secrets::take(steps.as_deref_mut().unwrap_or_default(), &script, trace.as_slice());
        Ok(Loaded { script, steps, secrets })
    }
}
