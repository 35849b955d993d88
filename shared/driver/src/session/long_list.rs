//! Lists that make widgets only for the rows near their view, as GTK 4's do.
//!
//! They tell neither their length nor a row's number. With rows of one height, both follow from the scroll bar.

use restring_model::{Class, Node, Role, Screen, WidgetId};

use super::{
    Outcome, Session,
    items::{Item, shows},
};
use crate::{bus::Object, mirror::Scope};

pub struct LongList {
    /// The widget whose children are the rows.
    list: WidgetId,
    bar: Object,
    /// From the top of one row to the top of the next.
    pitch: f64,
    rows_held: u32,
    pub rows: u32,
}

impl LongList {
    /// How far it can be scrolled with no row passing unseen.
    pub fn stride(&self) -> f64 {
        self.pitch * f64::from(self.rows_held) * 0.45
    }
}

impl Session {
    /// The list in or below this node, if it may hold fewer rows than it has.
    pub(super) fn partial_list<'a>(&self, node: Node<'a>) -> Option<Node<'a>> {
        let most = self.toolkit(node.id).most_rows?;
        let mut lists = [node].into_iter().chain(node.descendants()).filter(|list| list.class() == Class::Table);
        lists.find(|list| list.children().count() >= most as usize && list.role != Role::ListBox)
    }

    /// None for an ordinary list, and for one whose rows differ in height.
    pub(super) async fn long_list(&self, node: Node<'_>) -> Outcome<Option<LongList>> {
        let Some(list) = self.partial_list(node) else { return Ok(None) };
        let Some(pane) = list.ancestors().find(|up| up.role == Role::ScrollPane) else { return Ok(None) };
        let Some(bar) = self.scroll_bar(pane, true).await? else { return Ok(None) };
        let (height, tops) = self.row_tops(list).await?;
        let mut steps: Vec<i32> = tops.windows(2).map(|pair| pair[1].1 - pair[0].1).filter(|&step| step > 0).collect();
        steps.sort_unstable();
        let (Some(&pitch), Some((_, most))) = (steps.get(steps.len() / 2), bar.range().await) else { return Ok(None) };
        let (pitch, rows_held) = (f64::from(pitch), list.children().count() as u32);
        // Early releases let the bar's range run to the content's end, later ones to a page short of it.
        let last_page = if self.toolkit(list.id).shows_hidden_pages { 0 } else { height };
        let rows = (most + f64::from(last_page)) / pitch;
        let is_even = steps[steps.len() / 8] == steps[steps.len() - 1 - steps.len() / 8];
        Ok(is_even.then(|| LongList { list: list.id, bar, pitch, rows_held, rows: rows.round() as u32 }))
    }

    /// Scrolls to an item, since only then is there a widget for it.
    pub(super) async fn find_in_long_list(&mut self, table: Node<'_>, item: Item<'_>) -> Outcome<Option<WidgetId>> {
        let (row, column) = match item {
            Item::Showing(text) => return self.reach_text(table, text).await,
            Item::Row(row) => (row, None),
            Item::Cell(row, column) => (row, Some(column)),
        };
        let list = self.long_list(table).await?;
        let Some(list) = list.filter(|list| (1..=list.rows).contains(&row)) else { return Ok(None) };
        let row = self.reach_row(&list, row).await?;
        let Some(column) = column else { return Ok(row) };
        let cell = || self.shown.get(row?)?.children().nth(column.checked_sub(1)? as usize);
        Ok(cell().map(|cell| cell.id))
    }

    async fn reach_text(&mut self, table: Node<'_>, text: &str) -> Outcome<Option<WidgetId>> {
        let find = |screen: &Screen| Some(screen.get(table.id)?.descendants().find(|&inner| shows(inner, text))?.id);
        let list = self.long_list(table).await?;
        let pane = table.ancestors().find(|up| up.role == Role::ScrollPane);
        if let Some(pane) = pane.filter(|_| find(&self.shown).is_none()) {
            self.page_through(pane.id, |screen| find(screen).is_some()).await?;
        }
        // A row that is held but out of view has no place. It is counted from the row at the top of the view.
        if let Some(list) = list.filter(|_| find(&self.shown).is_some()) {
            let top_row = (list.bar.number().await.unwrap_or(0.0) / list.pitch) as u32 + 1;
            let top = self.reach_row(&list, top_row).await?;
            let position = |id: Option<WidgetId>| {
                let node = self.shown.get(id?)?;
                self.shown.get(list.list)?.children().position(|row| row.contains(node))
            };
            if let Some((top, wanted)) = position(top).zip(position(find(&self.shown))) {
                self.reach_row(&list, (top_row + wanted as u32).saturating_sub(top as u32).max(1)).await?;
            }
        }
        Ok(find(&self.shown))
    }

    /// Scrolls to a row, counting from 1.
    async fn reach_row(&mut self, long: &LongList, row: u32) -> Outcome<Option<WidgetId>> {
        let top = long.pitch * f64::from(row - 1);
        // After a long jump, GTK 4.8 lays its rows out only at the next move.
        for place in [top - long.pitch, top] {
            long.bar.set_number(place).await;
            self.await_frame().await?;
        }
        self.settle(Scope::Showing).await?;
        let Some(scrolled) = long.bar.number().await else { return Ok(None) };
        let (_, tops) = self.row_tops(self.require(&self.shown, long.list)?).await?;
        let is_it = |&(_, y): &(WidgetId, i32)| (f64::from(y) + scrolled - top).abs() < long.pitch / 2.0;
        Ok(tops.into_iter().find(is_it).map(|(id, _)| id))
    }

    /// The list's height, and how far below its top each row in its view begins.
    async fn row_tops(&self, list: Node<'_>) -> Outcome<(i32, Vec<(WidgetId, i32)>)> {
        let nodes: Vec<Node<'_>> = [list].into_iter().chain(list.children()).collect();
        let bounds = self.bounds(&nodes).await?;
        let view = bounds[0].unwrap_or_default();
        let placed = nodes.iter().zip(bounds).skip(1).filter_map(|(row, area)| Some((row.id, area?.y - view.y)));
        let mut tops: Vec<_> = placed.filter(|(_, top)| (-view.height..view.height).contains(top)).collect();
        tops.sort_by_key(|&(_, top)| top);
        Ok((view.height, tops))
    }
}
