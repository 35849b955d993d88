//! `restring init`: a commented `restring.toml`, and a first script that is known to pass.

use std::path::Path;

use clap::{Arg, ArgAction, ArgMatches, Args, CommandFactory, parser::ValueSource};
use restring_languages::write_script;
use restring_model::{Action, Class, Expected, Node, Property, Screen, States, Step, Value, describe};

use super::trial;
use crate::{
    cli::Cli,
    error::{Exit, Result},
    options::AppOptions,
    store,
};

const CONFIGURATION: &str = "restring.toml";
const FIRST_SCRIPT: &str = "scripts/first.qtp";
const CHECKED_CONTROLS: usize = 5;

#[derive(Args)]
pub struct Init {
    #[command(flatten)]
    application: AppOptions,
}

impl Init {
    pub async fn run(self) -> Result<Exit> {
        let replayer = trial::replayer(&self.application);
        // Nothing is written for a command that does not start.
        let session = replayer.desktops.start(&replayer.app).await?;
        let script = first_script(session.screen());
        session.finish().await;
        write_unless_there(Path::new(CONFIGURATION), &configuration())?;
        let exit = match write_unless_there(Path::new(FIRST_SCRIPT), &script)? {
            true => trial::replay(&replayer, Path::new(FIRST_SCRIPT)).await?,
            false => Exit::Success,
        };
        replayer.desktops.shut_down().await;
        println!("\nTo record another script: restring record scripts/NAME.qtp");
        println!("To test this build, and each later one against the last: restring run");
        Ok(exit)
    }
}

fn write_unless_there(path: &Path, content: &str) -> Result<bool> {
    let is_new = !path.exists();
    if is_new {
        store::write(path, content)?;
    }
    println!("{} {}", if is_new { "Wrote" } else { "Kept the existing" }, path.display());
    Ok(is_new)
}

/// Only checkpoints, since no action is known to be harmless. Steps stand in comments, to be taken up.
fn first_script(screen: &Screen) -> String {
    let Some(window) = screen.front() else { return String::new() };
    let check = |node, property| Step::new(describe(node), Action::Check(property, Expected::Value(Value::Bool(true))));
    let is_usable = |node: &Node<'_>| node.class().is_control() && node.is_showing() && node.is(States::ENABLED);
    let controls = window.descendants().filter(is_usable).filter(|node| !node.caption().is_empty());
    let checks = controls.take(CHECKED_CONTROLS).map(|control| check(control, Property::Enabled));
    let steps: Vec<Step> = std::iter::once(check(window, Property::Exists)).chain(checks).collect();
    let actions = [
        (Class::Field, Action::Set("some text".into())),
        (Class::CheckBox, Action::Set("ON".into())),
        (Class::Tab, Action::Select),
        (Class::Button, Action::Click),
    ];
    let example = |(class, action)| {
        Some(Step::new(describe(window.descendants().filter(is_usable).find(|node| node.class() == class)?), action))
    };
    let mut examples: Vec<Step> = actions.into_iter().filter_map(example).collect();
    examples.push(Step::new(describe(window), Action::Key("Escape".into())));
    let hint =
        format!("Steps act on it like these. `restring inspect` lists every widget.\n{}", write_script("", &examples));
    format!("{}\n{}", write_script("The application starts, and shows its window.", &steps), write_script(&hint, &[]))
}

/// The options that `init` was given, and then every other option of `run`, in comments.
fn configuration() -> String {
    let root = Cli::command().ignore_errors(true);
    let matches = root.clone().get_matches();
    let given = matches.subcommand().map_or(&matches, |(_, given)| given);
    let options = root.find_subcommand("run").into_iter().flat_map(|run| run.get_arguments());
    let (mut set, mut others) = (String::new(), String::new());
    for option in options.filter(|option| !option.is_hide_set()) {
        let key = option.get_long().unwrap_or(option.get_id().as_str());
        let help = option.get_help().map(ToString::to_string).unwrap_or_default();
        match value(option, given) {
            Some(value) => set += &format!("\n# {help}\n{key} = {value}\n"),
            None => others += &format!("\n# {help}\n# {key} = {}\n", example(option)),
        }
    }
    format!("# Restring's options, by their long names. The command line overrides them.\n{set}{others}")
}

fn value(option: &Arg, given: &ArgMatches) -> Option<toml::Value> {
    if option.is_positional() {
        return Some(vec![Path::new(FIRST_SCRIPT).parent()?.to_str()?].into());
    }
    let id = given.ids().find(|&id| id == option.get_id())?.as_str();
    let mut texts = given.get_raw(id)?.map(|text| text.to_string_lossy().into_owned());
    match option.get_action() {
        _ if given.value_source(id) != Some(ValueSource::CommandLine) => None,
        ArgAction::SetTrue => Some(true.into()),
        ArgAction::Append => Some(texts.collect::<Vec<_>>().into()),
        _ => texts.next().map(Into::into),
    }
}

fn example(option: &Arg) -> String {
    let name = option.get_value_names().and_then(|names| names.first()).map(ToString::to_string);
    let text = option.get_default_values().first().map(|default| default.display().to_string()).or(name);
    match (option.get_action(), text) {
        (ArgAction::SetTrue, _) | (_, None) => "true".into(),
        (ArgAction::Append, Some(text)) => format!("[{text:?}]"),
        (_, Some(text)) if text.parse::<f64>().is_ok() => text,
        (_, Some(text)) => format!("{text:?}"),
    }
}
