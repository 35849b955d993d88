//! Finds the files that a script names with Windows paths, or that lie beside it.

use std::{
    collections::HashMap,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::{LazyLock, Mutex, PoisonError},
    time::SystemTime,
};

use super::syntax::Chain;
use crate::source::real;

/// When a folder last changed, and its entries by their names in lower case.
type Listing = (SystemTime, HashMap<String, OsString>);

/// Every script looks for companions beside it, and a folder can hold thousands of scripts.
static LISTINGS: LazyLock<Mutex<HashMap<PathBuf, Listing>>> = LazyLock::new(Mutex::default);

/// Whether this call's argument names a library, a data table, a repository or an action.
pub(super) fn loads_a_file(chain: &Chain) -> bool {
    let names: Vec<&str> = chain.parts.iter().take(3).map(|part| part.name.as_str()).collect();
    matches!(
        names[..],
        ["executefile" | "loadfunctionlibrary" | "runaction"]
            | ["repositoriescollection", "add"]
            | ["datatable", "import" | "importsheet"]
    )
}

/// Finds a path as Windows would, whatever its letter case and separators.
///
/// A path from the machine that the script was written on is found by its longest end that exists in the script's
/// folder or one of the two above it.
pub(super) fn locate(folder: &Path, written: &str) -> Option<PathBuf> {
    let names: Vec<&str> = written.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
    let is_rooted = written.starts_with(['/', '\\']) || written.contains(':');
    if !is_rooted {
        return descend(folder, &names);
    }
    let ends = (0..names.len()).rev().take(16).rev().map(|skipped| &names[skipped..]);
    let mut nearby = ends.flat_map(|end| [&[][..], &[".."], &["..", ".."]].map(|up| [up, end].concat()));
    descend(folder, &names)
        .or_else(|| Some(PathBuf::from(written)).filter(|path| path.is_file()))
        .or_else(|| nearby.find_map(|names| descend(folder, &names)))
}

/// The script of another action of the test whose `Action0` this folder is.
///
/// UFT keeps an action's name in a binary file, so a renamed one is found only if the test has no other.
pub(super) fn action(folder: &Path, name: &str) -> Option<PathBuf> {
    let script = |action: &str| descend(folder, &["..", action, "Script.mts"]);
    let is_driver = || real(folder).ends_with("Action0");
    let only = || script("Action1").filter(|_| is_driver() && script("Action2").is_none());
    Some(name)
        .filter(|name| !name.is_empty() && !name.contains(['.', '/', '\\']))
        .and_then(|name| script(name).or_else(only))
}

fn descend(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    let found = names.iter().try_fold(folder.to_owned(), |folder, name| {
        if folder.join(name).exists() {
            return Some(folder.join(name));
        }
        Some(folder.join(spelling(&Path::new(".").join(&folder), name)?))
    });
    found.filter(|path| path.is_file())
}

/// The folder's entry that has this name in any letter case.
fn spelling(folder: &Path, name: &str) -> Option<OsString> {
    let changed = folder.metadata().ok()?.modified().ok()?;
    let mut listings = LISTINGS.lock().unwrap_or_else(PoisonError::into_inner);
    if listings.get(folder).is_none_or(|(listed, _)| *listed != changed) {
        let mut entries: Vec<OsString> = folder.read_dir().ok()?.flatten().map(|entry| entry.file_name()).collect();
        entries.sort_unstable_by(|a, b| b.cmp(a));
        let by_name = entries.into_iter().map(|entry| (entry.to_string_lossy().to_lowercase(), entry));
        listings.insert(folder.into(), (changed, by_name.collect()));
    }
    listings[folder].1.get(&name.to_lowercase()).cloned()
}
