//! Finding a point at which a click reaches a widget, and nothing else.

use restring_model::{Class, FailureKind, Node, Rect, Role, States, WidgetId};

use super::{
    Outcome, Session,
    locate::{is_open, popup_root},
    not_yet, title,
};
use crate::{
    geometry::{Area, Point},
    mirror::Scope,
    toolkit::Placing,
    x11::SCREEN,
};

/// How far in a check box's mark or an expander's arrow lies. The rest of its area may be dead.
const MARK: i32 = 10;
/// Less than this of a widget is a sliver at an edge.
const LEAST_SEEN: i32 = 8;

#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub bounds: Rect,
    /// The part that is in view.
    pub seen: Rect,
    pub point: Point,
}

/// A widget's place, and the ancestors that cut it off, innermost first.
pub struct View {
    pub bounds: Option<Rect>,
    pub frames: Vec<(WidgetId, Rect)>,
    pub in_popup: bool,
}

impl View {
    /// The part in view, if that is enough to click.
    pub fn seen(&self) -> Option<Rect> {
        let bounds = self.bounds?;
        let seen = self.frames.iter().fold(bounds, |seen, (_, frame)| seen.within(*frame));
        shows_enough(bounds, seen).then_some(seen)
    }
}

pub fn shows_enough(bounds: Rect, seen: Rect) -> bool {
    seen.width >= bounds.width.min(LEAST_SEEN) && seen.height >= bounds.height.min(LEAST_SEEN)
}

impl Session {
    /// Scrolls to the widget and raises its window, where it must.
    pub(super) async fn aim(&mut self, id: WidgetId) -> Outcome<Spot> {
        self.await_lag().await?;
        let mut view = self.view(id).await?;
        if !view.in_popup && self.clear_the_way(id).await? {
            view = self.view(id).await?;
        }
        if view.seen().is_none() {
            view = self.scroll_to(id, view).await?;
        }
        let screen = self.shown.clone();
        let node = self.require(&screen, id)?;
        let out_of_reach = |why: &str| not_yet(FailureKind::OutOfReach, format!("{} {why}", title(node)));
        let Some((mut bounds, mut seen)) = view.bounds.zip(view.seen()) else {
            return out_of_reach("lies outside its window");
        };
        if view.in_popup {
            let popups = self.x().popups()?;
            let holder = popups.iter().rev().map(|popup| seen.within(*popup)).find(|part| shows_enough(bounds, *part));
            seen = holder.unwrap_or(seen);
        } else if !shows_enough(bounds, seen.within(SCREEN)) {
            let shift = self.drag_onto_screen(node.top(), seen).await?;
            (bounds, seen) = (bounds.moved(shift), seen.moved(shift));
        }
        seen = seen.within(SCREEN);
        if seen.is_empty() {
            return out_of_reach("lies off the screen");
        }
        let mut cover = String::new();
        for point in points(node, seen) {
            match if view.in_popup { None } else { self.cover(node, point).await? } {
                Some(found) => cover = found,
                None => return Ok(Spot { bounds, seen, point }),
            }
        }
        out_of_reach(&format!("is covered by {cover}"))
    }

    pub(super) async fn view(&self, id: WidgetId) -> Outcome<View> {
        let node = self.require(&self.shown, id)?;
        let root = popup_root(node);
        let clips = self.toolkit(id).clips;
        let frames = node.ancestors().take_while(|&up| Some(up) != root).filter(|&up| clips(up));
        let table = node.ancestors().find(|up| up.class() == Class::Table).filter(|_| node.role != Role::ColumnHeader);
        let header = table.and_then(|table| table.children().find(|child| child.role == Role::ColumnHeader));
        let layout = self.layout(&[node].into_iter().chain(frames.clone()).chain(header).collect::<Vec<_>>()).await?;
        let popover = node.ancestors().find(|up| layout.is_popover(up.id));
        let frames =
            frames.filter(|&frame| popover.is_none_or(|popover| popover.contains(frame))).filter_map(|frame| {
                let area = layout.of(frame.id)?;
                // Rows slide under their table's headings.
                let headings = header.filter(|_| Some(frame) == table).and_then(|header| layout.of(header.id));
                let hidden =
                    headings.map_or(0, |headings| headings.y + headings.height - area.y).clamp(0, area.height / 2);
                Some((frame.id, Rect { y: area.y + hidden, height: area.height - hidden, ..area }))
            });
        Ok(View { frames: frames.collect(), bounds: layout.of(id), in_popup: root.is_some() || popover.is_some() })
    }

