//! VBScript's values, and their conversions.

use std::{ops::Range, rc::Rc};

use restring_model::{Pattern, Span};

use super::objects::Object;

/// A text that is pieced together from more literals than this is edited where it is used.
const MAX_LITERALS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Text {
    pub string: Rc<str>,
    /// What stands inside the quotes, or in the cell, of each literal that it was read from.
    pub literals: Vec<Span>,
}

impl Text {
    pub fn literal(string: &str, span: Span) -> Text {
        Text { string: string.into(), literals: vec![span] }
    }

    pub fn join(parts: &[Text]) -> Text {
        let string: String = parts.iter().map(|part| &*part.string).collect();
        let literals = parts.iter().flat_map(|part| &part.literals).take(MAX_LITERALS).cloned().collect();
        Text { string: string.into(), literals }
    }

    /// A part of the text. It keeps its place in the source if the whole is one literal with no escapes.
    pub fn slice(&self, range: Range<usize>) -> Text {
        let literals = match &self.literals[..] {
            _ if range.len() == self.string.len() => self.literals.clone(),
            [whole] if whole.end - whole.start == self.string.len() => {
                vec![Span { start: whole.start + range.start, end: whole.start + range.end, ..whole.clone() }]
            }
            _ => Vec::new(),
        };
        Text { string: self.string[range].into(), literals }
    }

    pub fn split(&self, separator: &str) -> Vec<Text> {
        let mut start = 0;
        let parts = self.string.split(separator).map(|part| {
            let range = start..start + part.len();
            start = range.end + separator.len();
            self.slice(range)
        });
        if separator.is_empty() { vec![self.clone()] } else { parts.collect() }
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Text {
        Text { string: string.into(), literals: Vec::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) enum Value {
    #[default]
    Empty,
    Bool(bool),
    Number(f64),
    Text(Text),
    /// Its items, and how deep arrays nest in it.
    Array(Rc<Vec<Value>>, usize),
    Object(Rc<Object>),
    Pattern(Pattern),
    /// A key such as `micReturn`, or several, as a chord of X keysym names. A modifier ends in `+`.
    Keys(String),
    /// `Description.Create`: each key with its value.
    Description(Vec<(Text, Text)>),
    Checkpoint(Text),
    /// A sheet of the data table, by its name in lower case.
    Sheet(String),
}

impl Value {
    pub fn array(items: Vec<Value>) -> Value {
        let depth = items.iter().map(Value::depth).max().unwrap_or(0) + 1;
        Value::Array(Rc::new(items), depth)
    }

    pub fn depth(&self) -> usize {
        if let Value::Array(_, depth) = self { *depth } else { 0 }
    }

    pub fn text(&self) -> Result<Text, String> {
        match self {
            Value::Empty => Ok(Text::default()),
            Value::Bool(value) => Ok(if *value { "True" } else { "False" }.into()),
            Value::Number(number) => Ok(number.to_string().as_str().into()),
            Value::Text(text) => Ok(text.clone()),
            _ => Err("expected a text".into()),
        }
    }

    pub fn number(&self) -> Result<f64, String> {
        match self {
            Value::Empty => Ok(0.0),
            Value::Bool(value) => Ok(-f64::from(*value)),
            Value::Number(number) => Ok(*number),
            Value::Text(text) => {
                let number = text.string.trim().parse().ok().filter(|number: &f64| number.is_finite());
                number.ok_or_else(|| format!("expected a number, not {:?}", text.string))
            }
            _ => Err("expected a number".into()),
        }
    }

    /// A whole number that is not negative.
    pub fn count(&self) -> Result<usize, String> {
        let number = self.number()?.round_ties_even();
        if number >= 0.0 { Ok(number as usize) } else { Err(format!("expected 0 or more, not {number}")) }
    }

    pub fn truth(&self) -> Result<bool, String> {
        match self {
            Value::Text(text) if text.string.eq_ignore_ascii_case("true") => Ok(true),
            Value::Text(text) if text.string.eq_ignore_ascii_case("false") => Ok(false),
            other => Ok(other.number()? != 0.0),
        }
    }
}

impl From<&str> for Value {
    fn from(string: &str) -> Value {
        Value::Text(string.into())
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Value {
        Value::Number(number as f64)
    }
}

impl From<restring_model::Value> for Value {
    fn from(read: restring_model::Value) -> Value {
        match read {
            restring_model::Value::Bool(value) => Value::Bool(value),
            restring_model::Value::Number(number) => Value::Number(number),
            restring_model::Value::Text(text) => text.as_str().into(),
        }
    }
}
