//! One widget, as the accessibility tree shows it.

use bitflags::bitflags;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Role;

/// Names one widget for as long as one start of the application lasts. It means nothing in another start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WidgetId(pub u32);

bitflags! {
    /// A widget's states, with each toolkit's quirks already evened out.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct States: u16 {
        const SHOWING = 1;
        const ENABLED = 1 << 1;
        /// Checked, or pressed in.
        const CHECKED = 1 << 2;
        const SELECTED = 1 << 3;
        const FOCUSED = 1 << 4;
        const ACTIVE = 1 << 5;
        const MODAL = 1 << 6;
        const EDITABLE = 1 << 7;
        const EXPANDABLE = 1 << 8;
        const EXPANDED = 1 << 9;
        const HAS_POPUP = 1 << 10;
        const MULTI_LINE = 1 << 11;
        /// It has more children than were read.
        const CUT = 1 << 12;
    }
}

/// A rectangle in screen pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Widget {
    pub id: WidgetId,
    pub role: Role,
    pub states: States,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The text of the widget that labels this one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// The id that the application's developers gave it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub accessible_id: String,
    /// A menu item's shortcut, in lower case, such as `ctrl+s`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub accelerator: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub icon: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<String>,
    /// A field's text, a combo box's current item or a slider's number. Never a password.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// A table's number of rows, read or not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<u32>,
    /// Read in surveys only, because it changes with every scroll.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Rect>,
}

impl Widget {
    pub fn is(&self, states: States) -> bool {
        self.states.contains(states)
    }

    /// What a script calls it: its name, else its label, else its description.
    pub fn caption(&self) -> &str {
        [&self.name, &self.label, &self.description].into_iter().map(|s| tidy(s)).find(|s| !s.is_empty()).unwrap_or("")
    }
}

/// Drops what the script language ignores in a name: space around it, and a colon at its end.
pub fn tidy(text: &str) -> &str {
    let text = text.trim();
    text.strip_suffix(':').unwrap_or(text).trim_end()
}
