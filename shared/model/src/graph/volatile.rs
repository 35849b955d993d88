//! Tells the lasting part of a text from the part that follows the user's data.

const QUOTES: [(char, char); 4] = [('"', '"'), ('“', '”'), ('‘', '’'), ('«', '»')];
const EDIT_MARKS: [char; 3] = ['*', '•', '●'];

/// A caption without its paths, quoted names and counters such as `(3)`. Other digits stay: `7` and `8` are two keys.
pub(super) fn lasting_caption(text: &str) -> String {
    let unquoted = without_quoted(text);
    let words: Vec<&str> = unquoted.split_whitespace().filter(|word| !is_path(word) && !is_counter(word)).collect();
    if words.is_empty() { text.into() } else { words.join(" ") }
}

/// A title without, further, its markup, file names and mark of unsaved work.
pub(super) fn lasting_title(title: &str) -> String {
    let plain = without_markup(title);
    let caption = lasting_caption(plain.trim_matches(EDIT_MARKS));
    caption.split(' ').filter(|word| !is_file_name(word) && !word.starts_with('\'')).collect::<Vec<_>>().join(" ")
}

/// A label's text without its numbers either.
pub(super) fn lasting_message(text: &str) -> String {
    lasting_title(text).replace(|c: char| c.is_ascii_digit(), "")
}

/// Whether a title says that there is unsaved work.
pub(super) fn marks_an_edit(title: &str) -> bool {
    title.contains(EDIT_MARKS) || title.to_lowercase().contains("modified")
}

/// Whether a tab is named after the document that the title names.
pub(super) fn names_the_document(tab: &str, title: &str) -> bool {
    let name = tab.trim_matches(EDIT_MARKS).trim();
    name.chars().filter(|c| c.is_alphabetic()).count() > 2 && (title.contains(name) || is_file_name(name))
}

fn without_quoted(text: &str) -> String {
    QUOTES.iter().fold(text.to_owned(), |text, &(open, close)| {
        let around = text.split_once(open).and_then(|(head, rest)| Some((head, rest.rsplit_once(close)?.1)));
        around.map(|(head, tail)| format!("{head}{tail}")).unwrap_or(text)
    })
}

fn without_markup(text: &str) -> String {
    if !(text.starts_with('<') && text.contains("</")) {
        return text.into();
    }
    text.split('<').filter_map(|piece| piece.split_once('>')).map(|(_, words)| words).collect::<Vec<_>>().join(" ")
}

fn is_path(word: &str) -> bool {
    let bare = word.trim_start_matches(['*', '(', '[', '~', '\'']);
    bare.starts_with('/') && bare.len() > 1
}

fn is_counter(word: &str) -> bool {
    let inside = word.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
    inside.is_some_and(|count| !count.is_empty() && count.chars().all(|c| c.is_ascii_digit() || c == '/'))
}

fn is_file_name(word: &str) -> bool {
    word.trim_end_matches(['?', ':', ',', ')', '\'']).rsplit_once('.').is_some_and(|(stem, extension)| {
        !stem.is_empty()
            && !stem.ends_with('.')
            && (1..=4).contains(&extension.len())
            && extension.chars().all(|c| c.is_ascii_lowercase())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_leaves_a_title_and_the_rest_stays() {
        let cases = [
            ("*Properties of a.txt", "Properties of"),
            ("Inbox (3)", "Inbox"),
            ("Delete “my notes”?", "Delete ?"),
            ("<b>Save changes?</b>", "Save changes?"),
            ("Open /home/ada/x", "Open"),
            ("Save as...", "Save as..."),
            ("Sheet 2", "Sheet 2"),
        ];
        for (title, lasting) in cases {
            assert_eq!(lasting_title(title), lasting);
        }
    }

    #[test]
    fn keys_and_encodings_keep_their_names() {
        for caption in ["7", "/", "(", "ISO-8859-15", "main.py", "Line / Selection"] {
            assert_eq!(lasting_caption(caption), caption);
        }
    }
}
