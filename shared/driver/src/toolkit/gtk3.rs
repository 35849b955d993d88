//! GTK 3; also GTK 2 and LibreOffice's VCL, which come through the same bridge.

use restring_model::Role;

use super::{Cache, Silence, Toolkit, UNKNOWN};

pub const VARIABLES: &[(&str, &str)] = &[
    ("GSETTINGS_BACKEND", "keyfile"),
    ("GDK_BACKEND", "x11"),
    ("GTK_USE_PORTAL", "0"),
    ("GIO_USE_VFS", "local"),
    // Scroll bars that fade in and out would come and go between screens.
    ("GTK_OVERLAY_SCROLLING", "0"),
    // On a desktop that it does not know, VCL picks a back end with no accessibility.
    ("SAL_USE_VCLPLUGIN", "gtk3"),
];

pub const GTK3: Toolkit = Toolkit {
    survives_get_all: true,
    reads_directly: true,
    silence: |role| match role {
        Role::StatusBar | Role::ComboBox | Role::PageTab | Role::PageTabList => Silence::All,
        Role::Slider => Silence::Value,
        _ => Silence::None,
    },
    cache: Cache::Whole,
    hosts_guests: true,
    tree_keys: ["plus", "minus"],
    ..UNKNOWN
};
