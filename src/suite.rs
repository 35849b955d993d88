//! The scripts that a command was given, each with its name.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
};

use restring_languages::{LoadOptions, Script, SourceFile, find_scripts};
use restring_model::{RunResult, digest};

use crate::error::{Error, Result};

#[derive(Clone)]
pub struct Member {
    /// Its path below the folder that was given, or its file name if it was given alone.
    pub name: String,
    pub path: PathBuf,
}

impl Member {
    pub fn load(&self, options: &LoadOptions) -> Result<Script> {
        Script::load(&self.path, options).map_err(|error| Error::Input(error.to_string()))
    }

    /// The name below `scripts/` of one of its files.
    pub fn name_of(&self, file: &SourceFile) -> String {
        if file.name.is_empty() {
            return self.name.clone();
        }
        let mut parts: Vec<&str> = self.name.split('/').collect();
        parts.pop();
        for part in file.name.split('/').filter(|part| !matches!(*part, "" | ".")) {
            // A library above the suite's folder must still land inside `scripts/`.
            if part != ".." || parts.pop().is_none() {
                parts.push(if part == ".." { "_up" } else { part });
            }
        }
        parts.join("/")
    }
}

/// The scripts at these paths, by name, without the repaired copies in `out`.
pub fn find(paths: &[PathBuf], options: &LoadOptions, out: &Path) -> Result<Vec<Member>> {
    let out = out.canonicalize().ok();
    let mut members: BTreeMap<String, PathBuf> = BTreeMap::new();
    for given in paths {
        let whole = given.canonicalize().map_err(|error| Error::io(given, error))?;
        let (folder, found) = match given.is_dir() {
            true => (given.as_path(), find_scripts(given, options).map_err(|error| Error::io(given, error))?),
            false => (given.parent().unwrap_or(given), vec![given.clone()]),
        };
        let inner_out =
            out.as_ref().and_then(|out| out.strip_prefix(&whole).ok()).filter(|inner| *inner != Path::new(""));
        let named = found.iter().filter_map(|path| Some((path.strip_prefix(folder).ok()?, path)));
        let named: Vec<_> = named.filter(|(name, _)| inner_out.is_none_or(|out| !name.starts_with(out))).collect();
        if named.is_empty() {
            return Err(Error::in_file(given, "this folder holds no script"));
        }
        for (name, path) in named {
            let is_other = |other: &PathBuf| other.canonicalize().ok() != path.canonicalize().ok();
            if let Some(other) = members.insert(name.to_string_lossy().into(), path.clone()).filter(is_other) {
                let (a, b) = (other.display(), path.display());
                return Err(Error::Input(format!(
                    "{a} and {b} would both be named {name:?}; give a folder that holds both"
                )));
            }
        }
    }
    Ok(members.into_iter().map(|(name, path)| Member { name, path }).collect())
}

pub fn digest_of<'a>(names: impl Iterator<Item = &'a String>) -> String {
    digest(names.flat_map(|name| [name, "\n"]).collect::<String>().as_bytes())
}

/// A path from the current folder if it lies below that, and otherwise from the root.
pub fn shown(path: &Path) -> String {
    let plain = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let whole = if plain { std::path::absolute(path) } else { path.canonicalize() }.unwrap_or_else(|_| path.into());
    let here = std::env::current_dir().unwrap_or_default();
    whole.strip_prefix(here).unwrap_or(&whole).to_string_lossy().into()
}

/// One of several parts of a suite.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// Counts from 1.
    pub number: u32,
    pub of: u32,
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Shard, Self::Err> {
        let shard = text
            .split_once('/')
            .and_then(|(number, of)| Some(Shard { number: number.parse().ok()?, of: of.parse().ok()? }));
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number) && shard.of <= 10_000)
            .ok_or("expected I/N, with I from 1 to N")
    }
}

impl Shard {
    /// Gives each script, the slowest of the last run first, to the shard that has the least to do.
    pub fn select(self, members: Vec<Member>, last: Option<&RunResult>) -> Vec<Member> {
        let scripts = last.into_iter().flat_map(|last| &last.scripts);
        let times: BTreeMap<&str, u64> =
            scripts.map(|script| (script.name.as_str(), (script.seconds * 1e3) as u64)).collect();
        let usual = times.values().sum::<u64>() / times.len().max(1) as u64;
        let mut timed: Vec<(u64, Member)> =
            members.into_iter().map(|m| (times.get(m.name.as_str()).unwrap_or(&usual) + 1, m)).collect();
        timed.sort_by_key(|(time, _)| std::cmp::Reverse(*time));
        let mut loads = vec![0; self.of as usize];
        timed.retain(|(time, _)| {
            let lightest = (0..loads.len()).min_by_key(|&shard| loads[shard]).unwrap_or(0);
            loads[lightest] += time;
            lightest + 1 == self.number as usize
        });
        timed.into_iter().map(|(_, member)| member).collect()
    }
}

#[cfg(test)]
mod tests {
    use restring_model::ScriptResult;

    use super::*;

    #[test]
    fn shards_are_balanced_by_the_last_times() {
        let times = [("a", 1.0), ("b", 9.0), ("c", 4.0), ("d", 4.0)];
        let members = || times.iter().map(|(name, _)| Member { name: name.to_string(), path: name.into() }).collect();
        let scripts =
            times.map(|(name, seconds)| ScriptResult { name: name.into(), seconds, ..ScriptResult::default() });
        let last = RunResult { scripts: scripts.into(), ..RunResult::default() };
        let names = |number| -> String {
            Shard { number, of: 2 }.select(members(), Some(&last)).into_iter().map(|m| m.name).collect()
        };
        assert_eq!([names(1), names(2)], ["b", "cda"]);
    }
}
