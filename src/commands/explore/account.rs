//! What a person reads after a rip: what was found, what was not fired and why, and what crashed.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use restring_model::graph::{Event, Model, Skip};

use super::printable;

const MAX_EXAMPLES: usize = 8;

pub fn lines(model: &Model, path: &Path, findings: &[PathBuf], took: Duration) -> Vec<String> {
    let (events, fired) = (model.events().count(), model.events().filter(|event| event.fired).count());
    let windows = model.windows().count();
    let plural = if windows == 1 { "" } else { "s" };
    let mut lines = vec![format!(
        "Found {events} events in {windows} window{plural}, and fired {fired}, in {:.1} s.",
        took.as_secs_f64()
    )];
    let mut by_reason: BTreeMap<String, Vec<&Event>> = BTreeMap::new();
    for (event, skip) in model.events().filter_map(|event| Some((event, event.skip.as_ref()?))) {
        by_reason.entry(skip.to_string()).or_default().push(event);
    }
    for (reason, events) in by_reason {
        lines.push(format!("\nNot fired, {reason}: {}", events.len()));
        lines.extend(events.iter().take(MAX_EXAMPLES).map(|event| match &event.skip {
            Some(Skip::Failed(cause)) => printable(&format!("  {}: {cause}", event.logical_name)),
            _ => printable(&format!("  {}", event.logical_name)),
        }));
        lines.extend((events.len() > MAX_EXAMPLES).then(|| format!("  and {} more", events.len() - MAX_EXAMPLES)));
    }
    for (finding, script) in model.findings().iter().zip(findings) {
        let event = model.event(finding.event).map_or("A step", |event| &event.logical_name);
        let state = if finding.reproduced { "reproduces it" } else { "led to it once" };
        lines.push(format!("\n{}", printable(&format!("{event}: {}", finding.failure))));
        lines.push(format!("  {} {state}.", script.display()));
    }
    lines.push(format!("\nThe model is {}.", path.display()));
    if model.events().any(|event| event.skip == Some(Skip::OutOfTime)) {
        lines.push("To go on, run the same command with --resume.".into());
    }
    lines
}
