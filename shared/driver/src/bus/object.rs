//! The AT-SPI calls on one object. Each gives none if the object has gone, or lacks the method.

use std::sync::Arc;

use atspi::{CoordType, RelationType, StateSet};
use futures_util::future::join_all;
use restring_model::Rect;
use serde::{Serialize, de::DeserializeOwned};
use tokio::join;
use zbus::zvariant::{DeserializeDict, DynamicType, OwnedObjectPath, OwnedValue, Type, Value};

use super::{Peer, connection::Call};
use crate::geometry::Area;

const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
const ACTION: &str = "org.a11y.atspi.Action";
const APPLICATION: &str = "org.a11y.atspi.Application";
const COMPONENT: &str = "org.a11y.atspi.Component";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
const SELECTION: &str = "org.a11y.atspi.Selection";
const TABLE: &str = "org.a11y.atspi.Table";
const TEXT: &str = "org.a11y.atspi.Text";
const VALUE: &str = "org.a11y.atspi.Value";

const MOST_ACTIONS: u32 = 3;

pub(super) type Reference = (String, OwnedObjectPath);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub name: Arc<str>,
    pub path: Arc<str>,
}

impl Address {
    pub(super) fn new((name, path): Reference) -> Option<Address> {
        (!path.ends_with("/null")).then(|| Address { name: name.into(), path: path.as_str().into() })
    }
}

#[derive(Clone)]
pub struct Object {
    pub peer: Arc<Peer>,
    pub address: Address,
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub name: String,
    pub description: String,
    pub child_count: u32,
}

#[derive(DeserializeDict, Type)]
#[zvariant(signature = "dict", rename_all = "PascalCase", crate = "zbus::zvariant")]
struct Properties {
    name: Option<String>,
    description: Option<String>,
    child_count: Option<i32>,
}

pub(super) fn state_set(words: &[u32]) -> StateSet {
    let bits = words.iter().take(2).rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
    StateSet::from_bits(bits).unwrap_or_else(|unknown| StateSet::new(unknown.truncate()))
}

impl Object {
    async fn call<R: DeserializeOwned + Type>(
        &self,
        interface: &str,
        method: &str,
        arguments: impl Serialize + DynamicType + Sync,
    ) -> Option<R> {
        self.peer.call(Call { to: &self.address.name, path: &self.address.path, interface, method }, &arguments).await
    }

    async fn get<T: TryFrom<OwnedValue>>(&self, interface: &str, property: &str) -> Option<T> {
        self.call::<OwnedValue>(PROPERTIES, "Get", (interface, property)).await?.try_into().ok()
    }

    async fn count(&self, interface: &str, property: &str) -> Option<u32> {
        Some(self.get::<i32>(interface, property).await?.try_into().unwrap_or(0))
    }

    fn other(&self, reference: Reference) -> Option<Object> {
        Some(Object { peer: self.peer.clone(), address: Address::new(reference)? })
    }

    pub(super) async fn toolkit_name_and_version(&self) -> (String, String) {
        let (name, version) = join!(self.get(APPLICATION, "ToolkitName"), self.get(APPLICATION, "Version"));
        (name.unwrap_or_default(), version.unwrap_or_default())
    }

    pub(super) async fn direct_address(&self) -> Option<String> {
        self.call(APPLICATION, "GetApplicationBusAddress", ()).await
    }

    pub async fn role(&self) -> Option<u32> {
        self.call(ACCESSIBLE, "GetRole", ()).await
    }

    pub async fn states(&self) -> Option<StateSet> {
        Some(state_set(&self.call::<Vec<u32>>(ACCESSIBLE, "GetState", ()).await?))
    }

    pub async fn name(&self) -> Option<String> {
        self.get(ACCESSIBLE, "Name").await
    }

    pub async fn accessible_id(&self) -> Option<String> {
        self.get(ACCESSIBLE, "AccessibleId").await
    }

    pub async fn summary(&self) -> Option<Summary> {
        if self.peer.toolkit().survives_get_all
            && let Some(all) = self.call::<Properties>(PROPERTIES, "GetAll", ACCESSIBLE).await
        {
            let child_count = all.child_count?.try_into().unwrap_or(0);
            return Some(Summary {
                name: all.name.unwrap_or_default(),
                description: all.description.unwrap_or_default(),
                child_count,
            });
        }
        let (name, description, child_count) =
            join!(self.name(), self.get(ACCESSIBLE, "Description"), self.count(ACCESSIBLE, "ChildCount"));
        Some(Summary { name: name?, description: description.unwrap_or_default(), child_count: child_count? })
    }

