//! Any bytes are refused or run, never a panic; what runs is written back as it came, and takes an edit.

#![no_main]

use std::{fs, path::PathBuf, sync::LazyLock};

use libfuzzer_sys::fuzz_target;
use restring_languages::{LoadOptions, Script};
use restring_model::{Action, Change, Class, Link, Locator, Step};

/// Divides an input into a script, its data table and its repository.
const DIVIDER: u8 = 0x1c;

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = std::env::temp_dir().join(format!("restring-fuzz-{}", std::process::id()));
    fs::create_dir_all(&folder).expect("a temporary folder");
    folder
});

fuzz_target!(|data: &[u8]| {
    let mut parts = data.splitn(3, |&byte| byte == DIVIDER);
    let bytes = parts.next().unwrap_or_default();
    for name in ["script.csv", "script.xml"] {
        match parts.next() {
            Some(part) => fs::write(FOLDER.join(name), part).expect("a temporary file"),
            None => drop(fs::remove_file(FOLDER.join(name))),
        }
    }
    let Ok(script) = Script::from_bytes(&FOLDER.join("script.mts"), bytes, &LoadOptions::default()) else { return };
    for file in script.files() {
        assert_eq!(file.with_text(file.text.clone()).bytes, file.bytes);
    }
    let Some(steps) = script.steps() else { return };
    let proposal = steps.into_iter().zip(data.iter().rev().take(16)).flat_map(|(old, choice)| {
        let mut links = old.step.locator().map_or(Vec::new(), |locator| locator.0.clone());
        let last = links.pop().unwrap_or_else(|| Link::named(Class::Window, "W"));
        let with = |end: &[Link], action: &Action| Step::new(Locator([&links[..], end].concat()), action.clone());
        let renamed = with(&[Link::named(last.class, "new \"name\"")], &old.step.action);
        match choice % 6 {
            0 => vec![Change::Drop(old)],
            1 => vec![Change::Replace(old, renamed)],
            2 => vec![Change::Insert(renamed), Change::Keep(old)],
            3 => vec![Change::Replace(old, with(&[Link::named(Class::Dialog, "D"), last], &Action::Close))],
            _ => vec![Change::Keep(old)],
        }
    });
    drop(script.edit(&proposal.collect::<Vec<_>>()));
});
