use restring_languages::{parse_step, write_script};

use crate::{load, steps};

#[track_caller]
fn runs(text: &str, expected: &[&str]) {
    assert_eq!(steps(&load(text).unwrap_or_else(|error| panic!("{error}"))), expected);
}

#[test]
fn every_core_statement_reads_as_it_displays() {
    let methods = [
        "Click",
        "RightClick",
        "DoubleClick",
        "Select",
        r#"Select "a ""b""""#,
        "SelectRow #2",
        "SelectCell #2, #3",
        r#"Expand "a""#,
        r#"Collapse "a""#,
        r#"Set "ON""#,
        r#"Type "x' Rem @@ y""#,
        r#"Key "ctrl+a Delete""#,
        r#"DragTo Window("W").Table("T")"#,
        "Close",
        r#"CheckProperty "size", -1.5"#,
        r#"CheckProperty "cell(1,2)", micRegExpMatch("(?s).*a")"#,
        r#"CheckProperty "exists", False"#,
        r#"GetROProperty "value""#,
    ];
    for method in methods {
        let statement = format!(r#"Window("name:=S.*").Dialog("D").Field("label:=a", "index:=1").{method}"#);
        let step = parse_step(&statement).unwrap();
        assert_eq!(step.to_string(), statement);
        assert_eq!(write_script("Why", &[step]), format!("' Why\n{statement}\n"));
    }
}

#[test]
fn letter_case_and_brackets_do_not_matter() {
    runs(
        "WINDOW(\"W\").table(\"T\").checkproperty(\"SIZE\", #1)\r\nCall File(\"a\").CheckProperty (\"text\"), \"x\"",
        &[r#"Window("W").Table("T").CheckProperty "size", 1"#, r#"File("a").CheckProperty "text", "x""#],
    );
}

#[test]
fn a_syntax_error_shows_its_line_with_a_caret() {
    let error = load("' Fine\nWindow(\"W\").Button(\"Go).Click\n").unwrap_err();
    let shown = error.to_string();
    assert_eq!(error.line(), Some(2));
    assert!(shown.contains("test.qtp:2:20") && shown.contains("never closed") && shown.contains('^'), "{shown}");
}

#[test]
fn what_cannot_be_run_is_an_error_on_its_line() {
    let click = "Window(\"W\").Button(\"Go\").Click";
    let statements = [
        "Window(\"W\").Button(\"Go\").Frobnicate",
        "Window(\"W\").Buton(\"Go\").Click",
        "Window(\"W\").Button(\"Go\")",
        "Window(\"W\").Button(\"colour:=red\").Click",
        "Window(\"name:=(\").Close",
        "Window(\"W\").Table(\"T\").SelectRow #0",
        "Window(\"W\").CheckProperty \"hue\", 1",
        "Button(\"Go\").Click",
        "Set files = CreateObject(\"Scripting.FileSystemObject\")",
        "On Error Resume Next : Window(Environment(\"unset\")).Close",
        "Window(misspelt).Close",
        "ExecuteFile \"gone.qfl\"",
        "If True Then",
        "End If",
        "Do : Loop",
        "Sub Again : Again : End Sub : Again",
        "x = \"a\" : Do : x = x & x : Loop",
    ];
    for statement in statements {
        assert_eq!(load(&format!("{click}\n{statement}\n{click}")).unwrap_err().line(), Some(2), "{statement}");
    }
}

#[test]
fn a_script_without_steps_is_an_error() {
    for text in ["", "' Later\n", "Dim a\na = 1", "If False Then Window(\"W\").Close"] {
        assert!(load(text).unwrap_err().message().contains("no step"));
    }
}

#[test]
fn deep_nesting_is_refused_and_long_lines_are_not() {
    assert!(load(&format!("x = {}1", "(".repeat(100_000))).unwrap_err().message().contains("nested"));
    runs(&format!("x = 0{}\nWindow(x).Close", " + 1".repeat(20_000)), &[r#"Window("20000").Close"#]);
}

#[test]
fn recorded_statements_become_steps() {
    runs(
        r##"Rem Recorded
JavaWindow("title:=Shop").JavaButton("label:=Open\.\.\.").Click 12, 7 @@ hightlight id_;_"7_;_script infofile_;_ZIP::ssf1.xml_;_
 @@ hightlight id_;_8_;_
JavaWindow("title:=S.*").JavaEdit("attached text:=Na.*") _
    .Set "a" & _
    "b" : Wait 1
JavaWindow("W").JavaTab("index:=0").Select "View"
JavaWindow("W").JavaTree("T").Select "a;b"
JavaWindow("W").JavaTable("T").SelectRow "#0"
JavaWindow("W").JavaCheckBox("C").CheckProperty "value", 1
Window("text:=W").WinMenu("Menu").Select "File;Quit"
Window("W").WinEdit("E").Type micCtrlDwn + "a" + micCtrlUp + micDel
"##,
        &[
            r#"Window("Shop").Button("Open...").Click"#,
            r#"Window("name:=S.*").Field("label:=Na.*").Set "ab""#,
            r#"Window("W").Tab("View").Select"#,
            r#"Window("W").Table("T").Expand "a""#,
            r#"Window("W").Table("T").Select "b""#,
            r#"Window("W").Table("T").SelectRow #1"#,
            r#"Window("W").CheckBox("C").CheckProperty "checked", True"#,
            r#"Window("W").Menu("File").Menu("Quit").Select"#,
            r#"Window("W").Field("E").Key "ctrl+a Delete""#,
        ],
    );
}

#[test]
fn vbscript_computes_the_steps() {
    let script = r#"Option Explicit
Dim w, i, total(1) : Const SEP = "-"
Set w = Window("W")
Function Twice(ByVal n) : n = n * 2 : Twice = n : End Function
Sub Bump(n) : n = n + 1 : End Sub
Sub Say(text)
  With w.Field("F") : .Set text : End With
End Sub
For i = 3 To 1 Step -1
  If i = 2 Then Say "two" Else If i = 1 Then Exit For Else Say i & SEP & Twice(i)
Next
For Each i In Split("a,b", ",")
  Select Case UCase(i)
    Case "X", "A" : Say Mid("hello", 2, 3)
    Case Else : Say InStr("hello", "l") + 2 ^ 3 \ 2
  End Select
Next
i = 0 : Do : Bump i : Loop Until i >= 2 And Not False
total(1) = i : Call Say(total(1))
"#;
    let said = ["3-6", "two", "ell", "7", "2"].map(|text| format!(r#"Window("W").Field("F").Set "{text}""#));
    runs(script, &said.each_ref().map(String::as_str));
}

#[test]
fn steps_that_depend_on_the_application_are_not_known() {
    let script = load("Do While Window(\"W\").Exist(1)\n  Window(\"W\").Close\nLoop").unwrap();
    assert!(script.steps().is_none());
}
