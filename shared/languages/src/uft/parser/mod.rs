//! Parses all of VBScript, so that what the interpreter lacks is an error only where it is reached.

mod blocks;
mod expressions;
mod statements;

use std::ops::Range;

use super::{
    lexer::{Kind, Token, tokens},
    syntax::Module,
};
use crate::error::Flaw;

const MAX_NESTING: usize = 64;

type Parsed<T> = Result<T, Flaw>;

pub(super) fn parse(text: &str) -> Parsed<Module> {
    let tokens = tokens(text)?;
    let mut parser = Parser {
        text,
        tokens,
        position: 0,
        nesting: 0,
        open: Vec::new(),
        in_short_if: false,
        module: Module::default(),
    };
    parser.module.body = parser.block()?;
    match parser.peek() {
        Kind::End => Ok(parser.module),
        _ => Err(parser.flaw("this closes a block that is not open")),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    position: usize,
    nesting: usize,
    /// Where each unfinished statement starts.
    open: Vec<usize>,
    in_short_if: bool,
    module: Module,
}

impl Parser<'_> {
    fn peek(&self) -> &Kind {
        &self.tokens[self.position].kind
    }

    fn range(&self) -> Range<usize> {
        self.tokens[self.position].range.clone()
    }

    /// From an offset to the end of the last token that was taken.
    fn since(&self, start: usize) -> Range<usize> {
        start..self.position.checked_sub(1).map_or(start, |last| self.tokens[last].range.end.max(start))
    }

    fn advance(&mut self) {
        self.position = (self.position + 1).min(self.tokens.len() - 1);
    }

    fn sees(&self, text: &str) -> bool {
        match self.peek() {
            Kind::Word(word) => word == text,
            Kind::Sign(sign) => *sign == text,
            _ => false,
        }
    }

    fn sees_any(&self, texts: &[&'static str]) -> Option<&'static str> {
        texts.iter().copied().find(|text| self.sees(text))
    }

    fn take_any(&mut self, texts: &[&'static str]) -> Option<&'static str> {
        self.sees_any(texts).inspect(|_| self.advance())
    }

    fn take(&mut self, text: &'static str) -> bool {
        self.take_any(&[text]).is_some()
    }

    fn expect(&mut self, text: &'static str) -> Parsed<()> {
        if self.take(text) { Ok(()) } else { Err(self.flaw(format!("expected `{text}`"))) }
    }

    fn name(&mut self) -> Parsed<String> {
        let Kind::Word(word) = self.peek().clone() else { return Err(self.flaw("expected a name")) };
        self.advance();
        Ok(word)
    }

    fn at_line_end(&self) -> bool {
        matches!(self.peek(), Kind::LineEnd | Kind::End)
    }

    fn at_statement_end(&self) -> bool {
        self.at_line_end() || self.sees_any(&[":", "else", "elseif", "end"]).is_some()
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.flaw(format!("this is nested more than {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn flaw(&self, message: impl ToString) -> Flaw {
        Flaw::new(self.range(), message)
    }
}
