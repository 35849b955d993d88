//! behave's feature files, read a line at a time: steps, their strings, and the cells of tables.

use std::ops::Range;

use restring_model::Pattern;

use crate::SourceFile;

const HEADINGS: [&str; 4] = ["Scenario", "Background", "Feature", "Rule"];

/// A line without its indentation and its end.
pub(crate) fn line(file: &SourceFile, number: u32) -> Option<Range<usize>> {
    let whole = file.whole_line(number)?;
    let text = &file.text[whole.clone()];
    let start = whole.end - text.trim_start().len();
    Some(start..start + text.trim().len())
}

fn is_row(file: &SourceFile, number: u32) -> bool {
    line(file, number).is_some_and(|line| file.text[line].starts_with('|'))
}

/// Whether a table or a block of text belongs to the step on this line.
pub(crate) fn has_attachment(file: &SourceFile, number: u32) -> bool {
    line(file, number + 1)
        .is_some_and(|next| ["|", "\"\"\"", "'''"].iter().any(|sign| file.text[next.clone()].starts_with(sign)))
}

/// What stands between each pair of double quotes.
pub(crate) fn quoted(file: &SourceFile, step: Range<usize>) -> Vec<Range<usize>> {
    let signs: Vec<usize> = file.text[step.clone()].match_indices('"').map(|(at, _)| step.start + at).collect();
    signs.chunks_exact(2).map(|pair| pair[0] + 1..pair[1]).collect()
}

fn cells(file: &SourceFile, number: u32) -> Vec<Range<usize>> {
    let row = line(file, number).unwrap_or_default();
    let bars = file.text[row.clone()].match_indices('|').map(|(at, _)| row.start + at);
    let bars: Vec<usize> = bars.filter(|&at| !file.text[..at].ends_with('\\')).collect();
    let trimmed = |pair: &[usize]| {
        let text = &file.text[pair[0] + 1..pair[1]];
        let start = pair[1] - text.trim_start().len();
        start..start + text.trim().len()
    };
    bars.windows(2).map(trimmed).collect()
}

/// The placeholders of an examples table, each with its cell in one row.
fn examples(file: &SourceFile, row: u32) -> Vec<(String, Range<usize>)> {
    let is_gap =
        |number: u32| line(file, number).is_some_and(|line| line.is_empty() || file.text[line].starts_with('#'));
    let above = (1..row).rev().take_while(|&number| is_row(file, number) || is_gap(number));
    let header = above.filter(|&number| is_row(file, number)).last().map_or(Vec::new(), |header| cells(file, header));
    header.into_iter().map(|name| format!("<{}>", &file.text[name])).zip(cells(file, row)).collect()
}

/// Where a step's strings may stand: in its quotes, in its row of examples, and in its own table.
pub(crate) fn strings(file: &SourceFile, number: u32, row: Option<u32>) -> Vec<Range<usize>> {
    let step = line(file, number).unwrap_or_default();
    let mut used = row.map_or(Vec::new(), |row| examples(file, row));
    used.retain(|(placeholder, _)| file.text[step.clone()].contains(placeholder));
    let table = (number + 1..).take_while(|&below| is_row(file, below)).skip(1).flat_map(|below| cells(file, below));
    quoted(file, step).into_iter().chain(used.into_iter().map(|(_, cell)| cell)).chain(table).collect()
}

pub(crate) fn is_cell(file: &SourceFile, offset: usize) -> bool {
    is_row(file, file.line_of(offset))
}

pub(crate) fn value(file: &SourceFile, range: Range<usize>) -> String {
    let text = &file.text[range.clone()];
    if is_cell(file, range.start) { text.replace("\\|", "|") } else { text.into() }
}

/// Whether a cell of examples also fills a place that is not a step's first string, such as an expected text.
pub(crate) fn is_also_a_value(file: &SourceFile, cell: &Range<usize>) -> bool {
    let row = file.line_of(cell.start);
    let Some((placeholder, _)) = examples(file, row).into_iter().find(|(_, own)| own == cell) else { return false };
    let above = (1..row).rev().filter_map(|number| line(file, number));
    above.take_while(|line| !HEADINGS.iter().any(|heading| file.text[line.clone()].starts_with(heading))).any(|step| {
        let rest = quoted(file, step.clone()).first().map_or(step.start, |name| name.end);
        file.text[rest..step.end].contains(&placeholder)
    })
}

/// A name as a step's string. Gherkin has no escapes, so an awkward name becomes one of qecore's `r:` patterns.
pub(crate) fn name(text: &str) -> String {
    let is_word = ["None", "Empty"].contains(&text) || text.starts_with("r:");
    if is_word || !is_plain(text) { pattern(&Pattern::escape(text)) } else { text.into() }
}

pub(crate) fn pattern(source: &str) -> String {
    let spell = |character: char| match character {
        _ if is_awkward(character) && character != '\\' && character != '|' => {
            format!("\\u{:04x}", u32::from(character))
        }
        _ => character.to_string(),
    };
    let source = source.split("\\\\").map(|part| part.replace("\\|", "\\u007c")).collect::<Vec<_>>().join("\\u005c");
    let inside: String = source.chars().map(spell).collect();
    format!("r:{}", inside.strip_suffix(' ').map_or(inside.clone(), |rest| format!("{rest}\\u0020")))
}

/// Whether a text reads as itself between quotes and in a cell.
pub(crate) fn is_plain(text: &str) -> bool {
    !text.contains(is_awkward) && text.trim() == text
}

fn is_awkward(character: char) -> bool {
    "\"<|\\".contains(character) || character.is_control() || (character.is_whitespace() && character != ' ')
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::{prelude::*, strategy::ValueTree, test_runner::TestRunner};

    use super::*;

    #[test]
    fn any_name_stays_one_string_that_matches_it() {
        let (names, mut runner) = ("(r:)?([\"<>|\\\\\n\t #.*(]|:=|\\PC){1,6}", TestRunner::deterministic());
        for _ in 0..300 {
            let wanted = names.new_tree(&mut runner).unwrap().current();
            let text = format!("* Left click \"{0}\" \"<role>\"\nExamples:\n| role |\n| {0} |\n", name(&wanted));
            let file = SourceFile::decode("", Path::new("a.feature"), text.into_bytes()).unwrap();
            let read: Vec<String> = strings(&file, 1, Some(4)).into_iter().map(|range| value(&file, range)).collect();
            let [quoted, _, cell] = &read[..] else { panic!("{wanted:?} became {read:?}") };
            let matches = |source: &str| Pattern::new(source).unwrap().matches(&wanted);
            assert!(quoted == cell && quoted.strip_prefix("r:").map_or(*quoted == wanted, matches), "{wanted:?}");
        }
    }
}
