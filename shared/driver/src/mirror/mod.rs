//! A copy of the applications' widget trees, of which only what changed is read again.

mod accelerator;
mod even;
mod read;
mod refresh;
mod roles;
mod screen;
mod signals;

use std::{collections::HashMap, sync::Arc};

use atspi::StateSet;
pub use even::{header_rows, rows};
pub use read::{Nature, read_text};
pub use refresh::Scope;
use restring_model::{States, Widget, WidgetId};
pub use screen::Extent;

use crate::bus::{Address, Object, Peer};

#[derive(Default)]
pub struct Mirror {
    pub peers: Vec<Arc<Peer>>,
    windows: Vec<WidgetId>,
    /// Open pop-ups that no tree holds.
    strays: Vec<WidgetId>,
    ids: HashMap<Address, WidgetId>,
    /// A widget's id is its place here.
    entries: Vec<Entry>,
}

pub struct Entry {
    pub object: Object,
    pub nature: Option<Arc<Nature>>,
    pub reported: StateSet,
    /// None while it is hidden, unless a survey has read it.
    widget: Option<Arc<Widget>>,
    pub children: Vec<WidgetId>,
    /// It counts as showing, because a step is about to scroll to it.
    sought: bool,
    /// An item beyond those that are read, which a step has asked for.
    pinned: Option<WidgetId>,
    stale: bool,
}

impl Entry {
    fn is_showing(&self) -> bool {
        self.widget.as_ref().is_some_and(|widget| widget.is(States::SHOWING))
    }

    fn below(&self) -> impl DoubleEndedIterator<Item = WidgetId> {
        self.children.iter().copied().chain(self.pinned)
    }
}

impl Mirror {
    pub fn entry(&self, id: WidgetId) -> &Entry {
        &self.entries[id.0 as usize]
    }

    fn entry_mut(&mut self, id: WidgetId) -> &mut Entry {
        &mut self.entries[id.0 as usize]
    }

    pub fn id_of(&self, address: &Address) -> Option<WidgetId> {
        self.ids.get(address).copied()
    }

    /// Has the next refresh read this widget.
    pub fn doubt(&mut self, id: WidgetId) {
        self.entry_mut(id).stale = true;
    }

    /// A sheet's cell, counting from 0, if it is in the block that is read.
    pub fn cell_of_sheet(&self, table: WidgetId, row: u32, column: u32) -> Option<WidgetId> {
        let entry = self.entry(table);
        entry.nature.as_ref().filter(|nature| nature.is_sheet && column < read::SHEET_COLUMNS)?;
        entry.children.get(row as usize * read::SHEET_COLUMNS as usize + column as usize).copied()
    }

    /// Keeps one more item of a long table on the screen, from the next refresh on.
    pub fn pin(&mut self, table: WidgetId, item: Object) -> WidgetId {
        let id = self.admit(item);
        let is_child = self.entry(table).children.contains(&id);
        self.entry_mut(table).pinned = (!is_child).then_some(id);
        self.entry_mut(id).sought = true;
        self.doubt(id);
        id
    }

    /// Lets pinned items count as hidden again, if they are out of view. Returns whether there were any.
    pub fn stop_seeking(&mut self) -> bool {
        let sought = self.entries.iter_mut().filter(|entry| entry.sought);
        sought.map(|entry| (entry.sought, entry.stale) = (false, true)).count() > 0
    }

    /// Gives a table's cells the ids of those that stood in their places.
    fn admit_cells(&mut self, table: WidgetId, cells: Vec<Object>) -> Vec<WidgetId> {
        let mut places = self.entry(table).children.clone().into_iter();
        let admit = |cell: Object| {
            let Some(id) = places.next() else { return self.admit(cell) };
            self.ids.insert(cell.address.clone(), id);
            let old = std::mem::replace(&mut self.entry_mut(id).object, cell);
            if old.address != self.entry(id).object.address && self.ids.get(&old.address) == Some(&id) {
                self.ids.remove(&old.address);
            }
            id
        };
        cells.into_iter().map(admit).collect()
    }

    fn admit(&mut self, object: Object) -> WidgetId {
        *self.ids.entry(object.address.clone()).or_insert_with(|| {
            let (reported, children) = (StateSet::empty(), Vec::new());
            self.entries.push(Entry {
                object,
                nature: None,
                reported,
                widget: None,
                children,
                pinned: None,
                sought: false,
                stale: true,
            });
            WidgetId(self.entries.len() as u32 - 1)
        })
    }
}
