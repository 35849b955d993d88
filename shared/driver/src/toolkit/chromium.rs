//! Chromium and Electron.

use super::{Toolkit, UNKNOWN};

pub const VARIABLES: &[(&str, &str)] = &[("ACCESSIBILITY_ENABLED", "1")];

pub const CHROMIUM: Toolkit = Toolkit { survives_get_all: true, reads_directly: true, ..UNKNOWN };
