use std::time::Duration;

use restring_driver::Patience;
use restring_model::{FailureKind, Signature};

use crate::{failure, replayer, replayer_of, run, run_with, steps, suite};

const OPEN: &str = "import quick
from dogtail.tree import root
app = root.application('pms')
app.menu('File').click()
app.menuItem('Open Project').click()
";

#[tokio::test]
async fn each_use_of_a_widget_is_a_step_that_the_driver_can_perform_again() {
    let text = "from dogtail import predicate, rawinput
table = app.findChild(lambda node: node.name == 'Project Members')
table.child('Chen Wei').click()
assert app.button('Remove Member').sensitive
assert not app.isChild('Nothing', roleName='label')
app.findChild(predicate.GenericPredicate(name='Add Member', roleName='push button')).click()
dialog = app.dialog('Add Member')
dialog.childLabelled('Character').text = 'Analyst'
dialog.child(label='Name').typeText('Farid')
assert dialog.childLabelled('Name').text == 'Farid'
dialog.button('Finish Member')
rawinput.pressKey('esc')
";
    let trace = run(&suite(&[("a.py", &format!("{OPEN}{text}"))]).script, 1).await;
    assert_eq!(
        steps(&trace),
        [
            r#"5 W.Menu("File").Menu("Open Project").Select"#,
            r#"8 W.Table("Project Members").Select "Chen Wei""#,
            r#"9 W.Button("Remove Member").GetROProperty "enabled" = True"#,
            r#"10 W.Label("Nothing").GetROProperty "exists" = False"#,
            r#"11 W.Button("Add Member").Click"#,
            r#"13 W.Dialog("Add Member").Field("Character").Set "Analyst""#,
            r#"14 W.Dialog("Add Member").Field("Name").Type "Farid""#,
            r#"15 W.Dialog("Add Member").Field("Name").GetROProperty "text" = Farid"#,
            r#"16 W.Dialog("Add Member").Button("Finish Member").GetROProperty "exists" = True"#,
            r#"17 W.Dialog("Add Member").Key "Escape""#,
        ]
    );
    assert!(trace.passed());

    let again = replayer(1);
    let mut session = again.desktops.start(&again.app).await.unwrap();
    for traced in &trace.records {
        let record = session.perform(&traced.step, Patience::Full(again.timeout)).await.unwrap();
        assert_eq!((&record.failure, &record.read), (&None, &traced.read), "{}", traced.step);
        assert_eq!(record.target().map(Signature::of), traced.target().map(Signature::of));
    }
}

#[tokio::test]
async fn a_widget_that_is_reached_from_a_look_up_is_read_as_itself() {
    let text = "import quick
from dogtail.tree import root
def chosen(combo):
    return combo.querySelection().getSelectedChild(0).name
def names(node):
    return [node.name, node.sensitive, *map(names, node.children)]
window = root.child(roleName='frame')
assert chosen(window.findChildren(lambda node: node.roleName == 'combo box')[0]) == 'Red'
assert window.childLabelled('Count:').queryText().getText(0, 1) == '0'
assert window.childLabelled('Volume:').queryValue().currentValue == 0
assert window.child('Right', roleName='panel')[0].sensitive
assert names(window.child('Left', roleName='panel'))
";
    let trace = run_with(replayer_of("fixtures/toolkits/gtk3.py", &[]), &suite(&[("a.py", text)]).script).await;
    assert_eq!(
        steps(&trace),
        [
            r#"8 W.ComboBox("index:=0").GetROProperty "value" = Red"#,
            r#"9 W.Field("Count").GetROProperty "text" = 0"#,
            r#"10 W.Slider("Volume").GetROProperty "value" = 0"#,
            r#"11 W.Panel("Right").Button("index:=0").GetROProperty "enabled" = True"#,
            r#"12 W.Panel("Left").GetROProperty "enabled" = True"#,
        ]
    );
    assert!(trace.passed());
}

#[tokio::test]
async fn a_failure_has_its_kind_and_its_line() {
    let cases = [
        ("assert app.childLabelled('Name').text == 'Gemini'", FailureKind::Checkpoint),
        ("app.button('Remove Member').click()", FailureKind::Disabled(1)),
        ("misspelt()", FailureKind::Script),
    ];
    for (statement, kind) in cases {
        let trace =
            run(&suite(&[("a.py", &format!("{OPEN}{statement}\napp.button('Add Member').click()"))]).script, 1).await;
        assert_eq!(failure(&trace), Some((kind, 6)), "{statement}");
    }
}

#[tokio::test]
async fn a_look_up_gives_up_at_the_time_out() {
    let text = format!("{OPEN}quick.config.searchCutoffCount = 10**9\napp.button('Gone').click()");
    let impatient = restring_replay::Replayer { timeout: Duration::from_millis(200), ..replayer(1) };
    let trace = run_with(impatient, &suite(&[("a.py", &text)]).script).await;
    assert_eq!(steps(&trace).last().unwrap(), r#"7 W.Button("Gone").Click"#);
    assert_eq!(failure(&trace), Some((FailureKind::Missing(1), 7)));
}

#[tokio::test]
async fn a_script_that_tests_nothing_does_not_pass() {
    let text = "import pytest\nimport dogtail\n@pytest.mark.skip\ndef test_later():\n    pass\n";
    assert_eq!(failure(&run(&suite(&[("test_a.py", text)]).script, 1).await), Some((FailureKind::Script, 0)));
}

#[tokio::test]
async fn a_pytest_suite_starts_the_build_under_test_by_its_own_name() {
    let conftest = "import subprocess, pytest, quick
from dogtail.tree import root
quick.config.searchCutoffCount = 10**6
@pytest.fixture
def app():
    process = subprocess.Popen(['pms.py'])
    yield root.application('pms')
    process.kill()
";
    let test = "def test_open(app):
    app.menuItem('Open Project').doActionNamed('click')
    assert app.child(roleName='table').child(roleName='table column header', name='Role').name == 'Character'
";
    let trace = run(&suite(&[("test_a.py", test), ("conftest.py", conftest)]).script, 2).await;
    assert_eq!(steps(&trace)[0], r#"2 W.Menu("File").Menu("Open Project").Select"#);
    assert_eq!(failure(&trace), Some((FailureKind::Checkpoint, 3)));
}
