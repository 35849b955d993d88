//! Progress on standard error.

use std::{
    io::Write,
    sync::{Arc, Mutex},
    time::Duration,
};

use console::{Style, StyledObject};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use restring_model::{EventSink, RunEvent, ScriptResult, Stage, Status};

use crate::words::{count, one_line, place, printable, remark};

/// Shows a bar where standard error is a terminal, and plain lines where it is not.
///
/// The bar leaves the screen when its stage is complete, or when the last clone of the sink is dropped.
pub fn terminal() -> EventSink {
    let bar = Mutex::new(ProgressBar::hidden());
    Arc::new(move |event| {
        let Ok(mut bar) = bar.lock() else { return };
        match event {
            RunEvent::StageStarted { stage, total } => {
                bar.finish_and_clear();
                say(&bar, &Style::new().for_stderr().bold().apply_to(stage_line(stage, total)).to_string());
                *bar = start_bar(total);
            }
            RunEvent::Working { detail } => bar.set_message(one_line(&detail)),
            RunEvent::Advanced => {
                bar.inc(1);
                if bar.length() == Some(bar.position()) {
                    bar.finish_and_clear();
                }
            }
            RunEvent::ScriptFinished(script) => say(&bar, &script_line(&script, Style::new().for_stderr())),
            RunEvent::Warning(text) => {
                let label = Style::new().for_stderr().yellow().apply_to("warning:");
                say(&bar, &format!("{label} {}", printable(&text)));
            }
        }
    })
}

fn say(bar: &ProgressBar, line: &str) {
    // A closed pipe must not end a run whose results are still to be written.
    bar.suspend(|| writeln!(std::io::stderr(), "{line}").ok());
}

fn start_bar(total: Option<usize>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total as u64), "  {bar:24.cyan/dim} {pos}/{len}  {elapsed}  {wide_msg:.dim}"),
        None => (ProgressBar::new_spinner(), "  {spinner:.cyan} {pos} events  {elapsed}  {wide_msg:.dim}"),
    };
    let style = ProgressStyle::with_template(template).expect("a valid template").progress_chars("━╸─");
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(150));
    }
    bar
}

fn stage_line(stage: Stage, total: Option<usize>) -> String {
    let scripts = total.map_or("the scripts".into(), |total| count(total, "script"));
    match stage {
        Stage::Baseline => format!("Replaying {scripts} on the old build"),
        Stage::Replay => format!("Replaying {scripts}"),
        Stage::Repair => format!("Repairing {scripts}"),
        Stage::Rip => "Exploring the application".into(),
    }
}

/// `style` says which stream the line is for, which decides whether it has colour.
pub(crate) fn script_line(script: &ScriptResult, style: Style) -> String {
    let line = format!("  {:<12}  {}  {}", coloured(script.status, style), one_line(&place(script)), remark(script));
    let detail = script.cause.lines().skip(1).map(|line| format!("\n{:16}{}", "", printable(line)));
    line.trim_end().to_owned() + &detail.collect::<String>()
}

fn coloured(status: Status, style: Style) -> StyledObject<Status> {
    let style = match status {
        Status::Failed | Status::Error => style.red().bold(),
        Status::NeedsReview | Status::Obsolete => style.yellow().bold(),
        Status::Repaired => style.cyan(),
        Status::Passed => style.green(),
        Status::Skipped => style.dim(),
    };
    style.apply_to(status)
}
