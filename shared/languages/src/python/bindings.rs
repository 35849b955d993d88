//! Where a Python file gives its names their values.

use std::{collections::HashMap, ops::Range};

use tree_sitter::Node;

use super::descendants;

/// A value, which [`super::Code::exactly`] finds again.
#[derive(Debug)]
pub(super) struct Binding {
    pub range: Range<usize>,
    pub kind: &'static str,
}

/// The values of each name or attribute, in the order of the text: by assignment, by a loop, or as a function.
pub(super) fn bindings(text: &str, root: Node<'_>) -> HashMap<String, Vec<Binding>> {
    let mut bindings: HashMap<String, Vec<Binding>> = HashMap::new();
    for node in descendants(root) {
        let bound = match node.kind() {
            "assignment" | "for_statement" | "for_in_clause" => {
                node.child_by_field_name("left").zip(node.child_by_field_name("right"))
            }
            "function_definition" => node.child_by_field_name("name").zip(Some(node)),
            _ => None,
        };
        let Some((targets, value)) = bound else { continue };
        for name in bound_names(text, targets) {
            bindings.entry(name.into()).or_default().push(Binding { range: value.byte_range(), kind: value.kind() });
        }
    }
    bindings
}

/// The names that the left side of an assignment, or a list of parameters, binds.
pub(crate) fn bound_names<'a>(text: &'a str, targets: Node<'_>) -> Vec<&'a str> {
    let (mut names, mut open) = (Vec::new(), vec![targets]);
    while let Some(node) = open.pop() {
        match node.kind() {
            "identifier" => names.push(&text[node.byte_range()]),
            "attribute" => open.extend(node.child_by_field_name("attribute")),
            "subscript" => open.extend(node.child_by_field_name("value")),
            kind if kind.ends_with("_parameter") => open.extend(node.named_child(0)),
            kind if kind.contains("pattern") || kind == "parameters" => {
                open.extend(node.named_children(&mut node.walk()))
            }
            _ => {}
        }
    }
    names
}
