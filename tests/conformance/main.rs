//! One set of scripts, replayed on the same small application in every toolkit.

#[path = "../common/mod.rs"]
mod common;

use std::{fs, process::Command};

use common::{Project, repo};

fn gallery(toolkit: &str) -> String {
    let output = Command::new(repo("fixtures/toolkits/command")).arg(toolkit).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn does_every_step(app: &str) {
    let project = Project::new();
    project.restring(&["replay", "--app", app, "--timeout", "30", &repo("fixtures/toolkits/scripts")]).exits(0);
    let expected = ["data", "form", "long", "windows"].map(|name| format!("{name}.qtp passed"));
    assert_eq!(project.statuses("restring-out"), expected);
}

fn refuses_what_a_user_cannot_do(app: &str) {
    let (project, folder) = (Project::new(), repo("fixtures/toolkits/refused"));
    let output = project.restring(&["replay", "--app", app, "--timeout", "4", &folder]).exits(1);
    let results = project.json("restring-out/result.json");
    let results = results["scripts"].as_array().unwrap();
    assert_eq!(results.len(), fs::read_dir(&folder).unwrap().count());
    for result in results {
        let source = fs::read_to_string(format!("{folder}/{}", result["name"].as_str().unwrap())).unwrap();
        assert_eq!(result["status"], "failed", "{}", output.text);
        assert_eq!(result["line"], source.lines().count(), "{}", output.text);
    }
}

macro_rules! conforms {
    ($($toolkit:ident),*) => {$(
        #[test]
        fn $toolkit() {
            let app = gallery(stringify!($toolkit));
            does_every_step(&app);
            refuses_what_a_user_cannot_do(&app);
        }
    )*};
}

conforms!(gtk3, gtk4, qt5, qt6, swing, chromium);

#[test]
fn gtk4_takes_the_click_that_follows_a_closed_list() {
    let project = Project::new();
    let choose = |item| format!("Window(\"Gallery\").ComboBox(\"Colour\").Select \"{item}\"\n");
    project.write("choices.qtp", ["Green", "Red"].map(choose).concat().repeat(10));
    project.restring(&["replay", "--app", &gallery("gtk4"), "--timeout", "30", "choices.qtp"]).exits(0);
}
