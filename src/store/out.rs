//! The folder of results. New files are staged, and replace the earlier results only once all of them are written.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    path::{Component, Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{FORMAT, read_json, write_json};
use crate::error::{Error, Result};

const LOCK: &str = ".restring/lock";
const STAGING: &str = ".restring/staging";
const MANIFEST: &str = ".restring/written.json";
/// Readers take this file's presence to mean that the others are there.
const LAST: &str = "result.json";

/// The files that Restring wrote, and so the only ones that it may replace or delete.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    format: u32,
    files: BTreeSet<PathBuf>,
}

pub struct OutFolder {
    path: PathBuf,
    /// What Restring had written here when it was opened.
    written: BTreeSet<PathBuf>,
    _lock: File,
}

impl OutFolder {
    pub fn open(path: &Path) -> Result<OutFolder> {
        let (lock_path, staging) = (path.join(LOCK), path.join(STAGING));
        fs::create_dir_all(path.join(".restring")).map_err(|error| Error::io(path, error))?;
        let lock = File::create(&lock_path).map_err(|error| Error::io(&lock_path, error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::in_file(path, "another restring is using this folder"),
            TryLockError::Error(error) => Error::io(&lock_path, error),
        })?;
        if staging.exists() {
            fs::remove_dir_all(&staging).map_err(|error| Error::io(&staging, error))?;
        }
        let manifest = Some(path.join(MANIFEST)).filter(|manifest| manifest.exists());
        let written = manifest.as_deref().map(read_json::<Manifest>).transpose()?.unwrap_or_default().files;
        Ok(OutFolder { path: path.into(), written, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the new files lie until they are committed.
    pub fn staging(&self) -> PathBuf {
        self.path.join(STAGING)
    }

    /// Where a new file of this name lies until then, with its folder made.
    pub fn staged(&self, name: &str) -> Result<PathBuf> {
        if !stays_inside(Path::new(name)) {
            return Err(Error::in_file(&self.path, format!("{name:?} would lie outside this folder")));
        }
        let path = self.staging().join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| Error::io(&path, error))?;
        Ok(path)
    }

    pub fn stage(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.staged(name)?;
        // It may be a link to a file of the earlier results, which must stay as it is.
        let unlinked = if path.exists() { fs::remove_file(&path) } else { Ok(()) };
        unlinked.and_then(|()| fs::write(&path, content)).map_err(|error| Error::io(&path, error))
    }

    /// Stages a file of another folder of results, or of this one, as it is. Says whether there is such a file.
    pub fn carry(&self, from: &Path, name: &str) -> Result<bool> {
        let (source, target) = (from.join(name), self.staged(name)?);
        if !target.exists() && source.is_file() && fs::hard_link(&source, &target).is_err() {
            fs::copy(&source, &target).map_err(|error| Error::io(&target, error))?;
        }
        Ok(target.exists())
    }

    /// Refuses a name under which the folder holds a file of someone else's.
    pub fn check_free(&self, name: &Path) -> Result<()> {
        let path = self.path.join(name);
        if path.exists() && !self.written.contains(name) {
            return Err(Error::in_file(
                &path,
                "Restring did not write this file, and would replace it; choose another --out",
            ));
        }
        Ok(())
    }

    /// Moves the staged files into place, and deletes the earlier results that they do not replace.
    pub fn commit(&self) -> Result<()> {
        let staging = self.staging();
        let entries = WalkDir::new(&staging).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let fresh: BTreeSet<PathBuf> =
            entries.filter_map(|entry| Some(entry.path().strip_prefix(&staging).ok()?.into())).collect();
        let earlier = &self.written;
        let record = |files| write_json(&self.path.join(MANIFEST), &Manifest { format: FORMAT, files });
        record(earlier | &fresh)?;
        for name in fresh.iter().filter(|name| *name != LAST).chain(fresh.get(Path::new(LAST))) {
            let target = self.path.join(name);
            let moved = target
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::rename(staging.join(name), &target));
            moved.map_err(|error| Error::io(&target, error))?;
        }
        for name in earlier.difference(&fresh).filter(|name| stays_inside(name)) {
            // What cannot be tidied away harms no result.
            let _ = fs::remove_file(self.path.join(name));
            let _ = name.ancestors().skip(1).try_for_each(|folder| fs::remove_dir(self.path.join(folder)));
        }
        record(fresh)
    }
}

impl Drop for OutFolder {
    fn drop(&mut self) {
        // The next run clears it, if this fails.
        let _ = fs::remove_dir_all(self.staging());
    }
}

fn stays_inside(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(folder: &Path, names: &[&str], commit: bool) {
        let out = OutFolder::open(folder).unwrap();
        names.iter().for_each(|name| out.stage(name, names.concat()).unwrap());
        if commit {
            out.commit().unwrap();
        }
    }

    #[test]
    fn only_its_own_stale_files_are_deleted_and_only_on_commit() {
        let folder = tempfile::tempdir().unwrap();
        let has = |name: &str| folder.path().join(name).exists();
        run(folder.path(), &["scripts/a", "b"], true);
        fs::write(folder.path().join("scripts/notes"), "mine").unwrap();
        run(folder.path(), &["b"], false);
        assert_eq!(fs::read_to_string(folder.path().join("b")).unwrap(), "scripts/ab");
        run(folder.path(), &["b"], true);
        assert!(!has("scripts/a") && has("scripts/notes") && has("b"));
    }

    #[test]
    fn a_second_user_and_a_name_that_leads_outside_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let out = OutFolder::open(folder.path()).unwrap();
        assert!(OutFolder::open(folder.path()).is_err());
        assert!(out.stage("../x", "").is_err() && out.stage("/x", "").is_err());
    }
}
