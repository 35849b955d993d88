//! A script with its companion files, in memory: the one interface over every language.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use restring_model::{Change, Failure, FailureKind, Place, PlacedStep, Record, Span, digest};

use crate::{
    EditError, Host, ScriptError, SourceFile,
    editing::check_proposal,
    exemption::Exemptions,
    source::has_extension,
    traced::{self, Call, Frame, LinkSource, Suite},
    uft::{self, Forecast, Program},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    /// QTP/UFT's VBScript, of which the core language is a part.
    Uft,
    /// Python with dogtail.
    Python,
    /// behave's Gherkin.
    Feature,
}

impl Language {
    pub fn of(path: &Path) -> Option<Language> {
        let known: [(&[&str], _); 3] = [
            (&["qtp", "mts", "vbs", "qfl"], Language::Uft),
            (&["py"], Language::Python),
            (&["feature"], Language::Feature),
        ];
        known.into_iter().find(|(extensions, _)| has_extension(path, extensions)).map(|(_, language)| language)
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
    body: Body,
    forecast: OnceLock<Forecast>,
}

#[derive(Debug)]
enum Body {
    Interpreted(Program),
    Traced(Suite),
}

impl Script {
    /// Reads a script and its companions, and refuses one that is sure not to run.
    pub fn load(path: &Path, options: &LoadOptions) -> Result<Script, ScriptError> {
        Script::parse(path, options)?.runnable()
    }

    /// Reads a script and its companions, and checks their syntax alone.
    pub(crate) fn parse(path: &Path, options: &LoadOptions) -> Result<Script, ScriptError> {
        Script::starting_with(SourceFile::read("", path)?, options)
    }

    /// As [`Script::load`], for a script that is not on disk. Its companions are looked for beside `path`.
    pub fn from_bytes(path: &Path, bytes: &[u8], options: &LoadOptions) -> Result<Script, ScriptError> {
        Script::starting_with(SourceFile::decode("", path, bytes.to_vec())?, options)?.runnable()
    }

    fn starting_with(file: SourceFile, options: &LoadOptions) -> Result<Script, ScriptError> {
        let mut files = vec![file];
        let body = match Language::of(&files[0].path) {
            None | Some(Language::Uft) => Body::Interpreted(Program::load(&mut files, options)?),
            Some(Language::Python | Language::Feature) => Body::Traced(Suite::load(&mut files)?),
        };
        Ok(Script::new(files, body))
    }

    fn new(files: Vec<SourceFile>, body: Body) -> Script {
        Script(Arc::new(Contents { exemptions: Exemptions::of(&files), files, body, forecast: OnceLock::new() }))
    }

    fn runnable(self) -> Result<Script, ScriptError> {
        match &self.forecast().error {
            Some(error) => Err(error.clone()),
            None => Ok(self),
        }
    }

    /// This script with other texts in its files, which are given in the order of [`Script::files`].
    pub fn with_files(&self, files: Vec<SourceFile>) -> Result<Script, ScriptError> {
        let body = match &self.0.body {
            Body::Interpreted(program) => Body::Interpreted(program.reread(&files)?),
            Body::Traced(suite) => Body::Traced(suite.reread(&files)?),
        };
        Script::new(files, body).runnable()
    }

    /// What it takes to run a Python script or a feature. None for a script that [`Script::interpret`] runs.
    pub fn suite(&self) -> Option<&Suite> {
        if let Body::Traced(suite) = &self.0.body { Some(suite) } else { None }
    }

    /// Where a step of a traced run stands: the frames of its action, the call that was given the action's text,
    /// and what was done for each link. None if the script's own files had no part in it.
    pub fn place(&self, action: &[Frame], argument: &Call<'_>, links: &[LinkSource<'_>]) -> Option<Place> {
        traced::place(self, self.suite()?, action, argument, links)
    }

    /// The text that a step of a traced run was given, if a literal holds it.
    pub fn argument(&self, place: &Place) -> Option<String> {
        traced::argument(self.files(), self.suite()?, place)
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
        match &self.0.body {
            Body::Interpreted(program) => uft::interpret(self, program, host),
            Body::Traced(_) => Err(Box::new((
                Failure { kind: FailureKind::Script, message: "only Python can run this script".into() },
                None,
            ))),
        }
    }

    /// The script that a proposal asks for, with as few bytes changed as can be.
    ///
    /// The proposal's places come from a run of this very script. It may stop short of the run's end.
    pub fn edit(&self, proposal: &[Change]) -> Result<Script, EditError> {
        self.edit_seen(proposal, &[])
    }

    /// As [`Script::edit`], with records of the new steps. Python and features name a widget by its role, which a
    /// step does not hold. A Python script may change even if every step is kept, since a look-up minds padding and roles.
    pub fn edit_seen(&self, proposal: &[Change], seen: &[Record]) -> Result<Script, EditError> {
        check_proposal(self, proposal)?;
        let keeps_all = proposal.iter().all(|change| matches!(change, Change::Keep(_)));
        match &self.0.body {
            Body::Interpreted(_) if keeps_all => Ok(self.clone()),
            Body::Interpreted(program) => uft::edit(self, program, proposal),
            Body::Traced(suite) => traced::edit(self, suite, proposal, seen),
        }
    }

    pub(crate) fn is_library(&self) -> bool {
        match &self.0.body {
            Body::Interpreted(program) => self.files()[0].has_extension(&["vbs"]) && program.only_declares(),
            Body::Traced(suite) => !suite.is_test(self.files()),
        }
    }

    pub(crate) fn exempts(&self, span: &Span) -> bool {
        self.is_exempt() || self.0.exemptions.cover(self.files(), span)
    }

    pub(crate) fn forecast(&self) -> &Forecast {
        self.0.forecast.get_or_init(|| match &self.0.body {
            Body::Interpreted(program) => Forecast::of(self, program),
            Body::Traced(_) => Forecast::default(),
        })
    }
}
