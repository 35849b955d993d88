//! SITAR: repair on the annotated event-flow graph, with a person deciding what the graph cannot.

mod edges;
mod flows;
mod mapping;
mod questions;
mod tables;
mod walk;

use std::collections::HashMap;

use restring_model::{
    Change, DecisionKind, PlacedStep, Repair, Step,
    graph::{EventId, Model},
};

use super::{Replanner, catalogue::Catalogue, planning::Planner};
use crate::{Entry, Knowledge, OpenQuestion, Subject, knowledge::label};
use tables::Tables;
use walk::Walk;

/// Answers that bring the same question back, or lead from one to the next, end here.
const MAX_QUESTIONS_FOR_A_SCRIPT: usize = 1000;

/// Why a script could not be repaired to its end.
#[derive(Clone, Debug)]
pub enum Stop {
    Question(Box<OpenQuestion>),
    /// A person said that the step is unreachable, obsolete or a bug, for this reason.
    Decided(DecisionKind, String),
}

#[derive(Clone, Debug, Default)]
pub struct Mending {
    /// For the whole script. Beside an open question, it is the regenerator's guess.
    pub proposal: Option<Vec<Change>>,
    /// The position of the step that the graph cannot repair, and why.
    pub stop: Option<(usize, Stop)>,
    /// How the two models show that a part of the script's task is gone, if they do.
    pub gone: Option<String>,
    /// The decisions that were made, as a report shows them and as a person can reject or undo them.
    pub repairs: Vec<Repair>,
    pub entries: Vec<Entry>,
}

/// Repairs a suite, script by script. Each decision serves all the scripts after it.
pub struct Mender<'a> {
    catalogue: Catalogue<'a>,
    /// The old build's model, and what each of its events has become.
    earlier: Option<Replanner<'a>>,
    planner: Planner<'a>,
    knowledge: Knowledge,
    tables: Tables,
    /// Ranking answers is the slow part, and many scripts ask the same. By subject, and whether it is a checkpoint's.
    questions: HashMap<(String, bool), OpenQuestion>,
    /// The event whose name differs in case and punctuation alone, by the old object.
    respelt: HashMap<String, Option<EventId>>,
}

impl<'a> Mender<'a> {
    pub fn new(model: &'a Model, old_model: Option<&'a Model>, knowledge: Knowledge) -> Mender<'a> {
        let mut mender = Mender {
            catalogue: Catalogue::new(model),
            earlier: old_model.map(|old| Replanner::new(old, model)),
            planner: Planner::new(model, &[]),
            knowledge,
            tables: Tables::default(),
            questions: HashMap::new(),
            respelt: HashMap::new(),
        };
        mender.tables = Tables::of(&mender.knowledge, &mut mender.catalogue);
        mender
    }

    /// Repairs one script. `ask` gives a person's decisions on a question, if there are any to be had.
    pub fn mend(
        &mut self,
        script: &[PlacedStep],
        mut ask: impl FnMut(&OpenQuestion, &Knowledge) -> Vec<Entry>,
    ) -> Mending {
        let mut asked: Vec<String> = Vec::new();
        loop {
            let mending = Walk::new(self, script, &asked).finish();
            let entries = match &mending.stop {
                Some((_, Stop::Question(question))) if asked.len() < MAX_QUESTIONS_FOR_A_SCRIPT => {
                    ask(question, &self.knowledge)
                }
                _ => Vec::new(),
            };
            if entries.is_empty() {
                return self.follow_flow(script, mending);
            }
            asked.extend(entries.first().map(|entry| entry.subject.id()));
            self.learn(entries);
        }
    }

    fn learn(&mut self, entries: Vec<Entry>) {
        match &entries[..] {
            // The first word on a subject overrules no other, so the tables only grow.
            [entry] if self.knowledge.on_question(&entry.subject.id()).next().is_none() => {
                self.knowledge.add(entry.clone());
                self.tables.add(entry, &self.knowledge, &mut self.catalogue);
            }
            _ => {
                self.knowledge.extend(entries);
                self.tables = Tables::of(&self.knowledge, &mut self.catalogue);
            }
        }
        self.questions.clear();
    }

    pub fn into_knowledge(self) -> Knowledge {
        self.knowledge
    }
}

/// What a decision on the missing edge from `x` to `y` is filed under.
pub fn edge_subject(x: &Step, y: &Step) -> Subject {
    Subject::After { step: x.clone(), comes: label(y) }
}
