//! One statement of a test, in no particular language.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Locator, Pattern, quoted};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    Widget(Locator),
    /// A path below the application's `HOME`.
    File(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Property {
    Text,
    Value,
    Name,
    Checked,
    Enabled,
    Selected,
    Size,
    Exists,
    /// The text of a table's cell; both count from 1.
    Cell(u32, u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Bool(bool),
    Number(f64),
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expected {
    Value(Value),
    Pattern(Pattern),
}

impl Expected {
    pub fn accepts(&self, actual: &Value) -> bool {
        match (self, actual) {
            (Expected::Pattern(pattern), _) => pattern.matches(&actual.to_string()),
            // A spin button's text is a number to its tester, and a data table holds only text.
            (Expected::Value(Value::Number(number)), Value::Text(text))
            | (Expected::Value(Value::Text(text)), Value::Number(number)) => text.trim().parse() == Ok(*number),
            (Expected::Value(Value::Text(text)), Value::Bool(_)) => text.eq_ignore_ascii_case(&actual.to_string()),
            (Expected::Value(value), _) => value == actual,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Click,
    RightClick,
    DoubleClick,
    /// Chooses a menu item, tab or radio button.
    Select,
    /// Chooses the item of a combo box, or the row of a table, that shows this text.
    SelectItem(String),
    /// Counts from 1.
    SelectRow(u32),
    /// Row and column, counting from 1.
    SelectCell(u32, u32),
    /// Opens the tree row that shows this text.
    Expand(String),
    Collapse(String),
    /// A field's text, a check box's `ON` or `OFF`, or a slider's number.
    Set(String),
    Type(String),
    /// Chords of X keysym names, with spaces between them.
    Key(String),
    DragTo(Locator),
    Close,
    /// A checkpoint.
    Check(Property, Expected),
    /// Reads a property for the script's own logic, such as a Python `assert`.
    Read(Property),
}

impl Action {
    /// Whether it only looks, and so is no event.
    pub fn only_reads(&self) -> bool {
        matches!(self, Action::Check(..) | Action::Read(_))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub target: Target,
    pub action: Action,
}

impl Step {
    pub fn new(locator: Locator, action: Action) -> Step {
        Step { target: Target::Widget(locator), action }
    }

    pub fn locator(&self) -> Option<&Locator> {
        match &self.target {
            Target::Widget(locator) => Some(locator),
            Target::File(_) => None,
        }
    }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Property::Cell(row, column) => write!(f, "cell({row},{column})"),
            other => f.write_str(&format!("{other:?}").to_lowercase()),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Bool(value) => f.write_str(if *value { "True" } else { "False" }),
            Value::Number(number) => write!(f, "{number}"),
            Value::Text(text) => f.write_str(text),
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Expected::Value(Value::Text(text)) => f.write_str(&quoted(text)),
            Expected::Value(value) => write!(f, "{value}"),
            Expected::Pattern(pattern) => write!(f, "micRegExpMatch({})", quoted(pattern.as_str())),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Action::*;
        match self {
            Click | RightClick | DoubleClick | Select | Close => write!(f, "{self:?}"),
            SelectItem(item) => write!(f, "Select {}", quoted(item)),
            SelectRow(row) => write!(f, "SelectRow #{row}"),
            SelectCell(row, column) => write!(f, "SelectCell #{row}, #{column}"),
            Expand(item) => write!(f, "Expand {}", quoted(item)),
            Collapse(item) => write!(f, "Collapse {}", quoted(item)),
            Set(text) => write!(f, "Set {}", quoted(text)),
            Type(text) => write!(f, "Type {}", quoted(text)),
            Key(chords) => write!(f, "Key {}", quoted(chords)),
            DragTo(locator) => write!(f, "DragTo {locator}"),
            Check(property, expected) => write!(f, "CheckProperty \"{property}\", {expected}"),
            Read(property) => write!(f, "GetROProperty \"{property}\""),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::Widget(locator) => write!(f, "{locator}"),
            Target::File(path) => write!(f, "File({})", quoted(path)),
        }
    }
}

/// The step in the core script language, for people to read. Scripts are written by `restring-languages`.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.target, self.action)
    }
}
