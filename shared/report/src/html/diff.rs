//! A unified diff as numbered lines, with the words that changed marked.

use similar::{ChangeTag, TextDiff};

/// Longer lines are shown unmarked, because comparing them takes time that grows with the square of their length.
const MAX_MARKED_BYTES: usize = 2_000;

#[derive(Debug, PartialEq)]
pub struct Line {
    /// Its style: `added`, `removed`, `hunk` or nothing.
    pub class: &'static str,
    /// The number that a kept line has in the source, or the sign of a changed one.
    pub gutter: String,
    /// Runs of text, each with whether it is marked.
    pub pieces: Vec<(bool, String)>,
}

pub fn lines(diff: &str) -> Vec<Line> {
    let source: Vec<&str> = diff.lines().collect();
    let is_file_header = |at: usize| {
        let starts = |offset, prefix| source.get(at + offset).is_some_and(|line: &&str| line.starts_with(prefix));
        starts(0, "--- ") && starts(1, "+++ ") && starts(2, "@@")
    };
    let (mut shown, mut number, mut at) = (Vec::new(), 1, 0);
    let plain =
        |class, gutter: &str, text: &str| Line { class, gutter: gutter.into(), pieces: vec![(false, text.into())] };
    while let Some(&line) = source.get(at) {
        if is_file_header(at) {
            shown.push(plain("hunk", "", line[4..].strip_prefix("a/").unwrap_or(&line[4..])));
            at += 1;
        } else if let Some(range) = line.strip_prefix("@@ -") {
            number = range.split([',', ' ']).next().and_then(|first| first.parse().ok()).unwrap_or(1);
            if shown.last().is_some_and(|last: &Line| last.class != "hunk") {
                shown.push(plain("hunk", "⋯", ""));
            }
        } else if let Some(text) = line.strip_prefix('+') {
            shown.push(plain("added", "+", text));
        } else if let Some(text) = line.strip_prefix('-') {
            shown.push(plain("removed", "−", text));
            number += 1;
        } else if let Some(text) = line.strip_prefix(' ') {
            shown.push(plain("", &number.to_string(), text));
            number += 1;
        }
        at += 1;
    }
    let is_change = |line: &Line| matches!(line.class, "added" | "removed");
    shown.chunk_by_mut(|above, below| is_change(above) && is_change(below)).for_each(mark_block);
    shown
}

/// Marks the differences between the lines that a block removes and those that stand in their places.
fn mark_block(block: &mut [Line]) {
    let (removed, added) = block.split_at_mut(block.iter().take_while(|line| line.class == "removed").count());
    for (old, new) in removed.iter_mut().zip(added) {
        if let Some(marked) = mark(&old.pieces[0].1, &new.pieces[0].1) {
            [old.pieces, new.pieces] = marked;
        }
    }
}

fn mark(old: &str, new: &str) -> Option<[Vec<(bool, String)>; 2]> {
    (old.len() + new.len() <= MAX_MARKED_BYTES).then_some(())?;
    let (old, new) = (words(old), words(new));
    let diff = TextDiff::from_slices(&old, &new);
    (diff.ratio() > 0.5).then(|| {
        [ChangeTag::Insert, ChangeTag::Delete].map(|of_other_side| {
            let mut pieces: Vec<(bool, String)> = Vec::new();
            for change in diff.iter_all_changes().filter(|change| change.tag() != of_other_side) {
                let marked = change.tag() != ChangeTag::Equal;
                match pieces.last_mut() {
                    Some((last, text)) if *last == marked => text.push_str(change.value()),
                    _ => pieces.push((marked, change.value().into())),
                }
            }
            pieces
        })
    })
}

/// Words, and each other character by itself.
fn words(text: &str) -> Vec<&str> {
    let pieces = text.split_inclusive(|character: char| !character.is_alphanumeric());
    let parts = pieces.map(|piece| piece.split_at(piece.trim_end_matches(|end: char| !end.is_alphanumeric()).len()));
    parts.flat_map(|(word, end)| [word, end]).filter(|part| !part.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_kept_lines_and_marks_the_word_that_changed() {
        let diff = "--- a/x.qtp\n+++ b/x.qtp\n@@ -7,3 +7,4 @@\n one\n-Field(\"Größe\").Set 1\n+Field(\"Size\").Set 1\n+Yes\n two\n";
        let drawn: Vec<String> = lines(diff)
            .iter()
            .map(|line| {
                let text =
                    line.pieces.iter().map(|(marked, text)| if *marked { format!("[{text}]") } else { text.clone() });
                format!("{}|{}", line.gutter, text.collect::<String>())
            })
            .collect();
        let expected = ["|x.qtp", "7|one", "−|Field(\"[Größe]\").Set 1", "+|Field(\"[Size]\").Set 1", "+|Yes", "9|two"];
        assert_eq!(drawn, expected);
    }
}
