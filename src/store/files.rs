//! Whole-file reads with a size limit, and writes that a killed run or a full disk cannot leave half done.

use std::{
    fs::{self, File},
    io::{Read, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::error::{Error, Result};

const MAX_TEXT_BYTES: u64 = 32 << 20;
const MAX_JSON_BYTES: u64 = 512 << 20;
/// The newest format of the stored JSON files.
const FORMAT: u32 = 1;

fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let io = |error| Error::io(path, error);
    let file = File::open(path).map_err(io)?;
    let mut bytes = Vec::new();
    // A pipe has no length, so the read has a limit too.
    if file.metadata().map_err(io)?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes).map_err(io)? as u64 > limit
    {
        return Err(Error::in_file(path, format!("the file is larger than the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// Reads a file that a person may have saved: UTF-8, or UTF-16 with a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read(path, MAX_TEXT_BYTES)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0) + 1;
            Err(Error::Input(format!("{}:{line}: this is not UTF-8; save the file as UTF-8", path.display())))
        }
    }
}

/// Reads a file that Restring wrote, refusing one of a newer format.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }

    let bytes = read(path, MAX_JSON_BYTES)?;
    let damaged = |error| Error::in_file(path, error);
    let Header { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
    if format > FORMAT {
        return Err(Error::in_file(path, format!("format {format} needs a newer Restring; this one reads {FORMAT}")));
    }
    serde_json::from_slice(&bytes).map_err(damaged)
}

/// Replaces a file at once or not at all, making its folder first. A symbolic link is followed.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let replace = || {
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(content.as_ref())?;
        file.commit()
    };
    replace().map_err(|error| Error::io(path, error))
}

/// Writes indented JSON.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, serde_json::to_string_pretty(value).map_err(|error| Error::in_file(path, error))? + "\n")
}
