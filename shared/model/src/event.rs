//! The typed stream of what a run is doing, which every kind of progress output reads.

use std::sync::Arc;

use crate::ScriptResult;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Replaying the scripts on the old build.
    Baseline,
    /// Replaying them on the new build.
    Replay,
    Rip,
    /// Trying repairs for the scripts that broke.
    Repair,
}

#[derive(Clone, Debug)]
pub enum RunEvent {
    /// `total` is the number of scripts, where the stage knows it.
    StageStarted {
        stage: Stage,
        total: Option<usize>,
    },
    /// Something under way, in a few words, such as `repairing save.qtp`.
    Working {
        detail: String,
    },
    /// One more script or event of the stage is done.
    Advanced,
    ScriptFinished(Box<ScriptResult>),
    Warning(String),
}

pub type EventSink = Arc<dyn Fn(RunEvent) + Send + Sync>;
