//! Chromium and Electron.

use std::time::Duration;

use restring_model::Role;

use super::{Silence, Toolkit, UNKNOWN};

pub const VARIABLES: &[(&str, &str)] = &[("ACCESSIBILITY_ENABLED", "1")];

pub const CHROMIUM: Toolkit = Toolkit {
    survives_get_all: true,
    reads_directly: true,
    silence: |role| if role == Role::ComboBox { Silence::All } else { Silence::None },
    states: |_, _, _| {},
    is_browser: true,
    // A page reports the new places of its elements at most every 500 ms.
    lag: Duration::from_millis(520),
    ..UNKNOWN
};
