//! Screens and records drawn by hand, for the tests and benchmarks of pure logic. Panics on a bad drawing.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use serde::{Deserialize, de::IntoDeserializer, de::value::Error};

use crate::{Action, Record, Role, Screen, States, Step, Widget, WidgetId, describe};

/// Draws a screen from lines such as `entry Name | value=Ada | disabled`, nested by indentation. Every line that
/// is not deeper than a window before it is a window.
///
/// A widget's id follows from its role, name and label, or from `key=…` where a test changes those.
pub fn screen(drawing: &str) -> Screen {
    let mut indents: Vec<usize> = Vec::new();
    let mut seen: HashMap<String, u32> = HashMap::new();
    let lines = drawing.lines().filter(|line| !line.trim().is_empty());
    lines
        .map(|line| {
            let (mut widget, key) = widget(line.trim());
            let indent = line.len() - line.trim_start().len();
            let is_window = indents.len() > 1 && indent < indents[1];
            indents.retain(|&open| open < indent && !is_window);
            indents.push(indent);
            let mut hasher = DefaultHasher::new();
            (&key, *seen.entry(key.clone()).and_modify(|count| *count += 1).or_default()).hash(&mut hasher);
            widget.id = WidgetId(hasher.finish() as u32);
            (indents.len() - 1, Arc::new(widget))
        })
        .collect()
}

fn widget(line: &str) -> (Widget, String) {
    let mut parts = line.split('|').map(str::trim);
    let head = parts.next().unwrap_or_default();
    let (role, name) = head.split_once(' ').unwrap_or((head, ""));
    let role = Role::deserialize(IntoDeserializer::<Error>::into_deserializer(role)).expect("a role");
    let mut widget = Widget { role, name: name.into(), states: States::SHOWING | States::ENABLED, ..Widget::default() };
    let mut key = None;
    for part in parts {
        match part.split_once('=').unwrap_or((part, "")) {
            ("key", text) => key = Some(text.to_owned()),
            ("label", text) => widget.label = text.into(),
            ("description", text) => widget.description = text.into(),
            ("id", text) => widget.accessible_id = text.into(),
            ("accelerator", text) => widget.accelerator = text.into(),
            ("value", text) => widget.value = Some(text.into()),
            ("rows", count) => widget.rows = count.parse().ok(),
            ("hidden", _) => widget.states -= States::SHOWING,
            ("disabled", _) => widget.states -= States::ENABLED,
            (state, _) => widget.states |= States::from_name(&state.to_uppercase()).expect("a state"),
        }
    }
    let key = key.unwrap_or_else(|| format!("{head}|{}", widget.label));
    (widget, key)
}

/// The record of an action on the last widget with this caption.
pub fn record(before: &Screen, caption: &str, action: Action, after: &Screen) -> Record {
    let locator = describe(before.nodes().rfind(|node| node.caption() == caption).expect("a widget of that caption"));
    let reached = locator.resolve(before).expect("a showing widget").iter().map(|node| node.id).collect();
    Record {
        step: Step::new(locator, action),
        place: None,
        before: before.clone(),
        reached,
        bounds: None,
        after: after.clone(),
        files: Vec::new(),
        read: None,
        waited_ms: 0,
        took_ms: 0,
        failure: None,
    }
}
