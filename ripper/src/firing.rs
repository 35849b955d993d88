//! Fires one event: with which action, and what is undone afterwards.

use restring_model::{
    Action, Class, Failure, FailureKind, Role, States,
    graph::{Atom, Event, EventId, GUESSED_VALUES, Gesture, sample_value},
};

use crate::{
    explorer::{Care, Explorer},
    frontier::{Job, Task, Tier},
    subject::{Result, Subject},
    triage, values, words,
};

const MAX_ITEMS_TRIED: usize = 8;

impl<S: Subject> Explorer<'_, S> {
    pub async fn fire(&mut self, job: &Job) -> Result<Option<Failure>> {
        let lacks_items = |event: &Event| event.class == Class::ComboBox && event.items.is_empty();
        if self.rip.knowledge().model.event(job.event).is_some_and(lacks_items) {
            self.survey().await?;
        }
        let Some(event) = self.rip.knowledge().model.event(job.event).cloned() else { return Ok(None) };
        if triage::acts_on_entries(&event) {
            self.complete_form(&event).await?;
        }
        let expects_window = job.task == Task::FireAndWait
            || words::promises_a_dialog(&event.name)
            || (job.tier == Tier::Reveals && event.class == Class::RadioButton)
            || event.class.is_window()
            || words::dismisses(&event.name);
        let (action, entries) = (self.action_for(&event), self.entries_in_view());
        let care = Care { expects_window, ..Care::default() };
        self.route_past_widening(&event);
        let mut failure = self.act(event.id, action.clone(), care).await?;
        if failure.as_ref().is_some_and(|failure| failure.kind == FailureKind::OutOfReach)
            && self.widen(event.window_id).await?
        {
            self.route_past_widening(&event);
            failure = self.act(event.id, action.clone(), care).await?;
        }
        if failure.is_some() || !self.is_running() {
            return Ok(failure);
        }
        let (shows, hides) = self.changes_layout(event.id);
        let spoils = !shows && (hides || self.entries_in_view() < entries);
        match action {
            // Each item may show other widgets, if one does.
            Action::SelectItem(chosen) if shows || hides => {
                for item in event.items.iter().filter(|item| **item != chosen).take(MAX_ITEMS_TRIED) {
                    self.act(event.id, Action::SelectItem(item.clone()), Care::default()).await?;
                }
            }
            // Otherwise what it hid or disabled would cost a restart.
            Action::Set(_) if spoils && event.class == Class::Field && words::filters(&event.name) => {
                self.act(event.id, Action::Set(String::new()), Care::default()).await?;
            }
            Action::Set(state) if spoils && event.class == Class::CheckBox => {
                self.act(event.id, Action::Set(if state == "ON" { "OFF" } else { "ON" }.into()), Care::default())
                    .await?;
            }
            Action::Select if spoils && event.signature.role == Role::CheckMenuItem => {
                self.act(event.id, action, Care::default()).await?;
            }
            _ => {}
        }
        Ok(None)
    }

    /// Performs an action on an event's widget, if that is in view.
    pub async fn act(&mut self, id: EventId, action: Action, care: Care) -> Result<Option<Failure>> {
        let Some(step) = self.step_on(id, action).filter(|_| self.is_running()) else {
            return Ok(Some(Failure { kind: FailureKind::Missing(0), message: "its widget had gone".into() }));
        };
        let failure = self.perform(&step, Care { by_way_of: Some(id), ..care }).await?;
        if failure.is_none() {
            self.note_step(id);
        }
        Ok(failure)
    }

    /// Remembers what a step that succeeded means for the later ones.
    pub fn note_step(&mut self, widget: EventId) {
        let mut knowledge = self.rip.knowledge();
        let Some(event) = self.visit.last_fired.and_then(|id| knowledge.model.event(id)) else { return };
        let is_entry = matches!(event.class, Class::Field | Class::Table)
            && !matches!(event.gesture, Gesture::RightClick | Gesture::DoubleClick);
        if let Some(hop) = self.visit.last_hop().filter(|_| is_entry).cloned() {
            self.visit.entries.retain(|(_, earlier)| earlier.event != hop.event);
            self.visit.entries.push((event.window_id, hop));
        }
        if event.signature.role == Role::ToggleButton {
            let shown =
                event.effects().filter_map(|fact| if let Atom::Shown(id) = fact.atom { Some(id) } else { None });
            let shown: Vec<EventId> = shown.filter(|&id| self.view().control(id).is_some()).collect();
            self.visit.overlay = (!shown.is_empty()).then_some((widget, shown)).or(self.visit.overlay.take());
        }
        if words::widens(&event.name) {
            self.visit.widening = self.visit.last_hop().cloned();
        }
        let varied = event.menu.filter(|_| event.opens().next().is_some());
        knowledge.varied_menus.extend(varied);
    }

    fn entries_in_view(&self) -> usize {
        self.view().controls().iter().filter(|control| triage::is_entry(self.view().node(control))).count()
    }

    /// Whether an event was seen to show or enable widgets, and whether to hide or disable some.
    fn changes_layout(&self, id: EventId) -> (bool, bool) {
        let knowledge = self.rip.knowledge();
        let effects = || knowledge.model.event(id).into_iter().flat_map(Event::effects);
        let turns = |holds| effects().any(|f| f.holds == holds && matches!(f.atom, Atom::Shown(_) | Atom::Enabled(_)));
        (turns(true), turns(false))
    }

    pub fn action_for(&self, event: &Event) -> Action {
        let Some(node) = self.view().control(event.id).map(|control| self.view().node(control)) else {
            return event.step.action.clone();
        };
        let configured = values::configured(&self.rip.options.values, event).map(String::from);
        match event.class {
            Class::Field if !node.is(States::EDITABLE) => Action::Click,
            Class::Field if node.is(States::MULTI_LINE) => {
                Action::Type(configured.unwrap_or_else(|| GUESSED_VALUES[0].into()))
            }
            Class::Field => Action::Set(configured.unwrap_or_else(|| sample_value(node))),
            Class::Slider => Action::Set(configured.or_else(|| node.value.clone()).unwrap_or_default()),
            Class::CheckBox => Action::Set(if node.is(States::CHECKED) { "OFF" } else { "ON" }.into()),
            Class::ComboBox => {
                let other = event.items.iter().find(|item| Some(*item) != node.value.as_ref()).or(event.items.first());
                configured.or(other.cloned()).map_or(Action::Click, Action::SelectItem)
            }
            // The first row of a tree is often a mere heading.
            Class::Table if matches!(node.role, Role::Tree | Role::TreeTable) && node.rows > Some(1) => {
                configured.map_or(Action::SelectRow(2), Action::SelectItem)
            }
            Class::Table => configured.map_or(Action::SelectRow(1), Action::SelectItem),
            _ => event.step.action.clone(),
        }
    }
}
