//! UFT's utility objects and statements: the data table, the environment, the reporter, and loading files.

use std::collections::HashMap;

use restring_model::FailureKind;

use super::{
    Halt, Interpreter, Ran, Stop,
    methods::duration,
    value::{Text, Value},
};
use crate::uft::{
    companions::loads_a_file,
    data_table::{DataTable, read_cell},
    program::Content,
    syntax::{Chain, Part},
};

const GLOBAL: &str = "global";
const UTILITY_OBJECTS: [&str; 6] =
    ["environment", "datatable", "reporter", "repositoriescollection", "systemutil", "description"];
const UTILITY_STATEMENTS: [&str; 12] = [
    "runaction",
    "parameter",
    "wait",
    "print",
    "msgbox",
    "executefile",
    "loadfunctionlibrary",
    "exittest",
    "exitrun",
    "exitaction",
    "exittestiteration",
    "exitactioniteration",
];

#[derive(Default)]
pub(super) struct Sheets {
    /// The file and the current row, from 0, of each sheet.
    open: HashMap<String, (usize, usize)>,
    /// Values that the script stored, by sheet, row and column.
    stored: HashMap<(String, usize, String), Value>,
    /// A script that moves from row to row is not run again for each.
    is_stepped: bool,
}

impl<'a> Interpreter<'a> {
    /// The value of a chain that starts with a utility, and how many parts name it.
    pub(super) fn utility(&mut self, chain: &'a Chain) -> Ran<Option<(Value, usize)>> {
        let head = &chain.parts[0];
        let is_object = UTILITY_OBJECTS.contains(&head.name.as_str());
        if !is_object && !UTILITY_STATEMENTS.contains(&head.name.as_str()) {
            return Ok(None);
        }
        let member = chain.parts.get(1).filter(|_| is_object && head.lists.is_empty());
        let (part, used) = member.map_or((head, 1), |member| (member, 2));
        if head.name == "datatable" && !loads_a_file(chain) {
            return Ok(Some((self.sheet_member(GLOBAL, part)?, used)));
        }
        if loads_a_file(chain) {
            return self.load_named(part).map(|()| Some((Value::Empty, used)));
        }
        let arguments = self.arguments(part)?;
        let value = match (head.name.as_str(), member.map_or("value", |member| &member.name), &arguments[..]) {
            ("environment" | "parameter", "value", [name]) => name.text().and_then(|name| {
                let value = self.environment.get(&name.string.to_lowercase()).cloned();
                value.ok_or_else(|| format!("the variable {:?} is not set", name.string))
            }),
            ("description", "create", []) => Ok(Value::Description(Vec::new())),
            ("reporter", "reportevent", [status, details @ ..]) => match status.number() {
                Ok(1.0) => {
                    let details: Vec<_> =
                        details.iter().filter_map(|detail| Some(detail.text().ok()?.string)).collect();
                    let message = format!("the script reports a failure: {}", details.join(": "));
                    return Err(self.abort(FailureKind::Checkpoint, &part.range, message));
                }
                status => status.map(|_| Value::Empty),
            },
            ("systemutil", "run", _)
                if self.steps == 0 || self.sheets.open.get(GLOBAL).is_some_and(|open| open.1 > 0) =>
            {
                Ok(Value::Empty)
            }
            ("systemutil", "run", _) => {
                Err("Restring starts the application before the first step, and no other".into())
            }
            ("wait", _, times @ ([_] | [_, _])) => {
                let times = times.iter().zip([1.0, 0.001]).map(|(time, unit)| duration(time, unit));
                let time = times.sum::<Result<_, _>>().map_err(|message| self.fault(&part.range, message))?;
                self.host.pause(time).map_err(|Halt| Stop::Halted)?;
                Ok(Value::Empty)
            }
            ("print" | "msgbox", ..) => Ok(Value::Empty),
            (name, ..) if name.starts_with("exitaction") => return Err(Stop::Exit("action")),
            ("exittestiteration", ..) => return Err(Stop::Exit("iteration")),
            ("exittest" | "exitrun", ..) => return Err(Stop::Exit("test")),
            _ => return Err(self.unknown(part, "method")),
        };
        value.map(|value| Some((value, used))).map_err(|message| self.fault(&part.range, message))
    }

    /// Files were found before the run, by the strings in the statement; the rest of a path is another machine's.
    fn load_named(&mut self, part: &'a Part) -> Ran<()> {
        let paths = if part.name == "loadfunctionlibrary" { usize::MAX } else { 1 };
        let is_action = part.name == "runaction";
        if let (true, [_, passes, rest @ ..]) = (is_action, part.arguments())
            && (!rest.is_empty() || self.convert(passes, Value::number).is_err())
        {
            return Err(self.fault(&part.range, "an action's parameters and ranges of rows cannot be run"));
        }
        let sheet = part.arguments().get(2).filter(|_| part.name == "importsheet");
        let sheet = sheet.map(|sheet| self.convert(sheet, sheet_name)).transpose()?;
        for path in part.arguments().iter().take(paths) {
            let named =
                path.last_string().and_then(|written| self.program.named.get(&(self.frame.file, written.into())));
            let missing =
                "no such file was found; name a library, a CSV file or a repository's XML export in a string here";
            match self.load(*named.ok_or_else(|| self.fault(&path.range, missing))?, sheet.clone()) {
                Err(Stop::Exit("action")) if is_action => {}
                loaded => loaded?,
            }
        }
        Ok(())
    }

