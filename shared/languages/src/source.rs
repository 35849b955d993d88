//! A file's bytes and its text, which turn into each other without loss.

use std::{
    fs, io,
    ops::Range,
    path::{Component, Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use restring_model::Span;

use crate::ScriptError;

/// A syntax tree takes several times the memory of a table or a repository of the same size.
const MAX_CODE_MIB: u64 = 8;
const MAX_DATA_MIB: u64 = 32;
pub(crate) const TABLES: [&str; 2] = ["csv", "tsv"];
pub(crate) const REPOSITORIES: [&str; 1] = ["xml"];
/// A script and its companions.
pub(crate) const MAX_FILES: usize = 256;

/// A script, or one of its companions: a library, a data table, an object repository.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// As [`Span::file`] names it: relative to the script's folder, and empty for the script itself.
    pub name: String,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Without the byte order mark.
    pub text: String,
    line_starts: Vec<usize>,
}

impl SourceFile {
    pub(crate) fn read(name: &str, path: &Path) -> Result<SourceFile, ScriptError> {
        let bytes = read_bytes(path).map_err(|error| ScriptError::in_file(path, error).of(name))?;
        SourceFile::decode(name, path, bytes)
    }

    pub(crate) fn decode(name: &str, path: &Path, bytes: Vec<u8>) -> Result<SourceFile, ScriptError> {
        let (text, _, malformed) = UTF_8.decode(&bytes);
        let text = text.into_owned();
        let file = SourceFile { name: name.into(), path: path.into(), line_starts: line_starts(&text), text, bytes };
        match file.text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
            Some(at) => {
                Err(ScriptError::at(&file, at..at, "this is not UTF-8, nor UTF-16 with a byte order mark; save it so"))
            }
            None => Ok(file),
        }
    }

    /// This file with another text, in the same encoding.
    pub fn with_text(&self, text: String) -> SourceFile {
        let (encoding, mark) = Encoding::for_bom(&self.bytes).unwrap_or((UTF_8, 0));
        let mut bytes = self.bytes[..mark].to_vec();
        match encoding {
            encoding if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            encoding if encoding == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => bytes.extend(text.bytes()),
        }
        SourceFile { name: self.name.clone(), path: self.path.clone(), line_starts: line_starts(&text), text, bytes }
    }

    pub(crate) fn span(&self, range: Range<usize>) -> Span {
        Span { file: self.name.clone(), line: self.line_of(range.start), start: range.start, end: range.end }
    }

    /// Counts from 1.
    pub(crate) fn line_of(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// A line, counted from 1, with its line end.
    pub(crate) fn whole_line(&self, line: u32) -> Option<Range<usize>> {
        let start = *self.line_starts.get((line as usize).checked_sub(1)?)?;
        Some(start..self.line_starts.get(line as usize).copied().unwrap_or(self.text.len()))
    }

    /// The line that holds an offset, without its line end.
    pub(crate) fn line_around(&self, offset: usize) -> Range<usize> {
        let line = self.whole_line(self.line_of(offset)).unwrap_or_default();
        line.start..line.start + self.text[line].trim_end_matches(['\r', '\n']).len()
    }

    pub(crate) fn indentation(&self, offset: usize) -> &str {
        let line = &self.text[self.line_around(offset)];
        &line[..line.len() - line.trim_start().len()]
    }

    /// The line end in use at an offset.
    pub(crate) fn line_end(&self, offset: usize) -> &str {
        let line = self.line_of(offset);
        let lines = [line, line - 1].into_iter().filter_map(|line| self.whole_line(line));
        let mut ends = lines.map(|line| &self.text[self.line_around(line.start).end..line.end]);
        ends.find(|end| !end.is_empty()).unwrap_or("\n")
    }

    pub(crate) fn has_extension(&self, extensions: &[&str]) -> bool {
        has_extension(&self.path, extensions)
    }
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let is_data = has_extension(path, &TABLES) || has_extension(path, &REPOSITORIES);
    let limit = if is_data { MAX_DATA_MIB } else { MAX_CODE_MIB };
    match path.metadata()? {
        // Opening a pipe would wait for ever.
        found if !found.is_file() => Err(io::Error::other("this is no regular file")),
        found if found.len() > limit << 20 => Err(io::Error::other(format!("the file is larger than {limit} MiB"))),
        _ => fs::read(path),
    }
}

/// Whether a file holds a word, even if other parts of it are no text. None if it cannot be read.
pub(crate) fn mentions(path: &Path, word: &str) -> Option<bool> {
    Some(UTF_8.decode(&read_bytes(path).ok()?).0.contains(word))
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

fn line_starts(text: &str) -> Vec<usize> {
    let ends = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    std::iter::once(0).chain(ends.map(|(at, _)| at + 1)).collect()
}

/// The file that a span lies in, if the span fits it.
pub(crate) fn file_of<'a>(files: &'a [SourceFile], span: &Span) -> Option<&'a SourceFile> {
    files.iter().find(|file| file.name == span.file && file.text.get(span.start..span.end).is_some())
}

/// The path without links, if it is there.
pub(crate) fn real(path: &Path) -> PathBuf {
    Path::new(".").join(path).canonicalize().unwrap_or_else(|_| path.into())
}

/// A file's path from a folder, as spans name it.
pub(crate) fn relative_name(folder: &Path, path: &Path) -> String {
    let (folder, path) = (real(folder), real(path));
    let shared = folder.components().zip(path.components()).take_while(|(ours, theirs)| ours == theirs).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect::<PathBuf>().to_string_lossy().into_owned()
}
