//! Reading one widget from the application.

use std::sync::Arc;

use atspi::{CoordType, State, StateSet};
use futures_util::future::join_all;
use restring_model::{Class, Role, States, Widget};
use tokio::join;

use super::{accelerator::accelerator, roles::role_of};
use crate::{
    bus::{Address, Item, Object, Summary},
    toolkit::{Identity, Silence},
};

const MOST_CHILDREN: u32 = 400;
const MOST_CELLS: u32 = 150;
/// The width of the block that is read of a sheet.
pub const SHEET_COLUMNS: u32 = 15;
/// Of a field's text on a screen. A checkpoint reads it all.
const MOST_CHARACTERS: u32 = 100_000;

/// What stays the same for as long as a widget shows.
#[derive(Default)]
pub struct Nature {
    pub role: Role,
    pub has_text: bool,
    pub has_number: bool,
    pub has_cells: bool,
    pub has_selection: bool,
    /// A table so wide that a block of its cells is read. They are made anew at every reading, and send no signals.
    pub is_sheet: bool,
    /// It draws only some of its children, and calls them all visible.
    pub is_stack: bool,
    /// See [`Toolkit::hosts_guests`](crate::toolkit::Toolkit::hosts_guests).
    pub is_guest: bool,
    pub label: Option<Object>,
    pub actions: Vec<String>,
    accelerator: String,
    accessible_id: String,
}

impl Nature {
    /// Such a cell is named after its address, not after what it shows, and the one at the cursor is only focused.
    fn is_spreadsheet_cell(&self) -> bool {
        self.role == Role::TableCell && self.has_text && self.has_number
    }
}

pub struct Reading {
    pub nature: Arc<Nature>,
    pub reported: StateSet,
    pub widget: Widget,
    pub children: Vec<Object>,
}

/// Which widgets are worth more than a look at their states.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Showing,
    /// Also those that would show if they were scrolled to.
    Visible,
    Any,
}

#[derive(Clone, Copy)]
pub struct Manner {
    /// It showed last time, so everything can be asked at once.
    pub expect_showing: bool,
    pub wanted: Wanted,
}

/// Whether what changes with no signal is still as it was.
pub async fn is_unchanged(
    object: &Object,
    nature: &Nature,
    silence: Silence,
    old: &Widget,
    children: &[Address],
) -> bool {
    match silence {
        Silence::None => true,
        Silence::Children if !old.is(States::CUT) => {
            object.children().await.is_some_and(|now| now.iter().map(|child| &child.address).eq(children))
        }
        Silence::Value => read_value(object, nature, &old.name).await == old.value,
        _ => false,
    }
}

/// None for a widget that is not wanted or has gone.
pub async fn read(
    object: &Object,
    known: Option<Arc<Nature>>,
    manner: Manner,
    cached: Option<Item>,
) -> Option<Reading> {
    let toolkit = object.peer.toolkit();
    let is_wanted = |reported: &StateSet| match manner.wanted {
        Wanted::Any => true,
        Wanted::Visible if reported.contains(State::Visible) => true,
        _ => toolkit.even_states(Role::Other, *reported).contains(States::SHOWING),
    };
    let nature = async {
        match known {
            Some(nature) if toolkit.identity != Identity::Reused => Some(nature),
            Some(nature) if manner.expect_showing && role_of(object.role().await?) == nature.role => Some(nature),
            _ => read_nature(object, cached.as_ref()).await.map(Arc::new),
        }
    };
    let (reported, (summary, nature)) = if let Some(item) = &cached {
        (Some(item.states).filter(is_wanted)?, (Some(item.summary.clone()), nature.await))
    } else if manner.expect_showing {
        let (reported, summary, nature) = join!(object.states(), object.summary(), nature);
        (reported.filter(is_wanted)?, (summary, nature))
    } else {
        (object.states().await.filter(is_wanted)?, join!(object.summary(), nature))
    };
    let (mut summary, nature) = (summary?, nature?);
    // A menu bar that a native one has replaced goes on calling itself showing.
    if nature.role == Role::MenuBar && toolkit.hosts_guests && object.extents(CoordType::Window).await?.height == 0 {
        return None;
    }
    if nature.is_spreadsheet_cell() {
        summary.description = std::mem::replace(&mut summary.name, object.text(MOST_CHARACTERS).await?);
    }
    let most = if nature.has_cells { MOST_CELLS } else { MOST_CHILDREN };
    let (children, label, value, rows) = join!(
        read_children(object, &nature, summary.child_count, most, cached.and_then(|item| item.children)),
        read_label(&nature),
        read_value(object, &nature, &summary.name),
        read_rows(object, &nature, &summary)
    );
    let mut states = toolkit.even_states(nature.role, reported);
    if nature.is_spreadsheet_cell() && states.contains(States::FOCUSED) {
        states.insert(States::SELECTED);
    }
    states.set(States::CUT, summary.child_count > most);
    if nature.role.class() == Class::Menu && toolkit.hides_popups && !children.is_empty() {
        states.insert(States::HAS_POPUP);
    }
    let widget = Widget {
        role: nature.role,
        states,
        name: summary.name,
        label,
        description: summary.description,
        accessible_id: nature.accessible_id.clone(),
        accelerator: nature.accelerator.clone(),
        actions: nature.actions.clone(),
        value,
        rows,
        ..Widget::default()
    };
    Some(Reading { nature, reported, widget, children })
}

