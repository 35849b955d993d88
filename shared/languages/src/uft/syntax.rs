//! VBScript's syntax tree. Names are in lower case, and each node knows its bytes.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

#[derive(Debug)]
pub(super) struct Expression {
    pub kind: ExpressionKind,
    pub range: Range<usize>,
}

impl Expression {
    /// The string that it is, or that it ends with.
    pub fn last_string(&self) -> Option<&str> {
        match &self.kind {
            ExpressionKind::Text(text) => Some(text),
            ExpressionKind::Binary(_, rest) => rest.last()?.1.last_string(),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(super) enum ExpressionKind {
    Text(String),
    Number(f64),
    Chain(Chain),
    Unary(&'static str, Box<Expression>),
    /// Operators of one precedence, from left to right.
    Binary(Box<Expression>, Vec<(&'static str, Expression)>),
    /// An argument that is left out.
    Omitted,
    /// Valid, but beyond the interpreter.
    Unsupported(&'static str),
}

/// Names joined by dots, such as `Window("Shop").Button("Save").Click`.
#[derive(Debug)]
pub(super) struct Chain {
    /// It starts with a dot, and so with the object of a `With`.
    pub in_with: bool,
    pub parts: Vec<Part>,
}

#[derive(Debug)]
pub(super) struct Part {
    pub name: String,
    /// Each bracketed list that follows the name.
    pub lists: Vec<Vec<Expression>>,
    /// The name with its arguments.
    pub range: Range<usize>,
}

impl Part {
    pub fn arguments(&self) -> &[Expression] {
        self.lists.first().map_or(&[], Vec::as_slice)
    }
}

pub(super) type Block = Vec<Statement>;

#[derive(Debug)]
pub(super) struct Statement {
    pub kind: StatementKind,
    pub range: Range<usize>,
}

#[derive(Debug)]
pub(super) enum StatementKind {
    Call(Chain),
    Assign(Chain, Expression),
    /// Variables, each with an array's bounds.
    Dim(Vec<Part>),
    Const(Vec<(String, Expression)>),
    If(Vec<(Expression, Block)>, Block),
    Select(Expression, Vec<(Vec<Expression>, Block)>, Block),
    For {
        variable: String,
        from: Expression,
        to: Expression,
        step: Option<Expression>,
        body: Block,
    },
    ForEach(String, Expression, Block),
    Loop {
        before: Option<Condition>,
        body: Block,
        after: Option<Condition>,
    },
    With(Expression, Block),
    /// Leaves a `for`, a `do` or a `procedure`.
    Exit(&'static str),
    /// Does nothing when it is reached.
    Declaration,
    Unsupported(&'static str),
}

#[derive(Debug)]
pub(super) struct Condition {
    pub test: Expression,
    /// The loop goes on while the test gives this.
    pub goes_on: bool,
}

#[derive(Debug)]
pub(super) struct Procedure {
    /// Each name, and whether it is passed by reference.
    pub parameters: Vec<(String, bool)>,
    pub body: Block,
}

/// One parsed file.
#[derive(Debug, Default)]
pub(super) struct Module {
    pub body: Block,
    pub procedures: HashMap<String, Procedure>,
    pub layout: Layout,
}

/// What editing and loading need to know of a file's text.
#[derive(Debug, Default)]
pub(super) struct Layout {
    /// Where each part's chain starts, by where the part starts.
    pub chain_starts: HashMap<usize, usize>,
    /// By where each statement starts.
    pub statements: HashMap<usize, Setting>,
    /// The strings in statements that load another file.
    pub paths: BTreeSet<String>,
}

/// How a statement stands among its neighbours.
#[derive(Clone, Debug, Default)]
pub(super) struct Setting {
    pub end: usize,
    /// Where the statement that holds it starts.
    pub parent: Option<usize>,
    pub is_call: bool,
    pub is_procedure: bool,
    pub holds_statements: bool,
    pub starts_line: bool,
    pub ends_line: bool,
    /// It stands in an `If` that has no `End If`.
    pub in_short_if: bool,
}
