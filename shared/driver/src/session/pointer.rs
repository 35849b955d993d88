//! Clicks and drags.

use std::time::{Duration, Instant};

use restring_model::{Class, FailureKind, Locator, Node, Role, States, WidgetId};

use super::{Outcome, Session, aim::Spot, locate::in_popup, not_yet, title};
use crate::{
    DriverError,
    geometry::{Area, Point},
    mirror::Scope,
    toolkit::Placing,
    x11::Button,
};

/// Two clicks this close in time and place count as a double click.
const DOUBLE_TIME: Duration = Duration::from_millis(520);
const DOUBLE_DISTANCE: i32 = 12;
/// GTK 4 shows a button pressed for 250 ms before its action fires it.
const ACTION_DELAY: Duration = Duration::from_millis(260);
const DRAG_STAGES: i32 = 6;

/// A click that is ready to be made.
pub enum Press {
    At(WidgetId, Spot, Button),
    /// Through the widget's action, where the toolkit misreports places.
    Action(WidgetId, Spot, usize),
}

impl Press {
    pub fn spot(&self) -> Spot {
        let (Press::At(_, spot, _) | Press::Action(_, spot, _)) = self;
        *spot
    }
}

impl Session {
    pub(super) async fn click(&mut self, id: WidgetId, button: Button) -> Outcome {
        let press = self.prepare_press(id, button).await?;
        self.begin(&press)?;
        self.press(press).await?;
        // What an expander holds shows only once its window has grown, and then with no signal.
        if self.shown.get(id).is_some_and(|node| node.class() == Class::Button && node.is(States::EXPANDABLE)) {
            self.settle(Scope::Showing).await?;
        }
        Ok(())
    }

    /// Clicks, and makes sure that the widget then has, or lacks, a state.
    pub(super) async fn click_until(&mut self, id: WidgetId, state: States, wanted: bool) -> Outcome {
        self.click(id, Button::Left).await?;
        self.confirm(id, |node| node.is(state) == wanted).await
    }

    pub(super) fn begin(&mut self, press: &Press) -> Outcome {
        self.progress.bounds = Some(press.spot().bounds);
        Ok(self.commit()?)
    }

    pub(super) async fn prepare_press(&mut self, id: WidgetId, button: Button) -> Outcome<Press> {
        let screen = self.shown.clone();
        let node = self.require(&screen, id)?;
        let is_rough = self.toolkit(id).placing == Placing::Roughly;
        if let Some((actor, action)) = actor(node).filter(|_| is_rough && button == Button::Left) {
            let spot = if in_popup(node) {
                let bounds = self.view(id).await?.bounds.unwrap_or_default();
                Spot { bounds, seen: bounds, point: bounds.centre() }
            } else {
                self.aim(id).await?
            };
            return Ok(Press::Action(actor, spot, action));
        }
        Ok(Press::At(id, self.aim(id).await?, button))
    }

    pub(super) async fn press(&mut self, press: Press) -> Outcome {
        (self.history.typed, self.history.asked_for_menu) =
            (false, self.history.asked_for_menu && self.is_in_popup(&press));
        match press {
            Press::At(id, spot, button) => {
                let is_button = self.shown.get(id).is_some_and(|node| node.class() == Class::Button);
                self.point_at(id, spot).await?;
                self.x().click(button)?;
                self.history.asked_for_menu |= button == Button::Right || is_button;
                self.mirror.doubt(id);
            }
            Press::Action(id, _, action) => {
                if self.object(id).do_action(action).await == Some(false) {
                    let node = self.require(&self.shown, id)?;
                    return not_yet(FailureKind::Ignored, format!("{} did not take the click", title(node)));
                }
                self.await_timers(ACTION_DELAY).await?;
                self.mirror.doubt(id);
            }
        }
        Ok(self.settle(Scope::Changed).await?)
    }

    fn is_in_popup(&self, (Press::At(id, ..) | Press::Action(id, ..)): &Press) -> bool {
        self.shown.get(*id).is_some_and(in_popup)
    }

