//! A private display, window manager, session bus and accessibility bus.

mod group;
mod settings;

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Stdio,
    sync::{Arc, Mutex},
    time::Duration,
};

use group::Group;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use crate::{
    DriverError,
    bus::{Bus, Registry},
    lacks::{BUS_LAUNCHER, find_tool},
    lock, process,
    x11::{Display, SCREEN},
};

const START_LIMIT: Duration = Duration::from_secs(60);
const START_TRIES: u32 = 4;
const RESET_LIMIT: Duration = Duration::from_secs(2);
const START_POLL: Duration = Duration::from_millis(3);

pub struct Desktop {
    pub display: Display,
    pub registry: Registry,
    /// A path to the display that no other server can take.
    pub socket: PathBuf,
    /// Where clients look for it.
    pub usual_socket: PathBuf,
    pub cookie: [u8; 16],
    /// The processes through which input and events pass.
    pub relays: Vec<u32>,
    servers: Servers,
}

/// The processes of a desktop, and the variables that lead to them.
struct Servers {
    group: Group,
    children: Mutex<Vec<(&'static str, Child)>>,
    variables: Vec<(&'static str, OsString)>,
}

impl Desktop {
    pub async fn start() -> Result<Desktop, DriverError> {
        let mut tries = 0;
        loop {
            tries += 1;
            match tokio::time::timeout(START_LIMIT, Desktop::assemble()).await {
                Ok(Err(DriverError::DesktopLost(_))) if tries < START_TRIES => {}
                Ok(started) => return started,
                Err(_) => return Err(DriverError::DesktopLost("it did not start within a minute".into())),
            }
        }
    }

    async fn assemble() -> Result<Desktop, DriverError> {
        let mut servers = Servers { group: Group::new().await?, children: Mutex::default(), variables: Vec::new() };
        let folder = servers.folder();
        let cookie = fs::create_dir(&folder)
            .and_then(|()| settings::write(&folder))
            .map_err(|error| DriverError::machine(format!("write in {}", folder.display()), error))?;

        let ((x_pid, number), (session_pid, session_address)) =
            tokio::try_join!(servers.start_display(), servers.start_session_bus())?;
        servers.variables = vec![
            ("DISPLAY", format!(":{number}").into()),
            ("XAUTHORITY", folder.join("Xauthority").into()),
            ("DBUS_SESSION_BUS_ADDRESS", session_address.clone().into()),
        ];
        let usual_socket = PathBuf::from(format!("/tmp/.X11-unix/X{number}"));
        servers.group.expect_removal(&usual_socket).await;
        // A server in another network namespace, or one that is just ending, may replace or remove the usual path.
        let link = folder.join("display");
        let socket = if fs::hard_link(&usual_socket, &link).is_ok() { link } else { usual_socket.clone() };
        let display = Display::connect(&socket, &cookie)?;

        let manager = servers.start("openbox", &["--sm-disable", "--config-file", "openbox.xml"]).await?;
        servers.start(BUS_LAUNCHER, &["--launch-immediately", "--a11y=1"]).await?;
        let session_bus = Bus::connect(&session_address).await?;
        let address = servers.until(|| session_bus.accessibility_address()).await?;
        let registry = Registry::join(Arc::new(Bus::connect(&address).await?)).await?;
        servers.until(|| std::future::ready(display.has_window_manager().then_some(()))).await?;

        let relays = [x_pid, manager, session_pid].into_iter().chain(registry.processes().await).collect();
        Ok(Desktop { display, registry, socket, usual_socket, cookie, relays, servers })
    }

    /// Where each start keeps its own folders.
    pub fn scratch(&self) -> &Path {
        &self.servers.group.folder
    }

    /// The desktop's sockets and settings, which an application reads.
    pub fn folder(&self) -> PathBuf {
        self.servers.folder()
    }

    pub fn variables(&self) -> &[(&'static str, OsString)] {
        &self.servers.variables
    }

    /// A command whose process ends with the desktop.
    pub fn command(&self, program: &Path) -> Command {
        self.servers.group.command(program)
    }

    /// Whether the servers still run. It asks nothing of them.
    pub fn check(&self) -> Result<(), DriverError> {
        self.servers.check()?;
        if self.registry.is_closed() {
            Err(DriverError::DesktopLost("the accessibility bus ended".into()))
        } else {
            Ok(())
        }
    }

    /// Whether the servers still answer, to be asked before an application is blamed.
    pub async fn examine(&self) -> Result<(), DriverError> {
        self.display.sync()?;
        self.registry.applications().await?;
        self.check()
    }

    /// Makes the desktop as new, once an application's processes are gone.
    pub async fn reset(&self) -> Result<(), DriverError> {
        let emptied = async {
            while !self.registry.applications().await?.is_empty() || !self.display.clients()?.is_empty() {
                tokio::time::sleep(START_POLL).await;
            }
            self.registry.listen(false).await?;
            self.registry.take_signals();
            self.display.reset()
        };
        let emptied = tokio::time::timeout(RESET_LIMIT, emptied).await;
        emptied.unwrap_or_else(|_| Err(DriverError::DesktopLost("an application stayed on it".into())))
    }

    pub async fn end(self) {
        self.servers.group.end().await;
    }
}

impl Servers {
    fn folder(&self) -> PathBuf {
        self.group.folder.join("desktop")
    }

    fn command(&self, name: &str, arguments: &[&str]) -> Command {
        let folder = self.folder();
        let mut command = self.group.command(&find_tool(name).unwrap_or(name.into()));
        command.args(arguments).current_dir(&folder).envs(self.variables.iter().cloned());
        command.env("HOME", &folder).env("XDG_RUNTIME_DIR", &folder).env("GSETTINGS_BACKEND", "memory");
        command.env("LANG", "C.UTF-8").envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        if let Ok(log) = fs::File::create(self.log(name)) {
            command.stderr(log);
        }
        command
    }

    fn log(&self, name: &str) -> PathBuf {
        self.group.folder.join(format!("{name}.log"))
    }

    async fn start(&self, name: &'static str, arguments: &[&str]) -> Result<u32, DriverError> {
        Ok(self.keep(name, process::spawn(self.command(name, arguments)).await?))
    }

    fn keep(&self, name: &'static str, child: Child) -> u32 {
        let pid = child.id().unwrap_or_default();
        lock(&self.children).push((name, child));
        pid
    }

    /// Starts a server that prints where it listens, once it does.
    async fn start_listener(&self, name: &'static str, mut command: Command) -> Result<(u32, String), DriverError> {
        command.stdout(Stdio::piped());
        let mut child = process::spawn(command).await?;
        let mut line = String::new();
        if let Some(output) = &mut child.stdout {
            let _ = BufReader::new(output).read_line(&mut line).await;
        }
        if line.is_empty() {
            return Err(self.ended(name));
        }
        Ok((self.keep(name, child), line.trim().into()))
    }

    async fn start_display(&self) -> Result<(u32, String), DriverError> {
        let size = format!("{}x{}x24", SCREEN.width, SCREEN.height);
        let mut command = self.command("Xvfb", &["-displayfd", "1", "-auth", "Xauthority", "-nolisten", "tcp"]);
        // No screen saver, and no repeat of a key whose release waits for a busy machine.
        command.args(["-screen", "0", &size, "-noreset", "-s", "0", "-r"]);
        self.start_listener("Xvfb", command).await
    }

    async fn start_session_bus(&self) -> Result<(u32, String), DriverError> {
        let command = self.command("dbus-daemon", &["--nofork", "--print-address", "--config-file=bus.conf"]);
        self.start_listener("dbus-daemon", command).await
    }

    async fn until<T, F: Future<Output = Option<T>>>(&self, ready: impl Fn() -> F) -> Result<T, DriverError> {
        loop {
            if let Some(found) = ready().await {
                return Ok(found);
            }
            self.check()?;
            tokio::time::sleep(START_POLL).await;
        }
    }

    fn check(&self) -> Result<(), DriverError> {
        let mut children = lock(&self.children);
        let ended =
            children.iter_mut().find_map(|(name, child)| (!matches!(child.try_wait(), Ok(None))).then_some(*name));
        ended.map_or(Ok(()), |name| Err(self.ended(name)))
    }

    fn ended(&self, name: &str) -> DriverError {
        let log = fs::read_to_string(self.log(name)).unwrap_or_default();
        DriverError::DesktopLost(format!("{name} ended\n{log}").trim_end().into())
    }
}
