//! GTK 4, with or without libadwaita.

use std::borrow::Cow;

use atspi::{State, StateSet};
use restring_model::{Class, Node, Role, States, Widget};

use super::{Cache, Placing, Silence, Toolkit, UNKNOWN};

/// Software OpenGL takes up to ten times as long to start.
pub const VARIABLES: &[(&str, &str)] = &[("GTK_A11Y", "atspi"), ("GSK_RENDERER", "cairo")];

/// From 4.10 on.
pub const LATER: Toolkit = Toolkit {
    survives_get_all: true,
    silence: |role| match role.class() {
        Class::Field | Class::Slider => Silence::Value,
        Class::ComboBox | Class::Table => Silence::All,
        _ => Silence::None,
    },
    cache: Cache::Visited,
    states,
    widget: chosen_item,
    hides_scrolled: false,
    most_rows: Some(200),
    placing: Placing::Roughly,
    loses_pointer: true,
    grabs_focus: false,
    tree_keys: ["plus", "minus"],
    ..UNKNOWN
};

pub const EARLY: Toolkit =
    Toolkit { widget: early_widget, shows_hidden_pages: true, placing: Placing::InWindow, ..LATER };

fn states(_: Role, reported: StateSet, states: &mut States) {
    if reported.contains(State::Visible) {
        states.insert(States::SHOWING);
    }
}

/// A drop-down that tells no item shows it in a label, after its own caption if it has one.
fn chosen_item(node: Node<'_>, widget: &mut Cow<'_, Widget>) {
    if node.role == Role::ComboBox && node.value.as_ref() == Some(&node.name) {
        let mut labels = node.descendants().filter(|inner| inner.role == Role::Label && inner.name != node.name);
        let is_named_after_item = node.label.is_empty() && !node.name.is_empty() && !is_class_name(&node.name);
        if let Some(item) = labels.next().filter(|_| !is_named_after_item) {
            widget.to_mut().value = Some(item.name.clone());
        }
    }
}

fn early_widget(node: Node<'_>, widget: &mut Cow<'_, Widget>) {
    chosen_item(node, widget);
    let inner_label = || node.descendants().find(|inner| inner.role == Role::Label).map(|label| label.name.clone());
    if is_class_name(&node.name) && node.role != Role::Label {
        widget.to_mut().name.clear();
    } else if node.role == Role::Panel
        && !node.label.is_empty()
        && node.parent().is_some_and(|up| up.name == node.label)
    {
        // A frame's content is named after the frame.
        (widget.to_mut().name, widget.to_mut().label) = Default::default();
    } else if node.role.class().is_control()
        && let Some(text) = inner_label()
        && (node.role == Role::PageTab && node.name == "Tab" || node.name == format!("{text} {text}"))
    {
        widget.to_mut().name = text;
    }
    // Only an arrow after its label tells that an item opens a menu.
    let has_arrow =
        node.children().skip_while(|part| part.role != Role::Label).any(|part| part.name == "GtkBuiltinIcon");
    if node.role == Role::MenuItem && (has_arrow || node.parent().is_some_and(|parent| parent.role == Role::MenuBar)) {
        widget.to_mut().states.insert(States::HAS_POPUP);
    }
}

/// What an unnamed widget is called.
fn is_class_name(name: &str) -> bool {
    let rest = name.strip_prefix("Gtk").or(name.strip_prefix("Adw"));
    rest.is_some_and(|rest| rest.starts_with(char::is_uppercase) && rest.chars().all(char::is_alphanumeric))
}
