//! What a result shows a person of a run and of its script.

use restring_languages::Script;
use restring_model::{Action, Class, Effect, Status, StepSummary, Trace};

use super::{job::Settled, secrets::Secrets};
use crate::suite::Member;

const MAX_EFFECTS_SHOWN: usize = 8;
const EXCERPT_LINES: u32 = 3;

impl Settled {
    pub fn of_trace(member: &Member, status: Status, cause: &str, trace: &Trace) -> Settled {
        let mut settled = Settled::plain(member, status, cause);
        settled.result.steps = (0..trace.records.len()).map(|index| summary(trace, index)).collect();
        if !status.is_green() {
            settled.result.stderr.clone_from(&trace.stderr);
        }
        settled
    }
}

fn summary(trace: &Trace, index: usize) -> StepSummary {
    let record = &trace.records[index];
    let is_menu = |effect: &Effect<'_>| match effect {
        Effect::Appeared(node) | Effect::Vanished(node) | Effect::Changed { to: node, .. } => {
            node.class() == Class::Menu || (node.class() == Class::Panel && node.caption().is_empty())
        }
        Effect::File(_) => false,
    };
    StepSummary {
        line: record.place.as_ref().map_or(0, |place| place.in_script().line),
        step: record.step.to_string(),
        milliseconds: record.took_ms,
        effects: trace
            .effects(index)
            .iter()
            .filter(|effect| !is_menu(effect))
            .take(MAX_EFFECTS_SHOWN)
            .map(ToString::to_string)
            .collect(),
        expected: if let Action::Check(_, expected) = &record.step.action { Some(expected.to_string()) } else { None },
        actual: record.read.as_ref().map(ToString::to_string),
        failure: record.failure.as_ref().map(ToString::to_string),
    }
}

/// The lines around one line of one of a script's files.
pub fn excerpt(script: &Script, file: &str, line: u32, secrets: &Secrets) -> Vec<(u32, String)> {
    let text = script.files().iter().find(|source| source.name == file).map_or("", |source| &source.text);
    let near = (1..).zip(text.lines()).filter(|(number, _)| line.abs_diff(*number) <= EXCERPT_LINES);
    near.map(|(number, text)| (number, secrets.hide(text))).collect()
}
