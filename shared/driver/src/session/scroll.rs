//! Bringing a widget into view.

use atspi::State;
use restring_model::{Class, Node, Rect, Role, Screen, WidgetId};

use super::{
    Outcome, Session,
    aim::{View, shows_enough},
};
use crate::{
    bus::Object,
    geometry::{Area, Point},
    mirror::Scope,
    x11::Button,
};

/// Where the wheel is turned: over the scroll bar, and no field.
const EDGE: i32 = 4;
const MOST_TRIES: usize = 24;
const MOST_NOTCHES: f64 = 4000.0;

impl Session {
    /// Returns the widget's view once it is in it, or once nothing moves it any more.
    pub(super) async fn scroll_to(&mut self, id: WidgetId, mut view: View) -> Outcome<View> {
        if self.object(id).scroll_into_view().await == Some(true) {
            view = self.view_afresh(id).await?;
        }
        // GTK 3 gives a row that is out of view no place at all, and scrolls to one that gets the focus.
        if view.bounds.is_none() && self.toolkit(id).grabs_focus && self.require(&self.shown, id)?.role.is_item() {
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
        self.settle_at(id).await?;
        self.view(id).await
    }

    pub(super) async fn settle_at(&mut self, id: WidgetId) -> Outcome {
        self.mirror.doubt(id);
        self.settle(Scope::Changed).await?;
        Ok(self.await_lag().await?)
    }

    /// Scrolls a pane from top to bottom until the screen shows what is wanted, or else back to where it was.
    pub(super) async fn page_through(&mut self, pane: WidgetId, wanted: impl Fn(&Screen) -> bool + Send) -> Outcome {
        let screen = self.shown.clone();
        let node = self.require(&screen, pane)?;
        let (Some(bar), Some(area)) = (self.scroll_bar(node, true).await?, self.extents(node).await) else {
            return Ok(());
        };
        let Some((start, (mut place, most))) = bar.number().await.zip(bar.range().await) else { return Ok(()) };
        let stride = self.long_list(node).await?.map_or(f64::from(area.height) * 0.8, |list| list.stride());
        while self.wait.started.elapsed() < self.wait.patience.hang() * 6 {
            bar.set_number(place).await;
            self.settle(Scope::Showing).await?;
            if wanted(&self.shown) {
                return Ok(());
            }
            if bar.number().await.is_none_or(|now| now + 1.0 < place) || place >= most {
                break;
            }
            place = most.min(place + stride);
        }
        bar.set_number(start).await;
        Ok(self.settle(Scope::Showing).await?)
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
        let screen = self.shown.clone();
        let frame = self.require(&screen, frame)?;
        if let Some(bar) = self.scroll_bar(frame, vertical).await?
            && let Some((now, (least, most))) = bar.number().await.zip(bar.range().await)
        {
            bar.set_number((now + pixels / rate.unwrap_or(1.0)).round().min(most).max(least)).await;
            self.await_frame().await?;
            if let Some(new) = bar.number().await.filter(|&new| new != now) {
                return Ok(new - now);
            }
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
        let edge = Point { x: seen.x + seen.width - EDGE, ..seen.centre() };
        self.x().move_pointer(if frame.class() == Class::Table { seen.centre() } else { edge })?;
        (0..notches as usize).try_for_each(|_| self.x().click(wheel))?;
        Ok(notches)
    }

    /// Toolkits put it beside the frame or its parent, bare or in a box of its own.
    pub(super) async fn scroll_bar(&self, frame: Node<'_>, vertical: bool) -> Outcome<Option<Object>> {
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
        let bar = bars.iter().zip(self.bounds(&bars).await?).find(runs_that_way).map(|(&bar, _)| bar);
        // GTK 4 keeps the number in the bar's one child.
        let holder = |bar: Node<'_>| {
            bar.children().next().filter(|_| bar.children().count() == 1).map_or(bar.id, |range| range.id)
        };
        Ok(bar.map(|bar| self.object(holder(bar))))
    }
}
