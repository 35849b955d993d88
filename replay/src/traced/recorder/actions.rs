//! Clicks, keys and changes of a value.

use std::time::Instant;

use restring_driver::DriverError;
use restring_languages::Call;
use restring_model::{Action, Class, FailureKind, Node, Property, Role, Screen, States, tidy};

use super::{Recorder, Sight};
use crate::traced::{
    events::{Act, Gesture},
    gestures::{action, obstacle},
    journal::{Entry, Kind},
};

impl Recorder<'_> {
    pub(super) async fn act(&mut self, act: Act, sight: Sight) -> Result<(), DriverError> {
        let front = sight.screen.front();
        let typed_into = front
            .into_iter()
            .flat_map(Node::descendants)
            .rfind(|node| node.is(States::FOCUSED) && node.class() == Class::Field);
        let takes_text = |field: &Node<'_>| act.kind == Gesture::Type || field.role == Role::PasswordText;
        let Some(node) = sight.node().or(typed_into.filter(takes_text)).or(front) else { return Ok(()) };
        let Some(action) = action(&act, node) else { return Ok(()) };
        if node.role == Role::PasswordText && matches!(action, Action::Set(_) | Action::Type(_)) {
            self.session.keep_secret(&act.argument);
            self.journal.passwords.push(act.argument.clone());
        }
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

    pub(super) async fn acted(&mut self) -> Result<(), DriverError> {
        let Some(began) = self.journal.acting_since.take() else { return Ok(()) };
        let (screen, files) = self.session.observe(self.linger).await?;
        self.journal.add_files(files);
        let failure = self.session.failure().filter(|failure| failure.kind != FailureKind::Exited);
        if let Some(Entry { record, .. }) = self.journal.entries.last_mut() {
            (record.after, record.failure) = (screen, failure);
            record.took_ms = began.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
        }
        Ok(())
    }
}
