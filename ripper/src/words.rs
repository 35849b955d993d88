//! What a name suggests that an event does. This orders the work; an event with any other name is still fired.

use restring_model::graph::words;

const OPENERS: &[&str] = &[
    "about",
    "add",
    "advanced",
    "configure",
    "create",
    "customize",
    "details",
    "find",
    "font",
    "go",
    "jump",
    "manage",
    "manager",
    "menu",
    "mode",
    "more",
    "next",
    "open",
    "options",
    "preferences",
    "properties",
    "replace",
    "search",
    "settings",
    "setup",
];
const DISMISSERS: &[&str] = &["cancel", "close", "dismiss", "no"];
const ACCEPTERS: &[&str] =
    &["ok", "yes", "finish", "done", "create", "open", "save", "select", "choose", "import", "export"];
const ENDERS: &[&str] = &["quit", "exit", "close", "restart", "minimize"];
const DISCARDERS: &[&str] = &["new", "open", "reload", "revert"];

fn starts_with_one_of(name: &str, list: &[&str]) -> bool {
    words(name).next().is_some_and(|word| list.contains(&word.as_str()))
}

/// By convention, an ellipsis promises a dialog.
pub fn promises_a_dialog(name: &str) -> bool {
    name.ends_with("...") || name.ends_with('…')
}

/// A longer name with such a word, as in "Find Next Selection", is more likely a command.
pub fn likely_opens(name: &str) -> bool {
    promises_a_dialog(name) || (words(name).count() <= 2 && words(name).any(|word| OPENERS.contains(&word.as_str())))
}

/// Leaves a dialog, and changes nothing.
pub fn dismisses(name: &str) -> bool {
    starts_with_one_of(name, DISMISSERS) && words(name).count() == 1
}

pub fn accepts(name: &str) -> bool {
    starts_with_one_of(name, ACCEPTERS) && !promises_a_dialog(name)
}

/// A field that narrows a list, most likely to nothing.
pub fn filters(name: &str) -> bool {
    starts_with_one_of(name, &["search", "filter"]) && words(name).count() == 1
}

/// The toolkit's print dialog is large and slow, and tells little of the application.
pub fn prints(name: &str) -> bool {
    starts_with_one_of(name, &["print"])
}

/// Opens the toolkit's chooser, with its thousands of buttons.
pub fn offers_emoji(name: &str) -> bool {
    words(name).any(|word| word == "emoji")
}

pub fn widens(name: &str) -> bool {
    starts_with_one_of(name, &["maximize", "maximise"])
}

/// Ends the application, or a document.
pub fn ends(name: &str) -> bool {
    starts_with_one_of(name, ENDERS)
}

/// Would lose unsaved work, so it may ask first.
pub fn discards(name: &str) -> bool {
    ends(name) || (starts_with_one_of(name, DISCARDERS) && words(name).count() == 1)
}
