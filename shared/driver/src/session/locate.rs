//! Following a chain to its widget, and opening the menus on the way.

use restring_model::{Class, FailureKind, Link, Locator, Node, Role, States, WidgetId};

use super::{Outcome, Session, Stop, not_yet, pointer::Press, title};
use crate::{
    DriverError,
    mirror::{Extent, Scope},
    x11::Button,
};

/// More than any chain of menus needs.
const MOST_ESCAPES: usize = 8;

impl Session {
    pub(super) async fn locate(&mut self, locator: &Locator) -> Outcome<WidgetId> {
        self.progress.reached.clear();
        for (position, link) in locator.0.iter().enumerate() {
            let id = match self.follow(position, link) {
                Err(Stop::NotYet(miss)) if miss.kind == FailureKind::Missing(position) && self.seek(link).await? => {
                    self.follow(position, link)?
                }
                found => found?,
            };
            self.progress.reached.push(id);
            if link.class == Class::Menu && position + 1 < locator.0.len() {
                self.open_menu(position, id).await?;
            }
        }
        self.progress
            .reached
            .last()
            .map_or_else(|| not_yet(FailureKind::Missing(0), "the step names no widget"), |&id| Ok(id))
    }

    fn follow(&self, position: usize, link: &Link) -> Outcome<WidgetId> {
        let screen = &self.shown;
        let parent = self.progress.reached.last().map(|&id| self.require(screen, id)).transpose()?;
        let mut found = link.matches(screen, parent);
        if let Some(parent) = parent.filter(|_| found.is_empty() && link.class == Class::Menu) {
            found = self.detached_menus(parent).flat_map(|popup| link.matches(screen, Some(popup))).collect();
        }
        // A menu that this step opened may hold an item of its own name.
        if let Some(opened) = found.iter().find(|node| self.progress.opened.contains(&node.id)) {
            return Ok(opened.id);
        }
        let place = parent.map_or(String::new(), |parent| format!(" in {}", title(parent)));
        match found[..] {
            [node] => Ok(node.id),
            [] => {
                let near = link.near_miss(screen, parent).map(|caption| format!("; there is {caption:?}"));
                let message = format!("no {link} is showing{place}{}", near.unwrap_or_default());
                not_yet(FailureKind::Missing(position), message)
            }
            _ => not_yet(FailureKind::Ambiguous(position), format!("{} widgets match {link}{place}", found.len())),
        }
    }

