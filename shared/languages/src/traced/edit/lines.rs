//! Adds and removes whole statements, and whole steps of a feature.

use std::collections::BTreeSet;

use restring_model::{Change, PlacedStep, Span, Step};

use super::Editor;
use crate::{
    EditError,
    editing::{Anchor, Flow, Side, TextEdit, insert_lines, remove_lines, statements},
    gherkin,
    python::descendants,
};

impl Editor<'_> {
    pub(super) fn line_edits(&self, changes: &[Change]) -> Result<Vec<TextEdit>, EditError> {
        let flow = Flow::new(changes, None);
        let old_steps = || changes.iter().filter_map(Change::old_step);
        let insertions = |at_home: bool| {
            let write = |anchor: &Anchor, beside: &PlacedStep, steps: &[&Step]| {
                let is_first = old_steps().next().is_some_and(|first| std::ptr::eq(first, beside));
                let suits =
                    !at_home || (anchor.statement == *self.home(beside) && (anchor.side == Side::After || is_first));
                suits.then(|| self.lines(anchor, beside, steps)).flatten()
            };
            flow.insertions(|statement| self.blocks(statement), write)
        };
        let mut edits = Vec::new();
        for (mut anchor, lines) in insertions(true).or_else(|_| insertions(false))? {
            // A step starts where its first menu is opened.
            let step = old_steps().find(|step| anchor.side == Side::Before && *self.home(step) == anchor.statement);
            let opener = step.and_then(|step| self.link_sources(step).into_iter().find_map(|source| source.opener));
            anchor.statement = opener.cloned().unwrap_or(anchor.statement);
            edits.push(insert_lines(self.file(&anchor.statement), &anchor, &lines, '#'));
        }

        let dropped: Vec<&PlacedStep> =
            changes.iter().filter(|change| change.new_step().is_none()).filter_map(Change::old_step).collect();
        let mut removals: BTreeSet<Span> = BTreeSet::new();
        removals.extend(
            flow.removals(|statement| dropped.iter().any(|step| self.can_remove(step, statement)))?
                .into_iter()
                .cloned(),
        );
        let kept = changes.iter().filter(|change| change.new_step().is_some()).filter_map(Change::old_step);
        let needed: BTreeSet<&Span> =
            kept.flat_map(|step| step.place.origins.iter().map(|origin| &origin.span)).collect();
        for source in dropped.iter().flat_map(|step| self.link_sources(step)) {
            if let Some(opener) = source.opener.filter(|opener| needed.contains(opener) || !self.stands_alone(opener)) {
                return Err(EditError::new(opener, "does more than the step that must go"));
            }
            removals.extend(source.opener.cloned());
        }
        for call in dropped.iter().flat_map(|step| self.link_sources(step)).rev().filter_map(|source| source.call) {
            removals.extend(self.unused_assignment(call, &removals));
        }
        edits.extend(removals.iter().map(|statement| remove_lines(self.file(statement), statement, true)));
        Ok(edits)
    }

    fn lines(&self, anchor: &Anchor, beside: &PlacedStep, steps: &[&Step]) -> Option<Vec<String>> {
        let (statement, text) = (&anchor.statement, self.text(&anchor.statement));
        // Nothing runs after a `return`, and a step in a condition runs before the block that follows it.
        let is_simple = self.code(statement).is_none()
            || self.node(statement, "expression_statement").is_some()
            || text.starts_with("assert");
        let goes_on = is_simple || !statements(&beside.place).any(|running| running == statement);
        (self.stands_alone(statement) && (anchor.side == Side::Before || goes_on)).then_some(())?;
        let manner = self.code(statement).map(|_| self.manner(statement, beside));
        let spell = |step: &&Step| match &manner {
            Some(manner) => self.python_lines(step, manner),
            None => self.feature_lines(step, statement),
        };
        Some(steps.iter().map(spell).collect::<Option<Vec<_>>>()?.concat())
    }

    fn blocks(&self, statement: &Span) -> Vec<Span> {
        let around =
            self.code(statement).into_iter().flat_map(|code| code.statements(statement.start..statement.end).skip(1));
        around
            .take_while(|block| !block.kind().contains("definition"))
            .map(|block| self.file(statement).span(block.byte_range()))
            .collect()
    }

    /// Whether a statement has its lines to itself.
    fn stands_alone(&self, statement: &Span) -> bool {
        let file = self.file(statement);
        let before = &file.text[file.line_around(statement.start).start..statement.start];
        let after = file.text[statement.end..file.line_around(statement.end).end.max(statement.end)].trim();
        let is_attached = self.code(statement).is_none() && gherkin::has_attachment(file, statement.line);
        before.trim().is_empty() && (after.is_empty() || after.starts_with('#')) && !is_attached
    }

    /// Whether removing this statement of a step removes no assertion with it.
    fn can_remove(&self, step: &PlacedStep, statement: &Span) -> bool {
        let mut inner = statements(&step.place).skip_while(|&running| running != statement).skip(1);
        let asserts_afterwards = inner.any(|running| {
            let scope = self.code(running).map(|code| code.scope(running.start..running.end));
            scope.is_some_and(|scope| self.file(running).text[running.start..scope.end_byte()].contains("assert"))
        });
        let is_action = self.code(statement).is_none() || self.node(statement, "expression_statement").is_some();
        statement == self.home(step)
            && is_action
            && self.stands_alone(statement)
            && !asserts_afterwards
            && !step.step.action.only_reads()
    }

    /// The statement that keeps a look-up in a variable, if only statements that are removed use that.
    fn unused_assignment(&self, call: &Span, removals: &BTreeSet<Span>) -> Option<Span> {
        let (file, code) = (self.file(call), self.code(call)?);
        let assignment = self.node(call, "call")?.parent().filter(|parent| parent.kind() == "assignment")?;
        let variable = assignment.child_by_field_name("left").filter(|left| left.kind() == "identifier")?;
        let name = &file.text[variable.byte_range()];
        let mut uses = descendants(code.scope(variable.byte_range()))
            .filter(|node| *node != variable && &file.text[node.byte_range()] == name);
        let is_removed = |start: usize| {
            removals.iter().any(|span| span.file == call.file && (span.start..span.end).contains(&start))
        };
        Some(file.span(assignment.byte_range()))
            .filter(|statement| uses.all(|node| is_removed(node.start_byte())) && self.stands_alone(statement))
    }
}
