//! Repairs a missing edge: by an approved path, by a dominator, or by asking.

use restring_model::{
    Class, Decider, DecisionKind, Step,
    graph::{Atom, Event, EventId, Gesture, Outcome, Window},
};

use super::{
    Stop,
    tables::{Vertex, vertex},
    walk::{Walk, source_of},
};
use crate::{Author, Entry, Subject, knowledge::label, offline::moves::Move};

/// Dominators that people gave can form a ring.
const MAX_DOMINATORS: usize = 32;

impl<'a> Walk<'_, 'a> {
    /// Whether the graph lets `y` come next.
    pub(super) fn follows(&mut self, y: &Step) -> bool {
        let x = self.last_event().map(|last| (last.event, last.step.action.clone()));
        let Some(event) = self.mender.catalogue.event(y) else { return false };
        if self.mender.tables.has_dominators()
            && let Some(dominator) = self.given_dominator(y).and_then(|entry| entry.steps.last().cloned())
        {
            let dominator = vertex(&mut self.mender.catalogue, &dominator);
            return self.last_vertex() == Some(dominator);
        }
        match x {
            None => event.initial,
            // Nothing is known of what a key does that no rip pressed.
            Some((Some(x), action)) if Gesture::of(&action, x.class) != x.gesture => true,
            Some((x, _)) => x.is_some_and(|x| self.mender.catalogue.model.may_follow(x.id, event.id)),
        }
    }

    /// Puts in what must come between the last event and `y`.
    pub(super) fn join(&mut self, y: &Step, depth: usize) -> Result<(), Stop> {
        if self.follows(y) {
            return Ok(());
        }
        let (x, names) = (self.last_vertex(), self.names(y));
        if x.is_none() && self.start_towards(y)? {
            return Ok(());
        }
        let tables = &self.mender.tables;
        let approved =
            x.as_ref().and_then(|x| tables.edge(x, &names).map(|entry| vec![entry]).or(tables.composed(x, &names)));
        if let Some(entries) = approved.map(|entries| entries.into_iter().cloned().collect::<Vec<Entry>>()) {
            return self.follow_approved(&entries, y);
        }
        let model = self.mender.catalogue.model;
        let given = self.given_dominator(y).and_then(|entry| entry.steps.last().cloned()).map(|a| (a, Decider::Reused));
        let event = self.mender.catalogue.event(y);
        let inferred = || Some((model.event(model.dominator(event?.id)?)?.step.clone(), Decider::Found));
        let Some((dominator, decider)) = given.or_else(inferred).filter(|_| depth < MAX_DOMINATORS) else {
            return Err(self.ask_of_edge(y));
        };
        self.join(&dominator, depth + 1)?;
        self.report_dominator(&dominator, y, decider);
        self.push(dominator, None);
        Ok(())
    }

    /// Follows the path that was approved from the start to `y`, if there is one.
    fn start_towards(&mut self, y: &Step) -> Result<bool, Stop> {
        let Some(entry) = self.known(&Subject::Step { step: y.clone() }) else { return Ok(false) };
        let (decider, mut path) = (self.obey(&entry)?, entry.steps_for(y));
        let leads_there = path.pop().is_some_and(|last| last.target == y.target);
        if leads_there {
            self.report(entry.kind, decider, path.is_empty().then_some(y), &path, source_of(&entry));
            path.into_iter().for_each(|step| self.push(step, None));
        }
        Ok(leads_there)
    }

    /// The paths of `(x, i)`, `(i, j)` and so on, with the events at which they meet between them.
    fn follow_approved(&mut self, entries: &[Entry], y: &Step) -> Result<(), Stop> {
        let x = self.last_event().map_or(y, |last| &last.step).clone();
        let (mut path, mut decider) = (entries[0].steps_for(&x), self.obey(&entries[0])?);
        for entry in &entries[1..] {
            path.extend([entry.subject.step()].into_iter().chain(&entry.steps).cloned());
            decider = Decider::Reused;
        }
        let (kind, evidence) = match entries {
            [entry] => (entry.kind, source_of(entry)),
            _ => (DecisionKind::Insert, "approved paths lead there, one after the other"),
        };
        self.report(kind, decider, path.is_empty().then_some(y), &path, evidence);
        // A checkpoint on what the path brings into view comes after it.
        let place = |event: Option<&Event>| event.map(|event| (event.window_id, event.tab));
        let (from, to) = (place(self.last_event().and_then(|last| last.event)), place(self.mender.catalogue.event(y)));
        let checks = self.moves.iter().rev().take_while(|earlier| earlier.step.action.only_reads()).count();
        let first_there =
            (self.moves.len() - checks..self.moves.len()).find(|&at| from != to && place(self.moves[at].event) == to);
        let later: Vec<Move<'a>> = self.moves.split_off(first_there.unwrap_or(self.moves.len()));
        path.into_iter().for_each(|step| self.push(step, None));
        self.moves.extend(later);
        Ok(())
    }

    /// An event that now only asks is not the old event: that is one of the answers, which the new event dominates.
    pub(super) fn answer_prompt(&mut self) -> Result<(), Stop> {
        let Some(Move { step, event: Some(event), .. }) = self.last_event() else { return Ok(()) };
        let Some(prompt) = self.prompt_of(event).filter(|_| Gesture::of(&step.action, event.class) == event.gesture)
        else {
            return Ok(());
        };
        let x = Step::clone(step);
        if self.expects(prompt, &x) {
            return Ok(());
        }
        let subject = Subject::After { step: self.public(&x), comes: prompt.title.clone() };
        // A run files a prompt under its title and message.
        let is_of_it =
            |entry: &&Entry| matches!(&entry.subject, Subject::After { comes, .. } if comes.starts_with(&prompt.title));
        let of_a_run = || {
            [Author::Person, Author::Proof]
                .into_iter()
                .find_map(|by| self.mender.knowledge.after(&x, by).into_iter().find(is_of_it))
                .cloned()
        };
        let Some(entry) = self.known(&subject).or_else(of_a_run) else {
            return Err(self.ask_of_prompt(subject, prompt));
        };
        let (decider, answers) = (self.obey(&entry)?, entry.steps_for(&x));
        let is_remap = entry.kind == DecisionKind::Remap;
        self.report(entry.kind, decider, (is_remap || answers.is_empty()).then_some(&x), &answers, source_of(&entry));
        if let Some(answer) = answers.first().filter(|_| is_remap) {
            self.report_dominator(&x, answer, if decider == Decider::Asked { Decider::Found } else { decider });
        }
        self.is_joined = answers.is_empty();
        answers.into_iter().for_each(|answer| self.push(answer, None));
        Ok(())
    }

    /// The prompt that an event was always seen to bring up.
    fn prompt_of(&self, event: &Event) -> Option<&'a Window> {
        let model = self.mender.catalogue.model;
        let prompt = event.opens().filter_map(|window| model.window(window)).find(|w| w.prompt && !w.is_popup())?;
        let opens_it = |outcome: &Outcome| outcome.effects.contains(&Atom::Open(prompt.id).into());
        event.outcomes.iter().all(opens_it).then_some(prompt)
    }

    /// Whether the script goes on in the prompt, or in a dialog that the model lacks, or did meet a prompt here.
    fn expects(&mut self, prompt: &Window, x: &Step) -> bool {
        let rest = &self.script[self.at + 1..];
        let checks = rest.iter().take_while(|later| later.step.action.only_reads()).count();
        let is_in_it = rest.iter().take(checks + 1).any(|later| match self.mender.catalogue.widget(&later.step) {
            Some(widget) => widget.window_id == prompt.id,
            None => later.step.locator().is_some_and(|chain| chain.0.iter().any(|link| link.class == Class::Dialog)),
        });
        let old = self.mender.earlier.as_mut().and_then(|earlier| earlier.old.event(x));
        is_in_it || old.is_some_and(|old| old.opens().next().is_some())
    }

    fn report_dominator(&mut self, dominator: &Step, y: &Step, decider: Decider) {
        let evidence = format!("{} is the only way to {}", label(dominator), label(y));
        self.report(DecisionKind::Dominator, decider, None, std::slice::from_ref(dominator), &evidence);
    }

    fn given_dominator(&mut self, y: &Step) -> Option<&Entry> {
        let names = self.names(y);
        self.mender.tables.dominator(&names)
    }

    fn last_vertex(&mut self) -> Option<Vertex> {
        let last = self.last_event()?.step.clone();
        Some(vertex(&mut self.mender.catalogue, &last))
    }

    /// The names under which a decision can hold the end of an edge.
    pub(super) fn names(&mut self, y: &Step) -> [Vertex; 2] {
        [label(y), vertex(&mut self.mender.catalogue, y)]
    }

    pub(super) fn may_join(&self, x: Option<EventId>, y: &Event) -> bool {
        x.map_or(y.initial, |x| self.mender.catalogue.model.may_follow(x, y.id))
    }
}
