//! Sums up the ways that led nowhere, as ranked answers and a status.

use std::collections::HashSet;

use restring_model::{Action, Class, DecisionKind, FailureKind, Link, Locator, States, Status, Step};

use super::{DeadEnd, Stop, walk::Tried};
use crate::{
    Case, Choice, Fault, Subject,
    effects::brief,
    verdict::{judge_last_group, title},
};

const MAX_CHOICES: usize = 5;

impl DeadEnd {
    /// Keeps what a detour found out about the same step.
    pub(super) fn consider(&mut self, later: &DeadEnd) {
        if later.intent == self.intent && later.question.subject == self.question.subject {
            let inserted: Vec<Step> =
                later.run.moves.iter().take(later.at()).skip(self.at()).filter_map(|made| made.step.clone()).collect();
            let after_detour =
                |choice: &Choice| Choice { steps: [&inserted[..], &choice.steps].concat(), ..choice.clone() };
            let remaps = later.question.choices.iter().filter(|choice| choice.kind == DecisionKind::Remap);
            self.question.choices.extend(remaps.map(after_detour));
        }
    }

    /// A submenu may have become an item, whose dialog offers what its items did. Only a person can tell.
    fn submenu_as_item(&self) -> Option<Choice> {
        let record = self.run.trace.records.last().filter(|record| record.step.action == Action::Select)?;
        let (Locator(links), found) = (record.step.locator()?, record.reached.len());
        let (submenu, parent) = (links[..links.len() - 1].get(found)?, record.link(found.checked_sub(1)?)?);
        let item = Link::named(Class::Menu, submenu.near_miss(&record.before, Some(parent))?);
        let is_item = item.matches(&record.before, Some(parent)).iter().all(|node| !node.is(States::HAS_POPUP));
        (submenu.class == Class::Menu && is_item).then(|| Choice {
            kind: DecisionKind::Remap,
            summary: format!("use {item}"),
            evidence: vec![format!("it stands where {submenu} did, and has no items")],
            steps: vec![Step::new(Locator(links[..found].to_vec()).then(item), Action::Select)],
        })
    }

    /// Turns the ways that led nowhere into answers, and tells a widget that is gone from one that is in doubt.
    pub(super) fn conclude(&mut self, case: &Case<'_>, tried: Vec<Tried>, stopped: Option<&Stop>, is_hidden: bool) {
        if !self.lacks_widget() || !matches!(self.question.subject, Subject::Step { .. }) {
            return;
        }
        let mut before = self.run.clone();
        before.moves.truncate(self.at());
        before.trace.records.truncate(before.steps().len());
        if let Err(objection) = judge_last_group(case, &before)
            && objection.fault == Fault::LacksEffect
        {
            *self = *DeadEnd::of(case, before, objection);
            return;
        }
        let (mut open, mut refuted) = (Vec::new(), Vec::new());
        for Tried { way, why, refuted: is_refuted } in tried {
            let Some(step) = way.moves.last().filter(|made| made.intent.is_some()).and_then(|made| made.step.clone())
            else {
                continue;
            };
            let summary = format!(
                "use {}",
                step.locator().and_then(|chain| chain.0.last()).map_or(step.target.to_string(), ToString::to_string)
            );
            let evidence = way.evidence.into_iter().chain([format!("but {}", brief(&why))]).collect();
            if is_refuted { &mut refuted } else { &mut open }.push(Choice {
                kind: DecisionKind::Remap,
                summary,
                steps: vec![step],
                evidence,
            });
        }
        open.splice(..0, self.submenu_as_item());
        open.append(&mut self.question.choices);
        let mut offered = HashSet::new();
        open.retain(|choice| offered.insert(choice.summary.clone()));
        let was_known = case.record(self.intent).is_some_and(|old| old.target().is_some());
        let is_gone = was_known
            && !is_hidden
            && open.is_empty()
            && stopped.is_none()
            && !self.run.moves[self.at()..].iter().any(|made| made.is_decided());
        let rejected = |choice: &Choice| case.context.knowledge.rejects(&self.question.subject, &choice.steps);
        let mut choices: Vec<Choice> =
            open.into_iter().chain(refuted).filter(|choice| !rejected(choice)).take(MAX_CHOICES).collect();
        if !case.step(self.intent).action.only_reads() {
            choices.push(Choice {
                kind: DecisionKind::Delete,
                summary: "leave the step out".into(),
                steps: Vec::new(),
                evidence: Vec::new(),
            });
        }
        self.question.choices = choices;
        self.question.evidence.push(self.objection.message.clone());
        let old = case.record(self.intent).and_then(|old| old.target());
        let what = match (&case.step(self.intent).action, old) {
            (Action::SelectItem(item), _) if self.objection.fault == Fault::Stopped(FailureKind::NoSuchItem) => {
                format!("the item {item:?}")
            }
            (_, Some(old)) => title(old),
            _ => return,
        };
        self.question.text = match (is_gone, stopped) {
            (true, _) => format!("{what} is gone, and nothing near it does the same"),
            _ if is_hidden => format!("{what} is in its window still, but hidden; the window may be too small for it"),
            (false, Some(Stop(why))) => format!("{what} was not found before {why}"),
            (false, None) => format!("{what} is not there, and no stand-in for it could be proved"),
        };
        self.status = if is_gone { Status::Obsolete } else { Status::NeedsReview };
    }
}
