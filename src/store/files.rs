//! Whole-file reads with a size limit, and writes that a killed run or a full disk cannot leave half done.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{Read, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::error::{Error, Result};

const MAX_JSON_MIB: u64 = 512;
const MAX_CAUSE_CHARS: usize = 400;
/// The format of every file that Restring reads or writes.
pub const FORMAT: u32 = 1;

/// What is wrong with a file. A cause quotes the file, which may hold a huge word or steer the terminal.
pub fn refusal(path: &Path, line: Option<usize>, cause: impl Display) -> Error {
    let mut cause = cause.to_string();
    let (mut starts, half) = (cause.char_indices().map(|(at, _)| at), MAX_CAUSE_CHARS / 2);
    if let Some((from, to)) = starts.nth(half).zip(starts.nth_back(half)) {
        cause.replace_range(from..to, "…");
    }
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    Error::Input(format!("{}{line}: {}", path.display(), restring_report::printable(&cause)))
}

pub fn check_format(format: u32) -> std::result::Result<(), String> {
    match format {
        FORMAT => Ok(()),
        0 => Err(format!("there is no format 0; this Restring reads {FORMAT}")),
        _ => Err(format!("format {format} needs a newer Restring; this one reads {FORMAT}")),
    }
}

pub(super) fn read(path: &Path, mebibytes: u64) -> Result<Vec<u8>> {
    let limit = mebibytes << 20;
    let io = |error| Error::io(path, error);
    let file = File::open(path).map_err(io)?;
    let mut bytes = Vec::new();
    // A pipe has no length, so the read has a limit too.
    if file.metadata().map_err(io)?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes).map_err(io)? as u64 > limit
    {
        return Err(Error::in_file(path, format!("the file is larger than the limit of {mebibytes} MiB")));
    }
    Ok(bytes)
}

/// Reads a file that Restring wrote, refusing one of a newer format.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }

    let bytes = read(path, MAX_JSON_MIB)?;
    let damaged = |error| refusal(path, None, error);
    let Header { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
    check_format(format).map_err(|cause| refusal(path, None, cause))?;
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
