//! A model or a screen, in forms that people and other tools read.

mod dot;
mod guitar;
mod labelled;
mod svg;

#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub use dot::dot;
pub use guitar::{TooManyEvents, guitar_efg, guitar_gui};
pub use labelled::{BadPicture, label_screenshot};
use restring_model::graph::{Event, Model, Window, WindowId};
pub use svg::svg;

const MAX_CAPTION: usize = 48;

/// The windows by how many dialogs deep they are.
fn layers(model: &Model) -> Vec<Vec<&Window>> {
    let mut layer: Vec<&Window> =
        model.windows().filter(|w| model.openers(w.id).next().is_none() || w.initial).collect();
    let mut placed: HashSet<WindowId> = layer.iter().map(|window| window.id).collect();
    let mut layers = Vec::new();
    while !layer.is_empty() {
        let opened = layer.iter().flat_map(|window| model.events_in(window.id)).flat_map(Event::opens);
        let next = opened.filter(|&window| placed.insert(window)).filter_map(|window| model.window(window)).collect();
        layers.push(std::mem::replace(&mut layer, next));
    }
    layers.push(model.windows().filter(|window| !placed.contains(&window.id)).collect());
    layers.retain(|layer| !layer.is_empty());
    layers
}

fn title(window: &Window) -> String {
    match window.title.as_str() {
        "" if window.is_popup() => "(pop-up)".into(),
        "" => "(untitled)".into(),
        title => shortened(title),
    }
}

/// An event's name within its window.
fn caption(event: &Event) -> String {
    let inside = event.logical_name.strip_prefix(&event.window).and_then(|rest| rest.strip_prefix(" > "));
    match event.gesture_on {
        None if event.class.is_window() => "(close)".into(),
        _ => shortened(inside.unwrap_or(&event.logical_name)),
    }
}

/// The end of a long path says more than its start.
fn shortened(text: &str) -> String {
    let text = printable(text);
    match text.chars().count().checked_sub(MAX_CAPTION) {
        None | Some(0) => text,
        Some(surplus) => std::iter::once('…').chain(text.chars().skip(surplus + 1)).collect(),
    }
}

fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

fn xml(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}
