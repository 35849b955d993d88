//! A Python script or a feature, with the suite's files that it uses.

use std::path::{Path, PathBuf};

use restring_model::Span;
use tree_sitter::Node;

use crate::{
    ScriptError, SourceFile,
    python::{Code, Literal, descendants, imported_files},
    source::{MAX_FILES, has_extension, mentions, relative_name},
};

const PROJECT_SIGNS: [&str; 6] = [".git", "pyproject.toml", "setup.py", "pytest.ini", "behave.ini", "restring.toml"];
const LAUNCHERS: [&str; 3] = ["run", "Popen", "start"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runner {
    Python,
    Pytest,
    Behave,
}

#[derive(Debug)]
pub struct Suite {
    /// The folder that holds all that the script may use: its project, if it lies in one.
    pub root: PathBuf,
    /// The real path of each of the script's files.
    pub paths: Vec<PathBuf>,
    pub runner: Runner,
    /// None for a feature.
    pub(super) codes: Vec<Option<Code>>,
}

impl Suite {
    /// Parses the script, which is the only file given, and adds its companions.
    pub(crate) fn load(files: &mut Vec<SourceFile>) -> Result<Suite, ScriptError> {
        let (given, is_feature) = (files[0].path.clone(), files[0].has_extension(&["feature"]));
        let shown = given.parent().unwrap_or(Path::new(""));
        let folder = Path::new(".").join(shown).canonicalize().map_err(|error| ScriptError::in_file(&given, error))?;
        let project = folder.ancestors().find(|above| PROJECT_SIGNS.iter().any(|sign| above.join(sign).exists()));
        let steps = folder.ancestors().find(|above| is_feature && above.join("steps").is_dir());
        let package = folder.ancestors().take_while(|above| above.join("__init__.py").is_file()).last();
        let own = steps.or(package).unwrap_or(&folder);
        let outermost = [project, steps, package.and_then(Path::parent)].into_iter().flatten().min();
        let root = outermost.unwrap_or(&folder).to_owned();
        let folders: Vec<&Path> = folder.ancestors().take_while(|above| above.starts_with(&root)).collect();

        let paths = vec![folder.join(given.file_name().unwrap_or_default())];
        let mut suite = Suite { root: root.clone(), paths, runner: Runner::Behave, codes: Vec::new() };
        while let Some(file) = files.get(suite.codes.len()) {
            let (code, path) = (parse(file)?, &suite.paths[suite.codes.len()]);
            let beside: Vec<&Path> = path.parent().into_iter().chain(folders.iter().copied()).collect();
            let mut found = code.as_ref().map_or(Vec::new(), |code| imported_files(file, code, path, &beside));
            if suite.codes.is_empty() {
                suite.runner = code.as_ref().map_or(Runner::Behave, |code| runner(file, code));
                found.extend(implied(suite.runner, own, &folders));
            }
            suite.codes.push(code);
            // A suite may import the application itself, which changes with every build and is none of the test.
            let is_suites = |path: &PathBuf| {
                let drives = || path.ends_with("conftest.py") || mentions(path, "dogtail") == Some(true);
                path.starts_with(own) || path.starts_with(&root) && drives()
            };
            for path in found.into_iter().filter(is_suites) {
                if !suite.paths.contains(&path) && files.len() < MAX_FILES {
                    let name = relative_name(&folder, &path);
                    files.push(SourceFile::read(&name, &shown.join(&name))?);
                    suite.paths.push(path);
                }
            }
        }
        Ok(suite)
    }

    /// This suite with other texts in the same files.
    pub(crate) fn reread(&self, files: &[SourceFile]) -> Result<Suite, ScriptError> {
        let codes = files.iter().map(parse).collect::<Result<_, _>>()?;
        Ok(Suite { root: self.root.clone(), paths: self.paths.clone(), runner: self.runner, codes })
    }

    /// Whether the script is a GUI test, rather than a helper, a file of steps or the application.
    pub(crate) fn is_test(&self, files: &[SourceFile]) -> bool {
        let (script, Some(code)) = (&files[0], &self.codes[0]) else { return true };
        let is_implied =
            ["conftest.py", "environment.py", "__init__.py", "setup.py"].iter().any(|name| script.path.ends_with(name));
        let is_steps = self.paths[0].parent().is_some_and(|folder| folder.ends_with("steps"));
        let acts =
            |node: Node<'_>| !node.kind().contains("definition") && descendants(node).any(|node| node.kind() == "call");
        let runs = self.runner == Runner::Pytest || code.root().children(&mut code.root().walk()).any(acts);
        runs && !is_implied
            && !is_steps
            && files.iter().any(|file| file.text.contains("dogtail") || file.text.contains("qecore"))
    }

    /// The programs that the suite's own code starts by name.
    pub fn programs(&self, files: &[SourceFile]) -> Vec<String> {
        let mut programs = Vec::new();
        for (_, file, code) in self.units(files) {
            let launches = |call: &Node<'_>| {
                let function = call.child_by_field_name("function").map_or("", |name| &file.text[name.byte_range()]);
                call.kind() == "call" && LAUNCHERS.contains(&function.rsplit('.').next().unwrap_or(function))
            };
            for call in descendants(code.root()).filter(launches) {
                let first = descendants(call).find(|node| node.kind() == "string");
                let command = first
                    .and_then(|string| Literal::parse(&file.text[string.byte_range()]))
                    .map(|literal| literal.value());
                programs
                    .extend(command.as_deref().and_then(|command| command.split_whitespace().next()).map(String::from));
            }
        }
        programs
    }

    pub(super) fn units<'a>(&'a self, files: &'a [SourceFile]) -> Vec<(usize, &'a SourceFile, &'a Code)> {
        files
            .iter()
            .zip(&self.codes)
            .enumerate()
            .filter_map(|(at, (file, code))| Some((at, file, code.as_ref()?)))
            .collect()
    }

    pub(super) fn code(&self, files: &[SourceFile], span: &Span) -> Option<&Code> {
        self.codes[files.iter().position(|file| file.name == span.file)?].as_ref()
    }
}

fn parse(file: &SourceFile) -> Result<Option<Code>, ScriptError> {
    (!file.has_extension(&["feature"])).then(|| Code::parse(file)).transpose()
}

/// A file that defines tests, and has no main program, needs pytest to call them.
fn runner(file: &SourceFile, code: &Code) -> Runner {
    let defined = descendants(code.root()).filter(|node| node.kind() == "function_definition");
    let mut names = defined.filter_map(|function| Some(&file.text[function.child_by_field_name("name")?.byte_range()]));
    let is_called = |name: &str| file.text.contains(&format!("\n{name}("));
    let has_tests = names.any(|name| name.starts_with("test") && !is_called(name));
    if has_tests && !file.text.contains("__main__") { Runner::Pytest } else { Runner::Python }
}

/// The files that a runner loads unasked.
fn implied(runner: Runner, own: &Path, folders: &[&Path]) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = match runner {
        Runner::Python => Vec::new(),
        Runner::Pytest => folders.iter().map(|folder| folder.join("conftest.py")).collect(),
        Runner::Behave => {
            let steps = own.join("steps").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            steps.chain([own.join("environment.py")]).collect()
        }
    };
    paths.retain(|path| path.is_file() && has_extension(path, &["py"]));
    paths.sort();
    paths
}
