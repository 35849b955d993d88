use crate::common::{Project, python};

#[test]
fn init_leaves_a_project_that_runs_and_never_overwrites() {
    let project = Project::new();
    project.restring(&["init", "--app", "no-such-program"]).exits(2).says("no-such-program");
    assert!(!project.path("restring.toml").exists());

    let init = ["init", "--app", &python("demo/pms.py 1"), "--env", r#"NOTE=a "b""#];
    project.restring(&init).exits(0).says("passes");
    let configuration = project.read("restring.toml");
    let options: toml::Table = configuration.parse().unwrap();
    assert_eq!(options.keys().collect::<Vec<_>>(), ["app", "env", "scripts"]);
    assert_eq!(options["env"][0].as_str(), Some(r#"NOTE=a "b""#));
    assert!(configuration.contains("\n# network = true\n") && configuration.contains("\n# out = \"restring-out\"\n"));
    assert!(
        project
            .read("scripts/first.qtp")
            .contains("\nWindow(\"PMS\").Menu(\"File\").CheckProperty \"enabled\", True\n")
    );
    project.restring(&["replay"]).exits(0);
    assert_eq!(project.statuses("restring-out"), ["first.qtp passed"]);

    project.write("scripts/first.qtp", "' mine");
    project.restring(&["init", "--app", &python("demo/pms.py 2")]).exits(0).says("Kept the existing restring.toml");
    assert_eq!([project.read("restring.toml"), project.read("scripts/first.qtp")], [configuration, "' mine".into()]);
}
