//! What the machine must have, and how to get it.

use std::{
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::App;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lack {
    /// A program or library, and the Debian package that holds it.
    Package { what: &'static str, package: &'static str },
    /// Bubblewrap is there, and gave this reason for making no sandbox.
    Namespaces(String),
}

pub(crate) const BUS_LAUNCHER: &str = "at-spi-bus-launcher";
/// Distributions keep the bus launcher off the path, each in its own place.
const HELPER_FOLDERS: [&str; 4] = ["/usr/libexec", "/usr/lib/at-spi2-core", "/usr/libexec/at-spi2", "/usr/lib"];

/// All that this machine lacks for an ordinary run.
pub fn lacks() -> Vec<Lack> {
    let mut lacks = missing_programs(&App::default());
    lacks.extend(namespaces());
    lacks
}

/// Names each lack, and gives the one command that installs them.
pub fn explain(lacks: &[Lack]) -> String {
    let mut lines = Vec::new();
    let mut packages = Vec::new();
    for lack in lacks {
        match lack {
            Lack::Package { what, package } => {
                lines.push(format!("this machine lacks {what} (package {package})"));
                packages.push(*package);
            }
            Lack::Namespaces(reason) => lines.push(format!(
                "this machine allows no sandbox ({reason})\n\
                 Allow user namespaces, or pass --no-sandbox to let the application run with all your rights."
            )),
        }
    }
    if !packages.is_empty() {
        lines.push(format!("Install with: sudo apt-get install {}", packages.join(" ")));
    }
    lines.join("\n")
}

pub(crate) fn missing_programs(app: &App) -> Vec<Lack> {
    let desktop =
        [("Xvfb", "xvfb"), ("dbus-daemon", "dbus-daemon"), (BUS_LAUNCHER, "at-spi2-core"), ("openbox", "openbox")];
    let needed = desktop.into_iter().chain((!app.containment.no_sandbox).then_some(("bwrap", "bubblewrap")));
    needed
        .filter(|(what, _)| find_tool(what).is_none())
        .map(|(what, package)| Lack::Package { what, package })
        .collect()
}

pub(crate) fn namespaces() -> Option<Lack> {
    let trial = ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "/bin/true"];
    let output = Command::new(find_tool("bwrap")?).args(trial).stdin(Stdio::null()).output().ok()?;
    (!output.status.success()).then(|| Lack::Namespaces(String::from_utf8_lossy(&output.stderr).trim().into()))
}

/// One of the desktop's own programs.
pub(crate) fn find_tool(name: &str) -> Option<PathBuf> {
    let mut helpers = HELPER_FOLDERS.iter().map(|folder| Path::new(folder).join(name));
    find_on_path(name).or_else(|| helpers.find(|path| name == BUS_LAUNCHER && is_executable(path)))
}

pub fn find_on_path(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| is_executable(path))
}

pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_command_installs_every_package_and_a_refused_sandbox_names_the_option() {
        let text = explain(&[
            Lack::Package { what: "Xvfb", package: "xvfb" },
            Lack::Namespaces("No permissions".into()),
            Lack::Package { what: "openbox", package: "openbox" },
        ]);
        assert!(text.ends_with("sudo apt-get install xvfb openbox"), "{text}");
        assert!(text.contains("No permissions") && text.contains("--no-sandbox"), "{text}");
    }
}
