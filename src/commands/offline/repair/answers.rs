//! Scripted answers, each given when its question comes up.

use std::{
    collections::{HashMap, VecDeque},
    path::{Path, PathBuf},
};

use restring_model::Reply;
use restring_repair::{Entry, Knowledge, OpenQuestion};

use crate::{
    commands::review::replies,
    error::{Error, Result},
    store::{Notes, Results},
};

#[derive(Default)]
pub struct Answers {
    file: PathBuf,
    /// With their numbers, by the question or script that they name.
    unused: HashMap<String, VecDeque<(usize, Reply)>>,
    /// What the replies so far have decided.
    pub entries: Vec<Entry>,
    refusal: Option<Error>,
}

impl Answers {
    /// An `undo` is of what the results in `out` show, so it is applied to the knowledge at once.
    pub fn read(file: &Path, out: &Path, knowledge: &mut Knowledge) -> Result<Answers> {
        let mut answers = Answers { file: file.into(), ..Answers::default() };
        let (undos, others): (Vec<_>, Vec<_>) = (1..)
            .zip(replies::read_file(file)?)
            .partition(|(_, reply)| reply.answer.trim().eq_ignore_ascii_case("undo"));
        let mut earlier =
            Results { notes: Notes::read(out)?, knowledge: std::mem::take(knowledge), ..Results::default() };
        for (number, reply) in undos {
            let entries = replies::entries_for(&reply, &earlier).map_err(|cause| answers.refuse(number, &cause))?;
            earlier.knowledge.extend(entries.clone());
            answers.entries.extend(entries);
        }
        *knowledge = earlier.knowledge;
        for (number, reply) in others {
            answers.unused.entry(reply.question.trim().into()).or_default().push_back((number, reply));
        }
        Ok(answers)
    }

    /// What the next reply to this question, or else to this script, decides.
    pub fn to(&mut self, question: &OpenQuestion, script: &str, knowledge: &Knowledge) -> Vec<Entry> {
        let mut next = |name: &str| self.unused.get_mut(name)?.pop_front();
        let Some((number, reply)) = next(&question.subject.id()).or_else(|| next(script)) else { return Vec::new() };
        match replies::answer(&reply, question, knowledge) {
            Ok(entries) => {
                self.entries.extend(entries.clone());
                entries
            }
            Err(cause) => {
                self.refusal = self.refusal.take().or(Some(self.refuse(number, &cause)));
                Vec::new()
            }
        }
    }

    /// Fails if a reply did not fit its question.
    pub fn check(&mut self) -> Result<()> {
        self.refusal.take().map_or(Ok(()), Err)
    }

    /// A line for each reply whose question never came up.
    pub fn leftovers(&self) -> Vec<String> {
        let mut unused: Vec<&(usize, Reply)> = self.unused.values().flatten().collect();
        unused.sort_by_key(|(number, _)| number);
        let line = |(number, reply): &(usize, Reply)| {
            self.refuse(*number, &format!("not used, because {:?} has no open question", reply.question)).to_string()
        };
        unused.into_iter().map(line).collect()
    }

    fn refuse(&self, number: usize, cause: &str) -> Error {
        replies::refuse(&self.file, number, cause)
    }
}
