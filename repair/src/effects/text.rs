//! Compares what two builds wrote, leaving out what changes by itself.

use std::{collections::HashSet, sync::LazyLock};

use fancy_regex::Regex;
use restring_model::Pattern;
use similar::{Algorithm, capture_diff_slices};

use super::Agreement;
use crate::matching::vocabulary::{NEGATIONS, tells_of_trouble};

const MASK: &str = "\u{fffc}";
/// Past this many words, comparing word by word would cost more than the replay.
const MAX_TOKENS: usize = 2000;

/// Times, dates, versions, generated ids, and the folder of a file.
static VOLATILE: LazyLock<Regex> = LazyLock::new(|| {
    let month = r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b";
    let day = r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?";
    let kinds = [
        r"[0-9]{1,2}\u{200e}?[:∶][0-9]{2}(?:\u{200e}?[:∶][0-9]{2}(?:\.[0-9]+)?)?(?:\s?[ap]m)?",
        r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}/[0-9]{1,2}/[0-9]{2,4}",
        &format!(r"(?:{day},? )?(?:{month} +[0-9]{{1,2}}\b|\b[0-9]{{1,2}} {month})(?:,? [0-9]{{4}})?"),
        // Groups of three digits make an amount, not a version.
        r"(?<![0-9.])(?![0-9]{1,3}(?:\.[0-9]{3})+(?!\.?[0-9]))[0-9]+(?:\.[0-9]+){2,}",
        r"(?:~|\B/[\w.-]+)(?:/[\w.-]+)*/\b",
        r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    ];
    Regex::new(&format!("(?i){}", kinds.join("|"))).expect("a valid pattern")
});
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:(?<!\w)[-−]\p{Sc}?)?[0-9]+(?:[.,][0-9]+)*|\p{L}+|\S").expect("a valid pattern"));

/// What a comparison of texts knows about one script.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    pub masks: &'a [Pattern],
    /// What the script types. It is data wherever it turns up.
    pub entered: &'a [String],
}

impl Texts<'_> {
    pub fn masked(&self, text: &str) -> String {
        let text = self.masks.iter().fold(text.to_owned(), |text, mask| mask.replace_within(&text, MASK));
        if text.contains(|c: char| c.is_ascii_digit() || c == '/') {
            VOLATILE.replace_all(&text, MASK).into_owned()
        } else {
            text
        }
    }

    /// `Differs` if a figure, an entered value or the sense is changed; `Reworded` if only other words are.
    pub fn compare(&self, old: &str, new: &str) -> Agreement {
        if old == new {
            return Agreement::Equal;
        }
        // A date or an address that the script entered is not the clock's or the build's.
        let is_lost = |value: &String| old.contains(value) && !new.contains(value);
        if self.entered.iter().any(|value| VOLATILE.is_match(value).unwrap_or(false) && is_lost(value)) {
            return Agreement::Differs;
        }
        let (old, new) = (self.masked(old), self.masked(new));
        if old == new {
            return Agreement::Equal;
        }
        let (a, b) = (tokens(&old), tokens(&new));
        if a.len().max(b.len()) > MAX_TOKENS {
            return Agreement::Differs;
        }
        let (mut lost, mut gained, mut masked) = (Vec::new(), Vec::new(), false);
        for op in capture_diff_slices(Algorithm::Myers, &a, &b) {
            let (from, to) = (&a[op.old_range()], &b[op.new_range()]);
            // A version such as 2.0 is known for one only by standing where 1.9.3 stood.
            if from != to && from.len() == to.len() && from.iter().zip(to).all(|(x, y)| *x == MASK || *y == MASK) {
                masked = true;
            } else if from != to {
                lost.extend(from);
                gained.extend(to);
            }
        }
        let gained: HashSet<&str> = gained.into_iter().copied().collect();
        let is_lost_figure = |token: &&&str| is_figure(token) && !gained.contains(**token);
        let loses_entered = self.entered.iter().any(|value| old.contains(value) && !new.contains(value));
        let only_signs = |text: &[&str]| !text.iter().any(|token| token.starts_with(char::is_alphabetic));
        if masked && lost.is_empty() && gained.is_empty() {
            Agreement::Equal
        } else if loses_entered
            || swaps_figures(&a, &b)
            || turns_round(&a, &b)
            || lost.iter().any(is_lost_figure)
            || (only_signs(&a) && only_signs(&b) && a != b)
        {
            Agreement::Differs
        } else {
            Agreement::Reworded
        }
    }
}

fn is_figure(token: &str) -> bool {
    token.ends_with(char::is_numeric)
}

/// The same words around figures that stand in another order.
fn swaps_figures(old: &[&str], new: &[&str]) -> bool {
    old != new && old.len() == new.len() && old.iter().zip(new).all(|(a, b)| a == b || is_figure(a) && is_figure(b))
}

/// The same words but for a negation, or a failure where there was none.
fn turns_round(old: &[&str], new: &[&str]) -> bool {
    let words = |text: &[&str]| -> Vec<String> {
        text.iter().filter(|token| token.starts_with(char::is_alphabetic)).map(|word| word.to_lowercase()).collect()
    };
    let (old, new) = (words(old), words(new));
    let affirmed = |text: &[String]| -> Vec<String> {
        let kept = text.iter().filter(|word| !NEGATIONS.contains(&word.as_str()));
        kept.map(|word| word.strip_prefix("un").unwrap_or(word).into()).collect()
    };
    let fails = |text: &[String]| tells_of_trouble(&text.join(" "));
    let denies = |text: &[String]| fails(text) || text.iter().any(|word| NEGATIONS.contains(&word.as_str()));
    (old != new && affirmed(&old) == affirmed(&new)) || (fails(&new) && !denies(&old))
}

fn tokens(text: &str) -> Vec<&str> {
    TOKEN.find_iter(text).flatten().map(|token| token.as_str()).take(MAX_TOKENS + 1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(old: &str, new: &str) -> Agreement {
        Texts { masks: &[Pattern::new(r"build \d+").unwrap()], entered: &["Ada".into(), "2024-05-01".into()] }
            .compare(old, new)
    }

    #[test]
    fn times_dates_versions_and_masks_are_no_difference() {
        assert_eq!(compare("Saved at 10:15:02, Sat Jan 2", "Saved at 9:01:00, Sun Jan 3"), Agreement::Equal);
        assert_eq!(compare("In /home/ada/a.txt", "In /home/ada/new/a.txt"), Agreement::Equal);
        assert_eq!(compare("10/2/x", "10/3/x"), Agreement::Differs);
        assert_eq!(compare("Shop 1.9.3 (build 7)", "Shop 2.0 (build 8)"), Agreement::Equal);
    }

    #[test]
    fn other_words_are_a_rewording() {
        assert_eq!(compare("3 items for Ada", "Ada has 3 things"), Agreement::Reworded);
    }

    #[test]
    fn another_figure_sign_or_entered_value_is_other_data() {
        for (old, new) in [
            ("Total: 12.50", "Total: 12.60"),
            ("Hello Ada", "Hello Bob"),
            ("5", "-5"),
            ("Balance: €5", "Balance: -€5"),
            ("2 of 2", "1 of 2"),
            ("3 of 5", "5 of 3"),
            ("2 declined", "9 declined"),
            ("marks 12", "marks 13"),
            ("1.234.567 sold", "9.234.567 sold"),
            ("Due 2024-05-01", "Due 2024-05-02"),
            ("Saved", "Not saved"),
            ("Order paid", "Order unpaid"),
            ("Order sent", "Sending failed"),
        ] {
            assert_eq!(compare(old, new), Agreement::Differs, "{old} {new}");
        }
    }
}
