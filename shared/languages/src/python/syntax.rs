//! One parsed Python file.

use std::ops::Range;

use tree_sitter::{Node, Parser, Tree};

use crate::{ScriptError, SourceFile};

#[derive(Debug)]
pub(crate) struct Code {
    tree: Tree,
}

impl Code {
    pub fn parse(file: &SourceFile) -> Result<Code, ScriptError> {
        let mut parser = Parser::new();
        let failed = || ScriptError::in_file(&file.path, "the Python parser does not work");
        parser.set_language(&tree_sitter_python::LANGUAGE.into()).map_err(|_| failed())?;
        let tree = parser.parse(&file.text, None).ok_or_else(failed)?;
        let root = tree.root_node();
        match root.has_error().then(|| descendants(root).find(|node| node.is_error() || node.is_missing())).flatten() {
            Some(wrong) => Err(ScriptError::at(file, wrong.byte_range(), "this is not valid Python")),
            None => Ok(Code { tree }),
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

/// A node and all below it, in the order of the text.
pub(crate) fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = node.walk();
    std::iter::once(node).chain(std::iter::from_fn(move || {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                cursor.goto_parent().then_some(())?;
            }
        }
        Some(cursor.node())
    }))
}
