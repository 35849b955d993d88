//! Proposals written into traced scripts.

use restring_languages::{EditError, Script};
use restring_model::{Action, Change, PlacedStep, Record, Trace, sketch};

use crate::{run, suite};

/// The widgets of a build that the proposals ask for.
const NEW_BUILD: &str = "frame PMS
  menu Project
    menu Recent
      menu-item Open...
    menu-item Load
  toggle-button Invite
  push-button Add Member:
  push-button Add \"one\"
dialog New Member
  text | label=Role:
alert Sure?
  push-button Yes";

pub enum Wish {
    Keep,
    Drop,
    /// The same action on the new build's widget of this caption.
    To(&'static str),
    Insert(&'static str, Action),
}

pub fn edit(script: &Script, trace: &Trace, wishes: &[Wish]) -> Result<Script, EditError> {
    let (screen, mut seen): (_, Vec<Record>) = (sketch::screen(NEW_BUILD), Vec::new());
    let mut step_on = |caption: &str, action: &Action| {
        seen.push(sketch::record(&screen, caption, action.clone(), &screen));
        seen[seen.len() - 1].step.clone()
    };
    let mut old = trace
        .records
        .iter()
        .map(|record| PlacedStep { step: record.step.clone(), place: record.place.clone().unwrap() });
    let change = |wish: &Wish| match wish {
        Wish::Keep => Change::Keep(old.next().unwrap()),
        Wish::Drop => Change::Drop(old.next().unwrap()),
        Wish::Insert(caption, action) => Change::Insert(step_on(caption, action)),
        Wish::To(caption) => {
            old.next().map(|old| Change::Replace(old.clone(), step_on(caption, &old.step.action))).unwrap()
        }
    };
    let proposal: Vec<Change> = wishes.iter().map(change).collect();
    script.edit_seen(&proposal, &seen)
}

/// The lines that an edit removed and added, in all files.
pub fn changed(script: &Script, trace: &Trace, wishes: &[Wish]) -> Vec<String> {
    let edited = edit(script, trace, wishes).unwrap();
    let only_in = |sign: char, one: &Script, other: &Script| {
        let files = one.files().iter().zip(other.files());
        let lines = files
            .flat_map(|(one, other)| one.text.lines().filter(|line| !other.text.lines().any(|kept| kept == *line)));
        lines.map(|line| format!("{sign}{line}")).collect::<Vec<_>>()
    };
    [only_in('-', script, &edited), only_in('+', &edited, script)].concat()
}

#[tokio::test]
async fn a_flat_script_is_edited_where_its_strings_stand() {
    let text = "import quick, names
from dogtail.tree import root
app = root.application('pms')
app.menu('File').click()
app.menu('File').menuItem('Open Project').click()
add = app.child('Add Member', roleName='push button')
add.click()  # Why
dialog = app.dialog(names.TITLE)
dialog.childLabelled(names.LABELS['role']).text = 'Analyst'
assert dialog.childLabelled(names.LABELS['role']).text == 'Analyst'
";
    let names = "TITLE = \"Add Member\"\nLABELS = {'name': 'Name', 'role': r'Character'}\n";
    let suite = suite(&[("a.py", text), ("names.py", names)]);
    let (script, trace) = (&suite.script, &run(&suite.script, 1).await);
    use Wish::*;

    assert_eq!(
        changed(script, trace, &[Keep, To("Invite"), To("Role")])[3..],
        [
            "+add = app.child('Invite', roleName='toggle button')",
            "+TITLE = \"New Member\"",
            "+LABELS = {'name': 'Name', 'role': r'Role:'}"
        ]
    );
    assert_eq!(
        changed(
            script,
            trace,
            &[To("Open..."), Drop, Insert("Yes", Action::Click), Insert("PMS", Action::Key("ctrl+s".into()))]
        ),
        [
            "-app.menu('File').click()",
            "-app.menu('File').menuItem('Open Project').click()",
            "-add = app.child('Add Member', roleName='push button')",
            "-add.click()  # Why",
            "+app.menu('Project').click()",
            "+app.menu('Project').menu('Recent').click()",
            "+app.menu('Project').menu('Recent').menuItem('Open...').click()",
            "+# Why",
            "+app.child('Sure?', roleName='alert').button('Yes').click()",
            "+from dogtail import rawinput",
            "+rawinput.keyCombo('<Ctrl>s')",
        ]
    );
    assert_eq!(
        changed(script, trace, &[To("Load")])[2..],
        ["+app.menu('Project').click()", "+app.menu('Project').menuItem('Load').click()"]
    );
    assert_eq!(
        changed(script, trace, &[Keep, To("Add Member")])[1],
        "+add = app.child('Add Member:', roleName='push button')"
    );
    assert_eq!(edit(script, trace, &[Keep, Keep, Keep, Drop]).unwrap_err().line(), 10);
}

#[tokio::test]
async fn a_wrappers_arguments_are_edited_at_its_call_and_an_expected_value_never() {
    let text = "import quick, re
from dogtail.tree import Node, root

def find(self, name, role):
    pattern = re.compile(name)
    return self.findChild(lambda node: node.roleName == role and pattern.match(node.name))
Node.find = find

def choose(*path):
    for name in path:
        app.child(name).click()

def main():
    choose('File', 'Open Project')
    app.find('Add M', 'push button').click()
    TITLE = 'Add Member'
    assert app.dialog(TITLE).name == TITLE

app = root.application('pms')
main()
";
    let suite = suite(&[("a.py", text)]);
    let (script, trace) = (&suite.script, &run(&suite.script, 1).await);
    use Wish::*;

    assert_eq!(
        changed(script, trace, &[To("Open..."), To("Add \"one\""), Insert("Yes", Action::Click), To("New Member")])
            [3..],
        [
            "+    choose('Project', 'Recent', 'Open...')",
            "+    app.find('Add \"one\"', 'push button').click()",
            "+    app.find('Sure\\\\?', 'alert').find('Yes', 'push button').click()",
            "+    assert app.child('New Member', roleName='dialog').name == TITLE",
        ]
    );
}
