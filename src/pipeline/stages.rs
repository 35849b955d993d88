//! The stages of `run`, in order.

use std::sync::{Arc, Mutex};

use restring_languages::Script;
use restring_model::{EventSink, RunEvent, Stage, Status, graph::Model};
use restring_repair::offline::{Impact, Replanner};
use restring_replay::Witness;
use restring_ripper::{RipOptions, rip};
use tokio::sync::watch;

use super::{
    Build, Pipeline,
    build::lock,
    job::{Job, Settled},
    mend::{Broken, FirstLook},
};
use crate::{
    error::{Error, Result},
    store::{Notes, Results},
    suite::Member,
};

impl Pipeline {
    /// The whole flow. `old` is a build on which to record the baselines first.
    pub async fn run(
        self: &Arc<Self>,
        members: Vec<Member>,
        old: Option<Build>,
        mut old_model: Option<Model>,
    ) -> Result<Results> {
        let (mut scripts, mut all) = self.load(members);
        let mut last_good = self.settings.earlier.as_deref().map(Notes::read).transpose()?.unwrap_or_default();
        let started = if scripts.is_empty() { Ok(()) } else { self.build.check_start().await };
        if let Err(error @ (Error::Input(_) | Error::Machine(_))) = started {
            return Err(error);
        }
        if let Some(old) = old.filter(|_| started.is_ok() && !scripts.is_empty()) {
            old_model = Some(self.record(Arc::new(old), &scripts, &mut last_good).await?);
        }
        let earlier = old_model.clone().map(Arc::new);
        let mut needs_rip = started.is_ok() && !self.settings.has_model && !scripts.is_empty();
        if let Some(old) = earlier.as_ref().filter(|_| self.settings.affected_only && started.is_ok()) {
            if std::mem::take(&mut needs_rip) {
                self.rip(&self.build, earlier.clone(), &self.events).await;
            }
            scripts = self.select(scripts, old, &mut all);
        }
        let looks = self.look_and_rip(scripts, needs_rip, earlier).await;
        let mut broken = Vec::new();
        for look in looks {
            match look {
                FirstLook::Settled(settled) => all.push(*settled),
                FirstLook::Broken(script) => broken.push(*script),
            }
        }
        let model = Arc::new(self.build.model().clone());
        all.extend(self.mend_all(broken, &model).await);
        all.sort_by(|a, b| a.result.name.cmp(&b.result.name));
        let green: Vec<Script> = all.iter().filter_map(|settled| Some(settled.proved.as_ref()?.2.clone())).collect();
        self.deliver(&mut all, &model).await?;
        Ok(Results { old_model, ..self.complete(all, last_good, &green).await? })
    }

    pub(super) async fn complete(&self, all: Vec<Settled>, last_good: Notes, green: &[Script]) -> Result<Results> {
        if let Some(error) = self.build.start_error() {
            (self.events)(RunEvent::Warning(error.to_string()));
        }
        let mut results = self.results(all, last_good)?;
        let coverage = results.result.coverage.get_or_insert_default();
        results.late_error = self.settings.coverage.complete(coverage, &self.build.replayer, green).await.err();
        Ok(results)
    }

    /// The scripts that can be read, and the results of those that cannot.
    pub(super) fn load(&self, members: Vec<Member>) -> (Vec<(Member, Script)>, Vec<Settled>) {
        let (mut scripts, mut unreadable) = (Vec::new(), Vec::new());
        for member in members {
            match Script::load(&member.path, &self.settings.load) {
                Ok(script) => scripts.push((member, script)),
                Err(error) => {
                    (self.events)(RunEvent::Warning(error.to_string()));
                    let mut settled = Settled::plain(&member, Status::Error, error.message());
                    settled.result.line = error.line();
                    unreadable.push(settled);
                }
            }
        }
        (scripts, unreadable)
    }

    /// Replays the scripts as they stand. The rip begins once those that are left only wait, for a widget that is gone.
    async fn look_and_rip(
        self: &Arc<Self>,
        scripts: Vec<(Member, Script)>,
        needs_rip: bool,
        earlier: Option<Arc<Model>>,
    ) -> Vec<FirstLook> {
        let (known, at_work) = (Arc::new(self.build.model().clone()), watch::Sender::new(()));
        let scripts = scripts.into_iter().map(|script| (script, at_work.subscribe())).collect();
        let look = |this: Arc<Self>, ((member, script), token)| this.first_look(member, script, known.clone(), token);
        let events = self.events.clone();
        let warnings: EventSink = Arc::new(move |event| {
            if matches!(event, RunEvent::Warning(_)) {
                events(event);
            }
        });
        let rip = async {
            if needs_rip {
                at_work.closed().await;
                self.rip(&self.build, earlier, &warnings).await;
            }
        };
        let looks = async {
            let looks = self.each(Stage::Replay, scripts, look).await;
            if needs_rip && !self.settings.rip.budget.is_zero() {
                (self.events)(RunEvent::StageStarted { stage: Stage::Rip, total: None });
            }
            looks
        };
        tokio::join!(looks, rip).0
    }

