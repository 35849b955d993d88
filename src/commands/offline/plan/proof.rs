//! Replays planned scripts, and corrects the model by what they meet.

use std::{collections::HashMap, path::Path};

use futures_util::{StreamExt, stream};
use restring_languages::{LoadOptions, Script};
use restring_model::graph::Model;
use restring_replay::Replayer;

use super::output::Folder;
use crate::{
    error::{Error, Result},
    pipeline::Build,
};

/// More than any machine has cores. The replayer's own limit decides how many run.
const MAX_WAITING: usize = 256;

pub struct Prover {
    build: Build,
    options: LoadOptions,
    /// How each script that was replayed failed, if it did.
    failures: HashMap<Vec<u8>, Option<String>>,
}

impl Prover {
    pub fn new(replayer: Replayer, options: LoadOptions, model: &Model) -> Prover {
        Prover { build: Build::new(replayer, model.clone()), options, failures: HashMap::new() }
    }

    pub async fn shut_down(self) {
        self.build.replayer.desktops.shut_down().await;
    }

    /// Marks each script, and updates the model. Returns whether one failed that was not tried before, so that planning again may help.
    pub async fn prove(&mut self, folder: &mut Folder, model: &mut Model) -> Result<bool> {
        let mut untried = HashMap::new();
        for planned in folder.tasks.iter().flat_map(|task| &task.scripts) {
            if !self.failures.contains_key(&planned.bytes) {
                let script = Script::from_bytes(Path::new(&planned.file), &planned.bytes, &self.options);
                untried.insert(planned.bytes.clone(), script.map_err(|error| Error::Input(error.to_string()))?);
            }
        }
        let build = &self.build;
        let replays = stream::iter(untried).map(|(bytes, script)| async move {
            (bytes, build.replay_patiently(&script, restring_model::FailureKind::may_be_haste).await)
        });
        let (mut replays, mut has_learned) = (replays.buffer_unordered(MAX_WAITING), false);
        while let Some((bytes, traces)) = replays.next().await {
            let (first, retry) = traces?;
            let trace = retry.unwrap_or(first);
            let failure = trace.failure().map(|(failure, place)| match place {
                Some(place) => format!("line {}: {failure}", place.statement.line),
                None => failure.to_string(),
            });
            has_learned |= failure.is_some();
            self.failures.insert(bytes, failure);
        }
        for planned in folder.tasks.iter_mut().flat_map(|task| &mut task.scripts) {
            planned.failure.clone_from(&self.failures[&planned.bytes]);
            planned.passed = Some(planned.failure.is_none());
        }
        model.clone_from(&build.model());
        Ok(has_learned)
    }
}
