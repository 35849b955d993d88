//! What to enter in a field.

use std::collections::BTreeMap;

use restring_model::{Role, Widget, graph::Event, tidy};

use crate::words::words;

const TEXT: &str = "Sample";
const NUMBER: &str = "2";
const ADDRESS: &str = "tester@example.org";

/// For a field whose name gives no hint, in the order in which they are tried.
pub const GUESSES: [&str; 3] = [TEXT, NUMBER, ADDRESS];

const BY_WORD: &[(&[&str], &str)] = &[
    (&["mail", "email", "recipient"], ADDRESS),
    (&["url", "uri", "website", "homepage", "link"], "https://example.org/"),
    (&["ip", "host", "hostname", "server"], "127.0.0.1"),
    (&["phone", "telephone", "mobile", "fax"], "2025550123"),
    (&["zip", "postcode", "postal"], "12345"),
    (&["date", "birthday", "deadline", "due"], "2024-03-15"),
    (&["year"], "2024"),
    (&["time"], "12:30"),
    (&["port"], "8080"),
    (&["password", "passphrase"], "Sample-Pass-42"),
    (&["colour", "color"], "#336699"),
    (&["folder", "directory"], "/tmp"),
    (&["file", "filename", "path"], "sample.txt"),
    (&["number", "count", "amount", "quantity", "qty", "price", "age", "size", "width", "height"], NUMBER),
    (&["line", "column", "page", "rate", "percent", "total", "cost", "weight", "length", "limit"], NUMBER),
    (&["name", "title", "description", "comment", "note", "search", "find", "replace", "filter"], TEXT),
    (&["address"], ADDRESS),
];

/// The value that the user gave for this field. One for its logical name outranks one for its name.
pub fn configured<'a>(values: &'a BTreeMap<String, String>, event: &Event) -> Option<&'a str> {
    let named = |name: &str| values.iter().find(|(key, _)| tidy(key).to_lowercase() == name.to_lowercase());
    let names = [&event.logical_name, &event.name, &event.signature.label];
    names.into_iter().filter(|name| !name.is_empty()).find_map(|name| named(name)).map(|(_, value)| value.as_str())
}

/// A value that suits the field, if anything hints at one.
pub fn suited(event: &Event, widget: &Widget) -> Option<String> {
    let current = widget.value.as_deref().map(str::trim).unwrap_or_default();
    if widget.role == Role::SpinButton && current == "0" {
        return Some("1".into());
    }
    // What the application put there is valid, which no guess is sure to be.
    if !current.is_empty() {
        return Some(current.into());
    }
    let signature = &event.signature;
    let hints = match widget.role {
        Role::SpinButton => ["number"; 3],
        Role::PasswordText => ["password"; 3],
        _ if event.name.is_empty() => [&signature.text_before, &signature.accessible_id, ""],
        _ => [&event.name, &signature.description, &signature.accessible_id].map(String::as_str),
    };
    hints.into_iter().find_map(|hint| {
        let hint: Vec<String> = words(hint).collect();
        let fits = |known: &[&str]| hint.iter().any(|word| known.contains(&word.as_str()));
        BY_WORD.iter().find(|(known, _)| fits(known)).map(|(_, value)| (*value).into())
    })
}
