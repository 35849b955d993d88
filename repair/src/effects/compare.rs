//! Looks for each mark of a baseline step in the new run.

use std::{collections::HashSet, ops::Range};

use restring_model::{Node, Role, Screen, States, Trace};

use super::{Agreement, Mark, Reading, marks::brief, marks_of, text::Texts};
use crate::{
    Case, Run,
    matching::{Matched, Words},
};

#[derive(Clone, Debug)]
pub struct Finding {
    pub agreement: Agreement,
    /// The baseline's effect, in words.
    pub effect: String,
    /// What the new build has in its place.
    pub instead: String,
    /// It is only the step's own widget taking the input, which any widget of that class would.
    pub own: bool,
    /// It is only a message, which a step that was dropped need not leave.
    pub is_passing: bool,
    /// It is a table's content, whose columns a build may add to and move.
    pub is_rearranged: bool,
    /// A step that lacks only this is not dead: a timer may have written it, or it only enables something.
    pub is_incidental: bool,
    /// What both builds were seen to do, if it could tell this step from another.
    pub facts: Vec<String>,
}

/// One baseline step, and the records of the new run that stand for it.
pub struct Comparison<'a> {
    pub case: &'a Case<'a>,
    pub old: &'a Trace,
    /// The step's position in `old`.
    pub index: usize,
    pub run: &'a Run,
    pub records: Range<usize>,
}

