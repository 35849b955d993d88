//! Qt 5 and Qt 6.

use atspi::StateSet;
use restring_model::{Class, Role, States};

use super::{Identity, Silence, Toolkit, UNKNOWN};

pub const VARIABLES: &[(&str, &str)] = &[("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"), ("QT_QPA_PLATFORM", "xcb")];

pub const QT: Toolkit = Toolkit {
    silence,
    states,
    identity: Identity::Reused,
    clips: |node| node.role != Role::PageTab,
    hides_scrolled: false,
    hides_modality: true,
    hides_popups: true,
    tree_keys: ["plus", "minus"],
    ..UNKNOWN
};

fn states(role: Role, _: StateSet, states: &mut States) {
    // Before 6.5 the current tab is only called focused.
    if role == Role::PageTab && states.contains(States::FOCUSED) {
        states.insert(States::SELECTED);
    }
}

/// Tabs, rows and items are no widgets to Qt, and a widget that is deleted says nothing.
fn silence(role: Role) -> Silence {
    match role.class() {
        Class::Table | Class::Tab | Class::ComboBox => Silence::All,
        Class::Field | Class::Slider => Silence::Value,
        _ if matches!(role, Role::StatusBar | Role::PageTabList | Role::PopupMenu) => Silence::All,
        Class::Panel if !role.is_item() && !matches!(role, Role::Separator | Role::ScrollBar | Role::ColumnHeader) => {
            Silence::Children
        }
        _ => Silence::None,
    }
}
