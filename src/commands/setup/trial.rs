//! Tries a script that was just written, so that a person learns at once whether it passes.

use std::{path::Path, time::Duration};

use restring_driver::Desktops;
use restring_languages::{LoadOptions, Script};
use restring_replay::{ReplayOptions, Replayer};

use crate::{
    error::{Error, Exit, Result},
    options::AppOptions,
};

const TIMEOUT: Duration = Duration::from_secs(10);

pub fn replayer(application: &AppOptions) -> Replayer {
    let app = application.app();
    Replayer { desktops: Desktops::new(1), app, timeout: TIMEOUT, camera: None, options: ReplayOptions::default() }
}

pub async fn replay(replayer: &Replayer, path: &Path) -> Result<Exit> {
    let script = Script::load(path, &LoadOptions::default()).map_err(|error| Error::Input(error.to_string()))?;
    match replayer.run(&script).await?.failure() {
        None => {
            println!("{} passes", path.display());
            Ok(Exit::Success)
        }
        Some((failure, place)) => {
            let line = place.map(|place| format!(":{}", place.statement.line)).unwrap_or_default();
            println!("{}{line}: its replay stops here, so it needs an edit: {failure}", path.display());
            Ok(Exit::NeedsPerson)
        }
    }
}
