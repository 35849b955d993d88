//! A regular expression that must match a whole value.

use std::{
    collections::HashMap,
    hash::{Hash, Hasher},
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use fancy_regex::Regex;
use serde::{Deserialize, Serialize};

#[derive(Debug, thiserror::Error)]
#[error("{pattern:?} is not a regular expression: {reason}")]
pub struct PatternError {
    pattern: String,
    reason: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    source: String,
    whole: Regex,
    whole_across_lines: LazyRegex,
    anywhere: LazyRegex,
}

type LazyRegex = std::sync::OnceLock<Option<Regex>>;

/// A suite repeats a few patterns on thousands of lines, and compiling one costs far more than parsing a line.
static COMPILED: LazyLock<Mutex<HashMap<String, Pattern>>> = LazyLock::new(Mutex::default);
const MAX_CACHED: usize = 1024;

impl Pattern {
    pub fn new(source: &str) -> Result<Pattern, PatternError> {
        let mut cache = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pattern) = cache.get(source) {
            return Ok(pattern.clone());
        }
        // Parsing it alone refuses `a)(b`, which the wrapping would make valid.
        let refuse = |error: fancy_regex::Error| PatternError { pattern: source.into(), reason: error.to_string() };
        fancy_regex::Expr::parse_tree(source).map_err(refuse)?;
        let whole = Regex::new(&format!(r"\A(?:{source})\z")).map_err(refuse)?;
        let pattern = Pattern(Arc::new(Compiled {
            source: source.into(),
            whole,
            whole_across_lines: LazyRegex::new(),
            anywhere: LazyRegex::new(),
        }));
        if cache.len() >= MAX_CACHED {
            cache.clear();
        }
        cache.insert(source.into(), pattern.clone());
        Ok(pattern)
    }

    /// The source of a pattern that matches exactly this text, on one line.
    pub fn escape(text: &str) -> String {
        fancy_regex::escape(text).replace(r"\#", "#").replace('\n', r"\n").replace('\r', r"\r").replace('\t', r"\t")
    }

    /// The pattern that matches exactly this text.
    pub fn literal(text: &str) -> Result<Pattern, PatternError> {
        Pattern::new(&Pattern::escape(text))
    }

    pub fn as_str(&self) -> &str {
        &self.0.source
    }

    /// Matches an expected value, where `.` stops at a line's end unless the pattern says `(?s)`.
    pub fn matches(&self, text: &str) -> bool {
        self.0.whole.is_match(text).unwrap_or(false)
    }

    /// Replaces each part of the text that matches.
    pub fn replace_within(&self, text: &str, with: &str) -> String {
        let regex = self.0.anywhere.get_or_init(|| Regex::new(self.as_str()).ok());
        let replaced = regex.as_ref().and_then(|regex| regex.try_replacen(text, 0, fancy_regex::NoExpand(with)).ok());
        replaced.map_or_else(|| text.into(), Into::into)
    }

    /// Matches a widget's name, where `.` crosses lines.
    pub fn matches_name(&self, name: &str) -> bool {
        if !name.contains('\n') {
            return self.matches(name);
        }
        let regex =
            self.0.whole_across_lines.get_or_init(|| Regex::new(&format!(r"(?s)\A(?:{})\z", self.as_str())).ok());
        regex.as_ref().is_some_and(|regex| regex.is_match(name).unwrap_or(false))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl TryFrom<String> for Pattern {
    type Error = PatternError;

    fn try_from(source: String) -> Result<Self, PatternError> {
        Pattern::new(&source)
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> String {
        pattern.as_str().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_whole_value_only() {
        let pattern = Pattern::new("a|b").unwrap();
        assert!(pattern.matches("a") && !pattern.matches("ab") && !pattern.matches("a\n"));
    }

    #[test]
    fn a_dot_crosses_lines_in_names_only() {
        let pattern = Pattern::new("a.b").unwrap();
        assert!(pattern.matches_name("a\nb") && !pattern.matches("a\nb"));
    }

    #[test]
    fn unbalanced_brackets_are_refused() {
        assert!(Pattern::new("a)(b").is_err());
    }

    #[test]
    fn a_literal_matches_its_text() {
        let text = "C# (1.0)\n[x]\\# *";
        assert!(Pattern::literal(text).unwrap().matches(text));
    }
}
