//! `restring review`: a person answers the open questions, and a replay proves the answers.

mod dialogue;
pub mod replies;

use std::{collections::BTreeSet, io::IsTerminal, path::PathBuf};

use clap::Args;
use restring_model::{
    ScriptResult, Status,
    coverage::{Coverage, Tally},
};
use restring_repair::Entry;

use super::{Command, run::Run};
use crate::{
    cli::Cli,
    error::{Error, Exit, Result},
    options::{KnowledgeOption, OutOption},
    store::{Notes, OutFolder, Results, ScriptNotes, knowledge},
};

#[derive(Args)]
pub struct Review {
    #[command(flatten)]
    out: OutOption,

    #[command(flatten)]
    knowledge: KnowledgeOption,

    /// Take the answers from this JSON file, such as report.html saves
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,

    /// Only keep the answers, and leave proving them to the next run
    #[arg(long)]
    no_proof: bool,
}

impl Review {
    pub async fn run(mut self) -> Result<Exit> {
        for path in [&mut self.out.out, &mut self.knowledge.knowledge] {
            *path = std::path::absolute(&path).map_err(|error| Error::io(path, error))?;
        }
        let mut results = Results::read(&self.out.out)?;
        if let Some(file) = &self.answers {
            let entries = replies::read(file, &mut results)?;
            return self
                .keep_and_prove(&results, entries)
                .await
                .map(|proved| proved.map_or(Exit::Success, |r| r.exit(false)));
        }
        if !std::io::stdin().is_terminal() {
            dialogue::list(&results, &self.out.out);
            return Ok(results.exit(false));
        }
        let mut passed_over = BTreeSet::new();
        while let Some(entries) = dialogue::ask(&results, &self.out.out, &mut passed_over)? {
            match self.keep_and_prove(&results, entries.clone()).await? {
                Some(proved) => results = proved,
                None => results.knowledge.extend(entries),
            }
        }
        Ok(results.exit(false))
    }

    /// Gives the new results, if the application is at hand.
    async fn keep_and_prove(&self, results: &Results, entries: Vec<Entry>) -> Result<Option<Results>> {
        let folder = OutFolder::open(&self.out.out)?;
        for path in [&self.knowledge.knowledge, &folder.path().join(knowledge::FILE)] {
            knowledge::add(path, &entries)?;
        }
        drop(folder);
        say!("Kept {} decision(s) in {}.", entries.len(), crate::suite::shown(&self.knowledge.knowledge));
        let Some(run) = self.same_run(&results.notes).filter(|_| !self.no_proof) else {
            say!("The next `restring run` proves them.");
            return Ok(None);
        };
        let only = to_prove(results, &entries);
        say!("Proving on {}", run.replay.app.app);
        let (mut proved, out) = match run.results(Some(&only)).await {
            Ok(proved) => proved,
            Err(error) => {
                say!("They cannot be proved here, so the next `restring run` proves them: {error}");
                return Ok(None);
            }
        };
        let earlier = Results::read(out.path())?;
        (proved.old_model, proved.result.shard) = (None, earlier.result.shard);
        (proved.notes.invocation, proved.result.seconds) = (earlier.notes.invocation.clone(), earlier.result.seconds);
        // These scripts were counted when they first ran, so only what they reach now is added.
        let mut coverage = earlier.result.coverage.clone().unwrap_or_default();
        let after = Tally { reach: proved.result.coverage.take().unwrap_or_default().after.reach, ..Tally::default() };
        coverage.merge(&Coverage { after, ..Coverage::default() });
        proved.absorb(earlier, out.path(), &out)?;
        proved.result.coverage = Some(coverage);
        proved.finish(&out, false)?;
        Results::read(out.path()).map(Some)
    }

    /// The run that left these results, going on from them.
    fn same_run(&self, notes: &Notes) -> Option<Run> {
        let (folder, words) = notes.invocation.as_ref()?;
        std::env::set_current_dir(folder).ok()?;
        let cli: Cli = crate::config::try_parse(words.iter().map(Into::into).collect()).ok()?.ok()?;
        let Command::Run(mut run) = cli.command else { return None };
        (run.old_app, run.baseline, run.replay.shard, run.affected_only) = (None, None, None, false);
        (run.replay.out, run.knowledge, run.replay.coverage) =
            (self.out.clone(), self.knowledge.clone(), Default::default());
        run.model = Some(self.out.out.join("model.json"));
        Some(*run)
    }
}

/// The scripts that these entries bear on; and those with a repair in a library, whose file a proof writes anew.
fn to_prove(results: &Results, entries: &[Entry]) -> BTreeSet<String> {
    let subjects = entries.iter().map(|entry| &entry.subject);
    let ids: BTreeSet<String> =
        subjects.flat_map(|own| own.preempts().map(String::from).into_iter().chain([own.id()])).collect();
    let is_touched = |notes: &ScriptNotes| {
        let asked = notes.question.iter().map(|question| &question.subject);
        asked.chain(notes.entries.iter().map(|entry| &entry.subject)).any(|subject| ids.contains(&subject.id()))
    };
    let needs_proof = |script: &&ScriptResult| {
        script.edited.iter().any(|file| file.source != script.source)
            || (script.status != Status::Error && results.notes.scripts.get(&script.name).is_some_and(is_touched))
    };
    results.result.scripts.iter().filter(needs_proof).map(|script| script.name.clone()).collect()
}

#[cfg(test)]
mod tests {
    use restring_model::EditedFile;

    use super::*;

    #[test]
    fn a_repair_in_a_library_is_proved_again_with_any_answer() {
        let repaired = |name: &str, edited: &str| ScriptResult {
            name: name.into(),
            source: name.into(),
            status: Status::Repaired,
            edited: vec![EditedFile { name: edited.into(), source: edited.into(), source_digest: String::new() }],
            ..ScriptResult::default()
        };
        let mut results = Results::default();
        results.result.scripts = vec![repaired("a.qtp", "a.qtp"), repaired("b.qtp", "library.qfl")];
        assert_eq!(to_prove(&results, &[]), BTreeSet::from(["b.qtp".into()]));
    }
}
