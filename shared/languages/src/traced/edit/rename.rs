//! Turns one step into another by editing its literals, or else its look-up.

use restring_model::{Action, Class, Link, Pattern, PlacedStep, Span, Step, Term, tidy};

use super::{Editor, Sources, python_steps::LOOK_UPS, sought::Sought};
use crate::{
    editing::{Claim, Pairing, TextEdit, align, refit},
    gherkin,
    python::Literal,
    traced::roles::{name_of, role_named},
};

impl Editor<'_> {
    /// Empty if the step must be written anew.
    pub(super) fn claims(&self, old: &PlacedStep, new: &Step) -> Vec<Claim> {
        if old.step == *new {
            let sources = self.link_sources(old).into_iter().chain([self.sources(old, None)]);
            return vec![Claim {
                edits: Vec::new(),
                holds: sources.flat_map(|source| source.literals).cloned().collect(),
            }];
        }
        [self.by_literals(old, new), self.by_look_up(old, new)].into_iter().flatten().collect()
    }

    fn by_literals(&self, old: &PlacedStep, new: &Step) -> Option<Claim> {
        let (from, to) = (&old.step.locator()?.0, &new.locator()?.0);
        let (sources, sought, argument) = (self.link_sources(old), self.sought(new), self.sources(old, None));
        let mut edits = Vec::new();
        match (&old.step.action, &new.action) {
            (Action::SelectItem(from), Action::SelectItem(to)) if from != to => {
                edits.push(argument.literals.iter().find_map(|literal| self.respell(literal, from, to))?);
            }
            (Action::Click | Action::Select, Action::Click | Action::Select) => {}
            (from, to) => (from == to).then_some(())?,
        }
        let menus = |links: &[Link]| links.iter().position(|link| link.class == Class::Menu).unwrap_or(links.len());
        let path = self.menu_path(&from[menus(from)..], &sources[menus(from)..], &sought[menus(to)..]);
        let (from, to) = if path.is_some() { (&from[..menus(from)], &to[..menus(to)]) } else { (&from[..], &to[..]) };
        edits.extend(path.unwrap_or_default());
        for pairing in align(from, to) {
            match pairing {
                // dogtail searches at any depth, so it needs no word of a new container.
                Pairing::Added(link) if to[link].class != Class::Menu && link + 1 < sought.len() => {}
                Pairing::Removed(link) if sources[link].call.is_none() && link + 1 < sources.len() => {}
                Pairing::Changed(link, _) if sources[link].call.is_none() && link + 1 < sources.len() => {}
                Pairing::Changed(link, other) => {
                    edits.extend(self.relabel(&from[link], &to[other], &sources[link], &sought[other])?)
                }
                Pairing::Same(_) => {}
                _ => return None,
            }
        }
        let literals = sources.into_iter().chain([argument]).flat_map(|source| source.literals);
        let is_edited = |literal: &Span| {
            edits
                .iter()
                .any(|edit| edit.span.file == literal.file && (edit.span.start..edit.span.end).contains(&literal.start))
        };
        let holds = literals.filter(|literal| !is_edited(literal)).cloned().collect();
        edits.iter().all(|edit| !self.may_change_expectation(edit)).then_some(Claim { edits, holds })
    }

    fn relabel(&self, from: &Link, to: &Link, source: &Sources<'_>, sought: &Sought) -> Option<Vec<TextEdit>> {
        let call = self.text(source.call?);
        let (roles, names): (Vec<&Span>, Vec<&Span>) =
            source.literals.iter().partition(|literal| role_named(&self.value(literal)).is_some());
        let mut edits = Vec::new();
        if from.class != to.class && !from.class.is_window() && (roles.is_empty() || sought.role.is_none()) {
            return None;
        }
        for (literal, role) in roles.iter().filter_map(|literal| Some((literal, sought.role?))) {
            if role_named(&self.value(literal)) != Some(role) {
                edits.push(self.write(literal, name_of(role)?)?);
            }
        }
        let moved = from.index().unwrap_or(0) != to.index().unwrap_or(0) && !from.class.is_window();
        if sought.answers(from) {
            return (!moved || sought.index.unwrap_or(0) == from.index().unwrap_or(0)).then_some(edits);
        }
        let method = call.rsplit_once('(').map_or(call, |(method, _)| method).rsplit('.').next().unwrap_or(call);
        let arguments = call.rsplit_once('(').map_or("", |(_, arguments)| arguments);
        let text = match () {
            _ if sought.role.is_none() => &sought.name,
            _ if method == "childLabelled" || arguments.contains("label=") => &sought.label,
            _ if arguments.contains("description=") => &sought.description,
            _ if LOOK_UPS.contains(&method) => &sought.name,
            _ => sought.caption()?,
        };
        let can_be_named = sought.index.is_none() && (!text.is_empty() || sought.pattern.is_some());
        (can_be_named && !names.is_empty()).then_some(())?;
        for literal in names {
            edits.push(match from.terms.first()? {
                Term::Plain(name) => self.respell(literal, name, text)?,
                Term::Matches(_, pattern) => self.repattern(literal, pattern, text, sought)?,
                Term::Index(_) => return None,
            });
        }
        Some(edits)
    }

    /// Edits a literal that is a name, holds it, or is a piece of it.
    fn respell(&self, literal: &Span, old: &str, new: &str) -> Option<TextEdit> {
        let value = self.value(literal);
        let value = match () {
            _ if tidy(&value) == tidy(old) && new != tidy(new) => new.into(),
            _ if value.contains(old) => value.replacen(old, new, 1),
            _ => refit(&value, old, new)?.into(),
        };
        self.write(literal, &value).filter(|_| !new.is_empty())
    }

    /// Edits a literal that is a regular expression, or a part of a name.
    fn repattern(&self, literal: &Span, old: &Pattern, text: &str, sought: &Sought) -> Option<TextEdit> {
        let (value, text) = (self.value(literal), text.trim());
        let lasting = sought.pattern.as_ref().filter(|_| value.contains(".*")).map(Pattern::as_str);
        if self.code(literal).is_none() && value.starts_with("r:") {
            return Some(TextEdit::new(literal.clone(), gherkin::pattern(lasting.unwrap_or(&Pattern::escape(text)))));
        }
        // A name that is a pattern for itself suits a wrapper that escapes it and one that does not.
        let is_pattern = old.as_str().starts_with("(?:") && old.as_str().contains(&value);
        let needs_escapes = is_pattern && !Pattern::new(text).is_ok_and(|pattern| pattern.matches(text));
        let name = if needs_escapes { Pattern::escape(text) } else { text.into() };
        self.write(literal, lasting.unwrap_or(&name)).filter(|_| !text.is_empty())
    }

    pub(super) fn write(&self, literal: &Span, value: &str) -> Option<TextEdit> {
        let text = match self.code(literal) {
            Some(_) => Literal::parse(self.text(literal))?.rewritten(value),
            None => gherkin::name(value.trim()),
        };
        Some(TextEdit::new(literal.clone(), text))
    }

    /// The edits to a menu's path that a wrapper takes as one string, or as a row of arguments.
    fn menu_path(&self, links: &[Link], sources: &[Sources<'_>], sought: &[Sought]) -> Option<Vec<TextEdit>> {
        let literals: Vec<&Span> =
            sources.iter().map(|source| source.literals.first().copied()).collect::<Option<_>>()?;
        let names: Vec<&str> =
            sought.iter().map(|menu| Some(tidy(&menu.name)).filter(|name| !name.is_empty())).collect::<Option<_>>()?;
        let (&first, &second, &last) = (literals.first()?, literals.get(1)?, literals.last()?);
        names.first()?;
        if first == last {
            let value = self.value(first);
            let [Term::Plain(outer), Term::Plain(inner)] = [links[0].terms.first()?, links[1].terms.first()?] else {
                return None;
            };
            let separator = value.strip_prefix(outer)?.split_once(inner)?.0;
            return Some(vec![self.write(first, &names.join(separator))?]);
        }
        let list = self.node(first, "string")?.parent()?;
        let is_row = literals
            .iter()
            .all(|literal| self.node(literal, "string").and_then(|string| string.parent()) == Some(list));
        let separator =
            self.file(first).text.get(first.end..second.start).filter(|text| is_row && text.trim() == ",")?;
        let manner = Literal::parse(self.text(first))?;
        let spell = |name: &&str| {
            let kept = literals.iter().find(|literal| tidy(&self.value(literal)) == *name);
            kept.map_or_else(|| manner.rewritten(name), |literal| self.text(literal).into())
        };
        let text = names.iter().map(spell).collect::<Vec<_>>().join(separator);
        (names.len() != links.len()).then(|| vec![TextEdit::new(Span { end: last.end, ..first.clone() }, text)])
    }

    /// Writes the last link's look-up anew, from the application down.
    fn by_look_up(&self, old: &PlacedStep, new: &Step) -> Option<Claim> {
        let sources = self.link_sources(old);
        let call = sources
            .last()?
            .call
            .filter(|_| old.step.action == new.action && sources.iter().all(|source| source.opener.is_none()))?;
        let manner = self.manner(call, old);
        let (_, method) = self.method(call)?;
        let finds_one =
            LOOK_UPS.contains(&method) || manner.wrapper.as_ref().is_some_and(|wrapper| wrapper.method == method);
        let sought = self.sought(new);
        let opens_menu =
            !new.action.only_reads() && sought.iter().rev().nth(1).is_some_and(|above| above.class == Class::Menu);
        let text = manner.chain(&sought).filter(|_| finds_one && manner.handle.is_some() && !opens_menu)?;
        let holds = self.sources(old, None).literals.into_iter().cloned().collect();
        Some(Claim { edits: vec![TextEdit::new(call.clone(), text)], holds })
    }
}
