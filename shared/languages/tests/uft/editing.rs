use restring_languages::EditError;

use crate::{load, proposal};

/// `W.` stands for `Window("W").`, in the script and in the proposal.
fn edit(text: &str, changes: &[&str]) -> Result<String, EditError> {
    let long = |text: &str| text.replace("W.", "Window(\"W\").");
    let script = load(&long(text)).unwrap_or_else(|error| panic!("{error}"));
    let changes: Vec<String> = changes.iter().map(|change| long(change)).collect();
    let edited = script.edit(&proposal(&script, &changes.iter().map(String::as_str).collect::<Vec<_>>()))?;
    Ok(edited.files()[0].text.replace("Window(\"W\").", "W."))
}

#[track_caller]
fn check(before: &str, changes: &[&str], after: &str) {
    assert_eq!(edit(before, changes).unwrap(), after);
}

#[test]
fn only_the_string_that_differs_changes() {
    check(
        "\twindow( \"W\" ).BUTTON( \"Old\" ).click  ' Why\r\n",
        &[r#"W.Button("New ""x""").Click"#],
        "\twindow( \"W\" ).BUTTON( \"New \"\"x\"\"\" ).click  ' Why\r\n",
    );
}

#[test]
fn links_come_go_and_change_class() {
    check(
        r#"W.menu("A").menu("B").menu("C").select : W.menu("A").menu("C").select : W.button("D").click"#,
        &[r#"W.Menu("A").Menu("C").Select"#, r#"W.Menu("A").Menu("X").Menu("Y").Select"#, r#"W.Tab("D").Select"#],
        r#"W.menu("A").menu("C").select : W.menu("A").Menu("X").menu("Y").select : W.Tab("D").Select"#,
    );
    check(
        r#"W.Dialog("A").Button("Close").Click"#,
        &[r#"W.Dialog("B").Key "Escape""#],
        r#"W.Dialog("B").Key "Escape""#,
    );
}

#[test]
fn an_inserted_step_stands_before_the_next_statements_comment() {
    check(
        "' Title\r\n  W.Button(\"A\").Click ' a\r\n\r\n' About B\r\nW.Button(\"B\").Click",
        &["+W.Key \"F1\"", "=", "+W.Button(\"Yes\").Click", "=", "+W.Close"],
        "' Title\r\n  W.Key \"F1\"\r\n  W.Button(\"A\").Click ' a\r\n  W.Button(\"Yes\").Click\r\n\r\n' About B\r\nW.Button(\"B\").Click\r\nW.Close",
    );
}

#[test]
fn a_dropped_step_leaves_its_comment_and_its_neighbours() {
    check(
        "W.Key \"a\" ' Why\nW.Key \"b\" @@ hightlight id_;_1\nW.Key \"c\" : W.Key \"d\"\nW.Key \"e\"\n",
        &["-", "-", "-", "=", "+W.Close", "-"],
        "' Why\nW.Key \"d\"\nW.Close\n",
    );
}

#[test]
fn a_with_and_a_constant_are_edited_once_for_steps_beyond_the_proposal_too() {
    check(
        "Const T = \"Old\"\nWith JavaWindow(\"title:=W\").JavaDialog(\"title:=\" & T)\n  .JavaButton(\"label:=A\").Click\n  .Close\nEnd With\n",
        &[r#"W.Dialog("New (1)").Button("A").Click"#],
        "Const T = \"New \\(1\\)\"\nWith JavaWindow(\"title:=W\").JavaDialog(\"title:=\" & T)\n  .JavaButton(\"label:=A\").Click\n  .Close\nEnd With\n",
    );
}

#[test]
fn an_inserted_step_takes_its_neighbours_style() {
    check(
        "With JavaWindow(\"title:=W\")\n  .JavaButton(\"label:=A\").Click\nEnd With\n",
        &["=", r#"+W.Dialog("Sure?").Button("Yes").Click"#],
        "With JavaWindow(\"title:=W\")\n  .JavaButton(\"label:=A\").Click\n  .JavaDialog(\"title:=Sure\\?\").JavaButton(\"label:=Yes\").Click\nEnd With\n",
    );
}

#[test]
fn a_step_that_leaves_a_shared_object_is_written_in_full() {
    check(
        "Set d = W.Dialog(\"A\")\nd.Button(\"B\").Click\nd.Close\n",
        &[r#"W.Dialog("X").Button("B").Click"#, "="],
        "Set d = W.Dialog(\"A\")\nW.Dialog(\"X\").Button(\"B\").Click\nd.Close\n",
    );
}

#[test]
fn a_constant_that_is_also_an_expected_value_stays() {
    check(
        "Const N = \"Old\"\nW.Button(N).Click\nW.Label(\"L\").CheckProperty \"text\", N\n",
        &[r#"W.Button("New").Click"#],
        "Const N = \"Old\"\nW.Button(\"New\").Click\nW.Label(\"L\").CheckProperty \"text\", N\n",
    );
}

#[test]
fn a_loop_takes_an_edit_that_suits_every_pass() {
    let looped = "For i = 1 To 2\n  W.Button(\"A\").Click\nNext\n";
    let (b, c, yes) = (r#"W.Button("B").Click"#, r#"W.Button("C").Click"#, r#"+W.Button("Yes").Click"#);
    check(looped, &[b, yes, b, yes], "For i = 1 To 2\n  W.Button(\"B\").Click\n  W.Button(\"Yes\").Click\nNext\n");
    check(looped, &[yes, "=", "="], &format!("W.Button(\"Yes\").Click\n{looped}"));
    assert_eq!(edit(looped, &[b, c]).unwrap_err().line(), 2);
    assert_eq!(edit(looped, &["-", "="]).unwrap_err().line(), 2);
}

#[test]
fn a_subs_argument_is_edited_at_its_call() {
    let sub = "Sub Press(name)\n  W.Button(name).Click\nEnd Sub\n";
    check(
        &format!("{sub}Press \"A\"\nPress \"B\"\n"),
        &["=", r#"W.Button("C").Click"#],
        &format!("{sub}Press \"A\"\nPress \"C\"\n"),
    );
}

#[test]
fn an_item_of_a_menus_path_is_edited_in_the_path() {
    check(
        r#"W.WinMenu("Menu").Select "File;Quit""#,
        &[r#"W.Menu("File").Menu("Exit").Select"#],
        r#"W.WinMenu("Menu").Select "File;Exit""#,
    );
}

#[test]
fn exempt_lines_and_scripts_are_never_edited() {
    let new = r#"W.Button("B").Click"#;
    let click = "W.Button(\"A\").Click";
    assert_eq!(edit(&format!("{click} ' restring: no-repair\n{click}"), &[new]).unwrap_err().line(), 1);
    assert_eq!(edit(&format!("' Restring: no-repair\n\n' Why\n{click}"), &["-"]).unwrap_err().line(), 4);
    assert!(edit(&format!("{click}\n' restring: no-repair-script"), &[new]).is_err());
    assert!(edit(&format!("{click} ' restring: no-repair\n{click}"), &["=", new]).is_ok());
}

#[test]
fn a_step_is_added_and_dropped_at_the_call_of_a_sub() {
    let sub = "Sub Press(name)\n  W.Button(name).Click\nEnd Sub\n";
    check(
        &format!("{sub}Press \"A\"\nPress \"B\"\nPress \"C\"\n"),
        &["=", r#"+W.Button("Yes").Click"#, "=", "-"],
        &format!("{sub}Press \"A\"\nW.Button(\"Yes\").Click\nPress \"B\"\n"),
    );
}

#[test]
fn a_step_of_another_kind_replaces_the_call_and_spares_the_library() {
    let library = "Sub Press(parent, name)\n  parent.Button(name).Click\nEnd Sub\n";
    let text = r#"ExecuteFile "lib.qfl"
Const TITLE = "C"
Set box = Window("W").Dialog(TITLE)
box.Tab("T").Select
Press box, "Close" : Wait 0
Window("W").Close
"#;
    let script = crate::load_files(&[("a.mts", text.as_bytes()), ("lib.qfl", library.as_bytes())]).unwrap();
    let edited = script
        .edit(&proposal(
            &script,
            &[r#"Window("W").Dialog("D").Tab("T").Select"#, r#"Window("W").Dialog("D").Close"#, "="],
        ))
        .unwrap();
    assert_eq!(
        edited.files()[0].text,
        text.replace("Press box, \"Close\" : ", "Window(\"W\").Dialog(\"D\").Close\n").replace("\"C\"", "\"D\"")
    );
    assert_eq!(edited.files()[1].text, library);
}
