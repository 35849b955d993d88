//! Maps a script's step to its event, with no screen at hand.

use super::{Event, EventId, Gesture, Model, Window, WindowId, builder};
use crate::{Attribute, Class, Link, Locator, Step, Term, tidy};

/// A chain without its first link, whose title may change.
pub(super) fn alias(locator: &Locator) -> String {
    Locator(locator.0.iter().skip(1).cloned().collect()).to_string()
}

impl Model {
    /// The one event that a step fires; for a checkpoint, the event or display of its object.
    pub fn event_of_step(&self, step: &Step) -> Option<&Event> {
        let widget = self.widget_of(step.locator()?)?;
        self.event(widget.id.with(&Gesture::of(&step.action, widget.class)))
    }

    /// The main event, or the display, of the one widget that a locator names.
    pub fn widget_of(&self, locator: &Locator) -> Option<&Event> {
        let (last, index) = (locator.0.last()?, self.index());
        let events = |ids: Option<&Vec<EventId>>| ids.into_iter().flatten().filter_map(|&id| self.event(id)).collect();
        let in_its_window = |event: &&Event| self.is_in_window(event, locator);
        let mut found: Vec<&Event> = events(index.by_alias.get(&alias(locator)));
        found.retain(in_its_window);
        if found.is_empty() {
            found = match last.terms.first() {
                _ if last.class.is_window() => {
                    self.windows().filter_map(|window| self.event(EventId::of_window(window.id))).collect()
                }
                Some(Term::Plain(name)) => events(index.by_caption.get(&(last.class, tidy(name).into()))),
                _ => self.windows().flat_map(|w| events(index.by_class.get(&(w.id, last.class)))).collect(),
            };
            found.retain(|event| in_its_window(event) && answers(event, last) && is_in_containers(event, locator));
            if let Some(Term::Plain(name)) = last.terms.first()
                && found.iter().any(|event| event.signature.name == tidy(name))
            {
                found.retain(|event| event.signature.name == tidy(name));
            }
            if let Some(position) = last.index() {
                return found.get(position).copied();
            }
        }
        (found.len() == 1).then(|| found[0])
    }

    /// A person says that a step's event exists, though the ripper did not find it.
    pub fn confirm_event(&mut self, step: &Step) -> Option<EventId> {
        if let Some(event) = self.event_of_step(step) {
            return Some(event.id);
        }
        let locator = step.locator()?;
        let link = locator.0.iter().rfind(|link| link.class.is_window())?;
        let known = self.windows().find(|window| names(link, window)).cloned();
        let window = known.unwrap_or_else(|| builder::window(&text_of(link), link.class == Class::Dialog));
        self.add_window(&window);
        let inner: Vec<&Link> = locator.0.iter().filter(|link| !link.class.is_window()).collect();
        let path: Vec<String> = inner.iter().map(|link| text_of(link)).collect();
        let mut event = builder::event(&window, locator.0.last()?.class, &path, step.clone());
        event.gesture = Gesture::of(&step.action, event.class);
        let widget = self.widget_of(locator).map(|widget| widget.id);
        if widget.is_none() && event.gesture != Gesture::Main && self.event(event.id).is_none() {
            self.insert(Event { gesture: Gesture::Main, ..event.clone() });
        }
        let widget = widget.unwrap_or(event.id);
        event.id = widget.with(&event.gesture);
        event.gesture_on = (event.id != widget).then_some(widget);
        let id = event.id;
        if self.event(id).is_none() {
            self.insert(event);
        }
        Some(id)
    }

    fn is_in_window(&self, event: &Event, locator: &Locator) -> bool {
        let links: Vec<&Link> = locator.0.iter().filter(|link| link.class.is_window()).collect();
        let (Some(own), Some((last, outer))) = (self.window(event.window_id), links.split_last()) else { return false };
        // A dialog that is drawn inside the main window is found from there too.
        let drawn_inside = outer.is_empty() && event.aliases.contains(&alias(locator)) && own.role.is_dialog();
        let is_named =
            |link: &&Link| self.window(WindowId::MAIN).into_iter().chain(self.windows()).any(|w| names(link, w));
        let is_main_as_dialog = own.id == WindowId::MAIN && !outer.is_empty();
        (names(last, own) || drawn_inside) && !is_main_as_dialog && outer.iter().all(is_named)
    }
}

/// Whether a link can mean this window. A rip sees few of the titles that follow a document's name.
fn names(link: &Link, window: &Window) -> bool {
    let fits_its_titles = |text: &str| {
        let (start, end) = window.affixes();
        let text = text.replace('\\', "");
        window.id == WindowId::MAIN && window.titles.len() > 1 && text.contains(start) && text.contains(end)
    };
    link.terms.iter().all(|term| match term {
        Term::Plain(title) => window.has_title(tidy(title)) || fits_its_titles(title),
        Term::Matches(Attribute::Name, pattern) => {
            window.titles.iter().any(|title| pattern.matches_name(title)) || fits_its_titles(pattern.as_str())
        }
        Term::Matches(..) | Term::Index(_) => true,
    })
}

fn answers(event: &Event, link: &Link) -> bool {
    let signature = &event.signature;
    link.class.is_window()
        || link.terms.iter().all(|term| match term {
            Term::Matches(Attribute::Name, pattern) => {
                pattern.matches_name(if event.class == Class::ComboBox { &event.name } else { &signature.name })
            }
            Term::Matches(Attribute::Label, pattern) => pattern.matches_name(&signature.label),
            Term::Matches(Attribute::Description, pattern) => pattern.matches_name(&signature.description),
            Term::Matches(Attribute::Id, pattern) => pattern.matches_name(&signature.accessible_id),
            Term::Plain(_) | Term::Index(_) => true,
        })
}

/// Each container that the chain names holds the event, in order. A menu item needs all of its menus.
fn is_in_containers(event: &Event, locator: &Locator) -> bool {
    let inner = locator.0.iter().rev().skip(1).filter(|link| !link.class.is_window());
    let mut containers = event.signature.containers.iter().rev();
    let own_menus = event.step.locator().map_or(0, menus_in);
    (event.class != Class::Menu || own_menus == menus_in(locator))
        && inner.into_iter().all(|link| match link.terms.first() {
            Some(Term::Plain(name)) => containers.any(|container| container == tidy(name)),
            Some(Term::Matches(_, pattern)) => containers.any(|container| pattern.matches_name(container)),
            _ => true,
        })
}

fn menus_in(locator: &Locator) -> usize {
    locator.0.iter().filter(|link| link.class == Class::Menu).count()
}

fn text_of(link: &Link) -> String {
    link.terms.iter().map(Term::to_string).collect::<Vec<_>>().join(", ")
}
