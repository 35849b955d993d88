//! The demo's application and scripts, in builds of the tests' own making.

use std::process::Command;

use serde_json::Value;

use crate::common::{Output, Project, repo};

/// Replaces the first text in the application's source with the second.
pub type Edit = (&'static str, &'static str);

pub const ROLE: Edit = (r#""Character" if version == 1"#, r#""Role" if version == 1"#);
pub const CONFIRMATION: Edit = ("if self.version == 1:", "if False:");
pub const MEMBER_IS_LOST: Edit = ("self.members.append([field.get_text() for field in fields])", "pass");

/// A project with these of the demo's scripts, and a `restring.toml`. To save time, a run rips only if told to.
pub fn project(scripts: &[&str]) -> Project {
    let project = Project::new();
    for name in scripts {
        project
            .write(&format!("scripts/{name}.qtp"), std::fs::read(repo(&format!("demo/scripts/{name}.qtp"))).unwrap());
    }
    let app = format!("/usr/bin/python3 {} 1", project.path("build/pms.py").display());
    project.write("restring.toml", format!("app = {app:?}\nscripts = [\"scripts\"]\nrip-budget = 0\n"));
    build(&project, &[]);
    project
}

/// Puts a new build where the last one was, as a nightly job does.
pub fn build(project: &Project, edits: &[Edit]) {
    let mut source = std::fs::read_to_string(repo("demo/pms.py")).unwrap();
    for (old, new) in edits {
        assert!(source.contains(old), "demo/pms.py no longer holds {old:?}");
        source = source.replace(old, new);
    }
    project.write("build/pms.py", source);
}

/// Runs another program in the project, with `RESTRING` set.
pub fn program(project: &Project, words: &[&str]) -> Output {
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).current_dir(project.path("")).env("RESTRING", env!("CARGO_BIN_EXE_restring"));
    let output = command.env("RESTRING_NIGHTS", "3").output().unwrap();
    Output {
        code: output.status.code(),
        text: String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
    }
}

/// One field of each script's result.
pub fn column(project: &Project, out: &str, field: &str) -> Value {
    let result = project.json(&format!("{out}/result.json"));
    result["scripts"].as_array().unwrap().iter().map(|script| script[field].clone()).collect()
}

#[track_caller]
pub fn assert_fits_schemas(project: &Project, out: &str) {
    for name in ["result", "model"] {
        let (file, schema) = (format!("{out}/{name}.json"), repo(&format!("schemas/{name}.schema.json")));
        program(project, &["/usr/bin/python3", "-m", "jsonschema", "--instance", &file, &schema]).exits(0);
    }
}
