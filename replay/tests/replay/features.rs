use restring_model::{Action, FailureKind};

use crate::{
    editing::{Wish, changed},
    failure, run, steps, suite,
};

const STEPS: &str = r#"import quick
from behave import step
from dogtail import rawinput
from dogtail.tree import root

def find(name, role):
    return root.application("pms").findChild(lambda node: name in node.name and node.roleName == role and node.showing)

@step('Left click "{name}" "{role}"')
def click(context, name, role):
    x, y, width, height = find(name, role).extents
    rawinput.click(x + width // 2, y + height // 2)
"#;

#[tokio::test]
async fn a_feature_is_traced_to_its_steps_and_its_examples() {
    let text = r#"Feature: Members
  Scenario Outline: Open the form
    * Left click "File" "menu"
    * Left click "Open Project" "menu item"
    * Left click "<button>" "push button"
    * Something that nobody wrote

    Examples:
      | button     |
      | Add Member |
"#;
    let suite = suite(&[("a.feature", text), ("steps/common.py", STEPS)]);
    let (script, trace) = (&suite.script, &run(&suite.script, 1).await);
    assert_eq!(steps(trace), [r#"4 W.Menu("File").Menu("Open Project").Select"#, r#"5 W.Button("Add Member").Click"#]);
    assert_eq!(failure(trace), Some((FailureKind::Script, 6)));

    assert_eq!(
        changed(script, trace, &[Wish::To("Open..."), Wish::To("Add \"one\""), Wish::Insert("Yes", Action::Click)])
            [3..],
        [
            r#"+    * Left click "Project" "menu""#,
            r#"+    * Left click "Recent" "menu""#,
            r#"+    * Left click "Open..." "menu item""#,
            r#"+    * Left click "Yes" "push button""#,
            r#"+      | r:Add \u0022one\u0022 |"#,
        ]
    );
}
