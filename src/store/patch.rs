//! The difference between a source and its repair: as edits that can be stored and combined, and as a patch.

use serde::{Deserialize, Serialize};
use similar::{DiffTag, TextDiff};

/// Replacements of byte ranges, in order. They hold only the words that change, so no password beside them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits(Vec<(usize, usize, String)>);

impl Edits {
    pub fn between(old: &str, new: &str) -> Edits {
        let (mut edits, mut at) = (Vec::new(), 0);
        let lines = TextDiff::from_lines(old, new);
        for op in lines.ops() {
            let (from, to) = (&lines.old_slices()[op.old_range()], &lines.new_slices()[op.new_range()]);
            let pairs: Vec<(String, String)> = match op.tag() {
                DiffTag::Replace if from.len() != to.len() => vec![(from.concat(), to.concat())],
                DiffTag::Replace | DiffTag::Equal => {
                    from.iter().zip(to).map(|(a, b)| (a.to_string(), b.to_string())).collect()
                }
                DiffTag::Delete | DiffTag::Insert => vec![(from.concat(), to.concat())],
            };
            for (from, to) in pairs {
                let (a, b): (Vec<&str>, Vec<&str>) =
                    (from.split_inclusive('"').collect(), to.split_inclusive('"').collect());
                for op in similar::capture_diff_slices(similar::Algorithm::Myers, &a, &b) {
                    let length: usize = a[op.old_range()].iter().map(|piece| piece.len()).sum();
                    if op.tag() != DiffTag::Equal {
                        edits.push((at, at + length, b[op.new_range()].concat()));
                    }
                    at += length;
                }
            }
        }
        Edits(edits)
    }

    /// None if they were made for another text.
    pub fn apply(&self, old: &str) -> Option<String> {
        let (mut text, mut at) = (String::new(), 0);
        for (start, end, replacement) in &self.0 {
            text += old.get(at..*start)?;
            text += replacement;
            at = *end;
        }
        Some(text + old.get(at..)?)
    }

    /// Both sets of edits, unless they change one place in two ways.
    pub fn combined(&self, other: &Edits) -> Option<Edits> {
        let mut edits = [&self.0[..], &other.0].concat();
        edits.sort();
        edits.dedup();
        edits
            .windows(2)
            .all(|pair| pair[0].1 <= pair[1].0 && (pair[0].0, pair[0].1) != (pair[1].0, pair[1].1))
            .then_some(Edits(edits))
    }
}

/// One file's part of a patch for `git apply`, over its bytes as they are on disk.
pub fn unified_diff(path: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let quoted = |side: &str| {
        let name = format!("{side}/{path}");
        match name.contains(|c: char| c == '"' || c == '\\' || c.is_control()) {
            true => format!("\"{}\"", name.bytes().map(|byte| format!("\\{byte:03o}")).collect::<String>()),
            // The tab ends a name that holds spaces.
            false if name.contains(' ') => name + "\t",
            false => name,
        }
    };
    let lines = |bytes| -> Vec<&[u8]> { <[u8]>::split_inclusive(bytes, |&byte| byte == b'\n').collect() };
    let (old, new) = (lines(old), lines(new));
    let mut patch = format!("--- {}\n+++ {}\n", quoted("a"), quoted("b")).into_bytes();
    for hunk in similar::group_diff_ops(similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new), 3) {
        patch.extend(format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&hunk)).bytes());
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            patch.extend(change.tag().to_string().bytes().chain(change.value().iter().copied()));
            if !change.value().ends_with(b"\n") {
                patch.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    patch
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "A(\"one\").Set \"secret\"\nB(\"two\")\nC\n";

    #[test]
    fn edits_hold_only_what_changes() {
        let new = "A(\"uno\").Set \"secret\"\nB(\"two\")\nNew\nC\n";
        let edits = Edits::between(OLD, new);
        assert_eq!(edits.apply(OLD).unwrap(), new);
        assert!(!format!("{edits:?}").contains("secret"));
    }

    #[test]
    fn edits_combine_unless_they_clash() {
        let edit = |from: &str, to: &str| Edits::between(OLD, &OLD.replace(from, to));
        let both = edit("one", "uno").combined(&edit("two", "dos")).unwrap().combined(&edit("one", "uno")).unwrap();
        assert_eq!(both.apply(OLD).unwrap(), OLD.replace("one", "uno").replace("two", "dos"));
        assert_eq!(edit("one", "uno").combined(&edit("one", "eins")), None);
    }
}
