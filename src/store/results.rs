//! Everything that a run leaves, and how it is written, read again and joined with another's.

use std::{
    collections::{BTreeMap, HashSet, btree_map},
    fs,
    path::Path,
};

use restring_model::{RunResult, Status, graph::Model};
use restring_repair::{Entry, Knowledge, OpenQuestion};
use restring_report::Page;
use serde::{Deserialize, Serialize};

use super::{FORMAT, OutFolder, knowledge, read_json, refusal, write, write_json};
use crate::error::{Error, Exit, Result};

const RESULT: &str = "result.json";
const MODEL: &str = "model.json";
const NOTES: &str = "review.json";
const OLD_MODEL: &str = "old-model.json";

/// What `review`, `merge` and the next run need to know of one script.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ScriptNotes {
    /// Its source, from the folder in which the run was started.
    pub source: String,
    /// Its baseline, screenshots, repaired files and parts of the patch, below the folder of results.
    pub files: Vec<String>,
    pub question: Option<OpenQuestion>,
    /// What its repair is made of, for a person to reject or undo.
    pub entries: Vec<Entry>,
    /// The machine lacked something that it needs.
    pub machine_lacks: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Notes {
    pub format: u32,
    /// The digest of the whole suite's names, which shards of one run share.
    pub suite: String,
    /// The run's folder and arguments, unless they hold a value or a permission that must not travel.
    pub invocation: Option<(String, Vec<String>)>,
    pub scripts: BTreeMap<String, ScriptNotes>,
}

impl Notes {
    /// Empty for a folder that holds no results.
    pub fn read(folder: &Path) -> Result<Notes> {
        let path = folder.join(NOTES);
        if path.exists() { read_json(&path) } else { Ok(Notes::default()) }
    }
}

#[derive(Default)]
pub struct Results {
    pub result: RunResult,
    pub notes: Notes,
    pub model: Model,
    pub old_model: Option<Model>,
    pub knowledge: Knowledge,
    /// What went wrong after every verdict was in. The results are still worth writing.
    pub late_error: Option<Error>,
}

impl Results {
    /// `result.json` alone.
    pub fn result_in(folder: &Path) -> Result<RunResult> {
        let path = folder.join(RESULT);
        if path.exists() {
            read_json(&path)
        } else {
            Err(Error::in_file(folder, "it holds no result.json; `restring run` writes one"))
        }
    }

    /// Refuses a folder whose files do not belong together.
    pub fn read(folder: &Path) -> Result<Results> {
        let (result, notes): (_, Notes) = (Results::result_in(folder)?, read_json(&folder.join(NOTES))?);
        let mut names = HashSet::new();
        for name in result.scripts.iter().map(|script| &script.name) {
            let refuse = |cause| Err(refusal(&folder.join(RESULT), None, format!("the script {name:?} {cause}")));
            if !names.insert(name) {
                return refuse("is listed twice");
            } else if !notes.scripts.contains_key(name) {
                return refuse("is not in review.json");
            }
        }
        let old_model = Some(folder.join(OLD_MODEL)).filter(|path| path.exists());
        Ok(Results {
            result,
            notes,
            model: read_json(&folder.join(MODEL))?,
            old_model: old_model.as_deref().map(read_json).transpose()?,
            knowledge: knowledge::read([folder.join(knowledge::FILE)])?,
            late_error: None,
        })
    }

    /// Takes over the scripts of the results in `folder` that these lack, and stages their files.
    pub fn absorb(&mut self, other: Results, folder: &Path, out: &OutFolder) -> Result<()> {
        let is_new = |name: &String| !self.notes.scripts.contains_key(name);
        self.result.scripts.extend(other.result.scripts.into_iter().filter(|script| is_new(&script.name)));
        for (name, notes) in other.notes.scripts {
            if let btree_map::Entry::Vacant(place) = self.notes.scripts.entry(name) {
                notes.files.iter().try_for_each(|file| out.carry(folder, file).map(drop))?;
                place.insert(notes);
            }
        }
        if let Some(coverage) = &other.result.coverage {
            self.result.coverage.get_or_insert_default().merge(coverage);
        }
        self.model.merge(&other.model);
        if let Some(old_model) = &other.old_model {
            self.old_model.get_or_insert_default().merge(old_model);
        }
        self.knowledge.extend(other.knowledge.entries().into_iter().cloned());
        Ok(())
    }

