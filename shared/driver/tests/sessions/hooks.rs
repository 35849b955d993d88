//! Commands around each start.

use restring_driver::{DriverError, Hooks};

use crate::{Fixture, passes, text};

/// PostgreSQL refuses to run as root, so it gets a user of its own inside the sandbox.
const TOOLS: &str = r#"PATH=$(echo /usr/lib/postgresql/*/bin):$PATH; export PGDATA=/tmp/db PGHOST=localhost PGUSER=app
server() { unshare --map-user=65534 --map-group=65534 "$@"; };"#;

#[tokio::test]
async fn each_worker_gets_its_own_postgresql_on_the_same_port() {
    let (mut fixture, shared) = (Fixture::new(), tempfile::tempdir().unwrap());
    let hook = |command: &str| Some(format!("{TOOLS} {command}"));
    fixture.app.hooks = Hooks {
        setup: hook(
            r#"server initdb --no-sync -U app && { server postgres -k /tmp -c "my.worker=$RESTRING_WORKER" & }"#,
        ),
        ready: hook("pg_isready -q"),
        teardown: hook(&format!("server pg_ctl stop -m immediate && touch {}/$RESTRING_WORKER", text(shared.path()))),
    };
    fixture.app.containment.share.push(shared.path().into());
    let query = "psql -h localhost -U app -At -c"
        .split(' ')
        .chain(["select 'worker ' || current_setting('my.worker')", "postgres"]);
    fixture.app.command.extend(query.map(String::from));

    let (one, other) = tokio::join!(fixture.start(), fixture.start());
    let mut answers = Vec::new();
    for mut session in [one, other] {
        let record = passes(&mut session, r#".Label("name:=worker .").CheckProperty "exists", True"#).await;
        answers.push(record.target().unwrap().name.clone());
        session.finish().await;
    }
    answers.sort();
    assert_eq!(answers, ["worker 1", "worker 2"]);
    assert!(shared.path().join("1").exists() && shared.path().join("2").exists());
}

#[tokio::test]
async fn a_failed_setup_is_not_the_applications_fault() {
    let mut fixture = Fixture::new();
    fixture.app.hooks.setup = Some("echo no database; exit 7".into());
    let error = fixture.desktops.start(&fixture.app).await.err().unwrap();
    assert!(matches!(error, DriverError::HookFailed { .. }));
    assert!(error.to_string().contains("status 7") && error.to_string().ends_with("no database"), "{error}");
}
