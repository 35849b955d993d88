//! Gets from wherever a worker is to where an event can be fired.

use restring_model::{
    Action, Class, Locator, SECRET_MASK, Step,
    graph::{Atom, Control, Event, EventId, Hop, Model, Route, suited_value},
};

use crate::{
    explorer::{Care, Explorer},
    frontier::{Job, Tier},
    subject::{Result, Subject},
    triage, values,
};

impl<S: Subject> Explorer<'_, S> {
    /// The event's own widget if it is in view, else the innermost menu above it that is; and how far above that is.
    fn handle(&self, model: &Model, id: EventId) -> Option<(&Control, usize)> {
        let event = model.event(id)?;
        let widget = std::iter::once(event.widget());
        let menus = std::iter::successors(event.menu, |&menu| model.event(menu)?.menu);
        widget.chain(menus).enumerate().find_map(|(depth, id)| Some((self.view().control(id)?, depth)))
    }

    /// Whether its widget, or a menu that holds it, is within a user's reach.
    fn is_in_reach(&self, model: &Model, id: EventId) -> bool {
        self.handle(model, id).is_some_and(|(control, depth)| match self.view().node(control) {
            _ if control.blocked => false,
            table if table.class() == Class::Table => control.enabled && triage::has_rows(table),
            _ => control.enabled || (depth == 0 && !control.showing),
        })
    }

    /// Whether it is within reach, and enabled for all that is known.
    pub fn is_ready(&self, model: &Model, id: EventId) -> bool {
        let is_enabled = |event: &Event| {
            event.menu.is_none() || self.visit.enabled.get(&id).copied().unwrap_or(!event.gated || event.initial)
        };
        self.is_in_reach(model, id) && model.event(id).is_some_and(is_enabled)
    }

    /// The step that performs an action on an event's widget, as it is named on this screen.
    pub fn step_on(&self, id: EventId, action: Action) -> Option<Step> {
        let knowledge = self.rip.knowledge();
        let (control, depth) = self.handle(&knowledge.model, id)?;
        let event = knowledge.model.event(id)?;
        let Locator(known) = event.step.locator()?;
        let mut locator = self.view().locator(control);
        locator.0.extend_from_slice(&known[known.len().checked_sub(depth)?..]);
        let action = match action {
            Action::Set(text) if text == SECRET_MASK => {
                let configured = values::configured(&self.rip.options.values, event).map(String::from);
                Action::Set(configured.or_else(|| suited_value(self.view().node(control))).unwrap_or(text))
            }
            action => action,
        };
        Some(Step::new(locator, action))
    }

    /// Gets to where the job's event can be fired: from here if that works, else from a fresh start.
    pub async fn reach(&mut self, job: &Job) -> Result<bool> {
        let mut routes = self.routes_for(job);
        // A menu item may seem enabled at the start, until its menu opens and has a closer look.
        let was_disabled =
            job.failures > 0 && self.rip.knowledge().model.event(job.event).is_some_and(|event| event.gated);
        routes.retain(|route| !(was_disabled && route.is_empty()));
        if self.is_running() && job.failed_in != Some(self.visit.number) {
            let route = routes.first().cloned().unwrap_or_default();
            if self.walk_over(job.event, &route).await? {
                return Ok(true);
            }
        }
        // Each costs a restart, so the others wait until cheaper work is done.
        let (likeliest, others) = routes.split_at(routes.len().min(1));
        for route in if job.tier == Tier::Checks && !others.is_empty() { others } else { likeliest } {
            if self.follow_afresh(route).await? && self.arrive(job.event, route).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The ways that may lead to a job's event, cheapest first.
    pub fn routes_for(&self, job: &Job) -> Vec<Route> {
        let knowledge = self.rip.knowledge();
        let event = knowledge.model.event(job.event);
        let own = event.and_then(|event| event.route.clone());
        let after_edit = knowledge.edit.as_ref().zip(own.as_ref()).and_then(|(edit, own)| {
            let selecting = knowledge.select_all.iter().filter(|_| event.is_some_and(|event| event.gated));
            Route::through(edit.hops().into_iter().chain(selecting).chain(own.hops()).cloned())
        });
        let mut routes: Vec<Route> = Vec::new();
        for route in [own, job.supposed.clone(), after_edit, job.trail.clone()].into_iter().flatten() {
            if !routes.iter().any(|other| events_of(other) == events_of(&route)) {
                routes.push(route);
            }
        }
        routes
    }

    pub async fn follow_afresh(&mut self, route: &Route) -> Result<bool> {
        self.start_afresh().await?;
        self.follow(&route.hops()).await
    }

    /// Whether the event is ready at the end of a route from a fresh start. If so, that is its route.
    pub async fn arrive(&mut self, id: EventId, route: &Route) -> Result<bool> {
        let is_in_menu = self.rip.knowledge().model.event(id).is_some_and(|event| event.menu.is_some() && event.gated);
        if is_in_menu && !route.is_empty() && self.is_running() {
            self.survey().await?;
        }
        let mut knowledge = self.rip.knowledge();
        let arrived = self.is_running() && self.is_ready(&knowledge.model, id);
        let is_new = knowledge
            .model
            .event(id)
            .and_then(|e| e.route.as_ref())
            .is_none_or(|own| events_of(own) != events_of(route));
        if let Some((walked, true)) = self.visit.walk.route().filter(|_| arrived && is_new) {
            let locator = self.view().control(id).map(|control| self.view().locator(control));
            knowledge.model.set_route(id, walked.clone(), true, locator);
        }
        Ok(arrived)
    }

    async fn walk_over(&mut self, id: EventId, route: &Route) -> Result<bool> {
        let hops = route.hops();
        if !self.clear_the_way(id, &hops).await? {
            return Ok(false);
        }
        self.turn_to(id).await?;
        let first = {
            let knowledge = self.rip.knowledge();
            let model = &knowledge.model;
            if self.is_ready(model, id) {
                return Ok(true);
            }
            // What is entered in a form is needed all together.
            let is_entry = |hop: &&&Hop| {
                let class = model.event(hop.event).map(|event| event.class);
                matches!(class, Some(Class::Field | Class::Table | Class::CheckBox))
                    && self.is_in_reach(model, hop.event)
            };
            let last = hops.iter().rposition(|hop| self.is_ready(model, hop.event));
            last.map(|last| last - hops[..last].iter().rev().take_while(is_entry).count())
        };
        let Some(first) = first else { return Ok(false) };
        for first in std::iter::once(first).chain((first > 0).then_some(0)) {
            if self.follow(&hops[first..]).await?
                && self.turn_to(id).await?
                && self.is_in_reach(&self.rip.knowledge().model, id)
            {
                return Ok(true);
            }
            if !self.is_running() || !self.clear_the_way(id, &[]).await? {
                break;
            }
        }
        Ok(false)
    }

    /// Selects the tabs above an event. Its route lacks those that are current when their window first opens.
    async fn turn_to(&mut self, id: EventId) -> Result<bool> {
        let tabs: Vec<EventId> = {
            let model = &self.rip.knowledge().model;
            std::iter::successors(model.event(id).and_then(|event| event.tab), |&tab| model.event(tab)?.tab).collect()
        };
        for tab in tabs.into_iter().rev() {
            let is_usable = self.view().control(tab).is_some_and(Control::is_usable);
            if is_usable && self.view().holds(&Atom::Selected(tab)) == Some(false) {
                self.act(tab, Action::Select, Care::default()).await?;
            }
        }
        Ok(self.is_running())
    }

    pub async fn follow(&mut self, hops: &[&Hop]) -> Result<bool> {
        for hop in hops {
            self.turn_to(hop.event).await?;
            if self.is_running()
                && !self.visit.log.is_empty()
                && !self.is_in_reach(&self.rip.knowledge().model, hop.event)
            {
                self.await_late_effects().await?;
            }
            let (is_allowed, expects_window) = {
                let knowledge = self.rip.knowledge();
                let event = knowledge.model.event(hop.event);
                let is_ignored =
                    event.is_some_and(|event| triage::is_ignored(event, &knowledge.model, self.rip.options));
                let always_opens = event.is_some_and(|e| {
                    e.outcomes.len() == 1 && e.opens().next().is_some() && e.closes().next().is_none()
                });
                (!is_ignored && self.is_in_reach(&knowledge.model, hop.event), always_opens)
            };
            let step = self.step_on(hop.event, hop.step.action.clone()).filter(|_| is_allowed && self.is_running());
            let Some(step) = step else { return Ok(false) };
            let care = Care { expects_window, by_way_of: Some(hop.event), retraces: true, ..Care::default() };
            if self.perform(&step, care).await?.is_some() {
                return Ok(false);
            }
            self.note_step(hop.event);
        }
        Ok(self.is_running())
    }

    /// Has what the next step shows be reached by this event's own route, and the entries made beside it.
    pub fn suppose_route_of(&mut self, id: EventId) {
        let knowledge = self.rip.knowledge();
        let model = &knowledge.model;
        let Some((event, route)) = model.event(id).and_then(|event| Some((event, event.route.clone()?))) else {
            return;
        };
        let on_route = events_of(&route);
        let needs_entries =
            matches!(event.class, Class::Field | Class::Table | Class::CheckBox) || triage::acts_on_entries(event);
        let is_beside = |hop: &&Hop| {
            let fits = |other: &Event| other.route.as_ref().is_some_and(|own| on_route.starts_with(&events_of(own)));
            hop.event != id
                && !on_route.contains(&hop.event)
                && model.event(hop.event).is_some_and(|o| o.tab == event.tab && fits(o))
        };
        let own_window = self.visit.entries.iter().filter(|(window, _)| needs_entries && *window == event.window_id);
        let mut entries = own_window.map(|(_, hop)| hop).filter(is_beside);
        let supposed = entries.try_fold(route.clone(), |route, hop| route.then(hop.clone()));
        self.visit.walk.suppose(&supposed.unwrap_or(route));
    }
}

pub fn events_of(route: &Route) -> Vec<EventId> {
    route.hops().into_iter().map(|hop| hop.event).collect()
}
