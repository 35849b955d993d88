//! The windows of a build, and how one is known again under another title.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Model, WindowId, id::Key, volatile::lasting_title};
use crate::{Attribute, Class, Link, Node, Pattern, Role, States, Step, Target, Term};

const MAX_TITLES: usize = 32;
const SEPARATORS: [&str; 4] = [" - ", " – ", " — ", ": "];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub id: WindowId,
    /// The first title that it was seen with.
    pub title: String,
    pub titles: BTreeSet<String>,
    pub role: Role,
    pub modal: bool,
    /// It only asks or tells something: each of its events closes it.
    pub prompt: bool,
    /// It is open at a fresh start.
    pub initial: bool,
}

impl Window {
    pub(super) fn of(id: WindowId, node: Node<'_>) -> Window {
        let only_push_buttons = || {
            let mut controls = node.descendants().filter(|below| below.class().is_control());
            controls.all(|control| control.role == Role::PushButton) && buttons(node).count() <= 4
        };
        Window {
            id,
            title: node.caption().into(),
            titles: BTreeSet::from([node.caption().into()]),
            role: node.role,
            modal: node.is(States::MODAL) || is_popup(node),
            prompt: is_popup(node) || (node.role.is_dialog() && node.is(States::MODAL) && only_push_buttons()),
            initial: false,
        }
    }

    pub fn has_title(&self, title: &str) -> bool {
        self.titles.contains(title)
    }

    /// A context menu, or another window without a frame.
    pub fn is_popup(&self) -> bool {
        matches!(self.role, Role::Window | Role::PopupMenu | Role::Menu)
    }

    /// The text that all of its titles start with, and end with: the application's name and a separator, or nothing.
    pub(super) fn affixes(&self) -> (&str, &str) {
        let title = self.title.as_str();
        let ends = SEPARATORS.iter().filter_map(|separator| title.rfind(separator)).map(|at| ("", &title[at..]));
        let starts = SEPARATORS.iter().filter_map(|s| title.find(s).map(|at| (&title[..at + s.len()], "")));
        let common = |(start, end): &(&str, &str)| self.titles.iter().all(|t| t.starts_with(start) && t.ends_with(end));
        ends.chain(starts).chain([(title, ""), ("", title)]).find(common).unwrap_or_default()
    }
}

impl Model {
    /// A link that fits every title of the main window, if it has several.
    pub(super) fn main_link(&self) -> Option<Link> {
        let (start, end) = self.window(WindowId::MAIN).filter(|main| main.titles.len() > 1)?.affixes();
        let pattern = Pattern::new(&format!("{}.*{}", Pattern::escape(start), Pattern::escape(end))).ok();
        let term = match pattern {
            Some(pattern) if (start, end) != ("", "") => Term::Matches(Attribute::Name, pattern),
            _ => Term::Index(0),
        };
        Some(Link { class: Class::Window, terms: vec![term] })
    }

    pub(super) fn add_window(&mut self, window: &Window) {
        self.index.take();
        let link = self.main_link();
        let known = self.windows.entry(window.id).or_insert_with(|| window.clone());
        known.titles.extend(window.titles.iter().take(MAX_TITLES.saturating_sub(known.titles.len())).cloned());
        known.modal |= window.modal;
        known.prompt &= window.prompt;
        known.initial |= window.initial;
        if let Some(new_link) = self.main_link().filter(|new_link| Some(new_link) != link.as_ref()) {
            for event in self.events.iter_mut().filter(|event| event.from_main) {
                rename_root(&mut event.step, Some(&new_link));
            }
        }
    }
}

pub(super) fn rename_root(step: &mut Step, link: Option<&Link>) {
    if let (Target::Widget(locator), Some(link)) = (&mut step.target, link)
        && let Some(root) = locator.0.first_mut()
    {
        root.clone_from(link);
    }
}

/// Titles follow documents, so the main window is known by its place: the first frame, or the first with a menu bar.
pub(super) fn identify(node: Node<'_>) -> WindowId {
    let screen = node.screen();
    if is_popup(node) {
        let owner = screen.front().filter(|&front| !is_popup(front)).map_or(WindowId::MAIN, identify);
        return WindowId(Key::ROOT.with("pop-up").with_number(owner.0).0);
    }
    if is_frame(node) {
        let frames = || screen.windows().filter(|&window| is_frame(window));
        let main = frames().min_by_key(|&frame| menu_titles(frame).is_empty()).unwrap_or(node);
        let twins = || !menu_titles(node).is_empty() && menu_titles(node) == menu_titles(main);
        if main == node || twins() || lasting_title(main.caption()) == lasting_title(node.caption()) {
            return WindowId::MAIN;
        }
    }
    let title = lasting_title(node.caption());
    let mut key = Key::ROOT.with(&title);
    // Message boxes share titles such as "Question", or have none.
    if node.role == Role::Alert || title.is_empty() {
        key = buttons(node).fold(key, |key, button| key.with(button.caption()));
    }
    WindowId(key.0)
}

/// Qt gives a plain widget that is a window no role of its own.
pub(super) fn is_frame(node: Node<'_>) -> bool {
    node.class() == Class::Window && !is_popup(node) && node.role != Role::ToolTip
}

pub(super) fn is_popup(node: Node<'_>) -> bool {
    node.depth() == 0 && matches!(node.role, Role::Window | Role::PopupMenu | Role::Menu)
}

fn buttons(window: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    window.descendants().filter(|below| below.role == Role::PushButton && below.is_showing())
}

fn menu_titles(frame: Node<'_>) -> Vec<&str> {
    let bar = frame.descendants().find(|below| below.role == Role::MenuBar);
    let menus = bar.into_iter().flat_map(Node::children).filter(|menu| menu.is(States::SHOWING));
    menus.map(|menu| menu.widget().caption()).collect()
}
