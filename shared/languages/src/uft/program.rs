//! A UFT script with its libraries, data tables and repositories, parsed.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::{
    companions::{action, locate},
    data_table::DataTable,
    parser::parse,
    repository::Repository,
    syntax::{Module, StatementKind},
};
use crate::{
    LoadOptions, ScriptError, SourceFile,
    source::{MAX_FILES, REPOSITORIES, TABLES, has_extension, mentions, relative_name},
};

const CODE: [&str; 5] = ["vbs", "qfl", "mts", "qtp", "txt"];

#[derive(Debug)]
pub(super) enum Content {
    Code(Module),
    Table(DataTable),
    Repository(Repository),
}

impl Content {
    fn parse(file: &SourceFile) -> Result<Content, ScriptError> {
        let content = match file {
            _ if file.name.is_empty() => parse(&file.text).map(Content::Code),
            _ if file.has_extension(&TABLES) => DataTable::parse(&file.text).map(Content::Table),
            _ if file.has_extension(&REPOSITORIES) => Repository::parse(&file.text).map(Content::Repository),
            _ => parse(&file.text).map(Content::Code),
        };
        content.map_err(|flaw| flaw.in_file(file))
    }
}

/// Files are known by their positions among the script's.
#[derive(Debug)]
pub(crate) struct Program {
    pub(super) contents: Vec<Content>,
    /// The files that need no statement to load them.
    pub(super) associated: Vec<usize>,
    /// The file that each path in a loading statement names, by the file that it stands in.
    pub(super) named: HashMap<(usize, String), usize>,
    pub(super) variables: HashMap<String, String>,
}

impl Program {
    /// Parses the script, which is the only file given, and adds its companions.
    pub fn load(files: &mut Vec<SourceFile>, options: &LoadOptions) -> Result<Program, ScriptError> {
        let variables = options.variables.iter().map(|(name, value)| (name.to_lowercase(), value.clone())).collect();
        let mut program = Program { contents: Vec::new(), associated: Vec::new(), named: HashMap::new(), variables };
        for path in options.repositories.iter().chain(&options.libraries).cloned().chain(beside(&files[0])) {
            program.associated.push(add(files, &path)?);
        }
        program.associated.retain(|&file| file != 0);
        while let Some(file) = files.get(program.contents.len()) {
            let content = Content::parse(file)?;
            if let Content::Code(module) = &content {
                let folders = [folder_of(&files[0]), folder_of(file)];
                for written in &module.layout.paths {
                    let path = folders.iter().find_map(|folder| readable(folder, written));
                    if let Some(path) = path.or_else(|| action(&folders[1], written)) {
                        let named = add(files, &path)?;
                        program.named.insert((program.contents.len(), written.clone()), named);
                        for path in beside(&files[named]).filter(|_| has_extension(&path, &["mts"])) {
                            program.associated.push(add(files, &path)?);
                        }
                    }
                }
            }
            program.contents.push(content);
        }
        Ok(program)
    }

    /// This program with other texts in the same files.
    pub fn reread(&self, files: &[SourceFile]) -> Result<Program, ScriptError> {
        Ok(Program {
            contents: files.iter().map(Content::parse).collect::<Result<_, _>>()?,
            associated: self.associated.clone(),
            named: self.named.clone(),
            variables: self.variables.clone(),
        })
    }

    pub(super) fn module(&self, file: usize) -> Option<&Module> {
        if let Content::Code(module) = self.contents.get(file)? { Some(module) } else { None }
    }

    /// Whether the script defines procedures or constants, and calls nothing.
    pub fn only_declares(&self) -> bool {
        use StatementKind::*;
        let body = self.module(0).map_or(&[][..], |module| &module.body);
        !body.is_empty() && body.iter().all(|line| matches!(line.kind, Dim(_) | Const(_) | Assign(..) | Declaration))
    }
}

fn folder_of(file: &SourceFile) -> PathBuf {
    file.path.parent().unwrap_or(Path::new("")).into()
}

/// The file that a path names. For one of UFT's binary files, that is the export beside it.
fn readable(folder: &Path, written: &str) -> Option<PathBuf> {
    let path = Path::new(written);
    let export = match path {
        _ if has_extension(path, &["xls", "xlsx"]) => path.with_extension("csv"),
        _ if has_extension(path, &["tsr", "bdb"]) => path.with_extension("xml"),
        _ => path.into(),
    };
    let is_known = [&CODE[..], &TABLES, &REPOSITORIES].iter().any(|known| has_extension(&export, known));
    locate(folder, export.to_str().filter(|_| is_known)?)
}

/// The repository and the data table that belong to a script by their names, as in a folder that UFT saved.
fn beside(script: &SourceFile) -> impl Iterator<Item = PathBuf> + use<> {
    let (folder, stem) = (folder_of(script), script.path.file_stem().unwrap_or_default().to_string_lossy());
    let first = |names: &[&str]| names.iter().find_map(|name| locate(&folder, name));
    let is_repository = |path: &PathBuf| mentions(path, "ObjectRepository") != Some(false);
    let repository =
        first(&[&format!("{stem}.xml")]).filter(is_repository).or_else(|| first(&["ObjectRepository.xml"]));
    let tables = [&format!("{stem}.csv"), "Default.csv", "../Default.csv"];
    let table = script.text.to_lowercase().contains("datatable").then(|| first(&tables)).flatten();
    repository.into_iter().chain(table)
}

fn add(files: &mut Vec<SourceFile>, path: &Path) -> Result<usize, ScriptError> {
    let folder = folder_of(&files[0]);
    let name = relative_name(&folder, path);
    if name == relative_name(&folder, &files[0].path) {
        return Ok(0);
    }
    if let Some(known) = files.iter().position(|file| file.name == name) {
        return Ok(known);
    }
    if files.len() == MAX_FILES {
        return Err(ScriptError::in_file(&files[0].path, format!("the script loads more than {MAX_FILES} files")));
    }
    files.push(SourceFile::read(&name, path)?);
    Ok(files.len() - 1)
}
