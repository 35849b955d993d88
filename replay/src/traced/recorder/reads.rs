//! Look-ups, and reads of a widget's attributes.

use restring_driver::DriverError;
use restring_languages::{Call, Frame};
use restring_model::{Action, Class, Property, Role, Screen, Value};

use super::{Recorder, Sight};
use crate::traced::{
    chain::{Chain, Found, Stop},
    events::{LookUp, Read},
    journal::{Entry, Kind},
    query::Query,
};

impl Recorder<'_> {
    pub(super) async fn look_up(
        &mut self,
        LookUp { parent, found, many, strings, frames }: LookUp,
    ) -> Result<(), DriverError> {
        let above = parent.as_ref().and_then(|parent| self.journal.latest.get(parent)).map(|&(at, _)| at);
        let mut sight = self.see(found.first()).await?;
        let (query, at) = (Query::new(strings), self.journal.look_ups.len());
        let is_missed = found.is_empty() && (!many || query.name().is_some());
        self.journal.look_ups.push(Found { query, frames: frames.clone(), widget: sight.widget, above });
        for (position, address) in found.iter().enumerate().rev() {
            // Of several matches, only the one that the script goes on to use gets the look-up's name.
            let chain =
                sight.node().filter(|_| position == 0).map(|node| Chain::to(node, &self.journal.look_ups, [at]));
            self.journal.latest.insert(address.clone(), (at, chain.unwrap_or_default()));
        }
        let (kind, chain) = match sight.node() {
            Some(node) if !many => (Kind::Unused, self.chain(node)),
            _ if is_missed => {
                sight = self.see(parent.as_ref().filter(|_| above.is_some())).await?;
                self.photograph(&sight.screen).await?;
                (Kind::Missed, self.chain_to_missing(&sight, at))
            }
            _ => return Ok(()),
        };
        self.note_read(
            kind.clone(),
            chain,
            Property::Exists,
            Value::Bool(kind == Kind::Unused),
            &sight.screen,
            &frames,
        );
        Ok(())
    }

    fn chain_to_missing(&self, sight: &Sight, look_up: usize) -> Chain {
        let (screen, query) = (&sight.screen, &self.journal.look_ups[look_up].query);
        let class = match query.role() {
            Some(Role::Frame | Role::Window) => Class::Window,
            Some(role) if role.is_dialog() => Class::Dialog,
            role => role.map_or(Class::Panel, Role::class),
        };
        let opened = self.journal.openers().last().and_then(|(opener, _)| screen.get(opener.chain.0.last()?.widget?));
        let opened = opened.filter(|&menu| {
            matches!(class, Class::Menu | Class::Panel) && sight.node().is_none_or(|parent| parent.contains(menu))
        });
        let base = match class {
            Class::Window => None,
            Class::Dialog => screen.windows().next(),
            _ => opened.or(sight.node()).or(screen.front()),
        };
        let mut chain = base.map(|base| self.chain(base)).unwrap_or_default();
        self.add_openers(&mut chain);
        let class = match () {
            _ if chain.0.is_empty() => Class::Window,
            _ if opened.is_some() => Class::Menu,
            _ => class,
        };
        chain.0.push(Stop {
            link: query.link_to_missing(class),
            widget: None,
            look_up: Some((look_up, Some(0))),
            echoes: Vec::new(),
            opener: None,
        });
        chain
    }

    pub(super) async fn read(&mut self, Read { property, node, value, frames }: Read) -> Result<(), DriverError> {
        let (at, known) = node.as_ref().and_then(|node| self.journal.latest.get(node)).cloned().unzip();
        let known = known.unwrap_or_default();
        let is_table = known.0.last().is_some_and(|stop| stop.link.class == Class::Table);
        if (property == Property::Size && !is_table) || !self.journal.is_a_check(property, at, &frames) {
            return Ok(());
        }
        let sight = self.see(node.as_ref().filter(|_| property != Property::Exists)).await?;
        let widget = self.id(node.as_ref());
        if let Some(found) = at.map(|at| &mut self.journal.look_ups[at]) {
            found.widget = widget.or(found.widget);
        }
        let (chain, value) = match (property, widget.and_then(|id| sight.screen.get(id))) {
            (Property::Exists, None) => (known, Some(Value::Bool(false))),
            (Property::Exists, Some(node)) => (self.chain(node), Some(Value::Bool(true))),
            (Property::Size, Some(node)) => (self.chain(node), node.rows.map(|rows| Value::Number(rows.into()))),
            (_, Some(node)) if node.role != Role::PasswordText => (self.chain(node), value),
            _ => return Ok(()),
        };
        if let Some(value) = value.filter(|_| !chain.0.is_empty()) {
            self.photograph(&sight.screen).await?;
            self.note_read(Kind::Step, chain, property, value, &sight.screen, &frames);
        }
        Ok(())
    }

    /// A script that polls makes one record, with what it read last.
    fn note_read(
        &mut self,
        kind: Kind,
        chain: Chain,
        property: Property,
        value: Value,
        screen: &Screen,
        frames: &[Frame],
    ) {
        let mut entry = self.journal.entry(
            kind,
            chain,
            Action::Read(property),
            screen,
            frames,
            &Call { frames, strings: Vec::new() },
        );
        entry.record.read = Some(value);
        entry.record.after = self.session.screen().clone();
        let name = |entry: &Entry| entry.look_up().and_then(|at| self.journal.look_ups[at].query.name());
        let statements =
            |entry: &Entry| entry.record.place.as_ref().map(|place| (place.callers.clone(), place.statement.clone()));
        let repeats = |earlier: &Entry| {
            let is_same_widget = earlier.record.reached == entry.record.reached
                || (name(earlier).is_some() && property == Property::Exists);
            earlier.record.step.action == entry.record.step.action
                && statements(earlier) == statements(&entry)
                && name(earlier) == name(&entry)
                && is_same_widget
        };
        let earlier = self.journal.recent().find(|(_, earlier)| repeats(earlier)).map(|(position, _)| position);
        earlier.into_iter().for_each(|position| self.journal.remove(position));
        self.journal.push(entry);
    }
}
