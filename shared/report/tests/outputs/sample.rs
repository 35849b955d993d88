//! A run with every status, and a model of over 1,000 events.

use restring_model::{
    Answer, Class, Decider, DecisionKind, Question, Rect, Repair, RunResult, ScriptResult, Shot, Status, StepSummary,
    coverage::{Coverage, coverable},
    graph::{Builder, Model, WindowId},
};

/// Text from an application, which must stay text.
pub const MARKUP: &str = "</script><img src=x onerror=alert(1)> ]]> | ``` @all \u{1b}[2J\u{ffff}";

pub fn model(role_field: &str) -> Model {
    let mut builder = Builder::new("Shop");
    builder.event(WindowId::MAIN, Class::Button, MARKUP);
    for dialog in 1..=40 {
        let opener = builder.event(WindowId::MAIN, Class::Menu, &format!("Menu {} > Form {dialog}", dialog % 5));
        let mut window = builder.modal(opener, &format!("Form {dialog}"));
        for field in 1..=22 {
            builder.event(window, [Class::Field, Class::CheckBox][field % 2], &format!("Option {field}"));
        }
        builder.closer(window, "OK");
        if dialog == 2 {
            builder.event(window, Class::Field, role_field);
            let opener = builder.event(window, Class::Button, "Delete");
            window = builder.modal(opener, "Delete it?");
            builder.closer(window, "Yes");
        }
    }
    builder.build()
}

pub fn result(model: &Model) -> RunResult {
    let script = |name: &str, status, cause: &str| ScriptResult {
        name: name.into(),
        status,
        cause: cause.into(),
        line: Some(3).filter(|_| status < Status::Repaired),
        attempts: 1,
        seconds: 1.5,
        ..ScriptResult::default()
    };
    let shot = |path: &str| Some(Shot { path: path.into(), outline: Some(Rect { x: 1, y: 1, width: 2, height: 2 }) });
    let failed_step = StepSummary {
        line: 3,
        step: r#"Window("Shop").Label("Total").CheckProperty "text", "12""#.into(),
        expected: Some("12".into()),
        actual: Some(MARKUP.into()),
        failure: Some("the text differs".into()),
        ..StepSummary::default()
    };
    let asking = |name: &str, id: &str| {
        let (key, summary) = ("1".into(), "Use Button \"Send\"".into());
        let answers = vec![Answer { key, kind: DecisionKind::Remap, summary, steps: vec![], evidence: vec![] }];
        let step = r#"Window("Shop").Button("Post").Click"#.into();
        let question =
            Question { id: id.into(), text: format!("What became of {id}?"), step, evidence: vec![], answers };
        ScriptResult { question: Some(question), ..script(name, Status::NeedsReview, "Button \"Post\" is missing") }
    };
    let repair = Repair {
        kind: DecisionKind::Remap,
        decider: Decider::Found,
        line: 2,
        old_step: Some("Field(\"Character\")".into()),
        new_step: Some("Field(\"Role\")".into()),
        evidence: vec![MARKUP.into()],
        before: shot("shot.png"),
        after: shot("../outside.png"),
    };
    let scripts = vec![
        script("login.qtp", Status::Passed, ""),
        ScriptResult { flaky: true, ..script("slow.qtp", Status::Passed, "") },
        ScriptResult {
            repairs: vec![repair],
            diff: format!("@@ -1,2 +1,2 @@\n ' {MARKUP}\n-Field(\"Character\")\n+Field(\"Role\")\n"),
            pending_nights: 2,
            ..script("member.qtp", Status::Repaired, "Character is now Role")
        },
        asking("alone.qtp", "a-rare"),
        asking("post.qtp", "common"),
        asking("repost.qtp", "common"),
        ScriptResult {
            steps: vec![failed_step],
            after: shot("shot.png"),
            stderr: MARKUP.into(),
            ..script("total.qtp", Status::Failed, MARKUP)
        },
        script("typo.qtp", Status::Error, "expected a string"),
        script("fax.qtp", Status::Obsolete, "Fax is gone"),
        script("later.qtp", Status::Skipped, "a known bug"),
    ];
    let mut coverage = Coverage { thresholds: vec!["90".parse().unwrap()], ..Coverage::default() };
    let fired: Vec<_> = coverable(model).take(300).map(|event| event.id).collect();
    coverage.before.reach.fired.extend(&fired[..200]);
    coverage.after.reach.fired_pairs.extend(fired.windows(2).map(|pair| (pair[0], pair[1])));
    coverage.after.reach.fired.extend(fired);
    coverage.measure_against(model, None);
    RunResult {
        format: 1,
        app: "shop".into(),
        seconds: 75.0,
        scripts,
        coverage: Some(coverage),
        ..RunResult::default()
    }
}
