//! Runs the real binary in a temporary project.
// Each test binary uses its own part of this.
#![allow(dead_code)]

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;

/// A path below the repository.
pub fn repo(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The command that starts a Python application of the repository, such as `demo/pms.py 1`.
pub fn python(script_and_arguments: &str) -> String {
    format!("/usr/bin/python3 {}/{script_and_arguments}", shell_words::quote(env!("CARGO_MANIFEST_DIR")))
}

pub struct Project(tempfile::TempDir);

pub struct Output {
    pub code: Option<i32>,
    /// Standard output, then standard error.
    pub text: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Output {
        let output = command.output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Output { code: output.status.code(), text }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text.contains(words), "{words:?} is not in:\n{}", self.text);
        self
    }
}

impl Project {
    pub fn new() -> Project {
        Project(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Copies the files of one folder of the repository.
    pub fn copy(&self, folder: &str, to: &str) {
        for entry in fs::read_dir(repo(folder)).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
            self.write(&format!("{to}/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
        }
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Each script's name and status in an output folder, as in `TS1.qtp passed`.
    pub fn statuses(&self, out: &str) -> Vec<String> {
        let line =
            |script: &Value| format!("{} {}", script["name"].as_str().unwrap(), script["status"].as_str().unwrap());
        self.json(&format!("{out}/result.json"))["scripts"].as_array().unwrap().iter().map(line).collect()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_restring"));
        command.args(arguments).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn restring(&self, arguments: &[&str]) -> Output {
        Output::of(&mut self.command(arguments))
    }
}
