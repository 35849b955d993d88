use restring_model::{Node, Screen, sketch};

use super::{
    script_text,
    transcript::{Click, Transcript},
};

fn named<'a>(screen: &'a Screen, caption: &str) -> Node<'a> {
    screen.nodes().rfind(|node| node.caption() == caption).unwrap()
}

fn lines(transcript: &Transcript) -> Vec<String> {
    script_text(&transcript.steps).lines().map(|line| line.replace(r#"Window("App")."#, "")).collect()
}

#[test]
fn a_password_is_not_recorded_when_revealed_unechoed_or_typed_with_no_known_focus() {
    let hidden = sketch::screen("frame App\n  password-text Code | key=code\n  terminal Shell | value=Password:");
    let revealed =
        sketch::screen("frame App\n  text Code | key=code | value=hunter2\n  terminal Shell | value=Password:");
    let mut transcript = Transcript::default();
    transcript.key("h", true, &hidden, &hidden);
    transcript.edit(named(&revealed, "Code"), "2", &revealed);
    transcript.check(named(&revealed, "Code"));
    transcript.edit(named(&revealed, "Shell"), "hunter2", &revealed);
    let expected = [
        r#"Field("Code").Set Environment("password")"#,
        r#"Field("Code").CheckProperty "exists", True"#,
        r#"Field("Shell").Type Environment("password")"#,
    ];
    assert_eq!(lines(&transcript), expected);
}

#[test]
fn clicks_that_do_nothing_leave_no_step_and_a_title_bar_closes() {
    let plain = "frame App\n  label Hint\n  push-button Send | disabled\n  text Body";
    let [start, with_menu, with_dialog] =
        ["", "\nwindow\n  menu-item Copy", "\ndialog Save?"].map(|more| sketch::screen(&format!("{plain}{more}")));
    let mut transcript = Transcript::default();
    for caption in ["Hint", "Send", "Body"] {
        transcript.click(Click::Single, &start, Some(named(&start, caption)), &start);
    }
    transcript.click(Click::Right, &start, Some(named(&start, "Body")), &with_menu);
    transcript.click(Click::Single, &with_menu, Some(named(&with_menu, "Hint")), &start);
    transcript.click(Click::Single, &start, None, &with_dialog);
    transcript.click(Click::Single, &with_dialog, None, &start);
    assert_eq!(lines(&transcript), ["Close", r#"Dialog("Save?").Close"#]);
}

#[test]
fn a_row_goes_by_its_number_where_its_text_is_not_its_own() {
    let cells = ["Ada", "Paris", "Bo", "Paris"].map(|text| format!("\n    table-cell {text}")).concat();
    let screen = sketch::screen(&format!("frame App\n  table People | rows=2\n    column-header Name{cells}"));
    let mut transcript = Transcript::default();
    transcript.click(Click::Single, &screen, Some(named(&screen, "Paris")), &screen);
    transcript.click(Click::Double, &screen, Some(named(&screen, "Ada")), &screen);
    let expected =
        ["SelectRow #2", r#"Select "Ada""#, r#"Key "Return""#].map(|end| format!(r#"Table("People").{end}"#));
    assert_eq!(lines(&transcript), expected);
}
