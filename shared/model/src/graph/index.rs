//! The tables that make queries fast. They are made at the first query after a change.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{EventId, Gesture, Model, WindowId, lookup};
use crate::Class;

#[derive(Debug, Default)]
pub(super) struct Index {
    pub by_window: HashMap<WindowId, Vec<EventId>>,
    pub openers: HashMap<WindowId, Vec<EventId>>,
    /// The modal window, or the main one, that each window makes one modal dialog with.
    pub dialog_of: HashMap<WindowId, WindowId>,
    pub members: HashMap<WindowId, Vec<WindowId>>,
    /// The modal dialogs that a user may be in after each event.
    pub next_dialogs: HashMap<EventId, BTreeSet<WindowId>>,
    /// Main events and displays, by each of their captions; by the chains that reach them; and by class.
    pub by_caption: HashMap<(Class, String), Vec<EventId>>,
    pub by_alias: HashMap<String, Vec<EventId>>,
    pub by_class: HashMap<(WindowId, Class), Vec<EventId>>,
}

impl Index {
    pub fn of(model: &Model) -> Index {
        let mut index = Index::default();
        for event in model.events() {
            index.by_window.entry(event.window_id).or_default().push(event.id);
            for window in event.opens().collect::<BTreeSet<_>>() {
                index.openers.entry(window).or_default().push(event.id);
            }
        }
        for window in model.windows() {
            let dialog = index.find_dialog(model, window.id);
            index.dialog_of.insert(window.id, dialog);
            index.members.entry(dialog).or_default().push(window.id);
        }
        index.next_dialogs = model.events().map(|event| (event.id, index.dialogs_after(model, event))).collect();
        for event in model.events.iter().filter(|event| event.gesture == Gesture::Main) {
            let signature = &event.signature;
            let captions = BTreeSet::from([&event.name, &signature.name, &signature.label, &signature.description]);
            for caption in captions.into_iter().filter(|caption| !caption.is_empty()) {
                index.by_caption.entry((event.class, caption.clone())).or_default().push(event.id);
            }
            let own = event.step.locator().map(lookup::alias).filter(|own| !event.aliases.contains(own));
            for alias in event.aliases.iter().cloned().chain(own) {
                index.by_alias.entry(alias).or_default().push(event.id);
            }
            index.by_class.entry((event.window_id, event.class)).or_default().push(event.id);
        }
        index
    }

    fn invokers(&self, model: &Model, window: WindowId) -> impl Iterator<Item = WindowId> {
        self.openers.get(&window).into_iter().flatten().filter_map(|&id| model.event(id)).map(|event| event.window_id)
    }

    fn find_dialog(&self, model: &Model, mut window: WindowId) -> WindowId {
        let mut visited = HashSet::new();
        while window != WindowId::MAIN && !model.window(window).is_some_and(|window| window.modal) {
            let invoker = self.invokers(model, window).next().filter(|_| visited.insert(window));
            window = invoker.unwrap_or(WindowId::MAIN);
        }
        window
    }

    fn dialog(&self, window: WindowId) -> WindowId {
        self.dialog_of.get(&window).copied().unwrap_or(window)
    }

    fn dialogs_after(&self, model: &Model, event: &super::Event) -> BTreeSet<WindowId> {
        let own = self.dialog(event.window_id);
        let is_prompt = model.window(event.window_id).is_some_and(|window| window.prompt);
        if event.outcomes.is_empty() {
            let closes = !event.is_submenu() && (is_prompt || event.kind == super::EventKind::Closes);
            return self.uncovered(model, own, &closes.then_some(event.window_id).into_iter().collect());
        }
        let mut dialogs = BTreeSet::new();
        for outcome in &event.outcomes {
            let turned = |open: bool| {
                let windows = outcome.windows().into_iter().filter(move |(_, holds)| *holds == open);
                windows.filter_map(|(atom, _)| if let super::Atom::Open(window) = atom { Some(*window) } else { None })
            };
            let modal: Vec<WindowId> = turned(true).filter(|&window| self.dialog(window) == window).collect();
            if !modal.is_empty() {
                dialogs.extend(modal);
            } else if !outcome.windows().contains_key(&super::Atom::Ended) {
                dialogs.extend(self.uncovered(model, own, &turned(false).collect()));
            }
        }
        dialogs
    }

    /// The dialogs that a user is back in once these windows have closed.
    fn uncovered(&self, model: &Model, dialog: WindowId, closed: &BTreeSet<WindowId>) -> BTreeSet<WindowId> {
        let (mut pending, mut visited, mut open) = (vec![dialog], HashSet::from([dialog]), BTreeSet::new());
        while let Some(dialog) = pending.pop() {
            let is_gone = closed.contains(&dialog) || (visited.len() > 1 && self.is_passing(model, dialog));
            if !is_gone {
                open.insert(dialog);
            } else if dialog != WindowId::MAIN {
                let mut below: Vec<WindowId> = self.invokers(model, dialog).map(|window| self.dialog(window)).collect();
                below.extend(below.is_empty().then_some(WindowId::MAIN));
                pending.extend(below.into_iter().filter(|&below| visited.insert(below)));
            }
        }
        open
    }

    /// A prompt has closed by the time that what it opened does.
    fn is_passing(&self, model: &Model, window: WindowId) -> bool {
        let mut events = self.by_window.get(&window).into_iter().flatten().filter_map(|&id| model.event(id));
        model.window(window).is_some_and(|window| window.prompt)
            && events.all(|event| event.opens().next().is_none() || event.closes().any(|closed| closed == window))
    }
}
