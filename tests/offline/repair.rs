use serde_json::{Value, json};

use crate::{
    MODEL_WITHOUT_AN_ADDRESS, NEW_MODEL, OLD_MODEL,
    common::{Output, Project},
    pms, project_with, repaired,
};

const BROKEN: [&str; 4] = ["TS2.qtp", "TS3.qtp", "TS4.qtp", "TS5.qtp"];

fn results(project: &Project) -> Vec<Value> {
    project.json("restring-out/result.json")["scripts"].as_array().unwrap().clone()
}

/// Each script's decisions, as in `asked remap, reused remap`.
fn decisions(project: &Project) -> Vec<String> {
    let one = |repair: &Value| format!("{} {}", repair["decider"].as_str().unwrap(), repair["kind"].as_str().unwrap());
    let all =
        |script: &Value| script["repairs"].as_array().into_iter().flatten().map(one).collect::<Vec<_>>().join(", ");
    results(project).iter().map(all).collect()
}

fn asking(project: &Project) -> Vec<bool> {
    results(project).iter().map(|script| script.get("question").is_some()).collect()
}

fn answer(project: &Project, replies: Value) -> Output {
    project.write("answers.json", replies.to_string());
    project.restring(&["repair", "--answers", "answers.json", "scripts"])
}

fn best(script: &str) -> Value {
    json!({ "question": script, "answer": "1" })
}

#[track_caller]
fn assert_proposed(project: &Project) {
    for name in BROKEN {
        assert_eq!(project.read(&format!("restring-out/scripts/{name}")), repaired(project, name));
    }
    let statuses = ["TS1.qtp skipped".into()].into_iter().chain(BROKEN.map(|name| format!("{name} needs-review")));
    assert_eq!(project.statuses("restring-out"), statuses.collect::<Vec<String>>());
    assert_eq!(asking(project), [false; 5]);
}

#[test]
fn three_answers_repair_the_demo_and_the_next_run_proves_them() {
    let project = project_with(MODEL_WITHOUT_AN_ADDRESS);
    answer(&project, json!([best("TS2.qtp"), best("TS2.qtp"), best("TS3.qtp")]))
        .exits(4)
        .says("`restring run` proves it");
    let expected = [
        "",
        "asked remap, asked confirm-edge",
        "asked remap, found dominator",
        "reused remap, reused dominator, reused remap, reused confirm-edge",
        "reused remap, reused remap, reused confirm-edge",
    ];
    assert_eq!(decisions(&project), expected);
    assert_proposed(&project);
    let yes = &results(&project)[2]["repairs"][0];
    assert!(yes["old_step"].to_string().contains("Remove Member") && yes["new_step"].to_string().contains("Yes"));

    project.restring(&["repair", "scripts"]).exits(4);
    assert_proposed(&project);
    project.restring(&["apply"]);
    assert!(project.read("scripts/TS2.qtp").contains("Character"));

    project
        .restring(&["run", "--app", &pms(2), "--rip-budget", "0", "--timeout", "3", "--out", "proved", "scripts"])
        .exits(0);
    for name in BROKEN {
        assert_eq!(project.read(&format!("proved/scripts/{name}")), repaired(&project, name));
    }
}

#[test]
fn a_repaired_suite_needs_no_change() {
    let project = project_with(NEW_MODEL);
    answer(&project, json!([best("TS5.qtp"), best("TS3.qtp")])).exits(4);
    assert_proposed(&project);
    BROKEN.iter().for_each(|name| project.write(&format!("scripts/{name}"), repaired(&project, name)));
    project.restring(&["repair", "scripts"]).exits(0).says("5 skipped");
    assert_eq!(project.read("restring-out/repairs.patch"), "");
}

#[test]
fn review_answers_its_questions_and_an_undo_brings_one_back() {
    let project = project_with(NEW_MODEL);
    project.restring(&["repair", "scripts"]).exits(4).says("To answer 2 questions");
    project.write("answers.json", json!([best("TS2.qtp"), best("TS3.qtp")]).to_string());
    project.restring(&["review", "--answers", "answers.json"]).exits(0);
    project.restring(&["repair", "scripts"]).exits(4);
    assert_proposed(&project);
    answer(&project, json!([{ "question": "TS3.qtp", "answer": "undo" }])).exits(4);
    assert_eq!(asking(&project), [false, false, true, true, false]);
}

#[test]
fn a_baseline_gives_every_script_a_proposal() {
    let project = project_with(NEW_MODEL);
    project.write("old/model.json", OLD_MODEL);
    project.restring(&["repair", "--baseline", "old", "scripts"]).exits(4);
    for name in BROKEN {
        assert_eq!(project.read(&format!("restring-out/scripts/{name}")), repaired(&project, name));
    }
    assert!(project.read("restring-out/repairs.patch").contains("+++ b/scripts/TS3.qtp"));
}

#[test]
fn a_wrong_reply_keeps_nothing_and_a_spare_one_is_named() {
    let project = project_with(NEW_MODEL);
    let wrong = json!([best("TS2.qtp"), { "question": "TS3.qtp", "answer": "9" }]);
    answer(&project, wrong).exits(2).says("answers.json: reply 2: the answer \"9\" is none of");
    assert!(!project.path("restring-knowledge.jsonl").exists());
    let retire = json!({ "question": "TS3.qtp", "answer": "obsolete", "reason": "members stay" });
    answer(&project, json!([retire, best("TS9.qtp")])).exits(4).says("reply 2: not used");
    assert_eq!(results(&project)[3]["cause"], "retired: members stay");
}

#[test]
fn a_password_is_kept_in_the_script_alone() {
    let project = project_with(NEW_MODEL);
    project.write("scripts/TS2.qtp", project.read("scripts/TS2.qtp").replace("Character", "Password"));
    answer(&project, json!([best("TS2.qtp")])).exits(4);
    assert!(project.read("restring-out/scripts/TS2.qtp").contains("Field(\"Role\").Set \"Designer\""));
    for file in ["restring-knowledge.jsonl", "restring-out/result.json", "restring-out/review.json"] {
        assert!(!project.read(file).contains("Designer"), "{file}");
    }
}
