//! How a script ran on the last build on which it was right.

use std::collections::BTreeSet;

use restring_model::Trace;
use serde::{Deserialize, Serialize};

use crate::effects::{Mark, marks_of};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Baseline {
    pub trace: Trace,
    /// The effects that a second recording of the same build did not repeat, by step and [`Mark::key`].
    noise: BTreeSet<(usize, String)>,
}

impl Baseline {
    /// `again` is a second recording of the same steps on the same build.
    pub fn new(trace: Trace, again: &Trace) -> Baseline {
        let noise = unrepeated(&trace, again).collect();
        Baseline { trace, noise }
    }

    /// A later build's baseline with no second recording, if the trace has no effect that this one lacks.
    pub fn followed_by(&self, trace: &Trace) -> Option<Baseline> {
        let is_alike = trace.records.len() == self.trace.records.len()
            && unrepeated(trace, &self.trace).all(|effect| self.noise.contains(&effect));
        is_alike.then(|| Baseline { trace: trace.clone(), noise: self.noise.clone() })
    }

    /// This baseline without the values that two recordings of a later build show to change by themselves.
    pub fn without_noise_of(&self, first: &Trace, second: &Trace) -> Option<Baseline> {
        let in_both = |(index, key): &(usize, String)| marks_of(second, *index).iter().any(|mark| mark.key() == *key);
        let noise: BTreeSet<_> = unrepeated(first, second).filter(in_both).chain(self.noise.iter().cloned()).collect();
        (noise.len() > self.noise.len()).then(|| Baseline { trace: self.trace.clone(), noise })
    }

    pub(crate) fn is_noise(&self, index: usize, mark: &Mark<'_>) -> bool {
        !self.noise.is_empty() && self.noise.contains(&(index, mark.key()))
    }
}

/// The effects of `trace` that `again` does not have.
fn unrepeated<'a>(trace: &'a Trace, again: &'a Trace) -> impl Iterator<Item = (usize, String)> + 'a {
    (0..trace.records.len().min(again.records.len())).flat_map(move |index| {
        let mut repeated = marks_of(again, index);
        // A write in the background is noticed a step sooner or later.
        let nearby = again.records.iter().take(index + 3).skip(index.saturating_sub(2));
        repeated.extend(nearby.flat_map(|record| &record.files).map(Mark::File));
        let repeated: Vec<_> = repeated.iter().map(|mark| (mark.key(), mark.content())).collect();
        let marks = marks_of(trace, index).into_iter().map(|mark| (mark.key(), mark.content()));
        marks.filter(move |mark| !repeated.contains(mark)).map(move |(key, _)| (index, key))
    })
}
