//! Splits VBScript into tokens. Comments, UFT's `@@` annotations and continuations are left out.

use std::ops::Range;

use crate::error::Flaw;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// In lower case.
    Word(String),
    Text(String),
    Number(f64),
    Date,
    Sign(&'static str),
    LineEnd,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
}

const SIGNS: [&str; 21] =
    ["<>", "><", "<=", "=<", ">=", "=>", "=", "<", ">", "&", "+", "-", "*", "/", "\\", "^", "(", ")", ",", ".", ":"];

pub(super) fn tokens(text: &str) -> Result<Vec<Token>, Flaw> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let follows_dot = tokens.last().is_some_and(|token| token.kind == Kind::Sign("."));
        let (kind, length) = next(&text[start..], follows_dot).map_err(|message| Flaw::new(start..start, message))?;
        tokens.extend(kind.map(|kind| Token { kind, range: start..start + length }));
        start += length;
    }
    tokens.push(Token { kind: Kind::End, range: text.len()..text.len() });
    Ok(tokens)
}

fn is_line_end(c: char) -> bool {
    c == '\n' || c == '\r'
}

fn is_space(c: char) -> bool {
    (c.is_whitespace() && !is_line_end(c)) || c == '\u{feff}'
}

fn length_while(text: &str, holds: impl Fn(char) -> bool) -> usize {
    text.find(|c| !holds(c)).unwrap_or(text.len())
}

/// The token at the start of some text, if it is one, and its length.
fn next(text: &str, follows_dot: bool) -> Result<(Option<Kind>, usize), String> {
    let first = text.chars().next().unwrap_or_default();
    let comment = || Ok((None, length_while(text, |c| !is_line_end(c))));
    match first {
        _ if is_line_end(first) => Ok((Some(Kind::LineEnd), 1)),
        _ if is_space(first) => Ok((None, length_while(text, is_space))),
        '\'' => comment(),
        '@' if text.starts_with("@@") => comment(),
        '"' => string(text),
        '_' => {
            let end = 1 + length_while(&text[1..], is_space);
            let line_end = ["\r\n", "\n", "\r"].into_iter().find(|line_end| text[end..].starts_with(line_end));
            Ok((None, end + line_end.ok_or("nothing may follow a `_` on its line")?.len()))
        }
        '[' => {
            let end = length_while(text, |c| c != ']' && !is_line_end(c));
            let closed = text[end..].starts_with(']').then(|| Kind::Word(text[1..end].to_lowercase()));
            Ok((Some(closed.ok_or("this `[` is never closed")?), end + 1))
        }
        '#' => row_or_date(text),
        _ if first.is_alphabetic() => {
            let length = length_while(text, |c| c.is_alphanumeric() || c == '_');
            let word = text[..length].to_lowercase();
            if word == "rem" && !follows_dot { comment() } else { Ok((Some(Kind::Word(word)), length)) }
        }
        _ => {
            let sign = || SIGNS.iter().find(|&sign| text.starts_with(sign)).map(|sign| (Kind::Sign(sign), sign.len()));
            let (kind, length) = number(text).or_else(sign).ok_or_else(|| match first {
                '“' | '”' | '„' => "strings need straight quotes: \"".to_owned(),
                _ => format!("{first:?} has no meaning here"),
            })?;
            Ok((Some(kind), length))
        }
    }
}

fn string(text: &str) -> Result<(Option<Kind>, usize), String> {
    let mut end = 0;
    while text[end..].starts_with('"') {
        end += 1 + length_while(&text[end + 1..], |c| c != '"' && !is_line_end(c));
        if !text[end..].starts_with('"') {
            return Err("this string is never closed".into());
        }
        end += 1;
    }
    Ok((Some(Kind::Text(text[1..end - 1].replace("\"\"", "\""))), end))
}

fn row_or_date(text: &str) -> Result<(Option<Kind>, usize), String> {
    let end = 1 + length_while(&text[1..], |c| c.is_ascii_digit() || "/-: APMapm".contains(c));
    if text[end..].starts_with('#') {
        return Ok((Some(Kind::Date), end + 1));
    }
    let (kind, length) = number(&text[1..]).ok_or("a number must follow `#`")?;
    Ok((Some(kind), length + 1))
}

fn number(text: &str) -> Option<(Kind, usize)> {
    if let Some(digits) = text.strip_prefix("&H").or_else(|| text.strip_prefix("&h")) {
        let length = length_while(digits, char::is_alphanumeric);
        let value = u32::from_str_radix(&digits[..length], 16).ok()?;
        return Some((Kind::Number(value.into()), 2 + length + usize::from(digits[length..].starts_with('&'))));
    }
    let mut length = length_while(text, |c| c.is_ascii_digit() || c == '.');
    if let Some(exponent) = text[length..].strip_prefix(['e', 'E']) {
        let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        let digits = length_while(unsigned, |c| c.is_ascii_digit());
        length = if digits > 0 { text.len() - unsigned.len() + digits } else { length };
    }
    Some((Kind::Number(text[..length].parse().ok()?), length))
}
