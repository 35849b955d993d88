//! How each toolkit departs from the others.

mod chromium;
mod gtk3;
mod gtk4;
mod qt;
mod swing;

use std::{borrow::Cow, ffi::OsString, path::Path, time::Duration};

use atspi::{State, StateSet};
use restring_model::{Class, Node, Role, States, Widget};

pub struct Toolkit {
    pub survives_get_all: bool,
    /// It offers a socket of its own, which is faster than the bus.
    pub reads_directly: bool,
    /// It stays responsive while someone listens for its signals.
    pub bears_listeners: bool,
    /// What must be looked at after every step, because it changes with no signal.
    pub silence: fn(Role) -> Silence,
    pub cache: Cache,
    /// Evens out a widget's states, given the reported ones.
    pub states: fn(Role, StateSet, &mut States),
    /// Evens out what only a widget's neighbours tell.
    pub widget: fn(Node<'_>, &mut Cow<'_, Widget>),
    pub identity: Identity,
    /// It calls the hidden pages of a stack visible.
    pub shows_hidden_pages: bool,
    /// It calls what is scrolled out of view hidden.
    pub hides_scrolled: bool,
    /// Its content is a page: all of it scrolls, an open menu follows its item instead of lying below it, and a modal
    /// dialog takes all else out of the tree.
    pub is_browser: bool,
    /// An open menu's items are below the menu, and in a pop-up elsewhere, which alone tells where they are.
    pub lists_items_twice: bool,
    /// A list holds only the rows near its view, at most about this many.
    pub most_rows: Option<u32>,
    pub placing: Placing,
    /// A root pane in it holds another toolkit's widgets, which may be wrong about where that pane lies.
    pub hosts_guests: bool,
    /// How long after a change its tree may still show the old state, with all its processes idle.
    pub lag: Duration,
    /// Whether a widget cuts off what lies below it in the tree.
    pub clips: fn(Node<'_>) -> bool,
    /// Only the window manager is told which dialogs are modal.
    pub hides_modality: bool,
    /// Its context menus are in no tree, and are known by their signals alone.
    pub hides_popups: bool,
    /// After a pop-up has closed, it may drop the next click, unless the pointer has left and come back.
    pub loses_pointer: bool,
    pub grabs_focus: bool,
    /// The keys that expand and collapse a tree's row.
    pub tree_keys: [&'static str; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    None,
    Children,
    Value,
    All,
}

/// What `Cache.GetItems` gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cache {
    None,
    /// Hidden widgets too, so that it pays only in a survey.
    Whole,
    /// What has been read before, with children that may differ from those of `GetChildren`.
    Visited,
}

/// What an object's address is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    Lasting,
    /// A new widget may get the address of one that has gone, and a table's headings get new ones.
    Reused,
    /// The cells of a table get new addresses at every reading.
    FleetingCells,
}

/// What a widget's extents are worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placing {
    OnScreen,
    InWindow,
    /// In the window, but short by the padding of every ancestor.
    Roughly,
}

/// The careful choices, which each toolkit's file departs from.
pub const UNKNOWN: Toolkit = Toolkit {
    survives_get_all: false,
    reads_directly: false,
    bears_listeners: true,
    silence: |_| Silence::All,
    cache: Cache::None,
    states: menus_open,
    widget: |_, _| {},
    identity: Identity::Lasting,
    shows_hidden_pages: false,
    hides_scrolled: true,
    is_browser: false,
    lists_items_twice: false,
    most_rows: None,
    placing: Placing::OnScreen,
    hosts_guests: false,
    lag: Duration::ZERO,
    clips: |node| node.depth() == 0 || node.role == Role::ScrollPane || node.role.class() == Class::Table,
    hides_modality: false,
    hides_popups: false,
    loses_pointer: false,
    grabs_focus: true,
    tree_keys: ["Right", "Left"],
};

/// In most toolkits a menu is the item that opens it.
fn menus_open(role: Role, _: StateSet, states: &mut States) {
    if role == Role::Menu {
        states.insert(States::HAS_POPUP);
    }
}

impl Toolkit {
    pub fn named(name: &str, version: &str) -> &'static Toolkit {
        let mut numbers = version.split('.').map(|number| number.parse::<u32>().unwrap_or(0));
        match (name.to_lowercase().as_str(), numbers.next(), numbers.next()) {
            ("gtk", Some(4), Some(..10)) => &gtk4::EARLY,
            ("gtk", Some(4..), _) => &gtk4::LATER,
            ("gtk" | "gail", ..) => &gtk3::GTK3,
            ("qt", ..) => &qt::QT,
            ("chromium", ..) => &chromium::CHROMIUM,
            (name, ..) if name.starts_with("j2se") => &swing::SWING,
            _ => &UNKNOWN,
        }
    }

    pub fn even_states(&self, role: Role, reported: StateSet) -> States {
        let meanings = [
            (State::Showing, States::SHOWING),
            (State::Sensitive, States::ENABLED),
            (State::Enabled, States::ENABLED),
            (State::Checked, States::CHECKED),
            (State::Pressed, States::CHECKED),
            (State::Selected, States::SELECTED),
            (State::Focused, States::FOCUSED),
            (State::Active, States::ACTIVE),
            (State::Modal, States::MODAL),
            (State::Editable, States::EDITABLE),
            (State::Expandable, States::EXPANDABLE),
            (State::Expanded, States::EXPANDED),
            (State::HasPopup, States::HAS_POPUP),
            (State::MultiLine, States::MULTI_LINE),
        ];
        let mut states =
            meanings.into_iter().filter(|(state, _)| reported.contains(*state)).map(|(_, ours)| ours).collect();
        (self.states)(role, reported, &mut states);
        if reported.contains(State::Defunct) { States::empty() } else { states }
    }
}

/// What turns accessibility on in every toolkit, and keeps each one's settings in `HOME`.
pub fn variables(home: &Path) -> impl Iterator<Item = (&'static str, OsString)> {
    let fixed = [gtk3::VARIABLES, gtk4::VARIABLES, qt::VARIABLES, chromium::VARIABLES].concat();
    fixed.into_iter().map(|(name, value)| (name, value.into())).chain([swing::variable(home)])
}
