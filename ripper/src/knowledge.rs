//! What the workers share: the model, and the jobs that follow from it.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use restring_model::{
    Class, Node, States,
    graph::{Control, Event, EventId, EventKind, Hop, Model, Route, Sight, Skip, View, WindowId},
};

use crate::{
    RipOptions,
    frontier::{Frontier, Job, Task, Tier},
    triage, words,
};

#[derive(Default)]
pub struct Knowledge {
    pub model: Model,
    pub frontier: Frontier,
    /// The jobs that are under way.
    pub busy: usize,
    pub starts: usize,
    /// The time that steps have taken, and that surveys have.
    pub stepping: Duration,
    pub surveying: Duration,
    /// Steps that leave the main window with unsaved work.
    pub edit: Option<Route>,
    /// The step after those that selects what was typed.
    pub select_all: Option<Hop>,
    /// The jobs that came up before an edit was known.
    pub awaiting_edit: Vec<Job>,
    /// The events of each route that was followed from a fresh start to see where it leads.
    pub checked_routes: HashSet<Vec<EventId>>,
    /// The menus in which an item opened a window, so that no sample can stand for the rest.
    pub varied_menus: HashSet<EventId>,
    pub surplus: HashSet<EventId>,
    listed_menus: HashSet<EventId>,
    /// The dialogs in which prefixes end.
    near: HashSet<WindowId>,
    triaged: HashSet<EventId>,
    in_a_form: HashSet<EventId>,
    sighted: HashSet<EventId>,
    right_clicks: HashMap<(WindowId, Class), usize>,
}

/// The ways by which a view was arrived at.
#[derive(Clone, Copy, Default)]
pub struct Ways<'a> {
    pub supposed: Option<&'a Route>,
    pub trail: Option<&'a Route>,
}

impl Knowledge {
    pub fn new(model: Model) -> Knowledge {
        Knowledge { model, ..Knowledge::default() }
    }

    /// Makes jobs of the events that an earlier rip or a replay found, and left unfired.
    pub fn take_over(&mut self, options: &RipOptions) {
        for (number, prefix) in options.prefixes.iter().enumerate() {
            let actions = || prefix.iter().filter(|step| !step.action.only_reads());
            let last = actions().next_back().and_then(|step| self.model.event_of_step(step));
            // If a replay has been there, its routes are known, and following it again would tell nothing new.
            match last.filter(|event| event.fired) {
                Some(event) => self.near.extend(event.opens().chain([event.window_id])),
                None if actions().next().is_none() => {}
                None => {
                    self.add(Task::Follow(number), EventId::of_window(WindowId::MAIN), Tier::Reveals, Ways::default())
                }
            }
        }
        self.near.remove(&WindowId::MAIN);
        let is_left =
            |event: &&Event| event.route.is_some() && !matches!(event.skip, Some(Skip::Sampled | Skip::Empty));
        let left: Vec<EventId> = self.model.events().filter(is_left).map(|event| event.id).collect();
        for id in left {
            if self.triaged.insert(id) {
                self.add_firing(id, Ways::default(), options);
            }
        }
    }

    /// Makes jobs of what is new in a view.
    pub fn discover(&mut self, view: &View, ways: Ways<'_>, options: &RipOptions) {
        self.frontier.open_discovery();
        self.listed_menus.extend(view.controls().iter().filter_map(|control| control.menu));
        let choosers: Vec<WindowId> = view.windows().filter(|(_, w)| w.is_file_chooser()).map(|(id, _)| id).collect();
        for control in view.controls().iter().filter(|control| control.is_usable()) {
            let (id, node) = (control.id, view.node(control));
            let in_chooser = choosers.contains(&control.window);
            if node.class() == Class::Label || self.model.event(id).is_none() {
                continue;
            }
            if node.class() == Class::Table && !triage::has_rows(node) && !self.triaged.contains(&id) {
                self.model.set_skip(id, Some(Skip::Empty));
                continue;
            }
            if self.sighted.insert(id) {
                let leaves = node.is_window() || (node.class() == Class::Button && leaves_a_chooser(node.caption()));
                let is_surplus = if in_chooser { !leaves } else { triage::is_surplus(control, view) };
                self.surplus.extend(is_surplus.then_some(id));
                if !in_chooser {
                    self.add_gestures(control, node, ways);
                }
            }
            if self.triaged.insert(id) {
                self.add_firing(id, ways, options);
            }
        }
        self.add_forms(view, &choosers, ways);
    }

    pub fn add(&mut self, task: Task, event: EventId, tier: Tier, ways: Ways<'_>) {
        let urgent = matches!(task, Task::Fill | Task::FireAfterEdit | Task::Follow(_) | Task::Reproduce(_));
        let job = self.job(task, event, tier, ways);
        self.frontier.add(job, urgent);
    }

    /// Whether a job is still worth doing. Says why not on its event.
    pub fn is_needed(&mut self, job: &Job, options: &RipOptions) -> bool {
        let Some(event) = self.model.event(job.event) else { return job.needs_fresh_start() };
        let is_varied = event.menu.is_some_and(|menu| self.varied_menus.contains(&menu));
        let skip = match job.task {
            Task::Follow(_) | Task::Reproduce(_) | Task::Fill => return true,
            Task::CheckRoute => return !event.route_walked,
            _ if triage::is_ignored(event, &self.model, options) => Skip::Ignored,
            Task::Fire if event.fired => return false,
            Task::Fire if self.surplus.contains(&job.event) && !is_varied => Skip::Sampled,
            _ => return true,
        };
        self.model.set_skip(job.event, Some(skip));
        false
    }

