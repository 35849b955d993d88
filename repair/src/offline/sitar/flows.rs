//! Hands a script to the regenerator where a baseline shows that its flow has changed, which pairs of events cannot.

use restring_model::{Change, Decider, DecisionKind, PlacedStep};

use super::{Mender, Mending, Stop, walk::Walk};
use crate::{Author, offline::Impact};

impl Mender<'_> {
    /// What the graph made of a script, with the regenerator's proposal instead unless a person has had a say.
    pub(super) fn follow_flow(&mut self, script: &[PlacedStep], mending: Mending) -> Mending {
        let was_rejected = match &mending.stop {
            Some((_, Stop::Question(question))) => self.knowledge.on_question(&question.subject.id()).next().is_some(),
            _ => false,
        };
        let is_decided = was_rejected || mending.entries.iter().any(|entry| entry.by == Author::Person);
        let Some(earlier) = self.earlier.as_mut().filter(|_| !is_decided) else { return mending };
        let (selection, mut proposals) = earlier.replan(script, 1);
        if selection.impact == Impact::Obsolete {
            return Mending { gone: Some(selection.reason), proposal: None, ..mending };
        }
        let Some(proposal) = proposals.pop().filter(|own| Some(own) != mending.proposal.as_ref()) else {
            return mending;
        };
        let mut walk = Walk::new(self, script, &[]);
        let mut olds = 0;
        for change in &proposal {
            let kind = match change {
                Change::Keep(_) => None,
                Change::Replace(..) => Some(DecisionKind::Remap),
                Change::Drop(_) => Some(DecisionKind::Delete),
                Change::Insert(_) => Some(DecisionKind::Insert),
            };
            walk.at = olds.min(script.len() - 1);
            olds += usize::from(change.old_step().is_some());
            let (old, new) = (&script[walk.at].step, change.new_step().cloned());
            if kind.is_some_and(|kind| !walk.propose(kind, Decider::Found, old, new.as_slice(), &selection.reason)) {
                return mending;
            }
        }
        Mending { proposal: Some(proposal), stop: mending.stop, ..walk.mending }
    }
}
