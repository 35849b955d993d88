//! The folder of plans: the scripts, any PDDL, and `pool.json`.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use restring_repair::offline::Impact;
use serde::Serialize;

use super::pool::{Label, Task};
use crate::{
    error::{Error, Result},
    store,
};

const POOL_FILE: &str = "pool.json";

/// A task, as `pool.json` lists it.
#[derive(Serialize)]
pub struct Listed {
    pub name: String,
    pub label: Label,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact: Option<Impact>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(skip)]
    still_serves: bool,
    pub goals: Vec<String>,
    pub scripts: Vec<Planned>,
}

#[derive(Serialize)]
pub struct Planned {
    pub file: String,
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// Only after `--prove`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

impl Listed {
    pub fn needs_person(&self) -> bool {
        let is_fine = self.still_serves || !self.scripts.is_empty();
        !is_fine || self.scripts.iter().any(|script| script.passed == Some(false))
    }
}

#[derive(Default)]
pub struct Folder {
    pub tasks: Vec<Listed>,
    pddl: Vec<(String, String)>,
    files: HashSet<String>,
}

impl Folder {
    pub fn add(&mut self, task: Task<'_>) {
        let (mut scripts, mut reason) = (Vec::new(), task.reason.clone());
        for plan in &task.plans {
            match task.render(plan) {
                Ok(bytes) => {
                    scripts.push(Planned { file: self.free_name(&task.file), bytes, passed: None, failure: None })
                }
                Err(cause) => reason = format!("{}; {cause}", task.reason),
            }
        }
        if let Some(pddl) = task.pddl {
            let stem = task.file.trim_end_matches(".qtp");
            let named = |(part, text)| (format!("pddl/{stem}.{part}.pddl"), text);
            self.pddl.extend([("domain", pddl.domain), ("problem", pddl.problem)].map(named));
        }
        self.tasks.push(Listed {
            name: task.name,
            label: task.label,
            impact: task.impact,
            still_serves: task.still_serves,
            reason,
            goals: task.goals,
            scripts,
        });
    }

    /// `a.qtp`, then `a.2.qtp` and so on.
    fn free_name(&mut self, file: &str) -> String {
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, "qtp"));
        let mut names = std::iter::once(file.into()).chain((2..).map(|number| format!("{stem}.{number}.{extension}")));
        names.find(|name: &String| self.files.insert(name.clone())).unwrap_or_default()
    }

    /// Replaces the earlier plans once all the new ones are written.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let parent = folder.parent().unwrap_or(Path::new("."));
        let refuse = |error: io::Error| Error::io(folder, error);
        if folder.exists() && !folder.join(POOL_FILE).exists() {
            return Err(Error::in_file(
                folder,
                "this folder holds no plans, and would be replaced; give another --out",
            ));
        }
        fs::create_dir_all(parent).map_err(refuse)?;
        let staging = tempfile::tempdir_in(parent).map_err(refuse)?;
        let fresh: PathBuf = staging.path().join("new");
        store::write_json(
            &fresh.join(POOL_FILE),
            &serde_json::json!({ "format": store::FORMAT, "tasks": self.tasks }),
        )?;
        let scripts = self.tasks.iter().flat_map(|task| &task.scripts).map(|script| (&script.file, &script.bytes[..]));
        for (name, bytes) in scripts.chain(self.pddl.iter().map(|(name, text)| (name, text.as_bytes()))) {
            let path = fresh.join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes)).map_err(refuse)?;
        }
        if folder.exists() {
            fs::rename(folder, staging.path().join("old")).map_err(refuse)?;
        }
        fs::rename(fresh, folder).map_err(refuse)
    }
}
