//! Rules 5 and 6: the steps, taken together, have the baseline's effects.

use std::collections::HashSet;

use restring_model::{Action, Class, DecisionKind};

use super::{
    Control, Fault, Objection, Ruling,
    identity::{identify, lands_by_position_on_stranger},
    object,
};
use crate::{
    Author, Basis, Case, Move, Run, Subject,
    case::typed_text,
    effects::{Agreement, Comparison, Finding, Mark, marks_of},
    matching::Grade,
    run::Group,
};

fn comparison<'a>(case: &'a Case<'a>, run: &'a Run, group: &Group, at: usize) -> Option<Comparison<'a>> {
    let index = case.intents[run.moves[at].intent?].known?;
    Some(Comparison { case, old: &case.baseline?.trace, index, run, records: group.records.clone() })
}

/// How each effect of the baseline's step fares with the move at `at`.
pub fn findings_at(case: &Case<'_>, run: &Run, at: usize) -> Vec<Finding> {
    let group = run.groups().into_iter().find(|group| group.moves.contains(&at));
    group.and_then(|group| comparison(case, run, &group, at)).map_or(Vec::new(), |comparison| comparison.findings())
}

/// How sure it is that the move at `at` is on its own widget.
pub fn grade_at(case: &Case<'_>, run: &Run, at: usize) -> Grade {
    let made = &run.moves[at];
    let graded = || {
        let (old, new) = (case.record(made.intent?)?, run.record(at)?.target()?);
        old.target().filter(|_| !made.is_kept(case) || lands_by_position_on_stranger(old, new))?;
        Some(identify(case, old, made.step.as_ref()?, new).map_or(Grade::Weak, |identity| identity.grade))
    };
    graded().unwrap_or(Grade::Same)
}

/// Whether the script, by a person's edit or decision, has done something else than its baseline by this move.
fn has_diverged(case: &Case<'_>, run: &Run, at: usize) -> bool {
    let redirects = |made: &Move| {
        let acts = made.step.as_ref().is_none_or(|step| !step.action.only_reads());
        made.is_decided()
            && acts
            && made.intent.is_none_or(|intent| made.step.as_ref().map(|s| &s.action) != Some(&case.step(intent).action))
    };
    run.moves[at].intent.is_some_and(|intent| intent >= case.edited_from) || run.moves[..at].iter().any(redirects)
}

