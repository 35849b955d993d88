//! Models made by hand, for tests and benchmarks. Panics on an id that it did not give out.

use std::collections::BTreeSet;

use super::{
    Atom, Event, EventId, EventKind, Fact, Hop, Model, Outcome, Route, Sight, Window, WindowId, id::Key,
    sighting::action_for,
};
use crate::{Action, Class, Link, Locator, Role, Signature, Step};

/// Its events count as fired, and each is reached by opening its window.
pub struct Builder(Model);

impl Builder {
    /// A model with a main window, whose id is [`WindowId::MAIN`].
    pub fn new(title: &str) -> Builder {
        let mut model = Model::default();
        model.add_window(&Window { initial: true, ..window(title, false) });
        Builder(model)
    }

    /// Adds a widget. A path such as `File > Open` adds the menus above it too.
    pub fn event(&mut self, window: WindowId, class: Class, path: &str) -> EventId {
        let (above, name) = path.rsplit_once(" > ").filter(|_| class == Class::Menu).unzip();
        let menu = above.map(|above| self.event(window, class, above));
        let link = Link::named(class, name.unwrap_or(path));
        let (own, main) = (self.0.windows[&window].clone(), &self.0.windows[&WindowId::MAIN]);
        let mut locator = Locator(vec![Link::named(Class::Window, &main.title)]);
        locator.0.extend((window != WindowId::MAIN).then(|| Link::named(Class::Dialog, &own.title)));
        if let Some(menu) = menu {
            self.edit(menu).kind = EventKind::OpensMenu;
            locator = self.edit(menu).step.locator().cloned().unwrap_or_default();
        }
        let parts: Vec<String> =
            if menu.is_some() { path.split(" > ").map(String::from).collect() } else { vec![path.into()] };
        let new = event(&own, class, &parts, Step::new(locator.then(link), action_for(class, "")));
        let (id, route) = (new.id, self.route_into(window));
        if self.0.event(id).is_none() {
            self.0.insert(Event { menu, route, route_walked: true, fired: true, initial: own.initial, ..new });
        }
        if !matches!(class, Class::Button | Class::Label) {
            self.0.windows.entry(window).and_modify(|window| window.prompt = false);
        }
        id
    }

    /// Adds a modal dialog that `opener` opens.
    pub fn modal(&mut self, opener: EventId, title: &str) -> WindowId {
        self.open(opener, Window { prompt: true, ..window(title, true) }, EventKind::OpensModal)
    }

    pub fn modeless(&mut self, opener: EventId, title: &str) -> WindowId {
        self.open(opener, Window { modal: false, ..window(title, true) }, EventKind::OpensModeless)
    }

    /// Adds a button that closes its window.
    pub fn closer(&mut self, window: WindowId, name: &str) -> EventId {
        let id = self.event(window, Class::Button, name);
        self.edit(id).kind = EventKind::Closes;
        self.effect(id, !Fact::from(Atom::Open(window)));
        id
    }

    /// Makes an event need a fact.
    pub fn condition(&mut self, event: EventId, fact: impl Into<Fact>) {
        let event = self.edit(event);
        (event.gated, event.initial) = (true, false);
        event.enabled_when.get_or_insert_default().push(fact.into());
    }

    pub fn effect(&mut self, event: EventId, fact: impl Into<Fact>) {
        let outcomes = &mut self.edit(event).outcomes;
        outcomes.resize(1, Outcome::default());
        outcomes[0].effects.push(fact.into());
    }

    /// For whatever the other methods do not set.
    pub fn edit(&mut self, event: EventId) -> &mut Event {
        self.0.event_mut(event).expect("an event of this builder")
    }

    pub fn build(self) -> Model {
        self.0
    }

    fn open(&mut self, opener: EventId, window: Window, kind: EventKind) -> WindowId {
        self.0.add_window(&window);
        self.effect(opener, Atom::Open(window.id));
        self.edit(opener).kind = kind;
        let from = self.edit(opener);
        let hop = Hop { event: opener, step: from.step.clone(), from_main: true };
        let route = from.route.as_ref().and_then(|route| route.then(hop));
        let main = Link::named(Class::Window, &self.0.windows[&WindowId::MAIN].title);
        let step = Step::new(Locator(vec![main, Link::named(Class::Dialog, &window.title)]), Action::Close);
        let close = Event { route, fired: true, ..event(&window, Class::Dialog, &[], step) };
        if self.0.event(close.id).is_none() {
            self.0.insert(close);
            self.effect(EventId::of_window(window.id), !Fact::from(Atom::Open(window.id)));
        }
        window.id
    }

    fn route_into(&self, window: WindowId) -> Option<Route> {
        self.0.event(EventId::of_window(window)).map_or(Some(Route::default()), |close| close.route.clone())
    }
}

/// The main window, or a modal dialog.
pub(super) fn window(title: &str, is_dialog: bool) -> Window {
    Window {
        id: if is_dialog { WindowId(Key::ROOT.with(title).0) } else { WindowId::MAIN },
        title: title.into(),
        titles: BTreeSet::from([title.into()]),
        role: if is_dialog { Role::Dialog } else { Role::Frame },
        modal: is_dialog,
        prompt: false,
        initial: false,
    }
}

/// An event that is known by its names alone. With no path, it is the window's own.
pub(super) fn event(window: &Window, class: Class, path: &[String], step: Step) -> Event {
    let key =
        path.iter().fold(Key::ROOT.with_number(window.id.0).with_number(class as u64), |key, part| key.with(part));
    let id = if path.is_empty() { EventId::of_window(window.id) } else { EventId(key.0) };
    let (name, containers) = path.split_last().unwrap_or((&window.title, &[]));
    let role = match class {
        Class::Window | Class::Dialog => window.role,
        Class::Menu => Role::MenuItem,
        Class::Button => Role::PushButton,
        Class::Field => Role::Entry,
        Class::Label => Role::Label,
        Class::CheckBox => Role::CheckBox,
        Class::RadioButton => Role::RadioButton,
        Class::ComboBox => Role::ComboBox,
        Class::Slider => Role::Slider,
        Class::Tab => Role::PageTab,
        Class::Table => Role::Table,
        Class::Panel => Role::Panel,
    };
    let (name, containers, title) = (name.clone(), containers.to_vec(), window.title.clone());
    let signature = Signature { role, name, containers, window: title, ..Signature::default() };
    Event { sight: Sight::Usable, ..Event::new(id, window.id, class, signature, step) }
}
