//! Scripts in each language, run on the demo application.

mod dogtail;
mod editing;
mod features;
mod uft;

use std::{fs, path::Path, time::Duration};

use restring_driver::{App, Desktops};
use restring_languages::{LoadOptions, Script};
use restring_model::{FailureKind, Trace};
use restring_replay::{ReplayOptions, Replayer};
use tempfile::TempDir;

/// dogtail waits a second after each action by default, which the tracer's own settling makes needless.
const QUICK: &str = "from dogtail.config import config
config.load({'actionDelay': 0, 'defaultDelay': 0, 'typingDelay': 0, 'searchBackoffDuration': 0.05})
";

struct Suite {
    _folder: TempDir,
    script: Script,
}

/// The first file is the script. Each may import `quick`.
fn suite(files: &[(&str, &str)]) -> Suite {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().chain(&[("quick.py", QUICK)]) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let script = Script::load(&folder.path().join(files[0].0), &LoadOptions::default()).unwrap();
    Suite { _folder: folder, script }
}

fn replayer(version: u8) -> Replayer {
    replayer_of("demo/pms.py", &[version.to_string()])
}

fn replayer_of(program: &str, arguments: &[String]) -> Replayer {
    let program = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(program);
    let command = [&["/usr/bin/python3".into(), program.display().to_string()], arguments].concat();
    let app = App { command, ..App::default() };
    let (timeout, options) = (Duration::from_secs(30), ReplayOptions::default());
    Replayer { desktops: Desktops::new(1), app, timeout, camera: None, options }
}

async fn run_with(replayer: Replayer, script: &Script) -> Trace {
    let trace = replayer.run(script).await.unwrap();
    replayer.desktops.shut_down().await;
    trace
}

async fn run(script: &Script, version: u8) -> Trace {
    run_with(replayer(version), script).await
}

/// Each step after its line, with what it read.
fn steps(trace: &Trace) -> Vec<String> {
    let lines = trace.records.iter().map(|record| {
        let place = record.place.as_ref().unwrap();
        let line = place.callers.first().unwrap_or(&place.statement).line;
        let read = record.read.as_ref().map_or(String::new(), |read| format!(" = {read}"));
        format!("{line} {}{read}", record.step.to_string().replace("Window(\"index:=0\")", "W"))
    });
    lines.collect()
}

fn failure(trace: &Trace) -> Option<(FailureKind, u32)> {
    trace.failure().map(|(failure, place)| (failure.kind.clone(), place.map_or(0, |place| place.statement.line)))
}
