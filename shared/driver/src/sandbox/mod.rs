//! The folders, variables and namespaces in which an application runs.

mod command;
mod running;

use std::{
    ffi::OsString,
    fs::{self, DirBuilder},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

pub use command::resolve;
pub use running::{Phase, Running, describe_status};
use tokio::process::Command;

use crate::{App, Containment, DriverError, desktop::Desktop, home, lacks::find_tool, toolkit};

/// One path for every start, so that no two starts look different.
const INNER_HOME: &str = "/home/tester";
/// Each is replaced by an empty folder, as is the user's own home.
const HIDDEN: [&str; 5] = ["/home", "/root", "/run", "/tmp", "/var/tmp"];

#[derive(Clone)]
pub struct Sandbox {
    /// Holds the folders below, and goes with the start.
    pub folder: PathBuf,
    pub home: PathBuf,
    pub inner_home: PathBuf,
    pub runtime: PathBuf,
    containment: Containment,
    variables: Vec<(OsString, OsString)>,
}

impl Sandbox {
    pub fn prepare(desktop: &Desktop, app: &App, worker: usize) -> Result<Sandbox, DriverError> {
        let folder = desktop.scratch().join("start");
        let (home, runtime, tmp) = (folder.join("home"), folder.join("run"), folder.join("tmp"));
        for path in [&folder, &home, &runtime, &tmp] {
            let made = DirBuilder::new().mode(0o700).create(path);
            made.map_err(|error| DriverError::machine(format!("make {}", path.display()), error))?;
        }
        if let Some(template) = &app.home {
            let copied = home::fill(&home, template);
            copied.map_err(|error| DriverError::machine(format!("copy {}", template.display()), error))?;
        }
        let containment = app.containment.clone();
        let (inner_home, inner_tmp) =
            if containment.no_sandbox { (home.clone(), tmp) } else { (INNER_HOME.into(), "/tmp".into()) };

        let mut settings = desktop.folder().into_os_string();
        settings.push(":/etc/xdg");
        let own = [
            ("HOME", inner_home.clone().into()),
            ("TMPDIR", inner_tmp.into()),
            ("XDG_RUNTIME_DIR", runtime.clone().into()),
            ("XDG_CONFIG_DIRS", settings),
            ("PATH", std::env::var_os("PATH").unwrap_or("/usr/bin:/bin".into())),
            ("LANG", "C.UTF-8".into()),
            ("RESTRING_WORKER", worker.to_string().into()),
        ];
        let all = own.into_iter().chain(desktop.variables().iter().cloned()).chain(toolkit::variables(&inner_home));
        let mut variables: Vec<(OsString, OsString)> = all.map(|(name, value)| (name.into(), value)).collect();
        for passed in &containment.pass_env {
            let (name, value) = match passed.split_once('=') {
                Some((name, value)) => (name, Some(value.into())),
                None => (passed.as_str(), std::env::var_os(passed)),
            };
            variables.extend(value.map(|value| (name.into(), value)));
        }
        Ok(Sandbox { folder, home, inner_home, runtime, containment, variables })
    }

    /// The same sandbox, with more of the machine in it.
    pub fn sharing(&self, read_only: &[PathBuf], writable: &[PathBuf]) -> Sandbox {
        let mut wider = self.clone();
        wider.containment.share_read_only.extend_from_slice(read_only);
        wider.containment.share.extend_from_slice(writable);
        wider
    }

    pub fn is_contained(&self) -> bool {
        !self.containment.no_sandbox
    }

    /// A command that runs `words` in the sandbox. The builds that they name are there to read.
    pub fn command(&self, desktop: &Desktop, words: &[String]) -> Command {
        let mut command = if self.is_contained() {
            let mut command = desktop.command(&find_tool("bwrap").unwrap_or("bwrap".into()));
            self.contain(&mut command, desktop, words);
            command.arg("--").args(words);
            command
        } else {
            let mut command = desktop.command(Path::new(words.first().map_or("", String::as_str)));
            command.args(words.iter().skip(1)).current_dir(&self.home);
            command
        };
        command.envs(self.variables.iter().cloned()).kill_on_drop(true);
        command
    }

    fn contain(&self, command: &mut Command, desktop: &Desktop, words: &[String]) {
        command.args(["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]);
        if rustix::process::geteuid().is_root() {
            // Root needs it to make a user namespace, as Flatpak and some image loaders do.
            command.args(["--cap-add", "CAP_SETFCAP"]);
        }
        command.args(["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--chdir", INNER_HOME]);
        let hidden = hidden_folders();
        for folder in
            hidden.iter().filter(|inner| !hidden.iter().any(|outer| *inner != outer && inner.starts_with(outer)))
        {
            command.arg("--tmpfs").arg(folder);
        }
        command.arg("--bind").arg(self.folder.join("tmp")).arg("/tmp").arg("--bind").arg(&self.home).arg(INNER_HOME);

        command.arg("--ro-bind").arg(&desktop.socket).arg(&desktop.usual_socket);

        let mut readable = vec![desktop.folder()];
        if self.containment.network {
            command.arg("--share-net");
            readable.extend(fs::canonicalize("/etc/resolv.conf"));
        }
        let passed = self.containment.pass_env.iter().filter_map(|passed| Some(passed.split_once('=')?.1));
        readable.extend(command::builds(words.iter().map(String::as_str).chain(passed), &hidden));
        readable.extend(self.containment.share_read_only.iter().cloned());
        let writable = self.containment.share.iter().chain([&self.runtime]);
        let mounts = readable.iter().map(|path| (path, "--ro-bind")).chain(writable.map(|path| (path, "--bind")));
        let mut mounts: Vec<_> = mounts.filter_map(|(path, how)| Some((mount_point(path, &hidden)?, how))).collect();
        // A folder is mounted before what lies in it.
        mounts.sort_by(|a, b| a.0.cmp(&b.0));
        for (path, how) in mounts {
            command.arg(how).arg(&path).arg(&path);
        }
    }
}

/// A link that lies in a hidden folder is not there to be followed, so its place is mounted on.
fn mount_point(path: &Path, hidden: &[PathBuf]) -> Option<PathBuf> {
    let named = std::path::absolute(path).ok().filter(|path| hidden.iter().any(|root| path.starts_with(root)));
    named.filter(|path| !path.iter().any(|part| part == "..")).or_else(|| path.canonicalize().ok())
}

fn hidden_folders() -> Vec<PathBuf> {
    let users = ["HOME", "XDG_RUNTIME_DIR"].iter().filter_map(std::env::var_os).map(PathBuf::from);
    let folders = HIDDEN.iter().map(PathBuf::from).chain(users).filter_map(|folder| folder.canonicalize().ok());
    // System accounts have homes such as / and /usr/sbin.
    let mut folders: Vec<PathBuf> =
        folders.filter(|path| path.parent().is_some() && !path.starts_with("/usr")).collect();
    folders.sort();
    folders.dedup();
    folders
}

/// Refuses a home or a shared path that is not there.
pub fn check_paths(app: &App) -> Result<(), DriverError> {
    let mut shared = app.containment.share.iter().chain(&app.containment.share_read_only);
    let message = match (app.home.as_ref().filter(|home| !home.is_dir()), shared.find(|path| !path.exists())) {
        (Some(home), _) => format!("cannot use {} as the application's home: no such folder", home.display()),
        (_, Some(path)) => format!("cannot share {}: no such file or folder", path.display()),
        _ => return Ok(()),
    };
    Err(DriverError::NotFound { message })
}
