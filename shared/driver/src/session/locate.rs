//! Following a chain to its widget, and opening the menus on the way.

use restring_model::{Class, FailureKind, Link, Locator, Node, Role, Screen, States, WidgetId};

use super::{Outcome, Session, not_yet, title};
use crate::{DriverError, mirror::Scope, x11::Button};

/// More than any chain of menus needs.
const MOST_ESCAPES: usize = 8;

impl Session {
    pub(super) async fn locate(&mut self, locator: &Locator) -> Outcome<WidgetId> {
        self.progress.reached.clear();
        for (position, link) in locator.0.iter().enumerate() {
            let id = self.follow(position, link)?;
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
        let screen = &self.screen;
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
            [] => not_yet(FailureKind::Missing(position), format!("no {link} is showing{place}")),
            _ => not_yet(FailureKind::Ambiguous(position), format!("{} widgets match {link}{place}", found.len())),
        }
    }

    /// Where the items of a context menu are, since no toolkit puts them all below the widget that was clicked.
    fn detached_menus<'a>(&self, parent: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let applies = self.history.asked_for_menu && parent.class() != Class::Menu;
        parent.screen().windows().filter(move |window| applies && is_popup(*window))
    }

    async fn open_menu(&mut self, position: usize, id: WidgetId) -> Outcome {
        let screen = self.screen.clone();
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
        self.reclaim_slot().await?;
        let press = self.prepare_press(id, Button::Left).await?;
        self.press(press).await?;
        self.progress.opened.retain(|&other| other != id);
        self.progress.opened.push(id);
        Ok(())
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

    /// Takes a job slot back before acting. Much may have changed while it was lent.
    pub(super) async fn reclaim_slot(&mut self) -> Outcome {
        let asked = std::time::Instant::now();
        if self.lease.reclaim_slot().await {
            self.wait.started += asked.elapsed();
            self.settle(Scope::Changed).await?;
        }
        Ok(())
    }

    /// Closes the menus and lists that this step opened.
    pub(super) async fn close_menus(&mut self) -> Result<(), DriverError> {
        let Some(&outermost) = self.progress.opened.first() else { return Ok(()) };
        let is_left_open = |screen: &Screen| screen.get(outermost).is_some_and(is_open);
        for _ in 0..MOST_ESCAPES {
            let was_nested = self.screen.get(outermost).is_some_and(in_popup);
            if self.x().popups()?.is_empty() || self.failure().is_some() || was_nested && !is_left_open(&self.screen) {
                break;
            }
            self.escape().await?;
        }
        // Qt leaves the keyboard with the menu bar.
        let bar = self.screen.get(outermost).and_then(Node::parent).filter(|bar| bar.role == Role::MenuBar);
        if bar.is_some_and(|bar| bar.is(States::FOCUSED)) {
            self.escape().await?;
        }
        Ok(())
    }
}

fn is_open(menu: Node<'_>) -> bool {
    menu.is(States::EXPANDED)
        || menu.descendants().any(|node| node.class() == Class::Menu || node.role == Role::PopupMenu)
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
    let is_listed = node.class() == Class::Menu || node.role.is_item() || node.ancestors().any(|up| up.role.is_item());
    node.ancestors().find(|up| {
        up.class() == Class::Menu
            || up.role == Role::PopupMenu
            || (up.role == Role::ComboBox && is_listed)
            || (up.depth() == 0 && is_popup(*up))
    })
}
