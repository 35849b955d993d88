//! Runs a script with no application, to learn its steps and its errors beforehand.

use std::{path::Path, time::Duration};

use restring_model::{Action, Expected, FailureKind, PlacedStep, Property, Span, Step, Value};

use super::{Halt, Host, Program, Request, interpreter::Interpreter};
use crate::{LoadOptions, Script, ScriptError, source::file_of};

/// A loop that waits for the application never ends on guessed answers.
const MAX_GUESSES: usize = 200;

#[derive(Debug, Default)]
pub(crate) struct Forecast {
    /// Where the script asks the application, these follow from a guess that all is well.
    pub steps: Vec<PlacedStep>,
    pub is_certain: bool,
    /// An error that no application can avert.
    pub error: Option<ScriptError>,
    /// The literals that the script compares with something.
    pub compared: Vec<Span>,
}

#[derive(Default)]
struct Guesser {
    steps: Vec<PlacedStep>,
    guesses: usize,
    is_ambiguous: bool,
}

impl Host for Guesser {
    fn perform(&mut self, request: Request) -> Result<Option<Value>, Halt> {
        let guess = match (&request.step.step.action, request.until) {
            (_, Some((Expected::Value(awaited), _))) => Some(awaited),
            (Action::Read(Property::Size), _) => Some(Value::Number(1.0)),
            (Action::Read(_), _) => Some(Value::Text(String::new())),
            _ => None,
        };
        self.guesses += usize::from(guess.is_some());
        self.is_ambiguous |= request.alternative.is_some();
        self.steps.push(request.step);
        if self.guesses > MAX_GUESSES { Err(Halt) } else { Ok(guess) }
    }

    fn pause(&mut self, _: Duration) -> Result<(), Halt> {
        Ok(())
    }
}

impl Forecast {
    pub fn of(script: &Script, program: &Program) -> Forecast {
        let mut guesser = Guesser::default();
        let mut interpreter = Interpreter::new(script, program, &mut guesser);
        let abort = interpreter.run().err().filter(|abort| abort.0.kind == FailureKind::Script);
        let compared = interpreter.compared.into_iter().collect();
        let error = abort.filter(|_| guesser.guesses == 0).map(|abort| {
            let (failure, at) = (
                abort.0,
                abort.1.map(|place| place.origins.first().map_or(place.statement, |origin| origin.span.clone())),
            );
            match at.and_then(|at| Some((file_of(script.files(), &at)?, at))) {
                Some((file, at)) => ScriptError::at(file, at.start..at.end, failure),
                None => ScriptError::in_file(&script.files()[0].path, failure),
            }
        });
        Forecast { is_certain: guesser.guesses == 0 && !guesser.is_ambiguous, steps: guesser.steps, error, compared }
    }
}

/// Reads one statement of the core language.
pub fn parse_step(statement: &str) -> Result<Step, ScriptError> {
    let path = Path::new("<step>");
    let script = Script::from_bytes(path, statement.as_bytes(), &LoadOptions::default())?;
    match &script.forecast().steps[..] {
        [only] => Ok(only.step.clone()),
        steps => Err(ScriptError::in_file(path, format!("expected one step, not {}", steps.len()))),
    }
}
