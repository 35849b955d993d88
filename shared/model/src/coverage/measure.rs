//! The kinds of coverage, and the least of each that a job accepts.

use std::{fmt, iter::Sum, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    Events,
    /// Two events, one straight after the other: the graph's edges.
    Pairs,
    Lines,
}

impl Measure {
    pub const ALL: [Measure; 3] = [Measure::Events, Measure::Pairs, Measure::Lines];
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Measure::Events => "events",
            Measure::Pairs => "event pairs",
            Measure::Lines => "lines",
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Share {
    pub covered: usize,
    pub known: usize,
}

impl Share {
    /// Rounded down to a tenth, so that 100% means all. A share of nothing is 0%, which meets no threshold.
    pub fn percent(&self) -> f64 {
        (self.covered * 1000).checked_div(self.known).unwrap_or(0) as f64 / 10.0
    }
}

impl Sum for Share {
    fn sum<I: Iterator<Item = Share>>(shares: I) -> Share {
        shares.fold(Share::default(), |a, b| Share { covered: a.covered + b.covered, known: a.known + b.known })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}% ({} of {})", self.percent(), self.covered, self.known)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Threshold {
    pub measure: Measure,
    pub percent: f64,
}

impl Threshold {
    pub fn is_met_by(self, share: Share) -> bool {
        share.covered as f64 * 100.0 >= self.percent * share.known.max(1) as f64
    }
}

/// Reads `lines=80`, or `80` for events.
impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Threshold, Self::Err> {
        let (measure, percent) = text.split_once('=').unwrap_or(("events", text));
        let measure = match measure.trim().to_lowercase().as_str() {
            "events" => Measure::Events,
            "pairs" => Measure::Pairs,
            "lines" => Measure::Lines,
            _ => return Err("expected events, pairs or lines before the ="),
        };
        let percent = percent.trim().trim_end_matches('%').parse().ok().filter(|number| (0.0..=100.0).contains(number));
        Ok(Threshold { measure, percent: percent.ok_or("expected a percentage from 0 to 100")? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_is_met_exactly_and_never_by_nothing() {
        let threshold: Threshold = "Lines=75%".parse().unwrap();
        assert_eq!(threshold.measure, Measure::Lines);
        let met = [(3, 4), (7499, 10000), (0, 0)].map(|(covered, known)| threshold.is_met_by(Share { covered, known }));
        assert_eq!(met, [true, false, false]);
        for text in ["101", "-1", "NaN", "branches=5", "lines="] {
            assert!(text.parse::<Threshold>().is_err(), "{text}");
        }
    }
}
