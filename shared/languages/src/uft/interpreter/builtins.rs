//! VBScript's and UFT's constants, and the functions that only compute.

use restring_model::Pattern;

use super::value::{Text, Value};

const KEYS: [(&str, &str); 22] = [
    ("return", "Return "),
    ("tab", "Tab "),
    ("esc", "Escape "),
    ("back", "BackSpace "),
    ("del", "Delete "),
    ("ins", "Insert "),
    ("home", "Home "),
    ("end", "End "),
    ("up", "Up "),
    ("dwn", "Down "),
    ("left", "Left "),
    ("right", "Right "),
    ("pgup", "Page_Up "),
    ("pgdwn", "Page_Down "),
    ("ctrldwn", "ctrl+"),
    ("shiftdwn", "shift+"),
    ("altdwn", "alt+"),
    ("ctrlup", "ctrl- "),
    ("shiftup", "shift- "),
    ("altup", "alt- "),
    ("lctrldwn", "ctrl+"),
    ("lctrlup", "ctrl- "),
];

/// The chords that a run of key constants presses: each key with the modifiers that are down.
pub(super) fn pressed(keys: &str) -> String {
    let (mut down, mut chords) = (Vec::new(), Vec::new());
    for key in keys.split_inclusive(['+', ' ']).map(str::trim) {
        match key.strip_suffix('-') {
            Some(released) => down.retain(|modifier: &&str| !modifier.starts_with(released)),
            None if key.ends_with('+') => down.extend((!down.contains(&key)).then_some(key)),
            None => chords.push(down.concat() + key),
        }
    }
    chords.join(" ")
}

pub(super) fn constant(name: &str) -> Option<Value> {
    Some(match name {
        "true" | "false" => Value::Bool(name == "true"),
        "empty" | "nothing" | "null" => Value::Empty,
        "vbcrlf" | "vbnewline" => "\r\n".into(),
        "vblf" => "\n".into(),
        "vbcr" => "\r".into(),
        "vbtab" => "\t".into(),
        "vbnullstring" => "".into(),
        "vbbinarycompare" | "oneiteration" | "alliterations" | "micpass" | "micleftbtn" => 0.into(),
        "vbtextcompare" | "micfail" | "micrightbtn" => 1.into(),
        "micdone" => 2.into(),
        "micwarning" => 3.into(),
        "micinfo" => 4.into(),
        "dtglobalsheet" => "Global".into(),
        "dtlocalsheet" => "Local".into(),
        _ => {
            let key = name.strip_prefix("mic")?;
            let function_key = key.strip_prefix('f').and_then(|number| number.parse::<u8>().ok());
            let named = || KEYS.iter().find(|(constant, _)| *constant == key).map(|(_, keysym)| (*keysym).into());
            Value::Keys(function_key.map(|number| format!("F{number} ")).or_else(named)?)
        }
    })
}

/// The longest text, in bytes, and the longest array.
pub(super) const MAX_LENGTH: usize = 1 << 22;

/// The result of a function, if there is one of this name that takes these arguments.
pub(super) fn function(name: &str, arguments: &[Value]) -> Result<Option<Value>, String> {
    Ok(Some(match (name, arguments) {
        ("array", items) => Value::array(items.to_vec()),
        ("ubound", [Value::Array(items, _)]) => Value::Number(items.len() as f64 - 1.0),
        ("lbound", [Value::Array(..)]) => 0.into(),
        ("isempty" | "isnull", [value]) => Value::Bool(matches!(value, Value::Empty)),
        ("isnumeric", [value]) => Value::Bool(value.number().is_ok()),
        ("cbool", [value]) => Value::Bool(value.truth()?),
        ("cint" | "clng" | "round", [value]) => Value::Number(value.number()?.round_ties_even()),
        ("cdbl" | "csng", [value]) => Value::Number(value.number()?),
        ("int", [value]) => Value::Number(value.number()?.floor()),
        ("abs", [value]) => Value::Number(value.number()?.abs()),
        ("chr" | "chrw", [code]) => {
            let character = u32::try_from(code.count()?).ok().and_then(char::from_u32);
            character.ok_or("no character has this number")?.to_string().as_str().into()
        }
        ("join", [Value::Array(items, _), separator]) => {
            let separator = separator.text()?;
            let parts =
                items.iter().map(|item| Ok([separator.clone(), item.text()?])).collect::<Result<Vec<_>, String>>()?;
            fits(parts.iter().flatten().map(|part| part.string.len()).sum())?;
            Value::Text(Text::join(parts.as_flattened().get(1..).unwrap_or_default()))
        }
        ("instr", [start @ Value::Number(_), text, wanted, mode @ ..]) => position(start.count()?, text, wanted, mode)?,
        ("instr", [text, wanted]) => position(1, text, wanted, &[])?,
        (_, [first, rest @ ..]) => return first.text().map_or(Ok(None), |text| of_text(name, text, rest)),
        _ => return Ok(None),
    }))
}

