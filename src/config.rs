//! Reads `restring.toml` as further command-line options, so that each option is declared once.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use clap::{Arg, ArgMatches, Command, Parser, ValueHint, parser::ValueSource};
use toml::{Spanned, Value};

use crate::{
    error::{Error, Result},
    store,
};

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
            let configured = File::read(&path)?.words(&root, command, given)?;
            let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
            words.splice(end..end, configured);
        }
    }
    Ok(C::try_parse_from(words))
}

struct File<'a> {
    path: &'a Path,
    text: String,
}

impl<'a> File<'a> {
    fn read(path: &'a Path) -> Result<File<'a>> {
        Ok(File { path, text: store::read_text(path)? })
    }

    fn words(&self, root: &Command, command: &Command, given: &ArgMatches) -> Result<Vec<OsString>> {
        let entries: std::collections::BTreeMap<Spanned<String>, Value> =
            toml::from_str(&self.text).map_err(|error| Error::in_file(self.path, error))?;
        let on_line = |arg: &&Arg| given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
        let on_line: Vec<&Arg> = command.get_arguments().filter(on_line).collect();
        let clash = |a: &Arg, b: &Arg| command.get_arg_conflicts_with(a).contains(&b);
        let mut words = Vec::new();
        for (key, value) in &entries {
            let line = self.text[..key.span().start].matches('\n').count() + 1;
            let refuse = |cause: String| Error::Input(format!("{}:{line}: {cause}", self.path.display()));
            let name = key.get_ref().to_lowercase().replace('_', "-");
            let Some(arg) = command.get_arguments().find(|arg| key_of(arg) == name) else {
                match root.get_subcommands().flat_map(Command::get_arguments).any(|arg| key_of(arg) == name) {
                    true => continue,
                    false => return Err(refuse(format!("`{key}` is no option; `restring run --help` lists most"))),
                }
            };
            if on_line.iter().any(|&other| other == arg || clash(other, arg) || clash(arg, other)) {
                continue;
            }
            let own = self.spell(arg, value);
            let alone = std::iter::once(OsString::from("restring")).chain(own.iter().cloned());
            if let Err(error) = command.clone().try_get_matches_from(alone) {
                let message = error.to_string();
                return Err(refuse(message.lines().next().unwrap_or("").trim_start_matches("error: ").into()));
            }
            words.extend(own);
        }
        Ok(words)
    }

    /// The words that give this option this value.
    fn spell(&self, arg: &Arg, value: &Value) -> Vec<OsString> {
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let values: Vec<String> = match value {
            Value::Boolean(on) if !arg.get_action().takes_values() => {
                return on.then(|| format!("--{}", key_of(arg)).into()).into_iter().collect();
            }
            Value::Array(items) => items.iter().map(plain).collect(),
            Value::Table(pairs) => pairs.iter().map(|(name, value)| format!("{name}={}", plain(value))).collect(),
            single => vec![plain(single)],
        };
        let is_path = matches!(arg.get_value_hint(), ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath);
        let folder = self.path.parent().filter(|_| is_path).unwrap_or(Path::new(""));
        let word = |value: String| {
            let mut word = OsString::from(arg.get_long().map(|long| format!("--{long}=")).unwrap_or_default());
            word.push(folder.join(value));
            word
        };
        values.into_iter().map(word).collect()
    }
}

fn key_of(arg: &Arg) -> &str {
    arg.get_long().unwrap_or(arg.get_id().as_str())
}
