//! Runs the commands of the README and the manual, each page's in order in a project of its own.

#[path = "../common/mod.rs"]
mod common;

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    process::{Command, Stdio},
};

use common::{Output, Project, repo};

/// These install, need a person or a container engine, or are this test run. The package and `record` have own tests.
const NOT_RUN: [&str; 7] =
    ["scripts/demo", "scripts/test", "scripts/setup", "sudo apt-get", "cargo install", "docker", "restring record"];
const WITH_COMMANDS: [&str; 8] = ["README", "install", "nightly", "planning", "python", "repair", "reports", "ripping"];

fn page(name: &str) -> String {
    fs::read_to_string(repo(&if name == "README" { "README.md".into() } else { format!("docs/{name}.md") })).unwrap()
}

fn blocks(page: &str, language: &str) -> Vec<String> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).map(String::from).collect()
}

fn commands(page: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for (position, part) in page.split("```").enumerate() {
        match part.strip_prefix("sh\n") {
            Some(block) => lines.extend(block.lines()),
            None if position % 2 == 0 => lines.extend(part.lines().filter_map(|line| line.strip_prefix("    "))),
            None => {}
        }
    }
    let is_run = |line: &&str| !NOT_RUN.iter().any(|start| line.starts_with(start));
    lines.into_iter().filter(is_run).map(String::from).collect()
}

/// The demo's application and scripts, under the names that the pages use.
fn project() -> Project {
    let project = Project::new();
    let source = fs::read_to_string(repo("demo/pms.py")).unwrap();
    let shop = source.replace("PMS", "Shop").replace("Open Project", "Store");
    let old = ["build-41/shop", "old/editor", "bin/myapp", "build/myapp"].map(|path| (path, 1, &source));
    let new = [("build-42/shop", 2, &source), ("new/editor", 2, &source), ("store/shop", 1, &shop)];
    for (path, version, source) in old.into_iter().chain(new) {
        project.write(path, format!("#!/usr/bin/python3\nimport sys\nsys.argv[1:] = ['{version}']\n{source}"));
        fs::set_permissions(project.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    symlink(env!("CARGO_BIN_EXE_restring"), project.path("bin/restring")).unwrap();
    project.copy("demo", "demo");
    project.copy("demo/scripts", "demo/scripts");
    project.write("tests/gui/add.qtp", project.read("demo/scripts/TS2.qtp"));
    project.write("restring.toml", "rip-budget = 0\ntimeout = 5\n");
    project
}

fn shell(project: &Project, line: &str) -> Output {
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let line = if line.contains("$I") { format!("for I in 1 2 3 4; do\n{line}\ndone") } else { line.into() };
    let mut command = Command::new("sh");
    command.args(["-ec", &line]).current_dir(project.path("")).stdin(Stdio::null());
    let mut output = Output::of(command.env("PATH", path).env("HOME", project.path("home")));
    output.text.insert_str(0, &format!("$ {line}\n"));
    output
}

#[track_caller]
fn follow(project: &Project, name: &str, exits: &[i32]) {
    let commands = commands(&page(name));
    assert_eq!(commands.len(), exits.len(), "{commands:#?}");
    for (command, &code) in commands.iter().zip(exits) {
        shell(project, command).exits(code);
    }
}

/// A project with the open question that the answers file of `repair.md` answers.
fn project_under_review() -> Project {
    let project = project();
    let settings = "app = 'store/shop'\nscripts = ['save.qtp']\nlcov = 'printf \"SF:a\\nDA:1,1\\nend_of_record\\n\"'\n";
    project.write("restring.toml", project.read("restring.toml") + settings);
    project.write("save.qtp", "Window(\"Shop\").Menu(\"File\").Menu(\"Save\").Select\n");
    project.write("answers.json", &blocks(&page("repair"), "json")[0]);
    shell(&project, "restring run").exits(4);
    project
}

#[test]
fn no_other_page_has_commands_and_every_configuration_is_known() {
    let project = project();
    for entry in fs::read_dir(repo("docs")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        let Some(name) = file.strip_suffix(".md") else { continue };
        assert!(WITH_COMMANDS.contains(&name) || commands(&page(name)).is_empty(), "{name}");
        for block in blocks(&page(name), "toml").iter().filter(|block| !block.starts_with("[[")) {
            project.write("example.toml", block);
            shell(&project, "restring doctor --config example.toml").exits(0);
        }
    }
}

#[test]
fn readme() {
    let project = project();
    follow(&project, "README", &[0, 0, 0]);
    assert!(project.read("tests/gui/add.qtp").contains("Role"));
}

#[test]
fn install() {
    let project = project();
    follow(&project, "install", &[0, 0, 0]);
    assert!(project.path("scripts/first.qtp").exists() && project.path("home/.local/share/man").exists());
}

#[test]
fn nightly() {
    let project = project();
    project.write("scripts/add.qtp", project.read("tests/gui/add.qtp"));
    symlink(repo("scripts/nightly"), project.path("scripts/nightly")).unwrap();
    let settings = "app = 'build/myapp'\nscripts = ['scripts']\nbudget = 1\n";
    project.write("restring.toml", project.read("restring.toml") + settings);
    follow(&project, "nightly", &[0, 0, 0, 0]);
    assert_eq!(project.statuses("restring-out"), ["add.qtp passed"]);
}

#[test]
fn planning() {
    let (project, text) = (project(), page("planning"));
    project.write("answers.json", &blocks(&text, "json")[0]);
    project.write("tasks.toml", &blocks(&text, "toml")[0]);
    shell(&project, "restring replay --app build-41/shop --out old-out tests/").exits(0);
    follow(&project, "planning", &[0, 4, 4, 0, 0, 0, 0]);
}

#[test]
fn python() {
    let project = project();
    fs::remove_dir_all(project.path("tests")).unwrap();
    let script = "from dogtail.tree import root\n\nroot.application('pms').menu('File').click()\n";
    project.write("tests/menu.py", script);
    follow(&project, "python", &[0]);
}

#[test]
fn repair() {
    let project = project_under_review();
    follow(&project, "repair", &[4, 0, 0, 0]);
    assert!(project.read("save.qtp").contains("Store"));
}

#[test]
fn reports() {
    follow(&project_under_review(), "reports", &[0, 1]);
}

#[test]
fn ripping() {
    let project = project();
    follow(&project, "ripping", &[0, 0, 0, 0, 0]);
    assert!(project.read("pms.svg").contains("Role"));
}
