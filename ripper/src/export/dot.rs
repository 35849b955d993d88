//! Graphviz's DOT.

use restring_model::graph::{EdgeKind, EventKind, Model, Provenance};

use super::{caption, layers, title};

/// A cluster for each window. An edge to a cluster stands for the inferred edges to each of its events.
pub fn dot(model: &Model) -> String {
    let quoted = |text: String| format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;"));
    let mut lines = vec!["digraph events {".to_owned(), "  compound=true; rankdir=LR; node [fontname=sans];".into()];
    for window in layers(model).concat() {
        lines.push(format!("  subgraph cluster_{} {{\n    label={};", window.id, quoted(title(window))));
        lines.extend(model.events_in(window.id).map(|event| {
            let shape = match event.kind {
                EventKind::OpensMenu => "diamond",
                EventKind::OpensModal => "doubleoctagon",
                EventKind::OpensModeless => "octagon",
                EventKind::Closes => "box",
                EventKind::System | EventKind::Display => "ellipse",
            };
            let style = if event.fired { "solid" } else { "dashed" };
            let weight = if event.initial { 2 } else { 1 };
            format!(
                "    e{} [label={}, shape={shape}, style={style}, penwidth={weight}];",
                event.id,
                quoted(caption(event))
            )
        }));
        lines.push("  }".into());
    }
    for event in model.events() {
        lines.extend(event.menu.map(|menu| format!("  e{menu} -> e{} [style=bold];", event.id)));
        let mut opened: Vec<_> = event.opens().filter(|&window| window != event.window_id).collect();
        opened.sort();
        opened.dedup();
        let firsts = opened.into_iter().filter_map(|window| model.events_in(window).next());
        lines.extend(
            firsts.map(|to| format!("  e{} -> e{} [lhead=cluster_{}, style=dashed];", event.id, to.id, to.window_id)),
        );
    }
    lines.extend(model.stored_edges().map(|edge| {
        let look = match (edge.kind, edge.provenance) {
            (EdgeKind::Dominates, _) => "style=bold",
            (_, Provenance::Confirmed) => "color=blue",
            _ => "color=grey, constraint=false",
        };
        format!("  e{} -> e{} [{look}];", edge.from, edge.to)
    }));
    lines.join("\n") + "\n}\n"
}
