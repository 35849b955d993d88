//! The search's experiments, on a live application that is restarted only when a run does not go on from the last.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use restring_driver::{DriverError, Patience, Session};
use restring_model::{Effect, FailureKind, Record, Role, Screen, Step, Trace, effects_between};
use restring_repair::{Lab, Stop};
use restring_replay::{Replayer, fold_in};
use tokio::sync::Mutex;

use super::secrets::Secrets;

/// A step gives up on an application that has been idle this long. `is_slow` catches the ones that need more.
pub const QUIET: Duration = Duration::from_millis(120);
const LATE_POLL: Duration = Duration::from_millis(500);
const MAX_STARTS: u32 = 25;

struct Live {
    session: Session,
    trace: Trace,
    /// The steps of the trace's records, with their passwords.
    steps: Vec<Step>,
    survey: Option<Screen>,
}

pub struct LiveLab {
    replayer: Arc<Replayer>,
    secrets: Secrets,
    /// A session cannot be shared between threads, and the lab must be.
    live: Mutex<Option<Live>>,
    /// How long the application takes, all idle, to answer these steps.
    delays: HashMap<String, Duration>,
    /// The steps after which it was given the whole time-out.
    awaited: HashSet<String>,
    pub starts: u32,
    /// Why the application could not be started again, which no search can answer for.
    pub breakdown: Option<DriverError>,
    pub surveys: Vec<Screen>,
}

impl LiveLab {
    /// `seen` are traces that show after which steps the application is slow.
    pub fn new(replayer: Replayer, secrets: Secrets, seen: &[&Trace]) -> LiveLab {
        let pairs = seen.iter().flat_map(|trace| trace.records.windows(2)).filter(|pair| pair[1].failure.is_none());
        let waits = pairs.map(|pair| (pair[0].step.to_string(), Duration::from_millis(pair[1].waited_ms.into())));
        let delays = waits.filter(|(_, wait)| *wait > QUIET).collect();
        LiveLab {
            replayer: Arc::new(replayer),
            secrets,
            live: Mutex::new(None),
            delays,
            awaited: HashSet::new(),
            starts: 0,
            breakdown: None,
            surveys: Vec::new(),
        }
    }

    /// The longest that any effect was seen to take.
    pub fn longest_delay(&self) -> Duration {
        self.delays.values().max().copied().unwrap_or_default()
    }

    /// Stops the application, which frees its place for another.
    pub fn close(&mut self) {
        *self.live.get_mut() = None;
    }

    async fn reach(&mut self, steps: &[Step]) -> Result<&mut Live, Stop> {
        let mut real = steps.to_vec();
        self.secrets.reveal(&mut real);
        for attempt in 0.. {
            match self.go_on(steps, &real).await {
                Err(Halt::Driver(DriverError::DesktopLost(_))) if attempt < 2 => self.close(),
                Err(Halt::Driver(error)) => return Err(Stop(self.breakdown.insert(error).to_string())),
                Err(Halt::Spent) => return Err(Stop(format!("the budget of {MAX_STARTS} starts was spent"))),
                Ok(()) => break,
            }
        }
        self.live.get_mut().as_mut().ok_or_else(|| Stop("the application was lost".into()))
    }

    async fn go_on(&mut self, steps: &[Step], real: &[Step]) -> Result<(), Halt> {
        let mut live = match self.live.get_mut().take().and_then(|live| live.rewound_to(real)) {
            Some(live) => live,
            None if self.starts >= MAX_STARTS => return Err(Halt::Spent),
            None => {
                self.starts += 1;
                let session = self.replayer.desktops.start(&self.replayer.app).await?;
                let trace = Trace { start: session.screen().clone(), ..Trace::default() };
                Live { session, trace, steps: Vec::new(), survey: None }
            }
        };
        for (masked, step) in steps.iter().zip(real).skip(live.steps.len()) {
            if !live.trace.passed() {
                break;
            }
            let mut record = live
                .session
                .perform(step, Patience::UntilQuiet { quiet: QUIET, at_most: self.replayer.timeout })
                .await?;
            record.step = masked.clone();
            if let Some(delay) = self.delays.get(&masked.to_string()).filter(|_| record.failure.is_none()) {
                let deadline = Instant::now() + *delay * 2;
                while !observe(&mut live.session, &mut record).await? && Instant::now() < deadline {}
            }
            tracing::debug!("{masked}: {}", record.failure.as_ref().map_or("done", |failure| &failure.message));
            live.survey.take_if(|_| changes_anything(&record));
            live.trace.records.push(record);
            live.steps.push(step.clone());
        }
        *self.live.get_mut() = Some(live);
        Ok(())
    }
}

