use restring_model::{
    Class,
    graph::{Builder, Model, WindowId},
};
use roxmltree::Document;

use super::*;

const HOSTILE: &str = "<b a=\"&\\\u{1}";

fn model() -> Model {
    let mut builder = Builder::new("Pad");
    let open = builder.event(WindowId::MAIN, Class::Menu, "File > Open");
    let dialog = builder.modal(open, HOSTILE);
    builder.event(dialog, Class::Field, HOSTILE);
    builder.closer(dialog, "OK");
    builder.build()
}

fn texts<'a>(document: &'a Document<'_>, tag: &str) -> Vec<&'a str> {
    document.descendants().filter(|node| node.has_tag_name(tag)).filter_map(|node| node.text()).collect()
}

#[test]
fn the_matrix_follows_menus_and_dialogs() {
    let efg = guitar_efg(&model()).unwrap();
    let document = Document::parse(&efg).unwrap();
    assert_eq!(texts(&document, "Type"), ["EXPAND", "RESTRICED FOCUS", "TERMINAL", "SYSTEM INTERACTION", "TERMINAL"]);
    let rows: Vec<String> = texts(&document, "E").chunks(5).map(<[_]>::concat).collect();
    assert_eq!(rows, ["12000", "00222", "10000", "00111", "10000"]);
}

#[test]
fn names_stay_text() {
    let (model, shown) = (model(), "<b a=\"&\\ ");
    assert!(texts(&Document::parse(&guitar_gui(&model)).unwrap(), "Value").contains(&shown));
    assert!(texts(&Document::parse(&svg(&model)).unwrap(), "text").contains(&shown));
    assert!(dot(&model).contains(r#"label="<b a=\"&amp;\\ ";"#));
}
