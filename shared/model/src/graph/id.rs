//! Ids that follow from what a widget is, so that every rip of one build gives the same ones.

use std::fmt;

use serde::{Deserialize, Serialize};

/// FNV-1a. The standard hasher may change with the compiler, and ids are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key(pub u64);

impl Key {
    pub const ROOT: Key = Key(0xcbf2_9ce4_8422_2325);

    pub fn with(self, text: &str) -> Key {
        self.with_bytes(text.as_bytes())
    }

    pub fn with_number(self, number: u64) -> Key {
        self.with_bytes(&number.to_le_bytes())
    }

    fn with_bytes(self, bytes: &[u8]) -> Key {
        let ended = bytes.iter().chain(&[0xff]);
        Key(ended.fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)))
    }
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
        #[serde(try_from = "String", into = "String")]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{:016x}", self.0)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl From<$name> for String {
            fn from(id: $name) -> String {
                id.to_string()
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                u64::from_str_radix(&text, 16).map($name).map_err(|_| format!("{text:?} is not an id"))
            }
        }
    };
}

id! {
    /// Names an event in every start of a build, and in later builds while its widget keeps its name and place.
    EventId
}

id! {
    /// Names a window, whatever its title says of documents and counts.
    WindowId
}

impl WindowId {
    /// The application's main window, and any other of the same make.
    pub const MAIN: WindowId = WindowId(0);
}
