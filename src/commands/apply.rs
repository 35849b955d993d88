//! `restring apply`: the only command that changes a source.

use std::{
    collections::{BTreeMap, HashSet},
    fs, io,
    io::Write,
    os::unix::fs::{MetadataExt, fchown},
    path::{Path, PathBuf},
};

use clap::Args;
use restring_model::{EditedFile, RunResult, ScriptResult, Status, digest};
use tempfile::{NamedTempFile, TempPath};

use crate::{
    error::{Error, Exit, Result},
    options::OutOption,
    store::{Results, unified_diff},
    suite::shown,
};

#[derive(Args)]
pub struct Apply {
    #[command(flatten)]
    out: OutOption,

    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// The scripts whose repairs to apply, by name or path [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
}

impl Apply {
    pub fn run(self) -> Result<Exit> {
        let result = Results::result_in(&self.out.out)?;
        let chosen = self.choose(&result)?;
        let mut texts: BTreeMap<&Path, Vec<u8>> = BTreeMap::new();
        for file in chosen.iter().flat_map(|script| &script.edited) {
            texts.extend(self.new_text(file)?.map(|text| (Path::new(&file.source), text)));
        }
        if self.dry_run {
            chosen.iter().for_each(|script| say!("{}", restring_report::printable(script.diff.trim_end())));
        } else {
            replace_all(&texts)?;
        }
        let verb = if self.dry_run { "Would repair" } else { "Repaired" };
        texts.keys().for_each(|source| say!("{verb} {}", source.display()));
        if texts.is_empty() {
            say!("There is nothing to apply.");
        }
        Ok(Exit::Success)
    }

    fn choose<'r>(&self, result: &'r RunResult) -> Result<Vec<&'r ScriptResult>> {
        let mut repaired: Vec<_> = result.scripts.iter().filter(|script| script.status == Status::Repaired).collect();
        let known: HashSet<&String> = repaired.iter().flat_map(|script| [&script.name, &script.source]).collect();
        let find = |name: &String| {
            let found = known.get(name).or_else(|| known.get(&shown(name.as_ref()))).copied();
            found.ok_or_else(|| Error::in_file(&self.out.out, format!("it holds no proved repair of {name:?}")))
        };
        let named: HashSet<&String> = self.names.iter().map(find).collect::<Result<_>>()?;
        repaired.retain(|script| named.is_empty() || named.contains(&script.name) || named.contains(&script.source));
        Ok(repaired)
    }

    /// None if the source has its repair already.
    fn new_text(&self, file: &EditedFile) -> Result<Option<Vec<u8>>> {
        let read = |path: &Path| fs::read(path).map_err(|error| Error::io(path, error));
        let (source, copy) = (Path::new(&file.source), self.out.out.join("scripts").join(&file.name));
        let (now, repair) = (read(source)?, read(&copy)?);
        let refuse =
            |path, cause| Err(Error::in_file(path, format!("{cause}, so nothing was applied; run again first")));
        if now == repair {
            return Ok(None);
        }
        if digest(&now) != file.source_digest {
            return refuse(source, "it has changed since it was repaired");
        }
        // A copy that was cut short on its way here would replace a whole source with a part.
        let patch = read(&self.out.out.join(format!("patches/{}.patch", file.name)))?;
        if patch != unified_diff(file.source.trim_start_matches('/'), &now, &repair) {
            return refuse(&copy, "it is not the text that was proved");
        }
        Ok(Some(repair))
    }
}

/// Writes every new file before it replaces the first, so that a full disk or a read-only folder changes none.
fn replace_all(texts: &BTreeMap<&Path, Vec<u8>>) -> Result<()> {
    let prepare =
        |(source, text): (&&Path, &Vec<u8>)| write_beside(source, text).map_err(|error| Error::io(source, error));
    let files: Vec<_> = texts.iter().map(prepare).collect::<Result<_>>()?;
    files
        .into_iter()
        .try_for_each(|(new, source)| new.persist(&source).map_err(|failed| Error::io(&source, failed.error)))
}

/// The new file, and the one that it is to replace. It is closed, because a suite has more files than may be open.
fn write_beside(source: &Path, text: &[u8]) -> io::Result<(TempPath, PathBuf)> {
    let source = source.canonicalize()?;
    let (old, mut new) = (source.metadata()?, NamedTempFile::new_in(source.parent().unwrap_or(&source))?);
    new.write_all(text)?;
    // Only root may give a file away.
    let _ = fchown(&new, Some(old.uid()), Some(old.gid()));
    new.as_file().set_permissions(old.permissions())?;
    new.as_file().sync_all()?;
    Ok((new.into_temp_path(), source))
}
