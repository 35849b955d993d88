//! Gets at the widgets that lie off their window until it is made larger.

use restring_model::{
    Rect,
    graph::{Event, EventId, WindowId},
};

use crate::{
    explorer::{Care, Explorer},
    subject::{Result, Subject},
    words,
};

impl<S: Subject> Explorer<'_, S> {
    /// Maximizes a window, if it offers that and was not yet. Returns whether it did.
    pub async fn widen(&mut self, window: WindowId) -> Result<bool> {
        let way = {
            let model = &self.rip.knowledge().model;
            let mut ways = model.events_in(window).filter(|event| words::widens(&event.name));
            ways.find(|event| self.is_ready(model, event.id)).map(|event| (event.id, event.step.action.clone()))
        };
        let Some((id, action)) = way.filter(|_| self.visit.widening.is_none()) else { return Ok(false) };
        Ok(self.act(id, action, Care { expects_window: true, ..Care::default() }).await?.is_none())
    }

    /// If a window was maximized, and the event's widget was first seen outside it, adds that step to its route.
    pub fn route_past_widening(&self, event: &Event) {
        let mut knowledge = self.rip.knowledge();
        let frame = knowledge.model.event(EventId::of_window(event.window_id)).and_then(|own| own.signature.bounds);
        let lies_outside = frame.zip(event.signature.bounds).is_some_and(|(frame, own)| !holds_centre(frame, own));
        if let Some((hop, route)) = self.visit.widening.as_ref().zip(event.route.as_ref())
            && lies_outside
            && event.menu.is_none()
            && !route.hops().iter().any(|earlier| earlier.event == hop.event)
            && let Some(route) = route.then(hop.clone())
        {
            knowledge.model.set_route(event.id, route, false, None);
        }
    }
}

/// Whether the middle of `inner` lies in `frame`.
pub fn holds_centre(frame: Rect, inner: Rect) -> bool {
    let (x, y) = (inner.x + inner.width / 2, inner.y + inner.height / 2);
    (frame.x..frame.x + frame.width).contains(&x) && (frame.y..frame.y + frame.height).contains(&y)
}
