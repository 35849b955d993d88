//! What a person reads at the end of a run.

use std::path::Path;

use console::Style;
use restring_model::{RunResult, Status};
use shell_words::quote;

use crate::{
    digest::{coverage_line, open_questions, shortfalls, tally_line, troubled, with_status},
    terminal::script_line,
    words::{count, duration},
};

/// More than this many lines would push the totals off the screen; the report has them all.
const MAX_LISTED: usize = 20;

/// The scripts that need attention, the totals and the next commands. Has colour if standard output is a terminal.
pub fn summary(result: &RunResult, out: &Path) -> String {
    let mut lines = Vec::new();
    let mut listed = troubled(result);
    listed.extend(result.scripts.iter().filter(|script| script.flaky && script.status.is_green()));
    if !listed.is_empty() {
        lines.push(Style::new().bold().apply_to("Needs attention").to_string());
        lines.extend(listed.iter().take(MAX_LISTED).map(|script| script_line(script, Style::new())));
        if listed.len() > MAX_LISTED {
            lines.push(format!("  and {} more", listed.len() - MAX_LISTED));
        }
        lines.push(String::new());
    }
    let totals = format!("{} in {}", tally_line(result), duration(result.seconds));
    lines.push(Style::new().bold().apply_to(totals).to_string());
    lines.extend(coverage_line(result));
    lines.extend(shortfalls(result).iter().map(|shortfall| Style::new().red().bold().apply_to(shortfall).to_string()));
    lines.push(format!("Report: {}", out.join("report.html").display()));
    let folder = out.to_string_lossy();
    let option = if out == Path::new("restring-out") { String::new() } else { format!(" --out {}", quote(&folder)) };
    let (questions, repaired) = (open_questions(result).len(), with_status(result, Status::Repaired).count());
    if questions > 0 {
        lines.push(format!("To answer {}: restring review{option}", count(questions, "question")));
    }
    if repaired > 0 {
        lines.push(format!("To write the repairs to {}: restring apply{option}", count(repaired, "script")));
    }
    lines.join("\n") + "\n"
}
