//! Plans new steps for a script's task. Every step that still serves is kept, and only the gaps are searched.

use std::borrow::Cow;

use restring_model::{
    Change, PlacedStep,
    graph::{Atom, Event, Fact, WindowId},
};

use super::{Past, Purpose, Replanner, purpose::results, tidy};
use crate::offline::{
    moves::{Move, changes},
    planning::{State, checks_absence},
};

/// How far ahead an entry is looked for that can be made before the page is turned.
const MAX_LOOKAHEAD: usize = 50;

/// One try at a whole script.
struct Attempt<'r, 's, 'a> {
    replanner: &'r mut Replanner<'a>,
    script: &'s [PlacedStep],
    past: &'r [Past<'a>],
    /// A step, and which of its counterparts to take instead of the best.
    second_thought: Option<(usize, usize)>,
    state: State,
    /// The last step's effects are unknown, so the state may be out of date.
    is_blind: bool,
    moves: Vec<Move<'s>>,
}

impl<'a> Replanner<'a> {
    /// Up to `count` proposals for the whole script, best first. None changes a checkpoint's property or value.
    pub fn regenerate(&mut self, script: &[PlacedStep], count: usize) -> Vec<Vec<Change>> {
        let past = self.recall(script);
        self.regenerate_by(script, &past, count)
    }

    pub(super) fn regenerate_by(&mut self, script: &[PlacedStep], past: &[Past<'a>], count: usize) -> Vec<Vec<Change>> {
        let mut proposals: Vec<Vec<Change>> = Vec::new();
        let mut thoughts = vec![None];
        while let Some(thought) = thoughts.pop().filter(|_| proposals.len() < count) {
            if let Some(moves) = self.attempt(script, past, thought, true) {
                let merged = tidy::merge_visits(&moves, past);
                for proposal in merged.into_iter().chain([moves]).map(|moves| changes(script, moves)) {
                    let is_new =
                        proposal.iter().any(|c| !matches!(c, Change::Keep(_))) && !proposals.contains(&proposal);
                    proposals.extend((is_new && proposals.len() < count).then_some(proposal));
                }
            }
            if thought.is_none() && proposals.len() < count {
                for at in 0..script.len() {
                    let ranks = 1..self.counterparts(&script[at].step, &past[at]).len();
                    thoughts.extend(ranks.map(|rank| Some((at, rank))));
                }
                thoughts.sort_by_key(|thought| std::cmp::Reverse(thought.map(|(at, rank)| (rank, at))));
            }
        }
        proposals
    }

    /// Whether the new model lets the script go as it is written.
    pub fn still_serves(&mut self, script: &[PlacedStep]) -> bool {
        let past = self.recall(script);
        let moves = self.attempt(script, &past, None, true);
        moves.is_some_and(|moves| {
            moves
                .iter()
                .map(|made| made.event.and(Some(&*made.step)))
                .eq(script.iter().zip(&past).map(|(own, past)| past.event.and(Some(&own.step))))
        })
    }

    pub(super) fn attempt<'s>(
        &mut self,
        script: &'s [PlacedStep],
        past: &[Past<'a>],
        second_thought: Option<(usize, usize)>,
        reuses: bool,
    ) -> Option<Vec<Move<'s>>>
    where
        'a: 's,
    {
        let state = self.planner.start.clone();
        let mut attempt =
            Attempt { replanner: self, script, past, second_thought, state, is_blind: false, moves: Vec::new() };
        let mut pending: Vec<usize> =
            (0..script.len()).rev().filter(|&at| reuses || past[at].purpose != Purpose::Way).collect();
        while !pending.is_empty() {
            if !reuses {
                attempt.replanner.planner.forget();
            }
            let at = pending.remove(attempt.easiest(&pending));
            attempt.take(at, pending.last().copied())?;
        }
        Some(tidy::without_detours(attempt.moves, past))
    }
}

impl<'s, 'a: 's> Attempt<'_, 's, 'a> {
    fn counterpart(&mut self, at: usize) -> Option<&'a Event> {
        let rank = self.second_thought.filter(|&(step, _)| step == at).map_or(0, |(_, rank)| rank);
        self.replanner.counterparts(&self.script[at].step, &self.past[at]).get(rank).copied()
    }

    /// Which pending step to take: the last, unless that is an entry on another page and a later one is on this.
    fn easiest(&mut self, pending: &[usize]) -> usize {
        let (past, first) = (self.past, pending.len() - 1);
        let window = |at: usize| past[at].event.map(|event| event.window_id);
        let in_form = |&at: &usize| past[at].purpose == Purpose::Entry && window(at) == window(pending[first]);
        let form = pending.iter().rev().take(MAX_LOOKAHEAD).take_while(|at| in_form(at)).count();
        let is_at_hand = |&position: &usize| {
            let at = pending[position];
            self.counterpart(at).is_none_or(|event| {
                let (_, want) = self.replanner.demands(event, &self.script[at].step, &past[at], &self.state, None);
                want.unmet(&self.state).is_none()
            })
        };
        if form < 2 { first } else { (pending.len() - form..=first).rev().find(is_at_hand).unwrap_or(first) }
    }

