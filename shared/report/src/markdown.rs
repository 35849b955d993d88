//! A summary for a pull request.

use restring_model::{RunResult, ScriptResult, Status};

use crate::{
    digest::{coverage_line, headline, shortfalls, tally_line, troubled, with_status},
    words::{duration, one_line, place, printable, remark},
};

/// GitHub refuses a comment of over 65,536 characters. Each of the two lists gets under half of that.
const LIST_BYTES: usize = 28_000;

/// GitHub-flavoured Markdown, short enough for a comment however long the suite is.
pub fn markdown(result: &RunResult) -> String {
    let mut text =
        format!("## Restring: {}\n\n{} in {}.\n", headline(result), tally_line(result), duration(result.seconds));
    text.extend(coverage_line(result).map(|line| format!("{line}.\n")));
    text.extend(shortfalls(result).iter().map(|shortfall| format!("\n**{shortfall}.**\n")));
    let mut listed = troubled(result);
    listed.extend(with_status(result, Status::Passed).filter(|script| script.flaky));
    if !listed.is_empty() {
        text += "\n| Status | Script | Cause |\n| --- | --- | --- |\n";
        text += &as_many_as_fit(&listed, row);
    }
    let repaired: Vec<_> = with_status(result, Status::Repaired).collect();
    if !repaired.is_empty() {
        text += "\n### Repairs\n\nEach was proved by a replay. `restring apply` writes them to the scripts.\n";
        text += &as_many_as_fit(&repaired, repair);
    }
    text
}

fn as_many_as_fit(scripts: &[&ScriptResult], entry: fn(&ScriptResult) -> String) -> String {
    let (mut text, mut left_out) = (String::new(), 0);
    for entry in scripts.iter().copied().map(entry) {
        if text.len() + entry.len() <= LIST_BYTES {
            text += &entry;
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        text += &format!("\n{left_out} more: see `report.html`.\n");
    }
    text
}

fn row(script: &ScriptResult) -> String {
    format!("| **{}** | {} | {} |\n", script.status, escaped(&place(script)), escaped(&remark(script)))
}

fn repair(script: &ScriptResult) -> String {
    let diff = printable(script.diff.trim_end());
    let longest_run = diff.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("\n**{}** {}\n\n{fence}diff\n{diff}\n{fence}\n", escaped(&script.name), escaped(&remark(script)))
}

/// Keeps text from becoming markup, a table's border, a mention or a formula.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).chars() {
        match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' => escaped.extend(['\\', character]),
            '@' => escaped.push_str("@&#8203;"),
            _ => escaped.push(character),
        }
    }
    escaped
}
