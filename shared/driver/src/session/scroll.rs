//! Bringing a widget into view.

use atspi::State;
use restring_model::{Class, Node, Rect, Role, WidgetId};

use super::{
    Outcome, Session,
    aim::{View, shows_enough},
};
use crate::{geometry::Area, mirror::Scope, x11::Button};

const MOST_TRIES: usize = 24;
const MOST_NOTCHES: f64 = 4000.0;

impl Session {
    /// Returns the widget's view once it is in it, or once nothing moves it any more.
    pub(super) async fn scroll_to(&mut self, id: WidgetId, mut view: View) -> Outcome<View> {
        if self.object(id).scroll_into_view().await == Some(true) {
            view = self.view_afresh(id).await?;
        }
        // GTK 3 gives a row that is out of view no place at all, and scrolls to one that gets the focus.
        if view.bounds.is_none() && self.toolkit(id).grabs_focus && self.require(&self.screen, id)?.role.is_item() {
            self.object(id).grab_focus().await;
            view = self.view_afresh(id).await?;
        }
        // Pixels for each unit of scrolling, which each move measures for the next.
        let mut rate: Option<(WidgetId, bool, f64)> = None;
        for _ in 0..MOST_TRIES {
            let Some(bounds) = view.bounds.filter(|_| view.seen().is_none()) else { break };
            let Some(&(frame, area)) = view.frames.iter().find(|(_, area)| !shows_enough(bounds, bounds.within(*area)))
            else {
                break;
            };
            let vertical = !shows_enough(Rect { width: 0, ..bounds }, Rect { x: area.x, ..bounds }.within(area));
            let along = |area: Rect| f64::from(if vertical { area.centre().y } else { area.centre().x });
            let known = rate.filter(|&(other, way, _)| (other, way) == (frame, vertical)).map(|(.., rate)| rate);
            let seen = view
                .frames
                .iter()
                .skip_while(|(other, _)| *other != frame)
                .fold(area, |seen, (_, outer)| seen.within(*outer));
            let units = self.scroll(frame, seen, vertical, along(bounds) - along(area), known).await?;
            view = self.view_afresh(id).await?;
            let moved = view.bounds.map_or(0.0, |now| along(bounds) - along(now));
            if moved == 0.0 || units == 0.0 {
                break;
            }
            rate = Some((frame, vertical, (moved / units).abs()));
        }
        Ok(view)
    }

    async fn view_afresh(&mut self, id: WidgetId) -> Outcome<View> {
        self.mirror.doubt(id);
        self.settle(Scope::Changed).await?;
        self.view(id).await
    }

    /// Moves a frame's content by about `pixels`. Returns by how many units of its scroll bar or of the wheel.
    async fn scroll(
        &mut self,
        frame: WidgetId,
        seen: Rect,
        vertical: bool,
        pixels: f64,
        rate: Option<f64>,
    ) -> Outcome<f64> {
        let screen = self.screen.clone();
        let frame = self.require(&screen, frame)?;
        if let Some(bar) = self.scroll_bar(frame, vertical).await? {
            let bar = self.object(bar);
            let Some((now, (least, most))) = bar.number().await.zip(bar.range().await) else { return Ok(0.0) };
            bar.set_number((now + pixels / rate.unwrap_or(1.0)).round().min(most).max(least)).await;
            return Ok(bar.number().await.unwrap_or(now) - now);
        }
        // Anywhere but over a table, the wheel might turn a slider or a combo box.
        if frame.class() != Class::Table && frame.role != Role::ScrollPane || seen.is_empty() {
            return Ok(0.0);
        }
        let notches = rate.map_or(1.0, |rate| (pixels.abs() / rate).round().clamp(1.0, MOST_NOTCHES));
        let wheel = match (vertical, pixels > 0.0) {
            (true, true) => Button::WheelDown,
            (true, false) => Button::WheelUp,
            (false, true) => Button::WheelRight,
            (false, false) => Button::WheelLeft,
        };
        self.x().move_pointer(seen.centre())?;
        (0..notches as usize).try_for_each(|_| self.x().click(wheel))?;
        Ok(notches)
    }

    /// Toolkits put it beside the frame or its parent, bare or in a box of its own.
    async fn scroll_bar(&self, frame: Node<'_>, vertical: bool) -> Outcome<Option<WidgetId>> {
        let holders = [frame].into_iter().chain(frame.parent().filter(|_| frame.role != Role::ScrollPane));
        let near = holders.flat_map(Node::children).flat_map(|child| {
            let boxed =
                child.children().next().filter(|_| child.role == Role::Panel && child.descendants().count() == 1);
            [child].into_iter().chain(boxed)
        });
        let bars: Vec<Node<'_>> = near.filter(|node| node.role == Role::ScrollBar).collect();
        let runs_that_way = |(bar, area): &(&Node<'_>, Option<Rect>)| {
            let says_so = self.mirror.entry(bar.id).reported.contains(State::Vertical);
            (says_so || area.is_some_and(|area| area.height > area.width)) == vertical
        };
        Ok(bars.iter().zip(self.bounds(&bars).await?).find(runs_that_way).map(|(bar, _)| bar.id))
    }
}