    /// Looks for the link's widget among those that are scrolled out of view, which some toolkits call hidden.
    async fn seek(&mut self, link: &Link) -> Outcome<bool> {
        let Some(&parent) = self.progress.reached.last() else { return Ok(false) };
        let hides_some = |node: Node<'_>| {
            let toolkit = self.toolkit(node.id);
            let is_in_pane = toolkit.is_browser
                || node.role == Role::ScrollPane
                || node.ancestors().any(|up| up.role == Role::ScrollPane);
            toolkit.hides_scrolled && is_in_pane && node.children().count() < self.mirror.entry(node.id).children.len()
        };
        let is_worth_it = self.shown.get(parent).is_some_and(|parent| parent.descendants().any(hides_some));
        if !is_worth_it || link.class.is_window() || link.class == Class::Menu || self.progress.sought_on == self.shown
        {
            return Ok(false);
        }
        self.refresh(Scope::Scrolled).await?;
        self.progress.sought_on = self.shown.clone();
        let wider = self.mirror.screen(Extent::AsIfShowing, &[]);
        let [found] = link.matches(&wider, wider.get(parent))[..] else { return Ok(false) };
        let id = found.id;
        let pane = found.ancestors().find(|up| up.role == Role::ScrollPane && self.shown.get(up.id).is_some());
        self.object(id).scroll_into_view().await;
        self.settle_at(id).await?;
        if let Some(pane) = pane.filter(|_| self.shown.get(id).is_none()) {
            self.page_through(pane.id, |screen| screen.get(id).is_some()).await?;
        }
        self.progress.sought_on = self.shown.clone();
        Ok(true)
    }

    /// Where the items of a context menu are, since no toolkit puts them all below the widget that was clicked.
    fn detached_menus<'a>(&self, parent: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let applies = self.history.asked_for_menu && parent.class() != Class::Menu;
        parent.screen().windows().filter(move |window| applies && is_popup(*window))
    }

    async fn open_menu(&mut self, position: usize, id: WidgetId) -> Outcome {
        let screen = self.shown.clone();
        let menu = self.require(&screen, id)?;
        if is_open(menu) {
            return Ok(());
        }
        // Clicking an item that is no menu would fire it.
        if !menu.is(States::HAS_POPUP) {
            return not_yet(FailureKind::Missing(position + 1), format!("{} has no items", title(menu)));
        }
        if self.progress.opened.contains(&id) && !self.x().popups()?.is_empty() {
            return Ok(());
        }
        self.require_usable(position, menu)?;
        let press = self.prepare_press(id, Button::Left).await?;
        self.pop_up(id, press).await
    }

    /// Opens a menu or a list, for [`Session::close_menus`] to close.
    pub(super) async fn pop_up(&mut self, id: WidgetId, press: Press) -> Outcome {
        if self.progress.opened.is_empty() {
            self.progress.earlier_popups = self.x().popups()?.len();
        }
        if !self.progress.opened.contains(&id) {
            self.progress.opened.push(id);
        }
        self.press(press).await
    }

    /// Refuses what a user could not act on.
    pub(super) fn require_usable(&self, position: usize, node: Node<'_>) -> Outcome {
        if let Some(dialog) = node.blocked_by().filter(|dialog| !node.contains(*dialog)) {
            return not_yet(FailureKind::Blocked, format!("{} is behind the modal {}", title(node), title(dialog)));
        }
        if !node.is(States::ENABLED) {
            return not_yet(FailureKind::Disabled(position), format!("{} is disabled", title(node)));
        }
        Ok(())
    }

    pub(super) async fn close_popups(&mut self, keep: usize) -> Result<(), DriverError> {
        for _ in 0..MOST_ESCAPES {
            if self.x().popups()?.len() <= keep || self.failure().is_some() {
                break;
            }
            self.escape().await?;
        }
        Ok(())
    }

    /// Closes the menus and lists that this step opened.
    pub(super) async fn close_menus(&mut self) -> Result<(), DriverError> {
        let Some(&outermost) = self.progress.opened.first() else { return Ok(()) };
        self.close_popups(self.progress.earlier_popups).await?;
        // Some menus are drawn inside their window.
        for _ in 0..self.progress.opened.len() {
            if self.shown.get(outermost).is_some_and(is_open) {
                self.escape().await?;
            }
        }
        // Qt and Swing leave the keyboard with the menu bar.
        let bar = self.shown.get(outermost).and_then(Node::parent).filter(|bar| bar.role == Role::MenuBar);
        if bar.is_some_and(|bar| bar.is(States::FOCUSED) || bar.children().any(|menu| menu.is(States::SELECTED))) {
            self.escape().await?;
        }
        Ok(())
    }
}

pub fn is_open(menu: Node<'_>) -> bool {
    menu.descendants().any(|node| node.class() == Class::Menu || node.role == Role::PopupMenu)
}

pub fn is_popup(window: Node<'_>) -> bool {
    matches!(window.role, Role::Window | Role::PopupMenu | Role::Menu)
}

/// Whether a widget is drawn in a menu or a drop-down list.
pub fn in_popup(node: Node<'_>) -> bool {
    popup_root(node).is_some()
}

/// The nearest ancestor whose content is drawn in a pop-up.
pub fn popup_root(node: Node<'_>) -> Option<Node<'_>> {
    let is_listed = node.class() == Class::Menu
        || node.role == Role::Label
        || node.role.is_item()
        || node.ancestors().any(|up| up.role.is_item());
    node.ancestors().find(|up| {
        up.class() == Class::Menu
            || up.role == Role::PopupMenu
            || (up.role == Role::ComboBox && is_listed)
            || (up.class() == Class::Button && node.class() == Class::Menu)
            || (up.depth() == 0 && is_popup(*up))
    })
}
