//! `restring merge`: joins the results of shards into those of one run.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use clap::Args;

use crate::{
    error::{Error, Exit, Result},
    options::OutOption,
    store::{OutFolder, Results, knowledge},
};

#[derive(Args)]
pub struct Merge {
    #[command(flatten)]
    out: OutOption,

    /// Exit with 4 if any script was repaired
    #[arg(long)]
    strict: bool,

    /// The --out folder of every shard
    #[arg(required = true, value_name = "SHARD_DIR")]
    shards: Vec<PathBuf>,
}

impl Merge {
    pub fn run(self) -> Result<Exit> {
        let mut shards: BTreeMap<u32, (&PathBuf, Results)> = BTreeMap::new();
        let mut whole: Option<(u32, String)> = None;
        for folder in &self.shards {
            let results = Results::read(folder)?;
            let (number, of) = check_whole(&results, folder)?;
            if *whole.get_or_insert((of, results.notes.suite.clone())) != (of, results.notes.suite.clone()) {
                return Err(Error::in_file(
                    folder,
                    format!("it is a shard of another run than {}", self.shards[0].display()),
                ));
            }
            if let Some((other, _)) = shards.insert(number, (folder, results)) {
                return Err(Error::in_file(folder, format!("shard {number}/{of} is also in {}", other.display())));
            }
        }
        let (of, suite) = whole.unwrap_or_default();
        if let Some(missing) = (1..=of).find(|number| !shards.contains_key(number)) {
            return Err(Error::Input(format!("shard {missing}/{of} is missing")));
        }
        let out = OutFolder::open(&self.out.out)?;
        let mut merged =
            Results { knowledge: knowledge::read([out.path().join(knowledge::FILE)])?, ..Results::default() };
        for (folder, shard) in shards.into_values() {
            check_shared_files(&shard, folder, &out)?;
            merged.result.app.clone_from(&shard.result.app);
            merged.result.seconds = merged.result.seconds.max(shard.result.seconds);
            merged.absorb(shard, folder, &out)?;
        }
        // Shards that balanced by different times have split the suite in different ways.
        if crate::suite::digest_of(merged.notes.scripts.keys()) != suite {
            return Err(Error::Input(
                "the shards do not add up to the suite; give each of them the same --baseline".into(),
            ));
        }
        merged.notes.suite = suite;
        merged.finish(&out, self.strict)
    }
}

/// Gives the shard's number, and of how many, unless it has lost a verdict or a file on its way here.
fn check_whole(shard: &Results, folder: &Path) -> Result<(u32, u32)> {
    let refuse = |cause: &str| Error::in_file(folder, cause);
    let (number, of) = shard.result.shard.ok_or_else(|| refuse("these results are not a shard's"))?;
    if !(1..=of).contains(&number) {
        return Err(refuse(&format!("there is no shard {number}/{of}")));
    }
    if shard.result.scripts.len() != shard.notes.scripts.len() {
        return Err(refuse("its result.json lacks a script that its review.json lists"));
    }
    // No verdict and no baseline needs a screenshot.
    let mut needed = shard.notes.scripts.values().flat_map(|notes| &notes.files).filter(|file| !file.ends_with(".png"));
    match needed.find(|file| !folder.join(file).is_file()) {
        Some(file) => Err(refuse(&format!("it lacks {file:?}; copy the shard's whole folder"))),
        None => Ok((number, of)),
    }
}

/// Two shards that repair one library differently have proved neither's text for all of its users.
fn check_shared_files(shard: &Results, folder: &Path, out: &OutFolder) -> Result<()> {
    for file in shard.result.scripts.iter().flat_map(|script| &script.edited) {
        let name = format!("scripts/{}", file.name);
        if fs::read(out.staged(&name)?).is_ok_and(|other| fs::read(folder.join(&name)).is_ok_and(|own| own != other)) {
            return Err(Error::in_file(
                folder,
                format!("another shard repaired {} in another way; run its scripts in one shard", file.source),
            ));
        }
    }
    Ok(())
}