    pub(super) async fn rip(&self, build: &Build, earlier: Option<Arc<Model>>, events: &EventSink) {
        if self.settings.rip.budget.is_zero() {
            return;
        }
        events(RunEvent::StageStarted { stage: Stage::Rip, total: None });
        let options = RipOptions { prefixes: build.take_prefixes(), earlier, ..self.settings.rip.clone() };
        let (replayer, known) = (&build.replayer, build.model().clone());
        match rip(&replayer.desktops, &replayer.app, &options, known, events).await {
            Ok(mut ripped) => {
                // Replays may have ended meanwhile.
                let mut model = build.model();
                ripped.merge(&model);
                *model = ripped;
            }
            Err(error) => events(RunEvent::Warning(format!("the rip stopped early: {error}"))),
        }
    }

    /// Leaves out the scripts that the difference of the two models does not touch, and that were green as they stand.
    fn select(&self, mut scripts: Vec<(Member, Script)>, old: &Model, all: &mut Vec<Settled>) -> Vec<(Member, Script)> {
        let new = self.build.model();
        let mut replanner = Replanner::new(old, &new);
        scripts.retain(|(member, script)| {
            let stored = self.baselines.of(&member.name).ok().flatten();
            let was_green =
                stored.is_some_and(|stored| stored.source_digest == script.digest() && stored.pending.is_none());
            let is_untouched =
                was_green && script.steps().is_some_and(|steps| replanner.select(&steps).impact == Impact::Unaffected);
            all.extend(
                is_untouched.then(|| {
                    Settled::plain(member, Status::Skipped, "not selected: no change in the model touches it")
                }),
            );
            !is_untouched
        });
        scripts
    }

    async fn first_look(
        self: Arc<Self>,
        member: Member,
        script: Script,
        model: Arc<Model>,
        at_work: watch::Receiver<()>,
    ) -> FirstLook {
        let (this, at_work) = (self.clone(), Mutex::new(Some(at_work)));
        let on_stall: Witness = Arc::new(move |so_far| {
            this.build.learn_from(so_far);
            lock(&at_work).take();
        });
        let look = async {
            let job = Job::new(&self, member.clone(), script, self.baselines.of(&member.name)?)?;
            self.look(job, &model, on_stall).await
        };
        let look = look.await.unwrap_or_else(|error| FirstLook::Settled(Box::new(Settled::of_error(&member, &error))));
        if let FirstLook::Settled(settled) = &look {
            self.announce(settled);
        }
        look
    }

    /// Repairs each script. Those in doubt go again if others have proved something new, so order does not matter.
    async fn mend_all(self: &Arc<Self>, mut broken: Vec<Broken>, model: &Arc<Model>) -> Vec<Settled> {
        let mut all = Vec::new();
        for is_last_round in [false, true] {
            if broken.is_empty() {
                break;
            }
            let work = |this: Arc<Self>, script: Broken| {
                let (member, model) = (script.job.member.clone(), model.clone());
                async move {
                    (this.events)(RunEvent::Working { detail: format!("repairing {}", member.name) });
                    let mended = this.mend(script, &model).await;
                    let (settled, stuck) = mended.unwrap_or_else(|error| (Settled::of_error(&member, &error), None));
                    if is_last_round || settled.result.status != Status::NeedsReview {
                        this.announce(&settled);
                    }
                    (settled, stuck)
                }
            };
            let mended = self.each(Stage::Repair, std::mem::take(&mut broken), work).await;
            let knowledge = self.knowledge();
            for (settled, stuck) in mended {
                let in_doubt = !is_last_round && settled.result.status == Status::NeedsReview;
                let subject = settled.notes.question.as_ref().map(|question| &question.subject);
                let is_proved =
                    subject.is_some_and(|subject| knowledge.answer(subject, restring_repair::Author::Proof).is_some());
                match stuck {
                    Some(stuck) if in_doubt && is_proved => broken.push(stuck),
                    stuck => {
                        stuck.inspect(|stuck| self.give_up(stuck, settled.result.status));
                        in_doubt.then(|| self.announce(&settled));
                        all.push(settled);
                    }
                }
            }
        }
        all
    }
}
