//! The pool of tasks: each with its label, and its plans for the new build.

use restring_languages::write_script;
use restring_model::{Change, PlacedStep, Step, graph::Model};
use restring_repair::offline::{
    Impact, Replanner,
    planning::{Goal, Names, Override, Pddl, Planner},
};
use serde::Serialize;

use super::{
    Wishes, file_stem,
    task_file::{TaskFile, WrittenTask},
};
use crate::{
    commands::offline::inputs::{Loaded, UNKNOWN_STEPS},
    error::Result,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Label {
    New,
    Continuing,
    Obsolete,
}

/// A script of the suite.
pub struct Member {
    pub name: String,
    pub loaded: Loaded,
}

pub enum Plan<'s> {
    Steps(Vec<Step>),
    /// Changes to one of the suite's scripts.
    Edit(&'s Loaded, Vec<Change>),
}

pub struct Task<'s> {
    pub name: String,
    /// The path of its first script, below the folder of plans.
    pub file: String,
    pub label: Label,
    pub impact: Option<Impact>,
    /// Its script needs no plan.
    pub still_serves: bool,
    pub reason: String,
    pub goals: Vec<String>,
    pub plans: Vec<Plan<'s>>,
    pub pddl: Option<Pddl>,
}

impl Task<'_> {
    fn new(name: &str, file: String) -> Self {
        let (reason, goals, plans) = Default::default();
        Task {
            name: name.into(),
            file,
            label: Label::New,
            impact: None,
            still_serves: false,
            reason,
            goals,
            plans,
            pddl: None,
        }
    }

    /// A plan as the bytes of a script that needs no other file.
    pub fn render(&self, plan: &Plan<'_>) -> std::result::Result<Vec<u8>, String> {
        match plan {
            Plan::Steps(steps) => Ok(write_script(&self.name, steps).into_bytes()),
            Plan::Edit(Loaded { script, secrets, .. }, changes) => {
                let mut changes = changes.clone();
                secrets.reveal_in(&mut changes);
                match script.edit(&changes).map_err(|error| error.to_string())?.files() {
                    [only] => Ok(only.bytes.clone()),
                    _ => Err("it shares files with other scripts, so `restring repair` or `run` must edit it".into()),
                }
            }
        }
    }
}

/// With a baseline, the replanner has a planner for each of the two models.
enum Planners<'a> {
    Alone(Box<Planner<'a>>),
    WithBaseline(Box<Replanner<'a>>),
}

pub struct Pool<'a> {
    new: &'a Model,
    old: Option<&'a Model>,
    planners: Planners<'a>,
    wishes: &'a Wishes,
}

impl<'a> Pool<'a> {
    pub fn new(new: &'a Model, old: Option<&'a Model>, overrides: &[Override], wishes: &'a Wishes) -> Pool<'a> {
        let planners = match old {
            Some(old) => Planners::WithBaseline(Replanner::with_overrides(old, new, overrides).into()),
            None => Planners::Alone(Planner::new(new, overrides).into()),
        };
        Pool { new, old, planners, wishes }
    }

    /// The new model's.
    fn planner(&mut self) -> &mut Planner<'a> {
        match &mut self.planners {
            Planners::Alone(planner) => planner,
            Planners::WithBaseline(replanner) => &mut replanner.planner,
        }
    }

