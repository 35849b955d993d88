use std::process::Command;

use crate::{
    common::{Output, Project, python},
    run, script,
};

fn project() -> Project {
    let project = Project::new();
    project.write("scripts/TS1.qtp", script("TS1.qtp"));
    project
}

#[test]
fn a_syntax_error_shows_its_line_with_a_caret_and_the_other_scripts_run() {
    let project = project();
    project.write("scripts/bad.qtp", "' fine\nWindow(\"PMS\").Button(\"Add).Click\n");
    run(&project, 1, &["scripts"]).exits(2).says("bad.qtp:2").says("^");
    assert_eq!(project.statuses("restring-out"), ["TS1.qtp passed", "bad.qtp error"]);
}

#[test]
fn a_missing_application_is_bad_usage_and_one_that_exits_fails_with_its_stderr() {
    let project = project();
    for command in ["run", "replay"] {
        project.restring(&[command, "--app", "no-such-program", "scripts"]).exits(2).says("no-such-program");
        project
            .restring(&[command, "--app", "sh -c 'echo no licence >&2; exit 7'", "scripts"])
            .exits(1)
            .says("no licence");
        assert_eq!(project.statuses("restring-out"), ["TS1.qtp failed"]);
    }
}

#[test]
fn doctor_and_any_other_command_name_the_same_lack() {
    let project = project();
    let complaint = |arguments: &[&str]| {
        let output = project.command(arguments).env("PATH", project.path("nothing")).output().unwrap();
        assert_eq!(output.status.code(), Some(3));
        String::from_utf8(output.stderr).unwrap()
    };
    let doctor = complaint(&["doctor"]);
    assert!(doctor.contains("xvfb") && doctor.contains("apt-get install"), "{doctor}");
    assert!(complaint(&["run", "--app", "/bin/true", "scripts"]).contains(&doctor));
}

#[test]
fn two_scripts_of_one_name_and_results_over_the_sources_are_refused() {
    let project = project();
    project.write("other/TS1.qtp", script("TS1.qtp"));
    run(&project, 1, &["scripts", "other"]).exits(2).says("would both be named");
    run(&project, 1, &["--out", ".", "scripts"]).exits(2).says("written over it");
}

#[test]
fn the_configuration_is_read_as_people_save_it_and_its_faults_have_a_line() {
    let project = project();
    project.write(
        "restring.toml",
        "\u{feff}App = \"no-such-program\"\r\n\r\nscripts = [\"scripts\"]\r\nrip_budget = 0\r\n",
    );
    project.restring(&["run"]).exits(2).says("no-such-program");
    project.restring(&["run", "--app", "nor-this-one"]).exits(2).says("nor-this-one");
    project.write("restring.toml", "app = \"a\"\njobs = \"many\"\n");
    project.restring(&["run", "scripts"]).exits(2).says("restring.toml:2: invalid value 'many'");
    project.write("restring.toml", "app = \"a\"\n\njbos = 2\n");
    project.restring(&["run", "scripts"]).exits(2).says("restring.toml:3: `jbos` is no option");
}

#[test]
fn a_damaged_or_newer_baseline_is_refused() {
    let project = project();
    for (content, cause) in [("{\"format\": 1, \"scri", "EOF"), ("{\"format\": 2}", "needs a newer Restring")] {
        project.write("old/result.json", content);
        run(&project, 1, &["--baseline", "old", "scripts"]).exits(2).says("old/result.json").says(cause);
    }
}

#[test]
fn a_machine_without_namespaces_is_refused_and_the_option_that_it_names_works() {
    let (project, app) = (project(), python("demo/pms.py 1"));
    let confined = |more: &[&str]| {
        let mut command = Command::new("bwrap");
        command.args(["--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--dev-bind", "/", "/"]);
        command.args([env!("CARGO_BIN_EXE_restring"), "replay", "--app", &app, "scripts/TS1.qtp"]).args(more);
        Output::of(command.current_dir(project.path("")))
    };
    confined(&[]).exits(3).says("--no-sandbox");
    confined(&["--no-sandbox"]).exits(0);
}
