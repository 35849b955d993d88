use std::path::PathBuf;

use restring_driver::{App, Containment, DriverError, Hooks};
use restring_languages::{LoadOptions, Script, find_scripts};

use crate::{
    error::{Error, Result},
    options::AppOptions,
};

pub fn app(options: &AppOptions) -> (App, usize) {
    let s = options.start.clone();
    let containment = Containment {
        network: s.network,
        share: s.share,
        share_read_only: s.share_read_only,
        pass_env: s.env,
        no_sandbox: s.no_sandbox,
    };
    let cores = if containment.reaches_outside_state() {
        1
    } else {
        std::thread::available_parallelism().map_or(1, usize::from)
    };
    let hooks = Hooks { setup: s.setup, ready: s.ready, teardown: s.teardown };
    (
        App { command: options.app.0.clone(), home: s.home, containment, hooks, ..App::default() },
        s.jobs.map_or(cores, usize::from),
    )
}

pub fn error(error: DriverError) -> Error {
    Error::Input(error.to_string())
}

pub fn scripts(paths: &[PathBuf]) -> Result<Vec<(PathBuf, Script)>> {
    let options = LoadOptions::default();
    let mut scripts = Vec::new();
    for path in paths {
        let found = if path.is_dir() {
            find_scripts(path, &options).map_err(|e| Error::io(path, e))?
        } else {
            vec![path.clone()]
        };
        for path in found {
            let script = Script::load(&path, &options).map_err(|e| Error::Input(e.to_string()))?;
            scripts.push((path, script));
        }
    }
    Ok(scripts)
}