    fn replanner(&mut self) -> Option<&mut Replanner<'a>> {
        match &mut self.planners {
            Planners::Alone(_) => None,
            Planners::WithBaseline(replanner) => Some(replanner),
        }
    }

    pub fn fill<'s>(&mut self, file: &TaskFile, suite: &'s [Member]) -> Result<Vec<Task<'s>>> {
        let mut tasks = Vec::new();
        if !file.tasks().is_empty() {
            let (new, old) = (Names::of(self.new), self.old.map(Names::of));
            for task in file.tasks() {
                let old_goals = old.as_ref().and_then(|old| file.goals(task, old).ok());
                tasks.push(self.written(task, file.goals(task, &new), old_goals)?);
            }
        }
        tasks.extend(suite.iter().filter_map(|member| self.of_script(member)));
        if self.wishes.drafts {
            let own = suite.iter().flat_map(|member| member.loaded.steps.iter().flatten()).map(|placed| &placed.step);
            let planned = tasks.iter().filter_map(|task| task.plans.first()).flat_map(|plan| match plan {
                Plan::Steps(steps) => steps.iter().collect::<Vec<_>>(),
                Plan::Edit(_, changes) => changes.iter().filter_map(Change::new_step).collect(),
            });
            for (event, steps) in self.planner().drafts(own.chain(planned)) {
                let name = &event.logical_name;
                let draft = Task::new(&format!("Draft: {name}"), format!("drafts/{}.qtp", file_stem(name)));
                let (reason, goals) = ("no script fires it".into(), vec![format!("do {name}")]);
                tasks.push(Task { reason, goals, plans: vec![Plan::Steps(steps)], ..draft });
            }
        }
        Ok(tasks)
    }

    /// `goals` are in the new model's terms, if it has the words for them.
    fn written<'s>(
        &mut self,
        written: &WrittenTask,
        goals: Result<Vec<Goal>>,
        old_goals: Option<Vec<Goal>>,
    ) -> Result<Task<'s>> {
        let (name, count) = (written.name.get_ref(), self.wishes.count.into());
        let mut task = Task::new(name, format!("{}.qtp", file_stem(name)));
        task.goals = written.aims().map(|goal| goal.get_ref().clone()).collect();
        let old_script = old_goals.and_then(|goals| self.replanner()?.old_planner.scripts(&goals, 1).ok()?.pop());
        task.label = if old_script.is_some() { Label::Continuing } else { Label::New };
        match goals {
            Ok(goals) => {
                task.pddl = self.wishes.pddl.then(|| self.planner().pddl(&goals));
                match self.planner().scripts(&goals, count) {
                    Ok(scripts) => task.plans.extend(scripts.into_iter().map(Plan::Steps)),
                    Err(stuck) => task.reason = format!("the model has no way to `{}`", task.goals[stuck.goal]),
                }
            }
            Err(error) if old_script.is_none() => return Err(error),
            Err(_) => {}
        }
        // The task is in the old build's words, so it is followed to the new build as a script would be.
        if let Some(steps) = old_script.filter(|_| task.plans.is_empty()) {
            let placed: Vec<_> = steps.into_iter().map(|step| PlacedStep { step, place: Default::default() }).collect();
            let flat =
                |changes: Vec<Change>| Plan::Steps(changes.iter().filter_map(Change::new_step).cloned().collect());
            task.plans = self.replan(&mut task, &placed).into_iter().map(flat).collect();
        }
        Ok(task)
    }

    /// None without a baseline, from which a script's task comes.
    fn of_script<'s>(&mut self, member: &'s Member) -> Option<Task<'s>> {
        self.old?;
        let mut task = Task::new(&member.name, format!("replanned/{}", member.name));
        match &member.loaded.steps {
            Some(steps) => {
                let proposals = self.replan(&mut task, steps);
                task.plans.extend(proposals.into_iter().map(|changes| Plan::Edit(&member.loaded, changes)));
            }
            None => task.reason = UNKNOWN_STEPS.into(),
        }
        Some(task)
    }

    fn replan(&mut self, task: &mut Task<'_>, steps: &[PlacedStep]) -> Vec<Vec<Change>> {
        let Wishes { from_scratch, count, .. } = *self.wishes;
        let Some(replanner) = self.replanner() else { return Vec::new() };
        let (selection, proposals) =
            if from_scratch { replanner.replan_from_scratch(steps) } else { replanner.replan(steps, count.into()) };
        task.still_serves = match selection.impact {
            Impact::Affected => proposals.is_empty() && replanner.still_serves(steps),
            impact => impact == Impact::Unaffected,
        };
        task.label = if selection.impact == Impact::Obsolete { Label::Obsolete } else { Label::Continuing };
        (task.impact, task.reason) = (Some(selection.impact), selection.reason);
        proposals
    }

    /// The goals of a script's task, each by the line that it stands on. Steps can hold passwords.
    pub fn goals_of(&mut self, member: &Member) -> Vec<String> {
        let (Some(replanner), Some(steps)) = (self.replanner(), &member.loaded.steps) else {
            return Vec::new();
        };
        let goal = |at: usize| format!("line {}: {}", steps[at].place.statement.line, steps[at].step.target);
        replanner.task(steps).into_iter().map(goal).collect()
    }
}
