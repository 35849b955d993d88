//! The order in which ways round a break are tried, and those that only leave a step out or put it off.

use restring_model::{FailureKind, Node};

use super::{
    DeadEnd, Lab,
    walk::{Draft, Walk, Way},
};
use crate::{
    Fault, Move,
    matching::Grade,
    verdict::{closes_window, is_droppable, judge_last_group, leaves, matched_for},
};

/// How many steps may be inserted to reach one widget.
pub const MAX_DETOURS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Knowledge,
    /// Answer a prompt that the script does not expect.
    Prompt,
    /// Fill the fields that the old build did not have.
    Blanks,
    /// The widget under a name that says the same, in view or in a menu.
    Namesake,
    /// The widget out of view: on another tab, off the window, or in another dialog.
    Elsewhere,
    /// The next step can be done already.
    Skip,
    /// Get through or out of a dialog that is in the way.
    Dialog,
    /// A widget that might be it.
    Lookalike,
    Drop,
    Postpone,
    /// Open what is new, and look there.
    Explore,
}

impl Stage {
    pub const ALL: [Stage; 11] = {
        use Stage::*;
        [Knowledge, Prompt, Blanks, Namesake, Elsewhere, Skip, Dialog, Lookalike, Drop, Postpone, Explore]
    };
}

impl<L: Lab> Walk<'_, L> {
    pub async fn ways(&mut self, stage: Stage, draft: &Draft, dead_end: &DeadEnd) -> Vec<Way> {
        let may_insert = draft.detours < MAX_DETOURS;
        if self.stopped.is_some() || dead_end.is_fatal() {
            return Vec::new();
        }
        match stage {
            Stage::Knowledge => return self.recalled(draft, dead_end),
            _ if self.is_settled_by_person(dead_end) => return Vec::new(),
            Stage::Prompt if may_insert => return self.answers(draft),
            Stage::Dialog if may_insert => return self.exits(draft),
            _ => {}
        }
        let Some(&intent) = draft.todo.front().filter(|_| dead_end.at() == draft.run.moves.len()) else {
            return Vec::new();
        };
        if self.case.record(intent).is_none() {
            return if stage == Stage::Namesake { self.guesses(draft, intent, dead_end).await } else { Vec::new() };
        }
        // Rule 6: what an earlier step failed to bring about is not to be looked for elsewhere.
        let after_dead_step = judge_last_group(self.case, &draft.run).is_err_and(|o| o.fault == Fault::LacksEffect);
        let is_there = matches!(dead_end.objection.fault, Fault::Stopped(FailureKind::OutOfReach));
        match stage {
            _ if after_dead_step && !self.is_in_prompt(intent) => Vec::new(),
            Stage::Blanks if may_insert => self.blanks(draft, intent),
            Stage::Elsewhere if is_there && may_insert => self.widenings(draft, intent).await,
            Stage::Namesake => self.stand_ins(draft, intent, dead_end, Grade::Close).await,
            _ if !dead_end.lacks_widget() => Vec::new(),
            // Any window has some OK or Close out of view, which is not that of a dialog that no longer comes.
            Stage::Elsewhere if self.only_leaves(intent) && self.can_skip(draft, intent) => Vec::new(),
            Stage::Elsewhere if may_insert => self.elsewhere(draft, intent).await,
            Stage::Skip if self.can_skip(draft, intent) => self.drops(intent),
            Stage::Lookalike => self.stand_ins(draft, intent, dead_end, Grade::Weak).await,
            // An inserted step is there for the sake of this one.
            _ if draft.detours > 0 && !self.follows_prompt(draft) => Vec::new(),
            Stage::Drop => self.drops(intent),
            Stage::Postpone => self.postponements(draft, intent),
            Stage::Explore => self.explorations(draft, intent).await,
            _ => Vec::new(),
        }
    }

    fn drops(&self, intent: usize) -> Vec<Way> {
        let way = Way::of(Move::drop(intent), "it only led somewhere, and the new build needs no such step");
        is_droppable(self.case, intent).then_some(way).into_iter().collect()
    }

    fn only_leaves(&self, intent: usize) -> bool {
        self.case.record(intent).and_then(|old| old.target()).is_some_and(|target| leaves(self.case, intent, target))
    }

    /// The new form of an intent's widget, if it is plainly there and can be used now.
    pub fn at_hand<'d>(&self, draft: &'d Draft, intent: usize) -> Option<Node<'d>> {
        let old = self.case.record(intent)?;
        let heir = matched_for(self.case, old, draft.screen()).firm_counterpart(old.target()?)?;
        heir.blocked_by().is_none().then(|| draft.screen().node(heir.index()))
    }

    /// Whether the window that the intent was to leave is gone, or the next widget is in view without it.
    fn can_skip(&self, draft: &Draft, intent: usize) -> bool {
        let Some((old, target)) = self.case.record(intent).and_then(|old| Some((old, old.target()?))) else {
            return false;
        };
        let window_is_gone = matched_for(self.case, old, draft.screen()).counterpart(target.window()).is_none();
        match closes_window(self.case, old) {
            true => window_is_gone,
            false => draft.todo.get(1).is_some_and(|&next| {
                let was_in_view = self
                    .case
                    .record(next)
                    .and_then(|next| next.target())
                    .is_some_and(|n| old.before.get(n.id).is_some());
                self.at_hand(draft, next).is_some() && (!was_in_view || target.is_window())
            }),
        }
    }

    /// Later, when its page or its new dialog can be reached; but never past a checkpoint.
    fn postponements(&self, draft: &Draft, intent: usize) -> Vec<Way> {
        if draft.postponed.contains(&intent)
            || self.case.step(intent).action.only_reads()
            || is_droppable(self.case, intent)
        {
            return Vec::new();
        }
        let actions = draft.todo.iter().skip(1).take_while(|&&later| !self.case.step(later).action.only_reads());
        let actions: Vec<usize> = actions.copied().collect();
        let closes = |later: &usize| self.case.record(*later).is_some_and(|old| closes_window(self.case, old));
        let at_hand = actions
            .iter()
            .take_while(|later| !closes(later))
            .enumerate()
            .filter(|(_, later)| self.at_hand(draft, **later).is_some());
        let places = [at_hand.last().map(|(position, _)| position), actions.iter().position(closes)];
        let way = |position: usize| Way { postpones_by: position + 1, ..Way::default() };
        places.into_iter().flatten().map(way).collect()
    }
}
