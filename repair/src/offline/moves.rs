//! A new sequence of steps, and the changes that turn a script into it.

use std::borrow::Cow;

use restring_model::{Change, PlacedStep, Step, graph::Event};

#[derive(Clone, Debug)]
pub(super) struct Move<'a> {
    /// Most are the script's own.
    pub step: Cow<'a, Step>,
    /// None if the model lacks it.
    pub event: Option<&'a Event>,
    /// The position of the script's step that it stands for; none if it is new.
    pub origin: Option<usize>,
}

/// A step that has moved ahead of an earlier one is inserted there, and dropped where it stood.
pub(super) fn changes(script: &[PlacedStep], moves: Vec<Move<'_>>) -> Vec<Change> {
    let mut backwards = Vec::with_capacity(script.len());
    let mut rest = script;
    for Move { step, origin, .. } in moves.into_iter().rev() {
        let Some(origin) = origin.filter(|&origin| origin < rest.len()) else {
            backwards.push(Change::Insert(step.into_owned()));
            continue;
        };
        backwards.extend(rest[origin + 1..].iter().rev().cloned().map(Change::Drop));
        let old = rest[origin].clone();
        backwards.push(if old.step == *step { Change::Keep(old) } else { Change::Replace(old, step.into_owned()) });
        rest = &rest[..origin];
    }
    backwards.extend(rest.iter().rev().cloned().map(Change::Drop));
    backwards.reverse();
    backwards
}
