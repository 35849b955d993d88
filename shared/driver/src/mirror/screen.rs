//! The mirror as plain data.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use restring_model::{Class, Role, Screen, States, Widget, WidgetId};

use super::{Mirror, even::even_out};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Showing,
    /// All that has been read, as if it were showing.
    AsIfShowing,
    /// All that has been read.
    Read,
}

impl Mirror {
    /// `modal` names the windows that only the display knows to be so.
    pub fn screen(&self, extent: Extent, modal: &[WidgetId]) -> Screen {
        let tops = self.windows.iter().chain(&self.strays).rev();
        let mut unvisited: Vec<(WidgetId, usize, bool)> = tops.map(|&id| (id, 0, true)).collect();
        let mut visited = HashSet::new();
        let mut widgets = Vec::new();
        let owners = self.owners();
        while let Some((id, depth, parent_shows)) = unvisited.pop() {
            let entry = self.entry(id);
            let shows = parent_shows && entry.is_showing() || extent == Extent::AsIfShowing;
            // A tool tip comes of where the pointer happens to rest.
            let wanted =
                entry.widget.as_ref().filter(|it| (shows || extent == Extent::Read) && it.role != Role::ToolTip);
            let Some(widget) = wanted.filter(|_| visited.insert(id)) else { continue };
            let mut states = widget.states;
            states.set(States::SHOWING, shows);
            // A dialog that is drawn inside a window covers it.
            if modal.contains(&id) || (depth > 0 && widget.role == Role::Dialog) {
                states.insert(States::MODAL);
            }
            let evened = || Arc::new(Widget { states, ..Widget::clone(widget) });
            widgets.push((depth, if states == widget.states { widget.clone() } else { evened() }));
            let below: Vec<WidgetId> = entry.below().collect();
            for (position, &child) in below.iter().enumerate().rev() {
                if owners.get(&child).is_some_and(|&owner| owner != id) {
                    continue;
                }
                let is_grafted = position > 0 && self.opens(below[position - 1], child);
                unvisited.push((child, depth + 1 + usize::from(is_grafted), shows));
            }
        }
        even_out(&widgets.into_iter().collect(), |id| self.entry(id))
    }

    /// The pop-up that draws this item of a menu, where that is not its parent on the screen.
    pub fn popup_of(&self, item: WidgetId) -> Option<WidgetId> {
        let mut popups = self.showing(Role::PopupMenu);
        popups.find(|popup| self.entry(popup.id).children.contains(&item)).map(|popup| popup.id)
    }

    /// The menu or combo box that each item or list belongs to, where the toolkit lists it elsewhere too.
    fn owners(&self) -> HashMap<WidgetId, WidgetId> {
        if !self.peers.iter().any(|peer| peer.toolkit().lists_items_twice) {
            return HashMap::new();
        }
        let owners = self.showing(Role::Menu).chain(self.showing(Role::ComboBox));
        owners.flat_map(|owner| self.entry(owner.id).below().map(|part| (part, owner.id))).collect()
    }

    fn showing(&self, role: Role) -> impl Iterator<Item = &Widget> {
        let widgets = self.entries.iter().rev().filter_map(|entry| entry.widget.as_deref());
        widgets.filter(move |widget| widget.role == role && widget.is(States::SHOWING))
    }

    /// Whether `next` is the menu of the item before it.
    fn opens(&self, item: WidgetId, next: WidgetId) -> bool {
        let (item, next) = (self.entry(item), self.entry(next));
        item.object.peer.toolkit().is_browser
            && item.is_showing()
            && item.widget.as_ref().is_some_and(|item| item.is(States::HAS_POPUP) && item.role.class() == Class::Menu)
            && next.widget.as_ref().is_some_and(|next| next.role == Role::Menu)
    }
}
