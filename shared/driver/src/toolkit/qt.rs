//! Qt 5 and Qt 6.

use atspi::StateSet;
use restring_model::{Role, States};

use super::{Identity, Toolkit, UNKNOWN};

pub const VARIABLES: &[(&str, &str)] = &[("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"), ("QT_QPA_PLATFORM", "xcb")];

pub const QT: Toolkit = Toolkit {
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
