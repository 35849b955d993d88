//! Where in a script a step and its strings came from, and what a repair asks to have changed there.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Step;

/// A range of bytes in the decoded text of one of a script's files.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The file, relative to the script's folder; empty for the script itself.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
    /// Counts from 1.
    pub line: u32,
    pub start: usize,
    pub end: usize,
}

/// Text that a link or the method came from. The first origin of each is the call that names it. The others are the
/// literals of its strings: in the statement, a constant, a data table or a repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The link of the chain that the string belongs to; none for the method's argument.
    pub link: Option<usize>,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The statement that ran. Loops and functions give many steps the same one.
    pub statement: Span,
    /// The statements that called the function which holds it, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub callers: Vec<Span>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<Origin>,
    /// A comment forbids repairing it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub exempt: bool,
}

impl Place {
    /// Its statement; or, if that lies in a library, the call in the script itself that led there.
    pub fn in_script(&self) -> &Span {
        let mut inside_out = std::iter::once(&self.statement).chain(self.callers.iter().rev());
        inside_out.find(|span| span.file.is_empty()).unwrap_or(&self.statement)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlacedStep {
    pub step: Step,
    pub place: Place,
}

/// One entry of a proposal. A proposal lists every step of a run in order, kept ones too, so that a language can
/// tell whether one edit serves every run of a statement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Keep(PlacedStep),
    Replace(PlacedStep, Step),
    Drop(PlacedStep),
    /// A new step, between the entries on either side of it.
    Insert(Step),
}

impl Change {
    pub fn old_step(&self) -> Option<&PlacedStep> {
        match self {
            Change::Keep(old) | Change::Replace(old, _) | Change::Drop(old) => Some(old),
            Change::Insert(_) => None,
        }
    }

    pub fn new_step(&self) -> Option<&Step> {
        match self {
            Change::Keep(old) => Some(&old.step),
            Change::Replace(_, new) | Change::Insert(new) => Some(new),
            Change::Drop(_) => None,
        }
    }
}

/// The SHA-256 of some bytes, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
