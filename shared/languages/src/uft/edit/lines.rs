//! Adds and removes whole statements.

use restring_model::{PlacedStep, Span, Step};

use super::Editor;
use crate::{
    EditError,
    editing::{Anchor, Flow, Side, TextEdit, insert_lines, origins, remove_lines},
};

impl Editor<'_> {
    pub(super) fn line_edits(&self, flow: &Flow<'_>, in_full: bool) -> Result<Vec<TextEdit>, EditError> {
        let removals = flow.removals(|statement| self.setting(statement).is_some_and(|setting| setting.is_call))?;
        let write = |anchor: &Anchor, beside: &PlacedStep, steps: &[&Step]| {
            let setting = self.setting(&anchor.statement)?;
            // A step in a condition runs before the block that the statement goes on to.
            let runs_block =
                setting.holds_statements && anchor.statement == beside.place.statement && anchor.side == Side::After;
            (!runs_block).then(|| steps.iter().map(|step| self.spell(step, anchor, beside, in_full)).collect())
        };
        let insertions = flow.insertions(|statement| self.blocks(statement), write)?;
        let insert = |(anchor, lines): (Anchor, Vec<String>)| {
            // What followed a statement that goes may go with it.
            let side = if removals.contains(&anchor.statement) { Side::Before } else { anchor.side };
            self.insert(&Anchor { side, ..anchor }, &lines)
        };
        let inserted: Vec<TextEdit> = insertions.into_iter().map(insert).collect();
        Ok(inserted.into_iter().chain(removals.into_iter().map(|statement| self.remove(statement))).collect())
    }

    fn blocks(&self, statement: &Span) -> Vec<Span> {
        let parent = |inner: &Span| {
            let start = self.setting(inner)?.parent?;
            let setting = self.layout(inner)?.statements.get(&start).filter(|setting| !setting.is_procedure)?;
            Some(self.beside(inner, start..setting.end))
        };
        std::iter::successors(parent(statement), parent).collect()
    }

    /// A step in its neighbour's style, and with its neighbour's own words for the links that they share.
    fn spell(&self, step: &Step, anchor: &Anchor, beside: &PlacedStep, in_full: bool) -> String {
        let style = self.style(beside);
        let borrowed = || {
            let method =
                origins(&beside.place, None).0.filter(|_| !in_full && anchor.statement == beside.place.statement)?;
            let (end, kept) = self.shared_start(beside, step)?;
            let start = &self.file(method).text[self.chain_start(method)?..end];
            let shared = step.locator().map_or(&[][..], |chain| &chain.0[..kept]);
            let is_renamed = self
                .new_steps
                .get(&std::ptr::from_ref(beside))
                .is_some_and(|new| new.and_then(Step::locator).is_none_or(|new| !new.0.starts_with(shared)));
            (!is_renamed && !start.contains(['\n', '\r']))
                .then(|| format!("{start}{}", style.objects(&step.target, kept)))
        };
        borrowed().map_or_else(|| style.step(step), |objects| objects + &style.method(&step.action))
    }

    fn insert(&self, anchor: &Anchor, lines: &[String]) -> TextEdit {
        let (statement, setting) = (&anchor.statement, self.setting(&anchor.statement).cloned().unwrap_or_default());
        let at = |offset: usize| self.beside(statement, offset..offset);
        match anchor.side {
            Side::After if !setting.ends_line || setting.in_short_if => {
                TextEdit::new(at(statement.end), format!(" : {}", lines.join(" : ")))
            }
            Side::Before if !setting.starts_line => {
                TextEdit::new(at(statement.start), format!("{} : ", lines.join(" : ")))
            }
            _ => insert_lines(self.file(statement), anchor, lines, '\''),
        }
    }

    fn remove(&self, statement: &Span) -> TextEdit {
        let (file, setting) = (self.file(statement), self.setting(statement).cloned().unwrap_or_default());
        let after = file.text[statement.end..].trim_start_matches([' ', '\t']);
        if setting.starts_line && setting.ends_line {
            return remove_lines(file, statement, !after.starts_with("@@"));
        }
        // The colon before a line's last statement may be claimed by the statement before it, so it stays.
        let rest = after.strip_prefix(':').map(|rest| rest.trim_start_matches([' ', '\t']));
        TextEdit::new(file.span(statement.start..rest.map_or(statement.end, |rest| file.text.len() - rest.len())), "")
    }
}
