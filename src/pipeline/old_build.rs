//! What `--old-app` adds to a run: baselines and a model, made first.

use std::sync::Arc;

use restring_languages::Script;
use restring_model::{RunEvent, Stage, graph::Model};

use super::{Build, Pipeline, job::steps_of, secrets::Secrets};
use crate::{
    error::{Error, Result},
    store::{Notes, ScriptNotes, write_json},
    suite::Member,
};

impl Pipeline {
    /// Records each script's baseline on the old build, and rips that build.
    pub(super) async fn record(
        self: &Arc<Self>,
        old: Arc<Build>,
        scripts: &[(Member, Script)],
        notes: &mut Notes,
    ) -> Result<Model> {
        old.check_start().await.map_err(|error| match error {
            Error::Application(message) | Error::Input(message) => Error::Input(format!("--old-app: {message}")),
            machine => machine,
        })?;
        let work = |this: Arc<Self>, (member, script): (Member, Script)| {
            let old = old.clone();
            async move {
                // The old build is not on trial, so even a crash is given a second chance at a person's pace.
                let (first, retry) = old.replay_patiently(&script, |_| true).await?;
                let (slow, trace) = (retry.is_some(), retry.unwrap_or(first));
                if let Some((failure, place)) = trace.failure() {
                    let line = place.map_or(String::new(), |place| format!(":{}", place.in_script().line));
                    let warning =
                        format!("{}{line} fails on the old build, so it has no baseline: {failure}", member.name);
                    (this.events)(RunEvent::Warning(warning));
                    return Ok(None);
                }
                let secrets = Secrets::take(&mut steps_of(&script, &trace), &script, &[&trace]);
                let baseline = match old.confirm(trace.clone(), slow, &secrets, &this.out).await {
                    Err(Error::Application(_)) => old.confirm(trace, true, &secrets, &this.out).await?,
                    confirmed => confirmed?,
                };
                let files = this.store(&member.name, &old.stored(&script, baseline, slow))?;
                Ok::<_, Error>(Some((member.name, ScriptNotes { files, ..ScriptNotes::default() })))
            }
        };
        for recorded in self.each(Stage::Baseline, scripts.to_vec(), work).await {
            match recorded {
                Ok(recorded) => notes.scripts.extend(recorded),
                Err(error) => (self.events)(RunEvent::Warning(format!("a script has no baseline: {error}"))),
            }
        }
        self.rip(&old, None, &self.events).await;
        let model = std::mem::take(&mut *old.model());
        write_json(&self.out.staged(&old.model_file)?, &model)?;
        Ok(model)
    }
}
