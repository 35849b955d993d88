//! Small pieces of wording that every output shares.

use restring_model::{Decider, DecisionKind, Repair, ScriptResult, Status};

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn duration(seconds: f64) -> String {
    match seconds.round() as u64 {
        _ if seconds < 9.95 => format!("{seconds:.1} s"),
        whole @ ..60 => format!("{whole} s"),
        whole @ ..3600 => format!("{} min {} s", whole / 60, whole % 60),
        whole => format!("{} h {} min", whole / 3600, whole / 60 % 60),
    }
}

/// Spells out the characters that would drive a terminal, or that XML cannot hold.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' => shown.push(character),
            '\r' => {}
            '\u{fffe}' | '\u{ffff}' => shown.extend(character.escape_unicode()),
            _ if character.is_control() => shown.extend(character.escape_unicode()),
            _ => shown.push(character),
        }
    }
    shown
}

pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// The script's name, with the line at fault if there is one.
pub fn place(script: &ScriptResult) -> String {
    match script.line {
        Some(line) if !script.status.is_green() => format!("{}:{line}", script.name),
        _ => script.name.clone(),
    }
}

/// What stands beside a status: that the script is flaky, or that its repair is waiting.
pub fn notes(script: &ScriptResult) -> Vec<String> {
    let pending = script.status == Status::Repaired && script.pending_nights > 0;
    let pending = pending.then(|| format!("pending for {}", count(script.pending_nights as usize, "night")));
    script.flaky.then(|| "flaky".to_owned()).into_iter().chain(pending).collect()
}

/// The first line of its cause; an error goes on to quote the script or the application.
pub fn headline(script: &ScriptResult) -> String {
    printable(script.cause.lines().next().unwrap_or_default())
}

/// The cause and the notes, on one line.
pub fn remark(script: &ScriptResult) -> String {
    let notes = notes(script).into_iter().map(|note| format!(" ({note})")).collect::<String>();
    format!("{}{notes}", headline(script)).trim().into()
}

pub fn kind(kind: DecisionKind) -> &'static str {
    match kind {
        DecisionKind::Remap => "remap",
        DecisionKind::Insert => "insert",
        DecisionKind::Delete => "delete",
        DecisionKind::ConfirmEvent => "confirm an event",
        DecisionKind::ConfirmEdge => "confirm an edge",
        DecisionKind::Dominator => "dominator",
        DecisionKind::Unreachable => "unreachable",
        DecisionKind::ExpectedValue => "expected value",
        DecisionKind::AcceptEffects => "accept effects",
        DecisionKind::Obsolete => "obsolete",
        DecisionKind::Bug => "bug",
        DecisionKind::Reject => "reject",
    }
}

pub fn decider(decider: Decider) -> &'static str {
    match decider {
        Decider::Found => "found by Restring",
        Decider::Asked => "answered by a person",
        Decider::Reused => "an earlier decision, reused",
    }
}

pub fn repair(repair: &Repair) -> String {
    let change = match (&repair.old_step, &repair.new_step) {
        (Some(old), Some(new)) if old != new => format!("{old} becomes {new}"),
        (Some(step), _) | (_, Some(step)) => format!("{}: {step}", kind(repair.kind)),
        (None, None) => kind(repair.kind).to_owned(),
    };
    format!("line {}: {change}", repair.line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_round_into_the_next_unit() {
        let shown = [0.04, 9.96, 59.6, 3599.7, 7260.0].map(duration);
        assert_eq!(shown, ["0.0 s", "10 s", "1 min 0 s", "1 h 0 min", "2 h 1 min"]);
    }
}
