//! Where widgets and windows are on the screen.

use std::{collections::HashMap, sync::Arc};

use atspi::CoordType;
use futures_util::future::join_all;
use restring_model::{FailureKind, Node, Rect, Role, Screen, States, Widget, WidgetId};

use super::{Outcome, Session, Stop, layout::Layout, not_yet, title};
use crate::{
    DriverError,
    geometry::{Area, Point},
    mirror::Scope,
    toolkit::Placing,
    x11::Client,
};

/// Toolkits put what has no place far off the screen.
const NOWHERE: i32 = -1_000_000_000;

impl Session {
    /// The display's window of the same title. Among several, the active one for an active window, else the next.
    pub(super) fn client_by_title<'a>(&self, window: Node<'_>, clients: &'a [Client]) -> Option<&'a Client> {
        let name = window.name.trim();
        let exact: Vec<&Client> = clients.iter().filter(|client| client.title.trim() == name).collect();
        // Qt adds the application's name to a title, and names a message box after its text.
        let is_claimed =
            |client: &Client| window.screen().windows().any(|other| other.name.trim() == client.title.trim());
        let unclaimed = || clients.iter().filter(|client| !is_claimed(client));
        let similar: Vec<&Client> =
            unclaimed().filter(|client| !name.is_empty() && client.title.starts_with(name)).collect();
        let candidates = [exact, similar, unclaimed().collect()].into_iter().find(|found| !found.is_empty())?;
        let is_topmost = window.is(States::ACTIVE) || (window.role.is_dialog() && candidates.len() == 1);
        if is_topmost { candidates.last().copied() } else { candidates.first().copied() }
    }

    pub(super) async fn client_of(&self, window: Node<'_>) -> Outcome<Client> {
        let clients = self.x().clients()?;
        let found = match (&clients[..], self.toolkit(window.id).placing) {
            ([only], _) => Some(only),
            (_, Placing::OnScreen) => match self.extents(window).await {
                Some(area) => clients.iter().rev().min_by_key(|client| {
                    let (ours, theirs) = (area.centre(), client.area.centre());
                    let apart =
                        ours.x.abs_diff(theirs.x) + ours.y.abs_diff(theirs.y) + area.width.abs_diff(client.area.width);
                    (client.title.trim() != window.name.trim() || window.name.is_empty(), apart)
                }),
                None => self.client_by_title(window, &clients),
            },
            _ => self.client_by_title(window, &clients),
        };
        let missing = || not_yet(FailureKind::OutOfReach, format!("{} is not on the display", title(window)));
        found.map_or_else(missing, |client| Ok(client.clone()))
    }

    /// Raises a window and gives it the keyboard, unless it has them.
    pub(super) async fn bring_forward(&mut self, window: Node<'_>) -> Outcome {
        let client = self.client_of(window).await?;
        if self.x().active_window()? != Some(client.id) {
            self.x().activate(client.id)?;
            self.settle(Scope::Changed).await?;
        }
        Ok(())
    }

    /// As the toolkit gives them.
    pub(super) async fn extents(&self, node: Node<'_>) -> Option<Rect> {
        let object = self.object(node.id);
        let toolkit = self.toolkit(node.id);
        let is_in_menu = node.parent().is_some_and(|parent| parent.role == Role::Menu);
        let extents = match toolkit.placing {
            _ if is_in_menu && toolkit.lists_items_twice => {
                let popup = self.object(self.mirror.popup_of(node.id)?).extents(CoordType::Screen).await?;
                object.extents(CoordType::Parent).await?.moved(Point { x: popup.x, y: popup.y })
            }
            Placing::OnScreen => object.extents(CoordType::Screen).await?,
            _ => object.extents(CoordType::Window).await?,
        };
        (extents.x > NOWHERE && extents.y > NOWHERE && !extents.is_empty()).then_some(extents)
    }

    /// The places of nodes in one top-level window.
    pub(super) async fn layout(&self, nodes: &[Node<'_>]) -> Outcome<Layout> {
        let Some(first) = nodes.first() else { return Ok(Layout::default()) };
        let placing = self.toolkit(first.id).placing;
        let is_guest = |node: Node<'_>| self.nature(node.id).is_guest;
        let has_guests = nodes.iter().any(|node| node.ancestors().any(is_guest));
        let needed = Layout::needs(nodes, placing, has_guests);
        let extents = join_all(needed.iter().map(|&node| self.extents(node))).await;
        let reported = needed.iter().zip(extents).filter_map(|(node, area)| Some((node.id, area?))).collect();
        if placing == Placing::OnScreen {
            return Ok(Layout::on_screen(&needed, reported, is_guest));
        }
        let window = self.client_of(first.top()).await?.area;
        Ok(Layout::corrected(&needed, &reported, placing, window, self.x().popups()?))
    }

    pub(super) async fn bounds(&self, nodes: &[Node<'_>]) -> Outcome<Vec<Option<Rect>>> {
        let layout = self.layout(nodes).await?;
        Ok(nodes.iter().map(|node| layout.of(node.id)).collect())
    }

    /// The bounds of every showing widget.
    pub(super) async fn all_bounds(&self) -> Result<HashMap<WidgetId, Rect>, DriverError> {
        let mut all = HashMap::new();
        for window in self.shown.windows() {
            let nodes: Vec<Node<'_>> = [window].into_iter().chain(window.descendants()).collect();
            match self.bounds(&nodes).await {
                Ok(bounds) => all.extend(nodes.iter().zip(bounds).filter_map(|(node, area)| Some((node.id, area?)))),
                Err(Stop::Driver(error)) => return Err(error),
                Err(_) => {}
            }
        }
        Ok(all)
    }
}

pub fn with_bounds(screen: &Screen, bounds: &HashMap<WidgetId, Rect>) -> Screen {
    if bounds.is_empty() {
        return screen.clone();
    }
    let placed = |node: Node<'_>| match bounds.get(&node.id) {
        Some(&area) => Arc::new(Widget { bounds: Some(area), ..Widget::clone(&node) }),
        None => node.widget().clone(),
    };
    screen.nodes().map(|node| (node.depth(), placed(node))).collect()
}
