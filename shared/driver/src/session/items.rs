//! The rows and cells of tables, lists and trees, however long.

use futures_util::future::join_all;
use restring_model::{Class, FailureKind, Node, Role, States, WidgetId, tidy};

use super::{Outcome, Session, not_yet, title};
use crate::{
    bus::Object,
    mirror::{Scope, header_rows, read_text, rows},
    x11::{Button, parse_chords},
};

/// How many cells are asked for at once in a search.
const BATCH: u32 = 256;

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Showing(&'a str),
    /// Rows and columns count from 1.
    Row(u32),
    Cell(u32, u32),
}

impl Session {
    pub(super) async fn select_item(&mut self, table: WidgetId, item: Item<'_>) -> Outcome {
        let id = self.find_item(table, item).await?;
        self.click(id, Button::Left).await?;
        let selects = self.mirror.entry(id).reported.contains(atspi::State::Selectable);
        if selects {
            self.confirm(id, |node| in_row(node, States::SELECTED) || in_row(node, States::FOCUSED)).await
        } else {
            Ok(())
        }
    }

    pub(super) async fn unfold(&mut self, table: WidgetId, text: &str, expand: bool) -> Outcome {
        let id = self.find_item(table, Item::Showing(text)).await?;
        if in_row(self.require(&self.shown, id)?, States::EXPANDED) == expand {
            return Ok(());
        }
        self.click(id, Button::Left).await?;
        let key = self.toolkit(id).tree_keys[usize::from(!expand)];
        self.strike(&parse_chords(key).unwrap_or_default()).await?;
        self.mirror.doubt(table);
        self.settle(Scope::Changed).await?;
        self.confirm(id, |node| in_row(node, States::EXPANDED) == expand).await
    }

    pub(super) async fn size(&self, table: Node<'_>) -> Outcome<Option<u32>> {
        if self.partial_list(table).is_some() {
            return Ok(self.long_list(table).await?.map(|list| list.rows));
        }
        Ok(Some(self.row_count(table)))
    }

    fn row_count(&self, table: Node<'_>) -> u32 {
        table.rows.unwrap_or_else(|| self.mirror.entry(table.id).children.len() as u32)
    }

    pub(super) async fn cell_text(&mut self, table: WidgetId, row: u32, column: u32) -> Outcome<Option<String>> {
        let id = self.find_item(table, Item::Cell(row, column)).await?;
        self.refresh(Scope::Showing).await?;
        let cell = self.require(&self.shown, id)?;
        match [cell].into_iter().chain(cell.descendants()).find(|part| !part.name.is_empty()) {
            Some(part) => Ok(Some(part.name.clone())),
            None => Ok(read_text(&self.object(id), &self.nature(id), "").await),
        }
    }

    /// Puts the item on the screen, even if it lies beyond the cells that are ordinarily read.
    pub(super) async fn find_item(&mut self, table: WidgetId, item: Item<'_>) -> Outcome<WidgetId> {
        let screen = self.shown.clone();
        let node = self.require(&screen, table)?;
        let (object, has_cells) = (self.object(table), self.nature(table).has_cells);
        let skipped = header_rows(node);
        let listed = rows(node).filter(|_| !has_cells);
        let row_object = async |row: u32| match &listed {
            Some(rows) => rows.get(row as usize - 1).map(|row| self.object(row.id)),
            None => object.child(row - 1).await,
        };
        let in_block = match item {
            Item::Row(row @ 1..) => self.mirror.cell_of_sheet(table, row - 1, 0),
            Item::Cell(row @ 1.., column @ 1..) => self.mirror.cell_of_sheet(table, row - 1, column - 1),
            _ => None,
        };
        if let Some(id) = in_block.filter(|&id| screen.get(id).is_some()) {
            return Ok(id);
        }
        let found = match item {
            _ if self.partial_list(node).is_some() => {
                self.find_in_long_list(node, item).await?.map(|id| self.object(id))
            }
            Item::Showing(text) => match node.descendants().find(|&inner| shows(inner, text)) {
                Some(inner) => return Ok(inner.id),
                None if node.is(States::CUT) || has_cells => self.search(node, text).await,
                None => None,
            },
            Item::Row(row) | Item::Cell(row, _) if !(1..=self.row_count(node)).contains(&row) => None,
            Item::Row(row) if has_cells => object.cell(skipped + row - 1, 0).await,
            Item::Row(row) => row_object(row).await,
            Item::Cell(_, 0) => None,
            Item::Cell(row, column) if has_cells => match object.column_count().await {
                Some(columns) if column <= columns => object.cell(skipped + row - 1, column - 1).await,
                _ => None,
            },
            Item::Cell(row, column) => match row_object(row).await {
                Some(row) => row.child(column - 1).await,
                None => None,
            },
        };
        let Some(found) = found else {
            let what = match item {
                Item::Showing(text) => format!("item {text:?}{}", instead(node)),
                Item::Row(row) => format!("row {row}"),
                Item::Cell(row, column) => format!("cell {row}, {column}"),
            };
            return not_yet(FailureKind::NoSuchItem, format!("{} has no {what}", title(node)));
        };
        if let Some(id) = self.mirror.id_of(&found.address).filter(|&id| self.shown.get(id).is_some()) {
            return Ok(id);
        }
        let id = self.mirror.pin(table, found);
        self.refresh(Scope::Doubted).await?;
        Ok(id)
    }

    /// Column by column, since a row is mostly known by its first.
    async fn search(&self, table: Node<'_>, text: &str) -> Option<Object> {
        let (object, has_cells) = (&self.object(table.id), self.nature(table.id).has_cells);
        let columns = if has_cells { object.column_count().await? } else { 1 };
        let rows = self.row_count(table) + header_rows(table);
        for (column, first) in
            (0..columns).flat_map(|column| (0..rows).step_by(BATCH as usize).map(move |first| (column, first)))
        {
            let batch = (first..rows.min(first.saturating_add(BATCH))).map(|row| async move {
                let cell = if has_cells { object.cell(row, column).await? } else { object.child(row).await? };
                holds_text(&cell, text).await.then_some(cell)
            });
            let found = join_all(batch).await.into_iter().flatten().next();
            if found.is_some() || self.wait.started.elapsed() > self.wait.patience.hang() * 3 {
                return found;
            }
        }
        None
    }
}

async fn holds_text(cell: &Object, text: &str) -> bool {
    match cell.name().await {
        Some(name) if name.is_empty() => {
            let parts = cell.children().await.unwrap_or_default();
            join_all(parts.iter().map(Object::name)).await.iter().flatten().any(|name| tidy(name) == tidy(text))
        }
        name => name.is_some_and(|name| tidy(&name) == tidy(text)),
    }
}

/// For the message about an item that is not there.
pub fn instead(list: Node<'_>) -> String {
    list.sample_of_items().map_or(String::new(), |items| format!("; it shows {items}"))
}

pub fn shows(node: Node<'_>, text: &str) -> bool {
    node.is_choice() && tidy(&node.name) == tidy(text)
}

/// Whether a state is on an item, on a part of it, or on the row that holds it.
pub fn in_row(item: Node<'_>, state: States) -> bool {
    let holders = item
        .ancestors()
        .take_while(|up| !matches!(up.class(), Class::Table | Class::ComboBox | Class::Menu) && !up.role.is_dialog());
    let parts = item.descendants().take_while(|part| part.role != Role::TreeItem);
    [item].into_iter().chain(holders.take(4)).chain(parts).any(|node| node.is(state))
}
