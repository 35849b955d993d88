//! A run, sorted the way that people read it.

use std::collections::BTreeMap;

use restring_model::{
    Decider, DecisionKind, RunResult, ScriptResult, Status,
    coverage::{Coverage, Measure, Share, Tally},
};

use crate::words::count;

/// The statuses that occur, most urgent first, each with its number of scripts.
pub fn tally(result: &RunResult) -> Vec<(Status, usize)> {
    let mut counts = BTreeMap::new();
    for script in &result.scripts {
        *counts.entry(script.status).or_default() += 1;
    }
    counts.into_iter().collect()
}

/// Such as `5 scripts: 4 repaired, 1 passed`.
pub fn tally_line(result: &RunResult) -> String {
    let parts: Vec<String> = tally(result).iter().map(|(status, number)| format!("{number} {status}")).collect();
    let colon = if parts.is_empty() { "" } else { ": " };
    format!("{}{colon}{}", count(result.scripts.len(), "script"), parts.join(", "))
}

pub fn needs_attention(status: Status) -> bool {
    status < Status::Repaired
}

pub fn with_status(result: &RunResult, status: Status) -> impl Iterator<Item = &ScriptResult> {
    result.scripts.iter().filter(move |script| script.status == status)
}

/// The scripts that need attention, most urgent first.
pub fn troubled(result: &RunResult) -> Vec<&ScriptResult> {
    let mut scripts: Vec<_> = result.scripts.iter().filter(|script| needs_attention(script.status)).collect();
    scripts.sort_by_key(|script| script.status);
    scripts
}

/// The run in a few words.
pub fn headline(result: &RunResult) -> String {
    let number = |status| with_status(result, status).count();
    match (troubled(result).len(), number(Status::Repaired), number(Status::Passed)) {
        (1, ..) => "1 script needs attention".into(),
        (troubled @ 2.., ..) => format!("{troubled} scripts need attention"),
        _ if !shortfalls(result).is_empty() => "Coverage is below its minimum".into(),
        (_, 0, 0) => "No script ran".into(),
        (_, 0, passed) => format!("{} passed", count(passed, "script")),
        (_, repaired, _) => format!("{} repaired and proved", count(repaired, "script")),
    }
}

/// The scripts that ask each open question. The question that frees most scripts comes first.
pub fn open_questions(result: &RunResult) -> Vec<Vec<&ScriptResult>> {
    let mut askers: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for script in troubled(result) {
        script.question.iter().for_each(|question| askers.entry(&question.id).or_default().push(script));
    }
    let mut open: Vec<Vec<_>> = askers.into_values().collect();
    open.sort_by_key(|scripts| (std::cmp::Reverse(scripts.len()), &scripts[0].name));
    open
}

#[derive(Clone, Copy, Default)]
pub struct Decisions {
    pub found: usize,
    pub asked: usize,
    pub reused: usize,
}

impl Decisions {
    pub fn add(&mut self, decider: Decider) {
        match decider {
            Decider::Found => self.found += 1,
            Decider::Asked => self.asked += 1,
            Decider::Reused => self.reused += 1,
        }
    }
}

pub fn decisions_by_kind(result: &RunResult) -> BTreeMap<DecisionKind, Decisions> {
    let mut kinds: BTreeMap<_, Decisions> = BTreeMap::new();
    for repair in result.scripts.iter().flat_map(|script| &script.repairs) {
        kinds.entry(repair.kind).or_default().add(repair.decider);
    }
    kinds
}

/// The decisions in each fifth of the suite, which shows how soon reuse takes over from asking.
pub fn decisions_by_fifth(result: &RunResult) -> Vec<(String, Decisions)> {
    let size = result.scripts.len().div_ceil(5).max(1);
    let part = |(index, scripts): (usize, &[ScriptResult])| {
        let mut decisions = Decisions::default();
        scripts.iter().flat_map(|script| &script.repairs).for_each(|repair| decisions.add(repair.decider));
        let title = match scripts {
            [only] => only.name.clone(),
            _ => format!("scripts {} to {}", index * size + 1, index * size + scripts.len()),
        };
        (title, decisions)
    };
    result.scripts.chunks(size).enumerate().map(part).collect()
}

/// The thresholds that are not met. A shard meets none by itself, so only a whole suite is held to them.
pub fn shortfalls(result: &RunResult) -> Vec<String> {
    result.coverage.as_ref().filter(|_| result.shard.is_none()).map(Coverage::shortfalls).unwrap_or_default()
}

/// Each kind of coverage that was measured, after repair.
pub fn shares(coverage: &Coverage) -> Vec<(Measure, Share)> {
    let share = |measure| Some((measure, coverage.share(measure).filter(|share| share.known > 0)?));
    Measure::ALL.into_iter().filter_map(share).collect()
}

pub fn tallies(coverage: &Coverage) -> Vec<(&'static str, &Tally)> {
    let old = coverage.old.iter().map(|old| ("Old build", old));
    old.chain([("As written", &coverage.before), ("After repair", &coverage.after)]).collect()
}

/// Such as `Coverage: 50% of 4 events`.
pub fn coverage_line(result: &RunResult) -> Option<String> {
    let shares = shares(result.coverage.as_ref()?);
    let parts: Vec<String> =
        shares.iter().map(|(measure, share)| format!("{}% of {} {measure}", share.percent(), share.known)).collect();
    (!parts.is_empty()).then(|| format!("Coverage: {}", parts.join(", ")))
}
