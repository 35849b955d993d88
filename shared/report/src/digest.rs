//! A run, sorted the way that people read it.

use std::collections::{BTreeMap, HashMap};

use restring_model::{Decider, DecisionKind, Question, RunResult, ScriptResult, Status};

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
        (_, 0, 0) => "No script ran".into(),
        (_, 0, passed) => format!("{} passed", count(passed, "script")),
        (_, repaired, _) => format!("{} repaired and proved", count(repaired, "script")),
    }
}

/// A question, with every script that its answer serves.
pub struct OpenQuestion<'a> {
    pub question: &'a Question,
    pub scripts: Vec<&'a ScriptResult>,
}

/// The question that frees most scripts comes first.
pub fn open_questions(result: &RunResult) -> Vec<OpenQuestion<'_>> {
    let mut open: Vec<OpenQuestion> = Vec::new();
    let mut positions = HashMap::new();
    for script in troubled(result) {
        let Some(question) = &script.question else { continue };
        let position = *positions.entry(&question.id).or_insert(open.len());
        if position == open.len() {
            open.push(OpenQuestion { question, scripts: Vec::new() });
        }
        open[position].scripts.push(script);
    }
    open.sort_by_key(|question| std::cmp::Reverse(question.scripts.len()));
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
