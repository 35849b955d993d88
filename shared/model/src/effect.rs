//! What changed between two screens of one run.

use std::{collections::HashMap, fmt};

use serde::{Deserialize, Serialize};

use crate::{Node, Screen, States, Widget, WidgetId};

/// A file below the application's `HOME` that was written or removed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct FileChange {
    pub path: String,
    /// The digest of its new content; none if it was removed.
    pub digest: Option<String>,
    /// For a text file, its lines that are new, up to [`FileChange::MAX_LINES`]. `HOME` stands as `~` in them.
    pub added_lines: Vec<String>,
}

impl FileChange {
    pub const MAX_LINES: usize = 500;

    /// Whether a user would see it in a file manager, unlike settings and caches.
    pub fn is_document(&self) -> bool {
        !self.path.split('/').any(|part| part.starts_with('.'))
    }
}

/// A side of a widget that a step can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    /// A label's text, or a window's title.
    Name,
    Value,
    Rows,
    Checked,
    Selected,
    Enabled,
    Expanded,
}

impl Aspect {
    pub const ALL: [Aspect; 7] = {
        use Aspect::*;
        [Name, Value, Rows, Checked, Selected, Enabled, Expanded]
    };

    pub fn of(self, widget: &Widget) -> String {
        match self {
            Aspect::Name => widget.name.clone(),
            Aspect::Value => widget.value.clone().unwrap_or_default(),
            Aspect::Rows => widget.rows.unwrap_or(0).to_string(),
            Aspect::Checked => widget.is(States::CHECKED).to_string(),
            Aspect::Selected => widget.is(States::SELECTED).to_string(),
            Aspect::Enabled => widget.is(States::ENABLED).to_string(),
            Aspect::Expanded => widget.is(States::EXPANDED).to_string(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Effect<'a> {
    /// A window or widget came into view, with all below it.
    Appeared(Node<'a>),
    Vanished(Node<'a>),
    Changed {
        aspect: Aspect,
        from: Node<'a>,
        to: Node<'a>,
    },
    File(&'a FileChange),
}

/// Everything that differs between two screens of one start of an application, but focus.
pub fn effects_between<'a>(before: &'a Screen, after: &'a Screen) -> Vec<Effect<'a>> {
    let by_id = |screen: &'a Screen| screen.nodes().map(|node| (node.id, node)).collect::<HashMap<WidgetId, _>>();
    let (old, new) = (by_id(before), by_id(after));
    let tops_a_subtree_absent_from = |node: Node<'a>, other: &HashMap<WidgetId, Node<'a>>| {
        !other.contains_key(&node.id) && node.parent().is_none_or(|parent| other.contains_key(&parent.id))
    };
    let mut effects: Vec<Effect<'a>> =
        before.nodes().filter(|&node| tops_a_subtree_absent_from(node, &new)).map(Effect::Vanished).collect();
    for to in after.nodes() {
        match old.get(&to.id) {
            Some(&from) if from.widget() != to.widget() => {
                let changed = Aspect::ALL.into_iter().filter(|aspect| aspect.of(&from) != aspect.of(&to));
                effects.extend(changed.map(|aspect| Effect::Changed { aspect, from, to }));
            }
            None if tops_a_subtree_absent_from(to, &old) => effects.push(Effect::Appeared(to)),
            _ => {}
        }
    }
    effects
}

impl fmt::Display for Effect<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = |node: &Node<'_>| format!("{} {:?}", node.class(), format!("{:.60}", node.caption()));
        match self {
            Effect::Appeared(node) => write!(f, "{} appears", title(node)),
            Effect::Vanished(node) => write!(f, "{} goes", title(node)),
            Effect::Changed { aspect, from, to } => {
                let value: String = aspect.of(to).chars().take(80).collect();
                write!(f, "{}: {} becomes {value:?}", title(from), format!("{aspect:?}").to_lowercase())
            }
            Effect::File(file) if file.digest.is_some() => write!(f, "{} is written", file.path),
            Effect::File(file) => write!(f, "{} is removed", file.path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sketch;

    #[test]
    fn lists_changes_and_the_tops_of_what_came_and_went() {
        let before = sketch::screen("frame Shop\n  entry Name | value=a\n  panel Tip\n    label Hello");
        let after = sketch::screen("frame Shop\n  entry Name | value=b | focused\ndialog Saved\n  push-button OK");
        let effects: Vec<String> = effects_between(&before, &after).iter().map(Effect::to_string).collect();
        assert_eq!(effects, [r#"Panel "Tip" goes"#, r#"Field "Name": value becomes "b""#, r#"Dialog "Saved" appears"#]);
    }
}
