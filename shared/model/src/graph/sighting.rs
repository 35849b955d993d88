//! Learns from one screen which events there are, and how to get to them.

use super::{Control, Event, EventId, EventKind, Model, Route, Sight, View, Window, WindowId, window};
use crate::{
    Action, Attribute, Class, Expected, Link, Locator, Node, Pattern, Property, Role, Signature, States, Step, Term,
    Value, describe,
};

const MAX_ITEMS: usize = 50;
/// A log or a history would otherwise add a display for each of its lines.
const MAX_DISPLAYS_ON_A_SCREEN: usize = 300;

/// How a screen was arrived at.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrival<'a> {
    pub route: Option<&'a Route>,
    pub walked: bool,
    pub previous: Option<&'a View>,
}

impl Model {
    pub(super) fn sight(&mut self, view: &View, arrival: Arrival<'_>) {
        let at_start = arrival.walked && arrival.route.is_some_and(Route::is_empty);
        for (id, node) in view.windows() {
            if self.window(id).is_none_or(|known| !known.has_title(node.caption()) || (at_start && !known.initial)) {
                self.add_window(&Window { initial: at_start, ..Window::of(id, node) });
            }
        }
        let popup = view.windows().find(|(_, node)| window::is_popup(*node)).map(|(id, _)| id);
        let mut displays = 0;
        for control in view.controls() {
            let node = view.node(control);
            displays += usize::from(node.class() == Class::Label);
            let is_a_popup = node.is_window() && self.window(control.window).is_some_and(Window::is_popup);
            if is_a_popup || (node.class() == Class::Label && displays > MAX_DISPLAYS_ON_A_SCREEN) {
                continue;
            }
            if self.event(control.id).is_none() {
                let latent = arrival.previous.is_some_and(|previous| came_later(control, previous, view));
                self.insert(Event { latent, ..self.new_event(view, control) });
            }
            self.note(view, control, at_start);
            let is_news = arrival.walked || arrival.previous.is_none_or(|before| before.control(control.id).is_none());
            // An item that nothing gates is there whenever its menu is.
            let is_free = !arrival.walked && self.event(control.id).is_some_and(|event| !event.gated);
            let by_menu = control.menu.filter(|_| is_free).and_then(|menu| self.event(menu)?.route.clone());
            if let Some(route) = by_menu.as_ref().or(arrival.route).filter(|_| control.is_usable())
                && popup.is_none_or(|popup| popup == control.window)
                && self.event(control.id).is_some_and(|known| known.route.is_none() || is_news)
                && self.is_better_route(control.id, route, arrival.walked)
            {
                let locator = view.locator(control);
                self.set_route(control.id, route.clone(), arrival.walked, Some(locator));
            }
        }
    }

    /// Gives an event its route, and the locator that finds it at the route's end.
    pub fn set_route(&mut self, id: EventId, route: Route, walked: bool, locator: Option<Locator>) {
        let main = self.main_link();
        let Some(event) = self.event_mut(id) else { return };
        (event.route, event.route_walked) = (Some(route), walked);
        if let Some(locator) = locator {
            event.step = Step::new(locator, event.step.action.clone());
            window::rename_root(&mut event.step, main.as_ref().filter(|_| event.from_main));
        }
    }

    /// The shorter route wins. But state decides whether a prompt comes or a widget is enabled, and a route that was
    /// put together from parts may lack the step that made that state.
    pub(super) fn is_better_route(&self, id: EventId, route: &Route, walked: bool) -> bool {
        let Some((event, known)) = self.event(id).and_then(|event| Some((event, event.route.as_ref()?))) else {
            return true;
        };
        let needs_state = event.gated || event.latent || self.window(event.window_id).is_some_and(|w| w.prompt);
        match needs_state {
            true => walked && (!event.route_walked || route.len() < known.len()),
            // A dialog may open at the tab on which it was left.
            false if event.tab.is_some() && !walked => false,
            false => (route.len(), !walked) < (known.len(), !event.route_walked),
        }
    }

    fn new_event(&self, view: &View, control: &Control) -> Event {
        let node = view.node(control);
        let locator = view.locator(control);
        let root = locator.0.first().and_then(|link| link.matches(view.screen(), None).pop());
        let from_main = root.is_some_and(|root| window::identify(root) == WindowId::MAIN);
        let mut step = Step::new(locator, default_action(node));
        window::rename_root(&mut step, self.main_link().as_ref().filter(|_| from_main));
        let mut signature = Signature::of(node);
        if let Some(window) = self.window(control.window) {
            signature.window.clone_from(&window.title);
        }
        let mut event = Event::new(control.id, control.window, node.class(), signature, step);
        if control.ordinal > 0 {
            event.logical_name += &format!(" #{}", control.ordinal + 1);
        }
        if event.name.is_empty() && node.class() == Class::ComboBox {
            event.name = node.caption().into();
        }
        Event { menu: control.menu, tab: control.tab, from_main, ..event }
    }

