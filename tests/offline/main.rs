//! `restring repair` and `restring plan`, on the demo application.
//!
//! A rip's order varies, and with it the routes and values in its model, so the models are kept in `models/`. Each is
//! the `model.json` of `restring rip --app "/usr/bin/python3 demo/pms.py VERSION"`: the old one with `demo/scripts`,
//! and the one without an address with `--value E-mail=nobody`.

mod bad_files;
#[path = "../common/mod.rs"]
mod common;
mod plan;
mod repair;

use common::{Project, python};

const OLD_MODEL: &str = include_str!("models/pms-1.json");
const NEW_MODEL: &str = include_str!("models/pms-2.json");
const MODEL_WITHOUT_AN_ADDRESS: &str = include_str!("models/pms-2-without-an-address.json");

fn pms(version: u32) -> String {
    python(&format!("demo/pms.py {version}"))
}

/// A project with the demo's scripts in `scripts/`, and this model where a rip leaves it.
fn project_with(model: &str) -> Project {
    let project = Project::new();
    project.copy("demo/scripts", "scripts");
    project.write("restring-out/model.json", model);
    project
}

/// One of the demo's scripts, as it should be for version 2.
fn repaired(project: &Project, name: &str) -> String {
    let yes = "Remove Member\").Click\nWindow(\"PMS\").Dialog(\"Remove Member?\").Button(\"Yes\").Click\n";
    project
        .read(&format!("scripts/{name}"))
        .replace("Remove Member\").Click\n", yes)
        .replace("\"Character\"", "\"Role\"")
}
