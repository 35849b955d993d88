//! Operators, values and chains.

use super::{Parsed, Parser};
use crate::uft::{
    lexer::Kind,
    syntax::{Chain, Expression, ExpressionKind, Part},
};

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["xor", "eqv", "imp"],
    &["or"],
    &["and"],
    &["=", "<>", "><", "<=", "=<", ">=", "=>", "<", ">", "is"],
    &["&"],
    &["+", "-"],
    &["mod"],
    &["\\"],
    &["*", "/"],
    &["^"],
];
const COMPARISON: usize = 3;
const POWER: usize = 9;
const RESERVED: [&str; 9] = ["then", "else", "elseif", "end", "if", "and", "or", "to", "next"];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.nested(|parser| parser.operation(0))
    }

    pub(super) fn operator_level(&self) -> Option<usize> {
        OPERATORS.iter().position(|operators| self.sees_any(operators).is_some())
    }

    fn operation(&mut self, loosest: usize) -> Parsed<Expression> {
        let start = self.range().start;
        let mut left = self.operand()?;
        while let Some(level) = self.operator_level().filter(|&level| level >= loosest) {
            let mut rest = Vec::new();
            while let Some(operator) = self.take_any(OPERATORS[level]) {
                rest.push((operator, self.nested(|parser| parser.operation(level + 1))?));
            }
            left = Expression { kind: ExpressionKind::Binary(Box::new(left), rest), range: self.since(start) };
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Expression> {
        let start = self.range().start;
        let kind = if let Some(operator) = self.take_any(&["not", "-", "+"]) {
            let level = if operator == "not" { COMPARISON } else { POWER };
            ExpressionKind::Unary(operator, Box::new(self.nested(|parser| parser.operation(level))?))
        } else if self.take("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            if !self.sees(".") {
                return Ok(inner);
            }
            self.chain()?;
            ExpressionKind::Unsupported("a member of a bracketed value")
        } else if self.take("new") {
            self.chain()?;
            ExpressionKind::Unsupported("`New`")
        } else if self.sees(".") || (matches!(self.peek(), Kind::Word(_)) && self.sees_any(&RESERVED).is_none()) {
            ExpressionKind::Chain(self.chain()?)
        } else {
            let kind = match self.peek() {
                Kind::Text(text) => ExpressionKind::Text(text.clone()),
                Kind::Number(number) => ExpressionKind::Number(*number),
                Kind::Date => ExpressionKind::Unsupported("a date"),
                _ => return Err(self.flaw("expected a value")),
            };
            self.advance();
            kind
        };
        Ok(Expression { kind, range: self.since(start) })
    }

    pub(super) fn chain(&mut self) -> Parsed<Chain> {
        let start = self.range().start;
        let mut chain = Chain { in_with: self.take("."), parts: Vec::with_capacity(1) };
        loop {
            let part = self.part()?;
            self.module.layout.chain_starts.insert(part.range.start, start);
            // In `Print .Name` the dot starts an argument.
            let gap = &self.text[part.range.end..self.range().start];
            let starts_argument = part.lists.is_empty() && !gap.is_empty() && !gap.contains('_');
            chain.parts.push(part);
            if starts_argument || !self.take(".") {
                return Ok(chain);
            }
        }
    }

    pub(super) fn part(&mut self) -> Parsed<Part> {
        let start = self.range().start;
        let (name, mut lists) = (self.name()?, Vec::new());
        while self.take("(") {
            lists.push(if self.sees(")") { Vec::new() } else { self.arguments()? });
            self.expect(")")?;
        }
        Ok(Part { name, lists, range: self.since(start) })
    }

    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expression>> {
        self.list(|parser| match parser.sees(",") || parser.sees(")") {
            true => Ok(Expression { kind: ExpressionKind::Omitted, range: parser.range() }),
            false => parser.expression(),
        })
    }
}
