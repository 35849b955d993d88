//! UFT's words for classes, descriptions and properties, and what they mean in the model.

use restring_model::{Attribute, Class, Pattern, Property, Term};

/// A set of class names: Restring's own, or those of one of UFT's add-ins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Family {
    #[default]
    Core,
    Java,
    Win,
}

/// The first name of each class in a family is the one that is written.
const UFT_CLASSES: [(&str, Class); 35] = [
    ("JavaWindow", Class::Window),
    ("JavaDialog", Class::Dialog),
    ("JavaInternalFrame", Class::Dialog),
    ("JavaMenu", Class::Menu),
    ("JavaButton", Class::Button),
    ("JavaEdit", Class::Field),
    ("JavaSpin", Class::Field),
    ("JavaStaticText", Class::Label),
    ("JavaCheckBox", Class::CheckBox),
    ("JavaRadioButton", Class::RadioButton),
    ("JavaList", Class::ComboBox),
    ("JavaSlider", Class::Slider),
    ("JavaTab", Class::Tab),
    ("JavaTable", Class::Table),
    ("JavaTree", Class::Table),
    ("JavaObject", Class::Panel),
    ("JavaToolbar", Class::Panel),
    ("JavaLink", Class::Panel),
    ("WinMenu", Class::Menu),
    ("WinButton", Class::Button),
    ("WinEdit", Class::Field),
    ("WinEditor", Class::Field),
    ("WinSpin", Class::Field),
    ("Static", Class::Label),
    ("WinStatusBar", Class::Label),
    ("WinCheckBox", Class::CheckBox),
    ("WinRadioButton", Class::RadioButton),
    ("WinComboBox", Class::ComboBox),
    ("WinTab", Class::Tab),
    ("WinList", Class::Table),
    ("WinListView", Class::Table),
    ("WinTable", Class::Table),
    ("WinTreeView", Class::Table),
    ("WinObject", Class::Panel),
    ("WinToolbar", Class::Panel),
];

fn family_of(word: &str) -> Family {
    if word.starts_with("Java") { Family::Java } else { Family::Win }
}

pub(super) fn class_named(word: &str) -> Option<(Class, Family)> {
    let uft = UFT_CLASSES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    let core = || Class::ALL.into_iter().find(|class| class.to_string().eq_ignore_ascii_case(word));
    uft.map(|&(name, class)| (class, family_of(name))).or_else(|| Some((core()?, Family::Core)))
}

pub(super) fn name_of(class: Class, family: Family) -> String {
    let uft = UFT_CLASSES.iter().find(|&&(name, named)| named == class && family_of(name) == family);
    uft.map_or_else(|| class.to_string(), |(name, _)| (*name).into())
}

const CAPTION_KEYS: [&str; 6] = ["title", "label", "text", "attached text", "regexpwndtitle", "tagname"];

/// These tell the class, which a link tells already.
const CLASS_KEYS: [&str; 10] = [
    "micclass",
    "class name",
    "class description",
    "nativeclass",
    "regexpwndclass",
    "toolkit class",
    "to_class",
    "visible",
    "is owned window",
    "is child window",
];

/// The key that UFT's recorder describes a class by.
pub(super) fn caption_key(class: Class, family: Family) -> &'static str {
    match (class, family) {
        (Class::Field | Class::ComboBox | Class::Table | Class::Slider, _) => "attached text",
        (Class::Window | Class::Dialog, Family::Java) => "title",
        (Class::CheckBox | Class::RadioButton, Family::Java) => "attached text",
        (_, Family::Java) => "label",
        _ => "text",
    }
}

/// Reads one argument of a link. None if it says nothing that narrows the search.
pub(super) fn term(argument: &str, class: Class, family: Family) -> Result<Option<Term>, String> {
    let Some((key, value)) = argument.split_once(":=") else { return Ok(Some(Term::Plain(argument.into()))) };
    let key = key.trim().to_lowercase();
    let attribute = match key.as_str() {
        "index" => return value.trim().parse().map(|at| Some(Term::Index(at))).or(Err("`index` counts from 0".into())),
        "name" => Attribute::Name,
        "label" if family == Family::Core => Attribute::Label,
        "description" => Attribute::Description,
        "id" | "developer name" => Attribute::Id,
        key if CLASS_KEYS.contains(&key) => return Ok(None),
        key if CAPTION_KEYS.contains(&key) => match exact_text(value) {
            Some(caption) => return Ok(Some(Term::Plain(caption))),
            None if key == "attached text" && caption_key(class, Family::Core) == key => Attribute::Label,
            None => Attribute::Name,
        },
        _ => return Err(format!("no widget can be found by `{key}`; use name, label, description, id or index")),
    };
    Pattern::new(value).map(|pattern| Some(Term::Matches(attribute, pattern))).map_err(|error| error.to_string())
}

/// The argument that reads as this term: with the given key or none if that can be, else as the core writes it.
pub(super) fn argument(wanted: &Term, key: Option<&str>, class: Class, family: Family) -> Option<String> {
    let value = match wanted {
        Term::Plain(name) => Pattern::escape(name),
        Term::Matches(_, pattern) => pattern.as_str().into(),
        Term::Index(index) => index.to_string(),
    };
    let spellings =
        [key.map(|key| format!("{key}:={value}")), Some(wanted.to_string()), Some(format!("text:={value}"))];
    spellings
        .into_iter()
        .flatten()
        .find(|text| term(text, class, family).is_ok_and(|read| read.as_ref() == Some(wanted)))
}

/// The one text that a pattern matches, if it has no special signs.
fn exact_text(pattern: &str) -> Option<String> {
    let mut characters = pattern.chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                escaped => Some(escaped).filter(|escaped| !escaped.is_alphanumeric())?,
            },
            _ if ".+*?()|[]{}^$".contains(character) => return None,
            _ => character,
        });
    }
    Some(text)
}

pub(super) fn property(name: &str, class: Option<Class>, family: Family) -> Option<Property> {
    let is_switch = matches!(class, Some(Class::CheckBox | Class::RadioButton));
    Some(match name.trim().to_lowercase().as_str() {
        "text" => Property::Text,
        "value" if is_switch && family != Family::Core => Property::Checked,
        "value" | "selection" => Property::Value,
        "name" | "label" | "title" | "regexpwndtitle" => Property::Name,
        "checked" => Property::Checked,
        "enabled" => Property::Enabled,
        "selected" => Property::Selected,
        "size" | "items count" | "rows" => Property::Size,
        "exists" | "exist" | "visible" | "displayed" => Property::Exists,
        cell => {
            let (row, column) = cell.strip_prefix("cell(")?.strip_suffix(')')?.split_once(',')?;
            let number = |text: &str| text.trim().parse().ok().filter(|&number| number > 0);
            Property::Cell(number(row)?, number(column)?)
        }
    })
}
