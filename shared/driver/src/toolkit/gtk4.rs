//! GTK 4, with or without libadwaita.

use atspi::{State, StateSet};
use restring_model::{Class, Role, States};

use super::{Placing, Toolkit, UNKNOWN};

/// Software OpenGL takes up to ten times as long to start.
pub const VARIABLES: &[(&str, &str)] = &[("GTK_A11Y", "atspi"), ("GSK_RENDERER", "cairo")];

/// Before 4.10.
pub const EARLY: Toolkit = Toolkit {
    survives_get_all: true,
    changes_silently: |role| matches!(role.class(), Class::Field | Class::ComboBox | Class::Slider | Class::Table),
    states,
    placing: Placing::InWindow,
    grabs_focus: false,
    tree_keys: ["plus", "minus"],
    ..UNKNOWN
};

pub const LATER: Toolkit = Toolkit { placing: Placing::Roughly, ..EARLY };

fn states(_: Role, reported: StateSet, states: &mut States) {
    if reported.contains(State::Visible) {
        states.insert(States::SHOWING);
    }
}
