//! Nothing outlives the process that started it.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::Stdio,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};

use crate::{Fixture, rerun};

pub fn eventually(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never came true");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn is_alive(pid: i32) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

fn descendants(pid: i32) -> Vec<i32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists: String = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    let children = lists.split_whitespace().map(|child| child.parse().unwrap());
    children.flat_map(|child| [child].into_iter().chain(descendants(child))).collect()
}

#[tokio::test]
#[ignore = "the process that the next test kills"]
async fn host() {
    let mut fixture = Fixture::new();
    fixture.app.containment.no_sandbox = std::env::var_os("NO_SANDBOX").is_some();
    fixture.app.hooks.setup = Some("trap '' TERM; sleep 600 & setsid sh -c 'echo $$ >stray; exec sleep 600' &".into());
    let session = fixture.start().await;
    println!("\nhome {}", session.home().display());
    assert_eq!(std::io::stdin().lines().count(), 0);
}

#[test]
fn no_process_or_folder_is_left_after_any_signal() {
    for (signal, sandbox) in [(Signal::INT, true), (Signal::TERM, true), (Signal::KILL, true), (Signal::KILL, false)] {
        let installation = tempfile::tempdir().unwrap();
        let mut command = rerun(&std::env::current_exe().unwrap(), "signals::host");
        command.env("TMPDIR", installation.path()).envs((!sandbox).then_some(("NO_SANDBOX", "1")));
        let mut host = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(host.stdout.take().unwrap()).lines().map(Result::unwrap);
        let home = lines.find_map(|line| line.strip_prefix("home ").map(PathBuf::from)).unwrap();
        let mut family = descendants(host.id().cast_signed());
        if !sandbox {
            family.push(fs::read_to_string(home.join("stray")).unwrap().trim().parse().unwrap());
        }
        assert!(family.len() >= 7 && home.exists(), "{family:?}");

        kill_process(Pid::from_child(&host), signal).unwrap();
        host.wait().unwrap();
        eventually(|| !family.iter().any(|&pid| is_alive(pid)));
        assert!(!home.ancestors().nth(2).unwrap().exists());
    }
}
