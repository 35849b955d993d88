//! The options for coverage, and the replays that measure which lines of the application run.

use std::{path::Path, process::Stdio};

use clap::Args;
use futures_util::{StreamExt, stream};
use restring_languages::Script;
use restring_model::coverage::{Coverage, Lines, Measure, Threshold};
use restring_replay::Replayer;
use tokio::process::Command;

use crate::error::{Error, Result};

/// How many replays may be waiting for a desktop at once.
const QUEUED_REPLAYS: usize = 64;

#[derive(Args, Clone, Debug, Default)]
pub struct CoverageOptions {
    /// Measure line coverage: replay the green scripts once more, then read this shell command's output as LCOV
    #[arg(long, value_name = "CMD", help_heading = "Coverage")]
    lcov: Option<String>,

    /// Fail below this coverage of events, pairs or lines, such as 60 (events) or lines=80
    #[arg(long, value_name = "[KIND=]PERCENT", help_heading = "Coverage")]
    min_coverage: Vec<Threshold>,
}

impl CoverageOptions {
    /// Refuses a threshold that could never be met, before any script runs.
    pub fn check(&self) -> Result<()> {
        match self.lcov.is_none() && self.min_coverage.iter().any(|threshold| threshold.measure == Measure::Lines) {
            true => Err(Error::Input("--min-coverage lines=… needs --lcov, which measures lines".into())),
            false => Ok(()),
        }
    }

    /// Adds the thresholds and, if asked for, the lines that these scripts run.
    pub async fn complete(&self, coverage: &mut Coverage, replayer: &Replayer, scripts: &[Script]) -> Result<()> {
        coverage.thresholds.clone_from(&self.min_coverage);
        if let Some(command) = self.lcov.as_ref().filter(|_| !scripts.is_empty()) {
            // Only these replays can write here, so ripping and rejected proposals count for nothing.
            let folder = tempfile::tempdir().map_err(|error| Error::io(&std::env::temp_dir(), error))?;
            replay_counting(replayer, scripts, folder.path()).await?;
            coverage.lines = Some(collect(command, folder.path()).await?);
        }
        Ok(())
    }
}

/// Tells gcov, coverage.py, LLVM and any other tool where to keep their counts.
fn environment(folder: &Path) -> [(&'static str, String); 4] {
    [
        ("RESTRING_COVERAGE", ""),
        ("GCOV_PREFIX", ""),
        ("COVERAGE_FILE", "/.coverage"),
        ("LLVM_PROFILE_FILE", "/%m.profraw"),
    ]
    .map(|(name, file)| (name, format!("{}{file}", folder.display())))
}

async fn replay_counting(replayer: &Replayer, scripts: &[Script], folder: &Path) -> Result<()> {
    let mut replayer = Replayer { camera: None, ..replayer.clone() };
    replayer.app.gentle_exit = true;
    replayer.app.containment.share.push(folder.into());
    replayer.app.containment.pass_env.extend(environment(folder).map(|(name, value)| format!("{name}={value}")));
    let mut replays = stream::iter(scripts).map(|script| replayer.run(script)).buffer_unordered(QUEUED_REPLAYS);
    while let Some(replay) = replays.next().await {
        replay?;
    }
    Ok(())
}

async fn collect(command: &str, folder: &Path) -> Result<Lines> {
    let refuse = |cause: String| Error::Input(format!("--lcov `{command}`: {cause}"));
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).envs(environment(folder)).stdin(Stdio::null()).kill_on_drop(true);
    let output = shell.output().await.map_err(|error| refuse(error.to_string()))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    let lines = match output.status.success() {
        true => {
            Lines::from_lcov(&String::from_utf8_lossy(&output.stdout)).map_err(|error| format!("its output, {error}"))
        }
        false => Err(format!("it ended with {}", output.status)),
    };
    lines.map_err(|cause| refuse(format!("{cause}\n{stderr}").trim_end().into()))
}
