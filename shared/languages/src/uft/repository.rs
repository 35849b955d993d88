//! An object repository's XML export: what each logical name and each checkpoint stands for.

use std::{collections::HashMap, ops::Range};

use quick_xml::{Reader, events::Event};
use roxmltree::{Document, Node};

use crate::error::Flaw;

/// Of nested elements, of one element's attributes, and of one text's CDATA sections.
const MAX_COUNT: usize = 64;

/// One property of an object or a checkpoint.
#[derive(Clone, Debug)]
pub(super) struct Setting {
    pub key: String,
    pub value: String,
    pub is_pattern: bool,
    /// All that stands between the tags of its `Value`.
    pub range: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Repository {
    /// Each object's description.
    pub objects: Vec<Vec<Setting>>,
    /// By parent, class and logical name, both in lower case.
    names: HashMap<(Option<usize>, String, String), usize>,
    checkpoints: HashMap<String, Vec<Setting>>,
    /// The object of each setting, by where that starts.
    owners: HashMap<usize, usize>,
}

impl Repository {
    pub fn parse(text: &str) -> Result<Repository, Flaw> {
        check_limits(text)?;
        let document = Document::parse(text).map_err(|error| {
            let line: usize = text.split_inclusive('\n').take(error.pos().row as usize - 1).map(str::len).sum();
            let column: usize = text[line..].chars().take(error.pos().col as usize - 1).map(char::len_utf8).sum();
            Flaw::new(line + column..line + column, error)
        })?;
        let root = document.root_element();
        if root.tag_name().name() != "ObjectRepository" {
            return Err(Flaw::new(root.range(), "this is no object repository's XML export"));
        }
        let mut repository = Repository::default();
        children(root, "Objects").for_each(|objects| repository.add_objects(objects, None));
        for checkpoint in children(root, "CheckpointsAndOutputs").flat_map(|list| list.children()) {
            if let Some(name) = attribute(checkpoint, "Name") {
                repository.checkpoints.insert(name.to_lowercase(), properties(checkpoint));
            }
        }
        Ok(repository)
    }

    fn add_objects(&mut self, list: Node<'_, '_>, parent: Option<usize>) {
        for object in children(list, "Object") {
            let [class, name] = ["Class", "Name"].map(|key| attribute(object, key).unwrap_or_default().to_lowercase());
            let number = self.objects.len();
            self.names.insert((parent, class, name), number);
            self.objects.push(description(object));
            self.owners.extend(self.objects[number].iter().map(|setting| (setting.range.start, number)));
            children(object, "ChildObjects").for_each(|below| self.add_objects(below, Some(number)));
        }
    }

    pub fn find(&self, parent: Option<usize>, class: &str, name: &str) -> Option<usize> {
        self.names.get(&(parent, class.into(), name.to_lowercase())).copied()
    }

    pub fn checkpoint(&self, name: &str) -> Option<&[Setting]> {
        self.checkpoints.get(&name.to_lowercase()).map(Vec::as_slice)
    }

    pub fn setting_at(&self, offset: usize) -> Option<&Setting> {
        self.objects[*self.owners.get(&offset)?].iter().find(|setting| setting.range.start == offset)
    }
}

/// The tree's parser recurses, takes quadratic time over attributes and sections, and gives no place for an early end.
fn check_limits(text: &str) -> Result<(), Flaw> {
    let mut reader = Reader::from_str(text);
    let (mut depth, mut sections) = (0_usize, 0);
    loop {
        let at = text.floor_char_boundary(reader.buffer_position() as usize);
        let refuse = |message: String| Err(Flaw::new(at..at, message));
        match reader.read_event() {
            Err(error) => return refuse(error.to_string()),
            Ok(Event::Eof) if depth > 0 => return refuse("the file ends before its elements are closed".into()),
            Ok(Event::Eof) => return Ok(()),
            Ok(Event::Start(tag) | Event::Empty(tag)) if tag.attributes().with_checks(false).count() > MAX_COUNT => {
                return refuse(format!("this has more than {MAX_COUNT} attributes"));
            }
            Ok(Event::Start(_)) if depth == MAX_COUNT => {
                return refuse(format!("this is nested more than {MAX_COUNT} deep"));
            }
            Ok(Event::CData(_)) if sections == MAX_COUNT => {
                return refuse(format!("this text has more than {MAX_COUNT} CDATA sections"));
            }
            Ok(Event::Start(_)) => (depth, sections) = (depth + 1, 0),
            Ok(Event::End(_)) => (depth, sections) = (depth.saturating_sub(1), 0),
            Ok(Event::CData(_)) => sections += 1,
            Ok(_) => {}
        }
    }
}

fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

/// Some exporters put attributes in the repository's namespace.
fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

fn setting(holder: Node<'_, '_>, key: &str) -> Option<Setting> {
    let value = children(holder, "Value").next()?;
    let element = &value.document().input_text()[value.range()];
    let end = element.rfind("</").unwrap_or(element.len());
    let start = element.find('>').map_or(end, |at| end.min(at + 1));
    Some(Setting {
        key: key.to_lowercase(),
        value: value.text().unwrap_or_default().into(),
        is_pattern: matches!(attribute(value, "RegularExpression"), Some("1" | "true")),
        range: value.range().start + start..value.range().start + end,
    })
}

fn properties(holder: Node<'_, '_>) -> Vec<Setting> {
    let properties = children(holder, "Properties").flat_map(|list| children(list, "Property"));
    properties.filter_map(|property| setting(property, attribute(property, "Name")?)).collect()
}

/// The properties that identify an object. The others are only kept for reference.
fn description(object: Node<'_, '_>) -> Vec<Setting> {
    let mut settings = properties(object);
    if let Some(basis) = children(object, "BasicIdentification").next() {
        let keys: Vec<String> =
            children(basis, "PropertyRef").filter_map(|key| Some(key.text()?.trim().to_lowercase())).collect();
        settings.retain(|setting| keys.contains(&setting.key));
        let ordinals = children(basis, "OrdinalIdentifier");
        settings.extend(ordinals.filter_map(|ordinal| setting(ordinal, attribute(ordinal, "Type")?)));
    }
    settings.retain(|setting| !setting.value.is_empty());
    settings
}

/// The content of a `Value`, to stand in place of another's. None if XML cannot hold the text.
pub(super) fn write_value(text: &str, old: &str) -> Option<String> {
    if text.contains(|c: char| (c < ' ' && !"\t\n\r".contains(c)) || matches!(c, '\u{fffe}' | '\u{ffff}')) {
        return None;
    }
    Some(match old.starts_with("<![CDATA[") && !text.contains("]]>") && !text.contains('\r') {
        true => format!("<![CDATA[{text}]]>"),
        false => text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\r', "&#13;"),
    })
}
