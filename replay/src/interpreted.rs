//! Performs the steps that the UFT interpreter asks for.

use std::{pin::pin, time::Duration};

use restring_driver::{DriverError, Patience, Session};
use restring_languages::{Halt, Host, Request, Script};
use restring_model::{Action, FailureKind, Property, Record, Screen, Step, Trace, Value};
use tokio::{
    sync::{mpsc, oneshot},
    time::timeout,
};

use crate::{ReplayError, Replayer, late, progress::Progress};

const STALL: Duration = Duration::from_millis(1500);

enum Order {
    Perform(Box<Request>),
    Pause(Duration),
}

/// Hands the orders of the interpreter, which blocks, to the task that holds the session. No answer halts it.
struct Messenger(mpsc::Sender<(Order, oneshot::Sender<Option<Value>>)>);

impl Messenger {
    fn send(&self, order: Order) -> Result<Option<Value>, Halt> {
        let (answer, answered) = oneshot::channel();
        self.0.blocking_send((order, answer)).or(Err(Halt))?;
        answered.blocking_recv().or(Err(Halt))
    }
}

impl Host for Messenger {
    fn perform(&mut self, request: Request) -> Result<Option<Value>, Halt> {
        self.send(Order::Perform(Box::new(request)))
    }

    fn pause(&mut self, duration: Duration) -> Result<(), Halt> {
        self.send(Order::Pause(duration)).map(drop)
    }
}

pub async fn run(replayer: &Replayer, script: &Script, session: &mut Session) -> Result<Trace, ReplayError> {
    let mut trace = Trace { start: session.screen().clone(), ..Trace::default() };
    let (sender, mut orders) = mpsc::channel(1);
    let script = script.clone();
    let interpreter = tokio::task::spawn_blocking(move || script.interpret(&mut Messenger(sender)));
    let mut progress = Progress::new(replayer.timeout);
    while let Some((order, answer)) = orders.recv().await {
        let (read, deed) = match order {
            Order::Pause(duration) => {
                session.pause(duration).await;
                (None, String::new())
            }
            Order::Perform(request) => {
                let mut record =
                    reporting_a_stall(replayer, &trace, perform(session, *request, replayer.timeout)).await?;
                let linger = replayer.options.linger;
                if !linger.is_zero() && record.failure.is_none() && !record.step.action.only_reads() {
                    late::fold_in(session, &mut record, linger).await?;
                }
                progress.note_effects(&record);
                let done = (record.read.clone(), format!("{} {:?} {:?}", record.step, record.read, record.place));
                trace.records.push(record);
                done
            }
        };
        if let Some(failure) = progress.note(deed).err().filter(|_| trace.passed()) {
            trace.abort = Some((failure, trace.records.last().and_then(|last| last.place.clone())));
        }
        if !trace.passed() || answer.send(read).is_err() {
            return Ok(trace);
        }
    }
    let ended = interpreter.await.map_err(|error| ReplayError::Machine(error.to_string()))?;
    Ok(Trace { abort: ended.err().map(|abort| *abort), ..trace })
}

async fn reporting_a_stall<T>(replayer: &Replayer, so_far: &Trace, step: impl Future<Output = T>) -> T {
    let mut step = pin!(step);
    if let Some(report) = &replayer.options.on_stall {
        match timeout(STALL, &mut step).await {
            Ok(done) => return done,
            Err(_) => report(so_far),
        }
    }
    step.await
}

async fn perform(session: &mut Session, request: Request, timeout: Duration) -> Result<Record, DriverError> {
    let Request { step: placed, alternative, until } = request;
    let is_there = |step: &Step, screen: &Screen| step.locator().is_some_and(|locator| locator.find(screen).is_some());
    let mut step = placed.step;
    let mut record = loop {
        let other = alternative.as_ref().filter(|&other| *other != step);
        let suits =
            |screen: &Screen| other.filter(|other| !is_there(&step, screen) && is_there(other, screen)).cloned();
        if let Some(other) = suits(session.screen()) {
            step = other;
            continue;
        }
        let record = match (&step.action, &until) {
            (Action::Read(property), Some((expected, wait))) => {
                let check = Step { action: Action::Check(*property, expected.clone()), ..step.clone() };
                as_read(session.perform(&check, Patience::Full(wait.unwrap_or(timeout))).await?, *property)
            }
            _ => session.perform(&step, Patience::Full(timeout)).await?,
        };
        match suits(session.screen()).filter(|_| record.target().is_none()) {
            Some(other) => step = other,
            None => break record,
        }
    };
    record.place = Some(placed.place);
    Ok(record)
}

/// A script that waits for a value decides by itself what follows if it does not come.
fn as_read(mut record: Record, property: Property) -> Record {
    record.step.action = Action::Read(property);
    match record.failure.as_ref().map(|failure| &failure.kind) {
        Some(FailureKind::Missing(_)) if property == Property::Exists => record.read = Some(Value::Bool(false)),
        Some(FailureKind::Checkpoint) => {}
        _ => return record,
    }
    Record { failure: None, ..record }
}
