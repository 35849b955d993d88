//! The methods of test objects, as steps.

use std::time::Duration;

use restring_model::{
    self as model, Action, Class, Expected, Link, Origin, Pattern, PlacedStep, Property, Step, Target, Term,
};

use super::{
    Interpreter, Ran, Request,
    builtins::pressed,
    objects::Object,
    value::{Text, Value},
};
use crate::uft::{
    syntax::Part,
    vocabulary::{Family, property},
};

const MAX_WAIT_SECONDS: f64 = 3600.0;

/// What one call of a method asks for.
struct Call {
    object: Object,
    actions: Vec<Action>,
    until: Option<(Expected, Option<Duration>)>,
}

impl<'a> Interpreter<'a> {
    pub(super) fn member(&mut self, object: &Object, part: &'a Part) -> Ran<Value> {
        if let Some(child) = self.object(Some(object), part)? {
            return Ok(child);
        }
        let arguments = self.arguments(part)?;
        let call = self.understand(object, part, &arguments).map_err(|message| self.fault(&part.range, message))?;
        let call = call.ok_or_else(|| self.unknown(part, "class or method"))?;
        if object.file.is_some() && !call.actions.iter().all(Action::only_reads) {
            return Err(self.fault(&part.range, "a `File` can only be checked"));
        }
        let mut origins = call.object.origins.clone();
        let literals = arguments.iter().filter_map(|argument| argument.text().ok()).flat_map(|text| text.literals);
        // An item's name belongs to the link that it became.
        let own = literals.filter(|_| call.object.origins == object.origins);
        origins.extend([self.span(part.range.clone())].into_iter().chain(own).map(|span| Origin { link: None, span }));
        let mut result = Value::Bool(true);
        for action in call.actions {
            let is_read = matches!(action, Action::Read(_));
            let step = Step { target: call.object.target(), action };
            let alternative = (object.word == "javalist").then(|| as_list(&step));
            let step = PlacedStep { step, place: self.place(origins.clone()) };
            let read = self.request(Request { step, alternative, until: call.until.clone() })?;
            result = match &call.until {
                Some((awaited, _)) => Value::Bool(plain(&read).is_ok_and(|read| awaited.accepts(&read))),
                None if is_read => read,
                None => result,
            };
        }
        Ok(result)
    }

    fn understand(&self, object: &Object, part: &Part, arguments: &[Value]) -> Result<Option<Call>, String> {
        let mut call = Call { object: object.clone(), actions: Vec::new(), until: None };
        let is_uft = object.family != Family::Core;
        let items = |class: Class, names: Vec<Text>| {
            let links = names.into_iter().map(|name| (item(class, &name.string), name));
            object.with_items(links, &self.span(part.range.clone()))
        };
        let exists = Expected::Value(model::Value::Bool(true));
        let action = match (part.name.as_str(), arguments) {
            ("select", [path]) if is_uft && object.class() == Some(Class::Menu) && object.word == "winmenu" => {
                call.object = items(Class::Menu, path.text()?.split(";"));
                Action::Select
            }
            ("select", [name]) if is_uft && object.class() == Some(Class::Tab) => {
                call.object = items(Class::Tab, vec![name.text()?]);
                Action::Select
            }
            ("press", [name]) if object.word.ends_with("toolbar") => {
                call.object = items(Class::Button, vec![name.text()?]);
                Action::Click
            }
            ("select" | "expand" | "collapse", [path]) if object.word.contains("tree") => {
                let mut rows: Vec<Value> = path.text()?.split(";").into_iter().map(Value::Text).collect();
                let last = rows.split_off(rows.len() - 1);
                call.actions =
                    rows.iter().map(|row| Ok(Action::Expand(string(row)?))).collect::<Result<_, String>>()?;
                let Some(action) = action(object, &part.name, &last)? else { return Ok(None) };
                action
            }
            ("exist", [] | [_]) => {
                call.until = Some((exists, arguments.first().map(|time| duration(time, 1.0)).transpose()?));
                Action::Read(Property::Exists)
            }
            ("waitproperty", [name, value, time @ ..]) if time.len() < 2 => {
                let property = property_of(object, name)?;
                let time = time.first().map(|time| duration(time, 0.001)).transpose()?;
                call.until = Some((expected(property, value)?, time));
                Action::Read(property)
            }
            // Every step brings its window to the front, so all that is left of this is that the window must be there.
            ("activate", [] | [_]) if object.class().is_some_and(Class::is_window) => {
                Action::Check(Property::Exists, exists)
            }
            ("check", [Value::Checkpoint(name)]) => {
                call.actions = self.checkpoint(object, &name.string)?;
                return Ok(Some(call));
            }
            (name, _) => match action(object, name, arguments)? {
                Some(action) => action,
                None => return Ok(None),
            },
        };
        call.actions.push(action);
        Ok(Some(call))
    }

    fn checkpoint(&self, object: &Object, name: &str) -> Result<Vec<Action>, String> {
        let settings = self.loaded_repositories().find_map(|(_, repository)| repository.checkpoint(name));
        let settings = settings.filter(|settings| !settings.is_empty());
        let settings =
            settings.ok_or_else(|| format!("no object repository holds properties for the checkpoint {name:?}"))?;
        let checks = settings.iter().map(|setting| {
            let property = property_of(object, &setting.key.as_str().into())?;
            let value = match setting.is_pattern {
                true => Value::Pattern(Pattern::new(&setting.value).map_err(|error| error.to_string())?),
                false => setting.value.as_str().into(),
            };
            Ok(Action::Check(property, expected(property, &value)?))
        });
        checks.collect()
    }
}

