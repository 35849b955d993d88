//! One pass over a script, from its first step to its end or its first open question.

use std::borrow::Cow;

use restring_model::{Action, Decider, DecisionKind, PlacedStep, Repair, Role, SECRET_MASK, Step, graph::Event};

use super::{Mender, Mending, Stop};
use crate::{
    Author, Entry, Subject,
    offline::moves::{Move, changes},
};

pub(super) struct Walk<'w, 'a> {
    pub mender: &'w mut Mender<'a>,
    pub script: &'w [PlacedStep],
    /// The position of the step in hand.
    pub at: usize,
    pub moves: Vec<Move<'a>>,
    /// A decision has given the graph the edge from the last event to whichever comes next.
    pub is_joined: bool,
    /// The questions that were asked for this script, and whose answers it has not used yet.
    asked: Vec<String>,
    pub mending: Mending,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(mender: &'w mut Mender<'a>, script: &'w [PlacedStep], asked: &[String]) -> Self {
        let (moves, mending) = Default::default();
        Walk { mender, script, at: 0, moves, is_joined: false, asked: asked.to_vec(), mending }
    }

    pub fn finish(mut self) -> Mending {
        while self.at < self.script.len() {
            if let Err(stop) = self.take() {
                return Mending { stop: Some((self.at, stop)), ..self.mending };
            }
            self.at += 1;
        }
        Mending { proposal: Some(changes(self.script, self.moves)), ..self.mending }
    }

    fn take(&mut self) -> Result<(), Stop> {
        let (origin, own) = (self.at, &self.script[self.at].step);
        let mapped = self.map(own, 0)?;
        let stands_for_it = mapped.steps.iter().rposition(|step| step.action == own.action);
        let stands_for_it = stands_for_it.or(mapped.steps.len().checked_sub(1));
        self.is_joined |= mapped.is_vouched_for;
        for (position, step) in mapped.steps.into_iter().enumerate() {
            if position == 0 && !step.action.only_reads() && !self.is_joined {
                self.join(&step, 0)?;
            }
            self.push(step, (Some(position) == stands_for_it).then_some(origin));
        }
        self.is_joined |= mapped.is_vouched_for
            && !own.action.only_reads()
            && self.last_event().is_none_or(|last| last.event.is_none() || last.origin != Some(origin));
        if own.action.only_reads() { Ok(()) } else { self.answer_prompt() }
    }

    pub fn push(&mut self, step: Step, origin: Option<usize>) {
        let event = self.mender.catalogue.event(&step);
        self.is_joined &= step.action.only_reads();
        self.moves.push(Move { step: Cow::Owned(step), event, origin });
    }

    /// Checkpoints are no events.
    pub fn last_event(&self) -> Option<&Move<'a>> {
        self.moves.iter().rfind(|earlier| !earlier.step.action.only_reads())
    }

    /// The next of the script's events that the model has.
    pub fn next_event(&mut self) -> Option<&'a Event> {
        let mut later = self.script[self.at + 1..].iter().filter(|later| !later.step.action.only_reads());
        later.find_map(|later| self.mender.catalogue.event(&later.step))
    }

    /// A person's word outranks a proof.
    pub fn known(&self, subject: &Subject) -> Option<Entry> {
        [Author::Person, Author::Proof].into_iter().find_map(|by| self.mender.knowledge.answer(subject, by)).cloned()
    }

    /// Whether an entry was asked for here or is reused; or the stop that it calls for.
    pub fn obey(&mut self, entry: &Entry) -> Result<Decider, Stop> {
        let id = (!self.asked.is_empty()).then(|| entry.subject.id());
        let position = self.asked.iter().position(|asked| Some(asked) == id.as_ref());
        let decider =
            position.map(|position| self.asked.swap_remove(position)).map_or(Decider::Reused, |_| Decider::Asked);
        self.mending.entries.push(entry.clone());
        if matches!(entry.kind, DecisionKind::Unreachable | DecisionKind::Obsolete | DecisionKind::Bug) {
            self.report(entry.kind, decider, Some(&self.script[self.at].step), &[], "a person said so");
            return Err(Stop::Decided(entry.kind, entry.reason.clone()));
        }
        Ok(decider)
    }

    /// Notes a change that no entry stands behind, unless a person has rejected it. Says whether it may be made.
    pub fn propose(&mut self, kind: DecisionKind, decider: Decider, old: &Step, new: &[Step], evidence: &str) -> bool {
        let public = self.publisher(new.iter().chain([old]));
        let (subject, steps) = (Subject::Step { step: public(old) }, new.iter().map(public).collect::<Vec<_>>());
        let is_allowed = !self.mender.knowledge.rejects(&subject, &steps);
        if is_allowed {
            self.report(kind, decider, (kind != DecisionKind::Insert).then_some(old), new, evidence);
            self.mending.entries.push(Entry::new(subject, kind, steps, Author::Proof));
        }
        is_allowed
    }

    pub fn report(&mut self, kind: DecisionKind, decider: Decider, old: Option<&Step>, new: &[Step], evidence: &str) {
        let public = self.publisher(new.iter().chain(old));
        let text = |step: &Step| public(step).to_string();
        self.mending.repairs.push(Repair {
            kind,
            decider,
            line: self.script[self.at].place.statement.line,
            old_step: old.map(text),
            new_step: (!new.is_empty()).then(|| new.iter().map(text).collect::<Vec<_>>().join("\n")),
            evidence: vec![evidence.into()],
            before: None,
            after: None,
        });
    }

    /// The step as questions and knowledge may hold it.
    pub fn public(&mut self, step: &Step) -> Step {
        self.publisher([step].into_iter())(step)
    }

    /// The old and new steps of one change hold the same text, so it is masked in all if one types a password.
    fn publisher<'s>(&mut self, mut steps: impl Iterator<Item = &'s Step>) -> fn(&Step) -> Step {
        if steps.any(|step| self.is_secret(step)) { masked } else { Step::clone }
    }

    fn is_secret(&mut self, step: &Step) -> bool {
        let old = self.mender.earlier.as_mut().and_then(|earlier| earlier.old.widget(step));
        self.mender.catalogue.widget(step).or(old).is_some_and(|widget| widget.signature.role == Role::PasswordText)
    }
}

fn masked(step: &Step) -> Step {
    let action = match &step.action {
        Action::Set(_) => Action::Set(SECRET_MASK.into()),
        Action::Type(_) => Action::Type(SECRET_MASK.into()),
        other => other.clone(),
    };
    Step { target: step.target.clone(), action }
}

pub(super) fn source_of(entry: &Entry) -> &'static str {
    match entry.by {
        Author::Person => "a person said so",
        Author::Proof => "an earlier run proved it",
    }
}