    /// Keeps the baselines of the scripts that this run was not given, for as long as their sources are there.
    pub fn hand_on_baselines(&mut self, earlier: &Path, out: &OutFolder) -> Result<()> {
        for (name, ScriptNotes { source, mut files, .. }) in Notes::read(earlier)?.scripts {
            if self.result.shard.is_none() && !self.notes.scripts.contains_key(&name) && Path::new(&source).exists() {
                files.retain(|file| file.starts_with("baseline/"));
                files.iter().try_for_each(|file| out.carry(earlier, file).map(drop))?;
                self.notes.scripts.insert(name, ScriptNotes { source, files, ..ScriptNotes::default() });
            }
        }
        Ok(())
    }

    /// Writes every report, and puts all that was staged in place of the earlier results.
    fn publish(&mut self, out: &OutFolder) -> Result<()> {
        (self.result.format, self.notes.format) = (RunResult::FORMAT, FORMAT);
        self.result.scripts.sort_by(|a, b| a.name.cmp(&b.name));
        if let Some(coverage) = &mut self.result.coverage {
            coverage.measure_against(&self.model, self.old_model.as_ref());
        }
        let mut parts: Vec<&String> = self.notes.scripts.values().flat_map(|notes| &notes.files).collect();
        parts.retain(|file| file.starts_with("patches/"));
        parts.sort();
        parts.dedup();
        let read =
            |part: &&String| out.staged(part).and_then(|path| fs::read(&path).map_err(|error| Error::io(&path, error)));
        out.stage("repairs.patch", parts.iter().map(read).collect::<Result<Vec<_>>>()?.concat())?;
        write_json(&out.staged(RESULT)?, &self.result)?;
        write_json(&out.staged(NOTES)?, &self.notes)?;
        write_json(&out.staged(MODEL)?, &self.model)?;
        if let Some(old_model) = &self.old_model {
            write_json(&out.staged(OLD_MODEL)?, old_model)?;
        }
        write(&out.staged(knowledge::FILE)?, knowledge::text(&self.knowledge))?;
        out.stage("junit.xml", restring_report::junit(&self.result))?;
        out.stage("summary.md", restring_report::markdown(&self.result))?;
        let page = Page {
            result: &self.result,
            model: Some(&self.model),
            old_model: self.old_model.as_ref(),
            out: &out.staging(),
        };
        out.stage("report.html", restring_report::html(&page))?;
        out.commit()?;
        let scripts = out.path().join("scripts");
        fs::create_dir_all(&scripts).map_err(|error| Error::io(&scripts, error))
    }

    /// Publishes them, prints the summary, and gives the exit code.
    pub fn finish(mut self, out: &OutFolder, strict: bool) -> Result<Exit> {
        self.publish(out)?;
        say!("{}", restring_report::summary(&self.result, out.path()).trim_end());
        self.late_error.take().map_or(Ok(self.exit(strict)), Err)
    }

    /// The first exit code that applies.
    pub fn exit(&self, strict: bool) -> Exit {
        let any = |status: Status| self.result.scripts.iter().any(|script| script.status == status);
        if any(Status::Failed) || !restring_report::shortfalls(&self.result).is_empty() {
            Exit::Failed
        } else if any(Status::Error) {
            if self.notes.scripts.values().any(|notes| notes.machine_lacks) {
                Exit::MachineLacks
            } else {
                Exit::BadInput
            }
        } else if any(Status::NeedsReview) || any(Status::Obsolete) || (strict && any(Status::Repaired)) {
            Exit::NeedsPerson
        } else {
            Exit::Success
        }
    }
}
