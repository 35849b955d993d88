//! Statements that hold no others.

use super::{Parsed, Parser};
use crate::uft::{
    companions::loads_a_file,
    lexer::Kind,
    syntax::{Chain, Setting, Statement, StatementKind},
};

impl Parser<'_> {
    pub(super) fn statement(&mut self) -> Parsed<Statement> {
        let start = self.range().start;
        let starts_line = self.position == 0 || self.tokens[self.position - 1].kind == Kind::LineEnd;
        let earlier = self.module.layout.statements.len();
        self.open.push(start);
        let kind = self.nested(Self::statement_kind)?;
        self.open.pop();
        if !self.at_statement_end() {
            return Err(self.flaw("expected the end of the statement"));
        }
        let range = self.since(start);
        let setting = Setting {
            end: range.end,
            parent: self.open.last().copied(),
            is_call: matches!(kind, StatementKind::Call(_)),
            is_procedure: matches!(kind, StatementKind::Declaration),
            holds_statements: self.module.layout.statements.len() > earlier,
            starts_line,
            ends_line: self.at_line_end(),
            in_short_if: self.in_short_if,
        };
        self.module.layout.statements.insert(start, setting);
        Ok(Statement { kind, range })
    }

    fn statement_kind(&mut self) -> Parsed<StatementKind> {
        let is_scoped = self.take_any(&["public", "private"]).is_some();
        if is_scoped {
            self.take("default");
        }
        if let Some(kind) = self.block_statement()? {
            return Ok(kind);
        }
        Ok(match self.take_any(&["dim", "redim", "const", "set", "call", "exit", "option", "on"]) {
            Some("redim") if self.take("preserve") => {
                self.list(Self::part)?;
                StatementKind::Unsupported("`ReDim Preserve`")
            }
            Some("dim" | "redim") => StatementKind::Dim(self.list(Self::part)?),
            Some("const") => StatementKind::Const(self.list(|parser| {
                let name = parser.name()?;
                parser.expect("=")?;
                Ok((name, parser.expression()?))
            })?),
            Some("exit") => match self.take_any(&["for", "do", "sub", "function", "property"]) {
                Some(block @ ("for" | "do")) => StatementKind::Exit(block),
                Some(_) => StatementKind::Exit("procedure"),
                None => return Err(self.flaw("expected `For`, `Do`, `Sub` or `Function`")),
            },
            Some("option") => self.expect("explicit").map(|()| StatementKind::Declaration)?,
            // A step that fails ends the run whatever this says, since going on could hide it.
            Some("on") => {
                self.expect("error")?;
                self.take_any(&["resume", "goto"]).ok_or_else(|| self.flaw("expected `Resume Next` or `GoTo 0`"))?;
                self.advance();
                StatementKind::Declaration
            }
            None if is_scoped => StatementKind::Dim(self.list(Self::part)?),
            _ => self.call_or_assignment()?,
        })
    }

    fn call_or_assignment(&mut self) -> Parsed<StatementKind> {
        if !matches!(self.peek(), Kind::Word(_) | Kind::Sign(".")) {
            return Err(self.flaw("expected a statement"));
        }
        let first = self.position;
        let mut chain = self.chain()?;
        if self.take("=") {
            return Ok(StatementKind::Assign(chain, self.expression()?));
        }
        if !self.at_statement_end() {
            self.bare_arguments(&mut chain)?;
        }
        if loads_a_file(&chain) {
            let texts = self.tokens[first..self.position].iter().filter_map(|token| match &token.kind {
                Kind::Text(text) => Some(text.clone()),
                _ => None,
            });
            self.module.layout.paths.extend(texts);
        }
        Ok(StatementKind::Call(chain))
    }

    fn bare_arguments(&mut self, chain: &mut Chain) -> Parsed<()> {
        let Some(method) = chain.parts.last_mut() else { return Ok(()) };
        // In `Set ("a") & "b"` the brackets belong to the first argument.
        if !method.lists.is_empty() {
            if !self.sees(",") && self.operator_level().is_none() {
                return Err(self.flaw("expected `.` or the end of the statement"));
            }
            self.position = self.tokens.partition_point(|token| token.range.start <= method.range.start);
        }
        method.lists = vec![self.arguments()?];
        method.range = self.since(method.range.start);
        Ok(())
    }
}
