//! The literals that an expression's value may come from. A run tells which of them it did.

use std::collections::{HashSet, VecDeque};

use tree_sitter::Node;

use super::{Code, bound_names, descendants};
use crate::SourceFile;

/// From a name to its assignment is one hop.
const MAX_HOPS: usize = 3;

/// A file by its position, with its text and its syntax.
pub(crate) type Unit<'a> = (usize, &'a SourceFile, &'a Code);

/// The strings in an expression, then those of the variables, constants, loops and parameters that it names.
pub(crate) fn strings_in<'a>(unit: Unit<'a>, expression: Node<'a>, all: &[Unit<'a>]) -> Vec<(usize, Node<'a>)> {
    let (mut strings, mut seen) = (Vec::new(), HashSet::new());
    let mut queue = VecDeque::from([(unit, expression, 0)]);
    while let Some((unit, expression, hops)) = queue.pop_front() {
        if !seen.insert((unit.0, expression.id())) {
            continue;
        }
        for node in descendants(expression) {
            match node.kind() {
                "string" => strings.push((unit.0, node)),
                "identifier" if hops < MAX_HOPS => {
                    queue.extend(definitions(unit, node, all).into_iter().map(|(unit, value)| (unit, value, hops + 1)));
                }
                _ => {}
            }
        }
    }
    strings
}

/// What a name is given in its function; else in its file; else in any file, since it may be imported.
fn definitions<'a>(unit: Unit<'a>, identifier: Node<'a>, all: &[Unit<'a>]) -> Vec<(Unit<'a>, Node<'a>)> {
    let (_, file, code) = unit;
    let name = &file.text[identifier.byte_range()];
    let is_field =
        |field: &str| identifier.parent().and_then(|parent| parent.child_by_field_name(field)) == Some(identifier);
    let is_member = is_field("attribute");
    if is_field("name") || is_field("object") || is_field("function") {
        return Vec::new();
    }
    let scope = code.scope(identifier.byte_range());
    let parameters = scope.child_by_field_name("parameters").filter(|_| !is_member);
    if let Some(parameters) = parameters.filter(|&list| bound_names(&file.text, list).contains(&name)) {
        let decorators = std::iter::successors(scope.prev_named_sibling(), Node::prev_named_sibling);
        let decorators = decorators
            .take_while(|node| node.kind() == "decorator" && file.text[node.byte_range()].contains("parametrize"));
        return decorators.chain([parameters]).map(|node| (unit, node)).collect();
    }
    let within = |unit: Unit<'a>, root: Node<'a>| -> Vec<_> {
        let is_visible = |value: &Node<'_>| is_member || [root, *value].contains(&unit.2.scope(value.byte_range()));
        unit.2.values_of(name, root).filter(is_visible).map(|value| (unit, value)).collect()
    };
    let nearest = [scope, code.root()].into_iter().map(|root| within(unit, root)).find(|found| !found.is_empty());
    nearest.unwrap_or_else(|| all.iter().flat_map(|&other| within(other, other.2.root())).collect())
}
