//! The tasks and operators that people write.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use restring_languages::parse_step;
use restring_model::{
    Step,
    graph::{Fact, Model},
};
use restring_repair::offline::planning::{Goal, Override, event_named, fact_named};
use serde::Deserialize;
use toml::Spanned;

use super::file_stem;
use crate::{
    error::{Error, Result},
    store,
};

const FORMAT: u32 = 1;
const MAX_GOALS: usize = 10_000;

type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenTask {
    pub name: Text,
    #[serde(default)]
    start: Vec<Text>,
    goal: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenOperator {
    event: Text,
    needs: Option<Vec<Text>>,
    effects: Option<Vec<Text>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Contents {
    format: u32,
    task: Vec<WrittenTask>,
    operator: Vec<WrittenOperator>,
}

#[derive(Default)]
pub struct TaskFile {
    path: PathBuf,
    text: String,
    contents: Contents,
}

impl WrittenTask {
    /// The start state is the first thing to reach.
    pub fn aims(&self) -> impl Iterator<Item = &Text> {
        self.start.iter().chain(&self.goal)
    }
}

impl TaskFile {
    pub fn read(path: &Path) -> Result<TaskFile> {
        let text = store::read_text(path)?;
        let contents: Contents = toml::from_str(&text).map_err(|error| Error::in_file(path, error))?;
        if contents.format > FORMAT {
            let format = contents.format;
            return Err(Error::in_file(
                path,
                format!("format {format} needs a newer Restring; this one reads {FORMAT}"),
            ));
        }
        let (file, mut stems) = (TaskFile { path: path.into(), text, contents }, HashSet::new());
        for task in file.tasks() {
            if !stems.insert(file_stem(task.name.get_ref())) {
                return Err(file.refuse(&task.name, "another task has this name"));
            }
            if task.goal.is_empty() || task.aims().count() > MAX_GOALS {
                return Err(file.refuse(&task.name, format!("a task has from 1 to {MAX_GOALS} goals")));
            }
        }
        Ok(file)
    }

    pub fn tasks(&self) -> &[WrittenTask] {
        &self.contents.task
    }

    pub fn goals(&self, task: &WrittenTask, model: &Model) -> Result<Vec<Goal>> {
        let goal = |text: &Text| {
            if let Some(step) = self.statement(text)? {
                let is_known = step.action.only_reads() || step.locator().and_then(|at| model.widget_of(at)).is_some();
                let lack = || self.refuse(text, format!("the model has no {}", step.target));
                return if is_known { Ok(Goal::Step(step)) } else { Err(lack()) };
            }
            let goal = match text.get_ref().trim().split_once(char::is_whitespace) {
                Some((word, name)) if word.eq_ignore_ascii_case("do") => {
                    event_named(model, name.trim()).map(|event| Goal::Event(event.id))
                }
                _ => fact_named(model, text.get_ref()).map(Goal::Fact),
            };
            goal.map_err(|cause| self.refuse(text, cause))
        };
        task.aims().map(goal).collect()
    }

    /// An operator whose event is a statement adds that event to the model, if it lacks it.
    pub fn overrides(&self, model: &mut Model) -> Result<Vec<Override>> {
        let mut overrides = Vec::new();
        for WrittenOperator { event: text, .. } in &self.contents.operator {
            let step = self.statement(text)?;
            let event = match &step {
                Some(step) => {
                    let event = (!step.action.only_reads()).then(|| model.confirm_event(step)).flatten();
                    event.ok_or_else(|| "an operator acts on a widget".into())
                }
                None => event_named(model, text.get_ref()).map(|event| event.id),
            };
            let event = event.map_err(|cause| self.refuse(text, cause))?;
            overrides.push(Override { event, step, needs: None, effects: None });
        }
        // Facts come second, so that they can name any added event.
        let fact = |text: &Text| fact_named(model, text.get_ref()).map_err(|cause| self.refuse(text, cause));
        let facts = |texts: &Option<Vec<Text>>| -> Result<Option<Vec<Fact>>> {
            texts.as_ref().map(|texts| texts.iter().map(fact).collect()).transpose()
        };
        for (written, given) in self.contents.operator.iter().zip(&mut overrides) {
            (given.needs, given.effects) = (facts(&written.needs)?, facts(&written.effects)?);
        }
        Ok(overrides)
    }

    /// The step that a text is, if it starts as a statement does.
    fn statement(&self, text: &Text) -> Result<Option<Step>> {
        let start = text.get_ref().split_once('(').map(|(word, _)| word.trim().to_lowercase());
        let is_statement = start.is_some_and(|word| word.ends_with("window") && !word.contains(' ') || word == "file");
        let parse = || parse_step(text.get_ref()).map_err(|error| self.refuse(text, error.message()));
        is_statement.then(parse).transpose()
    }

    fn refuse(&self, text: &Text, cause: impl std::fmt::Display) -> Error {
        let line = self.text[..text.span().start].matches('\n').count() + 1;
        Error::Input(format!("{}:{line}: {cause}", self.path.display()))
    }
}
