//! One script, with everything that is known about it.

use std::hash::Hash;

use restring_model::{Action, Pattern, PlacedStep, Record, SECRET_MASK, Step, graph::Model};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::{
    Baseline, Knowledge,
    effects::{Mark, marks_of},
    matching::Matcher,
};

/// What all the scripts of a run share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub old_model: &'a Model,
    pub new_model: &'a Model,
    pub knowledge: &'a Knowledge,
    /// Names the pair of builds.
    pub builds: &'a str,
    /// Volatile text, which is left out when effects are compared.
    pub masks: &'a [Pattern],
}

/// A step of the script as it stands.
#[derive(Clone, Debug)]
pub struct Intent {
    pub placed: PlacedStep,
    /// Its position in the baseline; none if a person has added or edited it since.
    pub known: Option<usize>,
}

pub struct Case<'a> {
    pub context: Context<'a>,
    pub baseline: Option<&'a Baseline>,
    pub intents: Vec<Intent>,
    /// From this intent on the script does other things than its baseline did, so other effects are no fault.
    pub(crate) edited_from: usize,
    /// The text that the script types.
    pub(crate) entered: Vec<String>,
    pub(crate) matcher: Matcher,
    marks: Vec<Vec<Mark<'a>>>,
}

impl<'a> Case<'a> {
    /// `same_text` says that the baseline was recorded from this very script, if perhaps with other variables.
    pub fn new(steps: Vec<PlacedStep>, baseline: Option<&'a Baseline>, same_text: bool, context: Context<'a>) -> Self {
        let records = baseline.map_or(&[][..], |baseline| &baseline.trace.records);
        let known: Vec<Option<usize>> = if same_text && steps.len() == records.len() {
            (0..steps.len()).map(Some).collect()
        } else {
            let old: Vec<String> = records.iter().map(|record| record.step.to_string()).collect();
            align(&steps.iter().map(|placed| placed.step.to_string()).collect::<Vec<_>>(), &old, false)
        };
        let intents: Vec<Intent> =
            steps.into_iter().zip(known).map(|(placed, known)| Intent { placed, known }).collect();
        let mut old_actions = records.iter().enumerate().filter(|(_, record)| !record.step.action.only_reads());
        let mut diverges = |intent: &Intent| {
            let step = &intent.placed.step;
            let same_data = |record: &Record| record.step.action == step.action;
            !step.action.only_reads()
                && !old_actions.next().is_some_and(|(at, old)| intent.known == Some(at) && same_data(old))
        };
        let typed = records.iter().filter_map(|record| typed_text(&record.step)).map(str::trim);
        Case {
            context,
            baseline,
            edited_from: intents.iter().position(&mut diverges).unwrap_or(intents.len()),
            intents,
            entered: typed
                .filter(|text| text.len() > 1 && !matches!(*text, "ON" | "OFF" | SECRET_MASK))
                .map(str::to_owned)
                .collect(),
            matcher: Matcher::default(),
            marks: baseline.map_or(Vec::new(), |old| (0..records.len()).map(|at| marks_of(&old.trace, at)).collect()),
        }
    }

    pub(crate) fn step(&self, intent: usize) -> &Step {
        &self.intents[intent].placed.step
    }

    /// What the baseline holds of this intent.
    pub fn record(&self, intent: usize) -> Option<&'a Record> {
        self.baseline?.trace.records.get(self.intents.get(intent)?.known?)
    }

    /// The marks of the baseline's step at `index`.
    pub(crate) fn marks(&self, index: usize) -> &[Mark<'a>] {
        &self.marks[index]
    }

    /// Those of them that are not noise.
    pub(crate) fn stable_marks(&self, index: usize) -> Vec<Mark<'a>> {
        let is_stable = |mark: &&Mark<'a>| self.baseline.is_some_and(|baseline| !baseline.is_noise(index, mark));
        self.marks[index].iter().filter(is_stable).copied().collect()
    }
}

pub fn typed_text(step: &Step) -> Option<&str> {
    match &step.action {
        Action::Set(text) | Action::Type(text) => Some(text),
        _ => None,
    }
}

/// For each of `own`, its position in `other`. With `loosely`, a stretch that differs pairs up by position too.
pub(crate) fn align<T: Hash + Ord>(own: &[T], other: &[T], loosely: bool) -> Vec<Option<usize>> {
    let mut positions = vec![None; own.len()];
    for op in capture_diff_slices(Algorithm::Myers, own, other) {
        if matches!(op, DiffOp::Equal { .. }) || loosely {
            op.old_range().zip(op.new_range()).for_each(|(own, other)| positions[own] = Some(other));
        }
    }
    positions
}
