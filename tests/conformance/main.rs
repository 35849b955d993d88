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

/// Its own widgets lie inside GTK 3's, misreport their places, and include a second menu bar that is never drawn.
#[test]
fn libreoffice_calc_takes_clicks_on_cells_tools_and_menus() {
    let project = Project::new();
    let script = r#"With Window("name:=.*Calc")
        .Table("Sheet Sheet1").SelectCell #3, #2
        .Table("Sheet Sheet1").Type "=6*7"
        .Table("Sheet Sheet1").Key "Return Up"
        .Button("Percent").Click
        .Table("Sheet Sheet1").CheckProperty "cell(3,2)", micRegExpMatch("4200(\.00)?%")
        .Menu("Sheet").Menu("Rename Sheet...").Select
        .Dialog("Rename Sheet").CheckProperty "exists", True
    End With"#;
    project.write("sum.qtp", script);
    let no_tip = r#"<oor:items xmlns:oor="http://openoffice.org/2001/registry">
        <item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
        <item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.0</value></prop></item>
    </oor:items>"#;
    project.write("home/.config/libreoffice/4/user/registrymodifications.xcu", no_tip);
    project.restring(&["replay", "--app", "localc", "--home", "home", "--timeout", "30", "sum.qtp"]).exits(0);
}
