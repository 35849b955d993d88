//! Compares what a step wrote to hidden files.
//!
//! Releases rename and regroup their settings freely, and timers save positions and histories during whatever step is
//! running. So only lines that are plainly about the script's own widgets and data can count against a build.

use restring_model::{Action, Class, FileChange, Node, Record, Trace};

use super::{
    Agreement, Comparison, Finding,
    files::{key_of, written},
};
use crate::matching::Words;

/// A file that gains more lines than this was written whole, and says little about one step.
const FEW_LINES: usize = 6;
const SWITCHES: [&str; 8] = ["true", "false", "on", "off", "yes", "no", "1", "0"];

impl Comparison<'_> {
    /// `new` are the hidden files that the new run wrote around this step.
    pub(super) fn settings(&self, old: &FileChange, new: Vec<&FileChange>) -> Finding {
        let lines = |file: &FileChange| -> Vec<String> {
            let settings = file.added_lines.iter().filter(|line| line.contains(['=', ':']) && !line.contains('<'));
            settings.map(|line| self.texts().masked(line.trim())).collect()
        };
        let all_of =
            |trace: &Trace| -> Vec<String> { written(trace, 0..usize::MAX).values().flat_map(lines).collect() };
        let has_key = |lines: &[String], line: &str| lines.iter().any(|other| key_of(other) == key_of(line));
        let (wanted, got) = (lines(old), new.into_iter().flat_map(lines).collect::<Vec<_>>());
        let (known, ever) = (all_of(self.old), all_of(&self.run.trace));
        // A dialog's OK answers for what was set in that dialog; any other step only for itself.
        let dialog = |record: &Record| {
            record.target().map(Node::window).filter(|window| window.index() > 0).map(|window| window.id)
        };
        let (own, earlier) = (&self.old.records[self.index], &self.old.records[..self.index]);
        let steps: Vec<&Record> = earlier
            .iter()
            .filter(|record| dialog(own).is_some() && dialog(record) == dialog(own))
            .chain([own])
            .collect();
        let is_own = |line: &&String| steps.iter().any(|record| is_about(line, record));
        let is_telling = |line: &&String| wanted.len() == 1 || is_switch(line) || is_own(line);
        let facts: Vec<String> = wanted.iter().filter(is_telling).filter(|line| got.contains(line)).cloned().collect();
        let is_word = |line: &&String| !value_of(line).contains([' ', ',', ';']);
        let agreement = match wanted.iter().filter(is_own).find(|line| !ever.contains(line)) {
            _ if wanted.len() > FEW_LINES => Agreement::Unjudged,
            Some(lost) if has_key(&ever, lost) => {
                let rivals = ever.iter().filter(|other| key_of(other) == key_of(lost));
                if rivals.chain([lost]).all(|line| is_word(&line)) { Agreement::Differs } else { Agreement::Unjudged }
            }
            // A setting that has a new name shows as a line that the baseline never wrote.
            Some(_) if got.iter().all(|line| has_key(&known, line)) => Agreement::Absent,
            None if !facts.is_empty() && wanted.iter().filter(is_telling).all(|line| got.contains(line)) => {
                Agreement::Equal
            }
            _ => Agreement::Unjudged,
        };
        Finding { facts, instead: got.join(", "), is_incidental: true, ..Finding::new(agreement) }
    }
}

fn value_of(line: &str) -> &str {
    line[key_of(line).len()..].trim_matches(|c: char| "=:'\",".contains(c) || c.is_whitespace())
}

fn is_switch(line: &str) -> bool {
    SWITCHES.contains(&value_of(line).to_lowercase().as_str())
}

/// Whether a line holds what this step entered or chose, or switches what it is named for.
fn is_about(line: &str, record: &Record) -> bool {
    let Some(target) = record.target().filter(|_| !record.step.action.only_reads()) else { return false };
    let (caption, value) = (Words::of(target.caption()), Words::of(value_of(line)));
    let key = Words::of(&key_of(line).replace('_', " "));
    let is_named_for_it = caption.stems().iter().any(|word| word.len() > 3 && key.key().contains(word.as_str()));
    match (&record.step.action, target.class()) {
        (_, Class::CheckBox) => {
            is_switch(line) && (is_named_for_it || record.files.iter().any(|file| file.added_lines == [line]))
        }
        (Action::Set(text) | Action::SelectItem(text), _) => !value.is_empty() && Words::of(text).key() == value.key(),
        (_, Class::Menu | Class::RadioButton) => {
            (is_switch(line) && is_named_for_it) || (!value.is_empty() && caption.key() == value.key())
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use restring_model::sketch;

    use super::*;

    #[test]
    fn a_line_is_about_the_step_whose_name_or_data_it_holds() {
        let screen = sketch::screen("frame App\n check-box Keep receipts\n combo-box | label=Currency");
        let ticks = sketch::record(&screen, "Keep receipts", Action::Set("ON".into()), &screen);
        let chooses = sketch::record(&screen, "Currency", Action::SelectItem("Pound".into()), &screen);
        assert!(is_about("keep_receipts=on", &ticks) && is_about("money = 'pound'", &chooses));
        assert!(!is_about("maximized=false", &ticks) && !is_about("width=640", &chooses));
    }
}
