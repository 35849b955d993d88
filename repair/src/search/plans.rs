//! Whole scripts that the planner makes from the two models, for a break that looking near it does not mend.

use restring_model::{Change, PlacedStep, Step};

use super::walk::Way;
use crate::{Case, Move, Subject, offline::Replanner};

/// Each costs a restart.
const MAX_PLANS: usize = 3;

pub fn plans(case: &Case<'_>) -> Vec<Way> {
    if case.baseline.is_none() {
        return Vec::new();
    }
    let steps: Vec<PlacedStep> = case.intents.iter().map(|intent| intent.placed.clone()).collect();
    let proposals = Replanner::new(case.context.old_model, case.context.new_model).regenerate(&steps, MAX_PLANS);
    let is_rejected = |made: &Move| {
        let subject = made.intent.map(|intent| Subject::Step { step: case.step(intent).clone() });
        subject.is_some_and(|subject| case.context.knowledge.rejects(&subject, made.step.as_slice()))
    };
    let plans =
        proposals.iter().map(|proposal| moves_of(case, proposal)).filter(|moves| !moves.iter().any(is_rejected));
    plans.map(|moves| Way { moves, ..Way::default() }).collect()
}

/// A step that is dropped, and inserted elsewhere with the same data, is one step that moved.
fn moves_of(case: &Case<'_>, proposal: &[Change]) -> Vec<Move> {
    let mut intents = 0..;
    let as_move = |change: &Change| Move {
        intent: change.old_step().and_then(|_| intents.next()),
        step: change.new_step().cloned(),
        basis: Default::default(),
    };
    let mut moves: Vec<Move> = proposal.iter().map(as_move).collect();
    let carries = |own: &Step, new: &Step| crate::typed_text(own).is_some() && own.action == new.action;
    for intent in moves.iter().filter(|made| made.step.is_none()).filter_map(|made| made.intent).collect::<Vec<_>>() {
        let is_heir = |made: &&mut Move| {
            made.intent.is_none() && made.step.as_ref().is_some_and(|new| carries(case.step(intent), new))
        };
        if let Some(heir) = moves.iter_mut().find(is_heir) {
            heir.intent = Some(intent);
            moves.retain(|made| made.intent != Some(intent) || made.step.is_some());
        }
    }
    moves
}
