//! Captions as words, so that case and punctuation do not count and meaning does.

use std::sync::LazyLock;

use fancy_regex::Regex;

use super::vocabulary::{FILLERS, are_synonyms};

/// Markup, and a shortcut in brackets.
static DECORATION: LazyLock<Regex> = LazyLock::new(|| {
    let shortcut = r"[(\[](?:(?:ctrl|alt|shift|meta)\+[^)\]]+|f[0-9]{1,2})[)\]]";
    Regex::new(&format!(r"(?i)</?[a-z][^<>]*>|{shortcut}")).expect("a valid pattern")
});
/// Beyond this a caption is prose, and its start identifies it.
const MAX_WORDS: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words {
    /// Equal for two captions that differ only in case, spacing and punctuation.
    key: String,
    stems: Vec<String>,
}

impl Words {
    pub fn of(caption: &str) -> Words {
        let caption = restring_model::tidy(caption);
        let bare =
            if caption.contains(['<', '(', '[']) { DECORATION.replace_all(caption, " ") } else { caption.into() };
        let words = split(&bare.to_lowercase());
        let mut key = String::new();
        for word in &words {
            if key.ends_with(|c: char| c.is_numeric()) && word.starts_with(char::is_numeric) {
                key.push(' ');
            }
            key += word;
        }
        // On a keypad `e`, `E` and `e!` are three keys.
        if key.chars().count() < 2 && !caption.is_empty() {
            return Words { key: caption.into(), stems: vec![caption.into()] };
        }
        Words { key, stems: words.into_iter().take(MAX_WORDS).map(singular).collect() }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn is_empty(&self) -> bool {
        self.key.is_empty()
    }

    pub fn stems(&self) -> &[String] {
        &self.stems
    }

    /// Whether the caption is one of these words, or starts with one.
    pub fn starts_with_any(&self, words: &[&str]) -> bool {
        words.contains(&self.key()) || self.stems.first().is_some_and(|first| words.contains(&first.as_str()))
    }

    /// From 0 for nothing in common to 1 for the same key.
    pub fn similarity(&self, other: &Words) -> f32 {
        if self.is_empty() || other.is_empty() {
            return 0.0;
        }
        if self.key == other.key {
            return 1.0;
        }
        let best =
            |word: &String, among: &Words| among.stems.iter().map(|w| word_similarity(word, w)).fold(0.0, f32::max);
        let covered = |a: &Words, b: &Words| a.stems.iter().map(|word| best(word, b)).sum::<f32>();
        let shared = (covered(self, other) + covered(other, self)) / (self.stems.len() + other.stems.len()) as f32;
        // "Tabs to Spaces" has every word of "Spaces to Tabs".
        let order = if self.in_order_with(other) { 0.95 } else { 0.7 };
        let contained = self.key.contains(&other.key) || other.key.contains(&self.key);
        (shared * order).max(if contained && self.key.len().min(other.key.len()) > 3 { 0.5 } else { 0.0 })
    }

    /// Whether the two say the same, given that words of the surroundings may come and go ("Remove Member").
    pub fn paraphrases(&self, other: &Words, surroundings: &[&Words]) -> bool {
        let implied = |word: &String| {
            let is_word = word.chars().all(char::is_alphabetic);
            FILLERS.contains(&word.as_str()) || (is_word && surroundings.iter().any(|near| near.stems.contains(word)))
        };
        let (shorter, longer) = if self.stems.len() <= other.stems.len() { (self, other) } else { (other, self) };
        let mut wanted = shorter.stems.iter().peekable();
        let accounted =
            |word: &String| wanted.next_if(|w| *w == word || are_synonyms(w, word)).is_some() || implied(word);
        !shorter.is_empty() && longer.stems.iter().all(accounted) && wanted.next().is_none()
    }

    fn in_order_with(&self, other: &Words) -> bool {
        self.stems.iter().filter_map(|word| other.stems.iter().position(|w| w == word)).is_sorted()
    }
}

/// Runs of letters, runs of digits, and the signs that mean something.
fn split(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut chars = text.chars().peekable();
    let mut previous = ' ';
    while let Some(c) = chars.next() {
        let is_minus = c == '-' && previous == ' ' && chars.peek().is_some_and(char::is_ascii_digit);
        let continues = (c.is_alphabetic() && previous.is_alphabetic()) || (c.is_numeric() && previous.is_numeric());
        match words.last_mut() {
            _ if "'’_".contains(c) => continue,
            Some(word) if continues => word.push(c),
            _ if c == '&' => words.push("and".into()),
            _ if !is_minus && (c.is_whitespace() || ".,:;…-–—\"“”()[]/?!".contains(c)) => {}
            _ => words.push(c.into()),
        }
        previous = c;
    }
    words
}

fn singular(mut word: String) -> String {
    if word.len() > 3 && word.ends_with('s') && !word.ends_with("ss") {
        word.pop();
    }
    word
}

fn word_similarity(a: &str, b: &str) -> f32 {
    if a == b {
        1.0
    } else if are_synonyms(a, b) {
        0.9
    } else if a.len().min(b.len()) >= 4 && strsim::jaro_winkler(a, b) > 0.88 {
        0.7
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(a: &str, b: &str) -> bool {
        Words::of(a).key() == Words::of(b).key()
    }

    #[test]
    fn case_punctuation_markup_and_shortcuts_are_cosmetic() {
        for (a, b) in
            [("E-mail:", "Email"), ("Options", "options…"), ("<b>Undo</b> [Ctrl+Z]", "Undo"), ("A & B", "a and b")]
        {
            assert!(same(a, b), "{a} {b}");
        }
    }

    #[test]
    fn signs_digits_and_single_letters_are_not() {
        for (a, b) in [("C++", "C#"), ("1.5", "15"), ("-10", "10"), ("x!", "x"), ("e", "E"), ("(", ")")] {
            assert!(!same(a, b), "{a} {b}");
        }
    }

    #[test]
    fn a_paraphrase_adds_only_fillers_and_words_from_around_it() {
        let members = Words::of("Project Members");
        let says_same = |a, b| Words::of(a).paraphrases(&Words::of(b), &[&members]);
        assert!(says_same("Delete", "Remove Member") && says_same("Also wrap lines", "Wrap line"));
        assert!(!says_same("Delete", "Delete All") && !says_same("Notify", "Do not notify"));
        assert!(!says_same("Miles to Metres", "Metres to Miles") && !says_same("Version 15", "Version 1"));
    }

    #[test]
    fn word_order_counts() {
        let old = Words::of("Miles to Metres");
        assert!(old.similarity(&Words::of("Sea Miles to Metres")) > old.similarity(&Words::of("Metres to Miles")));
    }
}
