//! A map of the windows: each a list of its events, with an arrow from each event to the window that it opens.

use std::collections::HashMap;

use restring_model::graph::{EventId, EventKind, Model, WindowId};

use super::{caption, layers, title, xml};

const WIDTH: usize = 340;
const ROW: usize = 18;
const GAP: usize = 120;
const MARGIN: usize = 20;
const STYLE: &str = "text{font:12px sans-serif;fill:#1f2328}.title{font-weight:bold}.unfired{fill:#6e7781;font-style:italic}\
.opens{fill:#0550ae}.closes{fill:#a40e26}rect{fill:#f6f8fa;stroke:#8c959f}.modal{stroke:#1f2328;stroke-width:2}\
path{fill:none;stroke:#0550ae;stroke-opacity:.6}";

pub fn svg(model: &Model) -> String {
    let mut shapes = Vec::new();
    let mut corners: HashMap<WindowId, (usize, usize)> = HashMap::new();
    let mut rows: HashMap<EventId, (usize, usize)> = HashMap::new();
    let (layers, mut height) = (layers(model), MARGIN);
    for (depth, layer) in layers.iter().enumerate() {
        let (x, mut y) = (MARGIN + depth * (WIDTH + GAP), MARGIN);
        for window in layer {
            // Level with its opener where there is room, so that arrows stay short.
            let openers = model.openers(window.id).filter_map(|opener| rows.get(&opener.id));
            y = y.max(openers.map(|(_, row)| row.saturating_sub(ROW)).min().unwrap_or(0));
            let size = (model.events_in(window.id).count() + 1) * ROW + ROW / 2;
            let class = if window.modal { "modal" } else { "modeless" };
            shapes.push(format!(r#"<rect class="{class}" x="{x}" y="{y}" width="{WIDTH}" height="{size}" rx="6"/>"#));
            shapes.push(text("title", x, y + ROW, &title(window), &window.title));
            corners.insert(window.id, (x, y + ROW));
            for (number, event) in model.events_in(window.id).enumerate() {
                let class = match event.kind {
                    _ if !event.fired => "unfired",
                    EventKind::Closes => "closes",
                    _ if event.opens().next().is_some() => "opens",
                    _ => "acts",
                };
                let row = y + (number + 2) * ROW;
                rows.insert(event.id, (x + WIDTH, row));
                shapes.push(text(class, x, row, &caption(event), &event.step.to_string()));
            }
            y += size + MARGIN;
            height = height.max(y);
        }
    }
    for (event, window) in model.events().flat_map(|event| event.opens().map(move |window| (event, window))) {
        if let (Some(&(x, y)), Some(&(to_x, to_y))) = (rows.get(&event.id), corners.get(&window)) {
            // A window of the same depth, or less, is entered from the right.
            let (end, bend) = if to_x > x { (to_x, to_x - GAP / 2) } else { (to_x + WIDTH, to_x + WIDTH + GAP / 2) };
            let (y, to_y) = (y - 4, to_y - 4);
            shapes.push(format!(
                r#"<path d="M{x} {y}C{} {y} {bend} {to_y} {end} {to_y}" marker-end="url(#tip)"/>"#,
                x + GAP / 2
            ));
        }
    }
    let width = MARGIN + layers.len() * (WIDTH + GAP);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" style=\"background:#fff\">\n\
         <style>{STYLE}</style>\n<marker id=\"tip\" refX=\"8\" refY=\"4\" markerWidth=\"8\" markerHeight=\"8\" \
         orient=\"auto\"><polygon points=\"0,0 8,4 0,8\" fill=\"#0550ae\"/></marker>\n{}\n</svg>\n",
        shapes.join("\n")
    )
}

fn text(class: &str, x: usize, y: usize, words: &str, tip: &str) -> String {
    format!(r#"<text class="{class}" x="{}" y="{y}">{}<title>{}</title></text>"#, x + 8, xml(words), xml(tip))
}