    /// Does what the step at `at` was for. None if the new build has no way to.
    fn take(&mut self, at: usize, next: Option<usize>) -> Option<()> {
        let (step, past) = (&self.script[at].step, &self.past[at]);
        let mut event = self.counterpart(at);
        // What opened a window now opens a menu, which the step of its item does anyway.
        if past.purpose == Purpose::Way
            && event.is_some_and(Event::is_submenu)
            && !past.event.is_some_and(Event::is_submenu)
        {
            return Some(());
        }
        if past.purpose == Purpose::Leave {
            let is_open = |event: &&Event| self.is_blind || self.state.window(event.window_id).is_some();
            let form = self.state.windows.last().filter(|top| top.entered && top.id != WindowId::MAIN);
            let closer = form.and_then(|form| self.replanner.closer(form.id, past));
            event = event.filter(is_open).or(closer).or(event.filter(|_| self.matters(at)));
        }
        let Some(event) = event else {
            let is_gone = past.event.is_some_and(|old| self.replanner.removed.contains(&old.id));
            let is_needless =
                past.purpose == Purpose::Leave && self.window_of(at).is_some_and(|w| self.state.window(w).is_none());
            if (!is_gone && !is_needless) || checks_absence(step) {
                self.is_blind |= !step.action.only_reads();
                self.moves.push(Move { step: Cow::Borrowed(step), event: None, origin: Some(at) });
                return Some(());
            }
            return (!self.matters(at)).then_some(());
        };
        let is_same = self.replanner.new.event(step).is_some_and(|same| same.id == event.id);
        let step = if is_same && event.items.is_empty() {
            Cow::Borrowed(step)
        } else {
            let widget = self.replanner.new.model.event(event.widget())?;
            Cow::Owned(self.replanner.new.retarget(step, widget))
        };
        let next = next.and_then(|next| self.window_of(next));
        self.perform(Move { step, event: Some(event), origin: Some(at) }, past, next)?;
        self.confirm(event, past, next)
    }

    /// The new window of a step.
    fn window_of(&mut self, at: usize) -> Option<WindowId> {
        let translated = |old: &Event| match self.replanner.translate(&Atom::Open(old.window_id).into()) {
            Some(Fact { atom: Atom::Open(window), .. }) => Some(window),
            _ => None,
        };
        let place = self.past[at].event.and_then(translated);
        self.counterpart(at).map(|event| event.window_id).or(place)
    }

    /// Whether the task would lack something without this step.
    fn matters(&self, at: usize) -> bool {
        let (past, domain) = (&self.past[at], &self.replanner.old_planner.domain);
        let in_prompt = past.event.and_then(|event| domain.model.window(event.window_id)).is_some_and(|w| w.prompt);
        let has_results = past.operator.is_some_and(|id| results(&domain.operators[id]).next().is_some());
        match past.purpose {
            Purpose::Way => false,
            Purpose::Leave => has_results && !in_prompt,
            _ => true,
        }
    }

    /// Plans the way to a step, and takes it.
    fn perform(&mut self, goal: Move<'s>, past: &Past<'_>, next: Option<WindowId>) -> Option<()> {
        let event = goal.event?;
        let (operator, want) = self.replanner.demands(event, &goal.step, past, &self.state, next);
        let planner = &mut self.replanner.planner;
        if self.is_blind {
            self.state.assume(&planner.domain, &want.facts, want.using);
        }
        for id in planner.plan(&self.state, &want, &[])? {
            let way = &planner.domain.operators[id];
            self.state.apply(&planner.domain, way);
            self.moves.push(Move { step: Cow::Owned(way.step.clone()), event: Some(way.event), origin: None });
        }
        operator.iter().for_each(|&id| self.state.apply(&planner.domain, &planner.domain.operators[id]));
        if !goal.step.action.only_reads() {
            self.is_blind = operator.is_none() || !(event.fired || past.purpose == Purpose::Entry);
        }
        self.moves.push(goal);
        Some(())
    }

    /// Answers a prompt that the step now brings up, and did not before.
    fn confirm(&mut self, event: &Event, past: &Past<'a>, next: Option<WindowId>) -> Option<()> {
        let (old, new) = (&self.replanner.old_planner.domain, self.replanner.new.model);
        let opened_one_before = past.operator.is_none_or(|id| old.operators[id].turns(true).next().is_some());
        let top =
            self.state.windows.last().and_then(|top| new.window(top.id)).filter(|top| top.prompt && !top.is_popup());
        let came = |id: WindowId| event.opens().any(|opened| opened == id);
        let Some(prompt) = top.filter(|top| came(top.id) && !opened_one_before && next != Some(top.id)) else {
            return Some(());
        };
        let answer = self.replanner.closer(prompt.id, past)?;
        self.perform(Move { step: Cow::Borrowed(&answer.step), event: Some(answer), origin: None }, past, next)
    }
}
