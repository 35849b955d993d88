//! A run on the new build, and how its steps stand to the script's.

use std::ops::Range;

use restring_model::{Change, Node, Record, Step, Trace};

use crate::{Case, Entry, case::align};

/// On whose word a move is made.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Basis {
    /// The script's, or the search's; the rules must bear it out.
    #[default]
    Own,
    /// Knowledge vouches for the widget. The rules on effects still apply.
    Known(Box<Entry>),
    /// A person's decision, which overrides the rules.
    Decided(Box<Entry>),
}

impl Basis {
    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Basis::Own => None,
            Basis::Known(entry) | Basis::Decided(entry) => Some(entry),
        }
    }
}

/// A step that is kept or replaced; or inserted, if it has no intent; or dropped, if it has no step.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub intent: Option<usize>,
    pub step: Option<Step>,
    pub basis: Basis,
}

impl Move {
    pub(crate) fn of(intent: usize, step: Step) -> Move {
        Move { intent: Some(intent), step: Some(step), basis: Basis::Own }
    }

    pub(crate) fn insert(step: Step) -> Move {
        Move { intent: None, step: Some(step), basis: Basis::Own }
    }

    pub(crate) fn drop(intent: usize) -> Move {
        Move { intent: Some(intent), step: None, basis: Basis::Own }
    }

    pub fn is_kept(&self, case: &Case<'_>) -> bool {
        self.intent.is_some_and(|intent| self.step.as_ref() == Some(case.step(intent)))
    }

    pub(crate) fn only_reads(&self) -> bool {
        self.step.as_ref().is_some_and(|step| step.action.only_reads())
    }

    pub(crate) fn is_decided(&self) -> bool {
        matches!(self.basis, Basis::Decided(_))
    }
}

/// The moves that have a step are the trace's records, in order.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub trace: Trace,
    pub moves: Vec<Move>,
}

/// An action of the script, with the checkpoints, inserted steps and dropped steps up to the next.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub moves: Range<usize>,
    pub records: Range<usize>,
}

impl Run {
    /// The run of the script as it stands.
    pub fn as_written(case: &Case<'_>, trace: Trace) -> Run {
        let moves = (0..case.intents.len()).map(|intent| Move::of(intent, case.step(intent).clone())).collect();
        Run { trace: Trace::default(), moves }.replayed(trace)
    }

    /// The run of a script that was written from these moves. Its language may have spelled them in more steps.
    pub fn replayed(&self, trace: Trace) -> Run {
        let planned: Vec<&Step> = self.moves.iter().filter_map(|planned| planned.step.as_ref()).collect();
        let key = |step: &Step| (step.target.to_string(), step.action.only_reads());
        let in_step = planned.iter().zip(&trace.records).all(|(step, record)| key(step) == key(&record.step));
        let positions: Vec<Option<usize>> = match in_step || planned.len() == trace.records.len() {
            true => (0..planned.len()).map(|at| Some(at).filter(|&at| at < trace.records.len())).collect(),
            false => {
                let ran: Vec<_> = trace.records.iter().map(|record| key(&record.step)).collect();
                align(&planned.into_iter().map(key).collect::<Vec<_>>(), &ran, true)
            }
        };
        let unplanned =
            |records: Range<usize>| trace.records[records].iter().map(|record| Move::insert(record.step.clone()));
        let (mut moves, mut positions, mut next) = (Vec::new(), positions.into_iter(), 0);
        for planned in &self.moves {
            if next == trace.records.len() && !trace.passed() {
                break;
            }
            match planned.step.as_ref().and_then(|_| positions.next().flatten()) {
                Some(at) => {
                    moves.extend(unplanned(next..at).chain([planned.clone()]));
                    next = at + 1;
                }
                None if planned.intent.is_some() => moves.push(Move { step: None, ..planned.clone() }),
                None => {}
            }
        }
        moves.extend(unplanned(next..trace.records.len()));
        Run { trace, moves }
    }

    pub(crate) fn steps(&self) -> Vec<Step> {
        self.moves.iter().filter_map(|made| made.step.clone()).collect()
    }

