use super::*;
use crate::{Action, Class, Link, Locator, Screen, Trace, sketch};

fn team(selected: bool, dialog: &str) -> Screen {
    let (row, remove) = if selected { ("| selected", "") } else { ("", "| disabled") };
    sketch::screen(&format!(
        "frame Team
           table Members | rows=1
             table-cell Ada {row}
           push-button Add
           push-button Remove {remove}
           label 1 member
         {dialog}"
    ))
}

fn form(name: &str, mail: &str) -> Screen {
    let finish = if name.is_empty() || mail.is_empty() { "| disabled" } else { "" };
    let fields = format!("  entry Name | value={name}\n             entry Mail | value={mail}");
    team(false, &format!("dialog New | modal\n           {fields}\n             push-button Finish {finish}"))
}

fn trace(start: Screen, steps: Vec<(&str, Action, Screen)>) -> Trace {
    let mut trace = Trace { start, ..Trace::default() };
    for (caption, action, after) in steps {
        trace.records.push(sketch::record(trace.last_screen(), caption, action, &after));
    }
    trace
}

fn adding() -> Trace {
    let steps = vec![
        ("Add", Action::Click, form("", "")),
        ("Name", Action::Set("Bo".into()), form("Bo", "")),
        ("Mail", Action::Set("b@o.org".into()), form("Bo", "b@o.org")),
        ("Finish", Action::Click, team(false, "")),
    ];
    trace(team(false, ""), steps)
}

fn removing() -> Trace {
    let asking = team(true, "alert Sure? | modal\n             push-button Yes\n             push-button No");
    let steps = vec![
        ("Members", Action::SelectRow(1), team(true, "")),
        ("Remove", Action::Click, asking),
        ("Yes", Action::Click, team(false, "")),
    ];
    trace(team(false, ""), steps)
}

fn absorbed(traces: &[Trace]) -> Model {
    let mut model = Model::default();
    traces.iter().for_each(|trace| model.absorb(trace));
    model
}

fn named<'a>(model: &'a Model, name: &str) -> &'a Event {
    model.events().find(|event| event.name == name).unwrap()
}

#[test]
fn kinds_and_edges_follow_the_dialogs() {
    let model = absorbed(&[adding(), removing()]);
    let id = |name| named(&model, name).id;
    assert_eq!(named(&model, "Add").kind, EventKind::OpensModal);
    assert_eq!(named(&model, "Finish").kind, EventKind::Closes);
    let provenance = |x, y| model.edge(id(x), id(y)).map(|edge| edge.provenance);
    assert_eq!(provenance("Add", "Name"), Some(Provenance::Seen));
    assert_eq!(provenance("Add", "Mail"), Some(Provenance::Inferred));
    assert_eq!(provenance("Finish", "Members"), Some(Provenance::Inferred));
    assert_eq!(provenance("No", "Add"), Some(Provenance::Inferred));
    for (x, y) in [("Add", "Members"), ("Add", "Finish"), ("Finish", "Name"), ("Members", "Yes"), ("Yes", "Remove")] {
        assert_eq!(provenance(x, y), None, "{x} to {y}");
    }
    assert_eq!(model.dominator(id("Yes")), Some(id("Remove")));
    assert_eq!(model.dominator(id("Name")), None);
    assert!(model.successors(id("Remove")).iter().all(|edge| edge.kind == EdgeKind::Dominates));
}

