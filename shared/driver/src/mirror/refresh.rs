//! Bringing the mirror up to date, with many calls in flight.

use std::{collections::HashSet, sync::Arc};

use atspi::State;
use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use restring_model::{Class, Role, States, WidgetId};

use super::{
    Mirror,
    read::{Manner, Reading, Wanted, read},
    roles::role_of,
};
use crate::{
    bus::{Object, Signal},
    toolkit::Identity,
};

/// A tree can hold a cycle, or make up new objects without end.
const DEEPEST: usize = 200;
const MOST_WIDGETS: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// What sent a signal, or was doubted.
    Doubted,
    /// Also the windows, and what the toolkit changes with no signal.
    Changed,
    Showing,
    /// Also what is scrolled out of view.
    Scrolled,
    /// Also closed menus and hidden pages.
    Everything,
}

#[derive(Clone, Copy)]
struct Visit {
    id: WidgetId,
    depth: usize,
    /// Nothing that is known of it can be trusted.
    forced: bool,
    /// Scrolling may bring it into view.
    scrolls: bool,
    /// Its parent is a showing scroll pane.
    in_pane: bool,
}

impl Mirror {
    pub async fn refresh(&mut self, scope: Scope, signals: Vec<Signal>) {
        let unknown = self.note(signals);
        if scope > Scope::Doubted {
            self.read_windows().await;
        }
        self.walk(scope).await;
        if self.adopt_strays(unknown).await {
            self.walk(Scope::Doubted).await;
        }
    }

    /// Doubts what the signals name. Returns the sources that may be pop-ups outside the tree.
    fn note(&mut self, signals: Vec<Signal>) -> Vec<Object> {
        let mut unknown = Vec::new();
        for Signal { source, member } in signals {
            if let Some(id) = self.id_of(&source) {
                self.doubt(id);
            }
            let peer = self.peers.iter().find(|peer| peer.root.name == source.name && peer.toolkit().hides_popups);
            if let Some(peer) = peer.filter(|_| member == "StateChanged") {
                unknown.push(Object { peer: peer.clone(), address: source });
            }
        }
        unknown
    }

    async fn read_windows(&mut self) {
        let roots: Vec<Object> = self.peers.iter().map(|peer| peer.root_object()).collect();
        let windows = join_all(roots.iter().map(Object::children)).await;
        self.windows = windows.into_iter().flatten().flatten().map(|window| self.admit(window)).collect();
    }

    async fn adopt_strays(&mut self, mut sources: Vec<Object>) -> bool {
        let strays = std::mem::take(&mut self.strays);
        self.strays = strays.into_iter().filter(|&id| self.entry(id).is_showing()).collect();
        sources.retain(|source| !self.id_of(&source.address).is_some_and(|id| self.entry(id).is_showing()));
        let roles = join_all(sources.iter().map(Object::role)).await;
        let before = self.strays.len();
        for (source, role) in sources.into_iter().zip(roles) {
            if role.map(role_of) == Some(Role::PopupMenu) {
                let id = self.admit(source);
                self.strays.push(id);
            }
        }
        self.strays.len() > before
    }

    async fn walk(&mut self, scope: Scope) {
        let relabelled: HashSet<_> =
            self.entries.iter().filter(|entry| entry.stale).map(|entry| entry.object.address.clone()).collect();
        let tops = self.windows.iter().chain(&self.strays);
        let mut unvisited: Vec<Visit> = tops
            .map(|&id| Visit { id, depth: 0, forced: scope >= Scope::Showing, scrolls: false, in_pane: false })
            .collect();
        let mut visited = HashSet::new();
        let mut readings = FuturesUnordered::new();
        loop {
            while let Some(visit) = unvisited.pop() {
                if visit.depth > DEEPEST || visited.len() > MOST_WIDGETS || !visited.insert(visit.id) {
                    continue;
                }
                let entry = self.entry(visit.id);
                let nature = entry.nature.clone();
                let role = nature.as_ref().map_or(Role::Other, |nature| nature.role);
                let label = nature.as_ref().and_then(|nature| nature.label.as_ref());
                let is_stack = nature.as_ref().is_some_and(|nature| nature.is_stack);
                let is_silent = visit.depth == 0
                    || is_stack
                    || (entry.object.peer.toolkit().changes_silently)(role) && entry.is_showing();
                let is_relabelled = label.is_some_and(|label| relabelled.contains(&label.address));
                if visit.forced || entry.stale || is_relabelled || (scope == Scope::Changed && is_silent) {
                    let wanted = match scope {
                        _ if entry.sought => Wanted::Any,
                        Scope::Everything => Wanted::Any,
                        Scope::Scrolled if visit.scrolls => Wanted::Visible,
                        _ if visit.in_pane && role == Role::Panel => Wanted::Visible,
                        _ => Wanted::Showing,
                    };
                    let manner = Manner { expect_showing: entry.is_showing(), wanted };
                    let object = entry.object.clone();
                    readings.push(async move { (visit, read(&object, nature, manner).await) });
                } else if entry.is_showing() {
                    unvisited.extend(entry.below().map(|id| Visit {
                        id,
                        depth: visit.depth + 1,
                        forced: false,
                        in_pane: role == Role::ScrollPane,
                        ..visit
                    }));
                }
            }
            let Some((visit, reading)) = readings.next().await else { return };
            unvisited.extend(self.store(visit, reading));
        }
    }

    /// Returns the visits to its children.
    fn store(&mut self, visit: Visit, reading: Option<Reading>) -> Vec<Visit> {
        let entry = self.entry_mut(visit.id);
        let was_showing = entry.is_showing();
        entry.stale = false;
        let Some(Reading { nature, reported, mut widget, children }) = reading else {
            entry.widget = None;
            return Vec::new();
        };
        widget.id = visit.id;
        // GTK 3 calls a viewport itself hidden once it has been scrolled by more than its height.
        if entry.sought
            || visit.in_pane && was_showing && widget.role == Role::Panel && reported.contains(State::Visible)
        {
            widget.states.insert(States::SHOWING);
        }
        let scrolls = match widget.role {
            Role::ScrollPane => true,
            Role::PageTab => visit.scrolls && widget.is(States::SELECTED),
            role if role.class().is_control() => false,
            _ => visit.scrolls || entry.object.peer.toolkit().is_browser,
        };
        let in_pane = widget.role == Role::ScrollPane;
        let is_listing = widget.role.class() == Class::Table || widget.is(States::EXPANDABLE);
        let are_fleeting = is_listing && entry.object.peer.toolkit().identity == Identity::FleetingCells;
        // A table speaks for its cells, and nothing speaks for what was hidden.
        let forced =
            visit.forced || !was_showing || are_fleeting || nature.has_cells && widget.role.class() == Class::Table;
        if entry.widget.as_deref() != Some(&widget) {
            entry.widget = Some(Arc::new(widget));
        }
        (entry.nature, entry.reported) = (Some(nature), reported);
        let children: Vec<WidgetId> = if are_fleeting {
            self.admit_cells(visit.id, children)
        } else {
            children.into_iter().map(|child| self.admit(child)).collect()
        };
        let earlier: HashSet<WidgetId> = self.entry(visit.id).children.iter().copied().collect();
        self.entry_mut(visit.id).children = children;
        // A hidden child may have come into view with no signal of its own.
        let is_doubtful = |id: WidgetId| !earlier.contains(&id) || !self.entry(id).is_showing();
        let below = self.entry(visit.id).below();
        below
            .map(|id| Visit { id, depth: visit.depth + 1, forced: forced || is_doubtful(id), scrolls, in_pane })
            .collect()
    }
}
