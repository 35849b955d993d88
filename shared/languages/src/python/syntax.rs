//! One parsed Python file.

use std::{collections::HashMap, ops::Range};

use tree_sitter::{Node, Parser, Tree};

use super::bindings::{Binding, bindings};
use crate::{ScriptError, SourceFile};

/// Finding a node's parent takes as long as the node is deep.
const MAX_NESTING: usize = 1000;
const MAX_COMMENT_RUN: usize = 32;

#[derive(Debug)]
pub(crate) struct Code {
    tree: Tree,
    bindings: HashMap<String, Vec<Binding>>,
}

impl Code {
    pub fn parse(file: &SourceFile) -> Result<Code, ScriptError> {
        let mut parser = Parser::new();
        let failed = || ScriptError::in_file(&file.path, "the Python parser does not work");
        parser.set_language(&tree_sitter_python::LANGUAGE.into()).map_err(|_| failed())?;
        let tree = parser.parse(without_comment_runs(&file.text), None).ok_or_else(failed)?;
        let flaw = with_depths(tree.root_node()).find_map(|(node, depth)| match () {
            _ if depth > MAX_NESTING => Some((node, format!("this is nested more than {MAX_NESTING} deep"))),
            _ if node.is_error() || node.is_missing() => Some((culprit(node), "this is not valid Python".into())),
            _ => None,
        });
        match flaw.map(|(node, message)| ScriptError::at(file, node.byte_range(), message)) {
            Some(error) => Err(error),
            None => Ok(Code { bindings: bindings(&file.text, tree.root_node()), tree }),
        }
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    /// The smallest node around a range, and all above it.
    pub fn around(&self, range: Range<usize>) -> impl Iterator<Item = Node<'_>> {
        std::iter::successors(self.root().descendant_for_byte_range(range.start, range.end), Node::parent)
    }

    /// The node of this kind that has exactly this range.
    pub fn exactly(&self, range: Range<usize>, kind: &str) -> Option<Node<'_>> {
        self.around(range.clone()).take_while(|node| node.byte_range() == range).find(|node| node.kind() == kind)
    }

    /// Each value that a name or an attribute is given below a node.
    pub fn values_of<'a>(&'a self, name: &str, below: Node<'_>) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let (all, outer) = (self.bindings.get(name).into_iter().flatten(), below.byte_range());
        let inside = all.filter(move |value| outer.start <= value.range.start && value.range.end <= outer.end);
        inside.filter_map(|value| self.exactly(value.range.clone(), value.kind))
    }

    /// The statements around a range, innermost first.
    pub fn statements(&self, range: Range<usize>) -> impl Iterator<Item = Node<'_>> {
        self.around(range)
            .filter(|node| node.parent().is_some_and(|parent| matches!(parent.kind(), "block" | "module")))
    }

    /// The function that holds a range, or else the module.
    pub fn scope(&self, range: Range<usize>) -> Node<'_> {
        self.around(range).find(|node| node.kind() == "function_definition").unwrap_or(self.root())
    }
}

/// The text with a long run of comments on few lines, since the parser reads on to a run's end from each of them.
///
/// No offset moves. Whether the `#` starts a comment or stands in a string, a space before it does as well as a line end.
fn without_comment_runs(text: &str) -> Vec<u8> {
    let (mut joined, mut run) = (Vec::<u8>::with_capacity(text.len()), 0);
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with('#') {
            run += 1;
            let gap = joined.iter_mut().rev().take_while(|byte| run > MAX_COMMENT_RUN && byte.is_ascii_whitespace());
            gap.for_each(|byte| *byte = b' ');
        } else if !line.trim().is_empty() {
            run = 0;
        }
        joined.extend(line.bytes());
    }
    joined
}

/// An error can hold the sound statements before it too.
fn culprit(error: Node<'_>) -> Node<'_> {
    let is_sound =
        |node: &Node<'_>| ["_statement", "_definition", "comment"].iter().any(|end| node.kind().ends_with(end));
    error.children(&mut error.walk()).find(|node| !is_sound(node)).unwrap_or(error)
}

/// A node and all below it, in the order of the text.
pub(crate) fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    with_depths(node).map(|(node, _)| node)
}

fn with_depths(node: Node<'_>) -> impl Iterator<Item = (Node<'_>, usize)> {
    let (mut cursor, mut depth) = (node.walk(), 0);
    std::iter::once((node, 0)).chain(std::iter::from_fn(move || {
        if cursor.goto_first_child() {
            depth += 1;
        } else {
            while !cursor.goto_next_sibling() {
                cursor.goto_parent().then_some(())?;
                depth -= 1;
            }
        }
        Some((cursor.node(), depth))
    }))
}
