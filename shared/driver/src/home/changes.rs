//! Which files were written or removed since the last look.

use std::{
    collections::{BTreeMap, HashSet},
    fs::{self, Metadata},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::Duration,
};

use restring_model::{FileChange, digest};
use walkdir::{DirEntry, WalkDir};

/// A larger file is known by its size and time alone.
const LARGEST_READ: u64 = 8 << 20;
/// File times advance in ticks, so a file this young can change again and keep its time.
const CLOCK_TICK: Duration = Duration::from_millis(20);

struct Known {
    stamp: Option<Stamp>,
    digest: String,
    lines: HashSet<u64>,
}

type Stamp = (u64, u64, i64, i64);

pub struct Files {
    home: PathBuf,
    /// The same folder, as the application sees it.
    inner_home: String,
    known: BTreeMap<String, Known>,
}

impl Files {
    pub fn new(home: &Path, inner_home: &Path) -> Files {
        Files { home: home.into(), inner_home: inner_home.to_string_lossy().into(), known: BTreeMap::new() }
    }

    pub fn changes(&mut self) -> Vec<FileChange> {
        let mut earlier = std::mem::take(&mut self.known);
        let mut changes = Vec::new();
        let entries = WalkDir::new(&self.home).min_depth(1).into_iter().filter_entry(|entry| !is_scratch(entry));
        for entry in entries.flatten().filter(|entry| entry.file_type().is_file()) {
            let (Ok(metadata), Ok(path)) = (entry.metadata(), entry.path().strip_prefix(&self.home)) else { continue };
            let path = path.to_string_lossy().into_owned();
            let known = match earlier.remove(&path) {
                Some(old) if old.stamp == Some(stamp(&metadata)) => old,
                old => {
                    let (new, added_lines) = self.read(entry.path(), &metadata, old.as_ref());
                    if old.is_none_or(|old| old.digest != new.digest) {
                        changes.push(FileChange { path: path.clone(), digest: Some(new.digest.clone()), added_lines });
                    }
                    new
                }
            };
            self.known.insert(path, known);
        }
        changes.extend(earlier.into_keys().map(|path| FileChange { path, ..FileChange::default() }));
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        changes
    }

    fn read(&self, path: &Path, metadata: &Metadata, old: Option<&Known>) -> (Known, Vec<String>) {
        let is_young = metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age < CLOCK_TICK));
        let mut known =
            Known { stamp: (!is_young).then(|| stamp(metadata)), digest: String::new(), lines: HashSet::new() };
        if metadata.len() > LARGEST_READ {
            known.digest = digest(format!("{:?}", stamp(metadata)).as_bytes());
            return (known, Vec::new());
        }
        let bytes = fs::read(path).unwrap_or_default();
        if bytes.contains(&0) {
            known.digest = digest(&bytes);
            return (known, Vec::new());
        }
        let text = String::from_utf8_lossy(&bytes);
        let portable = text.replace(&self.inner_home, "~");
        known.digest = digest(if portable == text { &bytes } else { portable.as_bytes() });
        let hash = |line: &str| BuildHasherDefault::<DefaultHasher>::new().hash_one(line);
        known.lines = portable.lines().map(hash).collect();
        let added = portable.lines().filter(|line| old.is_none_or(|old| !old.lines.contains(&hash(line))));
        (known, added.take(FileChange::MAX_LINES).map(String::from).collect())
    }
}

fn stamp(metadata: &Metadata) -> Stamp {
    (metadata.ino(), metadata.len(), metadata.mtime(), metadata.mtime_nsec())
}

/// Caches, locks and the temporary files of an atomic save.
fn is_scratch(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name == ".cache"
        || name == "__pycache__"
        || [".goutputstream-", ".~lock.", ".#"].iter().any(|start| name.starts_with(start))
        || [".lock", ".lck", ".tmp", ".swp", "-journal", "-shm"].iter().any(|end| name.ends_with(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_new_lines_and_removals_but_no_caches() {
        let home = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(home.path().join(name), text).unwrap();
        let mut files = Files::new(home.path(), Path::new("/home/tester"));
        write("kept", "a\nb\n");
        write("gone", "");
        files.changes();

        write("kept", "a\n/home/tester/c\n");
        fs::remove_file(home.path().join("gone")).unwrap();
        fs::create_dir(home.path().join(".cache")).unwrap();
        write(".cache/font", "x");
        write("kept.lock", "x");
        let changes = files.changes();
        let seen: Vec<_> = changes.iter().map(|c| (&*c.path, c.digest.is_some(), c.added_lines.join("|"))).collect();
        assert_eq!(seen, [("gone", false, String::new()), ("kept", true, "~/c".into())]);
        assert_eq!(files.changes(), []);
    }
}
