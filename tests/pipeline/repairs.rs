use std::process::Command;

use crate::{
    common::{Project, python},
    run, script,
};

#[test]
fn the_demo_repairs_and_proves_four_scripts() {
    let project = Project::new();
    project.restring(&["demo"]).exits(0);
    let expected = ["TS1.qtp passed", "TS2.qtp repaired", "TS3.qtp repaired", "TS4.qtp repaired", "TS5.qtp repaired"];
    assert_eq!(project.statuses("restring-out"), expected);
    assert_eq!(project.read("restring-out/scripts/TS5.qtp"), script("TS5.qtp").replace("\"Character\"", "\"Role\""));
    assert!(project.read("restring-out/scripts/TS3.qtp").contains(r#"Dialog("Remove Member?").Button("Yes").Click"#));
    let events = project.json("restring-out/model.json")["events"].clone();
    assert!(events.as_array().unwrap().iter().any(|event| event["class"] == "Field" && event["name"] == "Role"));
}

#[test]
fn a_windows_file_is_patched_byte_for_byte_and_apply_leaves_nothing_to_do() {
    let project = Project::new();
    let windows = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    let (source, repaired) =
        (windows(&script("TS5.qtp")), windows(&script("TS5.qtp").replace("\"Character\"", "\"Role\"")));
    project.write("my suite/add.qtp", &source);
    run(&project, 2, &["--old-app", &python("demo/pms.py 1"), "--strict", "my suite"]).exits(4);
    assert_eq!(project.read("my suite/add.qtp"), source);

    let git = Command::new("git").args(["apply", "restring-out/repairs.patch"]).current_dir(project.path("")).status();
    assert!(git.unwrap().success());
    assert_eq!(project.read("my suite/add.qtp"), repaired);

    project.write("my suite/add.qtp", format!("{source}\r\n' edited"));
    project.restring(&["apply"]).exits(2).says("has changed since");
    project.write("my suite/add.qtp", &source);
    project.restring(&["apply", "--dry-run"]).exits(0).says("Would repair");
    assert_eq!(project.read("my suite/add.qtp"), source);
    project.restring(&["apply", "add.qtp"]).exits(0);
    assert_eq!(project.read("my suite/add.qtp"), repaired);

    run(&project, 2, &["--strict", "my suite"]).exits(0);
    assert_eq!(project.statuses("restring-out"), ["add.qtp passed"]);
    assert_eq!(project.read("restring-out/repairs.patch"), "");
}

#[test]
fn a_password_stands_only_in_the_copies_of_its_script() {
    let project = Project::new();
    let script = "Window(\"Vault\").Field(\"Key\").Set \"hunter2\"\nWindow(\"Vault\").Button(\"Enter\").Click\n";
    project.write(
        "suite/repaired.qtp",
        format!("{script}Window(\"Vault\").Label(\"Welcome\").CheckProperty \"exists\", True\n"),
    );
    project.write(
        "suite/stuck.qtp",
        format!("{script}Window(\"Vault\").Button(\"Enter\").CheckProperty \"name\", \"Enter\"\n"),
    );
    let traced = "from dogtail.config import config\nfrom dogtail.tree import root\n\nconfig.searchCutoffCount = 2\nwindow = root.application('login.py')\n\
        window.child('Key').text = 'hunter2'\nwindow.button('Enter').click()\nassert window.child('Welcome').showing\n";
    project.write("suite/traced.py", traced);
    let build = |button| python(&format!("tests/pipeline/login.py {button}"));
    let builds = ["--old-app", &build("Enter"), "--app", &build("Unlock")];
    let output = project.restring(&[&["run", "-vv", "--rip-budget=1", "--timeout=3", "suite"], &builds[..]].concat());
    assert!(!output.text.contains("hunter2"), "{}", output.text);
    let statuses = project.statuses("restring-out");
    assert!(statuses[0] == "repaired.qtp repaired" && !statuses[1].ends_with(" repaired"), "{statuses:?}");
    let grep = Command::new("grep").args(["-rl", "hunter2", "."]).current_dir(project.path("restring-out")).output();
    let mut holders: Vec<String> = String::from_utf8(grep.unwrap().stdout).unwrap().lines().map(Into::into).collect();
    holders.sort();
    let copies = ["./scripts/repaired.qtp", "./scripts/traced.py"];
    let patches = ["./patches/repaired.qtp.patch", "./patches/traced.py.patch", "./repairs.patch"];
    assert_eq!(holders, [&patches[..], &copies].concat());
}

#[test]
fn affected_only_skips_what_the_change_does_not_touch() {
    let project = Project::new();
    for name in ["TS1.qtp", "TS2.qtp"] {
        project.write(&format!("suite/{name}"), script(name));
    }
    let (old, new) = (python("demo/pms.py 1"), python("demo/pms.py 2"));
    project.restring(&["rip", "--app", &new, "--out", "ripped"]).exits(0);
    run(&project, 2, &["--old-app", &old, "--model", "ripped/model.json", "--affected-only", "suite"]).exits(0);
    assert_eq!(project.statuses("restring-out"), ["TS1.qtp skipped", "TS2.qtp repaired"]);
}
