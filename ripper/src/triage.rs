//! Decides how soon an event is fired, and whether at all.

use restring_model::{
    Class, Node, Role, States,
    graph::{Atom, Control, Event, EventKind, Model, Route, View, WindowId},
};

use crate::{RipOptions, frontier::Tier, words};

/// How many of a long list are fired.
pub const SAMPLE: usize = 3;
const LONG_CHOICE: usize = 6;
const LONG_SUBMENU: usize = 20;
const LONG_PALETTE: usize = 60;

pub fn is_ignored(event: &Event, model: &Model, options: &RipOptions) -> bool {
    let mut outwards = std::iter::successors(Some(event), |event| model.event(event.menu?));
    outwards.any(|event| {
        options
            .ignore
            .iter()
            .any(|pattern| pattern.matches_name(&event.name) || pattern.matches_name(&event.logical_name))
    })
}

/// The tier of an event's firing, and whether it goes first in that tier.
pub fn tier(event: &Event, model: &Model, earlier: Option<&Model>) -> (Tier, bool) {
    let own = tier_by_look(event, model);
    let Some(earlier) = earlier.filter(|_| own <= Tier::Commands && event.class != Class::Tab) else {
        return (own, false);
    };
    let shows_more =
        |event: &Event| event.effects().any(|f| f.holds && matches!(f.atom, Atom::Open(_) | Atom::Shown(_)));
    match earlier.event(event.id) {
        None if earlier.window(event.window_id).is_some() => (Tier::Reveals, true),
        Some(before) if shows_more(before) => (Tier::Reveals, false),
        Some(before) if before.fired && !before.is_submenu() => (Tier::Leaves, false),
        _ => (own, false),
    }
}

fn tier_by_look(event: &Event, model: &Model) -> Tier {
    let (name, role) = (event.name.as_str(), event.signature.role);
    let in_main = event.window_id == WindowId::MAIN;
    let in_popup = model.window(event.window_id).is_some_and(|window| window.is_popup());
    match event.class {
        Class::Window | Class::Dialog => Tier::Endings,
        _ if is_in_print_dialog(event, model) => Tier::Endings,
        Class::Menu | Class::Button if words::prints(name) => Tier::Commands,
        Class::Tab => Tier::Reveals,
        Class::Menu if event.kind == EventKind::OpensMenu => Tier::Reveals,
        Class::Menu | Class::Button if words::dismisses(name) || (words::ends(name) && in_main) => Tier::Endings,
        Class::Button if !in_main && words::accepts(name) => Tier::Leaves,
        Class::Menu if in_popup => Tier::Leaves,
        Class::Menu if role == Role::CheckMenuItem => Tier::Commands,
        Class::Menu | Class::Button | Class::RadioButton if words::likely_opens(name) => Tier::Reveals,
        Class::Menu if event.menu.and_then(|menu| model.event(menu)).is_some_and(|menu| menu.menu.is_some()) => {
            Tier::Leaves
        }
        // A key of a keypad.
        Class::Button
            if role == Role::PushButton
                && (1..=4).contains(&name.chars().count())
                && !name.starts_with(char::is_uppercase) =>
        {
            Tier::Leaves
        }
        Class::Menu | Class::Button => Tier::Commands,
        _ => Tier::Leaves,
    }
}

pub fn is_in_print_dialog(event: &Event, model: &Model) -> bool {
    let mut way = event.route.iter().flat_map(Route::hops).filter_map(|hop| model.event(hop.event));
    event.window_id != WindowId::MAIN && way.any(|event| words::prints(&event.name))
}

/// Whether it is one of a long list of its like, and comes after the sample.
pub fn is_surplus(control: &Control, view: &View) -> bool {
    let node = view.node(control);
    if node.role == Role::Menu || node.class() == Class::Tab || words::promises_a_dialog(node.caption()) {
        return false;
    }
    // A context menu often repeats the menu bar, and each of its items costs two steps.
    let repeats = |other: &Control| {
        other.window != control.window && other.menu.is_some() && view.node(other).caption() == node.caption()
    };
    if node.class() == Class::Menu
        && (words::offers_emoji(node.caption())
            || (node.top().class() == Class::Window
                && control.window != WindowId::MAIN
                && view.controls().iter().any(repeats)))
    {
        return true;
    }
    if control.ordinal >= SAMPLE && node.class() == Class::Button && !node.caption().is_empty() {
        return true;
    }
    let is_nested = control.menu.and_then(|menu| view.control(menu)).is_some_and(|menu| menu.menu.is_some());
    let list = node.ancestors().find(|above| above.class() == Class::Table);
    let limit = match node.role {
        Role::RadioMenuItem => LONG_CHOICE,
        _ if is_nested || list.is_some() => LONG_SUBMENU,
        _ if node.class() == Class::Menu => return false,
        _ => LONG_PALETTE,
    };
    let is_alike = |other: &Node<'_>| other.role == node.role;
    let alike: Vec<Node<'_>> = match list {
        Some(list) => list.descendants().filter(is_alike).take(limit + 1).collect(),
        None => node.parent().into_iter().flat_map(Node::children).filter(is_alike).take(limit + 1).collect(),
    };
    alike.len() > limit && !alike[..SAMPLE].contains(&node)
}

/// A dialog's button, unless it only leaves.
pub fn acts_on_entries(event: &Event) -> bool {
    event.signature.role == Role::PushButton && event.window_id != WindowId::MAIN && !words::dismisses(&event.name)
}

/// A field that takes text, or a table with a row to select.
pub fn is_entry(node: Node<'_>) -> bool {
    match node.class() {
        Class::Field => node.is(States::EDITABLE),
        Class::Table => has_rows(node),
        _ => false,
    }
}

pub fn has_rows(table: Node<'_>) -> bool {
    table.rows.is_some_and(|rows| rows > 0)
}
