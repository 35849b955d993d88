//! A trace as it is stored: each distinct widget and screen once, since a step changes few of them.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{Failure, Place, Record, Screen, Trace, Widget};

#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    widgets: Vec<Arc<Widget>>,
    /// Each widget's depth, and its position in `widgets`.
    screens: Vec<Vec<(usize, usize)>>,
    start: usize,
    records: Vec<Record<usize>>,
    abort: Option<(Failure, Option<Place>)>,
    stderr: String,
}

struct Pool<T>(HashMap<T, usize>);

impl<T: Hash + Eq> Pool<T> {
    fn number(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let mut items: Vec<(T, usize)> = self.0.into_iter().collect();
        items.sort_by_key(|(_, number)| *number);
        items.into_iter().map(|(item, _)| item).collect()
    }
}

impl<S> Record<S> {
    fn with_screens<T>(self, before: T, after: T) -> Record<T> {
        let Record { step, place, reached, bounds, files, read, waited_ms, took_ms, failure, .. } = self;
        Record { step, place, before, reached, bounds, after, files, read, waited_ms, took_ms, failure }
    }
}

impl From<Trace> for Stored {
    fn from(trace: Trace) -> Stored {
        let (mut widgets, mut screens) = (Pool(HashMap::new()), Pool(HashMap::new()));
        let mut number = |screen: &Screen| {
            screens.number(screen.nodes().map(|node| (node.depth(), widgets.number(node.widget().clone()))).collect())
        };
        let start = number(&trace.start);
        let mut records = Vec::new();
        for record in trace.records {
            let (before, after) = (number(&record.before), number(&record.after));
            records.push(record.with_screens(before, after));
        }
        let Trace { abort, stderr, .. } = trace;
        Stored { widgets: widgets.into_list(), screens: screens.into_list(), start, records, abort, stderr }
    }
}

impl TryFrom<Stored> for Trace {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Trace, Self::Error> {
        let build = |entries: &Vec<(usize, usize)>| -> Option<Screen> {
            entries.iter().map(|&(depth, widget)| Some((depth, stored.widgets.get(widget)?.clone()))).collect()
        };
        let screens: Option<Vec<Screen>> = stored.screens.iter().map(build).collect();
        let screens = screens.ok_or("a screen names a widget that the trace lacks")?;
        let screen = |number: usize| screens.get(number).cloned().ok_or("a step names a screen that the trace lacks");
        let mut records = Vec::new();
        for record in stored.records {
            let (before, after) = (screen(record.before)?, screen(record.after)?);
            records.push(record.with_screens(before, after));
        }
        Ok(Trace {
            start: screen(stored.start)?,
            records,
            abort: stored.abort,
            stderr: stored.stderr,
            passwords: Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Action, Trace, sketch};

    #[test]
    fn a_trace_survives_storage_and_keeps_each_widget_once() {
        let before = sketch::screen("frame Shop\n  push-button Buy\n  label 0");
        let after = sketch::screen("frame Shop\n  push-button Buy\n  label 1");
        let record = sketch::record(&before, "Buy", Action::Click, &after);
        let trace = Trace { start: before, records: vec![record], ..Trace::default() };
        let json = serde_json::to_value(&trace).unwrap();
        assert_eq!(json["widgets"].as_array().unwrap().len(), 4);
        assert_eq!(serde_json::from_value::<Trace>(json).unwrap(), trace);
    }
}
