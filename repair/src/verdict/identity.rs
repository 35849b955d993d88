//! Rules 3 and 4: a step stays on its own widget, and old and new widgets match one to one.

use restring_model::{Action, Attribute, Class, Link, Node, Property, Record, Screen, Step, Target, Term};

use super::{Fault, Ruling, object};
use crate::{
    Case, Run,
    effects::{Comparison, Reading, moved_file},
    matching::{Grade, Matched, Profile, Words, moved_row},
};

/// Why a new widget may be taken for an old one.
#[derive(Clone, Debug)]
pub struct Identity {
    pub grade: Grade,
    pub evidence: String,
}

/// Matches a baseline step's screen to a new one. A label is never followed by the text that a checkpoint wants of it.
pub fn matched_for<'a>(case: &Case<'_>, old: &'a Record, new: &'a Screen) -> Matched<'a> {
    let reads_text = |property: &Property| matches!(property, Property::Text | Property::Name | Property::Value);
    let checks_text =
        matches!(&old.step.action, Action::Check(property, _) | Action::Read(property) if reads_text(property));
    let last = old.step.locator().and_then(|chain| chain.0.last()).filter(|link| link.index().is_none());
    // A row of a list has no place of its own: a script that names it by its text means whichever row shows that.
    let is_row =
        last.is_some() && old.target().is_some_and(|node| node.ancestors().any(|above| above.class() == Class::Table));
    // A pattern with words in it, such as `Total: .*`, names the label by what is not its value.
    let is_word = |stem: &String| stem.len() > 2 && stem.chars().all(char::is_alphabetic);
    let has_words = |term: &Term| match term {
        Term::Matches(Attribute::Name, pattern) => Words::of(pattern.as_str()).stems().iter().any(is_word),
        _ => false,
    };
    // Either vouches for a label only while the script's own link still finds one.
    let still_finds = |link: &&Link| new.windows().any(|window| !link.matches(new, Some(window)).is_empty());
    let by_value =
        checks_text && !last.filter(still_finds).is_some_and(|link| is_row || link.terms.iter().any(has_words));
    let veil = old.target().filter(|node| by_value && node.class() == Class::Label).map(|label| &label.widget().name);
    case.matcher.veiled(&old.before, new, veil.map(String::as_str))
}

/// Whether `step` on `new` may stand for the baseline's step; if not, why.
pub fn identify(case: &Case<'_>, record: &Record, step: &Step, new: Node<'_>) -> Result<Identity, String> {
    let Some(old) = record.target() else { return Err("the baseline holds no widget for it".into()) };
    let matched = matched_for(case, record, new.screen());
    let found = |grade, evidence: &str| Ok(Identity { grade, evidence: evidence.into() });
    if closes_window(case, record) && matched.counterpart(old.window()) == Some(new.window()) {
        let gone = old.is_window() || matched.firm_counterpart(old).is_none();
        if gone && (old.is_window() != new.is_window() || step.action != record.step.action && new.is_window()) {
            return found(Grade::Close, "it closes the same window");
        }
    }
    if let Some(conflict) = conflict(&matched, old, new) {
        return Err(conflict);
    }
    let (was, is) = (Profile::of(old), Profile::of(new));
    let firm = matched.firm_counterpart(old).is_some();
    if (!firm || was.placing(&is) < 0.5) && lived_before(case, &matched, old, new) {
        return Err(format!("{} was there in the old build too", title(new)));
    }
    let surroundings: Vec<&Words> = was.containers.iter().chain(&was.captions).collect();
    let by_words = |a: &str, b: &str| match (Words::of(a), Words::of(b)) {
        (a, b) if a.key() == b.key() => Grade::Same,
        (a, b) if a.paraphrases(&b, &surroundings) => Grade::Close,
        _ => Grade::Weak,
    };
    let of_widget = match was.grade(&is) {
        _ if firm && was.class == is.class => (Grade::Same, "it has the same name, id or place"),
        Grade::Same | Grade::Close if was.kinship(&is) > 0.0 => (Grade::Close, "its name says the same"),
        _ if has_same_rows(old, new) => (Grade::Close, "it lists the same rows"),
        _ if was.has_same_id(&is) => (Grade::Close, "it has the same id"),
        _ => (Grade::Weak, was.shared_trait(&is).unwrap_or("it is new, and the old one is gone")),
    };
    match (&record.step.action, &step.action) {
        (Action::SelectItem(a), Action::SelectItem(b)) if a != b => {
            let listed = case.context.old_model.event_of(old).is_some_and(|event| event.items.contains(b));
            if listed || old.descendants().any(|item| item.caption() == b.trim()) {
                return Err(format!("the item {b:?} was there in the old build too"));
            }
            found(by_words(a, b).max(of_widget.0), "the item is new, and the old one is gone")
        }
        (Action::SelectItem(_), Action::SelectItem(_)) => found(of_widget.0, of_widget.1),
        (Action::SelectItem(item), _) => {
            found(by_words(item, new.caption()).max(Grade::Close), "it offers the same choice")
        }
        (_, Action::SelectItem(item)) => {
            found(by_words(old.caption(), item).max(Grade::Close), "it offers the same choice")
        }
        _ => found(of_widget.0, of_widget.1),
    }
}

fn has_same_rows(old: Node<'_>, new: Node<'_>) -> bool {
    let cells = Reading::Cells.of(old);
    old.class() == Class::Table && new.class() == Class::Table && cells.len() > 3 && cells == Reading::Cells.of(new)
}

