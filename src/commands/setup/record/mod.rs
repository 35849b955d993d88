//! `restring record`: a person's clicks and keys become a script.

mod aim;
mod keys;
mod mirror;
mod recorder;
mod transcript;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use clap::Args;
use restring_languages::write_script;
use restring_model::{Action, SECRET_MASK, Step, quoted};

use self::{
    mirror::{Mirror, Viewer},
    recorder::Recorder,
};
use super::trial;
use crate::{
    error::{Error, Exit, Result},
    options::AppOptions,
    store,
};

/// The variable that a script reads wherever a password was typed.
const PASSWORD: &str = "password";

#[derive(Args)]
pub struct Record {
    #[command(flatten)]
    application: AppOptions,

    /// The script to write, such as scripts/save.qtp
    #[arg(value_name = "FILE")]
    new_script: PathBuf,
}

impl Record {
    pub async fn run(self) -> Result<Exit> {
        let path = &self.new_script;
        check_path(path)?;
        let no_display = |error| {
            Error::Machine(format!("recording needs an X display (DISPLAY) to show the application on: {error}"))
        };
        let viewer = Viewer::connect().map_err(no_display)?;
        let replayer = trial::replayer(&self.application);
        let mut session = replayer.desktops.start(&replayer.app).await?;
        let (mirror, inputs) = Mirror::open(viewer, session.display()).map_err(no_display)?;
        eprintln!("Recording. F8 checks the widget under the pointer; F9, or closing the window, ends.");
        let mut shown = String::new();
        let save = |steps: &[Step]| {
            let text = script_text(steps);
            let kept = text.lines().zip(shown.lines()).take_while(|(now, earlier)| now == earlier).count();
            text.lines().skip(kept).for_each(|line| eprintln!("  {line}"));
            shown = text;
            store::write(path, &shown)
        };
        let steps = Recorder::new(&mut session, mirror.clone()).run(inputs, save).await;
        mirror.close();
        session.finish().await;
        let exit = match steps? {
            steps if steps.is_empty() => {
                println!("Nothing was recorded.");
                Exit::Success
            }
            steps if steps.iter().any(is_secret) => {
                let file = path.display();
                println!("Wrote {file}, without the password. To try it: restring replay --var {PASSWORD}=… {file}");
                Exit::Success
            }
            _ => {
                println!("Wrote {}", path.display());
                trial::replay(&replayer, path).await?
            }
        };
        replayer.desktops.shut_down().await;
        Ok(exit)
    }
}

/// Before a person has spent any time on the recording.
fn check_path(path: &Path) -> Result<()> {
    if path.exists() {
        return Err(Error::in_file(path, "it is already there; choose another name, or remove it"));
    }
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("qtp")) {
        return Err(Error::in_file(path, "a recorded script's name ends in .qtp"));
    }
    store::write(path, "")?;
    std::fs::remove_file(path).map_err(|error| Error::io(path, error))
}

fn is_secret(step: &Step) -> bool {
    matches!(&step.action, Action::Set(text) | Action::Type(text) if text == SECRET_MASK)
}

fn script_text(steps: &[Step]) -> String {
    let statement = |step: &Step| {
        let line = write_script("", std::slice::from_ref(step));
        match line.rsplit_once(&quoted(SECRET_MASK)).filter(|_| is_secret(step)) {
            Some((start, end)) => format!("{start}Environment({}){end}", quoted(PASSWORD)),
            None => line,
        }
    };
    steps.iter().map(statement).collect()
}
