//! Rule 3 for a check that something is absent: it follows a rename, or it would pass for ever.

use restring_model::{Action, Link, Locator, Node, Property, Record, Term, Value};

use super::{Fault, Ruling, identity::title, object};
use crate::{
    Case, Run,
    matching::{Profile, Words},
};

fn checks_absence(record: &Record) -> bool {
    matches!(record.step.action, Action::Check(Property::Exists, _) | Action::Read(Property::Exists))
        && record.read == Some(Value::Bool(false))
        && record.step.locator().is_some()
}

/// The widget that the absence check at `at` is about, in both builds, from when it was last on screen.
pub fn absent_widget<'a>(case: &Case<'a>, run: &'a Run, at: usize) -> Option<(Vec<Node<'a>>, Node<'a>)> {
    let check = case.record(run.moves[at].intent?).filter(|record| checks_absence(record))?;
    let Locator(links) = check.step.locator()?;
    (0..at).rev().find_map(|earlier| {
        let (old, new) = (case.record(run.moves[earlier].intent?)?, run.record(earlier)?);
        // The window's title may have been another then.
        let mut reached: Vec<Node<'a>> =
            check.link(0).and_then(|window| old.before.get(window.id)).into_iter().collect();
        for link in &links[reached.len()..] {
            let [node] = link.matches(&old.before, reached.last().copied())[..] else { return None };
            reached.push(node);
        }
        let widget = *reached.last()?;
        let acted_on = new.target().filter(|_| old.target() == Some(widget));
        // A window that was closed by its title bar may now be closed by a button, which is not the window.
        let acted_on = acted_on.map(|node| if widget.is_window() { node.window() } else { node });
        let heir = acted_on.or_else(|| case.matcher.between(&old.before, &new.before).counterpart(widget))?;
        Some((reached, heir))
    })
}

pub fn judge(case: &Case<'_>, run: &Run, at: usize) -> Ruling {
    let old = run.moves[at].intent.and_then(|intent| case.record(intent)).filter(|old| checks_absence(old));
    let (Some(old), Some(new)) = (old, run.record(at).filter(|new| new.failure.is_none())) else { return Ok(()) };
    let Some(link) = new.step.locator().and_then(|locator| locator.0.last()) else { return Ok(()) };
    if let Some((_, heir)) = absent_widget(case, run, at) {
        let parent = heir.screen().nodes().find(|node| new.reached.last() == Some(&node.id)).or(heir.parent());
        if !link.matches(heir.screen(), parent).iter().any(|found| found.contains(heir)) {
            return object(
                at,
                Fault::Misplaced,
                format!("it no longer names its widget, which is now {}", title(heir)),
            );
        }
    } else if !run.moves[at].is_kept(case)
        && run.moves[at].basis.entry().is_none()
        && old.step.locator().and_then(|locator| locator.0.last()) != Some(link)
    {
        return object(at, Fault::Misplaced, "nothing shows that it still names the same widget");
    }
    if is_known_by_name(case, run, link) {
        return Ok(());
    }
    suspect(case, run, old, new, link).map_or(Ok(()), |message| object(at, Fault::NotAbsent, message))
}

/// Whether the new build is known to have a widget of this name, which then was not renamed.
fn is_known_by_name(case: &Case<'_>, run: &Run, link: &Link) -> bool {
    let in_model =
        |name: &str| case.context.new_model.events().any(|event| event.class == link.class && event.name == name);
    let on_screen =
        |record: &Record| record.before.windows().any(|top| !link.matches(&record.before, Some(top)).is_empty());
    matches!(&link.terms[..], [Term::Plain(name)] if in_model(name)) || run.trace.records.iter().any(on_screen)
}

/// A widget that the old build did not show here, and that may be the absent one under another name.
fn suspect(case: &Case<'_>, run: &Run, old: &Record, new: &Record, link: &Link) -> Option<String> {
    let matched = case.matcher.between(&old.before, &new.before);
    let parent = new.reached.last().and_then(|&id| new.before.get(id));
    let peers = Link { class: link.class, terms: Vec::new() }.matches(&new.before, parent);
    let wanted = Words::of(&link.terms.iter().map(Term::to_string).collect::<String>());
    let is_suspect = |node: &Node<'_>| {
        let is_alike = Profile::of(*node).captions.iter().any(|caption| caption.similarity(&wanted) >= 0.4);
        let was_blank = |old: Node<'_>| old.caption().is_empty();
        let came_up = run.trace.start.get(node.id).is_none_or(|first| first.caption() != node.caption());
        let old_model_has = || {
            case.context.old_model.events().any(|event| event.class == link.class && Words::of(&event.name) == wanted)
        };
        let is_new = matched.origin(*node).is_none_or(was_blank) && !node.caption().is_empty();
        is_new && (is_alike || came_up || old_model_has())
    };
    let found = peers.into_iter().find(is_suspect)?;
    Some(format!("{} is new here, and may be what the script says is absent", title(found)))
}
