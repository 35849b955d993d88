//! The records of a traced run. A look-up, or the click that opens a menu, is a record only until a step uses it.

use std::{collections::HashMap, time::Instant};

use restring_languages::{Call, Frame, Script};
use restring_model::{
    Action, Class, Failure, FailureKind, FileChange, Place, Property, Record, Screen, Step, Trace, Value,
};

use super::{
    chain::{Chain, Found},
    events::{Address, Raised},
};
use crate::late::add_files;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Unused,
    Missed,
    /// It opened a menu or a combo box.
    Opener(Vec<Frame>),
    Step,
}

pub struct Entry {
    pub record: Record,
    pub chain: Chain,
    pub kind: Kind,
}

impl Entry {
    pub fn look_up(&self) -> Option<usize> {
        Some(self.chain.0.last()?.look_up?.0)
    }
}

pub struct Journal<'a> {
    pub script: &'a Script,
    pub entries: Vec<Entry>,
    pub look_ups: Vec<Found>,
    /// The last look-up that found each node, and the chain to it then.
    pub latest: HashMap<Address, (usize, Chain)>,
    pub abort: Option<(Failure, Option<Place>)>,
    /// When the action that is under way began.
    pub acting_since: Option<Instant>,
    pub passwords: Vec<String>,
}

impl<'a> Journal<'a> {
    pub fn new(script: &'a Script) -> Journal<'a> {
        Journal {
            script,
            entries: Vec::new(),
            look_ups: Vec::new(),
            passwords: Vec::new(),
            latest: HashMap::new(),
            abort: None,
            acting_since: None,
        }
    }

    pub fn has_failed(&self) -> bool {
        self.abort.is_some() || self.entries.last().is_some_and(|last| last.record.failure.is_some())
    }

    /// `argument` is the call that was given the action's text.
    pub fn entry(
        &self,
        kind: Kind,
        chain: Chain,
        action: Action,
        before: &Screen,
        frames: &[Frame],
        argument: &Call<'_>,
    ) -> Entry {
        let record = Record {
            step: Step::new(chain.locator(), action),
            place: self.script.place(frames, argument, &chain.sources(&self.look_ups)),
            before: before.clone(),
            reached: chain.reached(before),
            bounds: None,
            after: before.clone(),
            files: Vec::new(),
            read: None,
            waited_ms: 0,
            took_ms: 0,
            failure: None,
        };
        Entry { record, chain, kind }
    }

    pub fn push(&mut self, entry: Entry) {
        let used: Vec<usize> = entry.chain.0.iter().filter_map(|stop| Some(stop.look_up?.0)).collect();
        self.take(|earlier| earlier.kind == Kind::Unused && earlier.look_up().is_some_and(|at| used.contains(&at)));
        self.entries.push(entry);
    }

    /// Takes out the entries that a test holds for. Their files go to the entry before them.
    pub fn take(&mut self, is_taken: impl Fn(&Entry) -> bool) {
        let mut kept: Vec<Entry> = Vec::with_capacity(self.entries.len());
        for entry in std::mem::take(&mut self.entries) {
            match (is_taken(&entry), kept.last_mut()) {
                (true, Some(previous)) => add_files(&mut previous.record, entry.record.files),
                (true, None) => {}
                (false, _) => kept.push(entry),
            }
        }
        self.entries = kept;
    }

    /// The reads and look-ups since the last action.
    pub fn recent(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries.iter().enumerate().rev().take_while(|(_, entry)| entry.record.step.action.only_reads())
    }

    pub fn remove(&mut self, position: usize) {
        let files = self.entries.remove(position).record.files;
        self.add_files(files);
    }

    pub fn add_files(&mut self, files: Vec<FileChange>) {
        if let Some(last) = self.entries.last_mut() {
            add_files(&mut last.record, files);
        }
    }

    /// The menus and combo boxes that are open for a choice, outermost first.
    pub fn openers(&self) -> impl Iterator<Item = (&Entry, &Vec<Frame>)> {
        self.entries
            .iter()
            .filter_map(|entry| if let Kind::Opener(frames) = &entry.kind { Some((entry, frames)) } else { None })
    }

    /// Whether the script itself reads a widget, rather than a helper that sorts through the tree.
    ///
    /// `look_up` is None for a widget that the script walked to, as in `panel.children[2]`.
    pub fn is_a_check(&self, property: Property, look_up: Option<usize>, frames: &[Frame]) -> bool {
        let Some(reader) = frames.last() else { return false };
        let is_reader = |frame: &Frame| (&frame.file, &frame.function) == (&reader.file, &reader.function);
        let made = |found: &Found| found.frames.iter().any(is_reader);
        let tells_widgets_apart = matches!(property, Property::Exists | Property::Name);
        let is_own = match look_up {
            Some(at) => !tells_widgets_apart || made(&self.look_ups[at]),
            None => !tells_widgets_apart && self.look_ups.last().is_some_and(made),
        };
        let asserts = |place: Place| texts(self.script, &place).last().is_some_and(|text| text.contains("assert"));
        is_own || self.script.place(frames, &Call::default(), &[]).is_some_and(asserts)
    }

    pub fn raised(&mut self, raised: &Raised) {
        let place = self.script.place(&raised.frames, &Call::default(), &[]);
        let is_a = |kind: &str| raised.kinds.iter().any(|other| other == kind);
        let kind = raised.kinds.first().map_or("", String::as_str);
        let message = format!("{kind}: {}", raised.message.lines().next().unwrap_or_default());
        let message: String = message.trim_end_matches([':', ' ']).chars().take(300).collect();
        let in_statement = |record: &Record| {
            let (Some(raised), Some(ran)) = (&place, &record.place) else { return false };
            raised.statement == ran.statement || ran.callers.contains(&raised.statement)
        };
        let is_acting = self.acting_since.is_some();
        let failure = self.entries.last_mut().and_then(|last| {
            let (record, link) = (&last.record, last.chain.0.len().saturating_sub(1));
            let (kind, message) = match &last.kind {
                Kind::Missed if is_a("SearchError") || in_statement(record) => {
                    (FailureKind::Missing(link), format!("{} is not there", last.chain.0.last()?.link))
                }
                _ if is_acting => (FailureKind::Unsuitable, message.clone()),
                Kind::Step if record.step.action.only_reads() && in_statement(record) && !is_a("NameError") => {
                    let quote = |read: &Value| {
                        format!("; it read {:?}", read.to_string().chars().take(200).collect::<String>())
                    };
                    let read = record.read.as_ref().map_or(String::new(), quote);
                    (FailureKind::Checkpoint, message.clone() + &read)
                }
                _ => return None,
            };
            Some(last.record.failure.insert(Failure { kind, message }))
        });
        if failure.is_none() {
            let kind = match () {
                _ if is_a("AssertionError") || is_a("Failed") => FailureKind::Checkpoint,
                _ if is_a("SearchError") => FailureKind::Missing(0),
                _ => FailureKind::Script,
            };
            self.abort = Some((Failure { kind, message }, place));
        }
    }

    pub fn into_trace(mut self, start: Screen) -> Trace {
        let script = self.script;
        if self.has_failed() {
            // The steps that would have used these never ran.
            self.take(|entry| {
                entry.kind == Kind::Unused
                    && entry.record.place.as_ref().is_some_and(|place| is_assignment(script, place))
            });
        }
        if let Some(last) =
            self.entries.last_mut().filter(|last| last.kind == Kind::Missed && last.record.failure.is_some())
        {
            last.record.read = None;
            last.record.step.action = last
                .record
                .place
                .as_ref()
                .map_or(Action::Read(Property::Exists), |place| intent(script, place, &last.record.step));
        }
        Trace {
            passwords: self.passwords,
            start,
            records: self.entries.into_iter().map(|entry| entry.record).collect(),
            abort: self.abort,
            stderr: String::new(),
        }
    }
}

fn texts<'a>(script: &'a Script, place: &'a Place) -> impl Iterator<Item = &'a str> {
    let spans = place.callers.iter().chain([&place.statement]);
    spans.filter_map(|span| script.files().iter().find(|file| file.name == span.file)?.text.get(span.start..span.end))
}

fn is_assignment(script: &Script, place: &Place) -> bool {
    texts(script, place).any(|text| text.split('(').next().is_some_and(|start| start.contains('=')))
}

/// What the script was about to do with a widget that it did not find, as far as its text tells.
fn intent(script: &Script, place: &Place, step: &Step) -> Action {
    let is_menu = step.locator().and_then(|locator| locator.0.last()).is_some_and(|link| link.class == Class::Menu);
    match texts(script, place).any(|text| text.contains("click")) {
        true if is_menu => Action::Select,
        true => Action::Click,
        false => Action::Read(Property::Exists),
    }
}
