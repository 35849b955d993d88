//! The content of `result.json`: each script's verdict, with its evidence.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Rect, coverage::Coverage};

/// In the order in which they need attention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Failed,
    #[default]
    Error,
    NeedsReview,
    Obsolete,
    Repaired,
    Passed,
    Skipped,
}

impl Status {
    pub fn is_green(self) -> bool {
        matches!(self, Status::Repaired | Status::Passed)
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Status::NeedsReview => f.pad("needs-review"),
            other => f.pad(&format!("{other:?}").to_lowercase()),
        }
    }
}

/// The sorts of decision that a repair is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DecisionKind {
    /// A step or checkpoint names another widget, item or file.
    Remap,
    Insert,
    Delete,
    /// An event that the model lacks is there.
    ConfirmEvent,
    /// An edge that the model lacks is there.
    ConfirmEdge,
    Dominator,
    Unreachable,
    ExpectedValue,
    /// What the new build does in a step is right, though the old one did something else.
    AcceptEffects,
    Obsolete,
    Bug,
    Reject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Decider {
    /// Restring found it for this script.
    Found,
    /// A person was asked about this script.
    Asked,
    /// It was found or answered before.
    Reused,
}

/// A screenshot, by its path below the output folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shot {
    pub path: String,
    /// The widget in question.
    pub outline: Option<Rect>,
}

/// One change that a repair makes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Repair {
    pub kind: DecisionKind,
    pub decider: Decider,
    /// In the source script.
    pub line: u32,
    pub old_step: Option<String>,
    pub new_step: Option<String>,
    pub evidence: Vec<String>,
    pub before: Option<Shot>,
    pub after: Option<Shot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    /// What an answers file says to choose it.
    pub key: String,
    pub kind: DecisionKind,
    pub summary: String,
    /// The steps that would stand for the one in question, in the core script language.
    pub steps: Vec<String>,
    pub evidence: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    /// The same for every script that one answer serves.
    pub id: String,
    pub text: String,
    /// The step in question, in the core script language.
    pub step: String,
    pub evidence: Vec<String>,
    /// Best first.
    pub answers: Vec<Answer>,
}

/// One entry of a script's timeline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StepSummary {
    pub line: u32,
    pub step: String,
    pub milliseconds: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

/// A file that a repair edits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditedFile {
    /// Its path below the output's `scripts/`.
    pub name: String,
    /// The source, relative to the folder in which the run was started.
    pub source: String,
    /// The digest of the source that the repair was made from.
    pub source_digest: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScriptResult {
    pub name: String,
    pub status: Status,
    /// Why it has that status, in one sentence; empty if it passed.
    pub cause: String,
    pub line: Option<u32>,
    /// How many times the application was started for it.
    pub attempts: u32,
    /// It passed only on a retry.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    pub seconds: f64,
    /// Relative to the folder in which the run was started.
    pub source: String,
    /// The source's lines around `line`, each with its number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excerpt: Vec<(u32, String)>,
    /// The changes that were proved; or, beside a question, those found on the way to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repairs: Vec<Repair>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edited: Vec<EditedFile>,
    /// The repair as a unified diff, with passwords masked.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub diff: String,
    /// In how many earlier runs in a row this repair was proved and not applied.
    pub pending_nights: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
    /// The run that decided the status.
    pub steps: Vec<StepSummary>,
    /// The old build at the step in question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Shot>,
    /// The new build where the script stopped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Shot>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunResult {
    pub format: u32,
    /// The command that started the build under test.
    #[serde(default)]
    pub app: String,
    #[serde(default)]
    pub seconds: f64,
    /// Which part of the suite this is, counting from 1, and of how many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<(u32, u32)>,
    pub scripts: Vec<ScriptResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
}

impl RunResult {
    pub const FORMAT: u32 = 1;
}

/// What a person answers to one question. An answers file is a JSON list of these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    /// The question's id, or the name of a script that asks it.
    pub question: String,
    /// An answer's key; or `steps`, `reject`, `obsolete`, `bug` or `undo`.
    pub answer: String,
    /// With `steps`: what replaces the step in question, in the core script language.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
    /// With `steps`: how many of the script's following steps they replace too.
    #[serde(default)]
    pub also_replaces: usize,
    /// With `steps`: they go in after the step on this earlier line, and replace nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after_line: Option<u32>,
    /// With `obsolete` and `bug`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
}
