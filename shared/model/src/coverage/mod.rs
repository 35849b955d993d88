//! How much of a build a suite exercises.

mod checkpoints;
mod lines;
mod measure;
mod reach;

#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use checkpoints::Checkpoints;
pub use lines::{FileLines, LcovError, LineSet, Lines};
pub use measure::{Measure, Share, Threshold};
pub use reach::{Reach, coverable, followers};

use crate::{Status, Trace, graph::Model};

/// The runs of one script that count. Ripping, and proposals that were only tried, do not.
#[derive(Clone, Copy)]
pub struct ScriptRuns<'a> {
    pub status: Status,
    /// Its baseline.
    pub old: Option<&'a Trace>,
    /// Its first run on the new build.
    pub as_written: &'a Trace,
    /// The run that made it green, if that is another: the replay of its repair, or a retry.
    pub proof: Option<&'a Trace>,
}

/// What a suite reached in one state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    #[serde(flatten)]
    pub reach: Reach,
    pub checkpoints: Checkpoints,
}

impl Tally {
    fn add(&mut self, trace: &Trace, checkpoints: Checkpoints) {
        self.reach.add(trace);
        self.checkpoints += checkpoints;
    }

    fn merge(&mut self, other: &Tally) {
        self.reach.merge(&other.reach);
        self.checkpoints += other.checkpoints;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Coverage {
    /// The baselines, on the old build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<Tally>,
    /// The scripts as written, on the new build.
    pub before: Tally,
    /// The scripts with their proved repairs.
    pub after: Tally,
    /// The events that no script fires, even after repair.
    pub uncovered: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Lines>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub thresholds: Vec<Threshold>,
}

impl Coverage {
    pub fn add(&mut self, runs: ScriptRuns<'_>) {
        let ScriptRuns { status, old, as_written, proof } = runs;
        let proof = proof.filter(|_| status.is_green());
        let total = [old, proof, Some(as_written)].into_iter().flatten().map(Checkpoints::count).max().unwrap_or(0);
        if let Some(old) = old {
            self.old.get_or_insert_default().add(old, Checkpoints::of(old, Checkpoints::count(old), false));
        }
        let as_written_outcomes = Checkpoints::of(as_written, total, status == Status::Passed);
        self.before.add(as_written, as_written_outcomes);
        match proof {
            Some(proof) => self.after.add(proof, Checkpoints::of(proof, Checkpoints::count(proof), false)),
            None => self.after.add(as_written, as_written_outcomes),
        }
    }

    /// Adds another part of the suite. [`Coverage::measure_against`] must follow.
    pub fn merge(&mut self, other: &Coverage) {
        other.old.iter().for_each(|old| self.old.get_or_insert_default().merge(old));
        self.before.merge(&other.before);
        self.after.merge(&other.after);
        other.lines.iter().for_each(|lines| self.lines.get_or_insert_default().merge(lines));
        for threshold in &other.thresholds {
            if !self.thresholds.contains(threshold) {
                self.thresholds.push(*threshold);
            }
        }
    }

    /// Works out the shares, and what is left uncovered, from models that have absorbed the traces.
    pub fn measure_against(&mut self, model: &Model, old_model: Option<&Model>) {
        Reach::measure(&mut [&mut self.before.reach, &mut self.after.reach], model);
        if let Some((old, old_model)) = self.old.as_mut().zip(old_model) {
            Reach::measure(&mut [&mut old.reach], old_model);
        }
        let unfired = coverable(model).filter(|event| !self.after.reach.fired.contains(&event.id));
        self.uncovered = unfired.map(|event| event.logical_name.clone()).collect();
        self.uncovered.sort();
    }

    /// The share after repair, if it was measured.
    pub fn share(&self, measure: Measure) -> Option<Share> {
        match measure {
            Measure::Events | Measure::Pairs => Some(self.after.reach.share(measure)),
            Measure::Lines => self.lines.as_ref().map(Lines::share),
        }
    }

    /// A sentence for each threshold that is not met.
    pub fn shortfalls(&self) -> Vec<String> {
        let shortfall = |threshold: &Threshold| {
            let (Threshold { measure, percent }, share) =
                (threshold, self.share(threshold.measure).unwrap_or_default());
            (!threshold.is_met_by(share))
                .then(|| format!("Coverage of {measure} is {share}, below the minimum of {percent}%"))
        };
        self.thresholds.iter().filter_map(shortfall).collect()
    }
}