async fn read_nature(object: &Object, cached: Option<&Item>) -> Option<Nature> {
    let role = async { if let Some(item) = cached { Some(item.role) } else { object.role().await } };
    let (role, label, accessible_id) = join!(role, object.labelled_by(), object.accessible_id());
    let is_guest = object.peer.toolkit().hosts_guests && role? == atspi::Role::RootPane as u32;
    let role = role_of(role?);
    let mut nature =
        Nature { role, is_guest, label, accessible_id: accessible_id.unwrap_or_default(), ..Nature::default() };
    if role == Role::Panel && object.peer.toolkit().shows_hidden_pages {
        let children = object.children().await.unwrap_or_default();
        nature.is_stack = children.len() > 1 && join_all(children.iter().map(Object::is_drawn)).await.contains(&false);
    }
    if matches!(role, Role::Panel | Role::Separator | Role::ScrollPane | Role::Icon | Role::ScrollBar) {
        return Some(nature);
    }
    let interfaces = if let Some(item) = cached { item.interfaces.clone() } else { object.interfaces().await? };
    let has = |name: &str| interfaces.iter().any(|interface| interface.strip_prefix("org.a11y.atspi.") == Some(name));
    (nature.has_text, nature.has_number) = (has("Text"), has("Value"));
    (nature.has_cells, nature.has_selection) = (has("Table"), has("Selection"));
    nature.is_sheet = nature.has_cells && object.column_count().await.is_some_and(|columns| columns > MOST_CELLS);
    if has("Action") && role.class().is_control() && role.class() != Class::Field {
        nature.actions = object.actions().await;
        if role.class() == Class::Menu && !nature.actions.is_empty() {
            nature.accelerator = accelerator(&object.key_binding().await.unwrap_or_default());
        }
    }
    Some(nature)
}

async fn read_children(
    object: &Object,
    nature: &Nature,
    count: u32,
    most: u32,
    cached: Option<Vec<Address>>,
) -> Vec<Object> {
    let children = match (count, cached) {
        (0, _) => Vec::new(),
        _ if count > most => read_first_children(object, nature, most).await,
        (_, Some(cached)) => cached.into_iter().map(|address| Object { peer: object.peer.clone(), address }).collect(),
        _ => object.children().await.unwrap_or_default(),
    };
    if !nature.is_stack {
        return children;
    }
    let drawn = join_all(children.iter().map(Object::is_drawn)).await;
    children.into_iter().zip(drawn).filter_map(|(child, drawn)| drawn.then_some(child)).collect()
}

/// Asking a spreadsheet for all its children would never end.
async fn read_first_children(object: &Object, nature: &Nature, most: u32) -> Vec<Object> {
    let child = async |index| match nature.is_sheet {
        true => object.cell(index / SHEET_COLUMNS, index % SHEET_COLUMNS).await,
        false => object.child(index).await,
    };
    join_all((0..most).map(child)).await.into_iter().flatten().collect()
}

async fn read_label(nature: &Nature) -> String {
    match &nature.label {
        Some(label) => shown_text(label).await.unwrap_or_default(),
        None => String::new(),
    }
}

/// An object's name, or its text if it has none.
async fn shown_text(object: &Object) -> Option<String> {
    let name = object.name().await?;
    let has_text = async || Some(object.interfaces().await?.iter().any(|interface| interface.ends_with(".Text")));
    if name.is_empty() && has_text().await? { object.text(MOST_CHARACTERS).await } else { Some(name) }
}

async fn read_value(object: &Object, nature: &Nature, name: &str) -> Option<String> {
    match nature.role.class() {
        _ if nature.role == Role::PasswordText => None,
        Class::Field if nature.has_text => object.text(MOST_CHARACTERS).await,
        Class::Field | Class::Slider if nature.has_number => Some(object.number().await?.to_string()),
        Class::ComboBox => read_text(object, nature, name).await,
        _ => None,
    }
}

/// The `text` property of a script.
pub async fn read_text(object: &Object, nature: &Nature, name: &str) -> Option<String> {
    if nature.role == Role::ComboBox
        && nature.has_selection
        && let Some(item) = object.selected_child().await
    {
        return item.name().await;
    }
    let text = if nature.has_text { object.text(u32::MAX).await? } else { name.into() };
    // A browser's combo box holds its list as an embedded object.
    if nature.role == Role::ComboBox && text == "\u{fffc}" {
        return object.child(0).await?.selected_child().await?.name().await;
    }
    Some(text)
}

async fn read_rows(object: &Object, nature: &Nature, summary: &Summary) -> Option<u32> {
    match nature.role.class() {
        Class::Table if nature.has_cells => object.row_count().await,
        Class::Table => Some(summary.child_count),
        _ => None,
    }
}
