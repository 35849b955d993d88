//! Spells steps in VBScript, so that any text reads back as itself.

use restring_model::{Action, Class, Expected, Link, Step, Target, Term, Value};

use super::vocabulary::{Family, argument, caption_key, name_of};

/// A script in the core language.
pub fn write_script(comment: &str, steps: &[Step]) -> String {
    let comments = comment.split_terminator(['\n', '\r']).map(|line| format!("' {}", line.replace('\0', " ")));
    let statements = steps.iter().map(|step| Style::default().step(step));
    comments.chain(statements).map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// How the statements nearby are written.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    pub family: Family,
    /// Objects are described (`"label:=Save"`) rather than named.
    pub describes: bool,
    /// A method's arguments stand in brackets.
    pub brackets: bool,
}

impl Style {
    pub fn step(self, step: &Step) -> String {
        self.objects(&step.target, 0) + &self.method(&step.action)
    }

    /// The objects from one position on, each with the dot that follows it.
    pub fn objects(self, target: &Target, from: usize) -> String {
        match target {
            Target::Widget(locator) => locator.0[from..].iter().map(|link| self.link(link) + ".").collect(),
            Target::File(path) => format!("File({}).", string(path)),
        }
    }

    pub fn link(self, link: &Link) -> String {
        let spelled_in = |family: Family| {
            let key = (self.describes || link.terms.len() > 1 && family != Family::Core)
                .then(|| caption_key(link.class, family));
            let spell = |term: &Term| Some(string(&argument(term, key, link.class, family)?));
            let arguments: Option<Vec<String>> = link.terms.iter().map(spell).collect();
            Some(format!("{}({})", name_of(link.class, family), arguments?.join(", ")))
        };
        // A `WinMenu` is a whole menu bar.
        let family = if self.family == Family::Win && link.class == Class::Menu { Family::Core } else { self.family };
        spelled_in(family).or_else(|| spelled_in(Family::Core)).unwrap_or_else(|| link.to_string())
    }

    pub fn method(self, action: &Action) -> String {
        use Action::*;
        let arguments = match action {
            Click | RightClick | DoubleClick | Select | Close => return action.to_string(),
            SelectItem(text) | Expand(text) | Collapse(text) | Set(text) | Type(text) | Key(text) => string(text),
            SelectRow(row) => format!("#{row}"),
            SelectCell(row, column) => format!("#{row}, #{column}"),
            DragTo(locator) => locator.0.iter().map(|link| self.link(link)).collect::<Vec<_>>().join("."),
            Read(property) => format!("\"{property}\""),
            Check(property, Expected::Value(Value::Text(text))) => format!("\"{property}\", {}", string(text)),
            Check(property, Expected::Value(value)) => format!("\"{property}\", {value}"),
            Check(property, Expected::Pattern(pattern)) => {
                format!("\"{property}\", micRegExpMatch({})", string(pattern.as_str()))
            }
        };
        let shown = action.to_string();
        let name = shown.split(' ').next().unwrap_or_default();
        if self.brackets { format!("{name}({arguments})") } else { format!("{name} {arguments}") }
    }
}

fn string(text: &str) -> String {
    format!("\"{}\"", inside_quotes(text))
}

/// A string has no escapes but `""`, so it is broken off for each control character.
pub(super) fn inside_quotes(text: &str) -> String {
    let spell = |character: char| match character {
        '"' => "\"\"".into(),
        '\n' => "\" & vbLf & \"".into(),
        '\r' => "\" & vbCr & \"".into(),
        '\t' => "\" & vbTab & \"".into(),
        _ if character.is_control() => format!("\" & ChrW({}) & \"", u32::from(character)),
        _ => character.to_string(),
    };
    text.chars().map(spell).collect()
}
