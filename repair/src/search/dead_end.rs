//! Where a search gave up: the status that this gives the script, and the question for a person.

use restring_model::{Action, DecisionKind, Expected, FailureKind, Node, Property, Status, Step, Value};

use super::{locate::locate, walk::Draft};
use crate::{
    Author, Case, Choice, Entry, Fault, Objection, OpenQuestion, Run, Subject, effects::can_be_checked, prompt::Prompt,
    verdict::title,
};

pub struct DeadEnd {
    /// As far as the script got.
    pub run: Run,
    pub objection: Objection,
    pub status: Status,
    pub question: OpenQuestion,
    /// The step that the question is about.
    pub intent: usize,
    /// How many intents had been met.
    met: usize,
}

impl DeadEnd {
    /// What stands against a whole run.
    pub fn of(case: &Case<'_>, run: Run, objection: Objection) -> Box<DeadEnd> {
        let at = objection.at.min(run.moves.len().saturating_sub(1));
        let earlier = run.moves.iter().take(at + 1).rev().find_map(|made| made.intent);
        let intent = earlier.unwrap_or(0);
        let (own, record) = (
            case.intents.get(intent).map_or_else(no_step, |own| own.placed.step.clone()),
            (at < run.moves.len()).then(|| run.record(at)).flatten(),
        );
        let made = run.moves.get(at).filter(|made| made.intent.is_some()).and_then(|made| made.step.clone());
        let choice = |kind, summary: String, steps| Choice { kind, summary, steps, evidence: Vec::new() };
        let mut choices = Vec::new();
        let (status, subject) = match (&objection.fault, record.and_then(|record| record.read.as_ref()), made) {
            (Fault::Stopped(FailureKind::Checkpoint), Some(actual), Some(mut step))
                if record.is_some_and(found_its_target) =>
            {
                if let Action::Check(_, expected) = &mut step.action {
                    *expected = Expected::Value(actual.clone());
                    choices.push(choice(DecisionKind::ExpectedValue, format!("expect {}", brief(actual)), vec![step]));
                }
                (Status::Failed, Subject::Value { step: own, actual: actual.to_string() })
            }
            (Fault::LacksEffect | Fault::OtherEffect, ..) => {
                choices.push(choice(DecisionKind::AcceptEffects, "the new behaviour is right".into(), Vec::new()));
                let is_own_widget = run.moves[at].is_kept(case) || objection.fault == Fault::LacksEffect;
                let subject = Subject::Effects { step: own, difference: objection.message.clone() };
                (if is_own_widget { Status::Failed } else { Status::NeedsReview }, subject)
            }
            (Fault::Stopped(FailureKind::Script | FailureKind::Unsuitable), ..) => {
                (Status::Error, Subject::Step { step: own })
            }
            (fault, ..) => {
                (if is_misbehaviour(fault) { Status::Failed } else { Status::NeedsReview }, Subject::Step { step: own })
            }
        };
        let question = OpenQuestion { subject, text: objection.message.clone(), evidence: Vec::new(), choices };
        let met = run.moves.iter().take(objection.at).filter(|made| made.intent.is_some()).count();
        let mut dead_end = Box::new(DeadEnd { run, objection, status, question, intent, met });
        if dead_end.status == Status::Failed && dead_end.lacks_widget() {
            dead_end.status = Status::NeedsReview;
        }
        if let Some(widget) = dead_end.with_lost_state(case) {
            dead_end.status = Status::NeedsReview;
            dead_end.question.text =
                format!("{widget} no longer tells whether it is checked, so the checkpoint needs another widget");
            dead_end.question.choices.clear();
        }
        dead_end
    }

    /// A repair that works, but that the script's language cannot write at this line.
    pub fn unwritable(case: &Case<'_>, run: Run, (line, cause): (u32, String)) -> Box<DeadEnd> {
        let changed = |at: &usize| !run.moves[*at].is_kept(case);
        let on_line = |at: &usize| {
            run.moves[*at].intent.is_some_and(|intent| case.intents[intent].placed.place.statement.line == line)
        };
        let mut changes = (0..run.moves.len()).filter(changed);
        let at = changes.clone().find(on_line).or(changes.next()).unwrap_or(0);
        let step = run.moves[at].step.as_ref().map_or("leaving the step out".into(), Step::to_string);
        let message = format!("{step} repairs it, but has to be written by hand: {cause}");
        DeadEnd::of(case, run, Objection { at, fault: Fault::Unvouched, message })
    }