fn action(object: &Object, method: &str, arguments: &[Value]) -> Result<Option<Action>, String> {
    let is_uft = object.family != Family::Core;
    let is_right = |button: &Value| string(button).is_ok_and(|name| name == "1" || name.eq_ignore_ascii_case("right"));
    Ok(Some(match (method, arguments) {
        // A recorded point holds for one size of the widget only, so the click goes where a user's would.
        ("click", [button] | [_, _, button]) if is_right(button) => Action::RightClick,
        ("click", [] | [_] | [_, _] | [_, _, _]) => Action::Click,
        ("rightclick", [] | [_, _]) => Action::RightClick,
        ("doubleclick" | "dblclick", [] | [_, _]) => Action::DoubleClick,
        ("set", [] | [_]) if is_uft && object.class() == Some(Class::RadioButton) => Action::Select,
        ("select", []) => Action::Select,
        ("select", [row]) if is_uft && numbered(&string(row)?).is_some() => Action::SelectRow(position(row)?),
        ("select", [item]) => Action::SelectItem(string(item)?),
        ("selectrow", [row]) => Action::SelectRow(position(row)?),
        ("selectcell" | "clickcell", [row, column]) => Action::SelectCell(position(row)?, position(column)?),
        ("expand", [row]) => Action::Expand(string(row)?),
        ("collapse", [row]) => Action::Collapse(string(row)?),
        ("set", [state]) if is_uft && object.class() == Some(Class::CheckBox) => {
            Action::Set(string(state)?.to_uppercase())
        }
        ("set", [text]) => Action::Set(string(text)?),
        ("type", [Value::Keys(keys)]) => Action::Key(pressed(keys)),
        ("type", [text]) => Action::Type(string(text)?),
        ("key", [chords]) => Action::Key(string(chords)?),
        ("dragto", [Value::Object(other)]) if other.file.is_none() => {
            Action::DragTo(model::Locator(other.links.clone()))
        }
        ("close", []) => Action::Close,
        ("getroproperty", [name]) => Action::Read(property_of(object, name)?),
        ("getcelldata", [row, column]) => Action::Read(Property::Cell(position(row)?, position(column)?)),
        ("checkproperty", [name, value] | [name, value, _]) => {
            let property = property_of(object, name)?;
            Action::Check(property, expected(property, value)?)
        }
        _ => return Ok(None),
    }))
}

fn string(value: &Value) -> Result<String, String> {
    Ok(value.text()?.string.to_string())
}

/// UFT's `"#0"` is the first item.
fn numbered(text: &str) -> Option<u32> {
    text.strip_prefix('#')?.parse().ok()
}

fn position(value: &Value) -> Result<u32, String> {
    let position = match numbered(&string(value)?) {
        Some(index) => index.checked_add(1),
        None => value
            .count()
            .ok()
            .filter(|&count| value.number() == Ok(count as f64))
            .and_then(|count| count.try_into().ok()),
    };
    position.filter(|&position| position > 0).ok_or_else(|| "rows and columns count from 1".into())
}

fn item(class: Class, name: &str) -> Link {
    numbered(name)
        .map_or_else(|| Link::named(class, name), |index| Link { class, terms: vec![Term::Index(index as usize)] })
}

fn as_list(step: &Step) -> Step {
    let mut step = step.clone();
    if let Target::Widget(locator) = &mut step.target
        && let Some(link) = locator.0.last_mut()
    {
        link.class = Class::Table;
    }
    step
}

pub(super) fn duration(value: &Value, unit_in_seconds: f64) -> Result<Duration, String> {
    let seconds = value.number()? * unit_in_seconds;
    let is_sound = (0.0..=MAX_WAIT_SECONDS).contains(&seconds);
    is_sound
        .then(|| Duration::from_secs_f64(seconds))
        .ok_or_else(|| format!("a wait lasts from 0 to {MAX_WAIT_SECONDS} s"))
}

fn property_of(object: &Object, name: &Value) -> Result<Property, String> {
    let name = string(name)?;
    property(&name, object.class(), object.family).ok_or_else(|| {
        format!("{name:?} is no property; use text, value, name, checked, enabled, selected, size, exists or cell(row,column)")
    })
}

fn plain(value: &Value) -> Result<model::Value, String> {
    Ok(match value {
        Value::Bool(value) => model::Value::Bool(*value),
        Value::Number(number) => model::Value::Number(*number),
        other => model::Value::Text(string(other)?),
    })
}

fn expected(property: Property, value: &Value) -> Result<Expected, String> {
    let is_state = matches!(property, Property::Checked | Property::Enabled | Property::Selected | Property::Exists);
    let state = string(value).ok().filter(|_| is_state).map(|text| text.to_uppercase());
    Ok(match (value, state.as_deref()) {
        (Value::Pattern(pattern), _) => Expected::Pattern(pattern.clone()),
        (_, Some(state @ ("1" | "ON" | "0" | "OFF"))) => {
            Expected::Value(model::Value::Bool(matches!(state, "1" | "ON")))
        }
        _ => Expected::Value(plain(value)?),
    })
}
