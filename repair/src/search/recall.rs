//! Ways that knowledge gives: a person's decisions, and what other scripts proved.

use restring_model::{DecisionKind, Step};

use super::{
    DeadEnd, Lab,
    walk::{Draft, Walk, Way},
};
use crate::{Author, Basis, Entry, Move, Subject};

impl<L: Lab> Walk<'_, L> {
    /// What knowledge says about the step or prompt at which the walk stands.
    pub fn recalled(&self, draft: &Draft, dead_end: &DeadEnd) -> Vec<Way> {
        let knowledge = self.case.context.knowledge;
        let intent = draft.todo.front().filter(|_| dead_end.at() == draft.run.moves.len());
        let step = intent
            .map(|&intent| Subject::Step { step: self.case.step(intent).clone() })
            .filter(|_| dead_end.lacks_widget());
        let previous = draft.run.action_before(draft.run.moves.len()).and_then(|at| draft.run.moves[at].intent);
        // With a baseline a proof only ranks candidates, which the rules then judge as any other.
        let authors: &[Author] =
            if self.case.baseline.is_some() { &[Author::Person] } else { &[Author::Person, Author::Proof] };
        let mut ways = Vec::new();
        for &by in authors {
            let subjects = [Some(&dead_end.question.subject), step.as_ref()].into_iter().flatten();
            let entries = subjects.filter_map(|subject| knowledge.answer(subject, by));
            let insertions = previous
                .filter(|_| draft.detours == 0)
                .into_iter()
                .flat_map(|at| knowledge.after(self.case.step(at), by));
            ways.extend(entries.chain(insertions).filter_map(|entry| self.way_of(entry, draft)));
        }
        ways
    }

    /// A person's answer to the question of a dead end at this draft's next move, unless it was followed already.
    pub fn decided(&self, draft: &Draft, dead_end: &DeadEnd) -> Option<Way> {
        let entry = self.case.context.knowledge.answer(&dead_end.question.subject, Author::Person)?;
        let was_followed =
            dead_end.run.moves.iter().skip(draft.run.moves.len()).any(|made| made.basis.entry() == Some(entry));
        let is_here =
            dead_end.run.moves.get(dead_end.at()).is_some_and(|made| made.intent == draft.todo.front().copied());
        self.way_of(entry, draft).filter(|_| is_here && !was_followed)
    }

    /// Whether a person has called it obsolete or a bug, which leaves nothing to look for.
    pub fn is_settled_by_person(&self, dead_end: &DeadEnd) -> bool {
        dead_end.retirement(self.case).is_some()
    }

    pub fn way_of(&self, entry: &Entry, draft: &Draft) -> Option<Way> {
        use DecisionKind::{Delete, Dominator, ExpectedValue, Insert, Remap};
        if !matches!(entry.kind, Remap | Insert | Delete | Dominator | ExpectedValue) {
            return None;
        }
        // An expected value holds for as long as the checkpoint reads what it read when the person looked.
        let is_current =
            entry.builds.as_deref().is_none_or(|on| on == self.case.context.builds) || entry.kind == ExpectedValue;
        let basis = match entry.by == Author::Person && is_current {
            true => Basis::Decided(Box::new(entry.clone())),
            false => Basis::Known(Box::new(entry.clone())),
        };
        let with_basis = |made: Move| Move { basis: basis.clone(), ..made };
        let moves: Vec<Move> = match entry.subject {
            Subject::After { .. } => {
                let previous = draft.run.action_before(draft.run.moves.len()).and_then(|at| draft.run.moves[at].intent);
                let own = self.case.step(previous.or(draft.todo.front().copied())?);
                entry.steps_for(own).into_iter().map(Move::insert).collect()
            }
            _ => {
                let intents: Vec<usize> = draft.todo.iter().take(entry.also_replaces + 1).copied().collect();
                self.replacing(&intents, entry.steps_for(self.case.step(*intents.first()?)))
            }
        };
        let evidence = if entry.by == Author::Person { "a person decided it" } else { "another script proved it" };
        let moves: Vec<Move> = moves.into_iter().map(with_basis).collect();
        (!moves.is_empty()).then(|| Way { moves, evidence: vec![evidence.into()], is_sure: true, ..Way::default() })
    }

    /// Pairs each intent with the next step that does the same, so that the script is edited as little as can be.
    fn replacing(&self, intents: &[usize], steps: Vec<Step>) -> Vec<Move> {
        let (mut moves, mut rest) = (Vec::new(), &steps[..]);
        for (position, &intent) in intents.iter().enumerate() {
            let own = &self.case.step(intent).action;
            let alike = |step: &Step| step.action.only_reads() == own.only_reads();
            let is_last = position + 1 == intents.len();
            let heir = rest.iter().position(|step| step.action == *own).filter(|_| !is_last);
            let heir = heir.or_else(|| {
                rest.iter().rposition(|step| step.action == *own).or(rest.iter().rposition(alike)).filter(|_| is_last)
            });
            let Some(heir) = heir else {
                moves.push(Move::drop(intent));
                continue;
            };
            moves.extend(rest[..heir].iter().cloned().map(Move::insert).chain([Move::of(intent, rest[heir].clone())]));
            rest = &rest[heir + 1..];
        }
        moves.extend(rest.iter().cloned().map(Move::insert));
        moves
    }
}
