use super::*;
use crate::{Action, Expected, Failure, FailureKind, Property, Value, sketch};

/// Clicks each button, and checks each caption that ends in `?`. A failure befalls the last step.
fn run(middle_button: &str, captions: &[&str], failure: Option<FailureKind>) -> Trace {
    let start =
        sketch::screen(&format!("frame Shop\n  push-button Add\n  push-button {middle_button}\n  push-button Pay"));
    let record = |caption: &&str| match caption.strip_suffix('?') {
        Some(caption) => {
            sketch::record(&start, caption, Action::Check(Property::Exists, Expected::Value(Value::Bool(true))), &start)
        }
        None => sketch::record(&start, caption, Action::Click, &start),
    };
    let mut records: Vec<_> = captions.iter().map(record).collect();
    records.last_mut().unwrap().failure = failure.map(|kind| Failure { kind, message: String::new() });
    Trace { start, records, ..Trace::default() }
}

fn model_of(traces: &[&Trace]) -> Model {
    let mut model = Model::default();
    traces.iter().for_each(|trace| model.absorb(trace));
    model
}

fn coverage_of(scripts: &[ScriptRuns<'_>]) -> Coverage {
    let mut coverage = Coverage::default();
    scripts.iter().for_each(|&runs| coverage.add(runs));
    coverage
}

#[test]
fn a_repair_wins_back_what_the_new_build_cost_and_parts_add_up_to_the_whole() {
    let old = run("Drop", &["Add", "Add?", "Drop", "Pay?"], None);
    let broken = run("Remove", &["Add", "Add?", "Remove"], Some(FailureKind::Missing(1)));
    let repaired = run("Remove", &["Add", "Add?", "Remove", "Pay?"], None);
    let twice = run("Remove", &["Add", "Add"], None);
    let scripts = [
        ScriptRuns { status: Status::Repaired, old: Some(&old), as_written: &broken, proof: Some(&repaired) },
        ScriptRuns { status: Status::Passed, old: None, as_written: &twice, proof: None },
    ];
    let (model, old_model) = (model_of(&[&repaired, &twice]), model_of(&[&old]));
    let mut whole = coverage_of(&scripts);
    whole.measure_against(&model, Some(&old_model));

    let counts = |tally: &Tally| (tally.reach.events.covered, tally.reach.pairs.covered, tally.checkpoints.passed);
    assert_eq!(
        [whole.old.as_ref().unwrap(), &whole.before, &whole.after].map(counts),
        [(2, 1, 2), (1, 1, 1), (2, 2, 2)]
    );
    assert_eq!(whole.before.checkpoints.not_reached, 1);
    assert_eq!(whole.after.reach.events.known, 4);
    assert_eq!(whole.uncovered, ["Shop > Pay", "Shop > Window"]);

    let mut merged = coverage_of(&scripts[1..]);
    merged.measure_against(&model_of(&[&twice]), None);
    merged.merge(&serde_json::from_value(serde_json::to_value(coverage_of(&scripts[..1])).unwrap()).unwrap());
    merged.measure_against(&model, Some(&old_model));
    assert_eq!(merged, whole);

    whole.thresholds = ["50", "events=50.1", "lines=1"].map(|text| text.parse().unwrap()).into();
    let expected = [
        "Coverage of events is 50% (2 of 4), below the minimum of 50.1%",
        "Coverage of lines is 0% (0 of 0), below the minimum of 1%",
    ];
    assert_eq!(whole.shortfalls(), expected);
}

#[test]
fn a_proposal_that_is_not_green_covers_nothing() {
    let (broken, tried) = (run("Drop", &["Add"], Some(FailureKind::Missing(1))), run("Drop", &["Pay"], None));
    let runs = ScriptRuns { status: Status::NeedsReview, old: None, as_written: &broken, proof: Some(&tried) };
    assert!(coverage_of(&[runs]).after.reach.fired.is_empty());
}

#[test]
fn a_failed_checkpoint_is_counted_by_its_cause() {
    let none = Checkpoints::default();
    let cases = [
        (FailureKind::Missing(1), Status::Repaired, Checkpoints { object_reference: 1, ..none }),
        (FailureKind::Checkpoint, Status::Failed, Checkpoints { expected_value: 1, ..none }),
        (FailureKind::Checkpoint, Status::Passed, Checkpoints { timing: 1, ..none }),
        (FailureKind::Hung, Status::Failed, Checkpoints { timing: 1, ..none }),
        (FailureKind::Crashed, Status::Failed, Checkpoints { not_reached: 1, ..none }),
    ];
    for (kind, status, expected) in cases {
        let as_written = &run("Drop", &["Add?"], Some(kind));
        assert_eq!(
            coverage_of(&[ScriptRuns { status, old: None, as_written, proof: None }]).before.checkpoints,
            expected
        );
    }
}
