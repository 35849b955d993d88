//! The application's `HOME`: filling it, reading it, and noticing what changes in it.

mod changes;

use std::{
    fs::{self, Permissions},
    io,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Component, Path, PathBuf},
};

pub use changes::Files;
use walkdir::WalkDir;

/// Copies a template, which may be read-only, into a folder that the application can write.
pub fn fill(home: &Path, template: &Path) -> io::Result<()> {
    for entry in WalkDir::new(template).min_depth(1) {
        let entry = entry?;
        let copy = home.join(entry.path().strip_prefix(template).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir(&copy)?;
        } else if entry.file_type().is_symlink() {
            symlink(fs::read_link(entry.path())?, &copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &copy)?;
            fs::set_permissions(&copy, Permissions::from_mode(entry.metadata()?.permissions().mode() | 0o600))?;
        }
    }
    Ok(())
}

/// The place of a script's file, unless its path, or a link on the way, leads out of `HOME`.
pub fn locate(home: &Path, relative: &str) -> Option<PathBuf> {
    let relative = Path::new(relative.strip_prefix("~/").unwrap_or(relative));
    let descends = relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let path = home.join(relative);
    let leaves = || path.canonicalize().is_ok_and(|real| !home.canonicalize().is_ok_and(|home| real.starts_with(home)));
    (descends && !leaves()).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_outside_home_is_refused() {
        let home = tempfile::tempdir().unwrap();
        symlink("/etc", home.path().join("out")).unwrap();
        for path in ["../x", "/etc/passwd", "out/passwd"] {
            assert_eq!(locate(home.path(), path), None, "{path}");
        }
        assert_eq!(locate(home.path(), "a/b.txt"), Some(home.path().join("a/b.txt")));
    }
}
