//! The jobs that are left, in the order in which they are worth doing.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use restring_model::{
    Step,
    graph::{EventId, Route, WindowId},
};

/// Every job of one tier is done before any of the next, so that a small budget goes on finding widgets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Likely to show more widgets: tabs, and items that promise a dialog.
    Reveals,
    /// Buttons and menu items, which might.
    Commands,
    /// Values and options, which seldom do.
    Leaves,
    /// What ends a dialog or the application.
    Endings,
    /// What needs a fresh start.
    Checks,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    Fire,
    /// Fire it, and wait for late effects.
    FireAndWait,
    /// Fire it with unsaved work, about which it may ask.
    FireAfterEdit,
    RightClick,
    DoubleClick,
    /// Fill in the form around this widget, to enable what is disabled.
    Fill,
    /// Find a route to it that works from a fresh start.
    CheckRoute,
    /// Find the fewest of these steps that crash or hang the application.
    Reproduce(Vec<Step>),
    /// Follow the prefix with this number.
    Follow(usize),
}

#[derive(Clone, Debug)]
pub struct Job {
    pub task: Task,
    pub event: EventId,
    pub window: WindowId,
    pub tier: Tier,
    /// Ways to it besides the model's: the one supposed when the job was made, and all that had been done by then.
    pub supposed: Option<Route>,
    pub trail: Option<Route>,
    pub failures: u8,
    /// The start in which its step failed, where trying again is of no use.
    pub failed_in: Option<usize>,
}

impl Job {
    pub fn needs_fresh_start(&self) -> bool {
        matches!(self.task, Task::CheckRoute | Task::Reproduce(_) | Task::Follow(_))
    }
}

/// Within a tier: urgent jobs; then the latest discovery, which makes the search depth-first; then tree order.
pub type Rank = (Tier, bool, std::cmp::Reverse<u32>, u32);

#[derive(Default)]
pub struct Frontier {
    jobs: BTreeMap<Rank, Job>,
    by_window: HashMap<WindowId, BTreeSet<Rank>>,
    discovery: u32,
    added: u32,
}

impl Frontier {
    /// The jobs that are added from now on come before the earlier ones of their tier.
    pub fn open_discovery(&mut self) {
        self.discovery += 1;
    }

    pub fn add(&mut self, job: Job, urgent: bool) {
        self.added += 1;
        let rank = (job.tier, !urgent, std::cmp::Reverse(self.discovery), self.added);
        if !job.needs_fresh_start() {
            self.by_window.entry(job.window).or_default().insert(rank);
        }
        self.jobs.insert(rank, job);
    }

    pub fn len(&self) -> usize {
        self.jobs.len()
    }

    pub fn best(&self) -> Option<Rank> {
        self.jobs.keys().next().copied()
    }

    /// The jobs in one window that need no fresh start, best first.
    pub fn in_window(&self, window: WindowId) -> impl Iterator<Item = (Rank, &Job)> {
        self.by_window.get(&window).into_iter().flatten().map(|rank| (*rank, &self.jobs[rank]))
    }

    pub fn take(&mut self, rank: Rank) -> Option<Job> {
        let job = self.jobs.remove(&rank)?;
        self.by_window.entry(job.window).or_default().remove(&rank);
        Some(job)
    }
}
