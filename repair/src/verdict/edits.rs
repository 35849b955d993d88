//! Which steps may be changed, dropped and inserted at all: rules 2, 5 and 7.

use restring_model::{Action, Class, FailureKind, Link, Node, Property, Record, Role, States, Step, Target, Term};

use super::{Fault, Ruling, identity::title, object};
use crate::{
    Case, Run,
    effects::{Mark, marks_of},
    matching::{
        Words,
        vocabulary::{CLIPBOARD, DISMISSIVE, NEGATIVE, WIDENING},
    },
    prompt::Prompt,
};

pub fn keep_every_checkpoint(case: &Case<'_>, run: &Run) -> Ruling {
    let is_check = |intent: &usize| matches!(case.step(*intent).action, Action::Check(..));
    let made: Vec<usize> = run.moves.iter().filter_map(|made| made.intent).collect();
    let last = run.moves.len().saturating_sub(1);
    if made.len() != case.intents.len() {
        return object(last, Fault::Lost, "the run ended before the script did");
    }
    if !made.into_iter().filter(is_check).is_sorted() {
        return object(last, Fault::CheckpointChanged, "the checkpoints are out of order");
    }
    Ok(())
}

pub fn judge(case: &Case<'_>, run: &Run, at: usize) -> Ruling {
    let made = &run.moves[at];
    let old = made.intent.and_then(|intent| case.record(intent));
    if let (Some(old), Some(new)) = (old, run.record(at))
        && old.step.action == Action::Read(Property::Exists)
        && old.read.as_ref().zip(new.read.as_ref()).is_some_and(|(was, is)| was != is)
    {
        let fault = Fault::Stopped(FailureKind::Checkpoint);
        return object(at, fault, "whether it exists is not as in the baseline, so the script takes another course");
    }
    // A script that polls reads more or less often from run to run.
    let is_repeated = |old: &Record| run.moves.iter().any(|other| other.step.as_ref() == Some(&old.step));
    if made.is_kept(case)
        || old.is_some_and(|old| made.step.is_none() && matches!(old.step.action, Action::Read(_)) && is_repeated(old))
    {
        return Ok(());
    }
    let Some(intent) = made.intent else {
        return run.record(at).map_or(Ok(()), |record| inserted(case, run, at, record));
    };
    let own = case.step(intent);
    if matches!(own.action, Action::Check(..)) && made.step.as_ref().is_none_or(|step| step.action != own.action) {
        return object(at, Fault::CheckpointChanged, "only a person may change or drop a checkpoint");
    }
    if case.intents[intent].placed.place.exempt {
        return object(at, Fault::Unvouched, "a comment exempts this step from repair");
    }
    match (case.record(intent), &made.step) {
        (Some(_), Some(_)) => Ok(()),
        (Some(old), None) => dropped(case, run, at, old),
        (None, _) if case.baseline.is_some() => {
            object(at, Fault::Unvouched, "this step is new or edited since the baseline")
        }
        (None, step) if made.basis.entry().is_some() || step.as_ref().is_some_and(|step| is_cosmetic(own, step)) => {
            Ok(())
        }
        (None, _) => object(at, Fault::Unvouched, "there is no baseline to show that this change is right"),
    }
}

/// Whether two steps differ only in the case and punctuation of their names.
pub fn is_cosmetic(old: &Step, new: &Step) -> bool {
    let same = |a: &str, b: &str| Words::of(a).key() == Words::of(b).key();
    let same_link = |(a, b): (&Link, &Link)| match (&a.terms[..], &b.terms[..]) {
        ([Term::Plain(x)], [Term::Plain(y)]) => a.class == b.class && same(x, y),
        _ => a == b,
    };
    let same_action = match (&old.action, &new.action) {
        (Action::SelectItem(a), Action::SelectItem(b)) => same(a, b),
        (a, b) => a == b,
    };
    match (&old.target, &new.target) {
        (Target::Widget(a), Target::Widget(b)) => {
            same_action && a.0.len() == b.0.len() && a.0.iter().zip(&b.0).all(same_link)
        }
        _ => false,
    }
}

/// Whether the baseline's step was a way to get somewhere. Its effects on data are looked for all the same.
pub fn is_droppable(case: &Case<'_>, intent: usize) -> bool {
    let (Some(old), Some(index)) = (case.record(intent), case.intents[intent].known) else { return false };
    let Some(target) = old.target() else { return false };
    let presses = matches!(old.step.action, Action::Click | Action::Select | Action::Close | Action::Key(_));
    let holds_value = matches!(target.class(), Class::CheckBox | Class::RadioButton | Class::Field);
    let navigates = target.class() == Class::Tab || case.marks(index).iter().any(Mark::is_navigation);
    presses && !holds_value && (navigates || fills_clipboard(target))
}

