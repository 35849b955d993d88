//! `restring apply`: the only command that changes a source.

use std::{collections::BTreeMap, fs, io::Write, path::Path};

use atomic_write_file::AtomicWriteFile;
use clap::Args;
use restring_model::{Status, digest};

use crate::{
    error::{Error, Exit, Result},
    options::OutOption,
    store::Results,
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
        let repaired = || result.scripts.iter().filter(|script| script.status == Status::Repaired);
        let is_named = |script: &restring_model::ScriptResult, name: &String| {
            script.name == *name || script.source == crate::suite::shown(name.as_ref())
        };
        if let Some(name) = self.names.iter().find(|name| !repaired().any(|script| is_named(script, name))) {
            return Err(Error::in_file(&self.out.out, format!("it holds no proved repair of {name:?}")));
        }
        let chosen: Vec<_> = repaired()
            .filter(|script| self.names.is_empty() || self.names.iter().any(|name| is_named(script, name)))
            .collect();
        let mut texts: BTreeMap<&Path, Vec<u8>> = BTreeMap::new();
        for file in chosen.iter().flat_map(|script| &script.edited) {
            let read = |path: &Path| fs::read(path).map_err(|error| Error::io(path, error));
            let source = Path::new(&file.source);
            let (now, repair) = (read(source)?, read(&self.out.out.join("scripts").join(&file.name))?);
            if now != repair && digest(&now) != file.source_digest {
                return Err(Error::in_file(
                    source,
                    "it has changed since it was repaired, so nothing was applied; run again first",
                ));
            }
            texts.extend((now != repair).then_some((source, repair)));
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
}

/// Writes every new file before it replaces the first, so that a full disk or a read-only folder changes none.
fn replace_all(texts: &BTreeMap<&Path, Vec<u8>>) -> Result<()> {
    let prepare = |(source, text): (&&Path, &Vec<u8>)| {
        let written = source
            .canonicalize()
            .and_then(AtomicWriteFile::open)
            .and_then(|mut file| file.write_all(text).map(|()| file));
        written.map_err(|error| Error::io(source, error))
    };
    let files: Vec<AtomicWriteFile> = texts.iter().map(prepare).collect::<Result<_>>()?;
    files
        .into_iter()
        .zip(texts.keys())
        .try_for_each(|(file, source)| file.commit().map_err(|error| Error::io(source, error)))
}
