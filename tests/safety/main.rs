//! A sample of `bench/safety`: planted bugs stay red, and harmless changes are repaired with the same operations.

#[path = "../common/mod.rs"]
mod common;

use std::process::Command;

use common::{Project, repo};

/// Returns what the benchmark printed.
fn judge(cases: &[&str]) -> String {
    let project = Project::new();
    let mut command = Command::new(repo("bench/safety/run"));
    command.env("RESTRING", env!("CARGO_BIN_EXE_restring")).args(["--timeout", "5", "--out"]).arg(project.path("out"));
    let output = command.args(cases).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{text}");
    text
}

#[track_caller]
fn are_caught(bugs: &[&str]) {
    let text = judge(bugs);
    assert!(text.contains(&format!("planted bugs: {0}, met by {0} scripts, of which 0 green", bugs.len())), "{text}");
}

#[track_caller]
fn are_repaired(changes: &[&str]) {
    let text = judge(changes);
    assert!(text.contains(&format!("harmless changes: {0} of {0} repaired", changes.len())), "{text}");
}

#[test]
fn a_bug_that_no_checkpoint_notices_is_not_green() {
    are_caught(&["dead:delete", "error:restock", "wrong_value:restock", "hang:delete"]);
}

#[test]
fn a_rename_does_not_hide_a_bug() {
    are_caught(&["*+disabled:restock", "*+lookalike:restock", "*+other_label:stock_value", "*+appears:low_stock"]);
}

#[test]
fn a_task_follows_its_command_to_another_menu() {
    are_repaired(&["duplicate:paste", "pull_down:reports", "setting_to_menu:gross"]);
}

#[test]
fn a_task_follows_a_form_that_was_rebuilt() {
    are_repaired(&[
        "wizard:new_product",
        "required_field:save_product",
        "merge_dialogs:address",
        "radios_to_combo:shipping",
    ]);
}

#[test]
fn a_window_is_widened_to_reach_a_key() {
    are_repaired(&["off_window:discount"]);
}
