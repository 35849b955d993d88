//! What means nothing to a step, but fails a look-up: space around a name, a colon at its end, and the exact role.

use restring_model::{PlacedStep, Span, Step, tidy};

use super::{Editor, python_steps::LOOK_UPS};
use crate::{
    editing::Claim,
    traced::roles::{name_of, role_named},
};

impl Editor<'_> {
    /// Turns each literal that a claim holds, and that such a look-up would no longer find, into the exact name.
    pub(super) fn pad(&self, claim: &mut Claim, old: &PlacedStep, new: &Step) {
        let sought = self.sought(new);
        let texts =
            sought.iter().filter(|widget| widget.role.is_some()).flat_map(|widget| [&widget.name, &widget.label]);
        let sources = self.link_sources(old).into_iter();
        let exact = sources.filter(|source| source.call.is_some_and(|call| self.compares_exactly(call)));
        for literal in exact.flat_map(|source| source.literals) {
            let value = self.value(literal);
            let alike: Vec<&String> = texts.clone().filter(|text| tidy(text) == tidy(&value)).collect();
            let is_stale = claim.holds.contains(literal) && !alike.contains(&&value);
            if let Some(edit) = alike.first().filter(|_| is_stale).and_then(|text| self.write(literal, text)) {
                claim.holds.retain(|held| held != literal);
                claim.edits.push(edit);
            }
        }
    }

    /// Turns each role that a claim holds into its widget's new one, where the widget has kept its class.
    pub(super) fn retype(&self, claim: &mut Claim, old: &PlacedStep, new: &Step) {
        let (sources, sought) = (self.link_sources(old), self.sought(new));
        for (source, widget) in sources.iter().zip(&sought).filter(|_| sources.len() == sought.len()) {
            let Some(role) = widget.role else { continue };
            for &literal in &source.literals {
                let value = self.value(literal);
                let is_stale = role_named(&value).is_some_and(|was| was != role && was.class() == role.class())
                    && widget.caption().map(tidy) != Some(&value)
                    && claim.holds.contains(literal);
                if let Some(edit) = name_of(role).filter(|_| is_stale).and_then(|name| self.write(literal, name)) {
                    claim.holds.retain(|held| held != literal);
                    claim.edits.push(edit);
                }
            }
        }
    }

    fn compares_exactly(&self, call: &Span) -> bool {
        self.method(call).is_some_and(|(_, method)| match method.starts_with("find") {
            true => self.text(call).ends_with("))") && self.text(call).contains("GenericPredicate("),
            false => LOOK_UPS.contains(&method) || method == "isChild",
        })
    }
}