    fn note(&mut self, view: &View, control: &Control, at_start: bool) {
        let node = view.node(control);
        if let Some(menu) = control.menu.and_then(|menu| self.event_mut(menu)) {
            menu.kind = EventKind::OpensMenu;
            menu.fired |= control.showing;
        }
        let Some(event) = self.event_mut(control.id) else { return };
        if node.role == Role::Menu || (event.class == Class::Menu && node.is(States::HAS_POPUP)) {
            event.kind = EventKind::OpensMenu;
        }
        event.gated |= !control.enabled && event.class != Class::Label;
        if control.is_usable() {
            event.sight = Sight::Usable;
            event.initial |= at_start;
            event.latent &= !at_start;
        }
        if let Some(facts) = event.enabled_when.as_mut().filter(|_| control.enabled) {
            facts.retain(|fact| view.holds(&fact.atom) != Some(!fact.holds));
        }
        if event.signature.bounds.is_none() {
            event.signature.bounds = node.bounds;
        }
        if matches!(event.class, Class::ComboBox | Class::Table) && event.items.len() < MAX_ITEMS {
            let items = items_of(node);
            if items.len() > event.items.len() {
                event.items = items;
            }
        }
    }
}

impl View {
    /// A locator that finds this control and nothing else. For an item of a closed menu, it names each menu above.
    pub fn locator(&self, control: &Control) -> Locator {
        let node = self.node(control);
        let Some(menu) = control.menu.and_then(|menu| self.control(menu)).filter(|_| !control.showing) else {
            return describe(node);
        };
        let name = node.caption();
        let is_alone = || {
            let mut siblings = self.controls().iter().filter(|other| other.menu == control.menu);
            !siblings.any(|other| other.id != control.id && self.node(other).caption() == name)
        };
        let escaped = || Pattern::literal(name).ok().map(|pattern| Term::Matches(Attribute::Name, pattern));
        let plain = control.ordinal == 0 && is_alone() && !name.contains(":=") && !name.contains(char::is_control);
        let link = match (!plain).then(escaped).flatten() {
            Some(term) => Link { class: Class::Menu, terms: vec![term, Term::Index(control.ordinal)] },
            None => Link::named(Class::Menu, name),
        };
        self.locator(menu).then(link)
    }
}

/// Whether the place that holds the control was in view before it was.
fn came_later(control: &Control, previous: &View, view: &View) -> bool {
    let was_current = |tab| previous.holds(&super::Atom::Selected(tab)) == Some(true);
    let place_was_there =
        control.tab.map_or(previous.control(EventId::of_window(control.window)).is_some(), was_current);
    place_was_there && control.menu.is_none() && view.node(control).class() != Class::Label
}

fn items_of(node: Node<'_>) -> Vec<String> {
    let is_item = |below: &Node<'_>| below.role.is_item() || below.role == Role::MenuItem;
    let named = node.descendants().filter(is_item).map(|item| item.widget().caption()).filter(|name| !name.is_empty());
    named.take(MAX_ITEMS).map(String::from).collect()
}

fn default_action(node: Node<'_>) -> Action {
    if node.is_window() && node.depth() > 0 {
        // A dialog that is drawn inside a window has no title bar.
        return Action::Key("Escape".into());
    }
    action_for(node.class(), node.value.as_deref().filter(|_| !node.is(States::MULTI_LINE)).unwrap_or_default())
}

/// The action that fires a widget of this class, given the value that it has.
pub(super) fn action_for(class: Class, value: &str) -> Action {
    match class {
        Class::Window | Class::Dialog => Action::Close,
        Class::Menu | Class::Tab | Class::RadioButton => Action::Select,
        Class::Button | Class::Panel => Action::Click,
        Class::Field | Class::Slider => Action::Set(value.into()),
        Class::CheckBox => Action::Set("ON".into()),
        Class::ComboBox => Action::SelectItem(value.into()),
        Class::Table => Action::SelectRow(1),
        Class::Label => Action::Check(Property::Exists, Expected::Value(Value::Bool(true))),
    }
}
