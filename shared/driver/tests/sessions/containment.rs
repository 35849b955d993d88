//! What an application can reach, by default and on request.

use std::{
    collections::BTreeSet,
    fs,
    net::TcpListener,
    os::unix::{fs::PermissionsExt, process::CommandExt},
};

use restring_driver::Containment;

use crate::{Fixture, passes, rerun, text};

/// Names what it can reach of the test's own folder, server, variable and process.
const PROBE: &str = r#"
cat "$1/note" >/dev/null 2>&1 && echo reads
touch "$1/mark" 2>/dev/null && echo writes
(exec 3<>"/dev/tcp/127.0.0.1/$2") 2>/dev/null && echo connects
[ -n "$CARGO_PKG_NAME" ] && echo inherits
grep -qs sessions "/proc/$3/comm" && echo sees
[ -w /usr ] && echo system
[ "$HOME" = /home/tester ] && [ "$(ls -A /home)" = tester ] && [ -z "$(ls -A /root /run /var/tmp | grep -v '^/\|^$')" ] && echo private
true
"#;

async fn reach(open: impl Fn(&mut Containment, &std::path::Path)) -> BTreeSet<String> {
    let (mut fixture, folder) = (Fixture::new(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("note"), "mine").unwrap();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    // A path that stood in the command would be taken for part of the build.
    let place = text(folder.path()).replace('/', "%");
    let numbers = [server.local_addr().unwrap().port().to_string(), std::process::id().to_string()];
    let script = format!("set -- \"${{1//%//}}\" \"$2\" \"$3\"{PROBE}");
    fixture.app.command.extend(["bash".into(), "-c".into(), script, "probe".into(), place].into_iter().chain(numbers));
    open(&mut fixture.app.containment, folder.path());
    let mut session = fixture.start().await;
    let record = passes(&mut session, r#".Label("index:=0").CheckProperty "exists", True"#).await;
    record.target().unwrap().name.lines().map(String::from).collect()
}

fn set(words: &[&str]) -> BTreeSet<String> {
    words.iter().map(|word| word.to_string()).collect()
}

#[tokio::test]
async fn by_default_nothing_of_the_users_is_in_reach() {
    assert_eq!(reach(|_, _| {}).await, set(&["private"]));
}

#[tokio::test]
async fn each_option_opens_what_it_names() {
    let reading = reach(|containment, folder| {
        containment.share_read_only.push(folder.into());
        containment.pass_env.push("CARGO_PKG_NAME".into());
    });
    assert_eq!(reading.await, set(&["private", "reads", "inherits"]));
    let writing = reach(|containment, folder| {
        containment.share.push(folder.into());
        containment.network = true;
    });
    assert!(set(&["reads", "writes", "connects"]).is_subset(&writing.await));
    let unconfined = reach(|containment, _| containment.no_sandbox = true).await;
    assert!(set(&["reads", "writes", "connects", "sees"]).is_subset(&unconfined));
}

#[test]
fn it_holds_for_an_ordinary_user_too() {
    const NOBODY: u32 = 65534;
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
    // Another process writes the copy: a thread here could inherit it open, and keep it from being run.
    let program = folder.path().join("sessions");
    assert!(
        std::process::Command::new("cp")
            .arg(std::env::current_exe().unwrap())
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    let mut command = rerun(&program, "containment::by_default_nothing_of_the_users_is_in_reach");
    if rustix::process::geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY).env("HOME", folder.path()).env_remove("TMPDIR").current_dir(folder.path());
    }
    let output = command.output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}
