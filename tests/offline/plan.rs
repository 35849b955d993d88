use std::process::Command;

use serde_json::Value;

use crate::{
    NEW_MODEL, OLD_MODEL,
    common::{Project, repo},
    pms, project_with, repaired,
};

const TASKS: &str = r#"
[[task]]
name = "Replace a member"
start = ["do Open Project"]
goal = [
  "do Yes",
  'Window("PMS").Dialog("Add Member").Field("Name").Set "Elif Kaya"',
  "do finish member",
  'Window("PMS").Table("Project Members").CheckProperty "size", 4',
]
"#;

/// Each task's name and label, and whether each of its scripts passed.
fn pool(project: &Project) -> Vec<String> {
    let line = |task: &Value| {
        let passes = task["scripts"].as_array().unwrap().iter().map(|script| format!(" {}", script["passed"]));
        format!("{}: {}{}", task["name"].as_str().unwrap(), task["label"].as_str().unwrap(), passes.collect::<String>())
    };
    project.json("restring-out/plans/pool.json")["tasks"].as_array().unwrap().iter().map(line).collect()
}

fn prove(project: &Project, options: &[&str]) {
    project.restring(&[&["plan", "--prove", "--app", &pms(2)], options].concat()).exits(0);
}

#[test]
fn a_task_becomes_different_scripts_that_pass() {
    let project = project_with(NEW_MODEL);
    project.write("tasks.toml", TASKS);
    prove(&project, &["--tasks", "tasks.toml", "--count", "2"]);
    assert_eq!(pool(&project), ["Replace a member: new true true"]);
    let [first, second] = ["", ".2"].map(|n| project.read(&format!("restring-out/plans/replace-a-member{n}.qtp")));
    assert!(first != second && first.contains("Elif Kaya") && second.contains("Elif Kaya"), "{first}{second}");
}

#[test]
fn the_affected_scripts_are_replanned_and_pass() {
    let project = project_with(NEW_MODEL);
    project.write("old/model.json", OLD_MODEL);
    prove(&project, &["--baseline", "old", "scripts"]);
    let expected =
        ["TS1.qtp: continuing".into()].into_iter().chain((2..=5).map(|n| format!("TS{n}.qtp: continuing true")));
    assert_eq!(pool(&project), expected.collect::<Vec<String>>());
    assert_eq!(project.read("restring-out/plans/replanned/TS4.qtp"), repaired(&project, "TS4.qtp"));
}

#[test]
fn a_plan_that_fails_corrects_its_operator() {
    let mut model: Value = serde_json::from_str(NEW_MODEL).unwrap();
    let remove = model["events"].as_array_mut().unwrap().iter_mut().find(|event| event["name"] == "Remove Member");
    remove.unwrap().as_object_mut().unwrap().retain(|key, _| key != "gated" && key != "enabled_when");
    let project = project_with(&model.to_string());
    project.write("tasks.toml", "[[task]]\nname = 'ask'\nstart = ['do Open Project']\ngoal = ['open Remove Member?']");
    project.restring(&["plan", "--tasks", "tasks.toml"]).exits(0);
    assert!(!project.read("restring-out/plans/ask.qtp").contains("Table"));
    prove(&project, &["--tasks", "tasks.toml", "--timeout", "3"]);
    assert!(project.read("restring-out/plans/ask.qtp").contains("Table"));
}

#[test]
fn drafts_cover_the_events_that_the_suite_lacks() {
    let project = project_with(NEW_MODEL);
    project.restring(&["plan", "--drafts", "scripts"]).exits(0);
    let drafts = pool(&project);
    assert!(drafts.contains(&"Draft: Remove Member? > Yes: new null".into()), "{drafts:?}");
    assert!(!drafts.iter().any(|draft| draft.contains("Finish")), "{drafts:?}");
    project.restring(&["replay", "--app", &pms(2), "--out", "replayed", "restring-out/plans/drafts"]).exits(0);
}

#[test]
fn an_independent_planner_solves_the_pddl_in_as_many_steps_and_they_pass() {
    let project = project_with(NEW_MODEL);
    project.write("tasks.toml", TASKS);
    project.restring(&["plan", "--tasks", "tasks.toml", "--pddl"]).exits(0);
    let [domain, problem] =
        ["domain", "problem"].map(|part| format!("restring-out/plans/pddl/replace-a-member.{part}.pddl"));
    let mut pyperplan = Command::new(repo("target/venv/bin/python"));
    let solved = pyperplan
        .args(["-m", "pyperplan", "--search", "bfs", &domain, &problem])
        .current_dir(project.path(""))
        .output();
    assert!(solved.as_ref().is_ok_and(|output| output.status.success()), "run scripts/setup first: {solved:?}");

    let (domain, solution) = (project.read(&domain), project.read(&format!("{problem}.soln")));
    let statement = |action: &str| {
        let name = action.trim_matches(['(', ')']).split(' ').next().unwrap();
        domain.lines().find_map(|line| line.strip_prefix(&format!("  (:action {name} ; "))).unwrap()
    };
    let theirs: Vec<&str> = solution.lines().map(statement).collect();
    assert_eq!(theirs.len(), project.read("restring-out/plans/replace-a-member.qtp").matches("Window(").count());
    project.write("theirs.qtp", theirs.join("\n"));
    project.restring(&["replay", "--app", &pms(2), "--out", "replayed", "theirs.qtp"]).exits(0);
}

#[test]
fn a_person_adds_an_operator_in_a_file_saved_on_windows() {
    let project = project_with(NEW_MODEL);
    let operator = r#"
[[operator]]
event = 'Window("PMS").Button("Export").Click'
needs = ["Shown PMS > Add Member"]
effects = ["written members.csv"]

[[task]]
name = "../export"
goal = ["written members.csv"]
"#;
    project.write("tasks.toml", format!("\u{feff}{}", operator.replace('\n', "\r\n")));
    project.restring(&["plan", "--tasks", "tasks.toml"]).exits(0);
    let expected = "' ../export\nWindow(\"PMS\").Menu(\"File\").Menu(\"Open Project\").Select\nWindow(\"PMS\").Button(\"Export\").Click\n";
    assert_eq!(project.read("restring-out/plans/export.qtp"), expected);
}

#[test]
fn a_bad_task_is_refused_with_its_line_and_an_impossible_one_is_named() {
    let project = project_with(NEW_MODEL);
    let plan = |goal: &str| {
        project.write("tasks.toml", format!("[[task]]\nname = 'a'\ngoal = ['{goal}']"));
        project.restring(&["plan", "--tasks", "tasks.toml"])
    };
    plan("filled Name").exits(2).says("tasks.toml:3: \"Name\" fits 2 widgets");
    plan("do Print").exits(2).says("tasks.toml:3: the model has no fitting widget \"Print\"");
    plan("painted Name").exits(2).says("tasks.toml:3: \"painted Name\" is no fact");
    plan("Window(\"PMS\").Button(").exits(2).says("tasks.toml:3: ");
    plan("written a.txt").exits(4).says("no plan  a: the model has no way to `written a.txt`");
}
