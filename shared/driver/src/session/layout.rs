//! From the extents that a toolkit reports to places on the screen.

use std::collections::{BTreeMap, HashMap};

use restring_model::{Node, Rect, Role, WidgetId};

use crate::{
    geometry::{Area, Point},
    toolkit::Placing,
};

/// The most that a widget's padding and border add to its content, both sides together.
const MOST_PADDING: i32 = 40;

/// By how much a pop-up window may be larger than its popover.
const MOST_ARROW: i32 = 16;

#[derive(Default)]
pub struct Layout {
    bounds: HashMap<WidgetId, Rect>,
    /// The widgets that are drawn in pop-up windows of their own.
    popovers: Vec<WidgetId>,
}

impl Layout {
    /// The nodes whose extents it takes to place these, in tree order.
    pub fn needs<'a>(nodes: &[Node<'a>], placing: Placing, has_guests: bool) -> Vec<Node<'a>> {
        let mut needed: BTreeMap<usize, Node<'a>> = nodes.iter().map(|&node| (node.index(), node)).collect();
        if placing != Placing::OnScreen || has_guests {
            needed.extend(nodes.iter().flat_map(|node| node.ancestors()).map(|up| (up.index(), up)));
        }
        if placing == Placing::Roughly {
            let parents: BTreeMap<_, _> =
                needed.values().filter_map(|node| node.parent()).map(|up| (up.index(), up)).collect();
            needed.extend(parents.into_values().flat_map(Node::children).map(|node| (node.index(), node)));
        }
        needed.into_values().collect()
    }

    /// Trusts the extents, but puts a guest toolkit's widgets into the host's widget that they fill.
    pub fn on_screen(
        nodes: &[Node<'_>],
        mut bounds: HashMap<WidgetId, Rect>,
        is_guest: impl Fn(Node<'_>) -> bool,
    ) -> Layout {
        let mut shifts: HashMap<WidgetId, Point> = HashMap::new();
        for &node in nodes {
            let Some(parent) = node.parent() else { continue };
            let mut shift = shifts.get(&parent.id).copied().unwrap_or_default();
            if let Some((own, holder)) = bounds.get(&node.id).zip(bounds.get(&parent.id)) {
                let gap = Point { x: holder.x - own.x, y: holder.y - own.y };
                // The host's widgets inside the guest know their places, and the first of them fills its holder too.
                let is_host_again = gap == Point::default() && parent.children().count() == 1;
                if is_host_again || is_guest(node) && (own.width, own.height) == (holder.width, holder.height) {
                    shift = gap;
                }
            }
            bounds.entry(node.id).and_modify(|area| *area = area.moved(shift));
            shifts.insert(node.id, shift);
        }
        Layout { bounds, popovers: Vec::new() }
    }

    /// Places extents that are relative to a window, given where the display has that window and the pop-ups.
    pub fn corrected(
        nodes: &[Node<'_>],
        reported: &HashMap<WidgetId, Rect>,
        placing: Placing,
        window: Rect,
        mut popups: Vec<Rect>,
    ) -> Layout {
        let mut layout = Layout::default();
        let mut inner_shifts: HashMap<WidgetId, Point> = HashMap::new();
        for &node in nodes {
            let mut shift = node.parent().and_then(|parent| inner_shifts.get(&parent.id).copied()).unwrap_or_default();
            if let Some(&area) = reported.get(&node.id) {
                // A popover's extents say nothing of where it is, but its size tells which pop-up it is.
                let has_its_size = |popup: &Rect| {
                    let slack = if node.role == Role::Menu { MOST_PADDING } else { MOST_ARROW };
                    (popup.width - area.width).abs() + (popup.height - area.height).abs() <= slack
                };
                if node.depth() == 0 {
                    // A window that draws its own frame is larger than it says.
                    shift = area.centring_on(window);
                } else if let Some(position) = popups.iter().position(has_its_size) {
                    shift = area.centring_on(popups.remove(position));
                    layout.popovers.push(node.id);
                }
                layout.bounds.insert(node.id, area.moved(shift));
                if placing == Placing::Roughly {
                    let padding = padding(area, node.children().filter_map(|child| reported.get(&child.id).copied()));
                    shift = Point { x: shift.x + padding.x, y: shift.y + padding.y };
                }
            }
            inner_shifts.insert(node.id, shift);
        }
        layout
    }

    pub fn of(&self, id: WidgetId) -> Option<Rect> {
        self.bounds.get(&id).copied()
    }

    pub fn is_popover(&self, id: WidgetId) -> bool {
        self.popovers.contains(&id)
    }
}

/// Children that nearly fill their parent are taken to be centred in it.
fn padding(parent: Rect, children: impl Iterator<Item = Rect>) -> Point {
    let Some(content) = children.reduce(Area::spanning) else { return Point::default() };
    let centring = content.centring_on(parent);
    let along = |slack: i32, shift: i32| {
        if (0..=MOST_PADDING).contains(&slack) && shift.abs() <= MOST_PADDING { shift } else { 0 }
    };
    Point { x: along(parent.width - content.width, centring.x), y: along(parent.height - content.height, centring.y) }
}

#[cfg(test)]
mod tests {
    use restring_model::sketch;

    use super::*;

    #[test]
    fn a_guest_is_put_into_its_holder_and_the_hosts_widgets_inside_it_stay() {
        let screen = sketch::screen(
            "frame W\n panel Holder\n  panel Guest\n   push-button Own\n   panel Slot\n    entry Native",
        );
        let rect = |y, height| Rect { x: 0, y, width: 100, height };
        let areas = [rect(0, 300), rect(25, 275), rect(0, 275), rect(10, 20), rect(50, 20), rect(75, 21)];
        let nodes: Vec<Node<'_>> = screen.nodes().collect();
        let reported = nodes.iter().map(|node| node.id).zip(areas).collect();
        let layout = Layout::on_screen(&nodes, reported, |node| node.name == "Guest");
        assert_eq!([3, 5].map(|at| layout.of(nodes[at].id)), [Some(rect(35, 20)), Some(rect(75, 21))]);
    }

    #[test]
    fn padding_is_put_back_and_a_popover_goes_to_its_popup() {
        let screen = sketch::screen("frame W\n  panel Bar\n    push-button Go\n      menu Pop");
        let rect = |x, y, width, height| Rect { x, y, width, height };
        let areas = [rect(0, 0, 410, 60), rect(0, 0, 400, 50), rect(0, 0, 386, 34), rect(0, 0, 500, 300)];
        let nodes: Vec<Node<'_>> = screen.nodes().collect();
        let reported = nodes.iter().map(|node| node.id).zip(areas).collect();
        let popup = rect(90, 160, 500, 300);
        let layout = Layout::corrected(&nodes, &reported, Placing::Roughly, rect(100, 100, 410, 60), vec![popup]);
        assert_eq!(layout.of(nodes[2].id), Some(rect(112, 113, 386, 34)));
        assert_eq!((layout.of(nodes[3].id), layout.is_popover(nodes[3].id)), (Some(popup), true));
    }
}
