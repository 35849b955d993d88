//! Maps each statement and checkpoint object to an event: by signature, by the mapping table, or not at all.

use restring_model::{
    Class, Decider, DecisionKind, Step,
    graph::{Event, EventId, WindowId},
};

use super::{
    Stop,
    walk::{Walk, source_of},
};
use crate::{
    Entry, Subject,
    knowledge::label,
    matching::Profile,
    offline::{catalogue::profile_of, planning::checks_absence},
};

/// Through how many releases a chain of mappings is followed.
const MAX_CHAIN: usize = 16;

pub(super) struct Mapped {
    /// What stands for the step.
    pub steps: Vec<Step>,
    /// A decision gives the graph the edges on both sides of them.
    pub is_vouched_for: bool,
}

impl<'a> Walk<'_, 'a> {
    pub(super) fn map(&mut self, step: &Step, depth: usize) -> Result<Mapped, Stop> {
        let as_is = |step: &Step| Mapped { steps: vec![step.clone()], is_vouched_for: false };
        let (widget, successor) = (self.mender.catalogue.widget(step), self.successor(step));
        // An index can still find a widget, and no longer the one that it found.
        let is_whole = widget.is_some_and(|widget| successor.is_none_or(|successor| successor.id == widget.id));
        if is_whole && (depth > 0 || step.action.only_reads() || self.is_joined || self.follows(step)) {
            return Ok(as_is(step));
        }
        let subject = Subject::Step { step: step.clone() };
        if let Some(entry) = self.known(&subject).filter(|entry| depth < MAX_CHAIN && self.still_holds(entry, step)) {
            return self.apply(&entry, step, depth);
        }
        if is_whole {
            return Ok(as_is(step));
        }
        if let Some((new, decider, evidence)) = self.guess(step, successor)
            && self.propose(DecisionKind::Remap, decider, step, std::slice::from_ref(&new), evidence)
        {
            return Ok(as_is(&new));
        }
        if depth > 0 || widget.is_some() || step.locator().is_none() || checks_absence(step) {
            return Ok(Mapped { is_vouched_for: widget.is_none(), ..as_is(step) });
        }
        Err(self.ask_of_event(step))
    }

    /// The new widget that the step's old one lives on as.
    fn successor(&mut self, step: &Step) -> Option<&'a Event> {
        let earlier = self.mender.earlier.as_mut()?;
        let old = earlier.old.widget(step)?;
        let new = self.mender.catalogue.model.event(*earlier.matches.get(&old.id)?)?;
        // With another name and another kind, it has only taken the old one's place.
        (old.name == new.name || old.kind == new.kind || !(old.fired && new.fired)).then_some(new)
    }

    /// An entry has outlived its truth once it leads to a widget that this build removed, with no way on from there.
    fn still_holds(&mut self, entry: &Entry, step: &Step) -> bool {
        let is_dead_end = |new: &Step| {
            let earlier = self.mender.earlier.as_mut();
            earlier.is_some_and(|earlier| {
                earlier.old.widget(new).is_some_and(|widget| earlier.removed.contains(&widget.id))
            }) && (new == step || self.known(&Subject::Step { step: new.clone() }).is_none())
                && entry.kind != DecisionKind::ConfirmEvent
        };
        // No decision takes a checkpoint away.
        let steps = entry.steps_for(step);
        let ends_script = matches!(entry.kind, DecisionKind::Obsolete | DecisionKind::Bug);
        let keeps_check = !step.action.only_reads() || ends_script || steps.iter().any(|new| new.action.only_reads());
        keeps_check && !steps.iter().any(is_dead_end)
    }

    fn apply(&mut self, entry: &Entry, step: &Step, depth: usize) -> Result<Mapped, Stop> {
        let decider = self.obey(entry)?;
        let steps = entry.steps_for(step);
        self.report(entry.kind, decider, Some(step), &steps, source_of(entry));
        if depth == 0 {
            let replaced = self.script[self.at + 1..].iter().take(entry.also_replaces);
            self.at += replaced.take_while(|later| !later.step.action.only_reads()).count();
        }
        let mut mapped = Mapped { steps: Vec::new(), is_vouched_for: steps.len() != 1 };
        for new in steps {
            if new.target == step.target {
                mapped.is_vouched_for = true;
                mapped.steps.push(new);
            } else {
                let further = self.map(&new, depth + 1)?;
                mapped.is_vouched_for |= further.is_vouched_for;
                mapped.steps.extend(further.steps);
            }
        }
        Ok(mapped)
    }

    /// A mapping that needs no question.
    fn guess(&mut self, step: &Step, successor: Option<&'a Event>) -> Option<(Step, Decider, &'static str)> {
        if let Some(widget) = successor {
            let evidence = "the two models pair these widgets one to one";
            return Some((self.mender.catalogue.retarget(step, widget), Decider::Found, evidence));
        }
        if let Some(renamed) =
            self.mender.tables.renamed(step).filter(|new| self.mender.catalogue.widget(new).is_some())
        {
            return Some((renamed, Decider::Reused, "another mapping renamed what holds it"));
        }
        let key = label(step);
        let id = match self.mender.respelt.get(&key) {
            Some(&known) => known,
            None => {
                let found = self.respelt(step);
                *self.mender.respelt.entry(key).or_insert(found)
            }
        };
        let widget = self.mender.catalogue.model.event(id?)?;
        Some((self.mender.catalogue.retarget(step, widget), Decider::Found, "only case and punctuation differ"))
    }

    /// The one widget that the step would name, were it not for case and punctuation.
    fn respelt(&mut self, step: &Step) -> Option<EventId> {
        let locator = step.locator()?;
        let (old, catalogue) = (profile_of(locator)?, &mut self.mender.catalogue);
        let in_dialog = locator.0.iter().any(|link| link.class == Class::Dialog);
        let is_same = |new: &Profile, event: &Event| {
            let mut containers = new.containers.iter();
            new.class == old.class
                && new.captions.iter().any(|caption| caption.key() == old.key())
                && if in_dialog { new.window.key() == old.window.key() } else { event.window_id == WindowId::MAIN }
                && old.containers.iter().all(|own| containers.any(|container| container.key() == own.key()))
                && (old.class != Class::Menu || old.containers.len() == new.containers.len())
        };
        let mut same = catalogue.namesakes(&old);
        same.retain(|event| is_same(catalogue.profile(event), event));
        (same.len() == 1).then(|| same[0].id)
    }
}
