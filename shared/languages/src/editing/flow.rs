//! Where steps can be added and removed, when loops and functions run one statement many times.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use restring_model::{Change, PlacedStep, Span, Step};

use super::statements;
use crate::EditError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Side {
    After,
    Before,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Anchor {
    pub statement: Span,
    pub side: Side,
}

/// A place between two steps of the old run.
struct Gap<'a> {
    inserted: Vec<&'a Step>,
    /// Each place in the text that the run passes here, best first, with the step on that side.
    anchors: Vec<(Anchor, &'a PlacedStep)>,
}

/// A proposal, seen as a path through statements.
pub(crate) struct Flow<'a> {
    proposal: &'a [Change],
    rest: Option<&'a [PlacedStep]>,
}

impl<'a> Flow<'a> {
    /// `rest` holds the steps that come after the proposal's last, if they are known.
    pub fn new(proposal: &'a [Change], rest: Option<&'a [PlacedStep]>) -> Flow<'a> {
        Flow { proposal, rest }
    }

    /// The statements to remove: for each dropped step, the outermost one that runs nothing else.
    pub fn removals(&self, can_remove: impl Fn(&Span) -> bool) -> Result<BTreeSet<&'a Span>, EditError> {
        let kept = self.proposal.iter().filter(|change| change.new_step().is_some()).filter_map(Change::old_step);
        let mut needed: HashSet<&Span> = kept.flat_map(|old| statements(&old.place)).collect();
        // A call that is still running when the proposal ends has more to do.
        let next = self.rest.unwrap_or_default().first().into_iter();
        needed.extend(next.flat_map(|old| statements(&old.place).rev().skip(1)));
        let dropped = self.proposal.iter().filter(|change| change.new_step().is_none()).filter_map(Change::old_step);
        let removals = dropped.map(|old| {
            let free = statements(&old.place).find(|&statement| !needed.contains(statement) && can_remove(statement));
            free.ok_or_else(|| EditError::new(&old.place.statement, "does more than the step that must go"))
        });
        removals.collect()
    }

    /// The lines to add, each where every pass of the run wants the same ones.
    ///
    /// `blocks` gives the loops and branches around a statement, innermost first. `write` spells a step for an anchor,
    /// beside a step that runs there, if it can.
    pub fn insertions(
        &self,
        blocks: impl Fn(&Span) -> Vec<Span>,
        write: impl Fn(&Anchor, &PlacedStep, &[&Step]) -> Option<Vec<String>>,
    ) -> Result<BTreeMap<Anchor, Vec<String>>, EditError> {
        let gaps = self.gaps(blocks);
        let mut passes: HashMap<&Anchor, Vec<(usize, &PlacedStep)>> = HashMap::new();
        for (index, gap) in gaps.iter().enumerate() {
            gap.anchors.iter().for_each(|(anchor, beside)| passes.entry(anchor).or_default().push((index, beside)));
        }
        let (mut chosen, mut served) = (BTreeMap::new(), HashSet::new());
        for (index, gap) in gaps.iter().enumerate().filter(|(_, gap)| !gap.inserted.is_empty()) {
            if served.contains(&index) {
                continue;
            }
            let fitting = gap.anchors.iter().find_map(|(anchor, beside)| {
                let lines = write(anchor, beside, &gap.inserted)?;
                let agrees = |&(other, beside): &(usize, &PlacedStep)| {
                    // What follows the proposal's last step is still open.
                    let is_open = other + 1 == gaps.len() && gaps[other].inserted.is_empty();
                    let is_same = || write(anchor, beside, &gaps[other].inserted).as_ref() == Some(&lines);
                    !served.contains(&other) && (is_open || is_same())
                };
                passes[anchor].iter().all(agrees).then_some((anchor, lines))
            });
            let Some((anchor, lines)) = fitting else {
                let at = gap.anchors.first().map(|(_, beside)| beside.place.statement.clone()).unwrap_or_default();
                return Err(EditError::new(&at, format!("has no place beside it for {}", gap.inserted[0])));
            };
            served.extend(passes[anchor].iter().map(|&(other, _)| other));
            chosen.insert(anchor.clone(), lines);
        }
        Ok(chosen)
    }

    fn gaps(&self, blocks: impl Fn(&Span) -> Vec<Span>) -> Vec<Gap<'a>> {
        let (mut gaps, mut inserted, mut previous) = (Vec::new(), Vec::new(), None);
        for change in self.proposal {
            match change.old_step() {
                None => inserted.extend(change.new_step()),
                Some(next) => {
                    let anchors = anchors(previous.replace(next), Some(next), &blocks);
                    gaps.push(Gap { inserted: std::mem::take(&mut inserted), anchors });
                }
            }
        }
        let mut anchors = anchors(previous, self.rest.and_then(<[_]>::first), &blocks);
        if self.rest.is_none() {
            anchors.retain(|(anchor, beside)| !blocks(&beside.place.statement).contains(&anchor.statement));
        }
        gaps.push(Gap { inserted, anchors });
        gaps
    }
}

/// The statements that end or begin between two steps: calls from the outside in, then the blocks around them.
fn anchors<'a>(
    previous: Option<&'a PlacedStep>,
    next: Option<&'a PlacedStep>,
    blocks: impl Fn(&Span) -> Vec<Span>,
) -> Vec<(Anchor, &'a PlacedStep)> {
    let running = |step: Option<&'a PlacedStep>| step.into_iter().flat_map(|step| statements(&step.place));
    let repeats = running(previous).eq(running(next));
    let (mut calls, mut enclosing) = (Vec::new(), Vec::new());
    for (side, step, other) in [(Side::After, previous, next), (Side::Before, next, previous)] {
        let Some(beside) = step else { continue };
        let anchor = |statement: Span| (Anchor { statement, side }, beside);
        let shared = running(step).zip(running(other)).take_while(|(ours, theirs)| ours == theirs).count();
        let own = running(step).skip(if repeats { 0 } else { shared });
        calls.extend(own.clone().cloned().map(anchor).enumerate());
        let still_open: Vec<Span> = running(other).flat_map(&blocks).collect();
        enclosing.extend(own.flat_map(&blocks).filter(|block| !still_open.contains(block)).map(anchor));
    }
    calls.sort_by_key(|&(depth, _)| depth);
    calls.into_iter().map(|(_, anchor)| anchor).chain(enclosing).collect()
}
