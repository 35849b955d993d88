//! Runs VBScript. Each string remembers the literals that it came from, and each step goes to a host.

mod builtins;
mod control;
mod evaluate;
mod methods;
mod objects;
mod operators;
mod utilities;
mod value;

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
    time::Duration,
};

use restring_model::{Expected, Failure, FailureKind, Origin, Place, PlacedStep, Span, Step};

use self::{utilities::Sheets, value::Value};
use super::{Program, syntax::Procedure};
use crate::{Script, error::shortened};

const MAX_STEPS: usize = 100_000;
/// Each statement and value costs one, and so do this many bytes that are built, copied or scanned.
const BYTES_PER_WORK: usize = 64;
const FREE_WORK: usize = 2_000_000;
const WORK_PER_STEP: usize = 100;
const MAX_DEPTH: usize = 160;

/// What performs a script's steps.
pub trait Host {
    /// Gives what the step read, if it reads.
    fn perform(&mut self, request: Request) -> Result<Option<restring_model::Value>, Halt>;

    /// The script asks to wait.
    fn pause(&mut self, duration: Duration) -> Result<(), Halt>;
}

/// The host ends the run, and knows why.
#[derive(Clone, Copy, Debug)]
pub struct Halt;

#[derive(Clone, Debug)]
pub struct Request {
    pub step: PlacedStep,
    /// The step to perform instead, if only its widget is there: a `JavaList` is a combo box or a list.
    pub alternative: Option<Step>,
    /// For a read: the value to wait for, and for how long if the script says. Not getting it is no failure.
    pub until: Option<(Expected, Option<Duration>)>,
}

type Abort = Box<(Failure, Option<Place>)>;

/// Why the statements that follow do not run.
enum Stop {
    Halted,
    Aborted(Abort),
    /// `Exit For`, and the like.
    Exit(&'static str),
}

type Ran<T> = Result<T, Stop>;

pub(crate) fn interpret(script: &Script, program: &Program, host: &mut dyn Host) -> Result<(), Abort> {
    Interpreter::new(script, program, host).run()
}

#[derive(Default)]
struct Frame {
    file: usize,
    variables: HashMap<String, Value>,
    with: Vec<Value>,
    statement: Range<usize>,
}

pub(super) struct Interpreter<'a> {
    script: &'a Script,
    program: &'a Program,
    host: &'a mut dyn Host,
    globals: HashMap<String, Value>,
    environment: HashMap<String, Value>,
    procedures: HashMap<&'a str, (usize, &'a Procedure)>,
    frame: Frame,
    callers: Vec<Span>,
    in_procedure: bool,
    repositories: Vec<usize>,
    sheets: Sheets,
    steps: usize,
    work: usize,
    depth: usize,
    pub compared: BTreeSet<Span>,
}

impl<'a> Interpreter<'a> {
    pub fn new(script: &'a Script, program: &'a Program, host: &'a mut dyn Host) -> Interpreter<'a> {
        Interpreter {
            script,
            program,
            host,
            globals: HashMap::new(),
            environment: program.variables.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect(),
            procedures: HashMap::new(),
            frame: Frame::default(),
            callers: Vec::new(),
            in_procedure: false,
            repositories: Vec::new(),
            sheets: Sheets::default(),
            steps: 0,
            work: 0,
            depth: 0,
            compared: BTreeSet::new(),
        }
    }

    pub fn run(&mut self) -> Result<(), Abort> {
        let refuse = |message| Err(Box::new((Failure { kind: FailureKind::Script, message }, None)));
        match self.iterations() {
            Err(Stop::Aborted(abort)) => Err(abort),
            Err(Stop::Exit(block @ ("for" | "do" | "procedure"))) => refuse(format!("an `Exit` stands in no {block}")),
            _ if self.steps == 0 => refuse("the script runs no step, so it tests nothing".into()),
            _ => Ok(()),
        }
    }

    /// As UFT does, runs the script once for each row of its data table.
    fn iterations(&mut self) -> Ran<()> {
        for &file in &self.program.associated {
            self.load(file, None)?;
        }
        loop {
            match self.load(0, None) {
                Ok(()) | Err(Stop::Exit("iteration" | "action")) if self.next_iteration() => {}
                ended => return ended,
            }
        }
    }

    fn span(&self, range: Range<usize>) -> Span {
        self.script.files()[self.frame.file].span(range)
    }

    fn place(&self, origins: Vec<Origin>) -> Place {
        let statement = self.span(self.frame.statement.clone());
        let exempt = self.callers.iter().chain([&statement]).any(|span| self.script.exempts(span));
        Place { statement, origins, exempt, callers: self.callers.clone() }
    }

    fn abort(&self, kind: FailureKind, range: &Range<usize>, message: impl ToString) -> Stop {
        let place = self.place(vec![Origin { link: None, span: self.span(range.clone()) }]);
        Stop::Aborted(Box::new((Failure { kind, message: message.to_string() }, Some(place))))
    }

    fn fault(&self, range: &Range<usize>, message: impl ToString) -> Stop {
        self.abort(FailureKind::Script, range, shortened(&message.to_string()))
    }

    fn spend(&mut self, work: usize) -> Ran<()> {
        self.work += work;
        if self.work > FREE_WORK + self.steps * WORK_PER_STEP {
            return Err(self.fault(&self.frame.statement, "the script computes too much, or without end"));
        }
        Ok(())
    }

    fn spend_bytes(&mut self, bytes: usize) -> Ran<()> {
        self.spend(bytes / BYTES_PER_WORK)
    }

    fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Ran<T>) -> Ran<T> {
        self.spend(1)?;
        if self.depth == MAX_DEPTH {
            return Err(self.fault(&self.frame.statement, format!("calls and blocks nest more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    fn request(&mut self, request: Request) -> Ran<Value> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(self.fault(&self.frame.statement, format!("the script runs more than {MAX_STEPS} steps")));
        }
        let PlacedStep { step, place } = &request.step;
        self.spend_bytes(step.to_string().len() + (place.origins.len() + place.callers.len()) * size_of::<Origin>())?;
        let read = self.host.perform(request).map_err(|Halt| Stop::Halted)?;
        Ok(read.map_or(Value::Empty, Value::from))
    }
}
