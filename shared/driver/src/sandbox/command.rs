//! Finding the program and files that a command names, and the build that they belong to.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use crate::{
    App, DriverError,
    lacks::{find_on_path, is_executable},
};

/// The command with absolute paths, because the application starts in its own `HOME`.
pub fn resolve(app: &App) -> Result<Vec<String>, DriverError> {
    let not_found = |message: String| DriverError::NotFound { message };
    let (program, arguments) = app.command.split_first().ok_or_else(|| not_found("the command is empty".into()))?;
    let in_home =
        |word: &str| Path::new(word).is_relative() && app.home.as_ref().is_some_and(|h| h.join(word).exists());
    let found = if program.contains('/') { Some(PathBuf::from(program)) } else { find_on_path(program) };
    let program = match found.filter(|path| path.exists()) {
        Some(path) if is_executable(&path) => absolute(&path),
        Some(_) => return Err(not_found(format!("cannot start {program}: it is not an executable file"))),
        None if program.contains('/') && in_home(program) => program.clone(),
        None => return Err(not_found(format!("cannot start {program}: no such command"))),
    };
    // A bare word such as `run` is not taken for a file that happens to have that name.
    let is_local = |word: &str| word.contains(['/', '.']) && !in_home(word) && Path::new(word).exists();
    let arguments = arguments.iter().map(|word| if is_local(word) { absolute(Path::new(word)) } else { word.clone() });
    Ok([program].into_iter().chain(arguments).collect())
}

fn absolute(path: &Path) -> String {
    // The last part stays as it is: a link such as a virtual environment's `python` works only under its own name.
    let in_real_folder =
        || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    in_real_folder().or_else(|| path.canonicalize().ok()).unwrap_or(path.into()).to_string_lossy().into()
}

/// What must show through the `hidden` folders for these words of a command to work.
pub fn builds<'a>(words: impl Iterator<Item = &'a str>, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let named = words.flat_map(|word| [word].into_iter().chain(word.split([' ', '=', ':', '"', '\'', ';'])));
    let mut paths: Vec<PathBuf> = named.map(PathBuf::from).filter(|path| path.is_absolute() && path.exists()).collect();
    paths.extend(paths.iter().filter_map(|path| interpreter(path)).collect::<Vec<_>>());
    paths.extend(paths.iter().filter_map(|path| path.canonicalize().ok()).collect::<Vec<_>>());
    let mut builds: Vec<PathBuf> = paths.iter().flat_map(|path| build_of(path, hidden)).collect();
    builds.sort();
    builds.dedup_by(|inner, outer| inner.starts_with(outer));
    builds
}

fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    File::open(Some(script).filter(|path| is_executable(path))?).ok()?.take(256).read_to_end(&mut start).ok()?;
    let start = String::from_utf8_lossy(&start);
    let mut words = start.strip_prefix("#!")?.lines().next()?.split_whitespace();
    match words.next()? {
        "/usr/bin/env" => find_on_path(words.find(|word| !word.starts_with('-'))?),
        program => Some(program.into()),
    }
}

/// The checkout or installation that holds a file, or failing that its folder. Never a whole hidden folder.
fn build_of(path: &Path, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let is_below_hidden = |folder: &&Path| {
        hidden.iter().any(|root| folder.starts_with(root)) && !hidden.iter().any(|root| root.starts_with(folder))
    };
    let is_private = |folder: &Path| folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    if !is_below_hidden(&path) || !(path.is_file() || path.is_dir()) {
        return Vec::new();
    }
    let mut folders = path.ancestors().skip(usize::from(path.is_file())).take_while(is_below_hidden);
    if let Some(checkout) = folders.clone().find(|folder| folder.join(".git").exists()) {
        return vec![checkout.into()];
    }
    match (folders.next(), folders.next()) {
        (Some(bin), Some(prefix)) if bin.ends_with("bin") => {
            // Folders such as ~/.local and ~/.cargo keep keys beside their programs.
            let parts: &[&str] = if is_private(prefix) { &["bin", "lib", "pyvenv.cfg"] } else { &[""] };
            parts.iter().map(|part| prefix.join(part)).filter(|part| part.exists()).collect()
        }
        (Some(folder), _) if !is_private(folder) => vec![folder.into()],
        _ => vec![path.into()],
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_build_shows_through_without_the_rest_of_the_home_folder() {
        let home = tempfile::tempdir().unwrap();
        let home = home.path().canonicalize().unwrap();
        let cases = [
            ("loose.py", "loose.py"),
            ("work/shop/out/debug/shop", "work/shop"),
            ("opt/shop/bin/shop", "opt/shop"),
            (".cargo/bin/shop", ".cargo/bin"),
            ("Downloads/shop/shop", "Downloads/shop"),
        ];
        fs::create_dir_all(home.join("work/shop/.git")).unwrap();
        for (file, shown) in cases {
            let file = home.join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, "").unwrap();
            let words = [file.to_str().unwrap(), home.to_str().unwrap(), "/bin/sh"];
            assert_eq!(builds(words.into_iter(), std::slice::from_ref(&home)), [home.join(shown)]);
        }
    }
}
