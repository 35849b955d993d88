//! The depth-first walk through a script's steps, and its backtracking.

use std::{collections::VecDeque, future::Future, pin::Pin};

use restring_model::{FailureKind, Screen, Step};

use super::{
    DeadEnd, Found, Lab, Stop,
    plans::plans,
    ways::{MAX_DETOURS, Stage},
};
use crate::{
    Case, Control, Entry, Fault, Move, Objection, Run, Subject,
    matching::Grade,
    verdict::{grade_at, judge_last_group, judge_move, title, verdict},
};

/// A run so far, and the intents that it has yet to meet.
#[derive(Clone, Default)]
pub struct Draft {
    pub run: Run,
    pub todo: VecDeque<usize>,
    /// How many moves were inserted since the last intent was met.
    pub detours: usize,
    pub postponed: Vec<usize>,
}

impl Draft {
    pub fn screen(&self) -> &Screen {
        self.run.trace.last_screen()
    }

    pub fn steps_then(&self, step: Step) -> Vec<Step> {
        self.run.steps().into_iter().chain([step]).collect()
    }
}

/// One way to go on from a draft.
#[derive(Clone, Default)]
pub struct Way {
    pub moves: Vec<Move>,
    /// Puts the next intent behind this many others.
    pub postpones_by: usize,
    pub evidence: Vec<String>,
    /// If what follows fails, that is not this way's doing.
    pub is_sure: bool,
}

impl Way {
    pub fn of(made: Move, evidence: impl Into<String>) -> Way {
        Way { moves: vec![made], evidence: vec![evidence.into()], ..Way::default() }
    }

    pub fn sure(self) -> Way {
        Way { is_sure: true, ..self }
    }
}

/// A way that led nowhere.
pub struct Tried {
    pub way: Way,
    pub why: String,
    /// Its own effects showed that it is something else.
    pub refuted: bool,
}

/// A run, and what stands against its latest move.
type Refusal = (Box<Run>, Objection);

pub type Outcome = Result<Found, Box<DeadEnd>>;

pub struct Walk<'a, L> {
    pub case: &'a Case<'a>,
    pub lab: &'a mut L,
    /// Why the lab will do no more.
    pub stopped: Option<Stop>,
    /// The stand-ins that came up so far, by the intent that they were for.
    pub seen_stand_ins: Vec<(usize, Step)>,
    /// The intents whose widget is in an open window still, with nothing known to bring it into view.
    pub hidden: Vec<usize>,
    /// What a person wants done after these intents, though nothing breaks there.
    insertions: &'a [(usize, &'a Entry)],
}

