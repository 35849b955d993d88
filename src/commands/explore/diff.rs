//! `restring diff`.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::PathBuf,
};

use clap::Args;
use restring_model::{
    Link, Locator,
    graph::{EventId, EventRef, Model, ModelDiff, Pair, diff},
};
use serde::Serialize;

use super::{print, printable, read_model};
use crate::{
    error::{Error, Exit, Result},
    options::LanguageOptions,
    store, suite,
};

#[derive(Args)]
pub struct Diff {
    /// The old build's model.json, or the folder that holds it
    #[arg(value_name = "OLD")]
    old_model: PathBuf,

    /// The new build's
    #[arg(value_name = "NEW")]
    new_model: PathBuf,

    /// Scripts for the old build, or folders of them, whose lines are listed under each change
    #[arg(value_name = "SCRIPT|DIR")]
    scripts: Vec<PathBuf>,

    #[command(flatten)]
    languages: LanguageOptions,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Line {
    file: PathBuf,
    line: u32,
}

/// The script lines that name each widget of the old build.
type Uses = HashMap<EventId, BTreeSet<Line>>;

impl Diff {
    pub fn run(self) -> Result<Exit> {
        let (old, new) = (read_model(&self.old_model)?, read_model(&self.new_model)?);
        let (changes, mut uses) = (diff(&old, &new), self.uses(&old)?);
        if !self.json {
            print(&lines(&changes, &uses));
            return Ok(Exit::Success);
        }
        let pairs = [&changes.renamed, &changes.moved, &changes.rewired].into_iter().flatten().map(|pair| &pair.old);
        let touched = pairs.chain(&changes.removed).filter_map(|event| Some((event.id, uses.remove(&event.id)?)));
        let touched: BTreeMap<_, _> = touched.collect();
        let report = serde_json::json!({ "format": store::FORMAT, "changes": changes, "lines": touched });
        print(&[serde_json::to_string_pretty(&report).map_err(|error| Error::Input(error.to_string()))?]);
        Ok(Exit::Success)
    }

    fn uses(&self, old: &Model) -> Result<Uses> {
        let mut uses = Uses::new();
        // A suite names each window many times, and finding one means looking at all of them.
        #[expect(clippy::mutable_key_type, reason = "a pattern is hashed by its source alone")]
        let mut widgets: HashMap<Locator, Option<EventId>> = HashMap::new();
        let mut find = |links: &[Link]| {
            *widgets.entry(Locator(links.to_vec())).or_insert_with_key(|chain| Some(old.widget_of(chain)?.id))
        };
        let options = self.languages.load_options();
        for member in suite::find(&self.scripts, &options, &self.new_model)? {
            let (script, path) = (member.load(&options)?, member.path);
            let Some(steps) = script.steps() else {
                eprintln!("warning: the steps of {} are known only by running it, so it is left out", path.display());
                continue;
            };
            for placed in steps {
                let span = &placed.place.statement;
                let file = if span.file.is_empty() { path.clone() } else { path.with_file_name(&span.file) };
                // A step depends on each window and menu of its chain too.
                let links = placed.step.locator().map_or(&[][..], |locator| &locator.0);
                for widget in (1..=links.len()).filter_map(|len| find(&links[..len])) {
                    uses.entry(widget).or_default().insert(Line { file: file.clone(), line: span.line });
                }
            }
        }
        Ok(uses)
    }
}

fn lines(changes: &ModelDiff, uses: &Uses) -> Vec<String> {
    let named = |event: &EventRef| match event.class.is_window() {
        true => format!("{} \"{}\"", event.class, event.window),
        false => format!("{} {}", event.class, event.logical_name),
    };
    let singles = |events: &[EventRef]| events.iter().map(|event| (event.id, named(event))).collect::<Vec<_>>();
    let pairs = |pairs: &[Pair], new: &dyn Fn(&EventRef) -> String| {
        pairs.iter().map(|pair| (pair.old.id, format!("{}{}", named(&pair.old), new(&pair.new)))).collect::<Vec<_>>()
    };
    let sections = [
        ("Renamed", pairs(&changes.renamed, &|new| format!("  ->  \"{}\"", new.name))),
        ("Moved", pairs(&changes.moved, &|new| format!("  ->  {}", new.logical_name))),
        ("Opens other windows than before", pairs(&changes.rewired, &|_| String::new())),
        ("Removed", singles(&changes.removed)),
        ("Added", singles(&changes.added)),
    ];
    let mut lines = Vec::new();
    for (heading, entries) in sections.into_iter().filter(|(_, entries)| !entries.is_empty()) {
        lines.push(format!("{heading} ({})", entries.len()));
        for (id, text) in entries {
            lines.push(printable(&format!("  {text}")));
            lines.extend(
                uses.get(&id).into_iter().flatten().map(|at| format!("      {}:{}", at.file.display(), at.line)),
            );
        }
    }
    lines.extend(lines.is_empty().then(|| "No event changed.".into()));
    for (events, here, there) in [(&changes.unexplored, "old", "new"), (&changes.newly_seen, "new", "old")] {
        let note =
            || format!("Events of the {here} model in parts that the {there} one did not explore: {}", events.len());
        lines.extend((!events.is_empty()).then(note));
    }
    lines
}
