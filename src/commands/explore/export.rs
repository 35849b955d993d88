//! `restring export`.

use std::path::PathBuf;

use clap::Args;
use restring_ripper::export::{dot, guitar_efg, guitar_gui, svg};

use super::read_model;
use crate::{
    error::{Error, Exit, Result},
    store,
};

#[derive(Args)]
pub struct Export {
    /// A model.json, or the folder that holds it
    #[arg(value_name = "MODEL")]
    source: PathBuf,

    /// The files to write, each ending in .dot, .svg, .efg or .gui
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

impl Export {
    pub fn run(self) -> Result<Exit> {
        let model = read_model(&self.source)?;
        let text = |file: &PathBuf| match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("dot" | "gv") => Ok(dot(&model)),
            Some("svg") => Ok(svg(&model)),
            Some("efg") => guitar_efg(&model).map_err(|error| Error::in_file(file, error)),
            Some("gui") => Ok(guitar_gui(&model)),
            _ => Err(Error::in_file(file, "the name must end in .dot, .svg, .efg or .gui")),
        };
        let texts: Vec<String> = self.files.iter().map(text).collect::<Result<_>>()?;
        self.files.iter().zip(texts).try_for_each(|(file, text)| store::write(file, text))?;
        Ok(Exit::Success)
    }
}
