//! The rules for what may turn green. [`verdict`] alone can make a [`Green`].

mod absence;
mod edits;
mod identity;
mod same_effects;

pub(crate) use absence::absent_widget;
pub(crate) use edits::{is_cosmetic, is_droppable, leaves};
pub(crate) use identity::{closes_window, file_of, identify, lived_before, matched_for, title};
use restring_model::{FailureKind, Node};
pub(crate) use same_effects::{findings_at, grade_at, judge_last_group};

use crate::{Case, Run, prompt::Prompt};

/// Proof that a run meets every rule.
#[derive(Debug)]
pub struct Green(());

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// Rule 1.
    Stopped(FailureKind),
    /// Rule 2.
    CheckpointChanged,
    /// Rules 3 and 4: the step is on another widget than its own.
    Misplaced,
    /// Rule 3: something is there that a check for absence may have meant.
    NotAbsent,
    /// Rule 5: nothing shows that the two widgets are one.
    Unproven,
    /// Rules 5 and 6.
    LacksEffect,
    /// Rule 5.
    OtherEffect,
    /// Rule 5: a dropped step is more than navigation.
    Lost,
    /// Rule 7.
    ErrorShown,
    /// Rule 7.
    Intrudes,
    /// Nothing but a person can vouch for changing this step.
    Unvouched,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Objection {
    /// The position of the move at fault.
    pub at: usize,
    pub fault: Fault,
    pub message: String,
}

type Ruling = Result<(), Objection>;

fn object(at: usize, fault: Fault, message: impl Into<String>) -> Ruling {
    Err(Objection { at, fault, message: message.into() })
}

/// A run that leaves out the move at this position, to show whether that move matters.
pub type Control = (usize, Run);

/// Judges a whole run from a fresh start.
pub fn verdict(case: &Case<'_>, run: &Run, controls: &[Control]) -> Result<Green, Objection> {
    so_far(case, run)?;
    edits::keep_every_checkpoint(case, run)?;
    for group in run.groups() {
        same_effects::judge(case, run, &group)?;
    }
    (0..run.moves.len()).try_for_each(|at| same_effects::corroborate(case, run, at, controls))?;
    Ok(Green(()))
}

/// The rules that no later step can make good.
fn so_far(case: &Case<'_>, run: &Run) -> Ruling {
    (0..run.moves.len()).try_for_each(|at| judge_move(case, run, at))?;
    match run.trace.failure() {
        Some((failure, _)) => {
            object(run.moves.len().saturating_sub(1), Fault::Stopped(failure.kind.clone()), &failure.message)
        }
        None => Ok(()),
    }
}

pub(crate) fn judge_move(case: &Case<'_>, run: &Run, at: usize) -> Ruling {
    if !run.moves[at].is_decided() {
        edits::judge(case, run, at)?;
        identity::judge(case, run, at)?;
        absence::judge(case, run, at)?;
    }
    no_new_error(case, run, at)
}

fn no_new_error(case: &Case<'_>, run: &Run, at: usize) -> Ruling {
    let (Some(baseline), Some(record)) = (case.baseline, run.record(at)) else { return Ok(()) };
    let error = |window: Node<'_>| Prompt::of(window).filter(|prompt| prompt.is_error()).map(Prompt::text);
    let settled = run.trace.outcome(run.records_before(at));
    let fresh = settled.nodes().filter(|node| node.is_window() && (at == 0 || record.before.get(node.id).is_none()));
    let Some((window, text)) = fresh.filter_map(|window| Some((window, error(window)?))).next() else { return Ok(()) };
    // A script that tests an error message has it in its baseline, or was edited to provoke it.
    let intent = run.moves[..=at].iter().rev().find_map(|made| made.intent).unwrap_or(0);
    let was_there = |index: usize| {
        let screen = baseline.trace.outcome(index);
        case.matcher.between(screen, settled).origin(window).is_some_and(|old| old.is_window() && error(old).is_some())
    };
    let expected = intent >= case.edited_from || case.intents[intent].known.is_some_and(was_there);
    let answered = run.moves.get(at + 1).is_some_and(|next| next.is_decided());
    if expected || answered || record.step.action.only_reads() {
        return Ok(());
    }
    object(at, Fault::ErrorShown, format!("the application shows an error: {text:?}"))
}