pub fn judge(case: &Case<'_>, run: &Run, group: &Group) -> Ruling {
    let moves = &run.moves[group.moves.clone()];
    if moves.iter().any(|made| made.is_decided() && !made.only_reads()) {
        return Ok(());
    }
    let value_was_changed = moves.iter().any(Move::is_decided);
    let is_rerouted = moves.iter().any(|made| made.intent.is_none() || made.step.is_none());
    let comparisons: Vec<(usize, Comparison<'_>)> = group
        .moves
        .clone()
        .filter(|&at| !run.moves[at].only_reads())
        .filter_map(|at| Some((at, comparison(case, run, group, at)?)))
        .collect();
    for (at, comparison) in &comparisons {
        let (at, grade, findings) = (*at, grade_at(case, run, *at), comparison.findings());
        let complain = |fault: Fault, difference: String| {
            let subject = Subject::Effects {
                step: case.step(run.moves[at].intent.unwrap_or(0)).clone(),
                difference: difference.clone(),
            };
            let accepted = case.context.knowledge.answer(&subject, Author::Person).is_some_and(|entry| {
                entry.kind == DecisionKind::AcceptEffects
                    && entry.builds.as_deref().is_none_or(|on| on == case.context.builds)
            });
            if accepted { Ok(()) } else { object(at, fault, difference) }
        };
        let is_dead =
            run.moves[at].step.is_some() && group.records.clone().all(|index| marks_of(&run.trace, index).is_empty());
        if has_diverged(case, run, at) {
            continue;
        }
        let is_replaced = !run.moves[at].is_kept(case);
        let took_input =
            findings.iter().any(|finding| finding.own && (is_replaced || finding.agreement == Agreement::Equal));
        if is_dead
            && !took_input
            && let Some(finding) =
                findings.iter().find(|finding| finding.agreement != Agreement::Equal && tells(finding, comparison))
        {
            complain(Fault::LacksEffect, format!("it has no effect; in the baseline {}", finding.effect))?;
            continue;
        }
        for finding in findings.iter().filter(|finding| !(finding.own && is_replaced && grade != Grade::Same)) {
            let Finding { effect, instead, .. } = finding;
            match finding.agreement {
                Agreement::Absent if run.moves[at].step.is_none() && finding.is_passing => {}
                Agreement::Absent => {
                    complain(Fault::LacksEffect, format!("it lacks an effect: in the baseline {effect}"))?
                }
                Agreement::Differs if value_was_changed || (run.moves[at].step.is_none() && finding.is_passing) => {}
                Agreement::Reworded if grade == Grade::Same || finding.is_rearranged => {}
                Agreement::Differs | Agreement::Reworded => {
                    complain(
                        Fault::OtherEffect,
                        format!("it has another effect: in the baseline {effect}; now {instead:?}"),
                    )?;
                }
                Agreement::Equal | Agreement::Unjudged => {}
            }
        }
        let until = comparisons.last().map_or(comparison.index, |(_, last)| last.index);
        if (is_rerouted || grade != Grade::Same)
            && let Some(extra) = comparison.extra(until)
        {
            complain(Fault::OtherEffect, format!("it has an effect that the baseline lacks: {extra}"))?;
        }
    }
    Ok(())
}

/// Judges the latest action of a run that is not over, and says whether its effects bear its widget out.
pub fn judge_last_group(case: &Case<'_>, run: &Run) -> Result<bool, Objection> {
    let Some(group) = run.groups().pop().filter(|group| !group.moves.is_empty()) else { return Ok(false) };
    judge(case, run, &group)?;
    let at = group.moves.start;
    let is_borne_out = corroborate(case, run, at, &[]).is_ok();
    // A way in that does not lead where the old one did is another way.
    let marks =
        run.moves[at].intent.and_then(|intent| case.intents[intent].known).map(|index| case.stable_marks(index));
    let only_leads = marks.is_some_and(|marks| {
        marks.iter().any(|mark| matches!(mark, Mark::Shown(_))) && marks.iter().all(Mark::is_navigation)
    });
    if only_leads && !is_borne_out {
        object(at, Fault::OtherEffect, "it does not show what the old step showed")?;
    }
    Ok(is_borne_out && at + 1 == run.moves.len())
}

/// Whether a step that lacks this effect, and has no other, must be called dead.
fn tells(finding: &Finding, comparison: &Comparison<'_>) -> bool {
    let target = comparison.old.records[comparison.index].target();
    // A page can be the first one now, and a toolkit's file chooser can start in the folder that was picked.
    let was_in_place = target.is_some_and(|node| node.class() == Class::Tab || node.window().is_file_chooser());
    !was_in_place && !finding.is_incidental
}

/// A widget that only might be the old one must be borne out by what it does.
pub fn corroborate(case: &Case<'_>, run: &Run, at: usize, controls: &[Control]) -> Ruling {
    if run.moves[at].basis != Basis::Own || grade_at(case, run, at) != Grade::Weak {
        return Ok(());
    }
    let widget = |at: usize| Some((case.record(run.moves[at].intent?)?.target()?.id, run.record(at)?.target()?.id));
    let on_same_widget = (0..run.moves.len()).filter(|&other| widget(other).is_some() && widget(other) == widget(at));
    let is_shown = |other: usize| {
        let acts = run.moves[other].step.as_ref().is_some_and(|step| !step.action.only_reads());
        let matters = |(left_out, control): &Control| *left_out == other && control_lacks(case, run, other, control);
        let is_own_choice =
            other == at || !matches!(run.moves[at].step.as_ref().map(|s| &s.action), Some(Action::SelectItem(_)));
        let enters_text = run.record(other).and_then(|r| r.target()).is_some_and(|node| node.class() == Class::Field);
        // Typing into any field marks a document as changed, so only the text's turning up again tells.
        let at_once = || !enters_text && findings_at(case, run, other).iter().any(Finding::corroborates);
        let is_vouched = run.moves[other].basis != Basis::Own;
        is_own_choice
            && (is_vouched || acts && (at_once() || is_echoed(case, run, other) || controls.iter().any(matters)))
    };
    if !has_diverged(case, run, at) && on_same_widget.into_iter().any(is_shown) {
        return Ok(());
    }
    object(at, Fault::Unproven, "nothing that it does shows that it is the same widget")
}

/// The facts on which the run agrees with the baseline, from the move at `from` on.
fn facts(case: &Case<'_>, run: &Run, from: usize) -> HashSet<(Option<usize>, String)> {
    let of_move = |at: usize| {
        let findings = findings_at(case, run, at).into_iter().filter(|finding| !finding.own);
        findings
            .flat_map(|finding| finding.facts)
            .filter(|fact| !fact.is_empty())
            .map(move |fact| (run.moves[at].intent, fact))
    };
    (from..run.moves.len()).flat_map(of_move).collect()
}

/// Whether the text that the move enters turns up later, in the same place as in the baseline.
fn is_echoed(case: &Case<'_>, run: &Run, at: usize) -> bool {
    let text = run.moves[at].step.as_ref().and_then(typed_text).map(str::trim).filter(|text| text.len() > 2);
    let is_unique = |text: &str| case.entered.iter().filter(|other| other.contains(text)).count() == 1;
    text.filter(|text| is_unique(text))
        .is_some_and(|text| facts(case, run, at).iter().any(|(_, fact)| fact.contains(text)))
}

/// Whether leaving the move out loses a checkpoint or an effect of the baseline.
fn control_lacks(case: &Case<'_>, run: &Run, at: usize, control: &Run) -> bool {
    match control.trace.failure() {
        Some(_) => {
            control.trace.records.last().is_some_and(|last| last.failure.is_some() && last.step.action.only_reads())
        }
        None => !facts(case, run, at + 1).is_subset(&facts(case, control, at + 1)),
    }
}
