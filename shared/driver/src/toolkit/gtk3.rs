//! GTK 3, and GTK 2 through the same bridge.

use restring_model::{Class, Role};

use super::{Toolkit, UNKNOWN};

pub const VARIABLES: &[(&str, &str)] = &[
    ("GSETTINGS_BACKEND", "keyfile"),
    ("GDK_BACKEND", "x11"),
    ("GTK_USE_PORTAL", "0"),
    ("GIO_USE_VFS", "local"),
    // Scroll bars that fade in and out would come and go between screens.
    ("GTK_OVERLAY_SCROLLING", "0"),
];

pub const GTK3: Toolkit = Toolkit {
    survives_get_all: true,
    reads_directly: true,
    changes_silently: |role| role == Role::StatusBar || matches!(role.class(), Class::ComboBox | Class::Slider),
    tree_keys: ["plus", "minus"],
    ..UNKNOWN
};
