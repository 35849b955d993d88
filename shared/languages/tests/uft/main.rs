//! UFT scripts, from their bytes to their steps and back.

mod companions;
mod editing;
mod properties;
mod running;

use std::{fs, path::Path};

use restring_languages::{LoadOptions, Script, ScriptError, parse_step};
use restring_model::Change;

fn load(text: &str) -> Result<Script, ScriptError> {
    Script::from_bytes(Path::new("test.qtp"), text.as_bytes(), &LoadOptions::default())
}

/// The first file is the script.
fn load_files(files: &[(&str, &[u8])]) -> Result<Script, ScriptError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    Script::load(&folder.path().join(files[0].0), &LoadOptions::default())
}

fn steps(script: &Script) -> Vec<String> {
    script.steps().unwrap().iter().map(|placed| placed.step.to_string()).collect()
}

/// A proposal from lines that are `=` to keep a step, `-` to drop it, `+STEP` to insert one, or a step to replace it.
fn proposal(script: &Script, lines: &[&str]) -> Vec<Change> {
    let mut old = script.steps().unwrap().into_iter();
    let change = |line: &&str| match (*line, line.strip_prefix('+')) {
        ("=", _) => Change::Keep(old.next().unwrap()),
        ("-", _) => Change::Drop(old.next().unwrap()),
        (_, Some(step)) => Change::Insert(parse_step(step).unwrap()),
        (step, None) => Change::Replace(old.next().unwrap(), parse_step(step).unwrap()),
    };
    lines.iter().map(change).collect()
}