impl<'a> Comparison<'a> {
    pub fn findings(&self) -> Vec<Finding> {
        let target = self.old.records[self.index].target().map(|node| node.id);
        let judge = |mark: Mark<'a>| {
            let mut finding = match mark {
                Mark::Changed { reading, from, to } => self.changed(reading, from, to),
                Mark::File(file) => self.file(file),
                Mark::Shown(node) => self.shown(node),
                Mark::Hidden(node) => self.hidden(node),
                Mark::Gated(node) => self.gated(node),
            };
            finding.effect = mark.to_string();
            finding.own = matches!(mark, Mark::Changed { from, .. } if Some(from.id) == target);
            if finding.agreement == Agreement::Equal && finding.facts.is_empty() && !matches!(mark, Mark::Hidden(_)) {
                finding.facts.push(format!("{} {}", mark.key(), mark.content().join("\n")));
            }
            finding
        };
        self.case.stable_marks(self.index).into_iter().map(judge).collect()
    }

    pub(super) fn texts(&self) -> Texts<'_> {
        Texts { masks: self.case.context.masks, entered: &self.case.entered }
    }

    fn start(&self) -> &'a Screen {
        self.run.trace.records.get(self.records.start).map_or(self.run.trace.last_screen(), |record| &record.before)
    }

    /// The screens after each of these records.
    fn screens(&self, records: Range<usize>) -> Vec<&'a Screen> {
        let trace = &self.run.trace;
        let screens = records.clone().flat_map(|index| [&trace.records[index].after, trace.outcome(index)]);
        screens.chain(records.is_empty().then(|| self.start())).collect()
    }

    /// The first record of the new run that stands for a later step which `changes` the same thing again.
    pub(super) fn horizon(&self, changes: impl Fn(&Mark<'_>) -> bool) -> usize {
        let later = (self.index + 1..self.old.records.len()).find(|&later| self.case.marks(later).iter().any(&changes));
        let record = later.and_then(|later| self.run.record_from(self.case, later));
        record.unwrap_or(self.run.trace.records.len()).max(self.records.end)
    }

    fn changed(&self, reading: Reading, from: Node<'a>, to: Node<'a>) -> Finding {
        let (was, mut became) = (reading.of(from), reading.of(to));
        // Some toolkits go on calling the former row selected.
        if reading == Reading::SelectedCells && became.len() > was.len() && was.iter().all(|cell| became.contains(cell))
        {
            became.retain(|cell| !was.contains(cell));
        }
        let at_start = self.case.matcher.between(from.screen(), self.start());
        let subject =
            at_start.firm_counterpart(from).filter(|subject| reading != Reading::Checked || can_be_checked(*subject));
        let find = |screen: &'a Screen| match subject.and_then(|subject| screen.get(subject.id)) {
            Some(node) => Some(node),
            None => self.case.matcher.between(to.screen(), screen).firm_counterpart(to),
        };
        let Some(last) = self.screens(self.records.clone()).into_iter().rev().find_map(find) else {
            return Finding::new(Agreement::Unjudged);
        };
        let start = subject.map(|subject| reading.of(subject));
        let same_start = start.as_ref().is_some_and(|start| self.agree(reading, &was, start) <= Agreement::Reworded);
        let now = reading.of(last);
        let agreement = match self.agree(reading, &became, &now) {
            Agreement::Equal => Agreement::Equal,
            _ if self.arrives_late(reading, to, last) => Agreement::Equal,
            // The old value was on show for one step only, or the new build says it elsewhere.
            _ if start.as_ref() == Some(&now) && same_start => Agreement::Absent,
            _ if !same_start || reading == Reading::Tabs || last.is(States::CUT) && reading != Reading::Rows => {
                Agreement::Unjudged
            }
            Agreement::Reworded if start.is_some_and(|start| self.agree(reading, &was, &start) != Agreement::Equal) => {
                Agreement::Unjudged
            }
            // The columns were in their old order at the start, so it is the rows that are not.
            Agreement::Reworded if reading == Reading::Cells && !was.is_empty() && became.len() == now.len() => {
                Agreement::Differs
            }
            other => other,
        };
        let mut finding = Finding::new(agreement);
        finding.instead = brief(&now.join(", "));
        finding.is_passing = reading == Reading::Caption && !became.concat().contains(char::is_numeric);
        finding.is_rearranged = matches!(reading, Reading::Cells | Reading::SelectedCells);
        finding
    }

    /// Whether the value comes with a later step, while it still held in the baseline.
    fn arrives_late(&self, reading: Reading, old: Node<'a>, new: Node<'a>) -> bool {
        let end = self.horizon(|mark| matches!(mark, Mark::Changed { from, .. } if from.id == old.id));
        let later = self.screens(self.records.start.min(end)..end).into_iter().filter_map(|screen| screen.get(new.id));
        later.into_iter().any(|node| self.agree(reading, &reading.of(old), &reading.of(node)) == Agreement::Equal)
    }

    fn agree(&self, reading: Reading, old: &[String], new: &[String]) -> Agreement {
        let texts = self.texts();
        let alike = |a: &String, b: &String| {
            let (x, y) = (Words::of(a), Words::of(b));
            match texts.compare(a, b) {
                Agreement::Reworded => reading != Reading::Value && x.stems() == y.stems(),
                other => other == Agreement::Equal,
            }
        };
        let all_alike = |a: &[String], b: &[String]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| alike(a, b));
        let sorted = |cells: &[String]| {
            let mut cells = cells.to_vec();
            cells.sort();
            cells
        };
        match reading {
            _ if all_alike(old, new) => Agreement::Equal,
            Reading::Caption | Reading::Tabs => texts.compare(&old.join("\n"), &new.join("\n")),
            // Columns may be added and moved.
            Reading::Cells | Reading::SelectedCells if all_alike(&sorted(old), &sorted(new)) => Agreement::Reworded,
            Reading::Cells | Reading::SelectedCells if !old.is_empty() && is_widened(old, new) => Agreement::Reworded,
            _ => Agreement::Differs,
        }
    }

    fn outcome(&self, old: Node<'a>) -> Matched<'a> {
        let new = self.screens(self.records.clone()).pop().unwrap_or(self.start());
        self.case.matcher.between(old.screen(), new)
    }

    /// What came into view agrees if most of its captions come into view too.
    fn shown(&self, node: Node<'a>) -> Finding {
        let keys = |nodes: &mut dyn Iterator<Item = Node<'_>>| -> HashSet<String> {
            nodes.map(|node| Words::of(node.caption()).key().to_owned()).filter(|key| !key.is_empty()).collect()
        };
        let old = keys(&mut std::iter::once(node).chain(node.descendants()));
        let fresh = |screen: &'a Screen| screen.nodes().filter(|node| self.start().get(node.id).is_none());
        let new = keys(&mut self.screens(self.records.clone()).into_iter().flat_map(fresh));
        let shared = old.intersection(&new).count();
        let is_same_window = node.is_window() && self.outcome(node).firm_counterpart(node).is_some();
        let agrees = shared * 2 > old.len().min(new.len()) && (shared > 2 || shared == old.len() || is_same_window);
        Finding::new(if agrees { Agreement::Equal } else { Agreement::Unjudged })
    }

    /// What went out of view agrees if it is out of view now, even if it never came.
    fn hidden(&self, node: Node<'a>) -> Finding {
        let (at_start, end) = (self.case.matcher.between(node.screen(), self.start()), self.outcome(node).new);
        let heirs: Vec<Node<'_>> = match node.is_window() || node.descendants().next().is_none() {
            true => at_start.counterpart(node).into_iter().collect(),
            false => node.descendants().filter_map(|part| at_start.firm_counterpart(part)).collect(),
        };
        let stays = heirs.iter().any(|heir| end.get(heir.id).is_some());
        Finding::new(if stays { Agreement::Unjudged } else { Agreement::Equal })
    }

    fn gated(&self, node: Node<'a>) -> Finding {
        let is_enabled = |node: Node<'_>| node.is(States::ENABLED);
        let follows = |new: Node<'_>| {
            is_enabled(new) == is_enabled(node)
                && self.start().get(new.id).is_some_and(|was| is_enabled(was) != is_enabled(new))
        };
        let agrees = self.outcome(node).firm_counterpart(node).is_some_and(follows);
        // Every edit enables Undo and Save, so this tells nothing about which step it was.
        Finding {
            facts: vec![String::new()],
            is_incidental: true,
            ..Finding::new(if agrees { Agreement::Equal } else { Agreement::Unjudged })
        }
    }

    /// A change to the user's data that these records make, and that the baseline did not up to the step at `until`.
    pub fn extra(&self, until: usize) -> Option<String> {
        let (trace, settled) = (&self.run.trace, self.old.outcome(until));
        let extra = |index: usize, mark: &Mark<'a>| match *mark {
            Mark::Changed { reading, from, to } if reading.is_data() => {
                let own = trace.records[index].target().is_some_and(|target| target.id == from.id);
                let old = self.case.matcher.between(settled, from.screen()).firm_origin(from);
                let never_took = |old: Node<'_>| {
                    let mut later =
                        (self.index..self.old.records.len()).filter_map(|at| self.old.outcome(at).get(old.id));
                    !later.any(|old| self.agree(reading, &reading.of(old), &reading.of(to)) <= Agreement::Reworded)
                };
                let held = |old: Node<'_>| self.agree(reading, &reading.of(old), &reading.of(from)) == Agreement::Equal;
                let by_own_step = own && index == self.records.start;
                !by_own_step && old.is_some_and(|old| held(old) && never_took(old))
            }
            Mark::File(file) => file.is_document() && !self.baseline_explains(file),
            _ => false,
        };
        let mut marks =
            self.records.clone().flat_map(|index| marks_of(trace, index).into_iter().map(move |m| (index, m)));
        marks.find(|(index, mark)| extra(*index, mark)).map(|(_, mark)| mark.to_string())
    }
}

impl Finding {
    pub(super) fn new(agreement: Agreement) -> Finding {
        Finding {
            agreement,
            effect: String::new(),
            instead: String::new(),
            own: false,
            is_passing: false,
            is_rearranged: false,
            is_incidental: false,
            facts: Vec::new(),
        }
    }

    /// Whether it tells this step from another that a widget of the same class would make.
    pub fn corroborates(&self) -> bool {
        self.agreement == Agreement::Equal && !self.own && self.facts.iter().any(|fact| !fact.is_empty())
    }
}

pub fn can_be_checked(node: Node<'_>) -> bool {
    !matches!(node.role, Role::MenuItem | Role::PushButton | Role::ComboBox)
}

/// Whether the new cells are the old ones in order, with whole columns added.
fn is_widened(old: &[String], new: &[String]) -> bool {
    let mut cells = new.iter();
    new.len() > old.len() && old.iter().all(|cell| cells.any(|other| other == cell))
}
