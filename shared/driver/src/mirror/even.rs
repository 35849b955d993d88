//! Evening out what a widget leaves to its neighbours to tell.

use std::{borrow::Cow, sync::Arc};

use restring_model::{Class, Node, Role, Screen, States, Widget, WidgetId};

use super::Entry;

pub fn even_out<'a>(screen: &Screen, entry: impl Fn(WidgetId) -> &'a Entry) -> Screen {
    let evened = |node: Node<'_>| {
        let entry = entry(node.id);
        let mut widget: Cow<'_, Widget> = Cow::Borrowed(node.widget());
        (entry.object.peer.toolkit().widget)(node, &mut widget);
        if node.role == Role::SpinButton
            && let Some(field) = node.descendants().find(|inner| inner.role.class() == Class::Field)
        {
            widget.to_mut().value.clone_from(&field.value);
        }
        if let Some(count) = node.rows {
            let has_cells = entry.nature.as_ref().is_some_and(|nature| nature.has_cells);
            let count = match rows(node) {
                Some(rows) if !has_cells => rows.len() as u32,
                _ => count.saturating_sub(header_rows(node)),
            };
            widget.to_mut().rows = Some(count);
        }
        match widget {
            Cow::Owned(widget) if widget != **node.widget() => Arc::new(widget),
            _ => node.widget().clone(),
        }
    };
    screen.nodes().map(|node| (node.depth(), evened(node))).collect()
}

/// The rows of a table that does not have them for its children: a tree's at every level, or an inner list's.
pub fn rows(table: Node<'_>) -> Option<Vec<Node<'_>>> {
    if table.role == Role::Tree && !table.is(States::CUT) {
        let is_row = |node: &Node<'_>| node.role == Role::TreeItem || node.role == Role::Label && is_all_labels(table);
        return Some(table.descendants().filter(is_row).filter(|row| row.is(States::SHOWING)).collect());
    }
    let list = table.children().find(|child| child.role == Role::List).filter(|_| table.role != Role::List)?;
    Some(list.children().collect())
}

/// Swing's trees are made of labels.
fn is_all_labels(tree: Node<'_>) -> bool {
    tree.children().next().is_some_and(|first| first.role == Role::Label)
}

/// How many of a table's rows hold its headings.
pub fn header_rows(table: Node<'_>) -> u32 {
    let is_heading = |row: &Node<'_>| {
        row.role == Role::TableRow && row.children().next().is_some_and(|cell| cell.role == Role::ColumnHeader)
    };
    table.children().take_while(is_heading).count() as u32
}
