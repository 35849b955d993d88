//! Runs a Python script or a feature with the real dogtail, and traces what it does.

mod chain;
mod events;
mod gestures;
mod journal;
mod query;
mod recorder;
mod workspace;

use std::{io, path::Path, process::ExitStatus, time::Duration};

use restring_driver::Session;
use restring_languages::{Script, Suite};
use restring_model::{Failure, FailureKind, Trace};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{UnixListener, UnixStream},
    sync::{mpsc, oneshot},
};

use self::{events::Event, journal::Journal, recorder::Recorder, workspace::Workspace};
use crate::{ReplayError, Replayer, progress::Progress};

const BETWEEN_CALLS: Duration = Duration::from_millis(50);
const PACKAGES: [&str; 3] = ["dogtail", "pytest", "behave"];

/// The name by which the suite's own code starts the application under test, if it does.
fn started_program(replayer: &Replayer, script: &Script, suite: &Suite) -> Option<String> {
    let is_app =
        |name: &String| replayer.app.command.iter().any(|word| Path::new(word).file_name() == Some(name.as_ref()));
    suite.programs(script.files()).into_iter().find(|name| is_app(name) && !name.starts_with("python"))
}

pub fn starts_app(replayer: &Replayer, script: &Script, suite: &Suite) -> bool {
    let reads_command = || script.files().iter().any(|file| file.text.contains("RESTRING_APP"));
    replayer.options.starts_app.unwrap_or_else(|| reads_command() || started_program(replayer, script, suite).is_some())
}

pub async fn run(
    replayer: &Replayer,
    script: &Script,
    suite: &Suite,
    session: &mut Session,
) -> Result<Trace, ReplayError> {
    let machine = |error: io::Error| ReplayError::Machine(format!("cannot run {}: {error}", suite.paths[0].display()));
    let workspace = Workspace::new(script, suite).map_err(machine)?;
    let listener = UnixListener::bind(workspace.socket()).map_err(machine)?;
    let program = started_program(replayer, script, suite).filter(|_| starts_app(replayer, script, suite));
    let mut child = workspace
        .command(replayer, session, program.as_deref())
        .and_then(|mut command| command.spawn())
        .map_err(machine)?;
    child.id().into_iter().for_each(|pid| session.watch(pid));

    let start = session.screen().clone();
    let (camera, linger) = (replayer.camera.as_ref(), replayer.options.linger);
    let mut recorder = Recorder { journal: Journal::new(script), session, camera, linger, focus: None };
    let (sender, mut messages) = mpsc::channel(1);
    let mut listeners = tokio::task::JoinSet::new();
    let mut progress = Progress::new(replayer.timeout);
    while !recorder.journal.has_failed() {
        tokio::select! {
            connection = listener.accept() => drop(listeners.spawn(listen(connection.map_err(machine)?.0, sender.clone()))),
            Some((line, heard)) = messages.recv() => {
                let mut event: Event = serde_json::from_str(&line).map_err(|error| machine(error.into()))?;
                event.frames().iter_mut().for_each(|frame| frame.file = workspace.original_of(&frame.file));
                if let Event::Raised(raised) = &event {
                    refuse_without_packages(&raised.message)?;
                }
                let has_acted = matches!(event, Event::Acted);
                let is_noted = recorder.hear(event).await?;
                let last = recorder.journal.entries.last().map(|last| &last.record);
                last.filter(|_| has_acted).into_iter().for_each(|record| progress.note_effects(record));
                if let Some(failure) = progress.note(&line).err().filter(|_| !recorder.journal.has_failed()) {
                    recorder.journal.abort = Some((failure, last.and_then(|last| last.place.clone())));
                }
                if !recorder.journal.has_failed() {
                    heard.send(is_noted).ok();
                }
            }
            status = child.wait() => {
                let failure = at_exit(status.map_err(machine)?, &recorder.journal, &workspace.last_words())?;
                recorder.journal.abort = failure.map(|failure| (failure, None));
                break;
            }
            () = leave_alone(recorder.session, progress.patience) => {
                let seconds = progress.patience.as_secs();
                let message = format!("the script did nothing with the application for {seconds} s");
                let failure = recorder.session.failure().unwrap_or(Failure { kind: FailureKind::Script, message });
                recorder.journal.abort = Some((failure, None));
            }
        }
    }
    Ok(recorder.journal.into_trace(start))
}

/// A script that has been silent for a while is in one of dogtail's delays, and needs no processor.
async fn leave_alone(session: &Session, time: Duration) {
    tokio::time::sleep(BETWEEN_CALLS).await;
    session.pause(time).await;
}

/// Passes on each line of one Python process, which waits for the answer.
async fn listen(stream: UnixStream, sender: mpsc::Sender<(String, oneshot::Sender<bool>)>) -> Option<()> {
    let (reader, mut writer) = stream.into_split();
    let mut lines = BufReader::new(reader).lines();
    loop {
        let (heard, answer) = oneshot::channel();
        sender.send((lines.next_line().await.ok()??, heard)).await.ok()?;
        writer.write_all(format!("{}\n", answer.await.ok()?).as_bytes()).await.ok()?;
    }
}

/// The failure of a run that reported none.
fn at_exit(status: ExitStatus, journal: &Journal<'_>, last_words: &str) -> Result<Option<Failure>, ReplayError> {
    if !status.success() {
        refuse_without_packages(last_words)?;
    }
    let (kind, message) = match (status.success(), journal.entries.is_empty()) {
        (true, false) => return Ok(None),
        (true, true) => (
            FailureKind::Script,
            "the script did nothing with the application through dogtail, so it tests nothing".into(),
        ),
        (false, true) => (FailureKind::Script, format!("the script ended with {status}: {last_words}")),
        (false, false) => (FailureKind::Checkpoint, format!("the script ended with {status}: {last_words}")),
    };
    Ok(Some(Failure { kind, message }))
}

fn refuse_without_packages(complaint: &str) -> Result<(), ReplayError> {
    let complaint = complaint.replace('\'', "") + " ";
    match PACKAGES.iter().find(|package| complaint.contains(&format!("No module named {package} "))) {
        Some(package) => Err(ReplayError::Machine(format!(
            "Python lacks {package}, which the script needs. Install it with:\n    sudo apt-get install python3-{package}"
        ))),
        None => Ok(()),
    }
}
