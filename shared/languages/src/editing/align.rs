//! Which part of an old chain or string became which part of a new one.

use restring_model::Link;
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// What becomes of one link, by its positions in the old and the new chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pairing {
    Same(usize),
    Changed(usize, usize),
    Removed(usize),
    Added(usize),
}

pub(crate) fn align(old: &[Link], new: &[Link]) -> Vec<Pairing> {
    let texts = |links: &[Link]| links.iter().map(Link::to_string).collect::<Vec<_>>();
    let mut pairings = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &texts(old), &texts(new)) {
        let (mut from, mut to) = (operation.old_range(), operation.new_range());
        if let DiffOp::Equal { .. } = operation {
            pairings.extend(from.map(Pairing::Same));
            continue;
        }
        // The last links name the target, so the surplus goes from the front, where windows still pair with windows.
        while !from.is_empty() || !to.is_empty() {
            let both_windows = !from.is_empty()
                && !to.is_empty()
                && old[from.start].class.is_window()
                && old[from.start].class == new[to.start].class;
            let (skip_old, skip_new) = match from.len().cmp(&to.len()) {
                std::cmp::Ordering::Greater if !both_windows => (from.next(), None),
                std::cmp::Ordering::Less if !both_windows => (None, to.next()),
                _ => (from.next(), to.next()),
            };
            pairings.extend(match (skip_old, skip_new) {
                (Some(old), Some(new)) => Some(Pairing::Changed(old, new)),
                (old, new) => old.map(Pairing::Removed).or(new.map(Pairing::Added)),
            });
        }
    }
    pairings
}

/// What a piece of `old` must become for the whole to become `new`, if changing that piece is enough.
pub(crate) fn refit<'a>(piece: &str, old: &str, new: &'a str) -> Option<&'a str> {
    let mut places = old.match_indices(piece).filter(|_| !piece.is_empty());
    places.find_map(|(at, _)| new.strip_prefix(&old[..at])?.strip_suffix(&old[at + piece.len()..]))
}