    /// The model, with a reason on each event that was not fired.
    pub fn account(&self, options: &RipOptions) -> Model {
        let mut model = self.model.clone();
        for event in self.model.events().filter(|event| !event.fired && event.skip.is_none()) {
            let skip = match event.sight {
                _ if triage::is_ignored(event, &self.model, options) => Skip::Ignored,
                Sight::Unusable => Skip::NeverEnabled,
                Sight::Usable if event.route.is_none() => Skip::Unreachable,
                Sight::Usable if self.surplus.contains(&event.id) => Skip::Sampled,
                Sight::Usable => Skip::OutOfTime,
            };
            model.set_skip(event.id, Some(skip));
        }
        model
    }

    fn job(&self, task: Task, event: EventId, tier: Tier, ways: Ways<'_>) -> Job {
        let window = self.model.event(event).map_or(WindowId::MAIN, |event| event.window_id);
        Job {
            task,
            event,
            window,
            tier,
            supposed: ways.supposed.cloned(),
            trail: ways.trail.cloned(),
            failures: 0,
            failed_in: None,
        }
    }

    fn add_firing(&mut self, id: EventId, ways: Ways<'_>, options: &RipOptions) {
        self.model.set_skip(id, None);
        let Some(event) = self.model.event(id) else { return };
        let (mut tier, urgent) = triage::tier(event, &self.model, options.earlier.as_deref());
        if event.is_submenu() && self.listed_menus.contains(&id) {
            // Its items are known, and firing any of them opens it.
            tier = Tier::Endings;
        } else if self.surplus.contains(&id) {
            tier = tier.max(Tier::Leaves);
        }
        let is_prompt = event.class.is_window() && self.model.window(event.window_id).is_some_and(|w| w.prompt);
        let needs_state = is_prompt || ((event.gated || event.latent) && event.kind != EventKind::OpensMenu);
        let may_ask = event.window_id == WindowId::MAIN && (event.class.is_window() || words::discards(&event.name));
        let may_ask = may_ask && !event.is_submenu();
        if !event.fired {
            let urgent = urgent || self.near.contains(&event.window_id);
            self.frontier.add(self.job(Task::Fire, id, tier, ways), urgent);
        }
        if needs_state {
            self.add(Task::CheckRoute, id, Tier::Checks, ways);
        }
        if may_ask && self.model.event(id).is_some_and(|event| event.outcomes.len() < 2) {
            self.add(Task::FireAfterEdit, id, Tier::Leaves, ways);
        }
    }

    /// Context menus are looked for on lists and on text areas, and on one tab; on other fields they are the toolkit's.
    fn add_gestures(&mut self, control: &Control, node: Node<'_>, ways: Ways<'_>) {
        let allowed = match node.class() {
            Class::Table => triage::SAMPLE,
            Class::Field if node.is(States::MULTI_LINE) => 1,
            Class::Tab if control.window == WindowId::MAIN => 1,
            _ => return,
        };
        let count = self.right_clicks.entry((control.window, node.class())).or_default();
        *count += 1;
        if *count <= allowed {
            self.add(Task::RightClick, control.id, Tier::Leaves, ways);
            if node.class() == Class::Table {
                self.add(Task::DoubleClick, control.id, Tier::Leaves, ways);
            }
        }
    }

    /// One job for each window that shows both something that was never enabled, and entries that were not tried.
    fn add_forms(&mut self, view: &View, choosers: &[WindowId], ways: Ways<'_>) {
        for (window, _) in view.windows() {
            let own = || view.controls().iter().filter(move |control| control.window == window && !control.blocked);
            let is_untried = |c: &&Control| {
                c.enabled
                    && !self.in_a_form.contains(&c.id)
                    && triage::is_entry(view.node(c))
                    && !words::filters(view.node(c).caption())
            };
            let entries: Vec<EventId> = own().filter(is_untried).map(|control| control.id).collect();
            let is_a_gate = |c: &Control| {
                let counts = !choosers.contains(&window) || words::accepts(view.node(c).caption());
                counts && matches!(view.node(c).class(), Class::Button | Class::Menu) && self.is_locked(c.id)
            };
            let has_text = |id: &EventId| view.control(*id).is_some_and(|c| view.node(c).is(States::MULTI_LINE));
            let holds_work = window == WindowId::MAIN && entries.iter().any(has_text);
            if let Some(&first) = entries.first().filter(|_| holds_work || own().any(is_a_gate)) {
                self.in_a_form.extend(entries);
                let is_stock =
                    self.model.event(first).is_some_and(|event| triage::is_in_print_dialog(event, &self.model));
                self.add(Task::Fill, first, if is_stock { Tier::Endings } else { Tier::Commands }, ways);
            }
        }
    }

    /// Whether it was never seen enabled.
    pub fn is_locked(&self, id: EventId) -> bool {
        self.model.event(id).is_some_and(|event| event.gated && event.sight == Sight::Unusable)
    }
}

fn leaves_a_chooser(name: &str) -> bool {
    words::dismisses(name) || words::accepts(name)
}
