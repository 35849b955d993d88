//! The values that the user gave for fields.

use std::collections::BTreeMap;

use restring_model::{graph::Event, tidy};

/// The value that the user gave for this field. One for its logical name outranks one for its name.
pub fn configured<'a>(values: &'a BTreeMap<String, String>, event: &Event) -> Option<&'a str> {
    let named = |name: &str| values.iter().find(|(key, _)| tidy(key).to_lowercase() == name.to_lowercase());
    let names = [&event.logical_name, &event.name, &event.signature.label];
    names.into_iter().filter(|name| !name.is_empty()).find_map(|name| named(name)).map(|(_, value)| value.as_str())
}
