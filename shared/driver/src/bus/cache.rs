//! What an application tells of many objects in one call.

use std::collections::HashMap;

use atspi::StateSet;

use super::{
    Address, Summary,
    object::{Reference, state_set},
};

/// The object, its application and its parent; its index and number of children; interfaces, name, role,
/// description and states.
pub(super) type Row = (Reference, Reference, Reference, i32, i32, Vec<String>, String, u32, String, Vec<u32>);

#[derive(Clone)]
pub struct Item {
    pub states: StateSet,
    pub summary: Summary,
    pub role: u32,
    pub interfaces: Vec<String>,
    /// None unless the cache holds them all.
    pub children: Option<Vec<Address>>,
}

pub(super) fn index(rows: Vec<Row>) -> HashMap<Address, Item> {
    let mut families: HashMap<Address, Vec<(i32, Address)>> = HashMap::new();
    let mut items = HashMap::new();
    for (object, _, parent, position, count, interfaces, name, role, description, states) in rows {
        // A negative count stands for children that the cache knows nothing of.
        let (Some(address), Ok(child_count)) = (Address::new(object), u32::try_from(count)) else { continue };
        if let Some(parent) = Address::new(parent) {
            families.entry(parent).or_default().push((position, address.clone()));
        }
        let summary = Summary { name, description, child_count };
        items.insert(address, Item { states: state_set(&states), summary, role, interfaces, children: None });
    }
    for (parent, mut children) in families {
        children.sort_by_key(|(position, _)| *position);
        let is_whole = |item: &&mut Item| {
            children.iter().map(|(position, _)| *position).eq(0..item.summary.child_count.cast_signed())
        };
        if let Some(item) = items.get_mut(&parent).filter(is_whole) {
            item.children = Some(children.into_iter().map(|(_, child)| child).collect());
        }
    }
    items
}
