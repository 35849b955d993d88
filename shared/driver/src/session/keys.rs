//! Giving a widget the keyboard, and typing.

use restring_model::{Class, FailureKind, Node, Role, States, WidgetId};
use xkeysym::Keysym;

use super::{Outcome, Session, locate::is_popup, not_yet, title};
use crate::{
    DriverError,
    mirror::Scope,
    x11::{Button, Chord, parse_chords, spell},
};

/// Enough to go once round a large window.
const MOST_TABS: usize = 150;

impl Session {
    /// Presses chords wherever the focus is, with no record. Returns false if a key's name is unknown.
    pub async fn press_raw(&mut self, chords: &str) -> Result<bool, DriverError> {
        let Ok(chords) = parse_chords(chords) else { return Ok(false) };
        self.strike(&chords).await?;
        self.x().sync().map(|()| true)
    }

    pub(super) async fn press_keys(&mut self, id: WidgetId, chords: &[Chord]) -> Outcome {
        self.focus(id).await?;
        self.commit()?;
        // A key may open what the next one is meant for.
        for (position, chord) in chords.iter().enumerate() {
            if position > 0 {
                self.await_frame().await?;
            }
            self.strike(std::slice::from_ref(chord)).await?;
        }
        (self.history.typed, self.history.asked_for_menu) = (false, true);
        self.mirror.doubt(id);
        Ok(self.settle(Scope::Changed).await?)
    }

    pub(super) async fn type_text(&mut self, id: WidgetId, text: &str) -> Outcome {
        self.focus(id).await?;
        self.commit()?;
        self.enter(id, &spell(text)).await
    }

    pub(super) async fn replace_text(&mut self, id: WidgetId, text: &str) -> Outcome {
        self.focus(id).await?;
        let old = self.require(&self.shown, id)?.value.clone();
        self.commit()?;
        let clear = [vec![Keysym::Control_L, Keysym::a], vec![Keysym::BackSpace]];
        self.enter(id, &[&clear[..], &spell(text)].concat()).await?;
        // An application may complete or format the text, so any change shows that it arrived.
        let is_number = |text: &str| text.trim().parse::<f64>().ok();
        let is_wanted = |new: &str| new == text || is_number(text).is_some() && is_number(new) == is_number(text);
        let submits = text.contains(['\n', '\t']);
        self.confirm(id, |node| submits || node.value.as_deref().is_none_or(is_wanted) || node.value != old).await
    }

    async fn enter(&mut self, id: WidgetId, chords: &[Chord]) -> Outcome {
        self.strike(chords).await?;
        (self.history.typed, self.history.asked_for_menu) = (true, false);
        self.mirror.doubt(id);
        Ok(self.settle(Scope::Changed).await?)
    }

    pub(super) async fn strike(&mut self, mut chords: &[Chord]) -> Result<(), DriverError> {
        while !chords.is_empty() {
            let (count, layout_changed) = self.x().provide_keys(chords)?;
            if layout_changed {
                self.await_frame().await?;
            }
            let (now, later) = chords.split_at(count.max(1));
            now.iter().try_for_each(|chord| self.x().strike(chord))?;
            if !later.is_empty() {
                self.await_frame().await?;
            }
            chords = later;
        }
        Ok(())
    }

    /// Presses one key and reads what it changed.
    pub(super) async fn tap(&mut self, key: Keysym) -> Result<(), DriverError> {
        self.x().strike(&[key])?;
        self.settle(Scope::Changed).await
    }

    pub(super) async fn escape(&mut self) -> Result<(), DriverError> {
        self.tap(Keysym::Escape).await
    }

    pub(super) async fn focus(&mut self, id: WidgetId) -> Outcome {
        let screen = self.shown.clone();
        let node = self.require(&screen, id)?;
        if node.is_window() && (is_popup(node) || !self.x().popups()?.is_empty()) {
            return Ok(());
        }
        if !has_focus(node) {
            self.dismiss_completions().await?;
        }
        if !is_popup(node.top()) {
            self.bring_forward(node.top()).await?;
        }
        if node.is_window() || self.has_focus(id) {
            return Ok(());
        }
        if self.toolkit(id).grabs_focus {
            self.object(id).grab_focus().await;
            self.mirror.doubt(id);
            self.settle(Scope::Doubted).await?;
        }
        if !self.has_focus(id) && node.class() == Class::Field {
            let press = self.prepare_press(id, Button::Left).await?;
            self.press(press).await?;
        }
        // What cannot hold the focus gets its keys through its window.
        if self.has_focus(id) || !node.class().is_control() || node.role == Role::PageTab || self.tab_to(id).await? {
            return Ok(());
        }
        not_yet(FailureKind::Ignored, format!("{} does not take the keyboard", title(node)))
    }

    fn has_focus(&self, id: WidgetId) -> bool {
        self.shown.get(id).is_some_and(has_focus)
    }

    /// Moves the focus as a user without a mouse would. Returns whether it arrived.
    pub(super) async fn tab_to(&mut self, id: WidgetId) -> Outcome<bool> {
        let mut passed = Vec::new();
        for _ in 0..MOST_TABS {
            let holder = self.shown.nodes().rfind(|node| node.is(States::FOCUSED) && !node.is_window());
            if self.has_focus(id)
                || holder.is_some_and(|holder| passed.iter().filter(|&&id| id == holder.id).count() > 1)
            {
                break;
            }
            passed.extend(holder.map(|holder| holder.id));
            // A text view would take a plain Tab for text.
            let in_text = holder.is_some_and(|holder| holder.is(States::MULTI_LINE) && holder.class() == Class::Field);
            self.x().strike(if in_text { &[Keysym::Control_L, Keysym::Tab] } else { &[Keysym::Tab] })?;
            self.mirror.doubt(id);
            self.settle(Scope::Changed).await?;
        }
        Ok(self.has_focus(id))
    }

    /// Closes the suggestions that typing brought up, which would swallow the next click.
    pub(super) async fn dismiss_completions(&mut self) -> Result<(), DriverError> {
        if std::mem::take(&mut self.history.typed) && !self.x().popups()?.is_empty() {
            self.escape().await?;
        }
        Ok(())
    }
}

fn has_focus(node: Node<'_>) -> bool {
    let in_combo_box = node.parent().filter(|parent| parent.role == Role::ComboBox && node.class() == Class::Field);
    [node].into_iter().chain(node.descendants()).chain(in_combo_box).any(|node| node.is(States::FOCUSED))
}
