//! Writes a proposal into a UFT script and its companions.

mod lines;
mod literals;
mod rewrite;

use std::{collections::HashMap, mem::discriminant, ops::Range};

use restring_model::{Action, Change, Class, PlacedStep, SECRET_MASK, Span, Step};

use super::{
    Program,
    syntax::{Layout, Setting},
};
use crate::{
    EditError, Script, SourceFile,
    editing::{Claim, Flow, apply, origins, reconcile},
};

pub(crate) fn edit(script: &Script, program: &Program, proposal: &[Change]) -> Result<Script, EditError> {
    let at_call_sites: Vec<Change> = proposal.iter().flat_map(at_call_site).collect();
    match at_call_sites.len() == proposal.len() {
        true => write(script, program, proposal),
        false => write(script, program, &at_call_sites).or_else(|_| write(script, program, proposal)),
    }
}

/// A library's procedure that is told its widget serves other scripts too. A step that needs another method, or
/// another class of widget, takes the place of the call and leaves the procedure alone.
fn at_call_site(change: &Change) -> Vec<Change> {
    let classes = |step: &Step| step.locator().map(|chain| chain.0.iter().map(|link| link.class).collect::<Vec<_>>());
    match change {
        Change::Replace(old, new)
            if old.place.origins.iter().any(|origin| origin.span.file != old.place.statement.file)
                && old.place.callers.first().is_some_and(|call| call.file != old.place.statement.file)
                && (discriminant(&old.step.action) != discriminant(&new.action)
                    || classes(&old.step) != classes(new)) =>
        {
            vec![Change::Drop(old.clone()), Change::Insert(new.clone())]
        }
        _ => vec![change.clone()],
    }
}

fn write(script: &Script, program: &Program, proposal: &[Change]) -> Result<Script, EditError> {
    let forecast = &script.forecast().steps;
    let old: Vec<&PlacedStep> = proposal.iter().filter_map(Change::old_step).collect();
    let foreseen =
        old.len() <= forecast.len() && old.iter().zip(forecast).all(|(ran, due)| alike(&ran.step, &due.step));
    let new_steps = proposal
        .iter()
        .filter_map(|change| Some((std::ptr::from_ref(change.old_step()?), change.new_step())))
        .collect();
    let editor = Editor { script, program, proposal, new_steps, rest: foreseen.then(|| &forecast[old.len()..]) };
    // A literal may serve in ways that no step shows, and then only the statements themselves can be edited.
    editor.write(false).or_else(|error| editor.write(true).or(Err(error)))
}

struct Editor<'a> {
    script: &'a Script,
    program: &'a Program,
    proposal: &'a [Change],
    /// What becomes of each old step, by its address in the proposal, since a loop runs equal ones.
    new_steps: HashMap<*const PlacedStep, Option<&'a Step>>,
    /// The steps after the proposal's last, if the run went as foreseen.
    rest: Option<&'a [PlacedStep]>,
}

impl Editor<'_> {
    fn write(&self, statements_only: bool) -> Result<Script, EditError> {
        let forecast = self.script.forecast();
        let mut steps: Vec<(&Span, Vec<Claim>)> = Vec::new();
        for change in self.proposal {
            if let (Some(old), Some(new)) = (change.old_step(), change.new_step()) {
                steps.push((&old.place.statement, self.claims(old, new, statements_only)));
            }
        }
        // Later steps may follow a rename, but what they type or expect must stay.
        let later = self.rest.unwrap_or_default().iter().flat_map(|step| origins(&step.place, None).1);
        let nowhere = Span::default();
        steps.push((
            &nowhere,
            vec![Claim { edits: Vec::new(), holds: later.chain(&forecast.compared).cloned().collect() }],
        ));

        let flow = Flow::new(self.proposal, self.rest);
        let mut edits = self.line_edits(&flow, statements_only)?;
        edits.extend(reconcile(self.script, &steps)?);
        let first = edits.iter().map(|edit| edit.span.clone()).min().unwrap_or_default();
        let edited = self.script.with_files(apply(self.script.files(), edits)?);
        let edited =
            edited.map_err(|error| EditError::new(&first, format!("cannot be edited so: {}", error.message())))?;
        match self.first_difference(&edited) {
            Some(at) => Err(EditError::new(at.unwrap_or(&first), "cannot be edited without changing other steps")),
            None => Ok(edited),
        }
    }

    /// Where the edited script strays from the proposal, as far as that can be told with no application.
    fn first_difference(&self, edited: &Script) -> Option<Option<&Span>> {
        let rest = self.rest?;
        let mut due = edited.forecast().steps.iter().map(|placed| &placed.step);
        let mut proposed = self.proposal.iter().filter_map(|change| Some((change, change.new_step()?)));
        if let Some((change, _)) = proposed.find(|(_, step)| !due.next().is_some_and(|due| alike(due, step))) {
            return Some(change.old_step().map(|old| &old.place.statement));
        }
        let is_check = |step: &&Step| matches!(step.action, Action::Check(..));
        let mut checks = due.filter(is_check);
        let mut old_checks = rest.iter().filter(|old| is_check(&&old.step));
        let lost = old_checks.find(|old| checks.next().is_none_or(|check| check.action != old.step.action));
        lost.filter(|_| self.script.forecast().is_certain).map(|old| Some(&old.place.statement))
    }

    /// Spans were checked against the files before editing began.
    fn position(&self, span: &Span) -> usize {
        self.script.files().iter().position(|file| file.name == span.file).unwrap_or_default()
    }

    fn file(&self, span: &Span) -> &SourceFile {
        &self.script.files()[self.position(span)]
    }

    fn text(&self, span: &Span) -> &str {
        &self.file(span).text[span.start..span.end]
    }

    fn beside(&self, span: &Span, range: Range<usize>) -> Span {
        self.file(span).span(range)
    }

    fn layout(&self, span: &Span) -> Option<&Layout> {
        self.program.module(self.position(span)).map(|module| &module.layout)
    }

    fn setting(&self, statement: &Span) -> Option<&Setting> {
        self.layout(statement)?.statements.get(&statement.start)
    }

    fn chain_start(&self, call: &Span) -> Option<usize> {
        self.layout(call)?.chain_starts.get(&call.start).copied()
    }
}

/// Whether two steps are one, though a trace masks passwords and settles what a `JavaList` is.
fn alike(one: &Step, other: &Step) -> bool {
    let is_masked = |step: &Step| matches!(&step.action, Action::Set(text) | Action::Type(text) if text == SECRET_MASK);
    let class = |class: Class| if class == Class::Table { Class::ComboBox } else { class };
    let links = |step: &'_ Step| {
        step.locator()
            .map(|chain| chain.0.iter().map(|link| (class(link.class), link.terms.clone())).collect::<Vec<_>>())
    };
    let same_target = one.target == other.target || (links(one).is_some() && links(one) == links(other));
    same_target && (one.action == other.action || is_masked(one) || is_masked(other))
}
