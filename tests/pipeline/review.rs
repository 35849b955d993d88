use serde_json::json;

use crate::{
    common::{Output, Project, python},
    run, script,
};

fn answer(project: &Project, replies: serde_json::Value) -> Output {
    project.write("answers.json", replies.to_string());
    project.restring(&["review", "--answers", "answers.json"])
}

#[test]
fn with_no_baseline_one_answer_frees_every_script_and_can_be_undone() {
    let project = Project::new();
    for name in ["TS2.qtp", "TS5.qtp"] {
        project.write(&format!("suite/{name}"), script(name));
    }
    run(&project, 2, &["suite"]).exits(4);
    let scripts = project.json("restring-out/result.json")["scripts"].clone();
    let question = &scripts[0]["question"];
    assert_eq!(question["id"], scripts[1]["question"]["id"]);
    project.restring(&["review"]).exits(4).says("Field(\"Character\")").says("after: ");

    let answers = question["answers"].as_array().unwrap();
    let role = answers.iter().find(|answer| answer["steps"].to_string().contains("Role")).unwrap();
    answer(&project, json!([{"question": "TS2.qtp", "answer": "99"}])).exits(2).says("reply 1");
    answer(&project, json!([{"question": question["id"], "answer": role["key"]}])).exits(0);
    assert_eq!(project.statuses("restring-out"), ["TS2.qtp repaired", "TS5.qtp repaired"]);
    assert!(project.read("restring-knowledge.jsonl").contains(r#"Field(\"Role\")"#));

    answer(&project, json!([{"question": question["id"], "answer": "undo"}])).exits(4);
    assert_eq!(project.statuses("restring-out"), ["TS2.qtp needs-review", "TS5.qtp needs-review"]);
}

#[test]
fn a_rejected_repair_does_not_return_and_a_known_bug_is_skipped() {
    let project = Project::new();
    project.write("TS2.qtp", script("TS2.qtp"));
    run(&project, 2, &["--old-app", &python("demo/pms.py 1"), "TS2.qtp"]).exits(0);
    answer(&project, json!([{"question": "TS2.qtp", "answer": "reject"}])).exits(4);
    assert!(
        !project.json("restring-out/result.json")["scripts"][0]["question"]["answers"].to_string().contains("Role")
    );
    answer(&project, json!([{"question": "TS2.qtp", "answer": "bug", "reason": "the field was lost"}])).exits(0);
    assert_eq!(project.statuses("restring-out"), ["TS2.qtp skipped"]);
}

#[test]
fn only_a_person_changes_an_expected_value() {
    let project = Project::new();
    let text = |rows| format!("{}Window(\"PMS\").Table(\"Project Members\").CheckProperty \"size\", {rows}\n", OPEN);
    project.write("size.qtp", text(5));
    run(&project, 2, &["size.qtp"]).exits(1);
    answer(&project, json!([{"question": "size.qtp", "answer": "1"}])).exits(0);
    assert_eq!(project.read("restring-out/scripts/size.qtp"), text(4));
}

const OPEN: &str = "Window(\"PMS\").Menu(\"File\").Menu(\"Open Project\").Select\n";

#[test]
fn a_failed_checkpoint_can_be_answered_with_a_step_further_up() {
    let project = Project::new();
    let select = "Window(\"PMS\").Table(\"Project Members\").SelectRow #1";
    let check = "Window(\"PMS\").Button(\"Remove Member\").CheckProperty \"enabled\", True\n";
    let rename = "Window(\"PMS\").Field(\"Name\").Set \"Gemini\"\n";
    project.write("remove.qtp", format!("{OPEN}{rename}{check}"));
    run(&project, 2, &["remove.qtp"]).exits(1);
    answer(&project, json!([{"question": "remove.qtp", "answer": "steps", "steps": [select], "after_line": 1}]))
        .exits(0);
    assert_eq!(project.read("restring-out/scripts/remove.qtp"), format!("{OPEN}{select}\n{rename}{check}"));
}
