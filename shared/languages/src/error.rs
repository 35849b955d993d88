//! Why a script cannot be read, and why it cannot be edited.

use std::{ops::Range, path::Path};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use restring_model::Span;

use crate::SourceFile;

const MAX_MESSAGE: usize = 450;

/// A script that cannot be read. Displays the file, the line and a caret.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{shown}")]
pub struct ScriptError {
    shown: String,
    message: String,
    line: Option<u32>,
}

impl ScriptError {
    pub(crate) fn in_file(path: &Path, message: impl ToString) -> ScriptError {
        let message = message.to_string();
        ScriptError { shown: format!("{}: {message}", path.display()), message, line: None }
    }

    pub(crate) fn at(file: &SourceFile, range: Range<usize>, message: impl ToString) -> ScriptError {
        let message = shortened(&message.to_string());
        let (line, bounds) = (file.line_of(range.start), file.line_around(range.start));
        let caret = range.start.min(bounds.end) - bounds.start..range.end.min(bounds.end) - bounds.start;
        let path = file.path.display().to_string();
        let snippet = Snippet::source(&file.text[bounds])
            .line_start(line as usize)
            .path(&path)
            .annotation(AnnotationKind::Primary.span(caret));
        let shown = Renderer::plain().render(&[Level::ERROR.no_name().primary_title(&message).element(snippet)]);
        ScriptError { shown, message, line: Some(line) }.of(&file.name)
    }

    /// Results give a line of the script itself, so the place of a companion's fault goes into the cause.
    pub(crate) fn of(self, companion: &str) -> ScriptError {
        if companion.is_empty() {
            return self;
        }
        let line = self.line.map_or(String::new(), |line| format!(":{line}"));
        ScriptError { message: format!("{companion}{line}: {}", self.message), line: None, ..self }
    }

    /// The cause alone, on one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// A line of the script itself.
    pub fn line(&self) -> Option<u32> {
        self.line
    }
}

/// A message without its middle, if it quotes a long text.
pub(crate) fn shortened(message: &str) -> String {
    if message.len() <= MAX_MESSAGE {
        return message.into();
    }
    let kept = MAX_MESSAGE / 3;
    let (start, end) = (message.floor_char_boundary(kept), message.ceil_char_boundary(message.len() - kept));
    format!("{}…{}", &message[..start], &message[end..])
}

/// A proposal that cannot be written safely, so that a person must make the edit.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct EditError {
    message: String,
    line: u32,
}

impl EditError {
    pub(crate) fn new(at: &Span, reason: impl AsRef<str>) -> EditError {
        let file = if at.file.is_empty() { String::new() } else { format!(" of {}", at.file) };
        EditError { message: format!("line {}{file} {}", at.line, reason.as_ref()), line: at.line }
    }

    pub fn line(&self) -> u32 {
        self.line
    }
}

/// A fault at a range of a text whose file the caller knows.
#[derive(Clone, Debug)]
pub(crate) struct Flaw {
    pub range: Range<usize>,
    pub message: String,
}

impl Flaw {
    pub fn new(range: Range<usize>, message: impl ToString) -> Flaw {
        Flaw { range, message: message.to_string() }
    }

    pub fn in_file(self, file: &SourceFile) -> ScriptError {
        ScriptError::at(file, self.range, self.message)
    }
}
