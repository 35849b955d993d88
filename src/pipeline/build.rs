//! One build of the application: how it is started, and what is learned of it during a run.

use std::{
    collections::HashSet,
    fs,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use restring_driver::{App, Camera, DriverError, Patience, find_on_path};
use restring_languages::Script;
use restring_model::{Class, FailureKind, Screen, Step, Trace, digest, graph::Model};
use restring_repair::Baseline;
use restring_replay::{ReplayError, Replayer, Witness, fold_in};

use super::{secrets::Secrets, shots};
use crate::{
    error::{Error, Result},
    store::{OutFolder, StoredBaseline},
};

/// Larger files of a command are known by their size and time.
const MAX_HASHED_BYTES: u64 = 256 << 20;

pub struct Build {
    pub replayer: Replayer,
    /// Tells it from other builds, on any machine.
    pub id: String,
    /// Where this run's baselines expect its model.
    pub model_file: String,
    model: Mutex<Model>,
    /// The steps that are known to run on it, for a rip to explore near.
    prefixes: Mutex<Vec<Vec<Step>>>,
    surveyed: Mutex<HashSet<String>>,
    /// How its first start ended. One that never started is not tried for every script.
    first_start: OnceLock<Option<Error>>,
}

/// How one replay is made.
#[derive(Clone, Default)]
pub struct Take {
    /// At a person's pace.
    pub slow: bool,
    pub linger: Duration,
    pub camera: Option<Camera>,
    /// In place of the usual time-out.
    pub timeout: Option<Duration>,
    pub on_stall: Option<Witness>,
}

impl Take {
    pub fn paced(slow: bool) -> Take {
        Take { slow, ..Take::default() }
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Build {
    pub fn new(replayer: Replayer, model: Model) -> Build {
        let id = identify(&replayer.app.command);
        let moment = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        Build {
            replayer,
            model_file: format!("baseline/models/{id}-{moment:x}.json"),
            id,
            model: Mutex::new(model),
            prefixes: Mutex::default(),
            surveyed: Mutex::default(),
            first_start: OnceLock::new(),
        }
    }

    pub fn model(&self) -> MutexGuard<'_, Model> {
        lock(&self.model)
    }

    pub fn stored(&self, script: &Script, baseline: Baseline, slow: bool) -> StoredBaseline {
        let (build, model) = (self.id.clone(), self.model_file.clone());
        StoredBaseline { format: 1, source_digest: script.digest(), build, model, slow, baseline, pending: None }
    }

    pub fn take_prefixes(&self) -> Vec<Vec<Step>> {
        std::mem::take(&mut lock(&self.prefixes))
    }

    pub fn replayer_for(&self, take: Take) -> Replayer {
        let mut replayer = Replayer { camera: take.camera, ..self.replayer.clone() };
        (replayer.options.linger, replayer.options.on_stall) = (take.linger, take.on_stall);
        replayer.timeout = take.timeout.unwrap_or(replayer.timeout);
        replayer.app.pause = if take.slow { App::USER_PACE } else { Duration::ZERO };
        replayer
    }

    /// Starts it once, so that a build that cannot start is reported before anything else is done.
    pub async fn check_start(&self) -> Result<()> {
        let started = self.replayer.desktops.start(&self.replayer.app).await;
        self.note_start(started.map_err(ReplayError::from)).map(drop)
    }

    fn note_start<T>(&self, started: std::result::Result<T, ReplayError>) -> Result<T> {
        match &started {
            Err(ReplayError::Machine(_) | ReplayError::Driver(DriverError::DesktopLost(_))) => {}
            other => drop(self.first_start.set(other.as_ref().err().cloned().map(Error::from))),
        }
        Ok(started?)
    }

    /// Why it could not be started at all, if it could not.
    pub fn start_error(&self) -> Option<Error> {
        self.first_start.get().cloned().flatten()
    }

    pub async fn replay(&self, script: &Script, take: Take) -> Result<Trace> {
        self.start_error().map_or(Ok(()), Err)?;
        let trace = self.note_start(self.replayer_for(take).run(script).await)?;
        self.learn_from(&trace);
        Ok(trace)
    }

    pub fn learn_from(&self, trace: &Trace) {
        self.model().absorb(trace);
        let done = trace.records.iter().filter(|record| record.failure.is_none() && !record.step.action.only_reads());
        lock(&self.prefixes).push(done.map(|record| record.step.clone()).collect());
    }

    /// Replays a script, and after such a failure once more at a person's pace: some applications go by the clock.
    pub async fn replay_patiently(
        &self,
        script: &Script,
        retries: fn(&FailureKind) -> bool,
    ) -> Result<(Trace, Option<Trace>)> {
        let first = self.replay(script, Take::default()).await?;
        if first.failure().is_none_or(|(failure, _)| !retries(&failure.kind)) {
            return Ok((first, None));
        }
        Ok((first, Some(self.replay(script, Take::paced(true)).await?)))
    }

    /// Makes a baseline of a trace by doing its steps again. That tells effects from noise, and leaves time for the
    /// screenshots and for surveys of what the script does not show.
    pub async fn confirm(&self, trace: Trace, slow: bool, secrets: &Secrets, out: &Arc<OutFolder>) -> Result<Baseline> {
        let replayer = self.replayer_for(Take::paced(slow));
        let mut steps: Vec<Step> = trace.records.iter().map(|record| record.step.clone()).collect();
        secrets.reveal(&mut steps);
        let record = async {
            let mut session = replayer.desktops.start(&replayer.app).await?;
            let mut again = Trace { start: session.screen().clone(), ..Trace::default() };
            for (step, first) in steps.iter().zip(&trace.records) {
                if !session.screen().is_empty() && lock(&self.surveyed).insert(layout(session.screen())) {
                    let survey = session.survey().await?;
                    self.model().absorb_screen(&survey);
                }
                let name = shots::baseline_name(first);
                session.set_camera(shots::camera_by(out, move |_| name.clone()));
                let record = session.perform(step, Patience::Full(replayer.timeout)).await?;
                match record.failure {
                    Some(failure) if failure.kind.is_breakdown() => again.abort = Some((failure, None)),
                    Some(_) => {}
                    None => {
                        again.records.push(record);
                        continue;
                    }
                }
                break;
            }
            if let Some(last) = again.records.last_mut() {
                fold_in(&mut session, last, Duration::ZERO).await?;
            }
            Ok::<Trace, DriverError>(again)
        };
        // With no second recording every effect counts, which errs on the safe side.
        let again =
            record.await.inspect_err(|error| tracing::info!("no second recording: {error}")).unwrap_or_default();
        match again.failure() {
            Some((failure, _)) => Err(Error::Application(format!("on a second run of its steps, {failure}"))),
            None => Ok(Baseline::new(trace, &again)),
        }
    }
}

/// Which dialogs are open.
fn layout(screen: &Screen) -> String {
    let dialogs = screen.nodes().filter(|node| node.is_window() && node.index() > 0 && node.class() != Class::Panel);
    dialogs.flat_map(|dialog| [dialog.widget().name.as_str(), "\n"]).collect()
}

/// A digest of the command, with each file that it names standing as its content.
///
/// An installed program counts with its time too: it is often a wrapper, which a new package leaves as it was.
fn identify(command: &[String]) -> String {
    let installed = command.first().filter(|word| !word.contains('/')).and_then(|word| find_on_path(word));
    let stamp = installed.and_then(|path| fs::metadata(path).ok()).map(|file| stamp_of(&file));
    let part = |word: &String| match fs::metadata(word) {
        Ok(file) if file.is_file() && file.len() <= MAX_HASHED_BYTES => digest(&fs::read(word).unwrap_or_default()),
        Ok(file) if file.is_file() => stamp_of(&file),
        _ => word.clone(),
    };
    digest(command.iter().map(part).chain(stamp).collect::<Vec<_>>().join("\0").as_bytes())[..12].into()
}

fn stamp_of(file: &fs::Metadata) -> String {
    format!("{} {:?}", file.len(), file.modified().ok())
}
