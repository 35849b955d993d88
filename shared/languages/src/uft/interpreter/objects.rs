//! Test objects: chains of links, described in the script or named in a repository.

use std::rc::Rc;

use restring_model::{Class, Link, Locator, Origin, Pattern, Span, Target};

use super::{
    Interpreter, Ran,
    value::{Text, Value},
};
use crate::uft::{
    program::Content,
    repository::{Repository, Setting},
    syntax::Part,
    vocabulary::{Family, class_named, term},
};

const MAX_LINKS: usize = 64;

/// A repository's file, and an object in it.
type Entry = (usize, usize);

#[derive(Clone, Debug, Default)]
pub(super) struct Object {
    pub links: Vec<Link>,
    /// For each link, its call and then its literals.
    pub origins: Vec<Origin>,
    /// The path of a `File`.
    pub file: Option<String>,
    /// The last link's class as it is written, in lower case.
    pub word: String,
    pub family: Family,
    /// About how many bytes a copy takes.
    pub size: usize,
    /// What the last link is in a repository.
    entry: Option<Entry>,
}

impl Object {
    pub fn target(&self) -> Target {
        self.file.clone().map_or_else(|| Target::Widget(Locator(self.links.clone())), Target::File)
    }

    pub fn class(&self) -> Option<Class> {
        self.links.last().map(|link| link.class)
    }

    fn push(&mut self, link: Link, call: Span, literals: impl IntoIterator<Item = Span>) {
        let position = Some(self.links.len());
        self.origins.extend([call].into_iter().chain(literals).map(|span| Origin { link: position, span }));
        self.links.push(link);
    }

    /// For a menu bar, tab strip or tool bar: the items that a method's argument names take its place.
    pub fn with_items(&self, items: impl IntoIterator<Item = (Link, Text)>, method: &Span) -> Object {
        let mut object = self.clone();
        object.links.pop();
        object.origins.retain(|origin| origin.link != Some(self.links.len() - 1));
        for (link, text) in items {
            object.push(link, Span { end: method.start, ..method.clone() }, text.literals);
        }
        object
    }
}

impl<'a> Interpreter<'a> {
    /// The object that a part names below another, if its name is a class.
    pub(super) fn object(&mut self, parent: Option<&Object>, part: &'a Part) -> Ran<Option<Value>> {
        let call = self.span(part.range.clone());
        if part.name == "file" && parent.is_none() {
            let [path] = part.arguments() else { return Err(self.fault(&part.range, "`File` takes one path")) };
            let path = self.convert(path, Value::text)?;
            let origins = [call].into_iter().chain(path.literals).map(|span| Origin { link: Some(0), span }).collect();
            let file =
                Object { file: Some(path.string.to_string()), origins, size: path.string.len(), ..Object::default() };
            return Ok(Some(Value::Object(Rc::new(file))));
        }
        let Some((class, family)) = class_named(&part.name) else { return Ok(None) };
        let refusal = match parent {
            None if !class.is_window() => Some("a chain starts with a `Window`"),
            Some(parent) if parent.file.is_some() => Some("a `File` holds no widgets"),
            Some(parent) if parent.links.len() == MAX_LINKS => Some("this chain is too long"),
            _ => part.arguments().is_empty().then_some("an object needs a name or a description"),
        };
        if let Some(refusal) = refusal {
            return Err(self.fault(&part.range, refusal));
        }
        let mut object = parent.cloned().unwrap_or_default();
        let (arguments, entry) = self.description(parent, part)?;
        let (mut terms, mut literals) = (Vec::new(), Vec::new());
        for argument in arguments {
            object.size += argument.string.len() + argument.literals.len() * size_of::<Origin>();
            let read = term(&argument.string, class, family);
            // A repository also holds properties that only Windows has; the others must then suffice.
            let read = if entry.is_some() && !is_locatable(&argument.string, class, family) { Ok(None) } else { read };
            if let Some(read) = read.map_err(|message| self.fault(&part.range, message))? {
                terms.push(read);
                literals.extend(argument.literals);
            }
        }
        object.push(Link { class, terms }, call, literals);
        Ok(Some(Value::Object(Rc::new(Object { word: part.name.clone(), family, entry, ..object }))))
    }

    /// A link's arguments; for a logical name, those that the repository has for it.
    fn description(&mut self, parent: Option<&Object>, part: &'a Part) -> Ran<(Vec<Text>, Option<Entry>)> {
        let mut arguments = Vec::new();
        for argument in part.arguments() {
            arguments.extend(self.convert(argument, |value| {
                match value {
                    Value::Description(settings) => Ok(settings
                        .iter()
                        .map(|(key, value)| Text::join(&[(&*key.string).into(), ":=".into(), value.clone()]))
                        .collect()),
                    other => Ok(vec![other.text()?]),
                }
            })?);
        }
        let found = self.loaded_repositories().find_map(|(file, repository)| {
            let above = match parent {
                Some(parent) => Some(parent.entry.filter(|entry| entry.0 == file)?.1),
                None => None,
            };
            let [name] = &arguments[..] else { return None };
            let number = repository.find(above, &part.name, &name.string)?;
            let settings = repository.objects[number].iter().map(|setting| self.described(file, setting));
            Some((settings.collect(), Some((file, number))))
        });
        Ok(found.unwrap_or((arguments, None)))
    }

    fn described(&self, file: usize, setting: &Setting) -> Text {
        let value = if setting.is_pattern { setting.value.clone() } else { Pattern::escape(&setting.value) };
        Text::literal(&format!("{}:={value}", setting.key), self.script.files()[file].span(setting.range.clone()))
    }

    pub(super) fn loaded_repositories(&self) -> impl Iterator<Item = (usize, &'a Repository)> {
        let contents = &self.program.contents;
        self.repositories.iter().filter_map(move |&file| match &contents[file] {
            Content::Repository(repository) => Some((file, repository)),
            _ => None,
        })
    }
}

fn is_locatable(argument: &str, class: Class, family: Family) -> bool {
    let key = argument.split(":=").next().unwrap_or_default();
    term(&format!("{key}:=0"), class, family).is_ok()
}
