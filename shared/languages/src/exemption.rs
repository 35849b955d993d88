//! The comments that keep a line, or a whole script, from being repaired.

use std::collections::BTreeSet;

use restring_model::Span;

use crate::{SourceFile, source::file_of};

const COMMENT_SIGNS: [&str; 3] = ["'", "#", "rem"];

#[derive(Debug, Default)]
pub(crate) struct Exemptions {
    pub whole_script: bool,
    lines: BTreeSet<(String, u32)>,
}

impl Exemptions {
    pub fn of(files: &[SourceFile]) -> Exemptions {
        let mut exemptions = Exemptions::default();
        files.iter().for_each(|file| exemptions.add(file));
        exemptions
    }

    fn add(&mut self, file: &SourceFile) {
        let text = file.text.to_ascii_lowercase();
        let mut exempts_next = false;
        for (number, line) in (1..).map_while(|number| Some((number, text[file.whole_line(number)?].trim()))) {
            let is_code = !(line.is_empty() || line.starts_with(['\'', '#']) || line.starts_with("rem "));
            for rest in orders(line) {
                match rest.starts_with("-script") {
                    true => self.whole_script |= file.name.is_empty(),
                    false => exempts_next = true,
                }
            }
            if is_code && std::mem::take(&mut exempts_next) {
                self.lines.insert((file.name.clone(), number));
            }
        }
    }

    /// Whether any line of this span is exempt.
    pub fn cover(&self, files: &[SourceFile], span: &Span) -> bool {
        if self.lines.is_empty() {
            return false;
        }
        let last = file_of(files, span).map_or(span.line, |file| file.line_of(span.end.saturating_sub(1)));
        self.lines.range((span.file.clone(), span.line)..=(span.file.clone(), last.max(span.line))).next().is_some()
    }
}

/// What follows each `restring: no-repair` that starts a comment in a line.
fn orders(line: &str) -> impl Iterator<Item = &str> {
    let starts_comment = |at: usize| COMMENT_SIGNS.iter().any(|sign| line[..at].trim_end().ends_with(sign));
    let words = line.match_indices("restring:").filter(move |&(at, _)| starts_comment(at));
    words.filter_map(|(at, word)| line[at + word.len()..].trim_start().strip_prefix("no-repair"))
}
