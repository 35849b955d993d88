//! One screen in the graph's terms: which event each widget stands for, and which facts hold.

use std::collections::HashMap;

use super::{
    Atom, EventId, Gesture, WindowId,
    id::Key,
    volatile::{lasting_caption, lasting_message, marks_an_edit, names_the_document},
    window,
};
use crate::{Class, Node, Role, Screen, States, tidy};

/// A widget that stands for an event or a display. A window stands for the event that closes it.
#[derive(Clone, Copy, Debug)]
pub struct Control {
    pub id: EventId,
    pub window: WindowId,
    /// Its position on the screen.
    pub index: usize,
    /// The menu that holds it, which its step opens.
    pub menu: Option<EventId>,
    /// The tab on whose page it is.
    pub tab: Option<EventId>,
    /// How many widgets before it have the same name and place.
    pub ordinal: usize,
    /// False for an item of a closed menu, in a survey.
    pub showing: bool,
    /// It and the menus above it are enabled.
    pub enabled: bool,
    /// A modal dialog keeps a user from it.
    pub blocked: bool,
}

impl Control {
    /// Whether a step on it can be performed now.
    pub fn is_usable(&self) -> bool {
        self.enabled && !self.blocked
    }
}

/// What a node passes down to those below it.
#[derive(Clone, Copy)]
struct Context {
    window: WindowId,
    /// The names of the containers so far, and the roles since the last of them.
    scope: Key,
    shape: Key,
    /// The window within which widgets of one name are counted.
    counted_in: usize,
    menu: Option<EventId>,
    tab: Option<usize>,
    /// The nearest control above.
    inside: Option<Class>,
    in_combo: bool,
    documents: bool,
    showing: bool,
    enabled: bool,
}

#[derive(Clone, Debug, Default)]
pub struct View {
    screen: Screen,
    controls: Vec<Control>,
    by_id: HashMap<EventId, usize>,
}

impl View {
    pub fn of(screen: &Screen) -> View {
        let blocker = screen.blocking_dialog();
        let mut contexts: Vec<Option<Context>> = Vec::with_capacity(screen.nodes().len());
        let mut counts: HashMap<(usize, Key), usize> = HashMap::new();
        let mut found: Vec<(Control, Option<usize>)> = Vec::new();
        for node in screen.nodes() {
            let above = node.parent().map(|parent| contexts[parent.index()]);
            let Some(mut context) = Context::at(node, above) else {
                contexts.push(None);
                continue;
            };
            let key = own_key(node, &context).map(|key| {
                let count = counts.entry((context.counted_in, key)).or_default();
                let ordinal =
                    if context.documents || is_document_item(node) { 0 } else { std::mem::replace(count, *count + 1) };
                (key.with_number(ordinal as u64), ordinal)
            });
            if let Some((key, ordinal)) = key {
                let in_popup = || matches!(node.top().role, Role::Window | Role::PopupMenu);
                let blocked = blocker.is_some_and(|dialog| !dialog.contains(node) && !in_popup());
                let Context { window, menu, showing, .. } = context;
                let enabled = context.enabled && (node.is(States::ENABLED) || node.is_window());
                let (id, index) = (EventId(key.0), node.index());
                let control = Control { id, window, index, menu, tab: None, ordinal, showing, enabled, blocked };
                found.push((control, context.tab));
            }
            context.descend(node, key.map(|(key, _)| key));
            contexts.push(Some(context));
        }
        let id_at = |index| found.binary_search_by_key(&index, |(c, _)| c.index).ok().map(|at| found[at].0.id);
        let controls: Vec<Control> = found.iter().map(|&(c, tab)| Control { tab: tab.and_then(id_at), ..c }).collect();
        // Of two windows of one make, the active one counts.
        let mut order: Vec<usize> = (0..controls.len()).rev().collect();
        order.sort_by_key(|&at| screen.node(controls[at].index).top().is(States::ACTIVE));
        let by_id = order.into_iter().map(|at| (controls[at].id, at)).collect();
        View { screen: screen.clone(), controls, by_id }
    }

    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// In tree order.
    pub fn controls(&self) -> &[Control] {
        &self.controls
    }

    pub fn control(&self, id: EventId) -> Option<&Control> {
        self.by_id.get(&id).map(|&at| &self.controls[at])
    }

    pub fn node(&self, control: &Control) -> Node<'_> {
        self.screen.node(control.index)
    }

    /// The control that this node of the screen is, or is a part of: a row gives its table.
    pub fn control_of(&self, node: Node<'_>) -> Option<&Control> {
        let at = |node: Node<'_>| self.controls.binary_search_by_key(&node.index(), |control| control.index).ok();
        let mut outwards = std::iter::once(node).chain(node.ancestors().take_while(|above| !above.is_window()));
        outwards.find_map(at).map(|at| &self.controls[at])
    }

    /// The windows and dialogs that are open.
    pub fn windows(&self) -> impl Iterator<Item = (WindowId, Node<'_>)> {
        self.controls.iter().map(|control| (control.window, self.node(control))).filter(|(_, node)| node.is_window())
    }

    /// Whether the atom is true here, if the screen tells.
    pub fn holds(&self, atom: &Atom) -> Option<bool> {
        let node = |id: &EventId| self.control(*id).map(|control| self.node(control));
        match atom {
            Atom::Open(window) => Some(self.control(EventId::of_window(*window)).is_some()),
            Atom::Edited(window) => node(&EventId::of_window(*window)).map(|node| marks_an_edit(&node.name)),
            Atom::Shown(id) => Some(self.control(*id).is_some()),
            Atom::Enabled(id) => self.control(*id).map(|control| control.enabled),
            Atom::Checked(id) => node(id).map(|node| node.is(States::CHECKED)),
            Atom::Filled(id) => node(id).map(|node| node.value.as_ref().is_some_and(|value| !value.is_empty())),
            Atom::Selected(id) => node(id).map(|node| match node.class() {
                Class::Table => node.descendants().any(|row| row.is(States::SELECTED)),
                _ => node.is(States::SELECTED),
            }),
            Atom::Changed(_) | Atom::Wrote(_) | Atom::Ended => None,
        }
    }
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
    fn at(node: Node<'_>, above: Option<Option<Context>>) -> Option<Context> {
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

    fn descend(&mut self, node: Node<'_>, key: Option<Key>) {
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
fn own_key(node: Node<'_>, context: &Context) -> Option<Key> {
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

fn is_document_item(node: Node<'_>) -> bool {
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
