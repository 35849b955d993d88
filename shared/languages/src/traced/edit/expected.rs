//! Keeps a rename away from the values that assertions compare with.

use std::collections::HashSet;

use restring_model::Span;
use tree_sitter::Node;

use super::{Editor, python_steps::LOOK_UPS};
use crate::{
    SourceFile, gherkin,
    python::{Code, bound_names, descendants},
};

impl<'a> Editor<'a> {
    /// Whether a literal is also what some assertion compares with, so that editing it would change an expected value.
    pub(super) fn is_also_expected(&self, literal: &Span) -> bool {
        let (file, range) = (self.file(literal), literal.start..literal.end);
        let Some(code) = self.code(literal) else { return gherkin::is_also_a_value(file, &range) };
        let holder = code.around(range).find(|node| matches!(node.kind(), "assignment" | "for_statement" | "call"));
        let Some(target) = holder.and_then(|holder| holder.child_by_field_name("left")) else { return false };
        let expected = self.expected_names.get_or_init(|| self.names_in_assertions());
        bound_names(&file.text, target).iter().any(|name| expected.contains(name))
    }

    fn names_in_assertions(&self) -> HashSet<&'a str> {
        let mut names = HashSet::new();
        for (_, file, code) in self.suite.units(self.script.files()) {
            let asserts = |node: &Node<'_>| match node.kind() {
                "argument_list" => method_of(file, *node).starts_with("assert"),
                kind => kind == "assert_statement",
            };
            let used = descendants(code.root()).filter(asserts).flat_map(descendants);
            let compared = used.filter(|&node| node.kind() == "identifier" && !is_sought(file, code, node));
            names.extend(compared.map(|name| &file.text[name.byte_range()]));
        }
        names
    }
}

/// Whether a name is given to a look-up.
fn is_sought(file: &SourceFile, code: &Code, name: Node<'_>) -> bool {
    let arguments = code.around(name.byte_range()).find(|node| node.kind() == "argument_list");
    let method = arguments.map_or("", |arguments| method_of(file, arguments));
    LOOK_UPS.contains(&method) || method.starts_with("find") || method.ends_with("Predicate") || method == "isChild"
}

fn method_of<'a>(file: &'a SourceFile, arguments: Node<'_>) -> &'a str {
    arguments.prev_sibling().and_then(|called| file.text[called.byte_range()].rsplit('.').next()).unwrap_or_default()
}
