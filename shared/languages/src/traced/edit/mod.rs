//! Writes a proposal into Python and feature files.

mod expected;
mod feature_steps;
mod lines;
mod python_steps;
mod rename;
mod sought;
mod spelling;

use std::{cell::OnceCell, collections::HashSet};

use restring_model::{Change, PlacedStep, Record, Span};
use tree_sitter::Node;

use super::{Suite, places::home};
use crate::{
    EditError, Script, SourceFile,
    editing::{apply, origins, reconcile, statements},
    python::{Code, Literal},
    source::file_of,
};

pub(crate) fn edit(script: &Script, suite: &Suite, proposal: &[Change], seen: &[Record]) -> Result<Script, EditError> {
    let editor = Editor { script, suite, seen, proposal, expected_names: OnceCell::new(), handles: OnceCell::new() };
    // A step that no edit of its strings can mend is written anew.
    let mut changes = Vec::new();
    let mut claims = Vec::new();
    for change in proposal {
        let (Some(old), Some(new)) = (change.old_step(), change.new_step()) else {
            changes.push(change.clone());
            continue;
        };
        let mut options = editor.claims(old, new);
        for claim in &mut options {
            editor.pad(claim, old, new);
            editor.retype(claim, old, new);
        }
        if options.is_empty() && !new.action.only_reads() {
            changes.extend([Change::Drop(old.clone()), Change::Insert(new.clone())]);
        } else {
            changes.push(change.clone());
            claims.push((editor.home(old), options));
        }
    }
    let mut edits = editor.line_edits(&changes)?;
    edits.extend(reconcile(script, &claims)?);
    let first = edits.iter().map(|edit| edit.span.clone()).min().unwrap_or_default();
    let edited = script.with_files(apply(script.files(), edits)?);
    edited.map_err(|error| EditError::new(&first, format!("cannot be edited so: {}", error.message())))
}

struct Editor<'a> {
    script: &'a Script,
    suite: &'a Suite,
    seen: &'a [Record],
    proposal: &'a [Change],
    /// Both are gathered once, since that takes a pass over the whole suite.
    expected_names: OnceCell<HashSet<&'a str>>,
    handles: OnceCell<Vec<Span>>,
}

/// The origins of one link, or of a step's argument.
#[derive(Default)]
struct Sources<'a> {
    call: Option<&'a Span>,
    literals: Vec<&'a Span>,
    opener: Option<&'a Span>,
}

impl<'a> Editor<'a> {
    /// Spans were checked against the files before editing began.
    fn file(&self, span: &Span) -> &'a SourceFile {
        file_of(self.script.files(), span).unwrap_or(&self.script.files()[0])
    }

    fn text(&self, span: &Span) -> &'a str {
        &self.file(span).text[span.start..span.end]
    }

    /// None in a feature.
    fn code(&self, span: &Span) -> Option<&'a Code> {
        self.suite.code(self.script.files(), span)
    }

    fn node(&self, span: &Span, kind: &str) -> Option<Node<'a>> {
        self.code(span)?.exactly(span.start..span.end, kind)
    }

    fn value(&self, literal: &Span) -> String {
        match self.code(literal) {
            Some(_) => Literal::parse(self.text(literal)).map(|literal| literal.value()).unwrap_or_default(),
            None => crate::gherkin::value(self.file(literal), literal.start..literal.end),
        }
    }

    fn sources<'s>(&self, step: &'s PlacedStep, link: Option<usize>) -> Sources<'s> {
        let (call, spans) = origins(&step.place, link);
        let is_statement = |span: &&Span| match self.code(span) {
            Some(_) => self.node(span, "string").is_none(),
            None => crate::gherkin::line(self.file(span), span.line) == Some(span.start..span.end),
        };
        let (openers, literals): (Vec<_>, _) = spans.into_iter().partition(is_statement);
        Sources { call, literals, opener: openers.first().copied() }
    }

    fn link_sources<'s>(&self, step: &'s PlacedStep) -> Vec<Sources<'s>> {
        (0..step.step.locator().map_or(0, |locator| locator.0.len()))
            .map(|link| self.sources(step, Some(link)))
            .collect()
    }

    /// The statement that a person would point to for this step.
    fn home<'s>(&self, step: &'s PlacedStep) -> &'s Span {
        let mut sources = self.link_sources(step);
        sources.push(self.sources(step, None));
        let call = sources.iter().rev().find(|source| !source.literals.is_empty()).and_then(|source| source.call);
        home(self.script.files(), self.suite, statements(&step.place), call).unwrap_or(&step.place.statement)
    }
}
