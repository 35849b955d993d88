//! What a run's changes tell a person, and what they add to knowledge.

use restring_model::{Action, Decider, DecisionKind, Repair, Step};

use crate::{
    Author, Basis, Case, Entry, Run, Subject,
    effects::Agreement,
    prompt::Prompt,
    verdict::{findings_at, identify},
};

const MAX_EVIDENCE: usize = 4;

/// Each change of the run, with the position of its move.
pub fn repairs(case: &Case<'_>, run: &Run) -> Vec<(usize, Repair)> {
    let repair = |at: usize| {
        let made = &run.moves[at];
        let own = made.intent.map(|intent| case.step(intent));
        let kind = match (own, &made.step) {
            (None, _) => DecisionKind::Insert,
            (_, None) => DecisionKind::Delete,
            (Some(own), Some(step)) if matches!(own.action, Action::Check(..)) && own.action != step.action => {
                DecisionKind::ExpectedValue
            }
            _ => DecisionKind::Remap,
        };
        let (decider, mut evidence) = match &made.basis {
            Basis::Own => (Decider::Found, Vec::new()),
            Basis::Decided(entry) if entry.builds.is_none() => (Decider::Asked, vec!["a person decided it".into()]),
            Basis::Decided(_) => (Decider::Reused, vec!["a person decided it".into()]),
            Basis::Known(_) => (Decider::Reused, vec!["it was proved or decided before".into()]),
        };
        evidence.extend(reason(case, run, at));
        let agreed = findings_at(case, run, at).into_iter().filter(|finding| finding.agreement == Agreement::Equal);
        evidence.extend(agreed.take(MAX_EVIDENCE).map(|finding| format!("as in the baseline, {}", finding.effect)));
        let nearest = run.moves[..=at].iter().rev().chain(&run.moves[at..]).find_map(|made| made.intent).unwrap_or(0);
        Repair {
            kind,
            decider,
            line: case.intents[nearest].placed.place.in_script().line,
            old_step: own.map(Step::to_string),
            new_step: made.step.as_ref().map(Step::to_string),
            evidence,
            before: None,
            after: None,
        }
    };
    (0..run.moves.len()).filter(|&at| !run.moves[at].is_kept(case)).map(|at| (at, repair(at))).collect()
}

fn reason(case: &Case<'_>, run: &Run, at: usize) -> Option<String> {
    let made = &run.moves[at];
    let Some(step) = &made.step else {
        return Some("it only led somewhere, and the new build needs no such step".into());
    };
    let Some(target) = run.record(at)?.target() else {
        return Some(
            if step.locator().is_some() { "it follows the widget that it is about" } else { "the same step writes it" }
                .into(),
        );
    };
    match (made.intent, Prompt::of(target.window())) {
        (Some(intent), _) => identify(case, case.record(intent)?, step, target).ok().map(|identity| identity.evidence),
        (None, Some(prompt)) => Some(format!("the new build stops with {:?}", prompt.text())),
        (None, None) if matches!(step.action, Action::Set(_)) => {
            Some("this field is new, and the step after it needs it".into())
        }
        (None, None) => Some("it is now the way to the next step's widget".into()),
    }
}

/// A repair in a few words, such as `2 steps changed, 1 added`.
pub fn summary(repairs: &[Repair]) -> String {
    if repairs.is_empty() {
        return "look-ups follow the padding or role of their widgets".into();
    }
    let count = |kinds: &[DecisionKind]| repairs.iter().filter(|repair| kinds.contains(&repair.kind)).count();
    let (added, dropped) = (count(&[DecisionKind::Insert]), count(&[DecisionKind::Delete]));
    let counts = [(repairs.len() - added - dropped, "changed"), (added, "added"), (dropped, "dropped")];
    let part = |(position, (count, verb)): (usize, (usize, &str))| match (position, count) {
        (0, 1) => format!("1 step {verb}"),
        (0, _) => format!("{count} steps {verb}"),
        _ => format!("{count} {verb}"),
    };
    counts.into_iter().filter(|(count, _)| *count > 0).enumerate().map(part).collect::<Vec<_>>().join(", ")
}

/// The decisions that a run's changes are made of.
pub fn entries(case: &Case<'_>, run: &Run) -> Vec<Entry> {
    let entry = |at: usize| {
        let made = &run.moves[at];
        if let Some(entry) = made.basis.entry() {
            return Some(entry.clone());
        }
        let step = made.step.clone()?;
        let (subject, kind) = match made.intent {
            Some(intent) => (Subject::Step { step: case.step(intent).clone() }, DecisionKind::Remap),
            None => {
                let comes = Prompt::of(run.record(at)?.target()?.window())?.text();
                let cause = run.moves[run.action_before(at)?].intent?;
                (Subject::After { step: case.step(cause).clone(), comes }, DecisionKind::Insert)
            }
        };
        Some(Entry::new(subject, kind, vec![step], Author::Proof))
    };
    (0..run.moves.len()).filter(|&at| !run.moves[at].is_kept(case)).filter_map(entry).collect()
}

/// What a proved run adds to knowledge: its own finds, and the builds on which a person's decisions now hold.
pub fn lessons(case: &Case<'_>, run: &Run) -> Vec<Entry> {
    // What an index finds depends on what is open, so it tells another script nothing.
    let by_index = |entry: &Entry| entry.subject.step().locator().and_then(|chain| chain.0.last()?.index()).is_some();
    let is_lesson = |entry: &Entry| entry.by == Author::Person || (case.baseline.is_some() && !by_index(entry));
    let unproved = entries(case, run).into_iter().filter(|entry| entry.builds.is_none()).filter(is_lesson);
    unproved.map(|entry| Entry { builds: Some(case.context.builds.into()), ..entry }).collect()
}
