//! The tasks and operators that people write.

use std::{collections::HashSet, path::Path};

use restring_languages::parse_step;
use restring_model::{
    Step,
    graph::{Fact, Model},
};
use restring_repair::offline::planning::{Goal, Names, Override};
use serde::{Deserialize, de::IgnoredAny};
use toml::Spanned;

use super::file_stem;
use crate::{
    error::{Error, Result},
    store::{TextFile, check_format},
};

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

/// Read first, because a newer format may have keys that this one refuses.
#[derive(Deserialize)]
struct Header {
    format: Option<Spanned<u32>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Contents {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    task: Vec<WrittenTask>,
    operator: Vec<WrittenOperator>,
}

#[derive(Default)]
pub struct TaskFile {
    source: TextFile,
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
        let source = TextFile::read(path)?;
        if let Header { format: Some(format) } = source.toml()? {
            check_format(*format.get_ref()).map_err(|cause| source.refuse(format.span().start, cause))?;
        }
        let (file, mut stems) = (TaskFile { contents: source.toml()?, source }, HashSet::new());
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

    pub fn goals(&self, task: &WrittenTask, names: &Names<'_>) -> Result<Vec<Goal>> {
        let model = names.model;
        let goal = |text: &Text| {
            if let Some(step) = self.statement(text)? {
                let is_known = step.action.only_reads() || step.locator().and_then(|at| model.widget_of(at)).is_some();
                let lack = || self.refuse(text, format!("the model has no {}", step.target));
                return if is_known { Ok(Goal::Step(step)) } else { Err(lack()) };
            }
            let goal = match text.get_ref().trim().split_once(char::is_whitespace) {
                Some((word, name)) if word.eq_ignore_ascii_case("do") => {
                    names.event(name.trim()).map(|event| Goal::Event(event.id))
                }
                _ => names.fact(text.get_ref()).map(Goal::Fact),
            };
            goal.map_err(|cause| self.refuse(text, cause))
        };
        task.aims().map(goal).collect()
    }

    /// An operator whose event is a statement adds that event to the model, if it lacks it.
    pub fn overrides(&self, model: &mut Model) -> Result<Vec<Override>> {
        let mut stated = Vec::new();
        for WrittenOperator { event: text, .. } in &self.contents.operator {
            let confirm = |step: Step| {
                let event = (!step.action.only_reads()).then(|| model.confirm_event(&step)).flatten();
                event.map(|event| (event, step)).ok_or_else(|| self.refuse(text, "an operator acts on a widget"))
            };
            stated.push(self.statement(text)?.map(confirm).transpose()?);
        }
        // Names come second, so that they can mean any added event.
        let names = Names::of(model);
        let fact = |text: &Text| names.fact(text.get_ref()).map_err(|cause| self.refuse(text, cause));
        let facts = |texts: &Option<Vec<Text>>| -> Result<Option<Vec<Fact>>> {
            texts.as_ref().map(|texts| texts.iter().map(fact).collect()).transpose()
        };
        let given = |(WrittenOperator { event: text, needs, effects }, stated): (&WrittenOperator, _)| {
            let (event, step) = match stated {
                Some((event, step)) => (event, Some(step)),
                None => (names.event(text.get_ref()).map_err(|cause| self.refuse(text, cause))?.id, None),
            };
            Ok(Override { event, step, needs: facts(needs)?, effects: facts(effects)? })
        };
        self.contents.operator.iter().zip(stated).map(given).collect()
    }

    /// The step that a text is, if it starts as a statement does.
    fn statement(&self, text: &Text) -> Result<Option<Step>> {
        let start = text.get_ref().split_once('(').map(|(word, _)| word.trim().to_lowercase());
        let is_statement = start.is_some_and(|word| word.ends_with("window") && !word.contains(' ') || word == "file");
        let parse = || parse_step(text.get_ref()).map_err(|error| self.refuse(text, error.message()));
        is_statement.then(parse).transpose()
    }

    fn refuse(&self, text: &Text, cause: impl std::fmt::Display) -> Error {
        self.source.refuse(text.span().start, cause)
    }
}
