//! `replay`: each script on its own merits, with no baseline and no repair.

use std::{sync::Arc, time::Instant};

use restring_languages::Script;
use restring_model::{FailureKind, Stage, Status, Trace, coverage::ScriptRuns, graph::Model};
use restring_repair::{Baseline, Case, Context, Run, verdict};

use super::{
    Pipeline,
    build::lock,
    excerpt,
    job::{Settled, steps_of},
    secrets::Secrets,
};
use crate::{
    error::{Error, Result},
    store::{Notes, Results},
    suite::Member,
};

impl Pipeline {
    /// Replays each script on its own merits, and leaves those that pass as baselines.
    pub async fn replay(self: &Arc<Self>, members: Vec<Member>) -> Result<Results> {
        let (scripts, mut all) = self.load(members);
        let last_good = self.settings.earlier.as_deref().map(Notes::read).transpose()?.unwrap_or_default();
        let work = |this: Arc<Self>, (member, script): (Member, Script)| async move {
            let settled =
                this.replay_one(&member, &script).await.unwrap_or_else(|error| Settled::of_error(&member, &error));
            if !matches!(this.build.start_error(), Some(Error::Input(_) | Error::Machine(_))) {
                this.announce(&settled);
            }
            (settled.result.status.is_green().then_some(script), settled)
        };
        let (green, settled): (Vec<Option<Script>>, Vec<Settled>) =
            self.each(Stage::Replay, scripts, work).await.into_iter().unzip();
        if let Some(error @ (Error::Input(_) | Error::Machine(_))) = self.build.start_error() {
            return Err(error);
        }
        all.extend(settled);
        self.complete(all, last_good, &green.into_iter().flatten().collect::<Vec<_>>()).await
    }

    async fn replay_one(&self, member: &Member, script: &Script) -> Result<Settled> {
        let since = Instant::now();

        let (first, retry) = self.build.replay_patiently(script, FailureKind::may_be_haste).await?;
        let trace = retry.as_ref().unwrap_or(&first);
        let mut steps = steps_of(script, trace);
        let secrets = Secrets::take(&mut steps, script, &[trace]);
        let (none, knowledge) = (Model::default(), self.knowledge());
        let context = Context { old_model: &none, new_model: &none, knowledge: &knowledge, builds: "", masks: &[] };
        let case = Case::new(steps, None, false, context);
        let mut settled = match verdict(&case, &Run::as_written(&case, trace.clone()), &[]) {
            Ok(_) => {
                let mut settled = Settled::of_trace(member, Status::Passed, "", trace);
                let baseline = Baseline::new(trace.clone(), &Trace::default());
                settled.notes.files =
                    self.build.stored(script, baseline, retry.is_some()).stage(&self.out, &member.name)?;
                settled.result.flaky = retry.is_some();
                settled
            }
            Err(objection) => {
                let is_unrunnable = |kind: &FailureKind| matches!(kind, FailureKind::Script | FailureKind::Unsuitable);
                let is_error = trace.failure().is_some_and(|(failure, _)| is_unrunnable(&failure.kind));
                let status = if is_error { Status::Error } else { Status::Failed };
                let mut settled = Settled::of_trace(member, status, &secrets.hide(&objection.message), trace);
                if let Some(span) = trace.failure().and_then(|(_, place)| Some(place?.in_script())) {
                    settled.result.line = Some(span.line);
                    settled.result.excerpt = excerpt(script, &span.file, span.line, &secrets);
                }
                settled
            }
        };
        let runs = ScriptRuns {
            status: settled.result.status,
            old: None,
            as_written: &first,
            proof: retry.as_ref().filter(|t| t.passed()),
        };
        lock(&self.coverage).add(runs);
        (settled.result.attempts, settled.result.seconds) =
            (1 + u32::from(retry.is_some()), since.elapsed().as_secs_f64());
        Ok(settled)
    }
}
