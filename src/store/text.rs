//! Files that people write or merge. Each fault is told with its line.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use serde::de::DeserializeOwned;

use super::files::{read, refusal};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct TextFile {
    path: PathBuf,
    text: String,
}

impl TextFile {
    /// Parsed TOML takes up to 40 times the memory of its text.
    const MAX_MIB: u64 = 4;

    /// Takes UTF-8, or UTF-16 with a byte order mark.
    pub fn read(path: &Path) -> Result<TextFile> {
        TextFile::read_up_to(path, TextFile::MAX_MIB)
    }

    pub(super) fn read_up_to(path: &Path, mebibytes: u64) -> Result<TextFile> {
        let bytes = read(path, mebibytes)?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        let file = TextFile { path: path.into(), text: text.into_owned() };
        match is_malformed.then(|| file.text.find(char::REPLACEMENT_CHARACTER)).flatten() {
            Some(offset) => Err(file.refuse(offset, "this is not UTF-8; save the file as UTF-8")),
            None => Ok(file),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| match error.span() {
            Some(span) => self.refuse(span.start, error.message()),
            None => refusal(&self.path, None, error.message()),
        })
    }

    /// What is wrong with the line that holds this byte.
    pub fn refuse(&self, offset: usize, cause: impl Display) -> Error {
        let line = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        refusal(&self.path, Some(line), cause)
    }
}
