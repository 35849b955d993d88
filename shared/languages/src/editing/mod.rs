//! What editing has in common in every language: one piece of text may serve many steps, and all must agree.

mod align;
mod claims;
mod flow;

use restring_model::{Change, Place, Span};

pub(crate) use align::{Pairing, align, refit};
pub(crate) use claims::{Claim, TextEdit, apply, reconcile};
pub(crate) use flow::{Anchor, Flow, Side};

use crate::{EditError, Script, SourceFile, source::file_of};

/// Refuses a proposal that was made for another text, or that changes an exempt line.
pub(crate) fn check_proposal(script: &Script, proposal: &[Change]) -> Result<(), EditError> {
    for change in proposal {
        let Some(old) = change.old_step() else { continue };
        let origins = old.place.origins.iter().map(|origin| &origin.span);
        if origins.chain(statements(&old.place)).any(|span| file_of(script.files(), span).is_none()) {
            return Err(EditError::new(&old.place.statement, "has changed since it ran"));
        }
        let changes = change.new_step() != Some(&old.step);
        if changes && (old.place.exempt || script.exempts(&old.place.statement)) {
            return Err(EditError::new(&old.place.statement, "is exempt from repair"));
        }
    }
    Ok(())
}

/// The statements that were running, outermost first.
pub(crate) fn statements(place: &Place) -> impl DoubleEndedIterator<Item = &Span> + Clone {
    place.callers.iter().chain([&place.statement])
}

/// The origins of one link, or of the method: first the call that names it, then the literals of its strings.
pub(crate) fn origins(place: &Place, link: Option<usize>) -> (Option<&Span>, Vec<&Span>) {
    let mut spans = place.origins.iter().filter(|origin| origin.link == link).map(|origin| &origin.span);
    (spans.next().filter(|call| call.start < call.end), spans.collect())
}

/// The edit that removes the lines of a statement, but not a comment that follows it.
pub(crate) fn remove_lines(file: &SourceFile, statement: &Span, keeps_comment: bool) -> TextEdit {
    let last = file.line_around(statement.end);
    let rest = &file.text[statement.end..last.end];
    if keeps_comment && !rest.trim().is_empty() {
        return TextEdit::new(file.span(statement.start..last.end - rest.trim_start().len()), "");
    }
    let end = file.whole_line(file.line_of(statement.end)).map_or(last.end, |line| line.end);
    TextEdit::new(file.span(file.line_around(statement.start).start..end), "")
}

/// The edit that puts lines beside a statement, at its indentation. Comments above a statement stay with it.
pub(crate) fn insert_lines(file: &SourceFile, anchor: &Anchor, lines: &[String], comment_sign: char) -> TextEdit {
    let statement = &anchor.statement;
    let (indentation, line_end) = (file.indentation(statement.start), file.line_end(statement.start));
    let whole_lines = || lines.iter().map(|line| format!("{indentation}{line}{line_end}")).collect::<String>();
    if anchor.side == Side::After {
        let end = file.whole_line(file.line_of(statement.end)).map_or(statement.end, |line| line.end);
        let text = match file.text[..end].ends_with(['\n', '\r']) {
            true => whole_lines(),
            false => format!("{line_end}{}", whole_lines().trim_end_matches(['\n', '\r'])),
        };
        return TextEdit::new(file.span(end..end), text);
    }
    let above = (1..statement.line).rev().filter_map(|line| file.whole_line(line));
    // A comment at the very top speaks of the whole script.
    let comments = above.take_while(|line| file.text[line.clone()].trim_start().starts_with(comment_sign)).last();
    let own = file.line_around(statement.start).start;
    let heads_file = comments.as_ref().is_some_and(|line| line.start == 0 && !file.text[..own].contains("no-repair"));
    let start = comments.filter(|_| !heads_file).map_or(own, |line| line.start);
    TextEdit::new(file.span(start..start), whole_lines())
}
