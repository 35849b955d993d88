use std::{
    collections::BTreeMap,
    fs,
    path::PathBuf,
    process::Stdio,
    time::{Duration, Instant},
};

use serde_json::json;

use crate::{
    common::Project,
    suite::{self, ROLE, column, program},
};

const AGAIN: [&str; 5] = ["run", "--baseline", "out", "--out", "out"];

fn files(project: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(project.path("out")).into_iter().map(|entry| entry.unwrap().into_path());
    entries.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[track_caller]
fn assert_whole(project: &Project, earlier: &BTreeMap<PathBuf, Vec<u8>>) {
    let now = files(project);
    let harmed: Vec<_> =
        earlier.iter().filter(|(path, bytes)| now.get(*path) != Some(bytes)).map(|(path, _)| path).collect();
    assert!(harmed.is_empty(), "{harmed:?}");
}

#[test]
fn a_second_run_a_kill_and_a_full_disk_leave_the_last_night_whole() {
    let project = &suite::project(&["TS2"]);
    project.restring(&["run", "--out", "out"]).exits(0);
    let earlier = files(project);
    suite::build(project, &[ROLE]);

    // The first run stays in its set-up until it is killed.
    project.write("signals/.keep", "");
    let (signals, begun) = (project.path("signals").display().to_string(), project.path("signals/begun"));
    let stall = format!("touch '{}'; sleep 600", begun.display());
    let mut first = project.command(&[&AGAIN[..], &["--share", &signals, "--setup", &stall]].concat());
    let mut first = first.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(120);
    while !begun.exists() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(20));
    }
    let second = project.restring(&AGAIN);
    first.kill().unwrap();
    first.wait().unwrap();
    second.exits(2).says("another");
    assert_whole(project, &earlier);

    // The folder's own file system has room for what is there, and for no more.
    let on_full_disk = r#"mv out saved && mkdir out && mount -t tmpfs -o size=4m tmpfs out && cp -a saved/. out
        cat /dev/zero >out/filler 2>/dev/null
        "$RESTRING" "$@"; status=$?
        rm -r saved out/filler && cp -a out saved; exit $status"#;
    let unshare = ["unshare", "--map-root-user", "--mount", "sh", "-c", on_full_disk, "sh"];
    program(project, &[&unshare[..], &AGAIN].concat()).exits(3).says("No space left");
    fs::rename(project.path("saved"), project.path("out")).unwrap();
    assert_whole(project, &earlier);

    project.restring(&AGAIN).exits(0);
    assert_eq!(project.statuses("out"), ["TS2.qtp repaired"]);
}

#[test]
fn a_script_that_needs_a_retry_is_flaky_and_is_not_edited() {
    let project = &suite::project(&[]);
    let steps = "Window(\"PMS\").Menu(\"File\").Menu(\"Open Project\").Select\nWindow(\"PMS\").Field(\"Name\").CheckProperty \"text\", \"Apollo\"\n";
    project.write("scripts/open.qtp", steps);
    project.restring(&["run", "--out", "out"]).exits(0);

    // The first project that this build opens has the wrong name.
    let once = r#""Apollo" if os.path.exists(os.environ["ONCE"]) else os.mkdir(os.environ["ONCE"]) or "Wrong""#;
    suite::build(project, &[(r#""Apollo""#, once), ("import re", "import os, re")]);
    project.write("state/.keep", "");
    let state = project.path("state").display().to_string();
    let options = ["--share", &state, "--env", &format!("ONCE={state}/opened")];
    project.restring(&[&AGAIN[..], &options].concat()).exits(0).says("(flaky)");
    assert_eq!(["status", "flaky"].map(|field| column(project, "out", field)), [json!(["passed"]), json!([true])]);
    assert_eq!(project.read("out/repairs.patch"), "");
    assert_eq!(project.json("out/result.json")["coverage"]["before"]["checkpoints"]["timing"], 1);
}

#[test]
fn a_search_that_stumbles_where_the_first_replay_did_not_is_made_again() {
    let project = &suite::project(&["TS2"]);
    project.restring(&["run", "--out", "out"]).exits(0);

    // The second time that any start opens the project, the window goes dead.
    let opens = r#"self.show_project("Apollo", SAMPLE_MEMBERS)"#;
    let counts = r#"self.show_project("Apollo", SAMPLE_MEMBERS)
        earlier = len(os.listdir(os.environ["STATE"]))
        os.mkdir(f"{os.environ['STATE']}/{earlier}")
        self.get_child().set_sensitive(earlier != 1)"#;
    suite::build(project, &[ROLE, (opens, counts), ("import re", "import os, re")]);
    fs::create_dir(project.path("state")).unwrap();
    let state = project.path("state").display().to_string();
    let options = ["--share", &state, "--env", &format!("STATE={state}"), "--timeout", "3"];
    project.restring(&[&AGAIN[..], &options].concat()).exits(0);
    assert_eq!(["status", "flaky"].map(|field| column(project, "out", field)), [json!(["repaired"]), json!([true])]);
}
