//! Baselines, kept script by script, each with the model of its own build.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use restring_model::{Repair, graph::Model};
use restring_repair::{Baseline, Entry};
use serde::{Deserialize, Serialize};

use super::{Edits, OutFolder, read_json};
use crate::error::{Error, Result};

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredBaseline {
    pub format: u32,
    /// The digest of the script that it was recorded for.
    pub source_digest: String,
    pub build: String,
    /// The file of its build's model.
    pub model: String,
    /// The script passes only at a person's pace.
    pub slow: bool,
    #[serde(flatten)]
    pub baseline: Baseline,
    /// If there is one, the trace is of the source with this repair.
    pub pending: Option<Pending>,
}

/// A proved repair that nobody has applied.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pending {
    /// For each of the script's files.
    pub edits: Vec<Edits>,
    pub repaired_digest: String,
    pub repairs: Vec<Repair>,
    pub entries: Vec<Entry>,
    /// In how many earlier runs it was proved.
    pub nights: u32,
    /// The baseline of the source as it stands, in case a person rejects the repair.
    pub unrepaired: Option<Box<StoredBaseline>>,
}

impl StoredBaseline {
    fn file(script: &str) -> String {
        format!("baseline/scripts/{script}.json")
    }

    /// Stages it, and gives the files that it needs.
    pub fn stage(&self, out: &OutFolder, script: &str) -> Result<Vec<String>> {
        let file = StoredBaseline::file(script);
        out.stage(&file, serde_json::to_vec(self).map_err(|error| Error::in_file(Path::new(&file), error))?)?;
        let unrepaired = self.pending.iter().filter_map(|pending| pending.unrepaired.as_ref());
        Ok([file, self.model.clone()].into_iter().chain(unrepaired.map(|earlier| earlier.model.clone())).collect())
    }
}

/// The baselines of one folder of results.
pub struct Baselines {
    folder: PathBuf,
    models: Mutex<HashMap<String, Arc<Model>>>,
}

impl Baselines {
    pub fn at(folder: &Path) -> Baselines {
        Baselines { folder: folder.into(), models: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn of(&self, script: &str) -> Result<Option<StoredBaseline>> {
        let path = self.folder.join(StoredBaseline::file(script));
        path.exists().then(|| read_json(&path)).transpose()
    }

    pub fn model_of(&self, baseline: &StoredBaseline) -> Result<Arc<Model>> {
        let mut models = self.models.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = models.get(&baseline.model) {
            return Ok(model.clone());
        }
        let model: Arc<Model> = Arc::new(read_json(&self.folder.join(&baseline.model))?);
        models.insert(baseline.model.clone(), model.clone());
        Ok(model)
    }
}
