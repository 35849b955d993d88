//! The new events that may do what an old one did, by name or by effect.

use restring_model::{
    Action, Class, Step,
    graph::{Atom, Event, Fact, Gesture, Skip, WindowId},
};

use super::{Past, Purpose, Replanner, purpose::results};
use crate::{
    matching::{Profile, Words},
    offline::{
        catalogue::item_like,
        planning::{Manner, manner_of},
    },
};

const MAX_CANDIDATES: usize = 3;
const LEAST_SCORE: f32 = 0.5;

impl<'a> Replanner<'a> {
    /// Best first. A widget that lives on as itself stands for no other.
    pub(super) fn counterparts(&mut self, step: &Step, past: &Past<'a>) -> Vec<&'a Event> {
        let Some(event) = past.event else { return self.new.event(step).into_iter().collect() };
        let matched = self.matched(event).or_else(|| self.same_display(step, event));
        let is_sure = |same: &Event| same.name == event.name || event.gesture != Gesture::Main;
        if matched.is_some_and(is_sure) || matches!(past.purpose, Purpose::Way | Purpose::Check) {
            return matched.into_iter().collect();
        }
        let item = if let Action::SelectItem(item) = &step.action { item.clone() } else { String::new() };
        let key = (event.id, item);
        if !self.candidates.contains_key(&key) {
            let ranked = self.rank(event, past, &Words::of(&key.1));
            self.candidates.insert(key.clone(), ranked);
        }
        self.candidates[&key].clone()
    }

    /// The difference of two models leaves labels out.
    fn same_display(&mut self, step: &Step, event: &Event) -> Option<&'a Event> {
        (event.class == Class::Label).then(|| self.new.event(step)).flatten()
    }

    fn rank(&mut self, event: &Event, past: &Past<'a>, item: &Words) -> Vec<&'a Event> {
        let old = self.old.profile(event).clone();
        let matched = self.matched(event).map(|matched| matched.id);
        let is_free = |new: &&Event| {
            Some(new.id) == matched
                || (new.gesture == Gesture::Main && !new.is_submenu() && !self.origins.contains_key(&new.id))
        };
        let free: Vec<&Event> = self.new.model.events().filter(is_free).collect();
        let mut scored: Vec<(f32, &Event)> = Vec::new();
        for candidate in free {
            let shared = self.shared_results(past, candidate);
            let new = self.new.profile(candidate);
            let score = match choice_score(event, &old, item, candidate, new) {
                Some(score) => score,
                None => old.kinship(new) * (old.wording(new) + 0.6 * shared + 0.1 * old.window.similarity(&new.window)),
            };
            // The two models' own pairing is a good guess, but one that knows nothing of effects.
            let score = score + if Some(candidate.id) == matched { 1.0 } else { 0.0 };
            scored.extend((score >= LEAST_SCORE).then_some((score, candidate)));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().take(MAX_CANDIDATES).map(|(_, event)| event).collect()
    }

    /// The share of an old step's results that a new event was seen to have.
    fn shared_results(&self, past: &Past<'_>, candidate: &Event) -> f32 {
        let old = past.operator.into_iter().flat_map(|id| results(&self.old_planner.domain.operators[id]));
        let wanted: Vec<Fact> = old.filter_map(|fact| self.translate(fact)).collect();
        let shared = wanted.iter().filter(|&fact| candidate.effects().any(|effect| effect == fact)).count();
        shared as f32 / wanted.len().max(1) as f32
    }

    /// The event that closes this window as the old step closed its own, or that goes on with what it asked for.
    pub(super) fn closer(&self, window: WindowId, past: &Past<'_>) -> Option<&'a Event> {
        let manner = past.event.filter(|_| past.purpose == Purpose::Leave).map_or(Manner::Commits, manner_of);
        let domain = &self.planner.domain;
        let closers = domain.achievers(&!Fact::from(Atom::Open(window))).iter().map(|&id| &domain.operators[id]);
        let fitting = closers.filter(|closer| (closer.manner == Manner::Discards) == (manner == Manner::Discards));
        let merit = |event: &Event| {
            let fit = f32::from(manner_of(event) == manner) + f32::from(!event.class.is_window());
            fit + self.shared_results(past, event)
        };
        let best = fitting.map(|closer| closer.event).rev().max_by(|a, b| merit(a).total_cmp(&merit(b)));
        let falls_short = manner == Manner::Commits && best.is_none_or(|best| manner_of(best) != manner);
        falls_short.then(|| self.locked_button(window)).flatten().or(best)
    }

    /// The window's one new button that no rip could enable. A script's own entries may, as with a wizard's Finish.
    fn locked_button(&self, window: WindowId) -> Option<&'a Event> {
        let mut buttons = self.new.model.events_in(window).filter(|event| {
            event.class == Class::Button
                && event.skip == Some(Skip::NeverEnabled)
                && manner_of(event) == Manner::Commits
                && !self.origins.contains_key(&event.id)
        });
        buttons.next().filter(|_| buttons.next().is_none())
    }
}

/// How well one of a set of radio buttons and a combo box's item stand for each other, if that is the change.
fn choice_score(event: &Event, old: &Profile, item: &Words, candidate: &Event, new: &Profile) -> Option<f32> {
    let is_option = |event: &Event| matches!(event.class, Class::RadioButton | Class::Menu);
    let best = |a: &[Words], b: &[Words]| a.iter().flat_map(|a| b.iter().map(|b| a.similarity(b))).fold(0.0, f32::max);
    if is_option(event) && candidate.class == Class::ComboBox {
        let same_group = best(&old.containers, &[&new.captions[..], &new.containers].concat());
        let offers_it = item_like(&event.name, candidate).is_some();
        return Some(f32::from(offers_it) + if offers_it || candidate.items.is_empty() { same_group } else { 0.0 });
    }
    (event.class == Class::ComboBox && is_option(candidate))
        .then(|| best(std::slice::from_ref(item), &new.captions) + 0.3 * best(&old.captions, &new.containers))
}