    pub(super) fn load(&mut self, file: usize, sheet: Option<String>) -> Ran<()> {
        match self.program.contents[file] {
            Content::Code(_) => return self.run_module(file),
            Content::Repository(_) => self.repositories.extend((!self.repositories.contains(&file)).then_some(file)),
            Content::Table(_) => {
                let open = self.sheets.open.entry(sheet.unwrap_or_else(|| GLOBAL.into())).or_insert((file, 0));
                *open = (file, if open.0 == file { open.1 } else { 0 });
            }
        }
        Ok(())
    }

    /// A sheet that was not imported by itself is the one table that the script has.
    fn sheet<'s>(&self, name: &'s str) -> Result<(&'s str, usize, &'a DataTable, usize), String> {
        let name = if self.sheets.open.contains_key(name) { name } else { GLOBAL };
        match self.sheets.open.get(name).map(|&(file, row)| (file, &self.program.contents[file], row)) {
            Some((file, Content::Table(table), row)) => Ok((name, file, table, row)),
            _ => Err("the script has no data table; save one beside it as a CSV file of the same name".into()),
        }
    }

    pub(super) fn next_iteration(&mut self) -> bool {
        let Ok((name, file, table, row)) = self.sheet(GLOBAL) else { return false };
        self.sheets.open.insert(name.into(), (file, row + 1));
        !self.sheets.is_stepped && row + 1 < table.rows.len()
    }

    pub(super) fn sheet_member(&mut self, sheet: &str, part: &'a Part) -> Ran<Value> {
        let arguments = self.arguments(part)?;
        let value = match (part.name.as_str(), &arguments[..]) {
            ("datatable" | "value" | "rawvalue", [column]) => self.cell(column, sheet),
            ("datatable" | "value" | "rawvalue", [column, sheet]) => {
                sheet_name(sheet).and_then(|sheet| self.cell(column, &sheet))
            }
            ("getsheet" | "addsheet", [name]) => sheet_name(name).map(Value::Sheet),
            ("globalsheet" | "localsheet", []) => Ok(Value::Sheet(part.name.replace("sheet", ""))),
            ("getrowcount", []) => self.sheet(sheet).map(|(.., table, _)| table.rows.len().into()),
            ("getcurrentrow", []) => self.sheet(sheet).map(|(.., row)| (row + 1).into()),
            ("setcurrentrow", [row]) => row.count().and_then(|row| self.go_to_row(sheet, |_, _| row.wrapping_sub(1))),
            ("setnextrow", []) => self.go_to_row(sheet, |row, rows| (row + 1) % rows.max(1)),
            _ => return Err(self.unknown(part, "method of a data table")),
        };
        value.map_err(|message| self.fault(&part.range, message))
    }

    fn go_to_row(&mut self, sheet: &str, choose: impl Fn(usize, usize) -> usize) -> Result<Value, String> {
        let (name, file, table, row) = self.sheet(sheet)?;
        self.sheets.is_stepped |= name == GLOBAL;
        self.sheets.open.insert(name.into(), (file, choose(row, table.rows.len()).min(table.rows.len())));
        Ok(Value::Empty)
    }

    fn cell(&self, column: &Value, sheet: &str) -> Result<Value, String> {
        let (sheet, file, table, row) = self.sheet(sheet)?;
        let name = column.text()?.string;
        if let Some(stored) = self.sheets.stored.get(&(sheet.into(), row, name.to_lowercase())) {
            return Ok(stored.clone());
        }
        let file = &self.script.files()[file];
        let position = if let Value::Number(_) = column { column.count()?.checked_sub(1) } else { table.column(&name) };
        let position = position.ok_or_else(|| format!("{} has no column {name:?}", file.name))?;
        let cells = table.rows.get(row).ok_or_else(|| format!("{} has no row {}", file.name, row + 1))?;
        let cell = cells
            .get(position)
            .map(|cell| Text::literal(&read_cell(&file.text[cell.clone()]), file.span(cell.clone())));
        Ok(Value::Text(cell.unwrap_or_default()))
    }

    pub(super) fn set_cell(&mut self, column: &Value, sheet: Option<&Value>, value: Value) -> Result<(), String> {
        let sheet = sheet.map_or(Ok(GLOBAL.into()), sheet_name)?;
        let (sheet, .., row) = self.sheet(&sheet)?;
        self.sheets.stored.insert((sheet.into(), row, column.text()?.string.to_lowercase()), value);
        Ok(())
    }
}

fn sheet_name(value: &Value) -> Result<String, String> {
    let name = value.text()?.string.to_lowercase();
    Ok(if name == "1" { GLOBAL.into() } else { name })
}
