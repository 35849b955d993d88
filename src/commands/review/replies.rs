//! Turns a person's replies into entries of knowledge.

use std::path::Path;

use restring_languages::parse_step;
use restring_model::{DecisionKind, Reply, ScriptResult, Step};
use restring_repair::{Author, Entry, Knowledge, OpenQuestion, Subject};

use crate::{
    error::{Error, Result},
    store::{Results, TextFile, knowledge, refusal},
};

pub fn read_file(file: &Path) -> Result<Vec<Reply>> {
    serde_json::from_str(TextFile::read(file)?.text()).map_err(|error| refusal(file, None, error))
}

/// What is wrong with the reply that has this number, counting from 1.
pub fn refuse(file: &Path, number: usize, cause: &str) -> Error {
    refusal(file, None, format!("reply {number}: {cause}"))
}

/// The entries for a whole file of replies, or none if one of them is wrong. Each reply knows of those before it.
pub fn read(file: &Path, results: &mut Results) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (number, reply) in (1..).zip(read_file(file)?) {
        let decided = entries_for(&reply, results).map_err(|cause| refuse(file, number, &cause))?;
        results.knowledge.extend(decided.iter().cloned());
        entries.extend(decided);
    }
    Ok(entries)
}

pub fn entries_for(reply: &Reply, results: &Results) -> std::result::Result<Vec<Entry>, String> {
    let (id, scripts) = (reply.question.trim(), &results.notes.scripts);
    let asks = |script: &&ScriptResult| script.name == id || script.question.as_ref().is_some_and(|own| own.id == id);
    let asker = || results.result.scripts.iter().find(asks);
    let script = scripts.get(id);
    let question = script.or_else(|| scripts.get(&asker()?.name)).and_then(|notes| notes.question.as_ref());
    let own = script.map_or(&[][..], |notes| &notes.entries);
    let entries: Vec<Entry> = match (reply.answer.trim().to_lowercase().as_str(), question) {
        ("undo", _) => {
            let ids =
                own.iter().map(|entry| entry.subject.id()).chain(question.map(|q| q.subject.id())).chain([id.into()]);
            let decided =
                ids.flat_map(|id| results.knowledge.on_question(&id)).filter(|entry| entry.by == Author::Person);
            decided
                .max_by_key(|entry| entry.at)
                .map(|entry| Entry { undone: true, ..entry.clone() })
                .into_iter()
                .collect()
        }
        ("reject", None) => own.iter().map(|entry| rejection(&entry.subject, entry.steps.clone())).collect(),
        ("steps", Some(question)) if reply.after_line.is_some() => {
            let earlier = asker()
                .and_then(|script| script.steps.iter().find(|step| Some(step.line) == reply.after_line))
                .and_then(|step| parse_step(&step.step).ok());
            let subject =
                question.subject.preempted_after(earlier.ok_or("`after_line` is not the line of a step that ran")?);
            return answer(reply, &OpenQuestion { subject, ..question.clone() }, &results.knowledge);
        }
        (_, Some(question)) => return answer(reply, question, &results.knowledge),
        (_, None) => return Err(format!("{id:?} is neither an open question nor a script that asks one")),
    };
    if entries.is_empty() {
        return Err(format!("{id:?} has nothing to {}", reply.answer));
    }
    Ok(entries.into_iter().map(|entry| knowledge::stamp(&results.knowledge, entry)).collect())
}

/// What one reply to one question decides.
pub fn answer(reply: &Reply, question: &OpenQuestion, known: &Knowledge) -> std::result::Result<Vec<Entry>, String> {
    let decide = |kind, steps| Entry {
        reason: reply.reason.trim().into(),
        also_replaces: reply.also_replaces,
        ..Entry::new(question.subject.clone(), kind, steps, Author::Person)
    };
    let entries = match reply.answer.trim().to_lowercase().as_str() {
        "obsolete" | "bug" if reply.reason.trim().is_empty() => {
            return Err(format!("{:?} needs a reason", reply.answer));
        }
        "obsolete" => vec![decide(DecisionKind::Obsolete, Vec::new())],
        "bug" => vec![decide(DecisionKind::Bug, Vec::new())],
        "reject" => {
            let proposals = question.choices.iter().filter(|choice| !choice.steps.is_empty());
            proposals.map(|choice| rejection(&question.subject, choice.steps.clone())).collect()
        }
        "steps" => {
            let parse = |text: &String| parse_step(text).map_err(|error| error.to_string());
            let steps = reply.steps.iter().map(parse).collect::<std::result::Result<Vec<_>, _>>()?;
            let kind = match question.subject {
                Subject::After { .. } => DecisionKind::Insert,
                Subject::Value { .. } if steps.len() == 1 => DecisionKind::ExpectedValue,
                _ if steps.is_empty() => DecisionKind::Delete,
                _ => DecisionKind::Remap,
            };
            vec![decide(kind, steps)]
        }
        key => {
            let choice = key.parse::<usize>().ok().and_then(|rank| question.choices.get(rank.checked_sub(1)?));
            let ranks = (1..=question.choices.len()).map(|rank| format!("{rank}, ")).collect::<String>();
            let choice = choice
                .ok_or_else(|| format!("the answer {key:?} is none of {ranks}steps, reject, obsolete, bug or undo"))?;
            vec![decide(choice.kind, choice.steps.clone())]
        }
    };
    entries.iter().try_for_each(Entry::check)?;
    Ok(entries.into_iter().map(|entry| knowledge::stamp(known, entry)).collect())
}

fn rejection(subject: &Subject, steps: Vec<Step>) -> Entry {
    Entry::new(subject.clone(), DecisionKind::Reject, steps, Author::Person)
}
