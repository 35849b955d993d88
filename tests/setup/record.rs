use std::{
    io::{BufRead, BufReader, Read},
    process::{Child, Command, Stdio},
    time::Duration,
};

use restring_driver::{App, Desktops};

use crate::common::{Project, python};

enum Deed {
    /// Clicks the last widget with this caption that is no label.
    Click(&'static str),
    /// Points at a label or other widget, and asks for a checkpoint.
    Check(&'static str),
    Type(&'static str),
    Key(&'static str),
}
use Deed::*;

const DEEDS: [Deed; 24] = [
    Click("Name"),
    Type("Ada Lx"),
    Key("BackSpace"),
    Check("Name"),
    Click("Password"),
    Type("hunter2"),
    Check("Last: 7 secret letters"),
    Click("Subscribe"),
    Click("Large"),
    Click("Colour"),
    Click("Green"),
    Click("File"),
    Click("Recent"),
    Click("Second"),
    Check("Last: Second"),
    Click("Ask"),
    Click("Answer"),
    Type("42"),
    Key("Tab"),
    Click("OK"),
    Click("Data"),
    Click("Yuzu"),
    Check("Fruit"),
    Check("Last: Yuzu"),
];

const SCRIPT: &str = r#"Field("Name").Set "Ada L"
Field("Name").CheckProperty "text", "Ada L"
Field("Password").Set Environment("password")
Label("Last: 7 secret letters").CheckProperty "text", "Last: 7 secret letters"
CheckBox("Subscribe").Set "ON"
RadioButton("Large").Select
ComboBox("Colour").Select "Green"
Menu("File").Menu("Recent").Menu("Second").Select
Label("Last: Second").CheckProperty "text", "Last: Second"
Button("Ask").Click
Dialog("Question").Field("Answer").Set "42"
Dialog("Question").Field("Answer").Key "Tab"
Dialog("Question").Button("OK").Click
Tab("Data").Select
Table("Fruit").Select "Yuzu"
Table("Fruit").CheckProperty "size", 3
Label("Last: Yuzu").CheckProperty "text", "Last: Yuzu"
"#;

/// The xdotool command of each deed, found by doing them once on another start of the application.
async fn rehearse(command: &str) -> Vec<String> {
    let desktops = Desktops::new(1);
    let app = App { command: shell_words::split(command).unwrap(), ..App::default() };
    let mut session = desktops.start(&app).await.unwrap();
    let mut lines = Vec::new();
    for deed in DEEDS {
        let line = match deed {
            Click(caption) | Check(caption) => {
                let place = async {
                    loop {
                        session.observe(Duration::from_millis(60)).await.unwrap();
                        let screen = session.survey().await.unwrap();
                        let showing = screen.nodes().filter(|node| node.is_showing());
                        let named = showing
                            .filter(|node| node.caption() == caption || restring_model::tidy(&node.label) == caption);
                        if let Some(bounds) =
                            named.max_by_key(|node| node.class().is_control()).and_then(|node| node.bounds)
                        {
                            return bounds;
                        }
                    }
                };
                let area = tokio::time::timeout(Duration::from_secs(60), place).await.expect(caption);
                let action = if matches!(deed, Click(_)) { "click 1" } else { "key F8" };
                format!("xdotool mousemove {} {} {action}", area.x + area.width.min(24) / 2, area.y + area.height / 2)
            }
            Type(text) => format!("xdotool type '{text}'"),
            Key(key) => format!("xdotool key {key}"),
        };
        if !matches!(deed, Check(_)) {
            assert!(session.command(&shell_words::split(&line).unwrap(), &[], &[]).status().await.unwrap().success());
        }
        lines.push(line);
    }
    drop(session);
    desktops.shut_down().await;
    lines
}

struct Stopped(Child);

impl Drop for Stopped {
    /// By SIGTERM, so that it removes its sockets.
    fn drop(&mut self) {
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status().ok();
            self.0.wait().ok();
        }
    }
}

/// Sends all input at once, far ahead of the application, to a display that stands for the person's.
async fn records_and_replays(application: &str) {
    let (project, app) = (Project::new(), python(application));
    let input = rehearse(&app).await.join(" && ") + " && xdotool key F9";
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1440x1000x24"]);
    let mut server = Stopped(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let display = format!(":{number}");

    let mut recorder = Command::new("timeout");
    recorder.args(["--kill-after=5", "180", env!("CARGO_BIN_EXE_restring"), "record", "--app", &app, "new.qtp"]);
    recorder.current_dir(project.path(""));
    let mut recorder =
        Stopped(recorder.env("DISPLAY", &display).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let (mut stderr, mut said) = (BufReader::new(recorder.0.stderr.take().unwrap()), String::new());
    stderr.read_line(&mut said).unwrap();
    assert!(said.starts_with("Recording."), "{said}");
    assert!(Command::new("sh").args(["-c", &input]).env("DISPLAY", &display).status().unwrap().success());
    stderr.read_to_string(&mut said).unwrap();
    assert!(recorder.0.wait().unwrap().success() && !said.contains("hunter"), "{said}");

    assert_eq!(project.read("new.qtp").replace(r#"Window("Gallery")."#, ""), SCRIPT);
    project.restring(&["replay", "--app", &app, "--var", "password=hunter2", "new.qtp"]).exits(0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_script_recorded_on_gtk3_replays() {
    records_and_replays("fixtures/toolkits/gtk3.py").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_script_recorded_on_qt_replays() {
    records_and_replays("fixtures/toolkits/qt.py 6").await;
}

#[test]
fn what_would_lose_a_recording_is_refused_before_it_starts() {
    let project = Project::new();
    project.write("old.qtp", "' mine");
    project.restring(&["record", "--app", "true", "old.qtp"]).exits(2).says("already there");
    project.restring(&["record", "--app", "true", "old.qtp/new.qtp"]).exits(2).says("old.qtp/new.qtp");
    let headless = project.command(&["record", "--app", "true", "new.qtp"]).env_remove("DISPLAY").output().unwrap();
    assert_eq!(headless.status.code(), Some(3));
    assert!(project.read("old.qtp") == "' mine" && !project.path("new.qtp").exists());
}
