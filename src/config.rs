//! Reads `restring.toml` as further command-line options, so that each option is declared once.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsString,
    path::{Path, PathBuf},
};

use clap::{Arg, ArgMatches, Command, Parser, ValueHint, parser::ValueSource};
use toml::{Spanned, Value};

use crate::{error::Result, store::TextFile};

const DEFAULT_FILE: &str = "restring.toml";

/// Parses the command line, taking from the configuration file each option that the line does not give.
pub fn try_parse<C: Parser>(mut words: Vec<OsString>) -> Result<clap::error::Result<C>> {
    let root = C::command().mut_subcommands(|command| command.mut_args(|arg| arg.required(false)));
    if let Ok(matches) = root.clone().try_get_matches_from(&words)
        && let Some((name, given)) = matches.subcommand()
        && let Some(command) = root.find_subcommand(name)
    {
        let named = matches.get_one::<PathBuf>("config").cloned();
        if let Some(path) = named.or_else(|| Some(PathBuf::from(DEFAULT_FILE)).filter(|path| path.exists())) {
            let configured = words_in(&TextFile::read(&path)?, &root, command, given)?;
            let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
            words.splice(end..end, configured);
        }
    }
    Ok(C::try_parse_from(words))
}

fn words_in(file: &TextFile, root: &Command, command: &Command, given: &ArgMatches) -> Result<Vec<OsString>> {
    let entries: BTreeMap<Spanned<String>, Value> = file.toml()?;
    let on_line = |arg: &&Arg| given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    let on_line: Vec<&Arg> = command.get_arguments().filter(on_line).collect();
    let clash = |a: &Arg, b: &Arg| command.get_arg_conflicts_with(a).contains(&b);
    let (mut words, mut names) = (Vec::new(), HashSet::new());
    for (key, value) in &entries {
        let refuse = |cause: &str| file.refuse(key.span().start, cause);
        let name = key.get_ref().to_lowercase().replace('_', "-");
        if !names.insert(name.clone()) {
            return Err(refuse(&format!("`{name}` is given twice")));
        }
        let Some(arg) = command.get_arguments().find(|arg| key_of(arg) == name) else {
            match root.get_subcommands().flat_map(Command::get_arguments).any(|arg| key_of(arg) == name) {
                true => continue,
                false => return Err(refuse(&format!("`{key}` is no option; `restring run --help` lists most"))),
            }
        };
        if on_line.iter().any(|&other| other == arg || clash(other, arg) || clash(arg, other)) {
            continue;
        }
        let own = spell(arg, value, file.path()).ok_or_else(|| refuse("a list or table holds only plain values"))?;
        let alone = std::iter::once(OsString::from("restring")).chain(own.iter().cloned());
        if let Err(error) = command.clone().try_get_matches_from(alone) {
            return Err(refuse(error.to_string().lines().next().unwrap_or("").trim_start_matches("error: ")));
        }
        words.extend(own);
    }
    Ok(words)
}

/// The words that give this option this value. None if the value is nested.
fn spell(arg: &Arg, value: &Value, file: &Path) -> Option<Vec<OsString>> {
    let plain = |value: &Value| match value {
        Value::Array(_) | Value::Table(_) => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    };
    let values: Option<Vec<String>> = match value {
        Value::Boolean(on) if !arg.get_action().takes_values() => {
            return Some(on.then(|| format!("--{}", key_of(arg)).into()).into_iter().collect());
        }
        Value::Array(items) => items.iter().map(plain).collect(),
        Value::Table(pairs) => pairs.iter().map(|(name, value)| Some(format!("{name}={}", plain(value)?))).collect(),
        single => Some(vec![plain(single)?]),
    };
    let is_path = matches!(arg.get_value_hint(), ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath);
    let folder = file.parent().filter(|_| is_path).unwrap_or(Path::new(""));
    let word = |value: String| {
        let value = folder.join(value);
        let mut word = OsString::from(match arg.get_long() {
            Some(long) => format!("--{long}="),
            None if is_path && value.to_string_lossy().starts_with('-') => "./".into(),
            None => String::new(),
        });
        word.push(value);
        word
    };
    Some(values?.into_iter().map(word).collect())
}

fn key_of(arg: &Arg) -> &str {
    arg.get_long().unwrap_or(arg.get_id().as_str())
}
