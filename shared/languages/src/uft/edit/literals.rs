//! Changes a link or an argument by editing the literals that its strings came from.

use restring_model::{Action, Expected, Link, Pattern, Span, Term, Value};

use super::Editor;
use crate::{
    editing::{TextEdit, refit},
    uft::{
        data_table::{read_cell, write_cell},
        program::Content,
        repository::write_value,
        vocabulary::{Family, argument, caption_key, term},
        writer::inside_quotes,
    },
};

impl Editor<'_> {
    /// The edits that turn one link into another of its class. `literals` lose those that are edited.
    pub(super) fn relabel(
        &self,
        old: &Link,
        new: &Link,
        family: Family,
        literals: &mut Vec<&Span>,
    ) -> Option<Vec<TextEdit>> {
        if old.class != new.class || old.terms.len() != new.terms.len() {
            return None;
        }
        let written = literals.iter().filter_map(|literal| Some(self.read(literal).split_once(":=")?.0.to_owned()));
        // A description object's keys, and a repository's, stand apart from their values.
        let keys: Vec<Option<String>> =
            written.map(Some).chain([None, Some(caption_key(old.class, family).into())]).collect();
        let changed = old.terms.iter().zip(&new.terms).filter(|(old, new)| old != new);
        let edits = changed.map(|(from, to)| {
            let in_repository = literals
                .iter()
                .enumerate()
                .find_map(|(position, literal)| Some((position, self.edit_setting(literal, [from, to], old, family)?)));
            if let Some((position, edit)) = in_repository {
                literals.remove(position);
                return Some(edit);
            }
            keys.iter().find_map(|key| {
                let spell = |term| argument(term, key.as_deref(), old.class, family);
                let before = spell(from).filter(|text| key.as_ref().is_none_or(|key| text.starts_with(key)))?;
                self.edit_text(&before, &spell(to)?, literals)
            })
        });
        edits.collect()
    }

    /// The edit that turns one action into another that differs in its text alone.
    pub(super) fn reword(&self, old: &Action, new: &Action, literals: &mut Vec<&Span>) -> Option<TextEdit> {
        use Action::*;
        match (old, new) {
            (SelectItem(old), SelectItem(new))
            | (Expand(old), Expand(new))
            | (Collapse(old), Collapse(new))
            | (Set(old), Set(new))
            | (Type(old), Type(new))
            | (Key(old), Key(new)) => self.edit_text(old, new, literals),
            (Check(from, Expected::Value(Value::Text(old))), Check(to, Expected::Value(Value::Text(new))))
                if from == to =>
            {
                self.edit_text(old, new, literals)
            }
            _ => None,
        }
    }

    /// Edits the one literal, among those that a text was pieced from, that holds all of the change.
    pub(super) fn edit_text(&self, old: &str, new: &str, literals: &mut Vec<&Span>) -> Option<TextEdit> {
        let (position, edit) = literals.iter().enumerate().rev().find_map(|(position, &literal)| {
            let piece = refit(&self.read(literal), old, new)?;
            let written = match &self.program.contents[self.position(literal)] {
                Content::Code(_) => inside_quotes(piece),
                Content::Table(_) => write_cell(piece, self.text(literal)),
                Content::Repository(_) => return None,
            };
            Some((position, TextEdit::new(literal.clone(), written)))
        })?;
        literals.remove(position);
        Some(edit)
    }

    fn edit_setting(&self, literal: &Span, [from, to]: [&Term; 2], link: &Link, family: Family) -> Option<TextEdit> {
        let Content::Repository(repository) = &self.program.contents[self.position(literal)] else { return None };
        let setting = repository.setting_at(literal.start)?;
        let reads_as = |value: &str, wanted: &Term| {
            let pattern = if setting.is_pattern { value.into() } else { Pattern::escape(value) };
            term(&format!("{}:={pattern}", setting.key), link.class, family)
                .is_ok_and(|read| read.as_ref() == Some(wanted))
        };
        let value = match to {
            Term::Plain(name) if setting.is_pattern => Pattern::escape(name),
            Term::Plain(name) => name.clone(),
            Term::Matches(_, pattern) => pattern.as_str().into(),
            Term::Index(index) => index.to_string(),
        };
        let is_sound = reads_as(&setting.value, from) && reads_as(&value, to) && !value.is_empty();
        Some(TextEdit::new(literal.clone(), write_value(&value, self.text(literal)).filter(|_| is_sound)?))
    }

    pub(super) fn is_in_repository(&self, literal: &Span) -> bool {
        matches!(self.program.contents[self.position(literal)], Content::Repository(_))
    }

    fn read(&self, literal: &Span) -> String {
        match self.program.contents[self.position(literal)] {
            Content::Table(_) => read_cell(self.text(literal)),
            _ => self.text(literal).replace("\"\"", "\""),
        }
    }
}
