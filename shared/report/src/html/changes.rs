//! The GUI's changes between two builds, as rows of a table.

use restring_model::{
    Class,
    graph::{self, Model},
};

pub struct Change {
    pub verb: &'static str,
    /// Its style.
    pub tone: &'static str,
    pub class: Class,
    pub old: String,
    pub new: String,
}

/// Leaves out what only one rip got to, which is no evidence of a change.
pub fn between(old: &Model, new: &Model) -> Vec<Change> {
    let diff = graph::diff(old, new);
    let mut changes = Vec::new();
    for event in diff.removed {
        changes.push(Change {
            verb: "removed",
            tone: "removed",
            class: event.class,
            old: event.logical_name,
            new: String::new(),
        });
    }
    for (verb, pairs) in [("renamed", diff.renamed), ("moved", diff.moved), ("leads elsewhere", diff.rewired)] {
        for graph::Pair { old, new } in pairs {
            changes.push(Change {
                verb,
                tone: "changed",
                class: new.class,
                old: old.logical_name,
                new: new.logical_name,
            });
        }
    }
    for event in diff.added {
        changes.push(Change {
            verb: "added",
            tone: "added",
            class: event.class,
            old: String::new(),
            new: event.logical_name,
        });
    }
    changes
}