enum Halt {
    Driver(DriverError),
    Spent,
}

impl From<DriverError> for Halt {
    fn from(error: DriverError) -> Halt {
        Halt::Driver(error)
    }
}

impl Live {
    /// Itself, if what it has done beyond these steps left no trace in the application.
    fn rewound_to(mut self, steps: &[Step]) -> Option<Live> {
        let shared = self.steps.iter().zip(steps).take_while(|(done, wanted)| done == wanted).count();
        let undone = self.trace.records.split_off(shared);
        self.steps.truncate(shared);
        if let Some(last) = self.trace.records.last_mut() {
            last.files.extend(undone.iter().flat_map(|record| record.files.clone()));
        }
        (!undone.iter().any(changes_anything)).then_some(self)
    }
}

fn changes_anything(record: &Record) -> bool {
    use FailureKind::{Ambiguous, Blocked, Checkpoint, Disabled, Missing, NoSuchItem, OutOfReach, Unsuitable};
    match record.failure.as_ref().map(|failure| &failure.kind) {
        Some(Missing(_) | Ambiguous(_) | NoSuchItem | Disabled(_) | Blocked | OutOfReach | Unsuitable | Checkpoint) => {
            false
        }
        Some(_) => true,
        None => !record.step.action.only_reads(),
    }
}

/// Adds to a record what the application has done since, and says whether that is anything.
async fn observe(session: &mut Session, record: &mut Record) -> Result<bool, DriverError> {
    let (screen, files) = (record.after.clone(), record.files.clone());
    fold_in(session, record, QUIET).await?;
    Ok(record.files != files || differ(&screen, &record.after))
}

/// Whether anything but a tool tip tells two screens apart.
fn differ(before: &Screen, after: &Screen) -> bool {
    let is_tip = |effect: &Effect<'_>| matches!(effect, Effect::Appeared(node) | Effect::Vanished(node) if matches!(node.role, Role::Window | Role::ToolTip));
    !effects_between(before, after).iter().all(is_tip)
}

impl Lab for LiveLab {
    async fn run(&mut self, steps: &[Step]) -> Result<Trace, Stop> {
        Ok(self.reach(steps).await?.trace.clone())
    }

    async fn run_to_end(&mut self, steps: &[Step]) -> Result<Trace, Stop> {
        let live = self.reach(steps).await?;
        if let Some(last) = live.trace.records.last_mut().filter(|last| last.failure.is_none()) {
            fold_in(&mut live.session, last, Duration::ZERO).await.map_err(|error| Stop(error.to_string()))?;
        }
        Ok(live.trace.clone())
    }

    async fn survey(&mut self, steps: &[Step]) -> Result<Screen, Stop> {
        let live = self.reach(steps).await?;
        if let Some(survey) = &live.survey {
            return Ok(survey.clone());
        }
        let survey = live.session.survey().await.map_err(|error| Stop(error.to_string()))?;
        live.survey = Some(survey.clone());
        self.surveys.push(survey.clone());
        Ok(survey)
    }

    async fn is_slow(&mut self, steps: &[Step], in_files: bool) -> Result<bool, Stop> {
        let last = steps.iter().rfind(|step| !step.action.only_reads()).map(Step::to_string);
        let Some(last) = last.filter(|last| self.awaited.insert(last.clone())) else { return Ok(false) };
        let timeout = self.replayer.timeout;
        // A session that has stood since that step has already seen what it had to wait for.
        self.close();
        let live = self.reach(steps).await?;
        let (since, mut is_slow) = (Instant::now(), false);
        while !is_slow && since.elapsed() < timeout {
            let (screen, files) = live.session.observe(LATE_POLL).await.map_err(|error| Stop(error.to_string()))?;
            is_slow = in_files && !files.is_empty() || differ(live.trace.last_screen(), &screen);
        }
        self.close();
        if is_slow {
            *self.delays.entry(last).or_default() += since.elapsed();
        }
        Ok(is_slow)
    }
}
