//! Events and facts as people write them: `Add Member > E-mail`, `not checked Word Wrap`.

use std::collections::HashMap;

use restring_model::{
    Class,
    graph::{Atom, Event, Fact, Gesture, Model},
};

use super::is_entry;
use crate::matching::Words;

const MAX_LISTED: usize = 5;

pub struct Names<'a> {
    pub model: &'a Model,
    by_last_part: HashMap<String, Vec<&'a Event>>,
}

impl<'a> Names<'a> {
    pub fn of(model: &'a Model) -> Names<'a> {
        let mut by_last_part: HashMap<String, Vec<&Event>> = HashMap::new();
        for event in model.events().filter(|event| event.gesture == Gesture::Main) {
            let last = event.logical_name.rsplit(" > ").next().unwrap_or_default();
            by_last_part.entry(key(last)).or_default().push(event);
        }
        Names { model, by_last_part }
    }

    /// The one event whose logical name ends in these parts, whatever their case and punctuation.
    pub fn event(&self, name: &str) -> Result<&'a Event, String> {
        self.find(name, |_| true)
    }

    /// A fact such as `open Preferences` or `not filled Add Member > Name`.
    pub fn fact(&self, text: &str) -> Result<Fact, String> {
        let (word, name) = text.trim().split_once(char::is_whitespace).unwrap_or((text, ""));
        let name = name.trim();
        let widget = |suits: fn(&Event) -> bool| self.find(name, suits).map(|event| event.id);
        let window = || {
            let mut titled =
                self.model.windows().filter(|window| window.titles.iter().any(|title| key(title) == key(name)));
            titled.next().map(|window| window.id).ok_or_else(|| format!("the model has no window \"{name}\""))
        };
        Ok(Fact::from(match word.to_lowercase().as_str() {
            "not" if !name.to_lowercase().starts_with("not") => return self.fact(name).map(|fact| !fact),
            "open" => Atom::Open(window()?),
            "edited" => Atom::Edited(window()?),
            "shown" => Atom::Shown(widget(|_| true)?),
            "enabled" => Atom::Enabled(widget(|_| true)?),
            "checked" => {
                Atom::Checked(widget(|event| !matches!(event.class, Class::Field | Class::Tab | Class::Table))?)
            }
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

    fn find(&self, name: &str, suits: fn(&Event) -> bool) -> Result<&'a Event, String> {
        let wanted: Vec<String> = name.rsplit(" > ").map(key).collect();
        let ends_so =
            |event: &Event| event.logical_name.rsplit(" > ").map(key).take(wanted.len()).eq(wanted.iter().cloned());
        let widgets = || self.by_last_part.get(&wanted[0]).into_iter().flatten().copied().filter(|event| suits(event));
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
}

fn key(text: &str) -> String {
    Words::of(text).key().into()
}
