//! Files that are broken, huge, deep or endless are refused at once, with their place and their cause.

use std::{fs, os::unix::fs::symlink, path::Path};

use restring_languages::{LoadOptions, Script, ScriptError, find_scripts};

const CLOSE: &str = "Window(\"W\").Close\n";

/// The first file is the script.
fn load(files: &[(&str, &[u8])]) -> Result<Script, ScriptError> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    Script::load(&folder.path().join(files[0].0), &LoadOptions::default())
}

#[track_caller]
fn refuses(files: &[(&str, &[u8])], place: &str, cause: &str) {
    let shown = load(files).map(drop).unwrap_err().to_string();
    assert!(shown.contains(place) && shown.contains(cause) && shown.len() < 1000, "{shown:.1000}");
}

#[test]
fn a_loop_cannot_fill_the_memory() {
    let long = "a".repeat(100_000);
    let loops = [
        format!("x = \"{long}\" : Do : Window(x).Close : Loop"),
        format!("Set w = Window(\"{long}\") : Do : w.Close : Loop"),
        format!("Set w = Window(\"{long}\") : For i = 0 To 9999 : Set a(i) = w.Button(\"B\") : Next"),
        format!("For i = 0 To 9999 : a(i) = \"{long}\" : Next"),
        format!("k = micTab & \"{long}\" : For i = 0 To 9999 : a(i) = k : Next"),
        format!("x = \"1.{}\" : For i = 0 To 9999 : a(i) = -x : Next", "0".repeat(100_000)),
        "For i = 0 To 9999 : a(i) = DataTable(\"A\") : Next".into(),
    ];
    for statements in loops {
        let (script, table) = (format!("Dim a(9999) : {CLOSE}{statements}"), format!("A\n{long}"));
        refuses(&[("a.qtp", script.as_bytes()), ("a.csv", table.as_bytes())], "a.qtp:2:", "computes too much");
    }
}

#[test]
fn a_long_text_is_not_quoted_in_full() {
    for statement in ["x = -\"TEXT\"", "Window(\"name:=(TEXT\").Close", "x = Environment(\"TEXT\")"] {
        refuses(&[("a.qtp", statement.replace("TEXT", &"a".repeat(5000)).as_bytes())], "a.qtp:1:", "a…a");
    }
}

#[test]
fn a_fault_in_a_companion_names_that_file_and_no_line_of_the_script() {
    let script = format!("ExecuteFile \"one.qfl\"\n{CLOSE}");
    let huge = " ".repeat(9 << 20);
    let cases = [
        ("\n\nSub A", "one.qfl:3: this has no `End Sub`"),
        ("ExecuteFile \"one.qfl\"", "one.qfl:1: calls and blocks nest more than 160 deep"),
        (&huge, "one.qfl: the file is larger than 8 MiB"),
    ];
    for (library, message) in cases {
        let error = load(&[("a.qtp", script.as_bytes()), ("one.qfl", library.as_bytes())]).unwrap_err();
        assert_eq!((error.message(), error.line()), (message, None));
    }
}

#[test]
fn a_bad_repository_is_refused_on_its_line() {
    let attributes: String = (0..1000).map(|number| format!(" a{number}=''")).collect();
    let cases: [(Vec<u8>, _); 6] = [
        ("<a>/>".repeat(100_000).into(), "nested more than 64"),
        (format!("<a{attributes}/>").into(), "more than 64 attributes"),
        ("<![CDATA[a]]>".repeat(1000).into(), "more than 64 CDATA"),
        ("<Objects>".into(), "the file ends"),
        ("<Objects><Object Na".into(), "not closed"),
        (b"caf\xe9</ObjectRepository>".into(), "not UTF-8"),
    ];
    for (rest, cause) in cases {
        let repository = [b"<ObjectRepository>\n", &rest[..]].concat();
        refuses(&[("a.qtp", CLOSE.as_bytes()), ("a.xml", &repository)], "a.xml:2:", cause);
    }
}

#[test]
fn bad_python_is_refused_on_its_line() {
    let cases = [
        (format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000)), "nested more than 1000"),
        ("x = ([([".into(), "not valid Python"),
        ("root.child('Sa".into(), "not valid Python"),
    ];
    for (rest, cause) in cases {
        refuses(&[("a.py", format!("import dogtail\n\n{rest}").as_bytes())], "a.py:3:", cause);
    }
}

#[test]
fn a_long_run_of_comments_takes_no_long_time() {
    let script = format!("{}{CLOSE}", "' restring: no-repair\n".repeat(50_000));
    assert!(load(&[("a.qtp", script.as_bytes())]).unwrap().steps().unwrap()[0].place.exempt);
    let python = format!("def f():\n  x = 1\n{}f()", "  # It's gone.\n\n# {\n".repeat(50_000));
    assert!(load(&[("a.py", python.as_bytes())]).is_ok());
}

#[test]
fn a_device_is_no_script() {
    let error = Script::load(Path::new("/dev/null"), &LoadOptions::default()).unwrap_err();
    assert_eq!(error.message(), "this is no regular file");
}

#[test]
fn a_link_that_loops_or_leads_nowhere_is_refused_unless_it_is_hidden() {
    let cases = [
        ("up", ".", Some("up leads back")),
        ("self", "self", Some("self: Too many levels")),
        ("more", "gone", Some("more: No such file")),
        (".#a.qtp", "an editor's lock", None),
    ];
    for (name, target, cause) in cases {
        let folder = tempfile::tempdir().unwrap();
        symlink(target, folder.path().join(name)).unwrap();
        let refusal = find_scripts(folder.path(), &LoadOptions::default()).err().map(|error| error.to_string());
        assert_eq!(refusal.is_some(), cause.is_some(), "{refusal:?}");
        assert!(refusal.iter().zip(cause).all(|(refusal, cause)| refusal.contains(cause)), "{refusal:?}");
    }
}
