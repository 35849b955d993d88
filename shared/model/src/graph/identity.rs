//! What makes a widget the same one on another screen: its window, containers, class and lasting name.

use super::{
    EventId, Gesture, WindowId,
    id::Key,
    volatile::{lasting_caption, lasting_message, names_the_document},
    window,
};
use crate::{Class, Node, Role, States, tidy};

/// What a node passes down to those below it.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub window: WindowId,
    /// The names of the containers so far, and the roles since the last of them.
    scope: Key,
    shape: Key,
    /// The window within which widgets of one name are counted.
    pub counted_in: usize,
    pub menu: Option<EventId>,
    pub tab: Option<usize>,
    /// The nearest control above.
    inside: Option<Class>,
    in_combo: bool,
    pub documents: bool,
    pub showing: bool,
    pub enabled: bool,
}

impl EventId {
    /// The event that closes a window as its title bar's button does.
    pub fn of_window(window: WindowId) -> EventId {
        EventId(window_key(window).with_number(0).0)
    }

    /// The event of another gesture on the same widget.
    pub fn with(self, gesture: &Gesture) -> EventId {
        match gesture {
            Gesture::Main => self,
            other => EventId(Key(self.0).with(&other.to_string()).0),
        }
    }
}

fn window_key(window: WindowId) -> Key {
    Key::ROOT.with_number(window.0)
}

impl Context {
    /// None for what a user cannot get at from here: anything hidden, but the items of a closed menu.
    pub(super) fn at(node: Node<'_>, above: Option<Option<Context>>) -> Option<Context> {
        let showing = node.is(States::SHOWING);
        if above.is_some_and(|context| context.is_none()) || node.role == Role::ToolTip {
            return None;
        }
        let Some(mut context) = above.flatten().filter(|_| !node.is_window()) else {
            // The list of a combo box, like a tool tip, is drawn in a window that holds nothing of its own.
            let is_empty = window::is_popup(node) && !node.descendants().any(|below| below.class().is_control());
            let window = (showing && !is_empty).then(|| window::identify(node))?;
            let (scope, counted_in) = (window_key(window), node.index());
            let (menu, tab, inside) = (None, None, None);
            let (in_combo, documents, enabled) = (false, false, true);
            return Some(Context {
                window,
                scope,
                shape: scope,
                counted_in,
                menu,
                tab,
                inside,
                in_combo,
                documents,
                showing,
                enabled,
            });
        };
        context.showing &= showing;
        if let Some(tab) = tab_beside(node) {
            context.enter_tab(tab, shows_documents(tab.parent()?));
        }
        (context.showing || context.menu.is_some()).then_some(context)
    }

    pub(super) fn descend(&mut self, node: Node<'_>, key: Option<Key>) {
        let (class, documents) = (node.class(), std::mem::take(&mut self.documents));
        self.shape = self.shape.with_number(node.role as u64);
        match (class, key) {
            (Class::Tab, _) => self.enter_tab(node, documents),
            (Class::Menu | Class::ComboBox, Some(key)) => self.enter(key),
            (Class::Panel, _) if node.role == Role::PageTabList => self.documents = shows_documents(node),
            (Class::Panel, _) if is_named_group(node) => self.enter(self.scope.with(&lasting_message(node.caption()))),
            _ => {}
        }
        if let (Class::Menu, Some(key)) = (class, key) {
            self.menu = Some(EventId(key.0));
            self.enabled &= node.is(States::ENABLED);
        }
        self.in_combo |= class == Class::ComboBox;
        self.inside = if class.is_control() { Some(class) } else { self.inside };
    }

    fn enter(&mut self, scope: Key) {
        (self.scope, self.shape) = (scope, scope);
    }

    fn enter_tab(&mut self, tab: Node<'_>, is_document: bool) {
        // Every document has the same widgets, and the row of their tabs comes and goes.
        if !is_document && !tab.caption().is_empty() {
            self.enter(self.scope.with(&lasting_caption(tab.caption())));
            self.tab = Some(tab.index());
        }
    }
}

/// What tells this widget from others, but for its ordinal. None if it stands for no event or display.
pub(super) fn own_key(node: Node<'_>, context: &Context) -> Option<Key> {
    let class = node.class();
    if node.is_window() {
        return Some(context.scope);
    }
    let is_display = class == Class::Label && matches!(context.inside, None | Some(Class::Tab));
    // GTK 4 shows a menu button, and a row with a switch, twice: one inside the other.
    let repeats = |outer: Node<'_>| outer.class() == class && outer.caption() == node.caption();
    let is_double = matches!(class, Class::Button | Class::CheckBox)
        && node.ancestors().find(|above| above.class().is_control()).is_some_and(repeats);
    let is_part = is_double || (context.in_combo && class != Class::Field);
    // A nameless menu is the box around a menu's items, or a separator.
    let is_frame = class == Class::Menu && node.caption().is_empty();
    if !(class.is_control() || is_display) || is_part || is_frame {
        return None;
    }
    let caption = match class {
        Class::Tab if context.documents => return Some(context.scope.with("document")),
        Class::Menu if is_document_item(node) => return Some(context.scope.with("document")),
        Class::Slider | Class::Field if node.value.as_deref() == Some(node.caption()) && node.label.is_empty() => {
            String::new()
        }
        Class::Label if node.role == Role::StatusBar => String::new(),
        Class::Label if !node.label.is_empty() => lasting_message(&node.label),
        Class::Label => lasting_message(node.caption()),
        // Most toolkits name a combo box after its value.
        Class::ComboBox => [&node.label, &node.description].map(|text| lasting_caption(tidy(text))).concat(),
        _ => lasting_caption(node.caption()),
    };
    if !caption.is_empty() {
        return Some(context.scope.with_number(class as u64).with(&caption));
    }
    let takes_a_label = !matches!(class, Class::Button | Class::Table | Class::Label) && !node.is(States::MULTI_LINE);
    let before = node.index().checked_sub(1).map(|index| node.screen().node(index));
    let label = before.filter(|label| takes_a_label && label.role == Role::Label && label.parent() == node.parent());
    let key = context.shape.with_number(node.role as u64).with(&node.accessible_id);
    Some(key.with(&label.map(|label| lasting_message(label.caption())).unwrap_or_default()))
}

pub(super) fn is_document_item(node: Node<'_>) -> bool {
    let is_current = |item: Node<'_>| {
        item.role == Role::RadioMenuItem
            && item.is(States::CHECKED)
            && names_the_document(item.caption(), node.window().caption())
    };
    node.role == Role::RadioMenuItem && node.parent().is_some_and(|menu| menu.children().any(is_current))
}

fn is_named_group(node: Node<'_>) -> bool {
    let caption = node.caption();
    !caption.is_empty() && node.role != Role::PopupMenu && !node.window().caption().contains(caption)
}

fn shows_documents(list: Node<'_>) -> bool {
    let window = list.window();
    window::is_frame(window) && list.children().any(|entry| names_the_document(entry.caption(), window.caption()))
}

/// Some toolkits put the pages beside the row of tabs, and not below each tab.
fn tab_beside(node: Node<'_>) -> Option<Node<'_>> {
    let parent =
        node.parent().filter(|parent| !parent.is_window() && matches!(node.role, Role::Panel | Role::Other))?;
    let tabs = parent.children().take(3).find(|sibling| sibling.role == Role::PageTabList)?;
    let has_a_page = |tab: Node<'_>| tab.descendants().any(|below| below.class().is_control());
    let current = tabs.children().find(|tab| tab.is(States::SELECTED));
    current.filter(|&tab| parent.children().nth(3).is_none() && !has_a_page(tab))
}
