//! `run`, `review` and `apply` on the real PMS application, and what bad input gets.

mod bad_input;
#[path = "../common/mod.rs"]
mod common;
mod repairs;
mod review;

use common::{Output, Project, python};

/// Runs `restring run` on a version of PMS. The time-out is generous, since only broken steps wait it out.
fn run(project: &Project, version: u32, more: &[&str]) -> Output {
    let app = python(&format!("demo/pms.py {version}"));
    project.restring(&[&["run", "--app", &app, "--rip-budget=0", "--timeout=4"], more].concat())
}

fn script(name: &str) -> String {
    std::fs::read_to_string(common::repo(&format!("demo/scripts/{name}"))).unwrap()
}
