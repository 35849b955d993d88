//! GUITAR's two files: the event-flow graph, and the GUI structure that its widget ids refer to.

use restring_model::{
    Class,
    graph::{Event, EventKind, Model},
};

use super::xml;

/// The format is a full matrix, which takes 72 MB at this size.
const MAX_EVENTS: usize = 3000;
const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>";

#[derive(Debug, thiserror::Error)]
#[error("the model has {0} events, and GUITAR's format, a full matrix, is written for at most {MAX_EVENTS}")]
pub struct TooManyEvents(usize);

pub fn guitar_efg(model: &Model) -> Result<String, TooManyEvents> {
    let events: Vec<&Event> = model.events().collect();
    if events.len() > MAX_EVENTS {
        return Err(TooManyEvents(events.len()));
    }
    let listed = events.iter().map(|event| {
        format!(
            "<Event><EventId>e{}</EventId><WidgetId>w{}</WidgetId><Type>{}</Type><Initial>{}</Initial><Action>{}</Action></Event>\n",
            event.id.0,
            event.widget().0,
            kind(event),
            event.initial && event.menu.is_none(),
            method(event)
        )
    });
    let rows = events.iter().map(|x| {
        let cells: String =
            events.iter().map(|y| ["<E>0</E>", "<E>1</E>", "<E>2</E>"][relation(model, x, y)]).collect();
        format!("<Row>{cells}</Row>\n")
    });
    let (listed, rows): (String, String) = (listed.collect(), rows.collect());
    Ok(format!("{DECLARATION}\n<EFG>\n<Events>\n{listed}</Events>\n<EventGraph>\n{rows}</EventGraph>\n</EFG>\n"))
}

pub fn guitar_gui(model: &Model) -> String {
    let windows = model.windows().map(|window| {
        let widgets = model.events_in(window.id).filter(|event| event.gesture_on.is_none()).map(|event| {
            let mut properties = vec![
                ("ID", format!("w{}", event.id.0)),
                ("Class", event.class.to_string()),
                ("Type", kind(event).into()),
                ("Title", event.name.clone()),
                ("ReplayableAction", method(event)),
            ];
            properties.extend(
                event.opens().filter_map(|id| model.window(id)).take(1).map(|w| ("Invokelist", w.title.clone())),
            );
            format!("<Widget>{}</Widget>\n", attributes(&properties))
        });
        let own = [
            ("Title", window.title.clone()),
            ("Modal", window.modal.to_string()),
            ("Rootwindow", window.initial.to_string()),
        ];
        let (own, widgets) = (attributes(&own), widgets.collect::<String>());
        format!("<GUI>\n<Window>{own}</Window>\n<Container><Contents>\n{widgets}</Contents></Container>\n</GUI>\n")
    });
    format!("{DECLARATION}\n<GUIStructure>\n{}</GUIStructure>\n", windows.collect::<String>())
}

/// 0 for no edge, 1 if `y` follows `x`, 2 if `x` is how `y` is reached. In GUITAR, opening a menu is a step of its own.
fn relation(model: &Model, x: &Event, y: &Event) -> usize {
    match y.menu {
        Some(menu) => 2 * usize::from(menu == x.id),
        None if !model.may_follow(x.id, y.id) => 0,
        None if y.tab == Some(x.id) || (y.tab.is_none() && x.opens().any(|window| window == y.window_id)) => 2,
        None => 1,
    }
}

/// The misspellings are GUITAR's own.
fn kind(event: &Event) -> &'static str {
    match event.kind {
        EventKind::OpensModal => "RESTRICED FOCUS",
        EventKind::OpensModeless => "UNRESTRICED FOCUS",
        EventKind::Closes => "TERMINAL",
        _ if event.kind == EventKind::OpensMenu || event.class == Class::Tab => "EXPAND",
        _ => "SYSTEM INTERACTION",
    }
}

fn method(event: &Event) -> String {
    event.step.action.to_string().split(' ').next().unwrap_or_default().into()
}

fn attributes(properties: &[(&str, String)]) -> String {
    let property = |(name, value): &(&str, String)| {
        format!("<Property><Name>{name}</Name><Value>{}</Value></Property>", xml(value))
    };
    format!("<Attributes>{}</Attributes>", properties.iter().map(property).collect::<String>())
}
