//! `junit.xml`, for CI servers.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};
use restring_model::{RunResult, ScriptResult, Status};

use crate::{
    digest::{needs_attention, shortfalls},
    words::{self, printable, remark},
};

/// One test case for each script. Only `passed`, `repaired` and `skipped` do not count against the run.
pub fn junit(result: &RunResult) -> String {
    let mut suite = TestSuite::new("restring");
    suite.set_time(time(result.seconds)).add_test_cases(result.scripts.iter().map(case));
    suite.add_test_cases(coverage_case(result));
    let mut report = Report::new("restring");
    report.set_time(time(result.seconds)).add_test_suite(suite);
    report.to_string().expect("writing to memory succeeds")
}

fn time(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

fn case(script: &ScriptResult) -> TestCase {
    let mut status = match script.status {
        Status::Passed | Status::Repaired => TestCaseStatus::success(),
        Status::Skipped => TestCaseStatus::skipped(),
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        Status::Failed | Status::NeedsReview | Status::Obsolete => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_message(remark(script));
    if needs_attention(script.status) {
        status.set_type(script.status.to_string()).set_description(printable(&trouble(script)));
    } else if script.flaky {
        let mut first_try = TestRerun::new(NonSuccessKind::Failure);
        first_try.set_type("flaky").set_message("It passed only on a retry.");
        status.add_rerun(first_try);
    }
    let mut case = TestCase::new(words::one_line(&script.name), status);
    case.set_classname("restring").set_time(time(script.seconds));
    if script.status == Status::Repaired {
        let repairs: String = script.repairs.iter().map(|repair| words::repair(repair) + "\n").collect();
        case.set_system_out(printable(&format!("repaired: {}\n{repairs}{}", remark(script), script.diff)));
    }
    if !script.stderr.is_empty() {
        case.set_system_err(printable(&script.stderr));
    }
    case
}

fn coverage_case(result: &RunResult) -> Option<TestCase> {
    let message = shortfalls(result).into_iter().reduce(|all, next| format!("{all}. {next}"))?;
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type("coverage").set_message(message);
    let mut case = TestCase::new("minimum coverage", status);
    case.set_classname("restring");
    Some(case)
}

fn trouble(script: &ScriptResult) -> String {
    let mut lines = vec![format!("{}: {}", words::place(script), script.cause)];
    for step in script.steps.iter().filter(|step| step.failure.is_some()) {
        lines.push(format!("step: {}", step.step));
        lines.extend(step.expected.iter().map(|value| format!("expected: {value}")));
        lines.extend(step.actual.iter().map(|value| format!("actual: {value}")));
    }
    if let Some(question) = &script.question {
        lines.push(format!("question: {}", question.text));
        lines.extend(question.answers.iter().map(|answer| format!("  {}. {}", answer.key, answer.summary)));
    }
    lines.join("\n")
}
