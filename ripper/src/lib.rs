//! Explores a live application into an event-flow graph. Knows nothing of script text or repair.
//!
//! Workers share one model and one frontier of jobs. Each drives its own copy of the application, takes the best job
//! within its reach, and starts afresh only when no steps lead on from where it is.

mod crashes;
mod explorer;
mod firing;
mod forms;
mod frontier;
mod jobs;
mod knowledge;
mod navigation;
mod obstacles;
mod rip;
mod subject;
mod triage;
mod values;
mod visit;
mod widening;
mod words;

pub mod export;

#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use restring_driver::{App, Desktops, DriverError};
use restring_model::{EventSink, Pattern, Step, graph::Model};

pub use widening::holds_centre;

/// Is given the model so far.
pub type Checkpoint = Arc<dyn Fn(&Model) + Send + Sync>;

#[derive(Clone)]
pub struct RipOptions {
    /// How many copies of the application are at work at once.
    pub jobs: usize,
    /// Counts from the end of the first start.
    pub budget: Duration,
    /// Steps from a fresh start, which are followed as far as they run. What lies near them is explored first.
    pub prefixes: Vec<Vec<Step>>,
    /// What to enter in a field, by its name or logical name.
    pub values: BTreeMap<String, String>,
    /// An event is not fired if one of these matches its name or logical name, or that of a menu above it.
    pub ignore: Vec<Pattern>,
    /// The model of another build. What it lacks is explored first, and what led nowhere in it last.
    pub earlier: Option<Arc<Model>>,
    /// Is called every few seconds, and if the rip is dropped before its end.
    pub checkpoint: Option<Checkpoint>,
}

impl Default for RipOptions {
    fn default() -> RipOptions {
        RipOptions {
            jobs: 1,
            budget: Duration::from_secs(600),
            prefixes: Vec::new(),
            values: BTreeMap::new(),
            ignore: Vec::new(),
            earlier: None,
            checkpoint: None,
        }
    }
}

/// Goes on from `model` until nothing is left to fire, or the budget is spent. Fails only if the first start does.
pub async fn rip(
    desktops: &Desktops,
    app: &App,
    options: &RipOptions,
    model: Model,
    events: &EventSink,
) -> Result<Model, DriverError> {
    // A copy spends about half of its time waiting for its own timers, and a second one uses that.
    let jobs = options.jobs * if app.may_overlap() { 2 } else { 1 };
    rip::run(&subject::Live { desktops, app }, &RipOptions { jobs, ..options.clone() }, model, events).await
}
