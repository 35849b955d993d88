//! An application's widget tree at one moment.

use std::{fmt, ops::Deref, sync::Arc};

use crate::{Class, Role, States, Widget, WidgetId};

#[derive(Debug, PartialEq, Eq, Hash)]
struct Entry {
    widget: Arc<Widget>,
    depth: usize,
    parent: Option<usize>,
    /// One past the last descendant.
    end: usize,
}

/// The top-level windows and all below them, in tree order. Cheap to clone; screens share unchanged widgets.
///
/// An ordinary screen holds only what is showing. A survey also holds closed menus and hidden pages.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Screen(Arc<Vec<Entry>>);

/// Builds a screen from widgets in tree order, each with its depth; windows have depth 0.
impl FromIterator<(usize, Arc<Widget>)> for Screen {
    fn from_iter<I: IntoIterator<Item = (usize, Arc<Widget>)>>(widgets: I) -> Self {
        let mut entries: Vec<Entry> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        for (index, (depth, widget)) in widgets.into_iter().enumerate() {
            for closed in open.drain(depth.min(open.len())..) {
                entries[closed].end = index;
            }
            entries.push(Entry { widget, depth: open.len(), parent: open.last().copied(), end: index + 1 });
            open.push(index);
        }
        for closed in open {
            entries[closed].end = entries.len();
        }
        Screen(Arc::new(entries))
    }
}

impl Screen {
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator + Clone {
        (0..self.0.len()).map(|index| self.node(index))
    }

    /// The node at this position in tree order.
    pub fn node(&self, index: usize) -> Node<'_> {
        Node { screen: self, index }
    }

    pub fn get(&self, id: WidgetId) -> Option<Node<'_>> {
        self.nodes().find(|node| node.id == id)
    }

    /// The top-level windows that are showing.
    pub fn windows(&self) -> impl Iterator<Item = Node<'_>> + Clone {
        self.siblings(0, self.0.len()).filter(|window| window.is(States::SHOWING))
    }

    /// The dialog that keeps a user from every other window, if one does.
    pub fn blocking_dialog(&self) -> Option<Node<'_>> {
        let is_modal = |node: &Node<'_>| node.is_window() && node.role != Role::Window && node.is(States::MODAL);
        let modal = self.nodes().filter(is_modal).filter(|node| node.is_showing());
        // Of stacked dialogs only the top one counts: the active one, else the newest.
        modal.max_by_key(|node| (node.top().is(States::ACTIVE), node.index))
    }

    /// The window or dialog in which a user is working.
    pub fn front(&self) -> Option<Node<'_>> {
        let framed = self.windows().filter(|window| window.role != Role::Window);
        self.blocking_dialog().or_else(|| framed.max_by_key(|window| (window.is(States::ACTIVE), window.index)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn siblings(&self, first: usize, end: usize) -> impl Iterator<Item = Node<'_>> + Clone {
        let inside = move |index: usize| (index < end).then_some(index);
        std::iter::successors(inside(first), move |&index| inside(self.0[index].end)).map(|index| self.node(index))
    }
}

impl fmt::Debug for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.nodes().try_for_each(|node| writeln!(f, "{}{node:?}", "  ".repeat(node.depth())))
    }
}

/// A widget in its place on a screen.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    screen: &'a Screen,
    index: usize,
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.screen.0[self.index]
    }

    pub fn screen(self) -> &'a Screen {
        self.screen
    }

    /// Its position in tree order.
    pub fn index(self) -> usize {
        self.index
    }

    pub fn widget(self) -> &'a Arc<Widget> {
        &self.entry().widget
    }

    pub fn depth(self) -> usize {
        self.entry().depth
    }

    pub fn parent(self) -> Option<Node<'a>> {
        self.entry().parent.map(|index| self.screen.node(index))
    }

    /// From its parent up to its top-level window.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'a>> + Clone {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.screen.siblings(self.index + 1, self.entry().end)
    }

    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        (self.index + 1..self.entry().end).map(move |index| self.screen.node(index))
    }

    /// Whether `other` is this node or lies below it.
    pub fn contains(self, other: Node<'_>) -> bool {
        (self.index..self.entry().end).contains(&other.index)
    }

    /// Its top-level window, or itself if it is one.
    pub fn top(self) -> Node<'a> {
        self.ancestors().last().unwrap_or(self)
    }

    /// A top-level window, or a dialog drawn inside one.
    pub fn is_window(self) -> bool {
        self.depth() == 0 || self.role.is_dialog()
    }

    /// Whether it is a toolkit's own dialog for choosing files. Only GTK 3 gives that a role.
    pub fn is_file_chooser(self) -> bool {
        let lists = |name| self.descendants().any(|node| node.class() == Class::Table && node.name == name);
        self.role == Role::FileChooser || (self.role.is_dialog() && lists("Files") && lists("Sidebar"))
    }

    /// The nearest window or dialog that holds it, or itself if it is one.
    pub fn window(self) -> Node<'a> {
        std::iter::once(self).chain(self.ancestors()).find(|node| node.is_window()).unwrap_or(self)
    }

    pub fn class(self) -> Class {
        match self.role {
            role if role.is_dialog() => Class::Dialog,
            _ if self.depth() == 0 => Class::Window,
            role => role.class(),
        }
    }

    /// Whether `Select` can choose it by its name, from the table or list that holds it.
    pub fn is_choice(self) -> bool {
        (self.role.is_item() && self.role != Role::TableRow)
            || matches!(self.role, Role::MenuItem | Role::Label | Role::Static)
    }

    /// The first few choices below it, for a message.
    pub fn sample_of_items(self) -> Option<String> {
        const MOST: usize = 4;
        const LONGEST: usize = 40;
        // A long one is left out, since a password that was cut short could no longer be masked.
        let names = self.descendants().filter(|item| item.is_choice()).map(|item| item.widget().name.trim());
        let mut named = names.filter(|name| (1..=LONGEST).contains(&name.len()));
        let mut texts: Vec<String> = named.by_ref().take(MOST).map(|name| format!("{name:?}")).collect();
        texts.extend(named.next().map(|_| "…".into()));
        (!texts.is_empty()).then(|| texts.join(", "))
    }

    pub fn is_showing(self) -> bool {
        self.is(States::SHOWING) && self.ancestors().all(|node| node.is(States::SHOWING))
    }

    /// The modal dialog that keeps a user from this widget, if one does.
    pub fn blocked_by(self) -> Option<Node<'a>> {
        let in_popup = matches!(self.top().role, Role::Window | Role::PopupMenu);
        self.screen.blocking_dialog().filter(|dialog| !in_popup && !dialog.contains(self))
    }
}

impl Deref for Node<'_> {
    type Target = Widget;

    fn deref(&self) -> &Widget {
        self.widget()
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && Arc::ptr_eq(&self.screen.0, &other.screen.0)
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} #{}", self.role, self.id.0)?;
        let texts = [
            ("name", &self.name),
            ("label", &self.label),
            ("description", &self.description),
            ("id", &self.accessible_id),
            ("accelerator", &self.accelerator),
        ];
        for (key, text) in texts.into_iter().chain(self.value.iter().map(|value| ("value", value))) {
            if !text.is_empty() {
                write!(f, " {key}={text:?}")?;
            }
        }
        self.states.iter_names().try_for_each(|(name, _)| write!(f, " {}", name.to_lowercase()))
    }
}