#[test]
fn conditions_are_learned() {
    let model = absorbed(&[adding(), removing()]);
    let needs = |name| named(&model, name).requires()[1..].iter().map(|fact| model.explain(fact)).collect::<Vec<_>>();
    assert_eq!(needs("Remove"), [r#""Team > Members" is selected"#]);
    assert_eq!(needs("Finish"), [r#""New > Name" is filled in"#, r#""New > Mail" is filled in"#]);
    assert!(needs("Add").is_empty() && named(&model, "Add").initial && !named(&model, "Remove").initial);
}

#[test]
fn steps_map_to_their_events_and_routes_lead_there() {
    let (model, script) = (absorbed(&[adding()]), adding());
    let finish = model.event_of_step(&script.records[3].step).unwrap();
    let before: Vec<Step> = script.records[..3].iter().map(|record| record.step.clone()).collect();
    assert_eq!(model.route_to(finish.id).unwrap(), before);
    let elsewhere = Locator(vec![Link::named(Class::Window, "Team"), Link::named(Class::Button, "Finish")]);
    assert!(model.widget_of(&elsewhere).is_none());
    assert_eq!(model.route_to(named(&model, "Remove").id), None);
}

#[test]
fn merging_storing_and_absorbing_agree() {
    let json = |model: &Model| serde_json::to_value(model).unwrap();
    let mut merged = absorbed(&[adding()]);
    merged.merge(&absorbed(&[removing()]));
    assert_eq!(json(&merged), json(&absorbed(&[adding(), removing()])));
    assert_eq!(json(&serde_json::from_value(json(&merged)).unwrap()), json(&merged));
    let mut damaged = json(&merged);
    damaged["events"][1]["menu"] = damaged["events"][1]["id"].clone();
    assert!(serde_json::from_value::<Model>(damaged).unwrap_err().to_string().contains("more than 64 menus"));
    let newer = serde_json::from_str::<Model>(r#"{"format": 2}"#).unwrap_err();
    assert!(newer.to_string().contains("format 2"));
}

#[test]
fn volatile_text_does_not_split_a_widget() {
    let editor = |file: &str, size: &str, count: u32| {
        sketch::screen(&format!(
            "frame {file} - Pad
               combo-box {size} | value={size}
               push-button Inbox ({count})
               page-tab-list
                 page-tab {file} | selected
                   text | multi_line"
        ))
    };
    let mut model = Model::default();
    model.absorb_screen(&editor("Untitled", "Small", 1));
    let count = model.events().count();
    let later = editor("/tmp/a.txt", "Large", 2);
    model.absorb_screen(&later);
    assert_eq!(model.events().count(), count);
    let text = model.event_of(later.node(5)).unwrap();
    assert_eq!(text.step.locator().unwrap().0[0].to_string(), r#"Window("name:=.* - Pad")"#);
}

#[test]
fn a_survey_and_an_open_menu_give_one_event() {
    let drawing = "frame Pad\n  menu-bar\n    menu File\n      menu-item Open";
    let mut model = Model::default();
    model.begin(&sketch::screen(&format!("{drawing} | hidden")));
    let open = sketch::screen(drawing);
    let event = model.event_of(open.node(3)).unwrap();
    assert_eq!(event.step.to_string(), r#"Window("Pad").Menu("File").Menu("Open").Select"#);
    assert!(event.initial && named(&model, "File").is_submenu() && !model.is_explored("Pad"));
}

#[test]
fn a_person_confirms_and_retracts() {
    let mut builder = Builder::new("Pad");
    let open = builder.event(WindowId::MAIN, Class::Menu, "File > Open");
    let dialog = builder.modal(open, "Open");
    let path = builder.event(dialog, Class::Field, "Path");
    let mut model = builder.build();
    assert_eq!(model.route_to(path).unwrap()[0].to_string(), r#"Window("Pad").Menu("File").Menu("Open").Select"#);
    let step =
        Step::new(Locator(vec![Link::named(Class::Window, "Pad"), Link::named(Class::Button, "Go")]), Action::Click);
    let go = model.confirm_event(&step).unwrap();
    assert_eq!(model.event_of_step(&step).unwrap().id, go);
    assert!(!model.may_follow(path, go));
}

#[test]
fn a_diff_tells_removed_from_unexplored() {
    let build = |paths: &[&str], field: Option<(&str, &str)>| {
        let mut builder = Builder::new("Pad");
        let ids: Vec<EventId> = paths.iter().map(|path| builder.event(WindowId::MAIN, Class::Menu, path)).collect();
        builder.edit(ids[0]).fired = field.is_some();
        if let Some((title, field)) = field {
            let dialog = builder.modal(ids[0], title);
            builder.event(dialog, Class::Field, field);
            builder.closer(dialog, "OK");
        }
        builder.build()
    };
    let names = |events: &[EventRef]| events.iter().map(|event| event.name.clone()).collect::<Vec<_>>();
    let olds = |pairs: &[Pair]| pairs.iter().map(|pair| pair.old.name.clone()).collect::<Vec<_>>();
    let old = build(&["File > Setup", "File > Sort", "File > Fax", "Edit > Cut"], Some(("Setup", "Page width")));
    let paths = ["File > Setup", "Edit > Sort", "Edit > Cut", "Edit > Paste"];

    let changes = diff(&old, &build(&paths, Some(("Options", "Page Width"))));
    assert_eq!((names(&changes.removed), names(&changes.added)), (vec!["Fax".into()], vec!["Paste".into()]));
    assert_eq!(
        (olds(&changes.moved), olds(&changes.renamed)),
        (vec!["Sort".into()], vec!["Setup".into(), "Page width".into()])
    );

    let changes = diff(&old, &build(&paths, None));
    assert_eq!(names(&changes.removed), ["Fax"]);
    assert_eq!(names(&changes.unexplored), ["Setup", "Page width", "OK"]);
}
