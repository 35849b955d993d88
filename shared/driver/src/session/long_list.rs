//! Lists that make widgets only for the rows near their view, as GTK 4's do.
//!
//! They tell neither their length nor a row's number. With rows of one height, both follow from the scroll bar.

use restring_model::{Class, Node, Role, WidgetId};

use super::{Outcome, Session};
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

    /// Scrolls to a row, counting from 1.
    pub(super) async fn reach_row(&mut self, long: &LongList, row: u32) -> Outcome<Option<WidgetId>> {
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