/// A button that became a menu needs no step, since the chain to any of its items opens it.
fn opens_with_its_items(node: Node<'_>) -> bool {
    node.class() == Class::Menu && (node.role == Role::Menu || node.is(States::HAS_POPUP))
}

fn fills_clipboard(target: Node<'_>) -> bool {
    Words::of(target.caption()).starts_with_any(CLIPBOARD)
}

fn dropped(case: &Case<'_>, run: &Run, at: usize, old: &Record) -> Ruling {
    let Some(intent) = run.moves[at].intent.filter(|&intent| is_droppable(case, intent)) else {
        return object(at, Fault::Lost, "it changed a value or the user's data, so it cannot be left out");
    };
    let screen = run.trace.records[..run.records_before(at)].last().map_or(&run.trace.start, |record| &record.after);
    let heir = old.target().and_then(|target| case.matcher.between(&old.before, screen).firm_counterpart(target));
    let only_leaves_popup = old.target().is_some_and(|target| target.index() == 0);
    if let Some(heir) =
        heir.filter(|heir| !only_leaves_popup && heir.blocked_by().is_none() && !opens_with_its_items(*heir))
    {
        return object(at, Fault::Lost, format!("{} is still there, so its step cannot be left out", title(heir)));
    }
    // A way may go only if where it led is still reached; else the script would stop testing something.
    let index = case.intents[intent].known.unwrap_or(0);
    let mut shown =
        case.marks(index).iter().filter_map(|mark| if let Mark::Shown(node) = mark { Some(*node) } else { None });
    let is_used = |place: Node<'_>| {
        let mut later =
            (intent + 1..case.intents.len()).filter_map(|later| Some((later, case.record(later)?.target()?)));
        let is_inside =
            |target: Node<'_>| target.id == place.id || target.ancestors().any(|above| above.id == place.id);
        later.any(|(later, target)| is_inside(target) && !leaves(case, later, target))
    };
    let goes_back = case.marks(index).iter().any(
        |mark| matches!(mark, Mark::Hidden(node) if old.target().is_some_and(|t| node.contains(t) || t.is_window())),
    );
    if goes_back || old.target().is_some_and(fills_clipboard) || shown.any(is_used) {
        return Ok(());
    }
    object(at, Fault::Lost, "the script does nothing else where this step led, so it cannot be left out")
}

/// Whether the intent only closes the window that its widget is in.
pub fn leaves(case: &Case<'_>, intent: usize, target: Node<'_>) -> bool {
    let marks = case.intents[intent].known.map_or(&[][..], |index| case.marks(index));
    // A dialog that closes may store its size, and give the window behind it back to the user.
    let is_aside = |mark: &Mark<'_>| match mark {
        Mark::File(file) => !file.is_document(),
        mark => mark.is_navigation() || matches!(mark, Mark::Gated(_)),
    };
    ([DISMISSIVE, NEGATIVE].iter().any(|words| Words::of(target.caption()).starts_with_any(words))
        || marks.iter().all(is_aside))
        && marks.iter().any(|mark| matches!(mark, Mark::Hidden(node) if node.id == target.window().id))
}

fn inserted(case: &Case<'_>, run: &Run, at: usize, record: &Record) -> Ruling {
    let Some(target) = record.target().filter(|_| record.failure.is_none() && !record.step.action.only_reads()) else {
        return Ok(());
    };
    if case.baseline.is_none() && run.moves[at].basis.entry().is_none() {
        return object(at, Fault::Unvouched, "there is no baseline to show that this step belongs here");
    }
    let index = run.records_before(at);
    if let Some(prompt) = Prompt::of(target.window()) {
        let in_prompt =
            |earlier: &Record| earlier.target().is_some_and(|other| other.window().id == target.window().id);
        let was_used = !prompt.is_error() && run.trace.records[..index].iter().any(in_prompt);
        if !was_used && !prompt.may_press(target, run.cause_of(at)) {
            return object(at, Fault::Intrudes, format!("a script may not answer {:?} by itself", prompt.text()));
        }
    }
    let fills_blank = matches!(record.step.action, Action::Set(_)) && target.value.as_deref().is_none_or(str::is_empty);
    let widens = Words::of(target.caption()).starts_with_any(WIDENING);
    let marks = marks_of(&run.trace, index);
    let sets_value = matches!(target.class(), Class::CheckBox | Class::RadioButton | Class::Field | Class::ComboBox);
    if (sets_value && !fills_blank) || (marks.is_empty() && !widens && !fills_blank) {
        return object(at, Fault::Intrudes, format!("using {} is more than navigation", title(target)));
    }
    Ok(())
}
