//! Choosing from a combo box.

use restring_model::{Class, FailureKind, States, WidgetId, tidy};
use xkeysym::Keysym;

use super::{
    Outcome, Session, Stop,
    items::{Item, in_row, instead, shows},
    locate::in_popup,
    not_yet, title,
};
use crate::{toolkit::Placing, x11::Button};

impl Session {
    pub(super) async fn choose(&mut self, combo: WidgetId, text: &str) -> Outcome {
        let press = self.prepare_press(combo, Button::Left).await?;
        let old = self.require(&self.shown, combo)?.value.clone();
        self.progress.bounds = Some(press.spot().bounds);
        self.pop_up(combo, press).await?;
        let item = loop {
            let found = self.find_choice(combo, text).await;
            if let Some(item) = self.unless_early(found).await? {
                break item;
            }
        };
        self.commit()?;
        let screen = self.shown.clone();
        self.require_usable(self.progress.reached.len() - 1, self.require(&screen, item)?)?;
        let by_pointer = self.toolkit(combo).placing == Placing::OnScreen;
        match if by_pointer { Some(self.prepare_press(item, Button::Left).await) } else { None } {
            Some(Ok(press)) => self.press(press).await?,
            Some(Err(Stop::Driver(error))) => return Err(error.into()),
            _ => self.walk_to(item).await?,
        }
        let is_chosen = |value: &Option<String>| value.as_deref().is_none_or(|value| tidy(value) == tidy(text));
        // Some combo boxes tell nothing of their item, so a list that closed on the right row has to do.
        let is_mute = !screen
            .get(combo)
            .is_some_and(|combo| combo.descendants().any(|item| old.as_deref().is_some_and(|old| shows(item, old))));
        self.confirm(combo, |node| is_chosen(&node.value) || (is_mute && node.screen().get(item).is_none())).await
    }

    async fn find_choice(&mut self, combo: WidgetId, text: &str) -> Outcome<WidgetId> {
        let screen = self.shown.clone();
        let node = self.require(&screen, combo)?;
        if let Some(item) = node.descendants().rfind(|&item| shows(item, text) && in_popup(item)) {
            return Ok(item.id);
        }
        match node.descendants().rfind(|list| list.class() == Class::Table) {
            Some(list) => self.find_item(list.id, Item::Showing(text)).await,
            None => not_yet(FailureKind::NoSuchItem, format!("{} has no item {text:?}{}", title(node), instead(node))),
        }
    }

    /// Goes down an open list with the keyboard, and picks the item.
    async fn walk_to(&mut self, item: WidgetId) -> Outcome {
        let screen = self.shown.clone();
        let node = self.require(&screen, item)?;
        let row = [node]
            .into_iter()
            .chain(node.ancestors())
            .find(|up| up.role.is_item() || up.class() == Class::Menu)
            .unwrap_or(node);
        let position = row.parent().map_or(0, |list| list.children().take_while(|other| *other != row).count());
        for key in [Keysym::Home].into_iter().chain(std::iter::repeat_n(Keysym::Down, position + 3)) {
            self.mirror.doubt(row.id);
            self.tap(key).await?;
            let mark = if row.class() == Class::Menu { States::SELECTED } else { States::FOCUSED };
            if self.shown.get(row.id).is_some_and(|row| in_row(row, mark)) {
                return Ok(self.tap(Keysym::Return).await?);
            }
        }
        not_yet(FailureKind::OutOfReach, format!("the keyboard does not reach the item {:?}", node.caption()))
    }
}