    /// What stands against a draft's next move.
    pub(super) fn new(case: &Case<'_>, draft: &Draft, run: Run, objection: Objection) -> Box<DeadEnd> {
        let mut dead_end = DeadEnd::of(case, run, objection);
        let screen = draft.screen();
        let cause = draft.run.action_before(draft.run.moves.len()).and_then(|at| draft.run.moves[at].intent);
        let is_stuck = matches!(dead_end.objection.fault, Fault::Stopped(FailureKind::Blocked) | Fault::ErrorShown);
        let shown =
            if dead_end.objection.fault == Fault::ErrorShown { dead_end.run.trace.last_screen() } else { screen };
        if let Some(prompt) = shown.blocking_dialog().and_then(Prompt::of).filter(|_| is_stuck) {
            let intent =
                if dead_end.objection.fault == Fault::ErrorShown { dead_end.intent } else { cause.unwrap_or(0) };
            let step = case.step(intent).clone();
            let press = |button: Node<'_>| Choice {
                kind: DecisionKind::Insert,
                summary: format!("press {}", title(button)),
                steps: step.locator().map(|own| Step::new(locate(button, own), Action::Click)).into_iter().collect(),
                evidence: Vec::new(),
            };
            let (comes, choices) = (prompt.text(), prompt.buttons().map(press).collect());
            if dead_end.objection.fault != Fault::ErrorShown {
                dead_end.question.text =
                    format!("the new build stops with {comes:?}, which the script does not expect");
            }
            dead_end.question.choices = choices;
            dead_end.question.subject = Subject::After { step, comes };
            dead_end.intent = intent;
        }
        dead_end
    }

    /// The widget of a checkpoint on `checked`, if it has become one that has no such state.
    fn with_lost_state(&self, case: &Case<'_>) -> Option<String> {
        let record = self
            .run
            .trace
            .records
            .last()
            .filter(|_| self.objection.fault == Fault::Stopped(FailureKind::Checkpoint))?;
        let (old, new) = (case.record(self.intent)?.target()?, record.target()?);
        let reads_state = matches!(record.step.action, Action::Check(Property::Checked, _));
        (reads_state && can_be_checked(old) && !can_be_checked(new)).then(|| title(new))
    }

    /// The position of the move at fault.
    pub fn at(&self) -> usize {
        self.objection.at
    }

    /// Whether the step's own widget or item is not where its locator looks.
    pub(super) fn lacks_widget(&self) -> bool {
        use FailureKind::{Ambiguous, Blocked, Checkpoint, Missing, NoSuchItem, Unsuitable};
        match self.objection.fault {
            Fault::Misplaced | Fault::Stopped(Missing(_) | Ambiguous(_) | NoSuchItem | Blocked | Unsuitable) => true,
            Fault::Stopped(Checkpoint) => self.run.trace.records.last().is_some_and(|record| !found_its_target(record)),
            _ => false,
        }
    }

    pub fn is_fatal(&self) -> bool {
        matches!(&self.objection.fault, Fault::Stopped(kind) if kind.is_fatal())
    }

    /// Whether the walk got so far past the way from `draft` to `next` that the way is not to blame.
    pub(super) fn is_beyond(&self, draft: &Draft, next: &Draft, is_sure: bool) -> bool {
        let met = |draft: &Draft| draft.run.moves.iter().filter(|made| made.intent.is_some()).count();
        let stood_in = next.run.moves.last().is_some_and(|made| made.intent.is_some() && made.step.is_some());
        let is_postponed = next.postponed.len() > draft.postponed.len();
        let still_waits =
            |intent: &usize| self.run.moves.iter().take(self.at()).all(|made| made.intent != Some(*intent));
        let found_its_widget = self.met == met(next)
            && self.status == Status::Failed
            && next.detours > 0
            && self.run.moves.len() > next.run.moves.len();
        self.is_fatal()
            || is_sure
            || !stood_in
                && (self.met > met(next) || found_its_widget)
                && !(is_postponed && next.postponed.last().is_some_and(still_waits))
    }

    /// The person's decision that the script is obsolete, or shows a known bug.
    pub fn retirement<'a>(&self, case: &Case<'a>) -> Option<&'a Entry> {
        let entry = case.context.knowledge.answer(&self.question.subject, Author::Person);
        entry.filter(|entry| matches!(entry.kind, DecisionKind::Obsolete | DecisionKind::Bug))
    }

    /// The steps that a person put after an earlier intent as the answer to this question.
    pub(super) fn preemption<'a>(&self, case: &Case<'a>) -> Option<(usize, &'a Entry)> {
        (0..self.intent).rev().find_map(|earlier| {
            let subject = self.question.subject.preempted_after(case.step(earlier).clone());
            let entry = case.context.knowledge.answer(&subject, Author::Person)?;
            (entry.subject.step().action == case.step(earlier).action).then_some((earlier, entry))
        })
    }

    /// The steps up to where something failed to show.
    pub(super) fn steps_done(&self) -> Vec<Step> {
        let done =
            self.run.moves.iter().take(self.at() + usize::from(!matches!(self.objection.fault, Fault::Stopped(_))));
        done.filter_map(|made| made.step.clone()).collect()
    }

    /// A replay of the script as it stands has waited in full for its widgets and checkpoints, but not for effects.
    pub(super) fn may_pass_with_time(&self, case: &Case<'_>) -> bool {
        let is_as_written = self.run.moves.iter().take(self.at() + 1).all(|made| made.is_kept(case));
        let is_unfinished = match self.objection.fault {
            Fault::Stopped(_) => !is_as_written,
            Fault::LacksEffect | Fault::OtherEffect => true,
            _ => false,
        };
        is_unfinished && !self.is_fatal() && self.retirement(case).is_none()
    }

    pub(super) fn may_await_a_file(&self, case: &Case<'_>) -> bool {
        !matches!(self.objection.fault, Fault::Stopped(_)) || case.step(self.intent).locator().is_none()
    }
}

fn found_its_target(record: &restring_model::Record) -> bool {
    record.step.locator().is_none() || record.target().is_some()
}

fn is_misbehaviour(fault: &Fault) -> bool {
    use FailureKind::{Checkpoint, Crashed, Disabled, Exited, Hung, Ignored};
    matches!(fault, Fault::ErrorShown | Fault::Stopped(Checkpoint | Crashed | Disabled(_) | Exited | Hung | Ignored))
}

fn brief(value: &Value) -> String {
    crate::effects::brief(&Expected::Value(value.clone()).to_string())
}

/// Stands in a question about a script that stopped before its first step.
fn no_step() -> Step {
    Step::new(restring_model::Locator::default(), Action::Click)
}
