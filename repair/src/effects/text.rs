//! Compares what two builds wrote, leaving out what changes by itself.

use std::{collections::HashSet, sync::LazyLock};

use fancy_regex::Regex;
use restring_model::Pattern;
use similar::{Algorithm, capture_diff_slices};

use super::Agreement;

const MASK: &str = "\u{fffc}";
/// Past this many words, comparing word by word would cost more than the replay.
const MAX_TOKENS: usize = 2000;

/// Times, dates, versions, generated ids, and the folder of a file.
static VOLATILE: LazyLock<Regex> = LazyLock::new(|| {
    let month = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
    let kinds = [
        r"[0-9]{1,2}\u{200e}?[:∶][0-9]{2}(?:\u{200e}?[:∶][0-9]{2}(?:\.[0-9]+)?)?(?:\s?[ap]m)?",
        r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}/[0-9]{1,2}/[0-9]{2,4}",
        &format!(
            r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:{month} +[0-9]{{1,2}}|[0-9]{{1,2}} {month})(?:,? [0-9]{{4}})?"
        ),
        r"[0-9]+(?:\.[0-9]+){2,}",
        r"(?:~|\B/[\w.-]+)(?:/[\w.-]+)*/\b",
        r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    ];
    Regex::new(&format!("(?i){}", kinds.join("|"))).expect("a valid pattern")
});
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9]+(?:[.,][0-9]+)*|\p{L}+|\S").expect("a valid pattern"));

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

    /// `Differs` if a figure or an entered value is lost or changed; `Reworded` if only other words are.
    pub fn compare(&self, old: &str, new: &str) -> Agreement {
        if old == new {
            return Agreement::Equal;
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
        let is_lost_figure = |token: &&&str| token.starts_with(char::is_numeric) && !gained.contains(**token);
        let loses_entered = self.entered.iter().any(|value| old.contains(value) && !new.contains(value));
        let only_signs = |text: &[&str]| !text.iter().any(|token| token.starts_with(char::is_alphabetic));
        if masked && lost.is_empty() && gained.is_empty() {
            Agreement::Equal
        } else if loses_entered || lost.iter().any(is_lost_figure) || (only_signs(&a) && only_signs(&b) && a != b) {
            Agreement::Differs
        } else {
            Agreement::Reworded
        }
    }
}

fn tokens(text: &str) -> Vec<&str> {
    TOKEN.find_iter(text).flatten().map(|token| token.as_str()).take(MAX_TOKENS + 1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(old: &str, new: &str) -> Agreement {
        Texts { masks: &[Pattern::new(r"build \d+").unwrap()], entered: &["Ada".into()] }.compare(old, new)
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
        for (old, new) in
            [("Total: 12.50", "Total: 12.60"), ("Hello Ada", "Hello Bob"), ("5", "-5"), ("2 of 2", "1 of 2")]
        {
            assert_eq!(compare(old, new), Agreement::Differs, "{old} {new}");
        }
    }
}
