//! Splits a suite by what the difference of two models means for each script.

use std::collections::BTreeSet;

use restring_model::{
    Action, PlacedStep, Step,
    graph::{Atom, Event, Fact, Sight, Skip, WindowId},
};
use serde::Serialize;

use super::{Past, Purpose, Replanner};
use crate::offline::planning::{Operator, State, checks_absence};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Impact {
    /// Both models show that its steps still go as they did. It may yet meet a bug.
    Unaffected,
    /// Something on its way has changed, or the models do not tell.
    Affected,
    /// A part of its task is gone, from a place that was explored to the end.
    Obsolete,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    pub impact: Impact,
    /// The position of the step that decides it.
    pub at: Option<usize>,
    pub reason: String,
}

impl<'a> Replanner<'a> {
    pub fn select(&mut self, script: &[PlacedStep]) -> Selection {
        let past = self.recall(script);
        self.select_by(script, &past)
    }

    pub(super) fn select_by(&mut self, script: &[PlacedStep], past: &[Past<'a>]) -> Selection {
        let mut state = self.planner.start.clone();
        let mut change = |at: usize| {
            let next = past.get(at + 1).and_then(|next| self.matched(next.event?)).map(|next| next.window_id);
            self.follow(&script[at].step, &past[at], &mut state, next).err().map(|reason| (at, reason))
        };
        let Some((at, reason)) = (0..script.len()).find_map(&mut change) else {
            let reason = "nothing on its way differs between the two models".into();
            return Selection { impact: Impact::Unaffected, at: None, reason };
        };
        match (at..script.len()).find(|&at| self.is_gone(&script[at].step, &past[at])) {
            Some(at) => {
                let name = past[at].event.map_or("", |event| &event.logical_name);
                let reason = format!("\"{name}\" is gone, and nothing new does what it did");
                Selection { impact: Impact::Obsolete, at: Some(at), reason }
            }
            None => Selection { impact: Impact::Affected, at: Some(at), reason },
        }
    }

    /// Takes one step through the new model, or says what has changed for it.
    fn follow(
        &mut self,
        step: &Step,
        past: &Past<'a>,
        state: &mut State,
        next: Option<WindowId>,
    ) -> Result<(), String> {
        let (old, new) = match (past.event, self.new.event(step)) {
            (None, None) if step.locator().is_none() || checks_absence(step) => return Ok(()),
            (None, _) => return Err(format!("the old model lacks {}", step.target)),
            (Some(old), None) if self.matched(old).is_some() => return Err(has(old, "was renamed or moved")),
            (Some(old), None) => return Err(has(old, "is not in the new model")),
            (Some(old), Some(new)) => (old, new),
        };
        if self.counterparts(step, past).first().is_none_or(|same| same.id != new.id) {
            return Err(has(old, "is no longer the widget that the step names"));
        }
        if let Action::SelectItem(item) = &step.action
            && old.items.contains(item)
            && !new.items.contains(item)
        {
            return Err(has(old, &format!("no longer shows \"{item}\"")));
        }
        let (operator, want) = self.demands(new, step, past, state, next);
        let domain = &self.planner.domain;
        if let Some(unmet) = want.unmet(state) {
            return Err(has(old, &format!("now needs that {}", domain.model.explain(&unmet))));
        }
        if step.action.only_reads() {
            return Ok(());
        }
        let (Some(then), Some(now)) = (past.operator, operator.filter(|_| new.fired && new.sight == Sight::Usable))
        else {
            return Err(has(old, "was not fired in this way on both builds"));
        };
        if domain.model.findings().iter().any(|finding| finding.event == new.id) {
            return Err(has(old, "crashed or hung the new build"));
        }
        let (then, now) = (&self.old_planner.domain.operators[then], &domain.operators[now]);
        if outline(then).map(|fact| self.translate(fact)).collect::<BTreeSet<_>>()
            != outline(now).cloned().map(Some).collect()
        {
            return Err(has(old, "now has other effects"));
        }
        state.apply(domain, now);
        Ok(())
    }

    fn is_gone(&mut self, step: &Step, past: &Past<'a>) -> bool {
        let is_task = matches!(past.purpose, Purpose::Entry | Purpose::Act)
            || (past.purpose == Purpose::Check && !checks_absence(step));
        is_task
            && past.event.is_some_and(|event| self.removed.contains(&event.id))
            && self.counterparts(step, past).is_empty()
            && self.nothing_new_is_unexplored()
    }

    /// A widget can have moved behind any new event that was not fired.
    fn nothing_new_is_unexplored(&mut self) -> bool {
        *self.explored.get_or_insert_with(|| {
            let was_unfired_before = |event: &Event| {
                let old = self.origins.get(&event.id).and_then(|&old| self.old.model.event(old));
                old.is_some_and(|old| !old.fired) && event.skip.as_ref().is_some_and(|skip| *skip != Skip::OutOfTime)
            };
            self.new.model.events().all(|e| e.fired || e.skip == Some(Skip::Sampled) || was_unfired_before(e))
        })
    }
}

fn has(event: &Event, news: &str) -> String {
    format!("\"{}\" {news}", event.logical_name)
}

/// The effects that two rips of one build agree on, whatever they did before.
fn outline<'o>(operator: &'o Operator<'_>) -> impl Iterator<Item = &'o Fact> {
    operator.effects.iter().filter(|fact| matches!(fact.atom, Atom::Open(_) | Atom::Wrote(_) | Atom::Ended))
}
