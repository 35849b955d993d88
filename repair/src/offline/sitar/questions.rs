//! The questions that the graph cannot settle, with ranked answers.

use restring_model::{
    DecisionKind, Step,
    graph::{Event, Gesture, Provenance, Sight, Window, WindowId},
};

use super::{Stop, edge_subject, walk::Walk};
use crate::{
    Author, Choice, Entry, OpenQuestion, Subject,
    knowledge::label,
    offline::{
        catalogue::profile_of,
        planning::{Manner, State, Want, manner_of},
    },
};

const MAX_SUBSTITUTES: usize = 4;
const MAX_PATHS: usize = 3;
/// A substitute that scores this much goes before deleting the step.
const CONVINCING: f32 = 0.6;

fn choice(kind: DecisionKind, summary: impl Into<String>, steps: Vec<Step>, evidence: &[&str]) -> Choice {
    Choice { kind, summary: summary.into(), steps, evidence: evidence.iter().map(|&line| line.into()).collect() }
}

impl<'a> Walk<'_, 'a> {
    pub(super) fn ask_of_event(&mut self, step: &Step) -> Stop {
        let step = self.public(step);
        let text = format!("The model has no {}. What has become of it?", label(&step));
        self.ask(Subject::Step { step: step.clone() }, text, |walk| {
            let mut ranked = walk.substitutes(&step);
            let incomplete = "a rip never finds every event";
            ranked.push((
                0.3,
                choice(DecisionKind::ConfirmEvent, "It is still there", vec![step.clone()], &[incomplete]),
            ));
            if !step.action.only_reads() {
                ranked.extend(walk.ways_without());
            }
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            ranked.into_iter().map(|(_, choice)| choice).collect()
        })
    }

    /// The events that lie between the step's neighbours, or look like its widget.
    fn substitutes(&mut self, step: &Step) -> Vec<(f32, Choice)> {
        let old_event = self.mender.earlier.as_mut().and_then(|earlier| earlier.old.widget(step));
        let known = old_event.zip(self.mender.earlier.as_mut()).map(|(old, earlier)| earlier.old.profile(old).clone());
        let Some(old) = known.or_else(|| profile_of(step.locator()?)) else { return Vec::new() };
        let (model, next) = (self.mender.catalogue.model, self.next_event());
        let last = self.last_event().and_then(|last| last.event).map(|event| event.id);
        let dialogs: Vec<WindowId> = last.map_or(vec![WindowId::MAIN], |last| model.dialogs_after(last).collect());
        let nearby = dialogs.into_iter().flat_map(|dialog| model.windows_of(dialog)).flat_map(|w| model.events_in(w));
        let mut events: Vec<&Event> = self.mender.catalogue.namesakes(&old).into_iter().chain(nearby).collect();
        events.sort_by_key(|event| event.id);
        events.dedup_by_key(|event| event.id);
        // A widget that lives on as itself stands for no other.
        let own: Vec<_> =
            self.script.iter().filter_map(|p| self.mender.catalogue.widget(&p.step)).map(|e| e.id).collect();
        let lives_on =
            |event: &Event| self.mender.earlier.as_ref().is_some_and(|earlier| earlier.origins.contains_key(&event.id));
        events.retain(|e| e.gesture == Gesture::Main && !e.is_submenu() && !own.contains(&e.id) && !lives_on(e));
        let mut scored = Vec::new();
        for event in events {
            let new = self.mender.catalogue.profile(event);
            let (kinship, wording, placing) = (old.kinship(new), old.wording(new), old.placing(new));
            let comes_next = kinship > 0.0 && self.may_join(last, event);
            let leads_on = comes_next && next.is_none_or(|next| self.may_join(Some(event.id), next));
            let score =
                kinship.powi(3) * (wording + 0.1 * placing + 0.25 * f32::from(comes_next) + 0.25 * f32::from(leads_on));
            scored.extend((score > 0.25).then_some((score, event, wording >= 0.5, leads_on)));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let offer = |(score, event, is_alike, leads_on): (f32, &Event, bool, bool)| {
            let reasons =
                [(is_alike, "their names are alike"), (leads_on, "it lies on a path between the step's neighbours")];
            let evidence: Vec<&str> =
                reasons.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)).collect();
            let steps = vec![self.mender.catalogue.retarget(step, event)];
            (score, choice(DecisionKind::Remap, format!("It is now \"{}\"", event.logical_name), steps, &evidence))
        };
        scored.into_iter().take(MAX_SUBSTITUTES).map(offer).collect()
    }

    /// Deleting the step; and, where its neighbours have no edge, putting a path between them.
    fn ways_without(&mut self) -> Vec<(f32, Choice)> {
        let last = self.last_event().and_then(|last| last.event).map(|event| event.id);
        let unjoined = self.next_event().filter(|next| !self.may_join(last, next));
        let delete = |evidence| choice(DecisionKind::Delete, "Delete the step", Vec::new(), &[evidence]);
        let Some(next) = unjoined else { return vec![(CONVINCING - 0.05, delete("its neighbours follow each other"))] };
        let by_path = |path: Vec<Step>| {
            (
                0.4,
                choice(
                    DecisionKind::Remap,
                    format!("Go by {} instead", listed(&path)),
                    path,
                    &["it joins its neighbours"],
                ),
            )
        };
        self.paths_to(next).into_iter().map(by_path).chain([(0.0, delete("no edge joins its neighbours"))]).collect()
    }

    pub(super) fn ask_of_edge(&mut self, y: &Step) -> Stop {
        let (x, y) = (self.last_event().map(|last| last.step.clone()), self.public(y));
        let x = x.map(|x| self.public(&x));
        let origin = x.as_ref().map_or("the start".into(), label);
        let text = format!("The model has no edge from {origin} to {}. How does the script get there?", label(&y));
        // Nothing comes before a first step, so there the path stands for the step together with it.
        let subject = x.as_ref().map_or_else(|| Subject::Step { step: y.clone() }, |x| edge_subject(x, &y));
        let ending: Vec<Step> = x.is_none().then(|| y.clone()).into_iter().collect();
        self.ask(subject, text, |walk| {
            let (event, names) = (walk.mender.catalogue.event(&y), walk.names(&y));
            let paths = event.map(|event| walk.paths_to(event)).unwrap_or_default();
            let was_joined = walk.mender.tables.leads_to(&names);
            let insert = |path: &Vec<Step>| {
                choice(
                    DecisionKind::Insert,
                    format!("Go by {}", listed(path)),
                    [&path[..], &ending].concat(),
                    &["a shortest path"],
                )
            };
            let mut choices: Vec<Choice> = paths.iter().map(insert).collect();
            let never_enabled = event.is_some_and(|event| event.sight == Sight::Unusable);
            let evidence = if never_enabled { "the rip never saw it enabled" } else { "a rip never finds every edge" };
            let confirm = choice(DecisionKind::ConfirmEdge, "It does come next", ending.clone(), &[evidence]);
            choices.insert(if never_enabled { 0 } else { choices.len() }, confirm);
            if let Some((path, event)) = paths.first().zip(event).filter(|_| x.is_some() && !was_joined)
                && let Some(last) = path.last().filter(|last| walk.may_dominate(last, event))
            {
                let summary = format!("{} always comes straight before it", label(last));
                choices.push(choice(DecisionKind::Dominator, summary, path.clone(), &["no other way to it was seen"]));
            }
            if !was_joined && event.is_none_or(|event| !event.initial) {
                choices.push(choice(DecisionKind::Unreachable, "It can no longer be reached", Vec::new(), &[]));
            }
            choices
        })
    }

    /// Whether nothing that was seen contradicts that `a` is the only way to `y`.
    fn may_dominate(&mut self, a: &Step, y: &Event) -> bool {
        let (a, model) = (self.mender.catalogue.event(a).map(|a| a.id), self.mender.catalogue.model);
        let mut seen = model.stored_edges().filter(|edge| edge.to == y.id && edge.provenance != Provenance::Inferred);
        !y.initial && seen.all(|edge| Some(edge.from) == a)
    }

    pub(super) fn ask_of_prompt(&mut self, subject: Subject, prompt: &Window) -> Stop {
        let own = label(subject.step());
        let text = format!("{own} now only opens \"{}\". Which answer does what it did?", prompt.title);
        self.ask(subject, text, |walk| {
            let mut answers: Vec<&Event> = walk.mender.catalogue.model.events_in(prompt.id).collect();
            answers.retain(|answer| answer.gesture == Gesture::Main && !answer.class.is_window());
            answers.sort_by_key(|answer| {
                (manner_of(answer) != Manner::Commits, std::cmp::Reverse(answer.effects().count()))
            });
            let model = walk.mender.catalogue.model;
            let offer = |answer: &Event| Choice {
                evidence: answer
                    .effects()
                    .take(MAX_SUBSTITUTES)
                    .map(|fact| format!("after it, {}", model.explain(fact)))
                    .collect(),
                ..choice(
                    DecisionKind::Remap,
                    format!("The old event is now \"{}\"", answer.name),
                    vec![answer.step.clone()],
                    &[],
                )
            };
            let go_on = choice(DecisionKind::ConfirmEdge, "The script goes on as it is written", Vec::new(), &[]);
            answers.into_iter().map(offer).chain([go_on]).collect()
        })
    }

    /// The shortest paths from here to an event, best first.
    fn paths_to(&mut self, event: &Event) -> Vec<Vec<Step>> {
        let state = self.state();
        let planner = &mut self.mender.planner;
        let Some(id) = planner.domain.operator_for(event.id, &event.step.action, &state, None) else {
            return Vec::new();
        };
        let want = Want { facts: planner.domain.operators[id].needs.clone(), using: Some(event.window_id) };
        let plans = planner.alternatives(MAX_PATHS, |planner, banned| {
            planner.plan(&state, &want, banned).filter(|plan| !plan.is_empty()).map(|plan| (plan.clone(), plan))
        });
        plans.iter().map(|plan| plan.iter().map(|&id| planner.domain.operators[id].step.clone()).collect()).collect()
    }

    /// Where the steps so far have led.
    fn state(&self) -> State {
        let (domain, mut state) = (&self.mender.planner.domain, self.mender.planner.start.clone());
        for earlier in self.moves.iter().filter(|earlier| !earlier.step.action.only_reads()) {
            if let Some(id) =
                earlier.event.and_then(|event| domain.operator_for(event.id, &earlier.step.action, &state, None))
            {
                let operator = &domain.operators[id];
                state.assume(domain, &operator.needs, Some(operator.event.window_id));
                state.apply(domain, operator);
            }
        }
        state
    }

    /// The question on a subject, with this script's data in its answers and without those that were rejected.
    fn ask(&mut self, subject: Subject, text: String, choices: impl FnOnce(&mut Self) -> Vec<Choice>) -> Stop {
        let key = (subject.id(), subject.step().action.only_reads());
        if !self.mender.questions.contains_key(&key) {
            let mut choices = choices(self);
            let knowledge = &self.mender.knowledge;
            choices.retain(|choice| {
                choice.kind == DecisionKind::Unreachable || !knowledge.rejects(&subject, &choice.steps)
            });
            let evidence = self.context();
            self.mender
                .questions
                .insert(key.clone(), OpenQuestion { subject: subject.clone(), text, evidence, choices });
        }
        let mut question = self.mender.questions[&key].clone();
        for choice in &mut question.choices {
            let entry =
                Entry::new(question.subject.clone(), choice.kind, std::mem::take(&mut choice.steps), Author::Person);
            choice.steps = entry.steps_for(subject.step());
        }
        Stop::Question(Box::new(OpenQuestion { subject, ..question }))
    }

    /// How much the model's silence means here.
    fn context(&self) -> Vec<String> {
        let model = self.mender.catalogue.model;
        let here = self.state().windows.last().and_then(|window| model.window(window.id));
        let extent = |window: &Window| if model.is_explored(&window.title) { "to the end" } else { "in part" };
        here.map(|window| format!("the script is in \"{}\", which was ripped {}", window.title, extent(window)))
            .into_iter()
            .collect()
    }
}

fn listed(path: &[Step]) -> String {
    path.iter().map(label).collect::<Vec<_>>().join(", then ")
}