fn of_text(name: &str, text: Text, rest: &[Value]) -> Result<Option<Value>, String> {
    let string = &*text.string;
    let offset = |characters: usize| string.char_indices().nth(characters).map_or(string.len(), |(at, _)| at);
    let slice = |start: usize, end: usize| Value::Text(text.slice(start..end.max(start)));
    let (start, end) = (string.len() - string.trim_start_matches(' ').len(), string.trim_end_matches(' ').len());
    Ok(Some(match (name, rest) {
        ("micregexpmatch", []) => Value::Pattern(Pattern::new(string).map_err(|error| error.to_string())?),
        ("checkpoint", []) => Value::Checkpoint(text.clone()),
        ("cstr", []) => slice(0, string.len()),
        ("trim", []) => slice(start, end),
        ("ltrim", []) => slice(start, string.len()),
        ("rtrim", []) => slice(0, end),
        ("len", []) => string.chars().count().into(),
        ("ucase", []) => string.to_uppercase().as_str().into(),
        ("lcase", []) => string.to_lowercase().as_str().into(),
        ("left", [count]) => slice(0, offset(count.count()?)),
        ("right", [count]) => slice(offset(string.chars().count().saturating_sub(count.count()?)), string.len()),
        ("mid", [first, count @ ..]) => {
            let skipped = first.count()?.checked_sub(1).ok_or("`Mid` counts from 1")?;
            slice(offset(skipped), offset(skipped.saturating_add(count.first().map_or(Ok(usize::MAX), Value::count)?)))
        }
        ("split", [] | [_]) => {
            let separator = rest.first().map_or(Ok(" ".into()), Value::text)?;
            let parts = if string.is_empty() { Vec::new() } else { text.split(&separator.string) };
            Value::array(parts.into_iter().map(Value::Text).collect())
        }
        ("replace", [old, new]) => match (old.text()?.string, new.text()?.string) {
            (old, _) if old.is_empty() => slice(0, string.len()),
            (old, new) => {
                fits(string.matches(&*old).count() * new.len())?;
                string.replace(&*old, &new).as_str().into()
            }
        },
        ("strcomp", [other, mode @ ..]) => {
            Value::Number((folded(&text, mode)?.cmp(&folded(&other.text()?, mode)?) as i8).into())
        }
        _ => return Ok(None),
    }))
}

pub(super) fn fits(length: usize) -> Result<(), String> {
    if length > MAX_LENGTH { Err(format!("a text or an array is longer than {MAX_LENGTH}")) } else { Ok(()) }
}

fn folded(text: &Text, mode: &[Value]) -> Result<String, String> {
    let ignores_case = mode.first().map_or(Ok(false), Value::truth)?;
    Ok(if ignores_case { text.string.to_lowercase() } else { text.string.to_string() })
}

fn position(start: usize, text: &Value, wanted: &Value, mode: &[Value]) -> Result<Value, String> {
    let skipped = start.checked_sub(1).ok_or("`InStr` counts from 1")?;
    let rest: String = folded(&text.text()?, mode)?.chars().skip(skipped).collect();
    let found = rest.find(&folded(&wanted.text()?, mode)?).filter(|_| !rest.is_empty());
    Ok(found.map_or(0, |at| start + rest[..at].chars().count()).into())
}
