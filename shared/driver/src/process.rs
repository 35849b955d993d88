//! Starting processes, and finding the ones that they start.

use std::{
    fs, io,
    sync::{LazyLock, mpsc},
};

use rustix::process::{Pid, Signal};
use tokio::{
    process::{Child, Command},
    runtime::Handle,
    sync::oneshot,
};

use crate::DriverError;

type Request = (Command, Handle, oneshot::Sender<io::Result<Child>>);

/// A sandbox dies with the thread that started it, so one thread that never ends starts everything.
static SPAWNER: LazyLock<mpsc::Sender<Request>> = LazyLock::new(|| {
    let (sender, requests) = mpsc::channel::<Request>();
    std::thread::spawn(move || {
        for (mut command, runtime, reply) in requests {
            let _entered = runtime.enter();
            let _ = reply.send(command.spawn());
        }
    });
    sender
});

pub async fn spawn(command: Command) -> Result<Child, DriverError> {
    let attempt = format!("start {}", command.as_std().get_program().display());
    let (reply, child) = oneshot::channel();
    SPAWNER.send((command, Handle::current(), reply)).map_err(|error| DriverError::machine(&attempt, error))?;
    child.await.map_err(io::Error::other).flatten().map_err(|error| DriverError::machine(&attempt, error))
}

pub fn threads(pid: u32) -> Vec<u32> {
    let entries = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// The processes that one thread started, oldest first.
pub fn children(pid: u32, thread: u32) -> Vec<u32> {
    let list = fs::read_to_string(format!("/proc/{pid}/task/{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// Every thread of a process and of its descendants, as (process, thread), parents first.
pub fn family(root: u32) -> Vec<(u32, u32)> {
    let mut found = Vec::new();
    let mut unvisited = vec![root];
    while let Some(pid) = unvisited.pop() {
        for thread in threads(pid) {
            found.push((pid, thread));
            unvisited.extend(children(pid, thread));
        }
    }
    found
}

pub fn descendants(root: u32) -> Vec<u32> {
    family(root).into_iter().filter(|&(pid, thread)| pid == thread && pid != root).map(|(pid, _)| pid).collect()
}

pub fn signal(pid: u32, signal: Signal) {
    if let Some(pid) = Pid::from_raw(pid.cast_signed()) {
        // It may have ended by itself.
        let _ = rustix::process::kill_process(pid, signal);
    }
}
