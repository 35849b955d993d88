//! `restring demo`: the whole pipeline on PMS, a small project manager in two versions.

use std::{num::NonZeroUsize, process::Command};

use clap::{Args, Parser};

use super::run::Run;
use crate::{
    error::{Error, Exit, Result},
    options::OutOption,
    store,
};

const PYTHON: &str = "/usr/bin/python3";
const APPLICATION: &str = include_str!("../../demo/pms.py");
const SCRIPTS: [&str; 5] = [
    include_str!("../../demo/scripts/TS1.qtp"),
    include_str!("../../demo/scripts/TS2.qtp"),
    include_str!("../../demo/scripts/TS3.qtp"),
    include_str!("../../demo/scripts/TS4.qtp"),
    include_str!("../../demo/scripts/TS5.qtp"),
];

#[derive(Args)]
pub struct Demo {
    #[command(flatten)]
    out: OutOption,

    /// How many copies run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Run the application with all of your rights, where namespaces are unavailable
    #[arg(long)]
    no_sandbox: bool,
}

#[derive(Parser)]
struct Line {
    #[command(flatten)]
    run: Run,
}

/// What the demo needs beyond Restring's own needs, if the machine lacks it.
pub fn lack() -> Option<&'static str> {
    let probe = Command::new(PYTHON).args(["-c", "import gi; gi.require_version('Gtk', '3.0')"]).output();
    let has_gtk = probe.is_ok_and(|probe| probe.status.success());
    (!has_gtk).then_some("The demo needs Python's GTK 3 bindings. Install them with:\n    sudo apt-get install python3-gi gir1.2-gtk-3.0")
}

impl Demo {
    pub async fn run(self) -> Result<Exit> {
        lack().map_or(Ok(()), |lack| Err(Error::Machine(lack.into())))?;
        // The sources stay beside the results, so that the patch has something to apply to.
        let folder = self.out.out.join("demo");
        let (application, scripts) = (folder.join("pms.py"), folder.join("scripts"));
        store::write(&application, APPLICATION)?;
        for (number, script) in (1..).zip(SCRIPTS) {
            store::write(&scripts.join(format!("TS{number}.qtp")), script)?;
        }
        let version = |number: &str| shell_words::join([PYTHON, &application.to_string_lossy(), number]);
        eprintln!("PMS 2 renames the field Character to Role, and asks before it removes a member.");
        let words = [
            "restring",
            "--old-app",
            &version("1"),
            "--app",
            &version("2"),
            "--timeout=3",
            "--rip-budget=3",
            "--",
            &scripts.to_string_lossy(),
        ];
        let mut run = Line::parse_from(words).run;
        (run.replay.out, run.replay.app.start.jobs) = (self.out, self.jobs);
        run.replay.app.start.no_sandbox = self.no_sandbox;
        run.run().await
    }
}
