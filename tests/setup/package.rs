use std::process::Command;

use crate::common::{Project, repo};

#[track_caller]
fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_package_declares_what_it_needs_and_brings_its_manual() {
    let project = Project::new();
    let mut script = Command::new(repo("scripts/package"));
    let package = stdout(script.arg(project.path("")).env("RESTRING", env!("CARGO_BIN_EXE_restring")));
    let dpkg = |arguments: &[&str]| stdout(Command::new("dpkg-deb").args(arguments).current_dir(project.path("")));

    let depends = dpkg(&["--field", package.trim(), "Depends"]);
    let names: Vec<&str> = depends.split(',').filter_map(|entry| entry.split_whitespace().next()).collect();
    for needed in ["libc6", "xvfb", "at-spi2-core", "bubblewrap", "python3-gi"] {
        assert!(names.contains(&needed), "{needed} is not in {depends}");
    }

    dpkg(&["--extract", package.trim(), "root"]);
    let page = stdout(Command::new("zcat").arg(project.path("root/usr/share/man/man1/restring-run.1.gz")));
    assert!(page.contains(r"\-\-baseline"));
    let complete = r#". root/usr/share/bash-completion/completions/restring
        COMP_WORDS=(restring run --basel) COMP_CWORD=2; _restring restring --basel run; echo "${COMPREPLY[@]}""#;
    assert_eq!(stdout(Command::new("bash").args(["-c", complete]).current_dir(project.path(""))), "--baseline\n");
}
