//! Makes the entries that enable things: text, selections and files.

use restring_model::{
    Action, Class, Node, Role, States,
    graph::{Atom, Event, EventId, GUESSED_VALUES, WindowId, suited_value},
};

use crate::{
    explorer::{Care, Explorer},
    frontier::{Job, Task},
    subject::{Result, Subject},
    triage, values, words,
};

/// More than this is a page of options, and no form.
const MAX_ENTRIES: usize = 12;
const MAX_BOXES: usize = 3;
const MAX_GUESSED: usize = 3;

impl<S: Subject> Explorer<'_, S> {
    /// Fills in a window's fields and selects in its lists, until nothing there is locked any more.
    pub async fn fill(&mut self, job: &Job) -> Result<()> {
        let window = job.window;
        if self.is_file_chooser(window) {
            return self.choose_a_file(window).await;
        }
        let has_menus = !self.widgets(window, |node| node.class() == Class::Menu).is_empty();
        let care = Care { survey: has_menus, ..Care::default() };
        if has_menus {
            // What an entry enables shows only against the menus as they were just before it.
            self.survey().await?;
        }
        let mut entries = self.widgets(window, |node| triage::is_entry(node) && !words::filters(node.caption()));
        // A window with menus is no one form, so once an edit is known, what was tried before is left alone.
        let lacks_an_edit = self.rip.knowledge().edit.is_none();
        entries.retain(|event| !has_menus || lacks_an_edit || !event.fired || event.id == job.event);
        // Text comes last, so that it stays selected.
        entries.sort_by_key(|event| matches!(self.action_for(event), Action::Type(_)));
        let is_unhinted = |event: &&Event| {
            let node = self.view().control(event.id).map(|control| self.view().node(control));
            let is_line = node.filter(|node| node.class() == Class::Field && !node.is(States::MULTI_LINE));
            is_line.is_some_and(|node| suited_value(node).is_none())
                && values::configured(&self.rip.options.values, event).is_none()
        };
        let unhinted: Vec<EventId> = entries.iter().filter(is_unhinted).map(|event| event.id).collect();
        let boxes = self.widgets(window, |node| node.class() == Class::CheckBox && !node.is(States::CHECKED));
        for event in entries.iter().take(MAX_ENTRIES) {
            let action = self.action_for(event);
            let is_text = matches!(action, Action::Type(_));
            if self.act(event.id, action, care).await?.is_none() {
                self.note_edit(event.id, is_text);
                if is_text && has_menus {
                    self.act(event.id, Action::Key("ctrl+a".into()), care).await?;
                    let mut knowledge = self.rip.knowledge();
                    knowledge.select_all = knowledge.select_all.take().or(self.visit.last_hop().cloned());
                }
            }
        }
        if has_menus {
            return Ok(());
        }
        let ticks = boxes.iter().filter(|_| boxes.len() <= MAX_BOXES).map(|event| (event.id, "ON"));
        let unhinted = if unhinted.len() <= MAX_GUESSED { &unhinted[..] } else { &[] };
        let guesses = GUESSED_VALUES[1..].iter().flat_map(|&guess| unhinted.iter().map(move |&id| (id, guess)));
        for (id, value) in ticks.chain(guesses).collect::<Vec<_>>() {
            // Many forms check their entries a moment after the last key.
            if self.has_locked_button(window) && self.is_running() {
                self.await_late_effects().await?;
            }
            if self.has_locked_button(window) {
                self.act(id, Action::Set(value.into()), care).await?;
            }
        }
        Ok(())
    }

    /// Enters what a dialog still lacks, so that its button leads on and not to a complaint: a selection, and for a
    /// button that accepts the dialog, text.
    pub async fn complete_form(&mut self, button: &Event) -> Result<()> {
        let (window, accepts) = (button.window_id, words::accepts(&button.name));
        let is_empty = |node: Node<'_>| {
            let is_blank = node.role != Role::PasswordText && node.value.as_deref().is_none_or(str::is_empty);
            node.class() == Class::Field && node.is(States::EDITABLE) && is_blank && !words::filters(node.caption())
        };
        if self.is_file_chooser(window) {
            return if accepts { self.choose_a_file(window).await } else { Ok(()) };
        }
        let is_unselected =
            |node: Node<'_>| triage::has_rows(node) && !node.descendants().any(|row| row.is(States::SELECTED));
        let mut blanks = self.widgets(window, |node| if accepts { is_empty(node) } else { is_unselected(node) });
        // A list of rows with controls of their own never shows a selection.
        blanks.retain(|event| {
            event.class == Class::Field
                || event.outcomes.is_empty() && event.skip.is_none()
                || event.effects().any(|fact| fact.atom == Atom::Selected(event.id))
        });
        for event in blanks.iter().filter(|_| blanks.len() <= MAX_ENTRIES) {
            self.act(event.id, self.action_for(event), Care::default()).await?;
        }
        Ok(())
    }

    /// Selects a file that is there, in the home folder if the chooser starts elsewhere; else names a new one.
    async fn choose_a_file(&mut self, window: WindowId) -> Result<()> {
        let is_saving =
            !self.widgets(window, |node| node.class() == Class::Button && node.caption() == "Save").is_empty();
        let is_file = |name: &str| {
            name.rsplit_once('.')
                .is_some_and(|(stem, end)| !stem.is_empty() && end.len() <= 4 && end.chars().all(char::is_alphabetic))
        };
        if !is_saving {
            if self.row(window, is_file).is_none()
                && let Some((table, home)) = self.row(window, |name| name == "Home")
            {
                self.act(table, Action::SelectItem(home), Care { expects_window: true, ..Care::default() }).await?;
            }
            if let Some((table, file)) = self.row(window, is_file) {
                return self.act(table, Action::SelectItem(file), Care::default()).await.map(drop);
            }
        }
        if let Some(field) =
            self.widgets(window, |node| node.class() == Class::Field && node.is(States::EDITABLE)).first()
        {
            let name = values::configured(&self.rip.options.values, field).unwrap_or("sample.txt");
            self.act(field.id, Action::Set(name.into()), Care::default()).await?;
        }
        Ok(())
    }

    /// Leaves the main window with unsaved work, if a way to do so is known and the event was not yet fired with any.
    pub async fn make_an_edit(&mut self, job: &Job) -> Result<bool> {
        let edit = {
            let mut knowledge = self.rip.knowledge();
            if knowledge.edit.is_none() {
                knowledge.awaiting_edit.push(job.clone());
            }
            let has_asked = |event: &Event| event.opens().any(|w| knowledge.model.window(w).is_some_and(|w| w.prompt));
            knowledge.edit.clone().filter(|_| !knowledge.model.event(job.event).is_some_and(has_asked))
        };
        let Some((_, hop)) = edit.as_ref().and_then(|edit| edit.split_last()) else { return Ok(false) };
        let to_the_field = Job { task: Task::Fire, event: hop.event, supposed: None, trail: None, ..job.clone() };
        Ok(self.reach(&to_the_field).await? && self.follow(&[hop]).await?)
    }

    fn note_edit(&self, id: EventId, is_text: bool) {
        let mut knowledge = self.rip.knowledge();
        let Some(event) = knowledge.model.event(id).filter(|event| event.window_id == WindowId::MAIN) else { return };
        let marks_the_title = event.effects().any(|fact| *fact == Atom::Edited(WindowId::MAIN).into());
        if (is_text || marks_the_title) && knowledge.edit.is_none() {
            knowledge.edit =
                event.route.as_ref().zip(self.visit.last_hop()).and_then(|(route, hop)| route.then(hop.clone()));
            for job in std::mem::take(&mut knowledge.awaiting_edit) {
                knowledge.frontier.add(job, true);
            }
        }
    }

    /// The events of the usable widgets in a window that pass a test, but for ignored ones.
    fn widgets(&self, window: WindowId, test: impl Fn(Node<'_>) -> bool) -> Vec<Event> {
        let knowledge = self.rip.knowledge();
        let usable = self.view().controls().iter().filter(|c| c.window == window && c.showing && c.is_usable());
        let events = usable.filter(|c| test(self.view().node(c))).filter_map(|c| knowledge.model.event(c.id));
        events.filter(|event| !triage::is_ignored(event, &knowledge.model, self.rip.options)).cloned().collect()
    }

    /// The first table in a window with a row whose text passes a test, and that text.
    fn row(&self, window: WindowId, test: impl Fn(&str) -> bool) -> Option<(EventId, String)> {
        self.widgets(window, |node| node.class() == Class::Table).iter().find_map(|table| {
            let mut below = self.view().node(self.view().control(table.id)?).descendants();
            below.find(|row| test(row.caption())).map(|row| (table.id, row.caption().into()))
        })
    }

    fn is_file_chooser(&self, window: WindowId) -> bool {
        self.view().windows().any(|(id, node)| id == window && node.is_file_chooser())
    }

    fn has_locked_button(&self, window: WindowId) -> bool {
        let knowledge = self.rip.knowledge();
        let mut own = self.view().controls().iter().filter(|control| control.window == window);
        own.any(|control| self.view().node(control).class() == Class::Button && knowledge.is_locked(control.id))
    }
}
