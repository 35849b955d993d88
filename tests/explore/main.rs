//! `rip`, `diff`, `inspect` and `export`, on applications whose events are known by construction.

#[path = "../common/mod.rs"]
mod common;

use std::{collections::BTreeSet, process::Command};

use common::{Project, python, repo};
use restring_model::graph::{Event, Model};
use serde_json::Value;

/// Each event's window, class and name.
fn listed(events: &Value) -> BTreeSet<[String; 3]> {
    let row = |event: &Value| ["window", "class", "name"].map(|key| event[key].as_str().unwrap().to_owned());
    events.as_array().unwrap().iter().map(row).collect()
}

fn model(project: &Project, out: &str) -> Model {
    serde_json::from_value(project.json(&format!("{out}/model.json"))).unwrap()
}

fn named<'a>(model: &'a Model, logical_name: &str) -> &'a Event {
    model.events().find(|event| event.logical_name == logical_name).unwrap_or_else(|| panic!("no {logical_name}"))
}

fn finds_the_whole_library(toolkit: &str) {
    let project = Project::new();
    let app = python(&format!("tests/explore/apps/{toolkit}.py library"));
    project.restring(&["rip", "--app", &app, "--out", "out"]).exits(1).says("out/crashes/1.qtp reproduces it");

    let known =
        Command::new("/usr/bin/python3").args(["-B", &repo("tests/explore/apps/layout.py"), "library"]).output();
    let known = listed(&serde_json::from_slice(&known.unwrap().stdout).unwrap());
    let found = listed(&project.json("out/model.json")["events"]);
    assert_eq!(known.difference(&found).collect::<Vec<_>>(), Vec::<&[String; 3]>::new());

    let crash = project.read("out/crashes/1.qtp");
    let steps: Vec<&str> = crash.lines().filter(|line| line.starts_with("Window")).collect();
    // Either mouse button selects the row that the crash needs.
    assert!(steps.len() == 2 && steps[0].starts_with(r#"Window("Library").Table("Books")."#), "{steps:?}");
    assert_eq!(steps[1], r#"Window("Library").Menu("Tools").Menu("More").Menu("Rebuild").Select"#);
    project.restring(&["replay", "--app", &app, "--out", "again", "out/crashes/1.qtp"]).exits(1).says("status 70");
}

#[test]
fn every_event_is_found_in_gtk() {
    finds_the_whole_library("gtk3");
}

#[test]
fn every_event_is_found_in_qt() {
    finds_the_whole_library("qt");
}

#[test]
fn two_versions_of_pms_are_ripped_and_compared() {
    let project = Project::new();
    for version in ["1", "2"] {
        project.restring(&["rip", "--app", &python(&format!("demo/pms.py {version}")), "--out", version]).exits(0);
    }
    let new = model(&project, "2");
    let fired: BTreeSet<&str> =
        new.events().filter(|e| e.fired && !e.class.is_window()).map(|e| &*e.logical_name).collect();
    let in_window =
        |window: &'static str, names: &'static str| names.split(", ").map(move |name| format!("{window} > {name}"));
    let expected: BTreeSet<String> = in_window("PMS", "File, File > Create Project, File > Open Project, Name")
        .chain(in_window("PMS", "Project Members, Add Member, Remove Member"))
        .chain(in_window("Create Project", "Title, Description, Cancel, Finish Project"))
        .chain(in_window("Add Member", "Name, Role, E-mail, Cancel, Finish Member"))
        .chain(in_window("Remove Member?", "Yes, Cancel"))
        .collect();
    assert_eq!(fired, expected.iter().map(String::as_str).collect());
    let remove = named(&new, "PMS > Remove Member");
    assert_eq!(new.dominator(named(&new, "Remove Member? > Yes").id), Some(remove.id));
    assert!(remove.requires().iter().any(|fact| new.explain(fact) == r#""PMS > Project Members" is selected"#));
    assert!(new.is_explored("PMS"));

    project.copy("demo/scripts", "scripts");
    let line = project.read("scripts/TS2.qtp").lines().position(|line| line.contains("(\"Character\")")).unwrap() + 1;
    let changes = project.restring(&["diff", "1", "2/model.json", "scripts"]).exits(0);
    let changes = changes.says(&format!("Field Add Member > Character  ->  \"Role\"\n      scripts/TS2.qtp:{line}\n"));
    let changes = changes.says("than before (1)\n  Button PMS > Remove Member\n").says("Button Remove Member? > Yes");
    assert!(!changes.text.contains("Removed"), "{}", changes.text);

    project.restring(&["export", "2", "map.SVG", "pms.efg"]).exits(0);
    assert!(project.read("map.SVG").contains("Finish Member") && project.read("pms.efg").contains("<EFG>"));
    project.restring(&["export", "2", "a.dot", "map.pdf"]).exits(2).says("map.pdf: the name must end in");
    assert!(!project.path("a.dot").exists());
}

#[test]
fn a_spent_budget_removes_nothing_and_the_rip_resumes() {
    let project = Project::new();
    let app = python("demo/pms.py 1");
    project.restring(&["rip", "--app", &app, "--out", "part", "--budget", "0"]).exits(0).says("--resume");
    project
        .restring(&["rip", "--app", &app, "--out", "scripted", "--budget", "0", &repo("demo/scripts/TS2.qtp")])
        .exits(0);
    assert!(named(&model(&project, "scripted"), "Add Member > Finish Member").fired);
    project.restring(&["diff", "scripted", "part"]).exits(0).says("No event changed.").says("did not explore");

    project.restring(&["rip", "--app", &app, "--out", "scripted", "--resume", "--ignore", "Remove.*"]).exits(0);
    let resumed = model(&project, "scripted");
    assert!(named(&resumed, "Create Project > Finish Project").fired && !named(&resumed, "PMS > Remove Member").fired);
}

#[test]
fn inspect_gives_locators_and_a_picture() {
    let project = Project::new();
    let open = r#"Window("PMS").Menu("File").Menu("Open Project").Select"#;
    let shown = project.restring(&["inspect", "--app", &python("demo/pms.py 1"), "--step", open]).exits(0);
    shown.says(r#"Window("PMS").Table("Project Members")   ' size 4"#).says(r#".Button("Remove Member")   ' disabled"#);
    assert!(std::fs::read(project.path("restring-out/inspect.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn bad_input_is_refused() {
    let project = Project::new();
    project.write("newer.json", r#"{"format": 2}"#);
    project.restring(&["diff", "newer.json", "newer.json"]).exits(2).says("newer.json: format 2");
    project.restring(&["rip", "--app", "true", "--ignore", "("]).exits(2).says("not a regular expression");
    project.restring(&["rip", "--app", "no-such-program"]).exits(2).says("no-such-program");
    assert!(!project.path("restring-out/model.json").exists());
}
