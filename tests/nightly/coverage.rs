use restring_model::{
    RunResult,
    coverage::{FileLines, Lines},
};

use crate::{
    common::{Project, repo},
    suite::{self, program},
};

fn lines_of(project: &Project, file: &str) -> FileLines {
    let result: RunResult = serde_json::from_value(project.json("restring-out/result.json")).unwrap();
    let Lines(files) = result.coverage.unwrap().lines.unwrap();
    files.into_iter().find(|(path, _)| path.ends_with(file)).unwrap().1
}

fn number_of_line(source: &str, text: &str) -> String {
    (source.lines().position(|line| line.contains(text)).unwrap() + 1).to_string()
}

/// The rip clicks Down too, which must not count for the suite.
#[test]
fn gcov_counts_the_lines_that_scripts_run_and_a_threshold_fails_the_job() {
    let project = &Project::new();
    let source = std::fs::read_to_string(repo("tests/nightly/counter.c")).unwrap();
    project.write("build/counter.c", &source);
    let libraries = ["-l:libgtk-3.so.0", "-l:libgobject-2.0.so.0"];
    program(project, &[&["gcc", "--coverage", "build/counter.c", "-o", "build/counter"][..], &libraries].concat())
        .exits(0);
    project.write("up.qtp", r#"Window("Counter").Button("Up").Click"#);
    let lcov = r#"cp build/*.gcno "$GCOV_PREFIX$PWD/build" && lcov --quiet --capture --directory "$GCOV_PREFIX" --output-file -"#;
    let app = project.path("build/counter").display().to_string();
    let run = project.restring(&["run", "--app", &app, "--lcov", lcov, "--min-coverage", "lines=100", "up.qtp"]);
    run.exits(1).says("below the minimum of 100%");
    assert_eq!(project.statuses("restring-out"), ["up.qtp passed"]);
    assert_eq!(lines_of(project, "counter.c").uncovered.to_string(), number_of_line(&source, "count--"));
}

#[test]
fn coverage_py_counts_a_script_that_ends_inside_a_dialog() {
    let project = &suite::project(&[]);
    project.write("scripts/create.qtp", r#"Window("PMS").Menu("File").Menu("Create Project").Select"#);
    let app = format!(
        "/usr/bin/python3 -m coverage run --parallel-mode --include=*pms.py {} 1",
        project.path("build/pms.py").display()
    );
    let lcov = "/usr/bin/python3 -m coverage combine --quiet && /usr/bin/python3 -m coverage lcov --quiet -o -";
    project.restring(&["run", "--app", &app, "--lcov", lcov, "--min-coverage", "lines=50"]).exits(0).says(" lines");
    let uncovered = lines_of(project, "pms.py").uncovered.to_string();
    let is_listed =
        |text| uncovered.split([',', ' ', '-']).any(|line| line == number_of_line(&project.read("build/pms.py"), text));
    assert!(
        is_listed(r#"self.show_project("Apollo""#) && !is_listed(r#"Prompt(self, "Create Project""#),
        "{uncovered}"
    );
}
