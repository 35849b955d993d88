//! What the tracer inside Python reports.

use restring_languages::Frame;
use restring_model::{Property, Value};
use serde::Deserialize;

/// An accessible object's bus name and path.
pub type Address = (String, String);

#[derive(Debug, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    LookUp(LookUp),
    /// Sent before the action.
    Act(Act),
    Acted,
    Read(Read),
    /// A test failed with an exception.
    Raised(Raised),
}

impl Event {
    pub fn frames(&mut self) -> &mut [Frame] {
        match self {
            Event::LookUp(LookUp { frames, .. })
            | Event::Act(Act { frames, .. })
            | Event::Read(Read { frames, .. })
            | Event::Raised(Raised { frames, .. }) => frames,
            Event::Acted => &mut [],
        }
    }
}

#[derive(Debug, Deserialize)]
pub struct LookUp {
    pub parent: Option<Address>,
    pub found: Vec<Address>,
    /// It asked for every match.
    pub many: bool,
    pub strings: Vec<Held>,
    pub frames: Vec<Frame>,
}

/// A string that a predicate holds.
#[derive(Debug, Deserialize)]
pub struct Held {
    /// The name of its attribute or variable, in lower case.
    pub key: String,
    pub text: String,
    pub is_pattern: bool,
}

#[derive(Debug, Deserialize)]
pub struct Act {
    pub kind: Gesture,
    /// None for keys that go wherever the focus is.
    pub node: Option<Address>,
    /// The tracer can look the node up again, should it be gone.
    pub can_find_again: bool,
    pub argument: String,
    pub frames: Vec<Frame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gesture {
    Click,
    DoubleClick,
    Point,
    /// One of the node's accessible actions, which needs no pointer.
    Activate,
    Select,
    Focus,
    Type,
    Combo,
    Press,
    Set,
    Choose,
}

#[derive(Debug, Deserialize)]
pub struct Read {
    pub property: Property,
    pub node: Option<Address>,
    pub value: Option<Value>,
    pub frames: Vec<Frame>,
}

#[derive(Debug, Deserialize)]
pub struct Raised {
    /// The classes of the exception and of its causes, with their bases.
    pub kinds: Vec<String>,
    pub message: String,
    pub frames: Vec<Frame>,
}
