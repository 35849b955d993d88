//! What each method does to its widget.

use restring_model::{Action, Class, FailureKind, Locator, Node, Role, States, WidgetId};

use super::{Outcome, Session, failed, items::Item, not_yet, title};
use crate::{
    mirror::Scope,
    x11::{Button, parse_chords},
};

impl Session {
    pub(super) async fn act(&mut self, locator: &Locator, action: &Action) -> Outcome {
        let id = self.locate(locator).await?;
        self.require_usable(locator.0.len() - 1, self.require(&self.shown, id)?)?;
        let screen = self.shown.clone();
        let node = self.require(&screen, id)?;
        if self.camera.is_some() && matches!(action, Action::Set(_) | Action::Type(_) | Action::Key(_)) {
            self.progress.bounds = self.bounds(&[node]).await?[0];
        }
        match (action, node.class()) {
            (Action::Click | Action::Select, Class::Tab) => self.click_until(id, States::SELECTED, true).await,
            (Action::Select, Class::RadioButton) if shows_its_choice(node) => {
                self.click_until(id, States::CHECKED, true).await
            }
            (Action::Click | Action::Select, _) => self.click(id, Button::Left).await,
            (Action::RightClick, _) => self.click(id, Button::Right).await,
            (Action::DoubleClick, _) => self.double_click(id).await,
            (Action::DragTo(destination), _) => self.drag(id, destination).await,
            (Action::SelectItem(text), Class::ComboBox) => self.choose(id, text).await,
            (Action::SelectItem(text), _) => self.select_item(id, Item::Showing(text)).await,
            (Action::SelectRow(row), Class::Table) => self.select_item(id, Item::Row(*row)).await,
            (Action::SelectCell(row, column), Class::Table) => self.select_item(id, Item::Cell(*row, *column)).await,
            (Action::Expand(text), Class::Table) => self.unfold(id, text, true).await,
            (Action::Collapse(text), Class::Table) => self.unfold(id, text, false).await,
            (Action::Set(text), _) => self.set(node, text).await,
            (Action::Type(text), _) => self.type_text(editor(node), text).await,
            (Action::Key(chords), _) => match parse_chords(chords) {
                Ok(chords) => self.press_keys(id, &chords).await,
                Err(name) => failed(FailureKind::Unsuitable, format!("no key is called {name:?}")),
            },
            (Action::Close, _) if node.depth() == 0 => self.close(node).await,
            (Action::Close, Class::Dialog) => {
                failed(FailureKind::Unsuitable, "a dialog drawn inside a window has no title bar to close it by")
            }
            _ => failed(FailureKind::Unsuitable, format!("{} has no such method", title(node))),
        }
    }

    async fn set(&mut self, node: Node<'_>, text: &str) -> Outcome {
        let state = ["OFF", "ON"].iter().position(|word| word.eq_ignore_ascii_case(text.trim())).map(|at| at == 1);
        let toggles = node.class() == Class::CheckBox || matches!(node.role, Role::ToggleButton | Role::RadioButton);
        match (node.class(), state) {
            (_, Some(on)) if toggles && node.is(States::CHECKED) == on => Ok(()),
            (_, Some(on)) if toggles => self.click_until(node.id, States::CHECKED, on).await,
            _ if toggles => failed(FailureKind::Unsuitable, format!("{} is set to \"ON\" or \"OFF\"", title(node))),
            _ if self.sets_numbers_directly && node.role == Role::SpinButton && text.parse::<f64>().is_ok() => {
                self.slide(node, text).await
            }
            (Class::Field, _) => self.replace_text(editor(node), text).await,
            (Class::ComboBox, _) => match node.descendants().find(|inner| inner.class() == Class::Field) {
                Some(field) => self.replace_text(field.id, text).await,
                None => self.choose(node.id, text).await,
            },
            (Class::Slider, _) => self.slide(node, text).await,
            _ => failed(FailureKind::Unsuitable, format!("{} cannot be set", title(node))),
        }
    }

    async fn close(&mut self, window: Node<'_>) -> Outcome {
        let client = self.client_of(window).await?;
        self.commit()?;
        // A window ignores the request while its menu holds the pointer.
        self.close_popups(0).await?;
        self.x().close(client.id)?;
        Ok(self.settle(Scope::Changed).await?)
    }

    /// Waits for the sign that a widget took its input. Its going, or a question about it, is such a sign too.
    pub(super) async fn confirm(&mut self, id: WidgetId, took: impl Fn(Node<'_>) -> bool + Send) -> Outcome {
        self.wait = super::wait::Wait::new(self.wait.patience);
        loop {
            let verdict = match self.shown.get(id) {
                Some(node) if !took(node) && node.blocked_by().is_none() => {
                    not_yet(FailureKind::Ignored, format!("{} did not take the input", title(node)))
                }
                _ => Ok(()),
            };
            if self.unless_early(verdict).await?.is_some() {
                return Ok(());
            }
        }
    }
}

/// Whether a radio button's group tells which of them is chosen. Those of a GTK 3 popover do not.
fn shows_its_choice(button: Node<'_>) -> bool {
    let mut group = button.parent().into_iter().flat_map(Node::children);
    group.any(|other| other.role == Role::RadioButton && other.is(States::CHECKED))
}

/// The part of a spin button that takes text, where that is not the whole.
fn editor(node: Node<'_>) -> WidgetId {
    let inner = node.descendants().find(|inner| inner.is(States::EDITABLE));
    inner.filter(|_| node.role == Role::SpinButton && !node.is(States::EDITABLE)).map_or(node.id, |inner| inner.id)
}
