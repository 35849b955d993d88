//! Turns each of the tracer's events into records, looking at the screen while the script waits.

mod actions;
mod reads;

use std::time::Duration;

use restring_driver::{Camera, DriverError, Session};
use restring_model::{Node, Screen, WidgetId};

use super::{
    chain::{Chain, revealed},
    events::{Address, Event, Gesture},
    journal::Journal,
};

pub struct Recorder<'a> {
    pub journal: Journal<'a>,
    pub session: &'a mut Session,
    pub camera: Option<&'a Camera>,
    pub linger: Duration,
    /// The node that the script gave the focus to, for the keys that follow.
    pub focus: Option<Address>,
}

/// A node on a screen that shows it, if only because it was revealed.
struct Sight {
    screen: Screen,
    widget: Option<WidgetId>,
    is_showing: bool,
}

impl Sight {
    fn node(&self) -> Option<Node<'_>> {
        self.screen.get(self.widget?)
    }
}

impl Recorder<'_> {
    /// False if the event's node is gone, and the tracer is to find it again.
    pub async fn hear(&mut self, event: Event) -> Result<bool, DriverError> {
        match event {
            Event::LookUp(look_up) => self.look_up(look_up).await?,
            Event::Act(act) if act.kind == Gesture::Focus => self.focus = act.node,
            Event::Act(act) => {
                let given_focus = self.focus.take();
                let sight = self.see(act.node.as_ref().or(given_focus.as_ref())).await?;
                if act.can_find_again && act.node.is_some() && sight.node().is_none() {
                    return Ok(false);
                }
                self.act(act, sight).await?;
            }
            Event::Acted => self.acted().await?,
            Event::Read(read) => self.read(read).await?,
            Event::Raised(raised) => self.journal.raised(&raised),
        }
        Ok(true)
    }

    fn id(&self, address: Option<&Address>) -> Option<WidgetId> {
        address.and_then(|(bus_name, path)| self.session.widget_id(bus_name, path))
    }

    async fn see(&mut self, address: Option<&Address>) -> Result<Sight, DriverError> {
        let (screen, files) = self.session.observe(Duration::ZERO).await?;
        self.journal.add_files(files);
        let widget = self.id(address).filter(|&id| screen.get(id).is_some());
        if widget.is_some() || address.is_none() {
            return Ok(Sight { screen, widget, is_showing: true });
        }
        let survey = self.session.survey().await?;
        let widget = self.id(address);
        Ok(Sight { screen: widget.and_then(|id| revealed(&survey, id)).unwrap_or(screen), widget, is_showing: false })
    }

    async fn photograph(&mut self, screen: &Screen) -> Result<(), DriverError> {
        let Some(path) = self.camera.and_then(|camera| camera(screen)) else { return Ok(()) };
        let written = tokio::fs::write(&path, self.session.screenshot().await?).await;
        written.map_err(|error| DriverError::Machine(format!("cannot write {}: {error}", path.display())))
    }

    /// The chain to a node, through the look-ups that found it, or else a container of it, and through open menus.
    fn chain(&self, node: Node<'_>) -> Chain {
        let journal = &self.journal;
        let found = |node: Node<'_>| {
            journal.latest.values().map(|&(at, _)| at).filter(|&at| journal.look_ups[at].widget == Some(node.id)).max()
        };
        let own = std::iter::once(node).chain(node.ancestors()).find_map(found);
        let openers = journal.openers().filter_map(|(opener, _)| opener.look_up());
        Chain::to(node, &journal.look_ups, own.into_iter().chain(openers))
    }

    fn add_openers(&self, chain: &mut Chain) {
        for (opener, frames) in self.journal.openers() {
            for (position, passed) in opener.chain.0.iter().enumerate() {
                let Some(stop) = chain.0.iter_mut().find(|stop| stop.widget == passed.widget) else { continue };
                stop.echoes.extend(passed.look_up.filter(|&look_up| Some(look_up) != stop.look_up));
                if position + 1 == opener.chain.0.len() {
                    stop.opener = Some(frames.clone());
                }
            }
        }
    }
}