/// Whether the baseline's step put its own window away.
pub fn closes_window(case: &Case<'_>, record: &Record) -> bool {
    let index = case.baseline.and_then(|old| old.trace.records.iter().position(|other| std::ptr::eq(other, record)));
    let outcome = case.baseline.zip(index).map(|(old, index)| old.trace.outcome(index));
    record.target().zip(outcome).is_some_and(|(target, outcome)| outcome.get(target.window().id).is_none())
}

/// Either widget is firmly matched with another.
fn conflict(matched: &Matched<'_>, old: Node<'_>, new: Node<'_>) -> Option<String> {
    let nested = |a: Node<'_>, b: Node<'_>| {
        a == b
            || (a.class() == b.class()
                && a.class().is_control()
                && a.class() != Class::Menu
                && (a.contains(b) || b.contains(a)))
    };
    if let Some(heir) = matched.firm_counterpart(old).filter(|&heir| !nested(heir, new)) {
        return Some(format!("it lands on {}, while its own widget, {}, is still there", title(new), title(heir)));
    }
    let owner = matched.firm_origin(new).filter(|&owner| !nested(owner, old))?;
    Some(format!("it lands on {}, which was there beside its own widget, {}", title(owner), title(old)))
}

/// Whether the old build had this widget in this place too, out of sight of the baseline's step.
pub fn lived_before(case: &Case<'_>, matched: &Matched<'_>, old: Node<'_>, new: Node<'_>) -> bool {
    let (was, is) = (Profile::of(old), Profile::of(new));
    let same_place = |a: &Profile, b: &Profile| a.key() == b.key() && a.containers == b.containers;
    let old_window = matched.origin(new.window());
    if is.captions.is_empty() || (same_place(&was, &is) && old_window == Some(old.window())) {
        return false;
    }
    let window = old_window.map_or(is.window.clone(), |window| Words::of(window.caption()));
    let in_dialog = new.window().index() > 0;
    case.context.old_model.events().filter(|event| event.class == new.class()).any(|event| {
        let twin = Profile::from_signature(event.class, &event.signature);
        let of_dialog =
            event.step.locator().is_some_and(|chain| chain.0.iter().any(|link| link.class == Class::Dialog));
        same_place(&twin, &is) && (twin.window == window || (!in_dialog && !of_dialog))
    })
}

pub fn judge(case: &Case<'_>, run: &Run, at: usize) -> Ruling {
    let made = &run.moves[at];
    let (Some(intent), Some(step), Some(record)) = (made.intent, &made.step, run.record(at)) else { return Ok(()) };
    let Some(old) = case.record(intent) else { return Ok(()) };
    if let (Target::File(from), Target::File(to)) = (&case.step(intent).target, &step.target) {
        if from == to || file_of(case, run, at).as_ref() == Some(to) {
            return Ok(());
        }
        return object(at, Fault::Misplaced, format!("the step that wrote {from} does not write {to} in its place"));
    }
    let (Some(was), Some(is)) = (old.target(), record.target()) else { return Ok(()) };
    if let (Action::SelectRow(from), Action::SelectRow(to)) = (&old.step.action, &step.action)
        && intent < case.edited_from
        && let Some(row) = moved_row(was, *from, is).filter(|row| row != to)
    {
        return object(at, Fault::Misplaced, format!("the row that it selected is now row {row}"));
    }
    let verdict = match made.is_kept(case) && !lands_by_position_on_stranger(old, is) {
        true => conflict(&matched_for(case, old, &record.before), was, is),
        false => identify(case, old, step, is).err().or_else(|| taken_by_another(case, run, at, was, is)),
    };
    verdict.map_or(Ok(()), |message| object(at, Fault::Misplaced, message))
}

/// Where the file of the checkpoint at `at` is written now.
pub fn file_of(case: &Case<'_>, run: &Run, at: usize) -> Option<String> {
    let intent = run.moves[at].intent?;
    let Target::File(path) = &case.step(intent).target else { return None };
    let (old, index, record) = (&case.baseline?.trace, case.intents[intent].known?, run.records_before(at));
    moved_file(&Comparison { case, old, index, run, records: record..record + 1 }, path)
}

/// A locator that is only an index vouches for nothing, so another name under it is a substitution.
pub fn lands_by_position_on_stranger(old: &Record, new: Node<'_>) -> bool {
    let last = old.step.locator().and_then(|locator| locator.0.last());
    let by_position = last.is_some_and(|link| link.terms.iter().all(|term| matches!(term, Term::Index(_))));
    let is_stranger = |old: Node<'_>| {
        let (was, is) = (Profile::of(old), Profile::of(new));
        let both_named = !was.captions.is_empty() && !is.captions.is_empty();
        old.class().is_control() && old.class() != Class::ComboBox && both_named && was.grade(&is) != Grade::Same
    };
    by_position && old.target().is_some_and(is_stranger)
}

/// An earlier step of the run already took this new widget for another old one.
fn taken_by_another(case: &Case<'_>, run: &Run, at: usize, was: Node<'_>, is: Node<'_>) -> Option<String> {
    let is_choice = |action: &Action| matches!(action, Action::SelectItem(_));
    (0..at).find_map(|earlier| {
        let (old, new) = (case.record(run.moves[earlier].intent?)?.target()?, run.record(earlier)?);
        let is_other = old.id != was.id && Profile::of(old).key() != Profile::of(was).key();
        let shares = new.target()?.id == is.id && !is.is_window() && !is_choice(&new.step.action);
        (is_other && shares).then(|| format!("{} already stands for {}", title(is), title(old)))
    })
}

pub fn title(node: Node<'_>) -> String {
    match node.caption() {
        "" => format!("a nameless {}", node.class()),
        caption => format!("{} {caption:?}", node.class()),
    }
}
