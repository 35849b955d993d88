//! Tells the scripts in a folder from their companions.

use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use crate::{
    LoadOptions, Script,
    script::Language,
    source::{has_extension, real},
};

/// Every script below a folder, sorted: no libraries, step files or other companions.
///
/// A script that cannot be read is listed, so that its error is reported.
pub fn find_scripts(folder: &Path, options: &LoadOptions) -> io::Result<Vec<PathBuf>> {
    let mut scripts = Vec::new();
    // Each script with each file that it uses.
    let mut uses = HashSet::new();
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(may_hold_scripts) {
        let entry = match entry {
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => continue,
            entry => entry.map_err(|error| explained(&error))?,
        };
        let path = entry.path();
        if !entry.file_type().is_file() || Language::of(path).is_none() || has_extension(path, &["qfl"]) {
            continue;
        }
        let script = Script::parse(path, options);
        if let Ok(script) = &script {
            let user = real(path);
            uses.extend(script.files()[1..].iter().map(|file| (user.clone(), real(&file.path))));
        }
        if !script.is_ok_and(|script| script.is_library()) {
            scripts.push(entry.into_path());
        }
    }
    // Of files that load each other, none would be left to run or to be refused.
    let one_way = uses.iter().filter(|(user, used)| !uses.contains(&(used.clone(), user.clone())));
    let companions: HashSet<&PathBuf> = one_way.map(|(_, used)| used).collect();
    scripts.retain(|path| is_named_as_test(path) || !companions.contains(&real(path)));
    scripts.sort();
    Ok(scripts)
}

/// Importing such a file, as for one of its helpers, runs none of its tests.
fn is_named_as_test(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    has_extension(path, &["py"]) && (stem.starts_with("test_") || stem.ends_with("_test"))
}

/// Hidden files are editors' and tools' own, and the output of an earlier run holds copies of the scripts.
fn may_hold_scripts(entry: &DirEntry) -> bool {
    let is_output = entry.path().join("result.json").is_file() && entry.path().join("junit.xml").is_file();
    entry.depth() == 0 || !(is_hidden(entry.path()) || is_output)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// What cannot be entered may hold scripts, so it is never passed over.
fn explained(error: &walkdir::Error) -> io::Error {
    let path = error.path().unwrap_or(Path::new("")).display();
    io::Error::other(match error.io_error() {
        Some(cause) => format!("cannot read {path}: {cause}"),
        None => format!("the link {path} leads back to a folder above it"),
    })
}
