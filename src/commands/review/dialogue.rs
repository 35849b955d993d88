//! Shows questions on the terminal, and takes the answers.

use std::{collections::BTreeSet, path::Path};

use dialoguer::{Input, Select};
use restring_model::{Question, Reply, ScriptResult};
use restring_repair::{Author, Entry};
use restring_report::printable;

use super::replies;
use crate::{
    error::{Error, Result},
    store::Results,
    suite::shown,
};

const OTHER_ANSWERS: [(&str, &str); 7] = [
    ("steps", "type the steps myself"),
    ("earlier", "add steps after an earlier line"),
    ("reject", "none of these; never propose them again"),
    ("obsolete", "the script is obsolete"),
    ("bug", "this is a bug"),
    ("later", "leave it for later"),
    ("quit", "quit"),
];

/// Each question with the scripts that ask it, the one that frees most of them first.
fn open(results: &Results) -> Vec<(&Question, Vec<&ScriptResult>)> {
    let questions = restring_report::open_questions(&results.result).into_iter();
    questions.filter_map(|scripts| Some((scripts[0].question.as_ref()?, scripts))).collect()
}

pub fn list(results: &Results, out: &Path) {
    let open = open(results);
    open.iter().for_each(|(question, scripts)| show(question, scripts, out));
    match open.is_empty() {
        true => say!("There is no open question."),
        false => say!(
            "\nAnswer on a terminal, or give --answers a file such as:\n    [{{\"question\": \"{}\", \"answer\": \"1\"}}]",
            open[0].0.id
        ),
    }
}

fn show(question: &Question, scripts: &[&ScriptResult], out: &Path) {
    let names: Vec<&str> = scripts.iter().map(|script| script.name.as_str()).collect();
    let mut text = format!("\nQuestion {} ({})\n{}\n\n", question.id, names.join(", "), question.text);
    for (number, line) in &scripts[0].excerpt {
        text += &format!("  {} {number:>4} | {line}\n", if Some(*number) == scripts[0].line { '>' } else { ' ' });
    }
    question.evidence.iter().for_each(|evidence| text += &format!("\n  {evidence}"));
    for (moment, shot) in [("before", &scripts[0].before), ("after", &scripts[0].after)] {
        shot.iter().for_each(|shot| text += &format!("\n  {moment}: {}", shown(&out.join(&shot.path))));
    }
    text += "\n";
    for answer in &question.answers {
        text += &format!("\n  {}. {}", answer.key, answer.summary);
        answer.steps.iter().chain(&answer.evidence).for_each(|line| text += &format!("\n       {line}"));
    }
    say!("{}", printable(&text));
}

/// Asks until something is decided. Gives none when no question is left, or the person quits.
pub fn ask(results: &Results, out: &Path, passed_over: &mut BTreeSet<String>) -> Result<Option<Vec<Entry>>> {
    let decided = results.knowledge.entries().into_iter().filter(|entry| entry.by == Author::Person && !entry.undone);
    let latest = decided.max_by_key(|entry| entry.at).map(|entry| entry.subject.id());
    while let Some((question, scripts)) =
        open(results).into_iter().find(|(question, _)| !passed_over.contains(&question.id))
    {
        show(question, &scripts, out);
        let ranked = question.answers.iter().map(|answer| (answer.key.as_str(), answer.summary.as_str()));
        let undo = latest.as_ref().map(|_| ("undo", "undo my last decision"));
        let answers: Vec<(&str, &str)> = ranked.chain(OTHER_ANSWERS).chain(undo).collect();
        let items = answers.iter().map(|(_, summary)| printable(summary));
        let chosen = Select::new().with_prompt("Your answer").items(items).default(0).interact_opt().map_err(lost)?;
        let mut reply = Reply {
            question: question.id.clone(),
            answer: chosen.map_or("quit", |at| answers[at].0).into(),
            ..Reply::default()
        };
        match reply.answer.as_str() {
            "quit" => return Ok(None),
            "later" => {
                passed_over.insert(question.id.clone());
                continue;
            }
            "undo" => reply.question = latest.clone().unwrap_or_default(),
            "obsolete" | "bug" => reply.reason = line("Why")?,
            "steps" => {
                reply.steps = steps()?;
                reply.also_replaces = number("How many of the following steps do they replace too")?;
            }
            "earlier" => {
                reply.after_line = Some(number("After which line")?);
                (reply.answer, reply.steps) = ("steps".into(), steps()?);
            }
            _ => {}
        }
        match replies::entries_for(&reply, results) {
            Ok(entries) if reply.answer == "undo" => {
                passed_over.remove(&reply.question);
                return Ok(Some(entries));
            }
            Ok(entries) => {
                passed_over.insert(question.id.clone());
                return Ok(Some(entries));
            }
            Err(cause) => say!("{cause}"),
        }
    }
    say!("No question is left.");
    Ok(None)
}

fn steps() -> Result<Vec<String>> {
    let typed = std::iter::repeat_with(|| line("Step (empty to end)"));
    typed.take_while(|step| step.as_ref().map_or(true, |step| !step.is_empty())).collect()
}

fn number<T: Clone + Default + ToString + std::str::FromStr<Err: ToString>>(prompt: &str) -> Result<T> {
    Input::new().with_prompt(prompt).default(T::default()).interact_text().map_err(lost)
}

fn line(prompt: &str) -> Result<String> {
    Input::new().with_prompt(prompt).allow_empty(true).interact_text().map_err(lost)
}

fn lost(error: dialoguer::Error) -> Error {
    Error::Input(format!("cannot read the terminal: {error}"))
}
