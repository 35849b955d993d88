//! Takes out of a regenerated script the steps that the new flow has made pointless.

use super::{Past, Purpose};
use crate::offline::{
    moves::Move,
    planning::{Manner, manner_of},
};

/// Without the visits to a dialog in which there is nothing left to do.
pub(super) fn without_detours<'a>(moves: Vec<Move<'a>>, past: &[Past<'_>]) -> Vec<Move<'a>> {
    let mut kept: Vec<Move<'a>> = Vec::with_capacity(moves.len());
    for current in moves {
        let is_detour = kept.last().and_then(|last| {
            let (opener, closer, opened_at) = (last.event?, current.event?, last.origin?);
            let had_business =
                current.origin != Some(opened_at + 1) && past.get(opened_at + 1)?.purpose == Purpose::Entry;
            let undoes =
                opener.opens().any(|window| closer.window_id == window && closer.closes().any(|w| w == window));
            let is_plain_exit = current.origin.is_none() || manner_of(closer) != Manner::Commits;
            Some(past[opened_at].purpose == Purpose::Way && had_business && undoes && is_plain_exit)
        });
        if is_detour == Some(true) {
            kept.pop();
        } else {
            kept.push(current);
        }
    }
    kept
}

/// With one visit where two old dialogs have become one. None if none have.
pub(super) fn merge_visits<'a>(moves: &[Move<'a>], past: &[Past<'_>]) -> Option<Vec<Move<'a>>> {
    let old_window = |step: &Move<'_>| Some(past[step.origin?].event?.window_id);
    let returns = |at: usize| {
        let [leave, reopen, entry] = moves.get(at..at + 3)? else { return None };
        let window = leave.event?.window_id;
        let comes_back = leave.event?.closes().any(|w| w == window) && reopen.event?.opens().any(|w| w == window);
        Some(comes_back && entry.event?.window_id == window && old_window(leave)? != old_window(entry)?)
    };
    let cuts: Vec<usize> =
        (0..moves.len()).filter(|&at| returns(at) == Some(true)).flat_map(|at| [at, at + 1]).collect();
    let kept = moves.iter().enumerate().filter(|(at, _)| cuts.binary_search(at).is_err());
    (!cuts.is_empty()).then(|| kept.map(|(_, step)| step.clone()).collect())
}
