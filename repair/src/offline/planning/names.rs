//! Events and facts as people write them: `Add Member > E-mail`, `not checked Word Wrap`.

use restring_model::{
    Class,
    graph::{Atom, Event, Fact, Gesture, Model},
};

use super::is_entry;
use crate::matching::Words;

const MAX_LISTED: usize = 5;

/// The one event whose logical name ends in these parts, whatever their case and punctuation.
pub fn event_named<'a>(model: &'a Model, name: &str) -> Result<&'a Event, String> {
    find(model, name, |_| true)
}

/// A fact such as `open Preferences` or `not filled Add Member > Name`.
pub fn fact_named(model: &Model, text: &str) -> Result<Fact, String> {
    let (word, name) = text.trim().split_once(char::is_whitespace).unwrap_or((text, ""));
    let name = name.trim();
    let widget = |suits: fn(&Event) -> bool| find(model, name, suits).map(|event| event.id);
    let window = || {
        let mut titled = model.windows().filter(|window| window.titles.iter().any(|title| key(title) == key(name)));
        titled.next().map(|window| window.id).ok_or_else(|| format!("the model has no window \"{name}\""))
    };
    Ok(Fact::from(match word.to_lowercase().as_str() {
        "not" if !name.to_lowercase().starts_with("not") => return fact_named(model, name).map(|fact| !fact),
        "open" => Atom::Open(window()?),
        "edited" => Atom::Edited(window()?),
        "shown" => Atom::Shown(widget(|_| true)?),
        "enabled" => Atom::Enabled(widget(|_| true)?),
        "checked" => Atom::Checked(widget(|event| !matches!(event.class, Class::Field | Class::Tab | Class::Table))?),
        "selected" => Atom::Selected(widget(|event| matches!(event.class, Class::Tab | Class::Table))?),
        "filled" => Atom::Filled(widget(|event| event.class == Class::Field)?),
        "changed" => Atom::Changed(widget(|event| is_entry(event) || event.class == Class::Table)?),
        "written" if !name.is_empty() => Atom::Wrote(name.into()),
        _ => {
            let words = "open, edited, shown, enabled, checked, selected, filled, changed or written";
            return Err(format!("\"{text}\" is no fact; a fact is {words}, and then a name"));
        }
    }))
}

fn key(text: &str) -> String {
    Words::of(text).key().into()
}

fn find<'a>(model: &'a Model, name: &str, suits: fn(&Event) -> bool) -> Result<&'a Event, String> {
    let wanted: Vec<String> = name.rsplit(" > ").map(key).collect();
    let ends_so =
        |event: &Event| event.logical_name.rsplit(" > ").map(key).take(wanted.len()).eq(wanted.iter().cloned());
    let widgets = || model.events().filter(|event| event.gesture == Gesture::Main && suits(event));
    let mut found: Vec<&Event> = widgets().filter(|event| event.logical_name == name).collect();
    if found.is_empty() {
        found.extend(widgets().filter(|event| ends_so(event)));
    }
    match found[..] {
        [event] => Ok(event),
        [] => Err(format!("the model has no fitting widget \"{name}\"; `restring inspect` lists the names")),
        _ => {
            let names: Vec<String> = found.iter().take(MAX_LISTED).map(|event| event.step.to_string()).collect();
            Err(format!("\"{name}\" fits {} widgets: {}", found.len(), names.join("; ")))
        }
    }
}
