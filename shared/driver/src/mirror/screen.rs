//! The mirror as plain data.

use std::{collections::HashSet, sync::Arc};

use restring_model::{Role, Screen, States, Widget, WidgetId};

use super::Mirror;

impl Mirror {
    /// What is showing, or all that has been read. `modal` names the windows that only the display knows to be so.
    pub fn screen(&self, with_hidden: bool, modal: &[WidgetId]) -> Screen {
        let tops = self.windows.iter().chain(&self.strays).rev();
        let mut unvisited: Vec<(WidgetId, usize, bool)> = tops.map(|&id| (id, 0, true)).collect();
        let mut visited = HashSet::new();
        let mut widgets = Vec::new();
        while let Some((id, depth, parent_shows)) = unvisited.pop() {
            let entry = self.entry(id);
            let shows = parent_shows && entry.is_showing();
            // A tool tip comes of where the pointer happens to rest.
            let wanted = entry.widget.as_ref().filter(|widget| (shows || with_hidden) && widget.role != Role::ToolTip);
            let Some(widget) = wanted.filter(|_| visited.insert(id)) else { continue };
            let mut states = widget.states;
            states.set(States::SHOWING, shows);
            // A dialog that is drawn inside a window covers it.
            if modal.contains(&id) || (depth > 0 && widget.role == Role::Dialog) {
                states.insert(States::MODAL);
            }
            let evened = || Arc::new(Widget { states, ..Widget::clone(widget) });
            widgets.push((depth, if states == widget.states { widget.clone() } else { evened() }));
            unvisited.extend(entry.below().rev().map(|child| (child, depth + 1, shows)));
        }
        widgets.into_iter().collect()
    }
}
