//! Telling one fault from another.

use std::{
    os::unix::{fs::MetadataExt, net::UnixStream},
    time::Duration,
};

use restring_driver::{App, DriverError, Patience};
use restring_model::FailureKind;
use rustix::process::{Pid, Signal, kill_process};

use crate::{BRISK, Fixture, PATIENT, fails, passes, perform};

#[tokio::test]
async fn a_crash_gives_its_signal_and_last_words() {
    let fixture = Fixture::new();
    let mut session = fixture.start().await;
    assert_eq!(fails(&mut session, r#".Button("Nowhere").Click"#).await, FailureKind::Missing(1));
    let failure = perform(&mut session, r#".Button("Crash").Click"#, PATIENT).await.failure.unwrap();
    assert_eq!(failure.kind, FailureKind::Crashed);
    assert!(failure.message.contains("SIGSEGV") && failure.message.contains("out of cheese"), "{failure}");
    assert_eq!(fails(&mut session, r#".CheckProperty "exists", False"#).await, FailureKind::Crashed);
    assert!(session.finish().await.crash.is_some());
}

#[tokio::test]
async fn a_hang_is_no_absence() {
    let fixture = Fixture::new();
    let mut session = fixture.start().await;
    let shortest = Patience::Full(Duration::ZERO);
    for statement in [r#".Button("Hang").Click"#, r#".CheckProperty "exists", False"#] {
        assert_eq!(perform(&mut session, statement, shortest).await.failure.unwrap().kind, FailureKind::Hung);
    }
}

#[tokio::test]
async fn quitting_succeeds_and_files_can_still_be_checked() {
    let fixture = Fixture::new();
    let mut session = fixture.start().await;
    let quit = passes(&mut session, r#".Button("Quit").Click"#).await;
    assert!(quit.after.is_empty());
    passes(&mut session, r#"File("goodbye.txt").CheckProperty "text", "bye""#).await;
    assert_eq!(fails(&mut session, r#".Button("Dead").Click"#).await, FailureKind::Exited);
    assert_eq!(session.finish().await.crash, None);
}

#[tokio::test]
async fn an_application_that_does_not_start_is_reported_with_its_stderr() {
    let fixture = Fixture::new();
    let refusal = async |command: &[&str]| {
        let app = App { command: command.iter().map(|word| word.to_string()).collect(), ..App::default() };
        fixture.desktops.start(&app).await.err().unwrap()
    };
    assert!(matches!(refusal(&["no-such-program"]).await, DriverError::NotFound { .. }));
    let early = refusal(&["sh", "-c", "echo no licence >&2; exit 3"]).await.to_string();
    assert!(early.contains("exited with status 3") && early.ends_with("no licence"), "{early}");
    assert!(refusal(&["true"]).await.to_string().contains("exited with status 0"));
    let [python, program] = &fixture.app.command[..] else { panic!() };
    let mute = refusal(&["env", "NO_AT_BRIDGE=1", python, program]).await.to_string();
    assert!(mute.contains("no accessible window") && mute.contains("--force-renderer-accessibility"), "{mute}");
}

#[tokio::test]
async fn a_server_that_dies_is_never_blamed_on_the_application() {
    let fixture = Fixture::new();
    let step = restring_languages::parse_step(r#"Window("App").Button("Dead").Click"#).unwrap();
    for server in ["display", "session bus", "accessibility bus"] {
        let mut session = fixture.start().await;
        let folder = session.home().join("../../desktop");
        let socket = match server {
            "display" => session.display().0.to_owned(),
            "session bus" => folder.join("bus"),
            _ => folder.join("at-spi").read_dir().unwrap().next().unwrap().unwrap().path(),
        };
        let stream = UnixStream::connect(socket).unwrap();
        stream.set_nonblocking(true).unwrap();
        let pid = tokio::net::UnixStream::from_std(stream).unwrap().peer_cred().unwrap().pid().unwrap();
        kill_process(Pid::from_raw(pid).unwrap(), Signal::TERM).unwrap();
        crate::signals::eventually(|| !crate::signals::is_alive(pid));
        let outcome = session.perform(&step, BRISK).await;
        assert!(matches!(outcome, Err(DriverError::DesktopLost(_))), "{server}: {outcome:?}");
    }
    passes(&mut fixture.start().await, r#".Button("Dead").Click"#).await;
}

#[tokio::test]
async fn a_warm_desktop_outlives_the_loss_of_its_usual_socket() {
    let mut fixture = Fixture::new();
    fixture.app.command.extend(["printenv", "DISPLAY"].map(String::from));
    let mut session = fixture.start().await;
    let record = passes(&mut session, r#".Label("index:=0").CheckProperty "exists", True"#).await;
    let usual = format!("/tmp/.X11-unix/X{}", &record.target().unwrap().name[1..]);
    let inode = |path: &std::path::Path| path.metadata().ok().map(|found| found.ino());
    // Where the two cannot be linked, or another server has the path already, there is nothing of ours to remove.
    if session.display().0 != std::path::Path::new(&usual) && inode(usual.as_ref()) == inode(session.display().0) {
        std::fs::remove_file(usual).unwrap();
    }
    session.finish().await;
    passes(&mut fixture.start().await, r#".Button("Dead").Click"#).await;
}

#[tokio::test]
async fn only_a_gentle_exit_lets_the_application_finish() {
    let (mut fixture, shared) = (Fixture::new(), tempfile::tempdir().unwrap());
    let farewell = shared.path().join("farewell");
    fixture.app.containment.share.push(shared.path().into());
    fixture.app.containment.pass_env.push(format!("FAREWELL={}", farewell.display()));
    for gentle in [false, true] {
        fixture.app.gentle_exit = gentle;
        fixture.start().await.finish().await;
        assert_eq!(farewell.exists(), gentle);
    }
}

#[tokio::test]
async fn a_document_is_not_closed_under_its_own_timers() {
    let fixture = Fixture::new();
    let mut session = fixture.start().await;
    passes(&mut session, r#".Button("Open").Click"#).await;
    passes(&mut session, r#".Menu("File").Menu("Close Document").Select"#).await;
    session.observe(Duration::from_millis(500)).await.unwrap();
    assert_eq!(session.finish().await.crash, None);
}
