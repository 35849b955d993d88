//! Statements that hold others.

use std::ops::Range;

use super::{Parsed, Parser};
use crate::{
    error::Flaw,
    uft::{
        lexer::Kind,
        syntax::{Block, Condition, Procedure, StatementKind},
    },
};

const OPENERS: [&str; 9] = ["if", "select", "for", "do", "while", "with", "sub", "function", "class"];
const CLOSERS: [&str; 7] = ["end", "else", "elseif", "next", "loop", "wend", "case"];

impl Parser<'_> {
    /// The statements up to a word that closes a block, or up to the line's end in a one-line `If`.
    pub(super) fn block(&mut self) -> Parsed<Block> {
        let mut block = Vec::new();
        loop {
            while self.sees(":") || (*self.peek() == Kind::LineEnd && !self.in_short_if) {
                self.advance();
            }
            if self.at_line_end() || self.sees_any(&CLOSERS).is_some() {
                return Ok(block);
            }
            block.push(self.statement()?);
        }
    }

    pub(super) fn block_statement(&mut self) -> Parsed<Option<StatementKind>> {
        let opener = self.range();
        let accessor = |kind: &Kind| matches!(kind, Kind::Word(word) if ["get", "let", "set"].contains(&word.as_str()));
        if self.sees("property") && accessor(&self.tokens[self.position + 1].kind) {
            self.position += 2;
            self.procedure()?;
            return self.close(&opener, "End Property").map(|()| Some(StatementKind::Declaration));
        }
        let Some(word) = self.take_any(&OPENERS) else { return Ok(None) };
        let (kind, closer) = match word {
            "if" => return self.branches(&opener).map(Some),
            "do" => {
                let (before, body) = (self.condition()?, self.block()?);
                self.close(&opener, "Loop")?;
                return Ok(Some(StatementKind::Loop { before, body, after: self.condition()? }));
            }
            "select" => (self.cases()?, "End Select"),
            "for" => (self.counted_loop()?, "Next"),
            "while" => {
                let before = Some(Condition { test: self.expression()?, goes_on: true });
                (StatementKind::Loop { before, body: self.block()?, after: None }, "Wend")
            }
            "with" => (StatementKind::With(self.expression()?, self.block()?), "End With"),
            "class" => {
                self.name()?;
                let outside = std::mem::take(&mut self.module.procedures);
                self.block()?;
                self.module.procedures = outside;
                (StatementKind::Declaration, "End Class")
            }
            _ => {
                let (name, procedure) = self.procedure()?;
                self.module.procedures.insert(name, procedure);
                (StatementKind::Declaration, if word == "sub" { "End Sub" } else { "End Function" })
            }
        };
        self.close(&opener, closer)?;
        Ok(Some(kind))
    }

    fn close(&mut self, opener: &Range<usize>, closer: &str) -> Parsed<()> {
        for word in closer.split(' ') {
            if *self.peek() == Kind::End {
                return Err(Flaw::new(opener.clone(), format!("this has no `{closer}`")));
            }
            if !self.sees(&word.to_lowercase()) {
                return Err(self.flaw(format!("expected `{closer}`, to close the `{}`", &self.text[opener.clone()])));
            }
            self.advance();
        }
        Ok(())
    }

    fn branches(&mut self, opener: &Range<usize>) -> Parsed<StatementKind> {
        let mut branches = Vec::new();
        let was_short = self.in_short_if;
        while branches.is_empty() || self.take("elseif") {
            let test = self.expression()?;
            self.expect("then")?;
            self.in_short_if |= branches.is_empty() && !self.at_line_end();
            branches.push((test, self.block()?));
        }
        let otherwise = if self.take("else") { self.block()? } else { Vec::new() };
        let is_short = std::mem::replace(&mut self.in_short_if, was_short);
        if !is_short || (self.sees("end") && self.tokens[self.position + 1].kind == Kind::Word("if".into())) {
            self.close(opener, "End If")?;
        }
        Ok(StatementKind::If(branches, otherwise))
    }

    fn cases(&mut self) -> Parsed<StatementKind> {
        self.expect("case")?;
        let (subject, mut cases, mut otherwise) = (self.expression()?, Vec::new(), Vec::new());
        if let Some(stray) = self.block()?.first() {
            return Err(Flaw::new(stray.range.clone(), "expected `Case`"));
        }
        while self.take("case") {
            match self.take("else") {
                true => otherwise = self.block()?,
                false => cases.push((self.list(Self::expression)?, self.block()?)),
            }
        }
        Ok(StatementKind::Select(subject, cases, otherwise))
    }

    fn counted_loop(&mut self) -> Parsed<StatementKind> {
        let is_each = self.take("each");
        let variable = self.name()?;
        self.expect(if is_each { "in" } else { "=" })?;
        let from = self.expression()?;
        if is_each {
            return Ok(StatementKind::ForEach(variable, from, self.block()?));
        }
        self.expect("to")?;
        let to = self.expression()?;
        let step = self.take("step").then(|| self.expression()).transpose()?;
        Ok(StatementKind::For { variable, from, to, step, body: self.block()? })
    }

    fn condition(&mut self) -> Parsed<Option<Condition>> {
        let Some(word) = self.take_any(&["while", "until"]) else { return Ok(None) };
        Ok(Some(Condition { test: self.expression()?, goes_on: word == "while" }))
    }

    fn procedure(&mut self) -> Parsed<(String, Procedure)> {
        let (name, mut parameters) = (self.name()?, Vec::new());
        if self.take("(") && !self.take(")") {
            parameters = self.list(|parser| {
                let by_reference = parser.take_any(&["byval", "byref"]) != Some("byval");
                Ok((parser.part()?.name, by_reference))
            })?;
            self.expect(")")?;
        }
        Ok((name, Procedure { parameters, body: self.block()? }))
    }
}
