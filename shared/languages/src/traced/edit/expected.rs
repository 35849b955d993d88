//! Keeps a rename away from the values that assertions compare with.

use std::collections::HashSet;

use restring_model::{Action, Place, Span, Value, tidy};
use tree_sitter::Node;

use super::{Editor, python_steps::LOOK_UPS};
use crate::{
    SourceFile,
    editing::{TextEdit, statements},
    gherkin,
    python::{Code, Literal, bound_names, descendants},
};

impl<'a> Editor<'a> {
    pub(super) fn may_change_expectation(&self, edit: &TextEdit) -> bool {
        self.is_also_expected(&edit.span) || self.is_read_back(edit)
    }

    /// Whether a function that is handed the literal reads its new text from a widget, and so may compare the two.
    fn is_read_back(&self, edit: &TextEdit) -> bool {
        let literal = Literal::parse(&edit.text).filter(|_| self.code(&edit.span).is_some());
        let name = literal.map_or_else(|| edit.text.clone(), |literal| literal.value());
        let shows_name = |read: &Value| matches!(read, Value::Text(text) if holds_words(text, tidy(&name)));
        let mut reads = self
            .seen
            .iter()
            .filter(|seen| matches!(seen.step.action, Action::Read(_)) && seen.read.as_ref().is_some_and(shows_name));
        reads.any(|read| {
            let changes = self.proposal.iter().filter(|change| change.new_step() == Some(&read.step));
            changes.filter_map(|change| change.old_step()).any(|old| self.is_handed(&edit.span, &old.place))
        })
    }

    /// Whether a literal is an argument of a function that runs at this place: in its call, decorator or examples.
    fn is_handed(&self, literal: &Span, place: &Place) -> bool {
        let (file, range) = (self.file(literal), literal.start..literal.end);
        let mut callers = place.callers.iter().filter(|caller| caller.file == literal.file);
        let Some(code) = self.code(literal) else {
            let row = gherkin::is_cell(file, literal.start).then_some(literal.line);
            return callers.any(|step| gherkin::strings(file, step.line, row).contains(&range));
        };
        let decorated = code.around(range).find(|node| node.kind() == "decorator").and_then(|node| node.parent());
        let is_decorated = |running: &Span| {
            running.file == literal.file && decorated.is_some_and(|node| node.byte_range().contains(&running.start))
        };
        callers.any(|call| (call.start..call.end).contains(&literal.start)) || statements(place).any(is_decorated)
    }

    /// Whether a literal is kept in a variable that some assertion compares with.
    fn is_also_expected(&self, literal: &Span) -> bool {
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

fn holds_words(text: &str, words: &str) -> bool {
    text.match_indices(words).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + words.len()..].starts_with(char::is_alphanumeric)
    })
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