impl<'a, L: Lab> Walk<'a, L> {
    pub fn new(case: &'a Case<'a>, lab: &'a mut L, insertions: &'a [(usize, &'a Entry)]) -> Self {
        Walk { case, lab, stopped: None, seen_stand_ins: Vec::new(), hidden: Vec::new(), insertions }
    }

    pub async fn start(mut self) -> Outcome {
        let mut draft = Draft { todo: (0..self.case.intents.len()).collect(), ..Draft::default() };
        let started = self.lab.run(&[]).await;
        draft.run.trace = self.kept(started).unwrap_or_default();
        let dead_end = match self.advance(draft.clone()).await {
            Err(dead_end) if dead_end.lacks_widget() && !self.is_settled_by_person(&dead_end) => dead_end,
            outcome => return outcome,
        };
        for plan in plans(self.case) {
            if let Ok(mut planned) = self.take(&draft, &plan).await
                && let Ok(found) = self.finish(&mut planned).await
            {
                return Ok(found);
            }
        }
        Err(dead_end)
    }

    /// What the lab gave, unless it has stopped.
    pub fn kept<T>(&mut self, result: Result<T, Stop>) -> Option<T> {
        result.map_err(|stop| self.stopped = Some(stop)).ok()
    }

    fn advance(&mut self, mut draft: Draft) -> Pin<Box<dyn Future<Output = Outcome> + Send + '_>> {
        Box::pin(async move {
            loop {
                let latest = draft.run.moves.last().and_then(|made| made.intent);
                let wanted = self.insertions.iter().find(|(intent, _)| Some(*intent) == latest);
                if let Some(way) = wanted.and_then(|(_, entry)| self.way_of(entry, &draft)) {
                    let taken = self.take(&draft, &way).await;
                    draft = taken.map_err(|(run, objection)| DeadEnd::of(self.case, *run, objection))?;
                }
                let as_written = match draft.todo.front() {
                    Some(&intent) => {
                        let keep = Way::of(Move::of(intent, self.case.step(intent).clone()), "");
                        self.take(&draft, &keep).await.and_then(|next| self.unless_on_stranger(next))
                    }
                    None => match self.finish(&mut draft).await {
                        Ok(found) => return Ok(found),
                        Err(objection) => Err((Box::new(draft.run.clone()), objection)),
                    },
                };
                // Most steps leave no choice to come back to, and looping over those keeps the stack shallow.
                let has_choice =
                    |next: &Draft| self.unexpected_prompt(&draft).is_some() || self.is_doubtful(&draft, next);
                let dead_end = match as_written {
                    Ok(next) if !has_choice(&next) => {
                        draft = next;
                        continue;
                    }
                    Ok(next) => match self.after_prompt_or(&draft, next).await {
                        Err(dead_end) if dead_end.at() == draft.run.moves.len() => dead_end,
                        outcome => return outcome,
                    },
                    Err((run, objection)) => DeadEnd::new(self.case, &draft, *run, objection),
                };
                return self.go_round(&draft, dead_end).await;
            }
        })
    }

    /// An index that finds a widget of another name makes that widget one candidate among others.
    fn unless_on_stranger(&self, next: Draft) -> Result<Draft, Refusal> {
        let at = next.run.moves.len() - 1;
        match next
            .run
            .record(at)
            .and_then(|record| record.target())
            .filter(|_| grade_at(self.case, &next.run, at) == Grade::Weak)
        {
            Some(node) => {
                let message = format!("its index now finds {}", title(node));
                Err((Box::new(next.run), Objection { at, fault: Fault::Misplaced, message }))
            }
            None => Ok(next),
        }
    }

    /// A step that can be done behind an unexpected prompt is still best done after it.
    async fn after_prompt_or(&mut self, draft: &Draft, next: Draft) -> Outcome {
        if let Some(answer) = self.answers(draft).first().filter(|_| draft.detours < MAX_DETOURS)
            && let Ok(answered) = self.take(draft, answer).await
        {
            return self.advance(answered).await;
        }
        self.advance(next).await
    }

    /// Makes a way's moves, and holds them to the rules that can be applied at once.
    async fn take(&mut self, draft: &Draft, way: &Way) -> Result<Draft, Refusal> {
        let mut next = draft.clone();
        if way.postpones_by > 0
            && let Some(intent) = next.todo.pop_front()
        {
            next.todo.insert(way.postpones_by, intent);
            next.postponed.push(intent);
        }
        for made in &way.moves {
            next.todo.retain(|&intent| Some(intent) != made.intent);
            next.detours = if made.intent.is_some() { 0 } else { next.detours + 1 };
            next.run.moves.push(made.clone());
            let at = next.run.moves.len() - 1;
            if made.step.is_some() {
                let trace = if self.stopped.is_none() { Some(self.lab.run(&next.run.steps()).await) } else { None };
                let Some(trace) = trace.and_then(|trace| self.kept(trace)) else {
                    let message = self.stopped.as_ref().map_or(String::new(), |stop| stop.0.clone());
                    return Err((Box::new(draft.run.clone()), Objection { at, fault: Fault::Unvouched, message }));
                };
                next.run.trace = trace;
            }
            let failure = next.run.trace.failure().map(|(failure, _)| failure.clone());
            let stopped =
                failure.map(|failure| Objection { at, fault: Fault::Stopped(failure.kind), message: failure.message });
            if let Some(objection) = judge_move(self.case, &next.run, at).err().or(stopped) {
                return Err((Box::new(next.run), objection));
            }
        }
        Ok(next)
    }

    async fn finish(&mut self, draft: &mut Draft) -> Result<Found, Objection> {
        let trace = self.lab.run_to_end(&draft.run.steps()).await;
        draft.run.trace = self.kept(trace).unwrap_or_else(|| draft.run.trace.clone());
        let mut controls: Vec<Control> = Vec::new();
        loop {
            let objection = match verdict(self.case, &draft.run, &controls) {
                Ok(_) => return Ok(Found { run: draft.run.clone(), controls }),
                Err(objection) => objection,
            };
            let at = objection.at;
            if objection.fault != Fault::Unproven || controls.iter().any(|(left_out, _)| *left_out == at) {
                return Err(objection);
            }
            let mut control = draft.run.without(at);
            let trace = self.lab.run_to_end(&control.steps()).await;
            control.trace = self.kept(trace).ok_or(objection)?;
            controls.push((at, control));
        }
    }

    /// Tries every other way past the move that `dead_end` blames, if that is this draft's next.
    async fn go_round(&mut self, draft: &Draft, mut dead_end: Box<DeadEnd>) -> Outcome {
        let position = draft.run.moves.len();
        let mut tried: Vec<Tried> = Vec::new();
        for stage in Stage::ALL {
            let mut ways = VecDeque::from(self.ways(stage, draft, &dead_end).await);
            while let Some(way) = ways.pop_front() {
                if tried.iter().any(|known| known.way.moves == way.moves && known.way.postpones_by == way.postpones_by)
                {
                    continue;
                }
                let (next, is_sure) = match self.take(draft, &way).await.and_then(|next| self.weigh(&way, next)) {
                    Ok(taken) => taken,
                    Err((run, objection)) if self.is_final(&way, &objection) => {
                        let here = DeadEnd::new(self.case, draft, *run, objection);
                        return self.with_decision(draft, here).await;
                    }
                    Err((_, objection)) => {
                        tracing::debug!("{stage:?} leads nowhere: {}", objection.message);
                        if let (Fault::Stopped(FailureKind::OutOfReach), Some(&intent)) =
                            (&objection.fault, draft.todo.front())
                            && let Some(widening) = self.widenings(draft, intent).await.pop()
                        {
                            // The wider window has all of these candidates too.
                            ways = VecDeque::from([widening]);
                        }
                        let may_be_it = [Fault::Unvouched, Fault::Intrudes, Fault::Stopped(FailureKind::Checkpoint)];
                        let refuted = !may_be_it.contains(&objection.fault);
                        tried.push(Tried { way, why: objection.message, refuted });
                        continue;
                    }
                };
                let later = match self.advance(next.clone()).await {
                    Ok(found) => return Ok(found),
                    Err(later) => later,
                };
                if later.at() < position || later.is_beyond(draft, &next, is_sure) {
                    return self.with_decision(draft, later).await;
                }
                tracing::debug!("{stage:?} leads nowhere later: {}", later.objection.message);
                dead_end.consider(&later);
                let refuted = later.at() == position && later.objection.fault != Fault::Unproven;
                tried.push(Tried { way, why: later.objection.message, refuted });
            }
        }
        let is_hidden = self.hidden.contains(&dead_end.intent);
        dead_end.conclude(self.case, tried, self.stopped.as_ref(), is_hidden);
        self.with_decision(draft, dead_end).await
    }

    /// Refutes a stand-in by its own effects, or finds that they leave no doubt of it.
    fn weigh(&self, way: &Way, next: Draft) -> Result<(Draft, bool), Refusal> {
        let stands_in = way.moves.last().is_some_and(|made| made.intent.is_some() && made.step.is_some());
        let subject = way.moves.last().and_then(|made| made.intent).map(|intent| self.case.step(intent).clone());
        let steps: Vec<Step> = way.moves.iter().filter_map(|made| made.step.clone()).collect();
        let at = next.run.moves.len().saturating_sub(1);
        if subject.is_some_and(|step| self.case.context.knowledge.rejects(&Subject::Step { step }, &steps)) {
            return Err((
                Box::new(next.run),
                Objection { at, fault: Fault::Misplaced, message: "a person rejected it".into() },
            ));
        }
        if way.is_sure || !stands_in || self.unexpected_prompt(&next).is_some() {
            return Ok((next, way.is_sure));
        }
        match judge_last_group(self.case, &next.run) {
            Ok(is_corroborated) => Ok((next, is_corroborated)),
            Err(objection) => Err((Box::new(next.run), objection)),
        }
    }

    /// What goes wrong with the right widget is the application's doing, and no reason to look for another.
    fn is_final(&self, way: &Way, objection: &Objection) -> bool {
        use FailureKind::{Checkpoint, Crashed, Disabled, Hung};
        let misbehaves = matches!(objection.fault, Fault::Stopped(Checkpoint | Disabled(_)) | Fault::ErrorShown);
        let stands_in = way.moves.last().is_some_and(|made| made.intent.is_some());
        matches!(objection.fault, Fault::Stopped(Crashed | Hung))
            || (way.is_sure && misbehaves && (stands_in || objection.fault == Fault::ErrorShown))
    }

    /// Follows a person's answer to the question that a dead end at this draft's next move would ask.
    async fn with_decision(&mut self, draft: &Draft, dead_end: Box<DeadEnd>) -> Outcome {
        let Some(way) = self.decided(draft, &dead_end) else { return Err(dead_end) };
        match self.take(draft, &way).await {
            Ok(next) => self.advance(next).await,
            Err((run, objection)) => Err(DeadEnd::new(self.case, draft, *run, objection)),
        }
    }
}
