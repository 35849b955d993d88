//! Python's string literals: what one says, and how to say something else in its manner.

/// One string as it is written, with its prefix and quotes.
pub(crate) struct Literal<'a> {
    prefix: &'a str,
    quotes: &'a str,
    inside: &'a str,
}

impl<'a> Literal<'a> {
    /// None for bytes, and for an f-string that has fields.
    pub fn parse(written: &'a str) -> Option<Literal<'a>> {
        let (prefix, rest) = written.split_at(written.find(['"', '\''])?);
        let quotes = ["\"\"\"", "'''", "\"", "'"]
            .into_iter()
            .find(|quotes| rest.starts_with(quotes) && rest.len() >= 2 * quotes.len())?;
        let inside = rest.strip_prefix(quotes)?.strip_suffix(quotes)?;
        let is_text = prefix
            .chars()
            .all(|letter| "rRuU".contains(letter) || "fF".contains(letter) && !inside.contains(['{', '}']));
        is_text.then_some(Literal { prefix, quotes, inside })
    }

    fn is_raw(&self) -> bool {
        self.prefix.contains(['r', 'R'])
    }

    pub fn quote_sign(&self) -> char {
        if self.quotes.starts_with('"') { '"' } else { '\'' }
    }

    pub fn value(&self) -> String {
        let (mut value, mut rest) = (String::new(), self.inside);
        while let Some((before, escape)) = rest.split_once('\\').filter(|_| !self.is_raw()) {
            let code = |skip: usize, digits: usize, radix: u32| {
                let code = u32::from_str_radix(escape.get(skip..skip + digits)?, radix).ok()?;
                Some((char::from_u32(code), skip + digits))
            };
            let (character, length) = match escape.chars().next() {
                Some('x') => code(1, 2, 16),
                Some('u') => code(1, 4, 16),
                Some('U') => code(1, 8, 16),
                Some('0'..='7') => (1..=3).rev().find_map(|digits| code(0, digits, 8)),
                Some('\n') => Some((None, 1)),
                Some(letter) => {
                    "\\'\"nrtabfv".find(letter).map(|at| ("\\'\"\n\r\t\x07\x08\x0c\x0b".chars().nth(at), 1))
                }
                None => None,
            }
            .unwrap_or((Some('\\'), 0));
            value.extend(before.chars().chain(character));
            rest = &escape[length..];
        }
        value + rest
    }

    /// A literal of another value, with the same quotes.
    pub fn rewritten(&self, value: &str) -> String {
        let can_be_raw =
            !value.contains(self.quote_sign()) && !value.ends_with('\\') && !value.contains(char::is_control);
        let is_raw = self.is_raw() && can_be_raw;
        let prefix: String =
            self.prefix.chars().filter(|&letter| "uU".contains(letter) || is_raw && "rR".contains(letter)).collect();
        let inside = if is_raw { value.into() } else { escaped(value, self.quote_sign()) };
        format!("{prefix}{0}{inside}{0}", self.quotes)
    }
}

pub(crate) fn quote(value: &str, sign: char) -> String {
    format!("{sign}{}{sign}", escaped(value, sign))
}

fn escaped(value: &str, sign: char) -> String {
    let spell = |character: char| match character {
        '\n' | '\r' | '\t' | '\\' => character.escape_default().to_string(),
        _ if character == sign => format!("\\{sign}"),
        _ if character.is_control() || character == '\u{feff}' => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    value.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use proptest::{prelude::*, strategy::ValueTree, test_runner::TestRunner};

    use super::*;

    #[test]
    fn python_reads_any_name_as_it_was_written() {
        let (names, mut runner) = ("([\"'\\\\\n\r\t\u{0}\u{1b}\u{2028}{}#]|\\PC){0,6}", TestRunner::deterministic());
        let mut program = String::new();
        for manner in ["'a'", "\"a\"", "r'a'", "'''a'''", "R\"\"\"a\"\"\"", "f'a'", "u'a'"].repeat(60) {
            let name = names.new_tree(&mut runner).unwrap().current();
            let written = Literal::parse(manner).unwrap().rewritten(&name);
            assert_eq!(Literal::parse(&written).unwrap().value(), name);
            program += &format!("assert list({written}.encode()) == {:?}\n", name.as_bytes());
        }
        assert!(Command::new("/usr/bin/python3").args(["-c", &program]).status().unwrap().success());
    }
}
