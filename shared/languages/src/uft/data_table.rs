//! A data table, as a spreadsheet saves it in a CSV file.

use std::{collections::HashMap, ops::Range};

use csv::{ReaderBuilder, StringRecord};

use crate::error::Flaw;

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];

#[derive(Debug, Default)]
pub(super) struct DataTable {
    /// Each column's position, by its name in lower case.
    columns: HashMap<String, usize>,
    /// Where each cell stands, with its quotes.
    pub rows: Vec<Vec<Range<usize>>>,
}

impl DataTable {
    pub fn parse(text: &str) -> Result<DataTable, Flaw> {
        let (separator, start) = dialect(text);
        let mut reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(&text.as_bytes()[start..]);
        let (mut table, mut width) = (DataTable::default(), 0);
        for record in reader.records() {
            let record = record.map_err(|error| Flaw::new(0..0, error))?;
            let row = cells(text, start + record.position().map_or(0, |position| position.byte() as usize), &record)?;
            let mut filled = record.iter().map(str::trim).enumerate().filter(|(_, cell)| !cell.is_empty()).peekable();
            if filled.peek().is_none() {
                continue;
            }
            if width == 0 {
                width = row.len();
                let repeated = filled.find(|&(at, name)| table.columns.insert(name.to_lowercase(), at).is_some());
                if let Some((at, _)) = repeated {
                    return Err(Flaw::new(row[at].clone(), "two columns have this name"));
                }
            } else if let Some((at, _)) = filled.find(|&(at, _)| at >= width) {
                return Err(Flaw::new(row[at].clone(), "this cell is beyond the last column"));
            } else {
                table.rows.push(row);
            }
        }
        Ok(table)
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.get(&name.trim().to_lowercase()).copied()
    }
}

/// The separator, which the header shows or Excel's `sep=` line declares, and where the table starts.
fn dialect(text: &str) -> (u8, usize) {
    if let [b's', b'e', b'p', b'=', declared, b'\r' | b'\n', ..] = text.as_bytes() {
        return (*declared, "sep=;".len());
    }
    let header = text.trim_start_matches(['\r', '\n', ' ']).split(['\r', '\n']).next().unwrap_or_default();
    let mut unquoted = header.split('"').step_by(2).flat_map(str::bytes);
    (unquoted.find(|byte| SEPARATORS.contains(byte)).unwrap_or(b','), 0)
}

/// The reader tells where a record starts, and each field's text tells how long it is.
fn cells(text: &str, start: usize, record: &StringRecord) -> Result<Vec<Range<usize>>, Flaw> {
    let mut start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
    let cells = record.iter().map(|field| {
        let rest = text.get(start..).unwrap_or_default();
        let written = if rest.starts_with('"') { in_quotes(field) } else { field.into() };
        if !rest.starts_with(&written) {
            return Err(Flaw::new(start..start, "this cell's quotes do not enclose it"));
        }
        let range = start..start + written.len();
        start = range.end + 1;
        Ok(range)
    });
    cells.collect()
}

fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// The text of a cell as it stands in the file.
pub(super) fn read_cell(written: &str) -> String {
    let quoted = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.map_or_else(|| written.into(), |inside| inside.replace("\"\"", "\""))
}

/// A cell to stand in place of another, in quotes if that one was or this one must be.
pub(super) fn write_cell(text: &str, old: &str) -> String {
    let is_special = |byte: u8| SEPARATORS.contains(&byte) || b"\"\r\n".contains(&byte);
    if old.starts_with('"') || text.is_empty() || text.bytes().any(is_special) { in_quotes(text) } else { text.into() }
}
