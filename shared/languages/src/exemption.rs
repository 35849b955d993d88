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
        for file in files {
            let text = file.text.to_ascii_lowercase();
            for (at, word) in text.match_indices("restring:") {
                let line = file.line_around(at);
                let before = text[line.start..at].trim_end();
                let code = COMMENT_SIGNS.iter().find_map(|sign| before.strip_suffix(sign));
                let order = text[at + word.len()..line.end].trim_start().strip_prefix("no-repair");
                let (Some(code), Some(rest)) = (code, order) else { continue };
                if rest.starts_with("-script") {
                    exemptions.whole_script |= file.name.is_empty();
                } else if code.trim().is_empty() {
                    exemptions.lines.extend(next_statement(file, &text, at).map(|line| (file.name.clone(), line)));
                } else {
                    exemptions.lines.insert((file.name.clone(), file.line_of(at)));
                }
            }
        }
        exemptions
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

fn next_statement(file: &SourceFile, lower_case: &str, offset: usize) -> Option<u32> {
    let lines = (file.line_of(offset) + 1..).map_while(|line| Some((line, lower_case[file.whole_line(line)?].trim())));
    let mut code =
        lines.filter(|(_, text)| !(text.is_empty() || text.starts_with(['\'', '#']) || text.starts_with("rem ")));
    code.next().map(|(line, _)| line)
}