    /// Raises the widget's window, and refuses a click that an open pop-up would swallow. Returns whether it acted.
    async fn clear_the_way(&mut self, id: WidgetId) -> Outcome<bool> {
        let (screen, refreshed) = (self.shown.clone(), self.pace.refreshed);
        let node = self.require(&screen, id)?;
        self.dismiss_completions().await?;
        // A user who wants another menu of the bar just goes there.
        if node.class() == Class::Menu && !is_open(node) {
            self.close_popups(0).await?;
        }
        let is_popover = |other: &Node<'_>| other.is(States::MODAL) && !other.is_window() && !other.contains(node);
        let popups = self.x().popups()?;
        let is_grabbed = !popups.is_empty() || node.top().descendants().any(|other| is_popover(&other));
        // A click on what opened a pop-up closes it, as it should.
        let is_opener = node.is(States::CHECKED) || node.is(States::HAS_POPUP) || node.class() == Class::ComboBox;
        if is_grabbed && !is_opener && self.toolkit(id).placing != Placing::Roughly {
            return not_yet(FailureKind::Blocked, format!("{} is behind an open menu or pop-up", title(node)));
        }
        if popups.is_empty() {
            self.bring_forward(node.top()).await?;
        }
        Ok(self.pace.refreshed != refreshed)
    }

    /// A window may be larger than the screen. Returns how far it was moved.
    async fn drag_onto_screen(&mut self, window: Node<'_>, wanted: Rect) -> Outcome<Point> {
        let old = self.client_of(window).await?;
        let (from, to) = (wanted.centre(), SCREEN.centre());
        self.x().move_window(old.id, Point { x: old.area.x + to.x - from.x, y: old.area.y + to.y - from.y })?;
        self.settle(Scope::Changed).await?;
        let new = self.client_of(window).await?;
        Ok(Point { x: new.area.x - old.area.x, y: new.area.y - old.area.y })
    }

    /// What would get a click at this point instead, if something would.
    async fn cover(&self, node: Node<'_>, point: Point) -> Outcome<Option<String>> {
        let clients = self.x().clients()?;
        if clients.len() > 1 && self.x().popups()?.is_empty() {
            let own = self.client_of(node.top()).await?.id;
            let above =
                clients.iter().rev().take_while(|client| client.id != own).find(|client| client.area.holds(point));
            if let Some(other) = above {
                return Ok(Some(format!("the window {:?}", other.title)));
            }
        }
        if self.toolkit(node.id).placing == Placing::Roughly {
            return Ok(None);
        }
        // What comes later in the tree is drawn on top. A container may let clicks through; a control does not.
        let path = [node].into_iter().chain(node.ancestors()).filter(|step| !step.role.is_item());
        let later =
            path.filter_map(|step| Some(step.parent()?.children().filter(move |other| other.index() > step.index())));
        let mut suspects: Vec<Node<'_>> = later.flatten().collect();
        while !suspects.is_empty() {
            let bounds = self.bounds(&suspects).await?;
            let over = suspects.iter().zip(bounds).filter(|(_, area)| area.is_some_and(|area| area.holds(point)));
            let over: Vec<Node<'_>> = over.map(|(&other, _)| other).collect();
            if let Some(&control) = over.iter().find(|other| other.class().is_control() && other.role != Role::PageTab)
            {
                return Ok(Some(title(control)));
            }
            suspects = over.into_iter().flat_map(Node::children).collect();
        }
        Ok(None)
    }
}

/// The points to try, best first.
fn points(node: Node<'_>, seen: Rect) -> Vec<Point> {
    let centre = seen.centre();
    let (across, down) = (MARK.min(seen.width / 2), MARK.min(seen.height / 2));
    let left = Point { x: seen.x + across, ..centre };
    let right = Point { x: seen.x + seen.width - 1 - across, ..centre };
    let corner = Point { x: left.x, y: seen.y + down };
    match node.role {
        Role::ToggleButton if node.is(States::EXPANDABLE) => vec![corner],
        Role::CheckBox | Role::RadioButton => vec![left],
        Role::ComboBox if node.descendants().any(|inner| inner.class() == Class::Field) => vec![right],
        _ => vec![centre, left, right, corner],
    }
}
