//! Follows a written file from one build to the next. A file's identity is the step that writes it.

use std::collections::{BTreeMap, HashSet};

use restring_model::{FileChange, Trace};

use super::{Agreement, Comparison, Finding, Mark};

impl<'a> Comparison<'a> {
    pub(super) fn file(&self, old: &FileChange) -> Finding {
        let end = self.horizon(|mark| matches!(mark, Mark::File(file) if file.path == old.path));
        // A write is noticed a step early or late, and one that a dropped step committed is made earlier still.
        let previous = self.run.trace.records[..self.records.start].iter().rposition(|r| !r.step.action.only_reads());
        let written = written(&self.run.trace, previous.unwrap_or(0)..end);
        if !old.is_document() {
            return self.settings(old, written.values().filter(|file| !file.is_document()).collect());
        }
        let Some(new) = written.get(old.path.as_str()).or_else(|| self.relocated(old, &written)) else {
            let earlier = self::written(&self.run.trace, 0..end);
            let done = earlier.get(old.path.as_str()).is_some_and(|file| file.digest == old.digest);
            return Finding::new(if done { Agreement::Equal } else { Agreement::Absent });
        };
        let mut finding = Finding::new(match (&old.digest, &new.digest) {
            (a, b) if a == b => Agreement::Equal,
            (None, _) | (_, None) => Agreement::Differs,
            _ => self.lines(&old.added_lines, &new.added_lines),
        });
        finding.instead = "other content".into();
        finding
    }

    /// A few lines may change with a release's templates and formats, if they keep their data. None may merely go.
    fn lines(&self, old: &[String], new: &[String]) -> Agreement {
        let texts = self.texts();
        let masked = |lines: &[String]| lines.iter().map(|line| texts.masked(line.trim())).collect::<HashSet<_>>();
        let (a, b) = (masked(old), masked(new));
        let verdict = |line: &String| {
            let heir = b
                .difference(&a)
                .find(|other| key_of(other) == key_of(line) || strsim::sorensen_dice(line, other) > 0.6);
            match heir {
                Some(heir) => texts.compare(line, heir),
                None if texts.entered.iter().any(|value| line.contains(value)) => Agreement::Differs,
                None => Agreement::Reworded,
            }
        };
        let verdicts: Vec<Agreement> = a.difference(&b).map(verdict).collect();
        let lost = verdicts.iter().filter(|&&verdict| verdict != Agreement::Equal).count();
        match verdicts.into_iter().max() {
            _ if a.is_empty() && b.is_empty() => Agreement::Unjudged,
            _ if lost * 4 > a.len() || (lost > 0 && b.is_subset(&a)) => Agreement::Differs,
            None | Some(Agreement::Equal) if b.len() > a.len() => Agreement::Reworded,
            worst => worst.unwrap_or(Agreement::Equal),
        }
    }

    /// The one file that the baseline never wrote, and that has this one's name or content.
    fn relocated<'f>(&self, old: &FileChange, written: &'f BTreeMap<&str, FileChange>) -> Option<&'f FileChange> {
        let known = self::written(self.old, 0..usize::MAX);
        let unknown = written.values().filter(|file| !known.contains_key(file.path.as_str()));
        let mut heirs = unknown.filter(|file| file_name(file) == file_name(old) || file.digest == old.digest);
        heirs.next().filter(|_| heirs.next().is_none())
    }

    pub(super) fn baseline_explains(&self, new: &FileChange) -> bool {
        let explains = |old: &FileChange| {
            (file_name(old) == file_name(new) && old.digest.is_some() == new.digest.is_some())
                || old.digest == new.digest
        };
        self.old.records.iter().flat_map(|record| &record.files).any(explains)
    }
}

/// Where the new run wrote what the baseline had written to `path` by the checkpoint at `index`.
pub fn moved_file(comparison: &Comparison<'_>, path: &str) -> Option<String> {
    let Comparison { case, old, index, run, .. } = comparison;
    let writes = |at: &usize| case.marks(*at).iter().any(|mark| matches!(mark, Mark::File(file) if file.path == path));
    let writer = (0..*index).rev().find(writes)?;
    let whole = written(old, 0..index + 1);
    let was = whole.get(path)?;
    let by_writer = written(&run.trace, run.record_from(case, writer)?..comparison.records.end);
    let stayed = written(&run.trace, 0..comparison.records.end).remove(path);
    let Some(stayed) = stayed else {
        return comparison.relocated(was, &by_writer).map(|file| file.path.clone());
    };
    // A settings file that lives on can still hand a part of itself over to a new one.
    let keys = |file: &FileChange| -> HashSet<String> {
        file.added_lines.iter().filter(|line| line.contains('=')).map(|line| key_of(line).to_owned()).collect()
    };
    let handed_over = &keys(was) - &keys(&stayed);
    let unknown = by_writer.values().filter(|file| !whole.contains_key(file.path.as_str()) && !was.is_document());
    let mut heirs = unknown.filter(|file| keys(file).intersection(&handed_over).count() * 2 > keys(file).len());
    heirs.next().filter(|_| heirs.next().is_none()).map(|file| file.path.clone())
}

/// Each file's last content and all of its added lines, over some records.
pub(super) fn written(trace: &Trace, records: std::ops::Range<usize>) -> BTreeMap<&str, FileChange> {
    let mut files: BTreeMap<&str, FileChange> = BTreeMap::new();
    for change in trace.records.iter().take(records.end).skip(records.start).flat_map(|record| &record.files) {
        let file = files
            .entry(&change.path)
            .or_insert_with(|| FileChange { path: change.path.clone(), ..FileChange::default() });
        file.digest.clone_from(&change.digest);
        file.added_lines.extend(change.added_lines.iter().cloned());
    }
    files
}

fn file_name(file: &FileChange) -> &str {
    file.path.rsplit('/').next().unwrap_or_default()
}

pub(super) fn key_of(line: &str) -> &str {
    line.split_once('=').or_else(|| line.split_once(':')).map_or(line, |(key, _)| key)
}
