//! Settles what each step wants of the text that it shares with others, and applies the result.

use std::collections::{BTreeMap, BTreeSet};

use restring_model::Span;

use crate::{EditError, Script, SourceFile};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TextEdit {
    pub span: Span,
    pub text: String,
}

impl TextEdit {
    pub fn new(span: Span, text: impl Into<String>) -> TextEdit {
        TextEdit { span, text: text.into() }
    }
}

/// One way to write one step: the text that must change, and the text that must not.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claim {
    pub edits: Vec<TextEdit>,
    pub holds: Vec<Span>,
}

/// Picks for each step the first of its claims that no other step contradicts. Each step comes with its statement.
pub(crate) fn reconcile(script: &Script, steps: &[(&Span, Vec<Claim>)]) -> Result<Vec<TextEdit>, EditError> {
    let mut choices = vec![0; steps.len()];
    loop {
        let mut wanted: BTreeMap<&TextEdit, Vec<usize>> = BTreeMap::new();
        let mut holds = Vec::new();
        for (index, (statement, claims)) in steps.iter().enumerate() {
            let reason = match claims.is_empty() {
                true => "has no literal that can be edited to make this change",
                false => "shares its text with a step that needs it otherwise",
            };
            let claim = claims.get(choices[index]).ok_or_else(|| EditError::new(statement, reason))?;
            claim.edits.iter().for_each(|edit| wanted.entry(edit).or_default().push(index));
            holds.extend(&claim.holds);
        }
        let edits: Vec<&TextEdit> = wanted.keys().copied().collect();
        let mut refused: BTreeSet<&TextEdit> =
            edits.iter().copied().filter(|edit| script.exempts(&edit.span)).collect();
        refused.extend(edits.windows(2).filter(|pair| collide(&pair[0].span, &pair[1].span)).flatten());
        for hold in holds {
            let after = edits.partition_point(|edit| (&edit.span.file, edit.span.start) < (&hold.file, hold.end));
            let touches = |span: &Span| span.file == hold.file && (span.end > hold.start || span.start == hold.start);
            refused.extend(edits[..after].iter().rev().take_while(|edit| touches(&edit.span)));
        }
        if refused.is_empty() {
            return Ok(edits.into_iter().cloned().collect());
        }
        let yielding: BTreeSet<usize> = refused.iter().flat_map(|edit| &wanted[edit]).copied().collect();
        yielding.into_iter().for_each(|index| choices[index] += 1);
    }
}

/// Whether two sorted spans cannot both be edited.
fn collide(first: &Span, second: &Span) -> bool {
    first.file == second.file && (first.end > second.start || first == second)
}

/// The files with their edits made. Insertions at one offset keep their order.
pub(crate) fn apply(files: &[SourceFile], mut edits: Vec<TextEdit>) -> Result<Vec<SourceFile>, EditError> {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let edited = files.iter().map(|file| {
        let (mut text, mut copied) = (String::new(), 0);
        for edit in edits.iter().filter(|edit| edit.span.file == file.name) {
            let kept = file.text.get(copied..edit.span.start);
            text += kept.ok_or_else(|| EditError::new(&edit.span, "needs two different edits"))?;
            text += &edit.text;
            copied = edit.span.end;
        }
        Ok(file.with_text(text + &file.text[copied..]))
    });
    edited.collect()
}
