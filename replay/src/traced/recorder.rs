//! Turns each of the tracer's events into records, looking at the screen while the script waits.

use std::time::{Duration, Instant};

use restring_driver::{Camera, DriverError, Session};
use restring_languages::{Call, Frame};
use restring_model::{Action, Class, Node, Property, Role, Screen, States, Value, WidgetId, tidy};

use super::{
    chain::{Chain, Found, Stop, revealed},
    events::{Act, Address, Event, Gesture, LookUp, Read},
    gestures::{action, obstacle},
    journal::{Entry, Journal, Kind},
    query::Query,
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

    async fn look_up(&mut self, LookUp { parent, found, many, strings, frames }: LookUp) -> Result<(), DriverError> {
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
            opener: None,
        });
        chain
    }

    fn add_openers(&self, chain: &mut Chain) {
        for (opener, frames) in self.journal.openers() {
            let opened = opener.chain.0.last().and_then(|stop| stop.widget);
            chain.0.iter_mut().filter(|stop| stop.widget == opened).for_each(|stop| stop.opener = Some(frames.clone()));
        }
    }

    async fn read(&mut self, Read { property, node, value, frames }: Read) -> Result<(), DriverError> {
        let Some((at, known)) = node.as_ref().and_then(|node| self.journal.latest.get(node)).cloned() else {
            return Ok(());
        };
        if property == Property::Size && known.0.last().is_none_or(|stop| stop.link.class != Class::Table) {
            return Ok(());
        }
        if matches!(property, Property::Exists | Property::Name) && !self.journal.is_a_check(at, &frames) {
            return Ok(());
        }
        let sight = self.see(node.as_ref().filter(|_| property != Property::Exists)).await?;
        let widget = self.id(node.as_ref());
        self.journal.look_ups[at].widget = widget.or(self.journal.look_ups[at].widget);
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

    async fn act(&mut self, act: Act, sight: Sight) -> Result<(), DriverError> {
        let front = sight.screen.front();
        let typed_into = front
            .into_iter()
            .flat_map(Node::descendants)
            .rfind(|node| node.is(States::FOCUSED) && node.class() == Class::Field);
        let takes_text = |field: &Node<'_>| act.kind == Gesture::Type || field.role == Role::PasswordText;
        let Some(node) = sight.node().or(typed_into.filter(takes_text)).or(front) else { return Ok(()) };
        let Some(action) = action(&act, node) else { return Ok(()) };
        let found = act.node.as_ref().and_then(|node| self.journal.latest.get(node)).map(|&(at, _)| at);
        if let Some(at) = found {
            self.journal.look_ups[at].widget = sight.widget;
        }
        let mut entry = self.step(&act, action, node, found, &sight.screen);
        let link = entry.chain.0.len() - 1;
        entry.record.failure = sight.node().and_then(|node| obstacle(&act, node, sight.is_showing, link));
        self.photograph(&entry.record.before).await?;

        // A wrapper makes sure that a widget is there and enabled before it acts; so does every step.
        let is_guard = |earlier: &Entry| {
            matches!(earlier.record.step.action, Action::Read(Property::Exists | Property::Enabled))
                && found.is_some()
                && earlier.look_up() == found
        };
        let guards: Vec<usize> =
            self.journal.recent().filter(|(_, earlier)| is_guard(earlier)).map(|(position, _)| position).collect();
        guards.into_iter().for_each(|position| self.journal.remove(position));
        let holds = |opener: &Entry| {
            let opened = opener.chain.0.last().and_then(|stop| stop.widget);
            matches!(opener.kind, Kind::Opener(_))
                && entry.chain.0.iter().any(|stop| stop.widget == opened && stop.opener.is_some())
        };
        let goes_deeper = matches!(entry.kind, Kind::Opener(_));
        for opener in
            self.journal.entries.iter_mut().filter(|opener| matches!(opener.kind, Kind::Opener(_)) && !holds(opener))
        {
            opener.kind = Kind::Step;
        }
        self.journal.take(|opener| !goes_deeper && holds(opener));
        self.journal.push(entry);
        self.journal.acting_since = Some(Instant::now());
        Ok(())
    }

    /// A click on an item is a choice in its combo box or table, and a click on a menu only the way to one.
    fn step(&self, act: &Act, action: Action, node: Node<'_>, found: Option<usize>, screen: &Screen) -> Entry {
        let (journal, frames) = (&self.journal, &act.frames[..]);
        let is_click = matches!(action, Action::Click | Action::Select);
        let within = |class: Class| std::iter::once(node).chain(node.ancestors()).find(|above| above.class() == class);
        let open_combo = journal
            .openers()
            .last()
            .filter(|(opener, _)| opener.chain.0.last().is_some_and(|stop| stop.link.class == Class::ComboBox));
        let is_item = node.role.is_item() || node.class() == Class::Menu;
        let list = within(Class::ComboBox).or(within(Class::Table)).filter(|_| is_item);
        let holder = open_combo
            .filter(|_| is_item || node.is_window())
            .map(|(opener, _)| (opener.chain.clone(), &opener.record.before));
        let holder = holder.or_else(|| Some((self.chain(list?), screen)));
        let sought = found.map(|at| &journal.look_ups[at]);
        let item = if is_item { Some(tidy(node.caption())) } else { sought.and_then(|found| found.query.name()) };
        if let (Some((mut chain, before)), Some(item)) =
            (holder.filter(|_| is_click), item.filter(|item| !item.is_empty()))
        {
            self.add_openers(&mut chain);
            let argument = sought.map_or(Call { frames, strings: Vec::new() }, |found| Call {
                frames: &found.frames,
                strings: found.query.strings(Some(0)),
            });
            return journal.entry(Kind::Step, chain, Action::SelectItem(item.into()), before, frames, &argument);
        }
        let combo = within(Class::ComboBox).filter(|_| is_click && node.class() != Class::Field);
        let opens = combo.is_some() || (is_click && node.role == Role::Menu);
        let mut chain = self.chain(combo.unwrap_or(node));
        if act.node.is_some() {
            self.add_openers(&mut chain);
        }
        let has_text =
            matches!(act.kind, Gesture::Type | Gesture::Set | Gesture::Choose | Gesture::Combo | Gesture::Press);
        let argument = Call { frames, strings: has_text.then_some(act.argument.as_str()).into_iter().collect() };
        journal.entry(
            if opens { Kind::Opener(frames.into()) } else { Kind::Step },
            chain,
            action,
            screen,
            frames,
            &argument,
        )
    }

    async fn acted(&mut self) -> Result<(), DriverError> {
        let Some(began) = self.journal.acting_since.take() else { return Ok(()) };
        let (screen, files) = self.session.observe(self.linger).await?;
        self.journal.add_files(files);
        let failure = self.session.failure().filter(|failure| failure.kind != restring_model::FailureKind::Exited);
        if let Some(Entry { record, .. }) = self.journal.entries.last_mut() {
            (record.after, record.failure) = (screen, failure);
            record.took_ms = began.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
        }
        Ok(())
    }
}
