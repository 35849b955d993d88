//! What to enter in a field.

use crate::{Node, Role, Signature};

const TEXT: &str = "Sample";
const NUMBER: &str = "2";
const ADDRESS: &str = "tester@example.org";

/// For a field whose name gives no hint, in the order in which they are tried.
pub const GUESSED_VALUES: [&str; 3] = [TEXT, NUMBER, ADDRESS];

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

/// A value that suits the field, else plain text.
pub fn sample_value(field: Node<'_>) -> String {
    suited_value(field).unwrap_or_else(|| TEXT.into())
}

/// A value that suits the field, if anything hints at one.
pub fn suited_value(widget: Node<'_>) -> Option<String> {
    let current = widget.value.as_deref().map(str::trim).unwrap_or_default();
    if widget.role == Role::SpinButton && current == "0" {
        return Some("1".into());
    }
    // What the application put there is valid, which no guess is sure to be.
    if !current.is_empty() {
        return Some(current.into());
    }
    let signature = Signature::of(widget);
    let hints = match widget.role {
        Role::SpinButton => ["number"; 3],
        Role::PasswordText => ["password"; 3],
        _ if signature.caption().is_empty() => [&signature.text_before, &signature.accessible_id, ""],
        _ => [signature.caption(), &signature.description, &signature.accessible_id],
    };
    hints.into_iter().find_map(|hint| {
        let hint: Vec<String> = words(hint).collect();
        let fits = |known: &[&str]| hint.iter().any(|word| known.contains(&word.as_str()));
        BY_WORD.iter().find(|(known, _)| fits(known)).map(|(_, value)| (*value).into())
    })
}

/// The words of a name, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sketch;

    #[test]
    fn a_value_suits_the_name_or_the_label_before() {
        let screen = sketch::screen(
            "dialog Form\n entry E-mail\n entry Due date\n entry Port | value=22\n entry Motto\n label Price:\n entry",
        );
        let values = [1, 2, 3, 4, 6].map(|index| sample_value(screen.node(index)));
        assert_eq!(values, [ADDRESS, "2024-03-15", "22", TEXT, NUMBER]);
    }
}
