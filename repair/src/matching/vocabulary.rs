//! What English words mean in any user interface. Nothing here belongs to one application.

/// Words that stand for each other in captions. They are compared after [`super::words`] has cut their plural.
const SYNONYMS: &[&[&str]] = &[
    &["preference", "setting", "option", "configure"],
    &["remove", "delete", "erase"],
    &["quit", "exit"],
    &["find", "search"],
    &["add", "new", "create"],
    &["ok", "okay", "accept", "confirm", "yes"],
    &["finish", "done", "complete"],
    &["cancel", "abort"],
    &["close", "dismiss"],
    &["next", "forward", "continue", "proceed"],
    &["previous", "back"],
    &["edit", "modify", "change"],
    &["select", "choose", "pick"],
    &["show", "display", "view"],
    &["refresh", "reload"],
    &["main", "primary"],
    &["folder", "directory"],
    &["color", "colour"],
    &["email", "mail"],
    &["phone", "telephone", "tel"],
    &["quantity", "qty"],
    &["number", "nr"],
    &["image", "picture"],
    &["note", "comment", "remark"],
];

/// Words that a caption can gain or lose without meaning anything else.
pub const FILLERS: &[&str] = &[
    "a", "an", "the", "also", "one", "your", "my", "this", "please", "mode", "enable", "use", "now", "of", "to", "for",
];

/// Buttons that go on with what was asked for.
pub const AFFIRMATIVE: &[&str] = &["yes", "ok", "confirm", "continue", "proceed", "accept", "apply", "finish", "done"];

/// Buttons that only put a window away.
pub const DISMISSIVE: &[&str] = &["close", "dismiss", "done", "gotit", "skip"];

/// Buttons that turn the page of a wizard.
pub const FORWARD: &[&str] = &["next", "next>", "forward", "continue"];

pub const NEGATIONS: &[&str] = &["not", "no", "never"];

/// Buttons that take back what was asked for.
pub const NEGATIVE: &[&str] = &["no", "cancel", "abort"];

/// Buttons that bring more of the same window into view.
pub const REVEALING: &[&str] =
    &["next", "forward", "continue", "more", "advanced", "detail", "option", "menu", "back", "previous"];

pub const WIDENING: &[&str] = &["maximize", "maximise", "fullscreen"];

pub const CLIPBOARD: &[&str] = &["copy", "cut"];

const TROUBLE: &[&str] = &[
    "error",
    "fail",
    "failed",
    "failure",
    "cannot",
    "can't",
    "couldn't",
    "could not",
    "unable",
    "invalid",
    "denied",
    "exception",
    "traceback",
    "problem",
    "went wrong",
    "corrupt",
    "corrupted",
    "not found",
    "not saved",
    "timed out",
    "fatal",
    "crash",
    "crashed",
    "refused",
    "unavailable",
    "unexpected",
    "unexpectedly",
    "oops",
    "sorry",
];

const GOOD_NEWS: &[&str] = &[
    "information",
    "tip",
    "tips",
    "welcome",
    "what's new",
    "did you know",
    "success",
    "successful",
    "successfully",
    "saved",
    "complete",
    "completed",
    "done",
    "finished",
    "thank",
    "thanks",
];

pub fn are_synonyms(a: &str, b: &str) -> bool {
    SYNONYMS.iter().any(|group| group.contains(&a) && group.contains(&b))
}

pub fn tells_of_trouble(text: &str) -> bool {
    // A question that warns "this cannot be undone" reports no fault.
    holds_any(&text.to_lowercase().replace("cannot be undone", "").replace("can't be undone", ""), TROUBLE)
}

pub fn tells_good_news(text: &str) -> bool {
    holds_any(text, GOOD_NEWS) && !holds_any(text, &["not", "no", "nothing", "but", "only", "warning"])
}

fn holds_any(text: &str, phrases: &[&str]) -> bool {
    let text = text.to_lowercase().replace('’', "'");
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|w| !w.is_empty()).collect();
    let padded = format!(" {} ", words.join(" "));
    phrases.iter().any(|phrase| padded.contains(&format!(" {phrase} ")))
}
