//! Closes what is in a worker's way.

use restring_model::{
    Action, Class, Failure, FailureKind, States, Step,
    graph::{Event, EventId, Hop, WindowId},
};

use crate::{
    explorer::{Care, Explorer},
    frontier::Task,
    subject::{Result, Subject},
    triage, words,
};

/// Closing a dialog may bring up another; after this many tries a restart is surer.
const MAX_CLOSINGS: usize = 6;

impl<S: Subject> Explorer<'_, S> {
    /// Closes the menus, pop-ups and windows that are neither the event's nor on its way.
    pub async fn clear_the_way(&mut self, id: EventId, hops: &[&Hop]) -> Result<bool> {
        for _ in 0..MAX_CLOSINGS {
            let before = self.view().screen().clone();
            match self.obstacle(id, hops) {
                None => return Ok(true),
                Some(Obstacle::Menu(step)) => drop(self.tidy(&step).await?),
                Some(Obstacle::Overlay(opener)) => {
                    self.visit.overlay = None;
                    let Some(step) = self.step_on(opener, Action::Click) else { continue };
                    self.tidy(&step).await?;
                }
                Some(Obstacle::Window(window)) => {
                    let (exit, action) = self.exit_of(window);
                    let Some(step) = self.step_on(exit, action) else { return Ok(false) };
                    let care = Care { expects_window: true, by_way_of: Some(exit), ..Care::default() };
                    if let Some(failure) = self.perform(&step, care).await? {
                        match self.unblock(&failure).await? {
                            true => continue,
                            false => break,
                        }
                    }
                }
            }
            if !self.is_running() || *self.view().screen() == before {
                break;
            }
        }
        Ok(false)
    }

    /// Presses Escape if a step was blocked, since the tree does not show every pop-up. Returns whether it did.
    pub async fn unblock(&mut self, failure: &Failure) -> Result<bool> {
        match self.escape().filter(|_| failure.kind == FailureKind::Blocked && self.is_running()) {
            Some(step) => self.tidy(&step).await,
            None => Ok(false),
        }
    }

    pub fn escape(&self) -> Option<Step> {
        let front = self.view().control_of(self.view().screen().front()?)?;
        Some(Step::new(self.view().locator(front), Action::Key("Escape".into())))
    }

    fn obstacle(&self, id: EventId, hops: &[&Hop]) -> Option<Obstacle> {
        let knowledge = self.rip.knowledge();
        let (model, view) = (&knowledge.model, self.view());
        let wanted: Vec<&Event> =
            hops.iter().map(|hop| hop.event).chain([id]).filter_map(|id| model.event(id)).collect();
        let is_wanted = |window: WindowId| wanted.iter().any(|event| event.window_id == window);

        let is_popup = |window: WindowId| model.window(window).is_some_and(|window| window.is_popup());
        let in_open_menu = view.control(id).is_some_and(|control| control.showing && control.menu.is_some());

        if view.windows().any(|(window, _)| is_popup(window) && !is_wanted(window))
            || (!in_open_menu && view.controls().iter().any(|control| control.showing && control.menu.is_some()))
        {
            return self.escape().map(Obstacle::Menu);
        }
        let belongs = |window: WindowId| {
            let is_initial = model.window(window).is_some_and(|window| window.initial && !window.modal);
            window == WindowId::MAIN || is_initial || is_wanted(window) || is_popup(window)
        };
        let is_free = |window: WindowId| view.control(EventId::of_window(window)).is_some_and(|c| !c.blocked);
        let mut strays = view.windows().map(|(window, _)| window).filter(|&window| !belongs(window) && is_free(window));
        let covers = |(opener, shown): &&(EventId, Vec<EventId>)| {
            let is_pressed = view.control(*opener).is_some_and(|c| c.is_usable() && view.node(c).is(States::CHECKED));
            is_pressed && !wanted.iter().any(|event| event.id == *opener || shown.contains(&event.id))
        };
        strays
            .next()
            .map(Obstacle::Window)
            .or_else(|| Some(Obstacle::Overlay(self.visit.overlay.as_ref().filter(covers)?.0)))
    }

    /// A harmless way out of a window: one that is yet to be fired, if there is one.
    fn exit_of(&self, window: WindowId) -> (EventId, Action) {
        let knowledge = self.rip.knowledge();
        let model = &knowledge.model;
        let close = EventId::of_window(window);
        let pending = knowledge.frontier.in_window(window).filter(|(_, job)| job.task == Task::Fire);
        let is_open_to_us =
            |event: &&Event| self.is_ready(model, event.id) && !triage::is_ignored(event, model, self.rip.options);
        let in_view =
            self.view().controls().iter().filter(|control| control.window == window).map(|control| control.id);
        let is_button = |event: &&Event| event.class == Class::Button && words::dismisses(&event.name);
        let unfired = pending.filter_map(|(_, job)| model.event(job.event)).filter(|event| !event.fired);
        let new_way = unfired.filter(|event| event.id == close || is_button(event)).find(is_open_to_us);
        let closes = |event: &&Event| event.closes().any(|closed| closed == window) && event.opens().next().is_none();
        let stays_open = model.event(close).is_some_and(|event| event.fired && !closes(&event));
        let known_way =
            || in_view.filter_map(|id| model.event(id)).filter(|e| stays_open && closes(e)).find(is_open_to_us);
        new_way
            .or_else(known_way)
            .or(model.event(close))
            .map_or((close, Action::Close), |event| (event.id, event.step.action.clone()))
    }
}

enum Obstacle {
    Menu(Step),
    Overlay(EventId),
    Window(WindowId),
}
