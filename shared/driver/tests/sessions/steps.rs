//! What steps do, refuse and record.

use std::time::Duration;

use restring_model::{Effect, FailureKind, SECRET_MASK, effects_between};

use crate::{Fixture, fails, passes};

#[tokio::test]
async fn a_click_counts_only_if_it_can_land() {
    let fixture = Fixture::new();
    let mut session = fixture.start().await;
    let dead = passes(&mut session, r#".Button("Dead").Click"#).await;
    assert!(effects_between(&dead.before, &dead.after).is_empty());

    assert_eq!(fails(&mut session, r#".Button("Under").Click"#).await, FailureKind::OutOfReach);
    assert_eq!(fails(&mut session, r#".Field("Serial").Set "B2""#).await, FailureKind::Ignored);
    assert_eq!(fails(&mut session, r#".Key "ctrl+Retrun""#).await, FailureKind::Unsuitable);
    assert_eq!(fails(&mut session, r#".Button("name:=.*er").Click"#).await, FailureKind::Ambiguous(1));
    passes(&mut session, r#".Label("idle").CheckProperty "exists", True"#).await;

    passes(&mut session, r#".Button("Tip").Click"#).await;
    assert_eq!(fails(&mut session, r#".Button("Over").Click"#).await, FailureKind::Blocked);
    passes(&mut session, r#".Key "Escape""#).await;
    let over = passes(&mut session, r#".Button("Over").Click"#).await;
    let effects: Vec<String> = effects_between(&over.before, &over.after).iter().map(Effect::to_string).collect();
    assert_eq!(effects, [r#"Label "idle": name becomes "over""#]);
}

#[tokio::test]
async fn every_key_has_arrived_when_a_step_ends_even_in_an_application_that_never_rests() {
    let fixture = Fixture::new();
    let mut session = fixture.start().await;
    // More distinct letters than the keyboard has spare keys.
    let long: String = "The quick brown fox, ".chars().chain('一'..='乂').collect();
    for button in ["Dead", "Spin"] {
        passes(&mut session, &format!(r#".Button("{button}").Click"#)).await;
        let text = format!("{button} {long}");
        let record = passes(&mut session, &format!(r#".Field("Name").Set "{text}""#)).await;
        assert_eq!(record.after.get(record.reached[1]).unwrap().value, Some(text));
        passes(&mut session, r#".Field("Town").Set "Oslo""#).await;
    }
}

#[tokio::test]
async fn a_late_dialog_is_waited_for_and_is_not_called_absent() {
    let fixture = Fixture::new();
    let mut session = fixture.start().await;
    passes(&mut session, r#".Button("Slow").Click"#).await;
    assert_eq!(fails(&mut session, r#".Dialog("Late").CheckProperty "exists", False"#).await, FailureKind::Checkpoint);
    passes(&mut session, r#".Dialog("Late").Close"#).await;
    passes(&mut session, r#".Dialog("Late").CheckProperty "exists", False"#).await;
    let orphan = r#".Dialog("Late").Button("OK").CheckProperty "exists", False"#;
    assert_eq!(fails(&mut session, orphan).await, FailureKind::Missing(1));

    passes(&mut session, r#".Button("Slow").Click"#).await;
    passes(&mut session, r#".Dialog("Late").Close"#).await;
}

#[tokio::test]
async fn a_password_reaches_no_record_even_if_the_application_repeats_it() {
    let fixture = Fixture::new();
    let mut session = fixture.start().await;
    let mut seen = String::new();
    for statement in [
        r#".Field("Password").Set "hunter2!""#,
        r#".Button("Log in").Click"#,
        r#".Label("name:=hello.*").CheckProperty "text", "hello hunter2!""#,
        r#"File("log.txt").CheckProperty "text", "goodbye""#,
        r#".Field("Old password").Set "hunter3!""#,
    ] {
        seen += &format!("{:?}", crate::perform(&mut session, statement, crate::BRISK).await);
    }
    seen += &format!("{:?}{:?}", session.observe(Duration::ZERO).await, session.survey().await);
    let stderr = session.finish().await.stderr;
    assert!(stderr.contains(&format!("hello {SECRET_MASK}")), "{stderr}");
    assert!(!seen.contains("hunter"), "{seen}");
}

#[tokio::test]
async fn each_start_is_fresh_and_a_waiting_one_lends_its_slot() {
    let mut fixture = Fixture::new();
    fixture.desktops = restring_driver::Desktops::new(1);
    let mut first = fixture.start().await;
    passes(&mut first, r#".Button("Log in").Click"#).await;
    passes(&mut first, r#".Field("Name").Key "Caps_Lock""#).await;
    let desktop = first.display().0.to_owned();
    drop(first);

    let mut second = fixture.start().await;
    assert_eq!(second.display().0, desktop, "the desktop is kept warm");
    passes(&mut second, r#"File("log.txt").CheckProperty "exists", False"#).await;
    passes(&mut second, r#".Field("Name").Set "abc""#).await;
    passes(&mut second, r#".Field("Name").CheckProperty "text", "abc""#).await;

    let signal = second.home().join("go");
    let waits = passes(&mut second, r#"File("go").CheckProperty "exists", True"#);
    let starts_meanwhile = async {
        let third = fixture.start().await;
        std::fs::write(signal, "").unwrap();
        third.finish().await;
    };
    tokio::join!(waits, starts_meanwhile);
}

#[tokio::test]
async fn a_buttons_menu_is_found_below_the_window_and_does_not_keep_it_from_closing() {
    let fixture = Fixture::new();
    let mut session = fixture.start().await;
    passes(&mut session, r#".Button("More").Click"#).await;
    passes(&mut session, r#".Menu("Pin").Select"#).await;
    passes(&mut session, r#".Label("pinned").CheckProperty "exists", True"#).await;
    passes(&mut session, r#".Button("More").Click"#).await;
    passes(&mut session, ".Close").await;
    passes(&mut session, r#"File("goodbye.txt").CheckProperty "exists", True"#).await;
}
