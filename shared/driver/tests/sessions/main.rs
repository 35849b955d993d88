//! Real sessions with a small GTK application.

mod containment;
mod faults;
mod hooks;
mod signals;
mod steps;

use std::{path::Path, process::Command, time::Duration};

use restring_driver::{App, Desktops, Patience, Session};
use restring_model::{FailureKind, Record};
use tempfile::TempDir;

/// For a step that should pass, however loaded the machine is.
const PATIENT: Patience = Patience::Full(Duration::from_secs(60));
/// For a step that should fail.
const BRISK: Patience = Patience::UntilQuiet { quiet: Duration::from_millis(100), at_most: Duration::from_secs(30) };

/// The application, installed in a folder that the sandbox would otherwise hide.
struct Fixture {
    app: App,
    desktops: Desktops,
    _folder: TempDir,
}

impl Fixture {
    fn new() -> Fixture {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("app.py");
        std::fs::write(&program, include_str!("app.py")).unwrap();
        let command = vec!["/usr/bin/python3".into(), text(&program)];
        Fixture { app: App { command, ..App::default() }, desktops: Desktops::new(2), _folder: folder }
    }

    async fn start(&self) -> Session {
        self.desktops.start(&self.app).await.unwrap()
    }
}

fn text(path: &Path) -> String {
    path.to_str().unwrap().into()
}

/// A statement that starts with a dot is about the main window.
async fn perform(session: &mut Session, statement: &str, patience: Patience) -> Record {
    let window = if statement.starts_with('.') { "Window(\"App\")" } else { "" };
    let step = restring_languages::parse_step(&format!("{window}{statement}")).unwrap();
    session.perform(&step, patience).await.unwrap()
}

async fn passes(session: &mut Session, statement: &str) -> Record {
    let record = perform(session, statement, PATIENT).await;
    assert_eq!(record.failure, None, "{statement}\n{:?}", record.before);
    record
}

async fn fails(session: &mut Session, statement: &str) -> FailureKind {
    perform(session, statement, BRISK).await.failure.unwrap_or_else(|| panic!("{statement} passed")).kind
}

/// Runs one test of this program in a process of its own.
fn rerun(program: &Path, test: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["--exact", test, "--include-ignored", "--nocapture"]);
    command
}
