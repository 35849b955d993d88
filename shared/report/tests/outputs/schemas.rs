//! The JSON Schemas of the files that other programs read and write. `UPDATE_SCHEMAS=1 cargo test` rewrites them.

use std::{env, fs, path::Path};

use restring_model::{Class, Reply, RunResult, Signature};
use restring_repair::Entry;
use schemars::{JsonSchema, schema_for};

/// The part of `model.json` that other programs may rely on. Its other fields are Restring's own.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Model {
    format: u32,
    events: Vec<Event>,
    /// Those that were seen or confirmed, and the dominates edges.
    edges: Vec<Edge>,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Event {
    id: String,
    /// The title of its window or dialog.
    window: String,
    class: Class,
    /// As a script would write it.
    name: String,
    /// Such as `Preferences > Editor > Width`.
    logical_name: String,
    /// `system`, `opens-menu`, `opens-modal`, `opens-modeless` or `closes`.
    kind: String,
    signature: Signature,
    /// It is available at a fresh start.
    initial: bool,
    fired: bool,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Edge {
    from: String,
    to: String,
    /// `may-follow` or `dominates`.
    kind: String,
}

/// One line of the knowledge file. Its steps are statements of the core script language.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Knowledge {
    format: u32,
    #[serde(flatten)]
    entry: Entry<String>,
}

#[test]
fn the_published_schemas_are_current() {
    let schemas = [
        ("result", schema_for!(RunResult)),
        ("answers", schema_for!(Vec<Reply>)),
        ("model", schema_for!(Model)),
        ("knowledge", schema_for!(Knowledge)),
    ];
    for (name, schema) in schemas {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../schemas/{name}.schema.json"));
        let current = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        if env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(&path, &current).unwrap();
        }
        let is_current = fs::read_to_string(&path).unwrap() == current;
        assert!(is_current, "{name}.schema.json is stale; run: UPDATE_SCHEMAS=1 cargo test --workspace schemas");
    }
}
