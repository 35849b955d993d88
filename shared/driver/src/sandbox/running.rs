//! An application's processes, from the setup command to the teardown.

use std::{
    collections::VecDeque,
    process::Stdio,
    sync::{Arc, Mutex},
    time::Duration,
};

use rustix::process::Signal;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    process::{Child, ChildStderr, ChildStdout},
    sync::watch,
    task::JoinHandle,
    time::timeout,
};

use super::Sandbox;
use crate::{DriverError, Hooks, desktop::Desktop, lock, process};

const STDERR_KEPT: usize = 16 << 10;
const TEARDOWN_LIMIT: Duration = Duration::from_secs(60);
const KILL_LIMIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    SettingUp,
    AwaitingReady,
    Started,
    /// The setup command ended with this status.
    Refused(i32),
    /// The command ended with this status; 128 and more stand for signals.
    Ended(i32),
    /// The sandbox itself is gone.
    Lost,
}

pub struct Running {
    child: Child,
    pub pid: u32,
    contained: bool,
    has_teardown: bool,
    phase: watch::Receiver<Phase>,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    stderr_reader: JoinHandle<()>,
}

impl Running {
    pub async fn start(
        desktop: &Desktop,
        sandbox: &Sandbox,
        hooks: &Hooks,
        words: &[String],
    ) -> Result<Running, DriverError> {
        let shell = ["/bin/sh", "-c", include_str!("wrapper.sh"), "restring"].map(String::from);
        let hook_words = [&hooks.setup, &hooks.ready, &hooks.teardown].map(|hook| hook.clone().unwrap_or_default());
        let mut command = sandbox.command(desktop, &[&shell[..], &hook_words, words].concat());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = process::spawn(command).await?;
        let (reporter, phase) = watch::channel(Phase::SettingUp);
        let stderr = Arc::default();
        tokio::spawn(follow_phases(child.stdout.take(), reporter));
        Ok(Running {
            stderr_reader: tokio::spawn(keep_tail(child.stderr.take(), Arc::clone(&stderr))),
            pid: child.id().unwrap_or_default(),
            child,
            contained: sandbox.is_contained(),
            has_teardown: hooks.teardown.is_some(),
            phase,
            stderr,
        })
    }

    pub fn phase(&self) -> Phase {
        *self.phase.borrow()
    }

    /// Waits at most `limit` for the command to end.
    pub async fn await_end(&self, limit: Duration) {
        self.await_phase(limit, |phase| matches!(phase, Phase::Ended(_) | Phase::Lost)).await;
    }

    pub async fn await_phase(&self, limit: Duration, wanted: fn(&Phase) -> bool) {
        let _ = timeout(limit, self.phase.clone().wait_for(wanted)).await;
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(lock(&self.stderr).make_contiguous()).into_owned()
    }

    /// Whether anything still runs beside the wrapper, such as an application that detached itself.
    pub fn has_survivors(&self) -> bool {
        // Without a process namespace, only the open pipe tells of a process that left its parent.
        !self.contained || process::descendants(self.pid).len() > 2
    }

    /// Signals the command and what it started, but not the servers that the setup command left running.
    pub fn signal_command(&self, signal: Signal) {
        let first_child = |pid: u32| process::children(pid, pid).first().copied();
        let wrapper = if self.contained { first_child(self.pid).and_then(first_child) } else { Some(self.pid) };
        wrapper.into_iter().flat_map(process::descendants).for_each(|pid| process::signal(pid, signal));
    }

    /// Runs the teardown and ends every process. Returns whether they are known to be gone.
    pub async fn stop(&mut self) -> bool {
        if self.has_teardown && !matches!(self.phase(), Phase::SettingUp | Phase::AwaitingReady) {
            self.signal_command(Signal::KILL);
            let _ = timeout(TEARDOWN_LIMIT, self.child.wait()).await;
        }
        if self.child.id().is_some() {
            process::descendants(self.pid).into_iter().for_each(|pid| process::signal(pid, Signal::KILL));
        }
        let _ = timeout(KILL_LIMIT, self.child.wait()).await;
        // The pipe closes with the last process that holds it.
        let limit = if self.contained { KILL_LIMIT } else { Duration::from_millis(100) };
        let closed = self.stderr_reader.is_finished() || timeout(limit, &mut self.stderr_reader).await.is_ok();
        closed && self.contained
    }
}

async fn follow_phases(output: Option<ChildStdout>, reporter: watch::Sender<Phase>) {
    let Some(output) = output else { return };
    let mut lines = BufReader::new(output).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        let (word, status) = line.split_once(' ').unwrap_or((&line, ""));
        reporter.send_replace(match (word, status.parse()) {
            ("prepared", _) => Phase::AwaitingReady,
            ("refused", Ok(status)) => Phase::Refused(status),
            ("ended", Ok(status)) => Phase::Ended(status),
            _ => Phase::Started,
        });
    }
    if !matches!(*reporter.borrow(), Phase::Ended(_) | Phase::Refused(_)) {
        reporter.send_replace(Phase::Lost);
    }
}

async fn keep_tail(stream: Option<ChildStderr>, tail: Arc<Mutex<VecDeque<u8>>>) {
    let Some(mut stream) = stream else { return };
    let mut buffer = vec![0; 8192];
    while let Ok(length @ 1..) = stream.read(&mut buffer).await {
        let mut tail = lock(&tail);
        tail.extend(&buffer[..length]);
        let excess = tail.len().saturating_sub(STDERR_KEPT);
        tail.drain(..excess);
    }
}

/// Completes "the application …".
pub fn describe_status(status: i32) -> String {
    let names = [
        (Signal::HUP, "SIGHUP"),
        (Signal::INT, "SIGINT"),
        (Signal::ILL, "SIGILL"),
        (Signal::TRAP, "SIGTRAP"),
        (Signal::ABORT, "SIGABRT"),
        (Signal::BUS, "SIGBUS"),
        (Signal::FPE, "SIGFPE"),
        (Signal::KILL, "SIGKILL"),
        (Signal::SEGV, "SIGSEGV"),
        (Signal::PIPE, "SIGPIPE"),
        (Signal::TERM, "SIGTERM"),
    ];
    match names.iter().find(|(signal, _)| signal.as_raw() + 128 == status) {
        Some((signal, name)) => format!("crashed with signal {} ({name})", signal.as_raw()),
        None => format!("exited with status {status}"),
    }
}
