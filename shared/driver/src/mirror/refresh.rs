//! Bringing the mirror up to date, with many calls in flight.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use atspi::State;
use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use restring_model::{Class, Role, States, WidgetId};

use super::{
    Mirror,
    read::{Manner, Reading, Wanted, is_unchanged, read},
};
use crate::{
    bus::{Address, Item, Object, Signal},
    toolkit::{Cache, Identity, Silence},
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

#[expect(clippy::large_enum_variant, reason = "each is used at once, and never kept")]
enum Look {
    Unchanged,
    Read(Option<Reading>),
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

    async fn read_windows(&mut self) {
        let roots: Vec<Object> = self.peers.iter().map(|peer| peer.root_object()).collect();
        let windows = join_all(roots.iter().map(Object::children)).await;
        self.windows = windows.into_iter().flatten().flatten().map(|window| self.admit(window)).collect();
    }

    async fn walk(&mut self, scope: Scope) {
        let mut cache = self.read_caches(scope).await;
        let doubted: HashSet<_> =
            self.entries.iter().filter(|entry| entry.stale).map(|entry| entry.object.address.clone()).collect();
        let top = |id| Visit { id, depth: 0, forced: scope >= Scope::Showing, scrolls: false, in_pane: false };
        let mut unvisited: Vec<Visit> = self.windows.iter().chain(&self.strays).copied().map(top).collect();
        let mut visited = HashSet::new();
        let mut looks = FuturesUnordered::new();
        loop {
            while let Some(visit) = unvisited.pop() {
                if visit.depth > DEEPEST || visited.len() > MOST_WIDGETS || !visited.insert(visit.id) {
                    continue;
                }
                match self.doubt_about(visit, scope, &doubted) {
                    Silence::None => unvisited.extend(self.pass_by(visit)),
                    doubt => looks.push(self.look(visit, scope, doubt, &mut cache)),
                }
            }
            match looks.next().await {
                Some((visit, Look::Unchanged)) => unvisited.extend(self.pass_by(visit)),
                Some((visit, Look::Read(reading))) => unvisited.extend(self.store(visit, reading)),
                None => return,
            }
        }
    }

    async fn read_caches(&self, scope: Scope) -> HashMap<Address, Item> {
        let mut items = HashMap::new();
        for peer in &self.peers {
            let least = match peer.toolkit().cache {
                Cache::None => continue,
                Cache::Whole => Scope::Everything,
                Cache::Visited => Scope::Showing,
            };
            if scope >= least {
                items.extend(peer.cached_items().await);
            }
        }
        items
    }

    /// How much of a widget may have changed.
    fn doubt_about(&self, visit: Visit, scope: Scope, doubted: &HashSet<Address>) -> Silence {
        let entry = self.entry(visit.id);
        let nature = entry.nature.as_deref();
        let is_relabelled =
            nature.and_then(|it| it.label.as_ref()).is_some_and(|label| doubted.contains(&label.address));
        match nature {
            _ if visit.forced || entry.stale || is_relabelled => Silence::All,
            _ if scope == Scope::Doubted => Silence::None,
            _ if visit.depth == 0 => Silence::All,
            Some(nature) if entry.is_showing() && (nature.is_stack || nature.is_sheet) => Silence::All,
            Some(nature) if entry.is_showing() => (entry.object.peer.toolkit().silence)(nature.role),
            _ => Silence::None,
        }
    }

    fn look(
        &self,
        visit: Visit,
        scope: Scope,
        doubt: Silence,
        cache: &mut HashMap<Address, Item>,
    ) -> impl Future<Output = (Visit, Look)> + use<> {
        let entry = self.entry(visit.id);
        let (object, nature, old) = (entry.object.clone(), entry.nature.clone(), entry.widget.clone());
        let wanted = match scope {
            _ if entry.sought => Wanted::Any,
            Scope::Everything => Wanted::Any,
            Scope::Scrolled if visit.scrolls => Wanted::Visible,
            _ if visit.in_pane && nature.as_ref().is_some_and(|nature| nature.role == Role::Panel) => Wanted::Visible,
            _ => Wanted::Showing,
        };
        let manner = Manner { expect_showing: entry.is_showing(), wanted };
        let children: Vec<Address> = entry.children.iter().map(|&id| self.entry(id).object.address.clone()).collect();
        let mut cached = cache.remove(&object.address);
        if let Some(item) = cached.as_mut().filter(|_| object.peer.toolkit().cache == Cache::Visited) {
            item.children.take_if(|cached| *cached != children);
        }
        async move {
            if let Some((nature, old)) = nature.as_ref().zip(old)
                && is_unchanged(&object, nature, doubt, &old, &children).await
            {
                return (visit, Look::Unchanged);
            }
            (visit, Look::Read(read(&object, nature, manner, cached).await))
        }
    }

    /// The visits to the children of a widget that is as it was.
    fn pass_by(&self, visit: Visit) -> impl Iterator<Item = Visit> {
        let entry = self.entry(visit.id);
        let in_pane = entry.widget.as_ref().is_some_and(|widget| widget.role == Role::ScrollPane);
        let below = entry.below().filter(|_| entry.is_showing());
        below.map(move |id| Visit { id, depth: visit.depth + 1, forced: false, in_pane, ..visit })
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
        let are_fleeting = match entry.object.peer.toolkit().identity {
            Identity::Lasting => nature.is_sheet,
            Identity::Reused => nature.has_cells,
            Identity::FleetingCells => widget.role.class() == Class::Table || widget.is(States::EXPANDABLE),
        };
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
