//! `report.html`: one file, which needs no server and no network.

mod changes;
mod diff;
mod graph;
mod shots;

use std::{collections::HashMap, path::Path};

use askama::Template;
use restring_model::{
    RunResult, ScriptResult, Status,
    coverage::{Coverage, Measure},
    graph::{Finding, Model},
};

use self::{changes::Change, graph::Graph, shots::Album};
use crate::{digest, words};

const STYLE: &str = include_str!("../../assets/report.css");
const SCRIPT: &str = concat!(include_str!("../../assets/page.js"), include_str!("../../assets/answers.js"));
const GRAPH_SCRIPT: &str = include_str!("../../assets/graph.js");

/// How many cards start open.
const UNFOLDED: usize = 3;

/// The answers that every question takes: the key, what else it needs, and its label.
const OTHER_ANSWERS: [(&str, &str, &str); 5] = [
    ("steps", "steps", "Write the steps"),
    ("reject", "", "None of these"),
    ("bug", "reason", "This is a bug"),
    ("obsolete", "reason", "The script is obsolete"),
    ("", "", "Decide later"),
];

/// What a report is made from.
pub struct Page<'a> {
    pub result: &'a RunResult,
    pub model: Option<&'a Model>,
    pub old_model: Option<&'a Model>,
    /// Where the paths of screenshots start.
    pub out: &'a Path,
}

/// A script that needs attention.
struct Card<'a> {
    script: &'a ScriptResult,
    /// Those that ask the same question, and so get no card of their own.
    others: Vec<&'a ScriptResult>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    result: &'a RunResult,
    attention: Vec<Card<'a>>,
    repaired: Vec<&'a ScriptResult>,
    findings: &'a [Finding],
    changes: Vec<Change>,
    coverage: Option<&'a Coverage>,
    graph: Option<Graph<'a>>,
    album: Album<'a>,
    /// The number of each script's card, by the script's name.
    cards: HashMap<&'a str, usize>,
}

impl Report<'_> {
    fn anchor(&self, script: &ScriptResult) -> String {
        self.cards.get(script.name.as_str()).map(|number| format!("script-{number}")).unwrap_or_default()
    }
}

pub fn html(page: &Page) -> String {
    let (result, coverage) = (page.result, page.result.coverage.as_ref());
    let attention = attention(result);
    let repaired: Vec<_> = digest::with_status(result, Status::Repaired).collect();
    let mut cards: HashMap<_, _> = repaired.iter().map(|script| script.name.as_str()).zip(attention.len()..).collect();
    for (number, card) in attention.iter().enumerate() {
        cards.extend(card.others.iter().chain([&card.script]).map(|script| (script.name.as_str(), number)));
    }
    let model = page.model.filter(|model| model.events().next().is_some());
    let report = Report {
        result,
        attention,
        repaired,
        findings: model.map_or(&[], Model::findings),
        changes: page.old_model.zip(model).map(|(old, new)| changes::between(old, new)).unwrap_or_default(),
        coverage: coverage.filter(|coverage| !digest::shares(coverage).is_empty()),
        graph: model.map(|model| Graph::of(model, coverage.unwrap_or(&Coverage::default()))),
        album: Album::new(page.out),
        cards,
    };
    report.render().expect("writing to memory succeeds")
}

fn attention(result: &RunResult) -> Vec<Card<'_>> {
    let unasked = digest::troubled(result).into_iter().filter(|script| script.question.is_none());
    let asked = digest::open_questions(result)
        .into_iter()
        .map(|mut scripts| Card { script: scripts.remove(0), others: scripts });
    let mut cards: Vec<Card> = unasked.map(|script| Card { script, others: Vec::new() }).chain(asked).collect();
    cards.sort_by_key(|card| card.script.status);
    cards
}

/// A step's first effects; opening a dialog can have dozens.
fn first_few(effects: &[String]) -> String {
    let (shown, rest) = effects.split_at(effects.len().min(3));
    let more = (!rest.is_empty()).then(|| format!("and {} more", rest.len()));
    shown.iter().cloned().chain(more).collect::<Vec<_>>().join(" · ")
}
