//! The knowledge file: one entry a line, so that git and `sort -u` merge it.

use std::{
    path::Path,
    time::{SystemTime, UNIX_EPOCH},
};

use restring_languages::parse_step;
use restring_repair::{Entry, Knowledge};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{FORMAT, TextFile, check_format, refusal, write};
use crate::error::Result;

/// Its name in a folder of results.
pub const FILE: &str = "knowledge.jsonl";
const MAX_MIB: u64 = 32;
const MAX_LINE_BYTES: usize = 1 << 20;
/// Serde cannot refuse unknown keys beside flattened ones, and a misspelt `steps` would read as "delete the step".
const KEYS: [&str; 13] = [
    "about",
    "step",
    "comes",
    "actual",
    "difference",
    "kind",
    "steps",
    "also_replaces",
    "by",
    "reason",
    "builds",
    "at",
    "undone",
];

#[derive(Serialize, Deserialize)]
struct Line<T> {
    format: u32,
    #[serde(flatten)]
    entry: T,
}

/// The union of those of these files that are there.
pub fn read<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Result<Knowledge> {
    let mut knowledge = Knowledge::default();
    for path in paths.into_iter().filter(|path| path.as_ref().exists()) {
        let path = path.as_ref();
        for (number, line) in (1..).zip(TextFile::read_up_to(path, MAX_MIB)?.text().lines()) {
            knowledge.extend(parse(line.trim()).map_err(|cause| refusal(path, Some(number), cause))?);
        }
    }
    Ok(knowledge)
}

fn parse(line: &str) -> std::result::Result<Option<Entry>, String> {
    // Both sides of a conflict are wanted, so its markers can stay.
    if line.is_empty() || ["<<<<<<<", "=======", "|||||||", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) {
        return Ok(None);
    }
    if line.len() > MAX_LINE_BYTES {
        return Err(format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20));
    }
    // The parser sees one line at a time, so its own line number would mislead.
    let damaged = |error: serde_json::Error| error.to_string().replace(" at line 1 column ", " at column ");
    let Line::<Map<String, Value>> { format, entry } = serde_json::from_str(line).map_err(damaged)?;
    check_format(format)?;
    if let Some(key) = entry.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(format!("unknown field `{key}`, expected one of {}", KEYS.join(", ")));
    }
    let entry: Entry<String> = serde_json::from_value(entry.into()).map_err(damaged)?;
    entry.check()?;
    entry.try_map(|text| parse_step(text).map_err(|error| error.message().to_owned())).map(Some)
}

pub fn text(knowledge: &Knowledge) -> String {
    let line = |entry: &Entry| {
        let written = |step: &restring_model::Step| {
            Ok::<_, ()>(restring_languages::write_script("", std::slice::from_ref(step)).trim().to_owned())
        };
        serde_json::to_string(&Line { format: FORMAT, entry: entry.try_map(written).ok()? }).ok()
    };
    knowledge.entries().into_iter().filter_map(line).map(|line| line + "\n").collect()
}

/// Adds entries to a file, keeping all that it holds.
pub fn add(path: &Path, entries: &[Entry]) -> Result<()> {
    let mut knowledge = read([path])?;
    knowledge.extend(entries.iter().cloned());
    write(path, text(&knowledge))
}

/// The time for a new entry on this subject: now, or just after the latest one if a clock is wrong.
pub fn stamp(knowledge: &Knowledge, entry: Entry) -> Entry {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as u64);
    Entry { at: now.max(knowledge.latest_on(&entry.subject) + 1), ..entry }
}

#[cfg(test)]
mod tests {
    use restring_model::DecisionKind;
    use restring_repair::{Author, Subject};

    use super::*;

    fn known(name: &str) -> Knowledge {
        let step = |name: &str| parse_step(&format!("Window(\"A\").Field(\"{name}\").Set \"a\" & vbLf")).unwrap();
        let mut knowledge = Knowledge::default();
        knowledge.add(Entry::new(
            Subject::Step { step: step(name) },
            DecisionKind::Remap,
            vec![step("New")],
            Author::Person,
        ));
        knowledge
    }

    #[test]
    fn a_conflicted_windows_file_reads_as_both_sides() {
        let folder = tempfile::tempdir().unwrap();
        let (a, b, path) = (known("One"), known("Two"), folder.path().join(FILE));
        let conflicted = format!("\u{feff}<<<<<<< ours\n{}=======\n\n{}>>>>>>> theirs\n", text(&a), text(&b));
        write(&path, conflicted.replace('\n', "\r\n")).unwrap();
        let mut both = a;
        both.extend(b.entries().into_iter().cloned());
        assert_eq!(read([&path]).unwrap(), both);
    }

    #[test]
    fn every_key_that_is_written_is_read() {
        let (step, text_of) = (parse_step("Window(\"A\").Click").unwrap(), || String::from("x"));
        let subjects = [
            Subject::After { step: step.clone(), comes: text_of() },
            Subject::Value { step: step.clone(), actual: text_of() },
            Subject::Effects { step: step.clone(), difference: text_of() },
        ];
        for subject in subjects {
            let (kind, steps, by) = (DecisionKind::Bug, vec![step.clone()], Author::Person);
            let (reason, builds) = (text_of(), Some(text_of()));
            let entry = Entry { subject, kind, steps, also_replaces: 1, by, reason, builds, at: 1, undone: true };
            let mut knowledge = Knowledge::default();
            knowledge.add(entry.clone());
            assert_eq!(parse(text(&knowledge).trim()), Ok(Some(entry)));
        }
    }

    #[test]
    fn a_newer_format_is_refused_with_its_line() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE);
        write(&path, text(&known("One")) + "{\"format\": 2}").unwrap();
        assert!(read([&path]).unwrap_err().to_string().contains("knowledge.jsonl:2: format 2 needs a newer"));
    }
}
