//! What identifies a widget from one start, and one build, to the next.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Class, Node, Rect, Role, tidy};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Signature {
    pub role: Role,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub accessible_id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub accelerator: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub icon: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<String>,
    /// The title of its window or dialog.
    pub window: String,
    /// The captions of the menus, tabs and groups between that window and the widget, outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub containers: Vec<String>,
    /// The nearest caption before it in its window, in tree order.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text_before: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text_after: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Rect>,
}

impl Signature {
    /// A combo box that is named after its value gets no name, since that name does not last.
    pub fn of(node: Node<'_>) -> Signature {
        let window = node.window();
        let screen = node.screen();
        let named_by_value =
            node.class() == Class::ComboBox && node.value.as_deref().map(tidy) == Some(tidy(&node.name));
        let inside = node.ancestors().take_while(|&ancestor| ancestor != window && node != window);
        let mut containers: Vec<String> =
            inside.map(|ancestor| ancestor.caption().to_owned()).filter(|caption| !caption.is_empty()).collect();
        containers.reverse();
        let nearest = |indexes: &mut dyn Iterator<Item = usize>| {
            let nearby = indexes.map(|index| screen.node(index)).take_while(|&other| window.contains(other));
            let mut beside = nearby.filter(|&other| !other.contains(node) && !node.contains(other));
            beside.find(|other| !other.caption().is_empty()).map(|other| other.caption().to_owned()).unwrap_or_default()
        };
        Signature {
            role: node.role,
            name: if named_by_value { String::new() } else { tidy(&node.name).into() },
            label: tidy(&node.label).into(),
            description: tidy(&node.description).into(),
            accessible_id: node.accessible_id.clone(),
            accelerator: node.accelerator.clone(),
            icon: node.icon.clone(),
            actions: node.actions.clone(),
            window: window.caption().into(),
            containers,
            text_before: nearest(&mut (0..node.index()).rev()),
            text_after: nearest(&mut (node.index() + 1..screen.nodes().len())),
            bounds: node.bounds,
        }
    }

    /// Its name, else its label, else its description.
    pub fn caption(&self) -> &str {
        [&self.name, &self.label, &self.description].into_iter().find(|text| !text.is_empty()).map_or("", |text| text)
    }
}
