//! The ways to turn one step into another, from the smallest edit to the most local.

use restring_model::{Link, PlacedStep, Span, Step, Target};

use super::Editor;
use crate::{
    editing::{Claim, Pairing, TextEdit, align, origins},
    uft::{
        vocabulary::{Family, class_named},
        writer::Style,
    },
};

fn links(step: &Step) -> &[Link] {
    step.locator().map_or(&[], |locator| &locator.0)
}

/// Holds a call where it is by its first letter, so that the literals inside it stay free.
fn head(call: &Span) -> Span {
    Span { end: call.start + 1, ..call.clone() }
}

fn hold(claim: &mut Claim, old: &PlacedStep, link: Option<usize>) {
    let (call, literals) = origins(&old.place, link);
    claim.holds.extend(call.map(head).into_iter().chain(literals.into_iter().cloned()));
}

impl Editor<'_> {
    pub(super) fn claims(&self, old: &PlacedStep, new: &Step, statements_only: bool) -> Vec<Claim> {
        if old.step == *new {
            let mut claim = Claim::default();
            (0..links(new).len().max(1)).map(Some).chain([None]).for_each(|link| hold(&mut claim, old, link));
            return vec![claim];
        }
        let mut claims = Vec::new();
        if !statements_only {
            claims.extend([
                self.by_links(old, new, true),
                self.by_links(old, new, false),
                self.by_chain(old, new, true),
            ]);
        }
        claims.push(self.by_chain(old, new, false));
        claims.into_iter().flatten().collect()
    }

    /// Edits each link where it is written, or where its strings are if `by_literals`.
    fn by_links(&self, old: &PlacedStep, new: &Step, by_literals: bool) -> Option<Claim> {
        let mut claim = self.method_claim(old, new, by_literals)?;
        let (from, to, style) = (links(&old.step), links(new), self.style(old));
        match (&old.step.target, &new.target) {
            (Target::Widget(_), Target::Widget(_)) => {}
            (Target::File(from), Target::File(to)) if by_literals && from != to => {
                claim.edits.push(self.edit_text(from, to, &mut origins(&old.place, Some(0)).1)?);
            }
            (from, to) => (from == to).then(|| hold(&mut claim, old, Some(0)))?,
        }
        let (mut added, mut is_described) = (String::new(), false);
        for pairing in align(from, to) {
            let (position, wanted) = match pairing {
                Pairing::Added(link) => {
                    added += &(style.link(&to[link]) + ".");
                    is_described = true;
                    continue;
                }
                Pairing::Removed(position) => {
                    let call = origins(&old.place, Some(position)).0?;
                    let dot = self.file(call).text[..call.start]
                        .rfind('.')
                        .filter(|&dot| Some(dot) >= self.chain_start(call))?;
                    claim.edits.push(TextEdit::new(self.beside(call, dot..call.end), ""));
                    is_described = true;
                    continue;
                }
                Pairing::Same(position) => (position, &from[position]),
                Pairing::Changed(position, link) => (position, &to[link]),
            };
            let (call, mut literals) = origins(&old.place, Some(position));
            // A logical name means something only below its parent in the repository.
            let is_orphan = is_described && literals.iter().any(|literal| self.is_in_repository(literal));
            let family = call.and_then(|call| self.family(call)).unwrap_or(Family::Core);
            let in_place = !is_orphan && (by_literals || *wanted == from[position]);
            match in_place.then(|| self.relabel(&from[position], wanted, family, &mut literals)).flatten() {
                Some(edits) => {
                    claim.edits.extend(edits);
                    claim.holds.extend(literals.into_iter().cloned());
                    match added.is_empty() {
                        true => claim.holds.extend(call.map(head)),
                        false => claim.edits.push(TextEdit::new(Span { end: call?.start, ..call?.clone() }, &added)),
                    }
                }
                None => {
                    claim.edits.push(TextEdit::new(call?.clone(), format!("{added}{}", style.link(wanted))));
                    is_described = true;
                }
            }
            added.clear();
        }
        added.is_empty().then_some(claim)
    }

    /// Writes the statement's chain anew, after the text of the links that stay if `keeps_start`.
    fn by_chain(&self, old: &PlacedStep, new: &Step, keeps_start: bool) -> Option<Claim> {
        let (method, style) = (origins(&old.place, None).0?, self.style(old));
        let (start, kept) =
            self.shared_start(old, new).filter(|_| keeps_start).unwrap_or((self.chain_start(method)?, 0));
        let objects = style.objects(&new.target, kept);
        // The method's argument may name the last links, as a menu's path does.
        let names_links = (0..links(&old.step).len()).any(|link| origins(&old.place, Some(link)).0.is_none());
        let mut claim = Claim::default();
        if old.step.action == new.action && !names_links {
            claim.edits.push(TextEdit::new(self.beside(method, start..method.start), objects));
            claim.holds.extend(origins(&old.place, None).1.into_iter().cloned());
        } else {
            let text = objects + &self.method_style(method, style).method(&new.action);
            claim.edits.push(TextEdit::new(self.beside(method, start..method.end), text));
        }
        (0..kept).for_each(|link| hold(&mut claim, old, Some(link)));
        Some(claim)
    }

    fn method_claim(&self, old: &PlacedStep, new: &Step, by_literals: bool) -> Option<Claim> {
        let (method, mut literals) = origins(&old.place, None);
        let (method, mut claim) = (method?, Claim::default());
        let reworded = match old.step.action == new.action {
            true => Some(None),
            false => by_literals.then(|| self.reword(&old.step.action, &new.action, &mut literals)).flatten().map(Some),
        };
        match reworded {
            Some(edit) => {
                claim.edits.extend(edit);
                claim.holds.extend([head(method)].into_iter().chain(literals.into_iter().cloned()));
            }
            None => {
                let text = self.method_style(method, self.style(old)).method(&new.action);
                claim.edits.push(TextEdit::new(method.clone(), text));
            }
        }
        Some(claim)
    }

    /// Where, in an old step's own chain, the links end that a new step starts with too; and how many those are.
    pub(super) fn shared_start(&self, old: &PlacedStep, new: &Step) -> Option<(usize, usize)> {
        let method = origins(&old.place, None).0?;
        let (from, start) = (links(&old.step), self.chain_start(method)?);
        let shared = from.iter().zip(links(new)).take_while(|(from, to)| from == to).count();
        (1..=shared).rev().find_map(|kept| {
            let written = (0..kept).all(|link| origins(&old.place, Some(link)).0.is_some());
            let next = if kept == from.len() { method } else { origins(&old.place, Some(kept)).0? };
            (written && next.file == method.file && self.chain_start(next) == Some(start)).then_some((next.start, kept))
        })
    }

    fn family(&self, call: &Span) -> Option<Family> {
        class_named(self.text(call).split('(').next()?.trim()).map(|(_, family)| family)
    }

    pub(super) fn style(&self, step: &PlacedStep) -> Style {
        let sites = (0..links(&step.step).len()).map(|link| origins(&step.place, Some(link)));
        let family = sites.clone().filter_map(|(call, _)| self.family(call?)).find(|&family| family != Family::Core);
        let mut literals = sites.flat_map(|(_, literals)| literals);
        let describes = literals
            .any(|literal| self.is_in_repository(literal) || family.is_some() && self.text(literal).contains(":="));
        Style { family: family.unwrap_or_default(), describes, brackets: false }
    }

    fn method_style(&self, method: &Span, style: Style) -> Style {
        let text = self.text(method);
        Style {
            brackets: text.trim_start_matches(char::is_alphanumeric).starts_with('(') && text.ends_with(')'),
            ..style
        }
    }
}
