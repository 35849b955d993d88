//! Damaged files are refused with their name, line and cause, and nothing is lost.

use std::{fs, process::Command};

use serde_json::{Value, json};

use crate::{
    NEW_MODEL,
    common::{Output, Project},
    project_with,
};

const RESULT: &str = "restring-out/result.json";

fn edit(project: &Project, file: &str, change: impl FnOnce(&mut Value)) {
    let mut value = project.json(file);
    change(&mut value);
    project.write(file, value.to_string());
}

/// The results of a run's only shard, in which these many scripts were repaired.
fn shard(scripts: usize) -> Project {
    let project = project_with(NEW_MODEL);
    for number in 0..scripts {
        project.write(&format!("own/{number}.qtp"), "Window(\"PMS\").Menu(\"file\").Menu(\"open project\").Select\n");
    }
    project.restring(&["repair", "own"]).exits(4);
    edit(&project, RESULT, |result| {
        result["shard"] = json!([1, 1]);
        result["scripts"].as_array_mut().unwrap().iter_mut().for_each(|script| script["status"] = json!("repaired"));
    });
    project
}

#[test]
fn a_written_file_is_refused_in_one_short_line() {
    let repair = ["repair", "scripts"];
    let answers = ["repair", "--answers", "a.json", "scripts"];
    let plan = ["plan", "--tasks", "t.toml"];
    let (config, knowledge) = ("restring.toml", "restring-knowledge.jsonl");
    let entry = |rest: &str| {
        format!(
            r#"{{"format": 1, "about": "step", "step": "Window(\"A\").Click", "kind": "remap", "by": "person", {rest}}}"#
        )
    };
    let cases: [(&[&str], &str, String, &str); 15] = [
        (&repair, config, format!("\nvar = {}", "[".repeat(100_000)), "restring.toml:2: "),
        (&repair, config, " ".repeat(5 << 20), "restring.toml: the file is larger than the limit of 4 MiB"),
        (&repair, config, "out = [[\"a\"]]".into(), "restring.toml:1: a list or table holds only plain values"),
        (&repair, config, "out = \"a\"\nOut = \"b\"".into(), "`out` is given twice"),
        (&plan, "t.toml", String::new(), "t.toml: it holds no [[task]]"),
        (&plan, "t.toml", "\nformat = 2\n[[job]]".into(), "t.toml:2: format 2 needs a newer Restring"),
        (&plan, "t.toml", "[[task]]\nname = \"a\"\ngoal = [\"do".into(), "t.toml:3: "),
        (&answers, "a.json", format!("[\n{{\"{}\": 1}}]", "x".repeat(100_000)), "at line 2"),
        (&answers, "a.json", "[{\"\\u001b[2J\": 1}]".into(), "a.json: unknown field `\\u{1b}[2J`"),
        (&repair, knowledge, "\n{\"format\": 1, \"ab".into(), "jsonl:2: EOF while parsing a string at column"),
        (&repair, knowledge, entry(r#""at": 1, "stpes": []"#), "jsonl:1: unknown field `stpes`"),
        (&repair, knowledge, entry(&format!(r#""at": {}"#, u64::MAX)), "jsonl:1: `at` is no time"),
        (&repair, knowledge, entry(r#""at": 1, "also_replaces": 99999"#), "jsonl:1: `also_replaces` is more than"),
        (&repair, knowledge, "[".repeat(2 << 20), "jsonl:1: the line is longer than the limit of 1 MiB"),
        (&repair, "restring-out/model.json", "{\"format\": 0}".into(), "model.json: there is no format 0"),
    ];
    for (command, file, content, cause) in cases {
        let project = project_with(NEW_MODEL);
        project.write(file, content);
        let Output { text, .. } = project.restring(command).exits(2).says(cause);
        assert!(text.len() < 600 && text.lines().count() == 1, "{text}");
    }
}

#[test]
fn a_model_that_contradicts_itself_is_refused() {
    let own_id = serde_json::from_str::<Value>(NEW_MODEL).unwrap()["events"][0]["id"].clone();
    for (key, value, cause) in [("menu", own_id, "lies in itself"), ("route", json!(9999), "route 9999 is missing")] {
        let project = project_with(NEW_MODEL);
        edit(&project, "restring-out/model.json", |model| model["events"][0][key] = value);
        project.restring(&["export", "restring-out", "a.svg"]).exits(2).says("model.json: ").says(cause);
    }
}

#[test]
fn a_shard_that_lost_a_verdict_or_a_file_is_not_merged() {
    let merge = |project: Project| project.restring(&["merge", "--out", "merged", "restring-out"]);
    merge(shard(2)).exits(0);
    let damages: [(fn(&mut Value), _); 3] = [
        (|result| drop(result["scripts"].as_array_mut().unwrap().pop()), "lacks a script"),
        (|result| result["scripts"][1] = result["scripts"][0].clone(), "listed twice"),
        (|result| result["shard"] = json!([5, 0]), "no shard 5/0"),
    ];
    for (damage, cause) in damages {
        let project = shard(2);
        edit(&project, RESULT, damage);
        merge(project).exits(2).says(cause);
    }
    for file in ["scripts/1.qtp", "model.json", "review.json"] {
        let project = shard(2);
        fs::remove_file(project.path("restring-out").join(file)).unwrap();
        merge(project).exits(2).says(file);
    }
}

#[test]
fn a_repair_that_was_cut_short_replaces_no_source() {
    let project = shard(2);
    let source = project.read("own/0.qtp");
    project.write("restring-out/scripts/1.qtp", "Window(");
    project.restring(&["apply"]).exits(2).says("scripts/1.qtp: it is not the text that was proved");
    assert_eq!([project.read("own/0.qtp"), project.read("own/1.qtp")], [source.clone(), source]);
}

#[test]
fn more_repairs_are_applied_than_files_may_be_open() {
    let project = shard(50);
    let permissions = || project.path("own/49.qtp").metadata().unwrap().permissions();
    let (before, mut limited) = (permissions(), Command::new("sh"));
    limited.args(["-c", "ulimit -n 40 && exec \"$0\" apply", env!("CARGO_BIN_EXE_restring")]);
    Output::of(limited.current_dir(project.path(""))).exits(0);
    assert!(project.read("own/49.qtp").contains("Open Project"));
    assert_eq!(permissions(), before);
}

#[test]
fn an_offline_repair_keeps_the_baselines_of_a_run() {
    let (project, baseline) = (shard(1), "baseline/scripts/0.qtp.json");
    project.write(&format!("restring-out/{baseline}"), "recorded");
    edit(&project, "restring-out/review.json", |notes| notes["scripts"]["0.qtp"]["files"] = json!([baseline]));
    edit(&project, "restring-out/.restring/written.json", |written| {
        written["files"].as_array_mut().unwrap().push(json!(baseline))
    });
    project.restring(&["repair", "own"]).exits(4);
    assert_eq!(project.read(&format!("restring-out/{baseline}")), "recorded");
}