    pub async fn interfaces(&self) -> Option<Vec<String>> {
        self.call(ACCESSIBLE, "GetInterfaces", ()).await
    }

    pub async fn children(&self) -> Option<Vec<Object>> {
        let children: Vec<Reference> = self.call(ACCESSIBLE, "GetChildren", ()).await?;
        Some(children.into_iter().filter_map(|child| self.other(child)).collect())
    }

    pub async fn child(&self, index: u32) -> Option<Object> {
        self.other(self.call(ACCESSIBLE, "GetChildAtIndex", index.cast_signed()).await?)
    }

    pub async fn labelled_by(&self) -> Option<Object> {
        let relations: Vec<(u32, Vec<Reference>)> = self.call(ACCESSIBLE, "GetRelationSet", ()).await?;
        let labels = relations.into_iter().filter(|(kind, _)| *kind == RelationType::LabelledBy as u32);
        self.other(labels.flat_map(|(_, targets)| targets).next()?)
    }

    /// The first few actions' names. `GetActions` would be one call, and aborts older GTK 3 applications.
    pub async fn actions(&self) -> Vec<String> {
        let count = self.count(ACTION, "NActions").await.unwrap_or(0).min(MOST_ACTIONS);
        let names = join_all((0..count).map(|index| self.call::<String>(ACTION, "GetName", index.cast_signed()))).await;
        names.into_iter().map(|name| name.unwrap_or_default().to_lowercase()).collect()
    }

    pub async fn key_binding(&self) -> Option<String> {
        self.call(ACTION, "GetKeyBinding", 0).await
    }

    pub async fn do_action(&self, index: usize) -> Option<bool> {
        self.call(ACTION, "DoAction", i32::try_from(index).ok()?).await
    }

    /// At most `limit` characters.
    pub async fn text(&self, limit: u32) -> Option<String> {
        match self.count(TEXT, "CharacterCount").await?.min(limit) {
            0 => Some(String::new()),
            length => self.call(TEXT, "GetText", (0, length.cast_signed())).await,
        }
    }

    pub async fn number(&self) -> Option<f64> {
        self.get(VALUE, "CurrentValue").await
    }

    pub async fn range(&self) -> Option<(f64, f64)> {
        let (least, most) = join!(self.get(VALUE, "MinimumValue"), self.get(VALUE, "MaximumValue"));
        least.zip(most)
    }

    pub async fn set_number(&self, number: f64) -> Option<()> {
        self.call(PROPERTIES, "Set", (VALUE, "CurrentValue", Value::F64(number))).await
    }

    pub async fn selected_child(&self) -> Option<Object> {
        self.count(SELECTION, "NSelectedChildren").await.filter(|&count| count > 0)?;
        self.other(self.call(SELECTION, "GetSelectedChild", 0).await?)
    }

    pub async fn row_count(&self) -> Option<u32> {
        self.count(TABLE, "NRows").await
    }

    pub async fn column_count(&self) -> Option<u32> {
        self.count(TABLE, "NColumns").await
    }

    /// Both count from 0.
    pub async fn cell(&self, row: u32, column: u32) -> Option<Object> {
        self.other(self.call(TABLE, "GetAccessibleAt", (row.cast_signed(), column.cast_signed())).await?)
    }

    pub async fn extents(&self, relative_to: CoordType) -> Option<Rect> {
        let ((x, y, width, height),) = self.call(COMPONENT, "GetExtents", relative_to as u32).await?;
        Some(Rect { x, y, width, height })
    }

    /// Whether the toolkit finds the object at its own centre, which it does not for one that is not drawn.
    pub async fn is_drawn(&self) -> bool {
        let Some(centre) = self.extents(CoordType::Window).await.map(Area::centre) else { return false };
        self.call(COMPONENT, "Contains", (centre.x, centre.y, CoordType::Window as u32)).await == Some(true)
    }

    pub async fn grab_focus(&self) -> Option<bool> {
        self.call(COMPONENT, "GrabFocus", ()).await
    }

    pub async fn scroll_into_view(&self) -> Option<bool> {
        self.call(COMPONENT, "ScrollTo", atspi::ScrollType::Anywhere as u32).await
    }
}
