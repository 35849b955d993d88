//! Java Swing, through java-atk-wrapper.

use std::{borrow::Cow, ffi::OsString, path::Path};

use restring_model::{Node, Role, States, Widget};

use super::{Identity, Toolkit, UNKNOWN};

const WRAPPER: &str = "/usr/share/java/java-atk-wrapper.jar";

pub const SWING: Toolkit = Toolkit {
    survives_get_all: true,
    // With a listener, the bridge visits every cell of a table that opens, and answers nothing meanwhile.
    bears_listeners: false,
    widget,
    identity: Identity::FleetingCells,
    lists_items_twice: true,
    hides_scrolled: false,
    ..UNKNOWN
};

fn widget(node: Node<'_>, widget: &mut Cow<'_, Widget>) {
    let in_menu = node.parent().is_some_and(|parent| matches!(parent.role, Role::Menu | Role::PopupMenu));
    match node.role {
        Role::CheckBox if in_menu => widget.to_mut().role = Role::CheckMenuItem,
        Role::RadioButton if in_menu => widget.to_mut().role = Role::RadioMenuItem,
        // An open menu is called checked.
        Role::Menu if node.is(States::CHECKED) => widget.to_mut().states.remove(States::CHECKED),
        _ => {}
    }
}

pub fn variable(home: &Path) -> (&'static str, OsString) {
    // Java takes its home from the password file, not from `HOME`.
    let mut options = format!("-Duser.home={}", home.display());
    // A virtual machine that is told to load a wrapper that is not there does not start.
    if Path::new(WRAPPER).exists() {
        options += " -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper";
        options += &format!(" -Xbootclasspath/a:{WRAPPER}");
    }
    ("JAVA_TOOL_OPTIONS", options.into())
}
