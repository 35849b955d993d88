use std::path::Path;

use restring_model::{RunResult, ScriptResult};
use restring_report::{junit, markdown, summary};

use crate::sample;

fn result() -> RunResult {
    sample::result(&sample::model("Role"))
}

#[test]
fn the_summary_lists_the_worst_first_and_names_the_next_commands() {
    let text = summary(&result(), Path::new("my out"));
    let text = console::strip_ansi_codes(&text);
    let lines: Vec<&str> = text.lines().collect();
    assert!(lines[1].starts_with("  failed        total.qtp:3  ") && lines[1].contains(r"\u{1b}[2J"), "{text}");
    let expected_end = [
        "  passed        slow.qtp  (flaky)",
        "",
        "10 scripts: 1 failed, 1 error, 3 needs-review, 1 obsolete, 1 repaired, 2 passed, 1 skipped in 1 min 15 s",
    ];
    assert_eq!(lines[7..10], expected_end);
    assert!(text.contains("(300 of 1005), below the minimum of 90%"), "{text}");
    assert!(text.contains("To answer 2 questions: restring review --out 'my out'\n"), "{text}");
}

#[test]
fn junit_is_well_formed_and_counts_what_is_not_green_against_the_run() {
    let xml = junit(&result());
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases_with = |tag: &str| -> Vec<&str> {
        let marks = document.descendants().filter(|node| node.has_tag_name(tag));
        marks.filter_map(|mark| mark.parent()?.attribute("name")).collect()
    };
    let failures = ["alone.qtp", "post.qtp", "repost.qtp", "total.qtp", "fax.qtp", "minimum coverage"];
    assert_eq!(cases_with("failure"), failures);
    assert_eq!(["error", "skipped", "flakyFailure"].map(cases_with), [["typo.qtp"], ["later.qtp"], ["slow.qtp"]]);
    let totals = ["tests", "failures", "errors"].map(|name| document.root_element().attribute(name).unwrap());
    assert_eq!(totals, ["11", "6", "1"]);
    assert!(document.descendants().filter_map(|node| node.text()).any(|text| text.contains("actual: </script><img")));
}

#[test]
fn a_shard_is_not_held_to_the_threshold() {
    assert!(!junit(&RunResult { shard: Some((1, 2)), ..result() }).contains("minimum"));
}

#[test]
fn markdown_keeps_text_out_of_its_structure() {
    let text = markdown(&result());
    assert!(
        text.contains(r"| **failed** | total.qtp:3 | \</script\>\<img src=x onerror=alert(1)\> \]\]\> \| "),
        "{text}"
    );
    assert!(text.contains("Role (pending for 2 nights)\n\n````diff\n@@"), "{text}");
}

#[test]
fn markdown_of_a_huge_suite_fits_a_comment() {
    let mut result = result();
    result.scripts = result.scripts.iter().cycle().take(10_000).cloned().collect::<Vec<ScriptResult>>();
    let text = markdown(&result);
    assert!(text.len() < 65_536 && text.matches("more: see `report.html`").count() == 2);
}