    /// Moves the pointer to where, or waits until when, a click does not pair up with an earlier one.
    async fn point_at(&mut self, id: WidgetId, Spot { seen, point, .. }: Spot) -> Outcome<Point> {
        self.reenter_after_popup().await?;
        let takes_any = self.shown.get(id).is_some_and(|node| {
            matches!(node.class(), Class::Button | Class::CheckBox | Class::RadioButton | Class::Menu)
        });
        let clicks = &mut self.history.clicks;
        clicks.retain(|(time, _)| time.elapsed() < DOUBLE_TIME);
        let is_apart = |point: &Point| {
            takes_any
                || clicks.iter().all(|(_, old)| (point.x - old.x).abs().max((point.y - old.y).abs()) >= DOUBLE_DISTANCE)
        };
        let beside = [0, 1, -1, 2, -2].map(|steps| Point { x: point.x + steps * DOUBLE_DISTANCE, ..point });
        let free = beside.into_iter().find(|point| seen.holds(*point) && is_apart(point));
        if let Some(&(last, _)) = clicks.last().filter(|_| free.is_none()) {
            tokio::time::sleep_until((last + DOUBLE_TIME).into()).await;
        }
        let point = free.unwrap_or(point);
        clicks.push((Instant::now(), point));
        self.x().move_pointer(point)?;
        Ok(point)
    }

    /// See [`Toolkit::loses_pointer`](crate::toolkit::Toolkit::loses_pointer).
    async fn reenter_after_popup(&mut self) -> Result<(), DriverError> {
        if self.history.had_popup && self.x().popups()?.is_empty() {
            self.history.had_popup = false;
            self.x().park_pointer()?;
            self.await_frame().await?;
        }
        Ok(())
    }

    pub(super) async fn double_click(&mut self, id: WidgetId) -> Outcome {
        // A table is double-clicked on its selected row.
        let node = self.require(&self.shown, id)?;
        let row = node.descendants().find(|item| node.class() == Class::Table && item.is(States::SELECTED));
        let id = row.map_or(id, |row| row.id);
        let spot = self.aim(id).await?;
        self.begin(&Press::At(id, spot, Button::Left))?;
        self.point_at(id, spot).await?;
        self.x().double_click()?;
        Ok(self.settle(Scope::Changed).await?)
    }

    pub(super) async fn drag(&mut self, id: WidgetId, destination: &Locator) -> Outcome {
        let screen = self.shown.clone();
        let Some(goal) = destination.find(&screen) else {
            return not_yet(FailureKind::NoSuchItem, format!("there is no one {destination} to drag to"));
        };
        self.require_usable(self.progress.reached.len() - 1, goal)?;
        self.aim(goal.id).await?;
        let spot = self.aim(id).await?;
        let Some(to) = self.view(goal.id).await?.seen().map(Area::centre) else {
            return not_yet(FailureKind::OutOfReach, format!("{} is not in view at the same time", title(goal)));
        };
        self.begin(&Press::At(id, spot, Button::Left))?;
        let from = self.point_at(id, spot).await?;
        self.x().press(Button::Left)?;
        // Source and target talk at each move, and the last is repeated for the answer to it.
        for stage in (1..=DRAG_STAGES).chain([DRAG_STAGES]) {
            self.await_frame().await?;
            let between = |from: i32, to: i32| from + (to - from) * stage / DRAG_STAGES;
            self.x().move_pointer(Point { x: between(from.x, to.x), y: between(from.y, to.y) })?;
        }
        self.await_frame().await?;
        self.x().release(Button::Left)?;
        Ok(self.settle(Scope::Changed).await?)
    }
}

/// The widget, or the part of it, that has an action which does what a click does; and that action's number.
fn actor(node: Node<'_>) -> Option<(WidgetId, usize)> {
    if !node.class().is_control() || matches!(node.class(), Class::Field | Class::Table) {
        return None;
    }
    let parts = [node].into_iter().chain(node.descendants()).filter(|part| part.role != Role::Label);
    let is_click = |name: &String| ["click", "toggle", "activate", "press"].contains(&name.as_str());
    parts.into_iter().find_map(|part| Some((part.id, part.actions.iter().position(is_click)?)))
}
