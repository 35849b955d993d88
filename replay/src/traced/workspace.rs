//! A copy of a suite with the script's texts as they are in memory, the tracer, and the command that runs them.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Stdio,
};

use restring_driver::Session;
use restring_languages::{Runner, Script, Suite};
use tempfile::TempDir;
use tokio::process::Command;

use crate::Replayer;

const TRACER: [(&str, &str); 5] = [
    ("sitecustomize.py", include_str!("tracer/sitecustomize.py")),
    ("restring_channel.py", include_str!("tracer/restring_channel.py")),
    ("restring_dogtail.py", include_str!("tracer/restring_dogtail.py")),
    ("restring_hooks.py", include_str!("tracer/restring_hooks.py")),
    ("restring_query.py", include_str!("tracer/restring_query.py")),
];
/// The system's own Python is the one that sees its PyGObject.
const PYTHON: &str = "/usr/bin/python3";
const SCRIPT_PLACEHOLDER: &str = "{script}";

pub struct Workspace<'a> {
    folder: TempDir,
    suite: &'a Suite,
}

impl<'a> Workspace<'a> {
    pub fn new(script: &Script, suite: &'a Suite) -> io::Result<Workspace<'a>> {
        let folder =
            tempfile::Builder::new().prefix("restring-suite").tempdir_in(std::env::temp_dir().canonicalize()?)?;
        let workspace = Workspace { folder, suite };
        for name in ["tracer", "bin"] {
            fs::create_dir(workspace.path(name))?;
        }
        TRACER.iter().try_for_each(|(name, text)| fs::write(workspace.path("tracer").join(name), text))?;

        // Only the script's own files and the folders on the way to them are copies. All else is a link.
        let above = suite.paths.iter().flat_map(|path| path.ancestors().skip(1));
        let folders: BTreeSet<&Path> = above.filter(|folder| folder.starts_with(&suite.root)).collect();
        folders.iter().try_for_each(|folder| fs::create_dir_all(workspace.copy_of(folder)))?;
        suite
            .paths
            .iter()
            .zip(script.files())
            .try_for_each(|(path, file)| fs::write(workspace.copy_of(path), &file.bytes))?;
        for folder in folders {
            for entry in folder.read_dir()? {
                let (original, copy) = entry.map(|entry| (entry.path(), workspace.copy_of(&entry.path())))?;
                if !copy.exists() && !original.ends_with("__pycache__") {
                    symlink(original, copy)?;
                }
            }
        }
        Ok(workspace)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn socket(&self) -> PathBuf {
        self.path("socket")
    }

    fn copy_of(&self, original: &Path) -> PathBuf {
        let below = original.strip_prefix(&self.suite.root).unwrap_or(original);
        self.path("suite").join(below).components().collect()
    }

    pub fn original_of(&self, copy: &Path) -> PathBuf {
        copy.strip_prefix(self.path("suite")).map_or_else(|_| copy.into(), |below| self.suite.root.join(below))
    }

    /// The last lines that the script and its runner printed.
    pub fn last_words(&self) -> String {
        let output = fs::read(self.path("output")).unwrap_or_default();
        let output = String::from_utf8_lossy(&output).replace(&*self.path("suite").to_string_lossy(), ".");
        let lines: Vec<&str> = output.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        lines[lines.len().saturating_sub(3)..].join(" / ")
    }

    /// `program` is the name by which the suite starts the application, which then leads to the build under test.
    pub fn command(&self, replayer: &Replayer, session: &Session, program: Option<&str>) -> io::Result<Command> {
        let app = absolute(&replayer.app.command);
        let search_path = std::env::var("PATH").unwrap_or_default();
        if let Some(program) = program {
            let shim = self.path("bin").join(program);
            fs::write(
                &shim,
                format!(
                    "#!/bin/sh\nPATH={} exec {} \"$@\"\n",
                    shell_words::quote(&search_path),
                    shell_words::join(&app)
                ),
            )?;
            fs::set_permissions(shim, fs::Permissions::from_mode(0o755))?;
        }
        let runner = self.runner(&replayer.options.command);
        let named = app.iter().chain(&runner).map(Path::new).filter(|path| path.is_absolute() && path.exists());
        let mut readable: Vec<PathBuf> =
            named.filter(|path| !path.starts_with(self.folder.path())).filter_map(installation).collect();
        readable.push(self.suite.root.clone());

        let root = self.copy_of(&self.suite.root);
        let words: Vec<String> = ["/usr/bin/env", "--chdir", &root.to_string_lossy(), "--"]
            .map(String::from)
            .into_iter()
            .chain(runner)
            .collect();
        let mut command = session.command(&words, &readable, &[self.folder.path().into()]);
        let passed = command.as_std().get_envs().find(|(name, _)| *name == "PYTHONPATH").and_then(|(_, value)| value);
        let modules = std::iter::once(self.path("tracer")).chain(passed.into_iter().flat_map(std::env::split_paths));
        let modules = std::env::join_paths(modules).map_err(io::Error::other)?;
        let output = File::create(self.path("output"))?;
        command
            .env("PYTHONPATH", modules)
            .env("PATH", format!("{}:{search_path}", self.path("bin").display()))
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .env("PYTEST_PLUGINS", "restring_hooks")
            // Rewritten assertions lose the columns of their calls.
            .env("PYTEST_ADDOPTS", "--assert=plain -p no:cacheprovider")
            // dogtail takes this as the sign that accessibility is on.
            .env("GTK_MODULES", "gail:atk-bridge")
            .env("RESTRING_APP", shell_words::join(&app))
            .env("RESTRING_SUITE", root)
            .env("RESTRING_SOCKET", self.socket())
            .env("RESTRING_TIMEOUT", replayer.timeout.as_secs_f64().to_string())
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output);
        Ok(command)
    }

    fn runner(&self, configured: &[String]) -> Vec<String> {
        let script = self.copy_of(&self.suite.paths[0]).to_string_lossy().into_owned();
        let usual: &[&str] = match self.suite.runner {
            Runner::Python => &[PYTHON],
            Runner::Pytest => &[PYTHON, "-m", "pytest"],
            Runner::Behave => &[PYTHON, "-m", "behave"],
        };
        let mut words =
            if configured.is_empty() { usual.iter().map(|&word| word.into()).collect() } else { configured.to_vec() };
        words[0] = in_real_folder(&words[0]).unwrap_or_else(|| words[0].clone());
        if !words.iter().any(|word| word.contains(SCRIPT_PLACEHOLDER)) {
            words.push(SCRIPT_PLACEHOLDER.into());
        }
        words.iter().map(|word| word.replace(SCRIPT_PLACEHOLDER, &script)).collect()
    }
}

/// The words of a command, with its paths made to hold in any folder.
fn absolute(words: &[String]) -> Vec<String> {
    let is_path = |word: &&String| Path::new(word).is_file() && word.contains(['/', '.']);
    let fixed = |word: &String| Some(std::path::absolute(Some(word).filter(is_path)?).ok()?.to_str()?.to_owned());
    words.iter().map(|word| fixed(word).unwrap_or_else(|| word.clone())).collect()
}

/// The sandbox cannot show a folder by a link to it. A virtual environment's Python must itself stay a link.
fn in_real_folder(program: &str) -> Option<String> {
    let path = PathBuf::from(absolute(&[program.into()]).pop()?);
    let folder = path.parent().filter(|_| path.is_absolute())?.canonicalize().ok()?;
    folder.join(path.file_name()?).to_str().map(String::from)
}

/// The folder that a program needs: its virtual environment, or else its own.
fn installation(program: &Path) -> Option<PathBuf> {
    let environment = program.ancestors().take(3).find(|folder| folder.join("pyvenv.cfg").is_file());
    environment.or(program.parent()).filter(|folder| folder.parent().is_some()).map(Path::to_owned)
}
