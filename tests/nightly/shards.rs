use serde_json::json;

use crate::suite::{self, CONFIRMATION, ROLE, column};

#[test]
fn shards_merged_equal_one_run() {
    let project = &suite::project(&["TS1", "TS2", "TS3"]);
    project.restring(&["run", "--out", "last"]).exits(0);
    suite::build(project, &[ROLE, CONFIRMATION]);
    project.restring(&["rip", "--out", "rip"]).exits(0);
    let run =
        |more: &[&str]| project.restring(&[&["run", "--baseline", "last", "--model", "rip/model.json"], more].concat());
    run(&["--out", "whole"]).exits(0);
    // With four shards for three scripts, one is empty.
    let shards = ["1", "2", "3", "4"];
    for shard in shards {
        run(&["--shard", &format!("{shard}/4"), "--out", shard]).exits(0);
    }

    project.restring(&["merge", "--out", "merged", "1", "2", "4"]).exits(2).says("3");
    project.restring(&["merge", "--out", "merged", "1", "2", "2", "4"]).exits(2);
    assert!(!project.path("merged/result.json").exists());
    project.restring(&["merge", "--out", "merged", "4", "2", "1", "3"]).exits(0);

    assert_eq!(column(project, "merged", "status"), json!(["passed", "repaired", "repaired"]));
    for field in ["name", "status", "diff", "edited", "pending_nights"] {
        assert_eq!(column(project, "merged", field), column(project, "whole", field), "{field}");
    }
    for file in ["repairs.patch", "scripts/TS2.qtp", "scripts/TS3.qtp"] {
        assert_eq!(project.read(&format!("merged/{file}")), project.read(&format!("whole/{file}")));
    }
    assert_eq!(project.json("merged/result.json")["coverage"], project.json("whole/result.json")["coverage"]);
    assert!(project.read("merged/report.html").contains("data:image/png"));

    // The merged folder is the next night's baseline.
    project.restring(&["run", "--baseline", "merged", "--model", "rip/model.json", "--out", "merged"]).exits(0);
    assert_eq!(column(project, "merged", "pending_nights"), json!([0, 1, 1]));
}
