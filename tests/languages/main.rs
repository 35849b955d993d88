//! Scripts in each language, repaired from the demo application's first version to its second.

#[path = "../common/mod.rs"]
mod common;

use common::{Output, Project, python, repo};

const QUICK: &str = "from dogtail.config import config
config.load({'actionDelay': 0, 'defaultDelay': 0, 'searchBackoffDuration': 0.05, 'searchCutoffCount': 5})
";
const QUICK_IN_DOGTAIL_2: &str = "from importlib.metadata import version
from dogtail.config import config
assert version('dogtail').startswith('2.')
config.action_delay = config.default_delay = 0
config.search_back_off_delay, config.search_cut_off_limit = 0.05, 5
";

fn run(project: &Project, options: &[&str]) -> Output {
    let (old, new) = (python("demo/pms.py 1"), python("demo/pms.py 2"));
    let run = ["run", "--old-app", &old, "--app", &new, "--rip-budget", "0", "--timeout", "3", "suite"];
    project.restring(&[&run[..], options].concat())
}

/// Repairs the first file, and gives the lines that the patch removes and adds.
fn repair(files: &[(&str, &str)], options: &[&str]) -> Vec<String> {
    let project = Project::new();
    files.iter().for_each(|(name, text)| project.write(&format!("suite/{name}"), text));
    run(&project, options).exits(0);
    assert_eq!(project.statuses("restring-out"), [format!("{} repaired", files[0].0)]);
    let is_change = |line: &&str| line.starts_with(['-', '+']) && !line.starts_with("---") && !line.starts_with("+++");
    project.read("restring-out/repairs.patch").lines().filter(is_change).map(String::from).collect()
}

#[test]
fn a_uft_script_is_repaired_in_its_data_table_and_at_its_calls() {
    let script = r##"ExecuteFile "Common.qfl"
With JavaWindow("title:=PMS")
  .JavaMenu("label:=File").JavaMenu("label:=Open Project").Select
  .JavaTable("Project Members").SelectRow "#0"
  Press "Remove Member"
  .JavaTable("Project Members").CheckProperty "rows", 3
  Press "Add Member"
  With .JavaDialog("title:=Add Member")
    .JavaEdit("attached text:=Name").Set "Farid" : .JavaEdit("attached text:=E-mail").Set "farid@example.org"
    .JavaEdit("attached text:=" & DataTable("Field")).Set DataTable("Text")
    .JavaButton("label:=Finish Member").Click
  End With
End With
"##;
    let library = "Sub Press(name)\n  JavaWindow(\"title:=PMS\").JavaButton(\"label:=\" & name).Click\nEnd Sub\n";
    let mut changes =
        repair(&[("a.mts", script), ("common.qfl", library), ("a.csv", "Field;Text\nCharacter;Analyst\n")], &[]);
    changes.sort();
    assert_eq!(
        changes,
        [
            r#"+  JavaWindow("title:=PMS").JavaDialog("title:=Remove Member\?").JavaButton("label:=Yes").Click"#,
            "+Role;Analyst",
            "-Character;Analyst",
        ]
    );
}

#[test]
fn a_pytest_file_is_repaired_in_its_constant_and_gains_a_confirmation() {
    let test = r#"from dogtail.tree import root

FIELD = "Character"


def test_replace_a_member():
    app = root.application("pms")
    app.menu("File").click()
    app.menuItem("Open Project").click()
    app.child("Chen Wei").click()
    app.button("Remove Member").click()
    app.button("Add Member").click()
    dialog = app.dialog("Add Member")
    dialog.childLabelled("Name").text = "Farid"
    dialog.childLabelled("E-mail").text = "farid@example.org"
    field = dialog.childLabelled(FIELD)
    field.text = "Analyst"
    assert field.text == "Analyst"
    dialog.button("Finish Member").click()
"#;
    let changes = [
        r#"-FIELD = "Character""#,
        r#"+FIELD = "Role""#,
        r#"+    app.child("Remove Member?", roleName="dialog").button("Yes").click()"#,
    ];
    assert_eq!(repair(&[("test_members.py", test), ("conftest.py", QUICK)], &[]), changes);

    let with_dogtail_2 = shell_words::join([&repo("target/venv/bin/python"), "-m", "pytest"]);
    let files = [("test_members.py", test), ("conftest.py", QUICK_IN_DOGTAIL_2)];
    assert_eq!(repair(&files, &["--script-command", &with_dogtail_2]), changes);
}

#[test]
fn a_feature_is_repaired_in_its_examples_and_gains_a_confirmation() {
    let steps = r#"from behave import step
from dogtail.tree import root

@step('Left click "{name}" "{role}"')
def click(context, name, role):
    root.child(name, roleName=role, showingOnly=True).click()

@step('Fill "{label}" with "{text}"')
def fill(context, label, text):
    root.child(roleName="dialog").childLabelled(label).text = text
"#;
    let feature = r#"Feature: Members
  Scenario Outline: Replace one
    * Left click "File" "menu"
    * Left click "Open Project" "menu item"
    * Left click "Chen Wei" "table cell"
    * Left click "Remove Member" "push button"
    * Left click "Add Member" "push button"
    * Fill "E-mail" with "farid@example.org"
    * Fill "<field>" with "Analyst"
    * Fill "Name" with "Farid"
    * Left click "Finish Member" "push button"

    Examples:
      | field |
      | Character |
"#;
    assert_eq!(
        repair(&[("members.feature", feature), ("steps/common.py", steps), ("environment.py", QUICK)], &[]),
        [r#"+    * Left click "Yes" "push button""#, "-      | Character |", "+      | Role |"]
    );
}

#[test]
fn a_name_that_is_an_expected_value_too_is_left_to_a_person() {
    let helper = r#"from dogtail.tree import root

def fill(label):
    root.child("Open Project").doActionNamed("click")
    root.child("Add Member").click()
    dialog = root.child(roleName="dialog")
    dialog.childLabelled("Name").text = "Farid"
    dialog.childLabelled("E-mail").text = "farid@example.org"
    field = dialog.childLabelled(label)
    field.text = "Analyst"
    assert field.labeler.name == label
    dialog.button("Finish Member").click()
"#;
    let steps =
        "from behave import step\nimport quick, form\nstep('Fill \"{label}\"')(lambda _, label: form.fill(label))\n";
    let files = [
        ("call.py", "import quick, form\nform.fill('Character')\n"),
        ("step.feature", "Feature: A\n  Scenario: B\n    * Fill \"Character\"\n"),
        (
            "test_rows.py",
            "import pytest, quick, form\n@pytest.mark.parametrize('label', ['Character'])\ndef test(label):\n    form.fill(label)\n",
        ),
    ];
    let project = Project::new();
    for (name, text) in files.iter().chain(&[("form.py", helper), ("quick.py", QUICK), ("steps/all.py", steps)]) {
        project.write(&format!("suite/{name}"), text);
    }
    run(&project, &[]).exits(4);
    assert_eq!(project.statuses("restring-out"), files.map(|(name, _)| format!("{name} needs-review")));
    assert_eq!(project.read("restring-out/repairs.patch"), "");
}
