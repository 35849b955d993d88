use restring_model::FailureKind;

use crate::{failure, run, steps, suite};

#[tokio::test]
async fn a_script_follows_what_it_reads_and_stops_at_its_first_failure() {
    let text = r#"Set w = JavaWindow("title:=PMS")
w.JavaMenu("File").JavaMenu("Open Project").Select
If w.JavaDialog("None").JavaButton("OK").Exist(0) Then w.Close
w.JavaList("Project Members").Select "Chen Wei"
w.JavaButton("Remove Member").WaitProperty "enabled", 1, 30000
If w.JavaEdit("Name").GetROProperty("text") = "Apollo" Then Reporter.ReportEvent micFail, "Name", "taken"
w.Close"#;
    let trace = run(&suite(&[("a.mts", text)]).script, 1).await;
    assert_eq!(
        steps(&trace)[1..],
        [
            r#"3 Window("PMS").Dialog("None").Button("OK").GetROProperty "exists" = False"#,
            r#"4 Window("PMS").Table("Project Members").Select "Chen Wei""#,
            r#"5 Window("PMS").Button("Remove Member").GetROProperty "enabled" = True"#,
            r#"6 Window("PMS").Field("Name").GetROProperty "text" = Apollo"#,
        ]
    );
    assert_eq!(failure(&trace), Some((FailureKind::Checkpoint, 6)));
}

#[tokio::test]
async fn a_statement_that_cannot_be_run_is_never_skipped() {
    let text =
        "On Error Resume Next\nIf Window(\"PMS\").Exist Then\n  Set shell = CreateObject(\"WScript.Shell\")\nEnd If";
    assert_eq!(failure(&run(&suite(&[("a.mts", text)]).script, 1).await), Some((FailureKind::Script, 3)));
}
