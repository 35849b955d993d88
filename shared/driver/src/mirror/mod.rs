//! A copy of the applications' widget trees, of which only what changed is read again.

mod accelerator;
mod read;
mod refresh;
mod roles;
mod screen;

use std::{collections::HashMap, sync::Arc};

use atspi::StateSet;
pub use read::{Nature, read_text, shown_text};
pub use refresh::Scope;
use restring_model::{States, Widget, WidgetId};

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

    /// Keeps one more item of a long table on the screen, from the next refresh on.
    pub fn pin(&mut self, table: WidgetId, item: Object) -> WidgetId {
        let id = self.admit(item);
        self.entry_mut(table).pinned = Some(id);
        self.doubt(id);
        id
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
                stale: true,
            });
            WidgetId(self.entries.len() as u32 - 1)
        })
    }
}
