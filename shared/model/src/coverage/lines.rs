//! Which lines of the application's source ran, read from LCOV tracefiles.

use std::{collections::BTreeMap, fmt, ops::RangeInclusive};

use rangemap::RangeInclusiveSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Share;

const MAX_LINE: u32 = 5_000_000;

/// Line numbers, stored as text such as `1-4, 9`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct LineSet(#[schemars(skip)] RangeInclusiveSet<u32>);

impl LineSet {
    fn count(&self) -> usize {
        self.0.iter().map(|run| (run.end() - run.start()) as usize + 1).sum()
    }
}

impl fmt::Display for LineSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = |run: &RangeInclusive<u32>| match (run.start(), run.end()) {
            (first, last) if first < last => format!("{first}-{last}"),
            (only, _) => only.to_string(),
        };
        f.write_str(&self.0.iter().map(run).collect::<Vec<_>>().join(", "))
    }
}

impl From<LineSet> for String {
    fn from(lines: LineSet) -> String {
        lines.to_string()
    }
}

impl TryFrom<String> for LineSet {
    type Error = String;

    fn try_from(text: String) -> Result<LineSet, String> {
        let mut lines = RangeInclusiveSet::new();
        for run in text.split(", ").filter(|run| !run.is_empty()) {
            let (first, last) = run.split_once('-').unwrap_or((run, run));
            let run = line_number(first)?..=line_number(last)?;
            if run.is_empty() {
                return Err(format!("the lines {}-{} run backwards", run.start(), run.end()));
            }
            lines.insert(run);
        }
        Ok(LineSet(lines))
    }
}

fn line_number(text: &str) -> Result<u32, String> {
    let number = text.trim().parse().ok().filter(|&number| number <= MAX_LINE);
    number.ok_or_else(|| format!("`{text:.40}` is no line number up to {MAX_LINE}"))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileLines {
    pub covered: LineSet,
    pub uncovered: LineSet,
}

impl FileLines {
    pub fn share(&self) -> Share {
        Share { covered: self.covered.count(), known: self.covered.count() + self.uncovered.count() }
    }

    fn note(&mut self, lines: &RangeInclusive<u32>, ran: bool) {
        if ran {
            self.uncovered.0.remove(lines.clone());
            self.covered.0.insert(lines.clone());
        } else {
            self.uncovered.0.extend(self.covered.0.gaps(lines));
        }
    }
}

/// Each source file's lines, by its path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lines(pub BTreeMap<String, FileLines>);

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct LcovError {
    pub line: usize,
    pub cause: String,
}

impl Lines {
    /// Reads the line records of one tracefile, or of several in a row. Other records, which each tool and each
    /// version has its own of, are passed over.
    pub fn from_lcov(text: &str) -> Result<Lines, LcovError> {
        let mut files = BTreeMap::<String, FileLines>::new();
        let mut open: Option<&mut FileLines> = None;
        for (index, record) in text.lines().enumerate() {
            let refuse = |cause: String| LcovError { line: index + 1, cause };
            match record.trim().split_once(':').unwrap_or((record.trim(), "")) {
                ("SF", path) => open = Some(files.entry(path.into()).or_default()),
                ("end_of_record", _) => open = None,
                ("DA", fields) => {
                    let file = open.as_mut().ok_or_else(|| refuse("DA stands outside any SF record".into()))?;
                    let mut fields = fields.split(',');
                    let line = line_number(fields.next().unwrap_or("")).map_err(refuse)?;
                    let count = fields.next().and_then(|count| count.trim().parse::<f64>().ok());
                    file.note(&(line..=line), count.ok_or_else(|| refuse("expected DA:LINE,COUNT".into()))? > 0.0);
                }
                _ => {}
            }
        }
        let refuse = |cause: &str| Err(LcovError { line: text.lines().count(), cause: cause.into() });
        match (open.is_some(), files.is_empty()) {
            (true, _) => refuse("the tracefile is cut short: its last end_of_record is missing"),
            (_, true) => refuse("there is no SF record, so this is no LCOV tracefile"),
            _ => Ok(Lines(files)),
        }
    }

    pub fn merge(&mut self, other: &Lines) {
        for (path, theirs) in &other.0 {
            let ours = self.0.entry(path.clone()).or_default();
            theirs.covered.0.iter().for_each(|run| ours.note(run, true));
            theirs.uncovered.0.iter().for_each(|run| ours.note(run, false));
        }
    }

    pub fn share(&self) -> Share {
        self.0.values().map(FileLines::share).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = "TN:\nSF:a.c\nFNL:0,1,4\nDA:1,3\nDA:2,1,c2hh\nDA:3,0\nDA:9,0\nLF:4\nend_of_record\n";
    const SECOND: &str = "SF:a.c\r\nDA:1,0\r\nDA:3,2\r\nend_of_record\r\n\r\nSF:b.c\r\nDA:5,0\r\nend_of_record\r\n";

    #[test]
    fn a_line_is_covered_if_any_tracefile_ran_it() {
        let mut merged = Lines::from_lcov(SECOND).unwrap();
        merged.merge(&Lines::from_lcov(FIRST).unwrap());
        assert_eq!(merged, Lines::from_lcov(&format!("{FIRST}{SECOND}")).unwrap());
        assert_eq!(merged.share(), Share { covered: 3, known: 5 });
        let stored = serde_json::to_string(&merged).unwrap();
        assert_eq!(stored, r#"{"a.c":{"covered":"1-3","uncovered":"9"},"b.c":{"covered":"","uncovered":"5"}}"#);
        assert_eq!(serde_json::from_str::<Lines>(&stored).unwrap(), merged);
    }

    #[test]
    fn long_runs_are_not_spelt_out() {
        let file = |covered: &str| serde_json::json!({ "covered": covered, "uncovered": "" });
        let files: BTreeMap<String, _> = (0..1000).map(|name| (name.to_string(), file("1-5000000"))).collect();
        let mut merged = Lines::default();
        merged.merge(&serde_json::from_value(serde_json::json!(files)).unwrap());
        assert_eq!(merged.share().covered, 5_000_000_000);
        assert!(serde_json::from_value::<FileLines>(file("9-1")).is_err());
    }

    #[test]
    fn a_damaged_tracefile_is_refused_with_its_line() {
        let damaged = ["SF:a\nDA:x,1", "SF:a\nDA:1", "TN:\nDA:1,1", "SF:a\nDA:1,1", "No data\nto report."];
        for text in damaged {
            assert_eq!(Lines::from_lcov(text).unwrap_err().line, 2, "{text}");
        }
    }
}
