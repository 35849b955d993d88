//! Repair by running: walks the script on the live build, and at each break tries the likeliest ways on.

mod candidates;
mod conclusion;
mod dead_end;
mod detours;
mod guesses;
mod interludes;
mod lessons;
mod locate;
mod menus;
mod plans;
mod recall;
#[cfg(test)]
mod tests;
mod walk;
mod ways;

use std::future::Future;

pub use dead_end::DeadEnd;
pub use lessons::{entries, lessons, repairs, summary};
use restring_model::{Screen, Step, Trace};

use crate::{Case, Control, Run};

/// The budget is spent, or the machine gave out.
#[derive(Debug)]
pub struct Stop(pub String);

/// Where the search has its experiments made. Each starts from a fresh application, as far as anyone can tell.
pub trait Lab: Send + Sync {
    /// Performs the steps until one fails, waiting only while the application is busy.
    fn run(&mut self, steps: &[Step]) -> impl Future<Output = Result<Trace, Stop>> + Send;

    /// As `run`, for steps that are a whole script: the last screen is read thoroughly, since no step follows it.
    fn run_to_end(&mut self, steps: &[Step]) -> impl Future<Output = Result<Trace, Stop>> + Send;

    /// The whole tree after these steps, closed menus and hidden pages included.
    fn survey(&mut self, steps: &[Step]) -> impl Future<Output = Result<Screen, Stop>> + Send;

    /// Whether a widget, or with `in_files` a file, changes within the time-out after these steps. If so, later runs
    /// wait for it.
    fn is_slow(&mut self, steps: &[Step], in_files: bool) -> impl Future<Output = Result<bool, Stop>> + Send;
}

/// A run that met every rule in the lab. Only a replay of the written script can prove it.
pub struct Found {
    pub run: Run,
    pub controls: Vec<Control>,
}

/// An application that is slow in more places than this is asked about.
const MAX_SLOW_STEPS: usize = 4;

pub async fn search(case: &Case<'_>, lab: &mut impl Lab) -> Result<Found, Box<DeadEnd>> {
    let (mut slow_steps, mut insertions) = (0, Vec::new());
    loop {
        let dead_end = match walk::Walk::new(case, lab, &insertions).start().await {
            Ok(found) => return Ok(found),
            Err(dead_end) => dead_end,
        };
        if let Some(insertion) = dead_end.preemption(case).filter(|insertion| !insertions.contains(insertion)) {
            insertions.push(insertion);
            continue;
        }
        // Nothing is blamed on a build that may only have been slow.
        let may_be_slow = slow_steps < MAX_SLOW_STEPS && dead_end.may_pass_with_time(case);
        if !may_be_slow || !lab.is_slow(&dead_end.steps_done(), dead_end.may_await_a_file(case)).await.unwrap_or(false)
        {
            return Err(dead_end);
        }
        slow_steps += 1;
    }
}
