//! A script with its companion files, in memory: the one interface over every language.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use restring_model::{Change, Failure, Place, PlacedStep, digest};

use crate::{
    EditError, Host, ScriptError, SourceFile,
    editing::check_proposal,
    exemption::Exemptions,
    source::has_extension,
    uft::{self, Forecast, Program},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// QTP/UFT's VBScript, of which the core language is a part.
    Uft,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Option<Language> {
        has_extension(path, &["qtp", "mts", "vbs", "qfl"]).then_some(Language::Uft)
    }
}

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// What `Environment("name")` reads.
    pub variables: BTreeMap<String, String>,
    /// Function libraries that every UFT script may use without loading them.
    pub libraries: Vec<PathBuf>,
    /// Object repositories, exported as XML, that every UFT script may use without adding them.
    pub repositories: Vec<PathBuf>,
}

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Script(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    files: Vec<SourceFile>,
    exemptions: Exemptions,
    program: Program,
    forecast: OnceLock<Forecast>,
}

impl Script {
    /// Reads a script and its companions, and refuses one that is sure not to run.
    pub fn load(path: &Path, options: &LoadOptions) -> Result<Script, ScriptError> {
        Script::parse(path, options)?.runnable()
    }

    /// Reads a script and its companions, and checks their syntax alone.
    pub fn parse(path: &Path, options: &LoadOptions) -> Result<Script, ScriptError> {
        Script::starting_with(SourceFile::read("", path)?, options)
    }

    /// As [`Script::load`], for a script that is not on disk. Its companions are looked for beside `path`.
    pub fn from_bytes(path: &Path, bytes: &[u8], options: &LoadOptions) -> Result<Script, ScriptError> {
        Script::starting_with(SourceFile::decode("", path, bytes.to_vec())?, options)?.runnable()
    }

    fn starting_with(file: SourceFile, options: &LoadOptions) -> Result<Script, ScriptError> {
        let mut files = vec![file];
        let program = Program::load(&mut files, options)?;
        Ok(Script::new(files, program))
    }

    fn new(files: Vec<SourceFile>, program: Program) -> Script {
        Script(Arc::new(Contents { exemptions: Exemptions::of(&files), files, program, forecast: OnceLock::new() }))
    }

    fn runnable(self) -> Result<Script, ScriptError> {
        match &self.forecast().error {
            Some(error) => Err(error.clone()),
            None => Ok(self),
        }
    }

    /// This script with other texts in its files, which are given in the order of [`Script::files`].
    pub fn with_files(&self, files: Vec<SourceFile>) -> Result<Script, ScriptError> {
        let program = self.0.program.reread(&files)?;
        Script::new(files, program).runnable()
    }

    pub fn language(&self) -> Language {
        Language::Uft
    }

    /// The script first.
    pub fn files(&self) -> &[SourceFile] {
        &self.0.files
    }

    /// Changes with the text of any of its files.
    pub fn digest(&self) -> String {
        let parts = self.files().iter().map(|file| format!("{}\n{}\n", file.name, digest(file.text.as_bytes())));
        digest(parts.collect::<String>().as_bytes())
    }

    /// Whether a comment exempts the whole script from repair.
    pub fn is_exempt(&self) -> bool {
        self.0.exemptions.whole_script
    }

    /// The steps that it will run, if that can be known with no application.
    pub fn steps(&self) -> Option<Vec<PlacedStep>> {
        let forecast = self.forecast();
        forecast.is_certain.then(|| forecast.steps.clone())
    }

    /// Runs a UFT script, whose steps the host performs. An error is a failure outside every step.
    pub fn interpret(&self, host: &mut dyn Host) -> Result<(), Box<(Failure, Option<Place>)>> {
        uft::interpret(self, &self.0.program, host)
    }

    /// The script that a proposal asks for, with as few bytes changed as can be.
    ///
    /// The proposal's places come from a run of this very script. It may stop short of the run's end.
    pub fn edit(&self, proposal: &[Change]) -> Result<Script, EditError> {
        check_proposal(self, proposal)?;
        if proposal.iter().all(|change| matches!(change, Change::Keep(_))) {
            return Ok(self.clone());
        }
        uft::edit(self, &self.0.program, proposal)
    }

    pub(crate) fn is_library(&self) -> bool {
        self.files()[0].has_extension(&["vbs"]) && self.0.program.only_declares()
    }

    pub(crate) fn exempts(&self, span: &restring_model::Span) -> bool {
        self.is_exempt() || self.0.exemptions.cover(self.files(), span)
    }

    pub(crate) fn forecast(&self) -> &Forecast {
        self.0.forecast.get_or_init(|| Forecast::of(self, &self.0.program))
    }
}
