//! Turns a person's replies into entries of knowledge.

use std::path::Path;

use restring_languages::parse_step;
use restring_model::{DecisionKind, Reply, ScriptResult};
use restring_repair::{Author, Entry, Knowledge, OpenQuestion, Subject};

use crate::{
    error::{Error, Result},
    store::{Results, knowledge, read_text},
};

pub fn read_file(file: &Path) -> Result<Vec<Reply>> {
    serde_json::from_str(&read_text(file)?).map_err(|error| Error::in_file(file, error))
}

/// The entries for a whole file of replies, or none if one of them is wrong.
pub fn read(file: &Path, results: &Results) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (number, reply) in (1..).zip(read_file(file)?) {
        entries.extend(
            entries_for(&reply, results).map_err(|cause| Error::in_file(file, format!("reply {number}: {cause}")))?,
        );
    }
    Ok(entries)
}

pub fn entries_for(reply: &Reply, results: &Results) -> std::result::Result<Vec<Entry>, String> {
    let (id, scripts) = (reply.question.trim(), &results.notes.scripts);
    let by_id =
        || scripts.values().filter_map(|notes| notes.question.as_ref()).find(|question| question.subject.id() == id);
    let script = scripts.get(id);
    let question = script.map_or_else(by_id, |notes| notes.question.as_ref());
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
            let asks = |script: &&ScriptResult| {
                script.name == id || script.question.as_ref().is_some_and(|asked| asked.id == id)
            };
            let steps = results.result.scripts.iter().filter(asks).take(1).flat_map(|script| &script.steps);
            let earlier = steps
                .into_iter()
                .find(|step| Some(step.line) == reply.after_line)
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
    Ok(entries.into_iter().map(|entry| knowledge::stamp(known, entry)).collect())
}

fn rejection(subject: &Subject, steps: Vec<restring_model::Step>) -> Entry {
    Entry::new(subject.clone(), DecisionKind::Reject, steps, Author::Person)
}
