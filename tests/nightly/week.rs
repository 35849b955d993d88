use serde_json::json;

use crate::{
    common::{Output, Project, repo},
    suite::{self, CONFIRMATION, Edit, MEMBER_IS_LOST, ROLE, column, program},
};

fn night(project: &Project, edits: &[Edit]) -> Output {
    suite::build(project, edits);
    program(project, &[&repo("scripts/nightly"), "out"])
}

/// The scripts that the patch changes.
fn patched(project: &Project) -> Vec<String> {
    let patch = project.read("out/repairs.patch");
    patch.lines().filter_map(|line| line.strip_prefix("+++ b/scripts/")).map(String::from).collect()
}

#[test]
fn a_week_of_builds() {
    let project = &suite::project(&["TS1", "TS3", "TS5"]);
    let statuses = || column(project, "out", "status");
    let source = project.read("scripts/TS5.qtp");
    project.write("out/notes.txt", "mine");

    // The first night makes the baseline, and on the second nothing has changed.
    for _ in 0..2 {
        night(project, &[]).exits(0);
        assert_eq!(statuses(), json!(["passed", "passed", "passed"]));
        assert!(patched(project).is_empty());
    }

    suite::build(project, &[ROLE]);
    program(project, &[&repo("scripts/nightly"), "out", "--rip-budget", "5"]).exits(0).says("restring apply --out out");
    assert_eq!(statuses(), json!(["passed", "passed", "repaired"]));
    assert_eq!(patched(project), ["TS5.qtp"]);
    assert!(project.read("out/report.html").contains("<mark>Role</mark>"));
    let coverage = &project.json("out/result.json")["coverage"];
    let events = |when: &str| coverage[when]["events"]["covered"].as_u64().unwrap();
    assert_eq!(["old", "before", "after"].map(events), [12, 9, 12]);

    // A second change, with the first patch still unapplied.
    night(project, &[ROLE, CONFIRMATION]).exits(0);
    assert_eq!(statuses(), json!(["passed", "repaired", "repaired"]));
    assert_eq!(column(project, "out", "pending_nights"), json!([0, 0, 1]));
    assert_eq!(patched(project), ["TS3.qtp", "TS5.qtp"]);
    assert!(project.read("out/summary.md").contains("pending for 1 night"));

    // A bug, behind the pending repair.
    night(project, &[ROLE, CONFIRMATION, MEMBER_IS_LOST]).exits(1);
    assert_eq!(statuses(), json!(["passed", "repaired", "failed"]));
    assert_eq!(patched(project), ["TS3.qtp"]);
    assert!(!project.path("out/scripts/TS5.qtp").exists());
    assert!(project.read("out/junit.xml").contains(r#"tests="3" failures="1" errors="0""#));
    assert!(project.read("out/report.html").contains("<h1>1 script needs attention</h1>"));
    suite::assert_fits_schemas(project, "out");

    // Its fix. The script's baseline has outlasted the bad night.
    night(project, &[ROLE, CONFIRMATION]).exits(0);
    assert_eq!(statuses(), json!(["passed", "repaired", "repaired"]));
    assert_eq!(column(project, "out", "pending_nights")[1], 2);
    assert_eq!(project.read("scripts/TS5.qtp"), source);

    // The patch is applied, one script is edited and one is added.
    program(project, &["git", "apply", "out/repairs.patch"]).exits(0);
    assert_eq!(project.read("scripts/TS5.qtp"), source.replace("Character", "Role"));
    project.write("scripts/TS1.qtp", project.read("scripts/TS1.qtp").replace("Gemini", "Vostok"));
    project.write("scripts/TS6.qtp", r#"Window("PMS").Menu("File").Menu("Open Project").Select"#);
    night(project, &[ROLE, CONFIRMATION]).exits(0);
    assert_eq!(statuses(), json!(["passed", "passed", "passed", "passed"]));
    assert!(patched(project).is_empty());

    assert_eq!(project.read("out/notes.txt"), "mine");
    let kept = std::fs::read_dir(project.path("out/nights")).unwrap().map(|night| night.unwrap().path());
    assert_eq!(kept.filter(|night| night.join("report.html").exists()).count(), 3);
}

/// No checkpoint of the script sees this bug: only the baseline's effects do, on the second night as on the first.
#[test]
fn a_bug_never_becomes_the_norm() {
    let project = &suite::project(&["TS2"]);
    night(project, &[]).exits(0);
    for _ in 0..2 {
        night(project, &[MEMBER_IS_LOST]).exits(1).says("failed        TS2.qtp:7");
    }
}

#[test]
fn a_version_number_causes_no_work() {
    let project = &suite::project(&[]);
    let script = r#"Window("PMS " & Environment("version")).Menu("File").Menu("Open Project").Select
        Window("PMS " & Environment("version")).Field("Name").CheckProperty "text", "Apollo " & Environment("version")"#;
    project.write("scripts/title.qtp", script);
    let builds = [
        ("version=1.0", [(r#"title="PMS""#, r#"title="PMS 1.0""#), ("Apollo", "Apollo 1.0"), ("Tester", "Build abc")]),
        ("version=1.1", [(r#"title="PMS""#, r#"title="PMS 1.1""#), ("Apollo", "Apollo 1.1"), ("Tester", "Build fed")]),
    ];
    for (variable, edits) in builds {
        suite::build(project, &edits);
        program(project, &[&repo("scripts/nightly"), "out", "--var", variable, "--mask", "Build [a-f]+"]).exits(0);
        assert_eq!(project.statuses("out"), ["title.qtp passed"]);
    }
}
