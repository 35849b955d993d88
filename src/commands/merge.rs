//! `restring merge`: joins the results of shards into those of one run.

use std::{collections::BTreeMap, fs, path::PathBuf};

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
            let (number, of) =
                results.result.shard.ok_or_else(|| Error::in_file(folder, "these results are not a shard's"))?;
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

/// Two shards that repair one library differently have proved neither's text for all of its users.
fn check_shared_files(shard: &Results, folder: &std::path::Path, out: &OutFolder) -> Result<()> {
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
