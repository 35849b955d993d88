//! Telling from `/proc` when an application has finished reacting.
//!
//! Work passes between the application, the display, the window manager and the buses. It is over when two scans in a
//! row find none of their threads runnable, and none has run in between. A loaded machine does not mislead this,
//! because a thread that waits for a processor is runnable.

use std::{
    fs::File,
    io::Read,
    os::unix::fs::FileExt,
    time::{Duration, Instant},
};

use crate::process;

const TIMER_PAUSE: Duration = Duration::from_millis(1);
/// By the clock, work may take this many times its processor time.
const MOST_LOAD: u32 = 8;
const FIRST_PAUSE: Duration = Duration::from_micros(150);
const LONGEST_PAUSE: Duration = Duration::from_millis(4);

#[derive(Clone, Debug, Default)]
pub struct Watched {
    /// Processes that count with all their threads and descendants.
    pub families: Vec<u32>,
    /// The desktop's own processes, which work on their main threads.
    pub servers: Vec<u32>,
    /// Processes whose main threads run a toolkit's event loop.
    pub event_loops: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// A timer that is due this soon counts as work: it is the next frame, or part of the reaction.
    pub horizon: Duration,
    /// How long to sleep for such timers, which an animation sets without end.
    pub timers: Duration,
    /// How much processor time to allow. A loaded machine takes longer over it, and that does not count.
    pub work: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    Idle,
    Animating,
    Busy,
}

impl Watched {
    /// Blocks until all is idle, or a limit has passed.
    pub fn wait(&self, limits: Limits) -> Rest {
        let started = Instant::now();
        let (mut worked, mut slept) = (Duration::ZERO, Duration::ZERO);
        let mut threads = self.threads();
        while worked < limits.work && started.elapsed() < limits.work * MOST_LOAD {
            let before = match scan(&threads) {
                Ok(runs) => runs,
                Err(busy) => {
                    let earlier = processor_time(busy);
                    while is_runnable(busy) && started.elapsed() < limits.work * MOST_LOAD {
                        std::thread::sleep((started.elapsed() / 16).clamp(FIRST_PAUSE, LONGEST_PAUSE));
                        if worked + processor_time(busy).saturating_sub(earlier) >= limits.work {
                            break;
                        }
                    }
                    worked += processor_time(busy).saturating_sub(earlier);
                    continue;
                }
            };
            let timer = self.next_timer().filter(|&timer| timer <= limits.horizon);
            if let Some(timer) = timer.filter(|_| slept < limits.timers) {
                // Some of the time-out has passed already, and something else may end it early.
                let pause = (timer / 16).max(TIMER_PAUSE);
                std::thread::sleep(pause);
                slept += pause;
                continue;
            }
            threads = self.threads();
            if scan(&threads) == Ok(before) {
                return if timer.is_some() { Rest::Animating } else { Rest::Idle };
            }
        }
        Rest::Busy
    }

    /// Whether no thread of the application is runnable at this instant.
    pub fn is_idle(&self) -> bool {
        !self.families.iter().flat_map(|&root| process::family(root)).any(is_runnable)
    }

    /// The time-out with which an event loop is sleeping, if it has one and the kernel tells.
    pub fn next_timer(&self) -> Option<Duration> {
        self.event_loops.iter().filter_map(|&pid| poll_timeout(pid)).min()
    }

    fn threads(&self) -> Vec<(u32, u32)> {
        let families = self.families.iter().flat_map(|&root| process::family(root));
        self.servers.iter().map(|&pid| (pid, pid)).chain(families).collect()
    }
}

/// How long and how often each thread has run, or the first one that is runnable.
fn scan(threads: &[(u32, u32)]) -> Result<Vec<Option<String>>, (u32, u32)> {
    let runs = |thread| read_task(thread, "schedstat", |text| Some(text.to_string()));
    threads.iter().map(|&thread| if is_runnable(thread) { Err(thread) } else { Ok(runs(thread)) }).collect()
}

fn processor_time(thread: (u32, u32)) -> Duration {
    let nanoseconds = read_task(thread, "schedstat", |text| text.split_whitespace().next()?.parse().ok());
    Duration::from_nanos(nanoseconds.unwrap_or(0))
}

fn is_runnable(thread: (u32, u32)) -> bool {
    let state = read_task(thread, "stat", |text| text.rsplit_once(") ")?.1.chars().next());
    matches!(state, Some('R' | 'D'))
}

fn read_task<T>((pid, thread): (u32, u32), file: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let mut buffer = [0; 192];
    let length = File::open(format!("/proc/{pid}/task/{thread}/{file}")).ok()?.read(&mut buffer).ok()?;
    parse(&String::from_utf8_lossy(&buffer[..length]))
}

fn poll_timeout(pid: u32) -> Option<Duration> {
    const POLL: Option<u64> = if cfg!(target_arch = "x86_64") { Some(7) } else { None };
    const PPOLL: u64 = if cfg!(target_arch = "x86_64") { 271 } else { 73 };
    let text = read_task((pid, pid), "syscall", |text| Some(text.to_string()))?;
    if text.starts_with("running") {
        return Some(Duration::ZERO);
    }
    let mut words = text.split_whitespace();
    let call: u64 = words.next()?.parse().ok()?;
    let timeout = u64::from_str_radix(words.nth(2)?.strip_prefix("0x")?, 16).ok()?;
    if Some(call) == POLL {
        return u64::try_from(timeout as i32).ok().map(Duration::from_millis);
    }
    if call != PPOLL || timeout == 0 {
        return None;
    }
    let mut timespec = [[0; 8]; 2];
    File::open(format!("/proc/{pid}/mem")).ok()?.read_exact_at(timespec.as_flattened_mut(), timeout).ok()?;
    let [seconds, nanoseconds] = timespec.map(u64::from_ne_bytes);
    Duration::from_secs(seconds).checked_add(Duration::from_nanos(nanoseconds))
}