    /// How many records come before the move at `position`.
    pub(crate) fn records_before(&self, position: usize) -> usize {
        self.moves[..position].iter().filter(|made| made.step.is_some()).count()
    }

    pub fn record(&self, position: usize) -> Option<&Record> {
        self.moves[position].step.as_ref().and_then(|_| self.trace.records.get(self.records_before(position)))
    }

    /// The first record that stands for the baseline's step at `index`, or follows where it was dropped.
    pub(crate) fn record_from(&self, case: &Case<'_>, index: usize) -> Option<usize> {
        let stands_for = |made: &Move| made.intent.is_some_and(|intent| case.intents[intent].known == Some(index));
        self.moves.iter().position(stands_for).map(|position| self.records_before(position))
    }

    /// The latest of the script's own actions before the move at `position`.
    pub(crate) fn action_before(&self, position: usize) -> Option<usize> {
        self.moves[..position]
            .iter()
            .rposition(|made| made.intent.is_some() && made.step.is_some() && !made.only_reads())
    }

    /// The widget of that action.
    pub(crate) fn cause_of(&self, position: usize) -> Option<Node<'_>> {
        self.record(self.action_before(position)?)?.target()
    }

    pub(crate) fn groups(&self) -> Vec<Group> {
        let mut groups = vec![Group { moves: 0..0, records: 0..0 }];
        for (position, made) in self.moves.iter().enumerate() {
            let records = groups.last().map_or(0, |group| group.records.end);
            if made.intent.is_some() && made.step.as_ref().is_some_and(|step| !step.action.only_reads()) {
                groups.push(Group { moves: position..position, records: records..records });
            }
            if let Some(group) = groups.last_mut() {
                group.moves.end += 1;
                group.records.end = (records + usize::from(made.step.is_some())).min(self.trace.records.len());
            }
        }
        groups
    }

    /// The moves without the one at `at`, and without the checkpoints on its own widget.
    pub(crate) fn without(&self, at: usize) -> Run {
        let widget = |position: usize| self.record(position).and_then(Record::target).map(|node| node.id);
        let stays =
            |position: usize| position != at && !(self.moves[position].only_reads() && widget(position) == widget(at));
        let kept = |(position, made): (usize, &Move)| Move {
            step: made.step.clone().filter(|_| stays(position)),
            ..made.clone()
        };
        Run { trace: Trace::default(), moves: self.moves.iter().enumerate().map(kept).collect() }
    }

    /// Its trace, with each of the script's steps in its place there; a search's own records have none.
    pub fn placed_trace(&self, case: &Case<'_>) -> Trace {
        let mut trace = self.trace.clone();
        for (record, made) in trace.records.iter_mut().zip(self.moves.iter().filter(|made| made.step.is_some())) {
            record.place = made.intent.map(|intent| case.intents[intent].placed.place.clone()).or(record.place.take());
        }
        trace
    }

    /// What a language must write to make the script do these moves.
    pub fn proposal(&self, case: &Case<'_>) -> Vec<Change> {
        let placed = |intent: usize| case.intents[intent].placed.clone();
        let (mut changes, mut next) = (Vec::new(), 0);
        for made in &self.moves {
            let in_order = made.intent.filter(|&intent| intent >= next);
            if let Some(intent) = in_order {
                changes.extend((next..intent).map(|postponed| Change::Drop(placed(postponed))));
                next = intent + 1;
            }
            changes.extend(match (in_order, made.step.clone()) {
                (Some(intent), _) if made.is_kept(case) => Some(Change::Keep(placed(intent))),
                (Some(intent), Some(step)) => Some(Change::Replace(placed(intent), step)),
                (Some(intent), None) => Some(Change::Drop(placed(intent))),
                (None, step) => step.map(Change::Insert),
            });
        }
        changes
    }

    pub fn changes_script(&self, case: &Case<'_>) -> bool {
        !self.proposal(case).iter().all(|change| matches!(change, Change::Keep(_)))
    }
}
