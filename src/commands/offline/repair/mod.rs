//! `restring repair`.

mod answers;
mod outcome;

use std::{collections::HashMap, path::PathBuf, time::Instant};

use clap::Args;
use restring_model::{DecisionKind, RunResult, Status};
use restring_repair::offline::Mender;
use restring_report::{Decisions, decisions_by_kind};

use super::inputs::{Inputs, Models, UNKNOWN_STEPS};
use crate::{
    commands::explore::{print, printable},
    error::{Exit, Result},
    options::KnowledgeOption,
    pipeline::{Settled, write_out},
    store::{Edits, OutFolder, Results, knowledge},
    suite::{self, Member},
};
use answers::Answers;
use outcome::Outcome;

#[derive(Args)]
pub struct Repair {
    #[command(flatten)]
    knowledge: KnowledgeOption,

    /// Answer the questions from this JSON file as they come up
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,

    /// Scripts, and folders of them
    #[arg(required = true, value_name = "SCRIPT|DIR")]
    scripts: Vec<PathBuf>,

    #[command(flatten)]
    inputs: Inputs,
}

impl Repair {
    pub async fn run(self) -> Result<Exit> {
        let (since, folder) = (Instant::now(), &self.inputs.out.out);
        let members = suite::find(&self.scripts, &self.inputs.language.load_options(), folder)?;
        let Models { new, old } = self.inputs.models()?;
        let out = OutFolder::open(folder)?;
        let kept = self.inputs.baseline.iter().chain([folder]).map(|folder| folder.join(knowledge::FILE));
        let mut known = knowledge::read(kept.chain([self.knowledge.knowledge.clone()]))?;
        let answers = self.answers.as_deref().map(|file| Answers::read(file, folder, &mut known));
        let mut answers = answers.transpose()?.unwrap_or_default();

        let mut mender = Mender::new(&new, old.as_ref(), known);
        let mut outcomes = self.mend_all(&members, &mut mender, &mut answers).await?;
        if !answers.entries.is_empty() {
            knowledge::add(&self.knowledge.knowledge, &answers.entries)?;
        }
        answers.leftovers().iter().for_each(|line| eprintln!("warning: {}", printable(line)));
        deliver(&out, &members, &mut outcomes)?;

        let knowledge = mender.into_knowledge();
        let mut results = Results { model: new, old_model: old, knowledge, ..Results::default() };
        // Nothing was replayed, so every baseline in the folder still stands.
        results.hand_on_baselines(folder, &out)?;
        for Outcome { mut settled, .. } in outcomes {
            let kept = results.notes.scripts.remove(&settled.result.name).unwrap_or_default();
            settled.notes.files.extend(kept.files);
            results.notes.scripts.insert(settled.result.name.clone(), settled.notes);
            results.result.scripts.push(settled.result);
        }
        results.notes.suite = suite::digest_of(members.iter().map(|member| &member.name));
        results.result.seconds = since.elapsed().as_secs_f64();
        print(&decisions(&results.result));
        results.finish(&out, false)
    }

    async fn mend_all(
        &self,
        members: &[Member],
        mender: &mut Mender<'_>,
        answers: &mut Answers,
    ) -> Result<Vec<Outcome>> {
        let mut outcomes: Vec<Outcome> = Vec::with_capacity(members.len());
        let mut answered_by = 0;
        for member in members {
            let decided = answers.entries.len();
            outcomes.push(self.mend(member, mender, answers));
            answers.check()?;
            // Lets Ctrl-C in.
            tokio::task::yield_now().await;
            answered_by = if answers.entries.len() > decided { outcomes.len() - 1 } else { answered_by };
        }
        // An answer that was given for a later script can free an earlier one.
        let asking = members.iter().zip(&mut outcomes).take(answered_by);
        for (member, outcome) in asking.filter(|(_, outcome)| outcome.settled.notes.question.is_some()) {
            let asked = std::mem::take(&mut outcome.settled.result.repairs);
            *outcome = self.mend(member, mender, answers);
            answers.check()?;
            for (again, first) in outcome.settled.result.repairs.iter_mut().zip(asked) {
                again.decider = if again.kind == first.kind { first.decider } else { again.decider };
            }
        }
        Ok(outcomes)
    }

    fn mend(&self, member: &Member, mender: &mut Mender<'_>, answers: &mut Answers) -> Outcome {
        let loaded = match self.inputs.load(member) {
            Ok(loaded) => loaded,
            Err(error) => return Settled::of_error(member, &error).into(),
        };
        match &loaded.steps {
            _ if loaded.script.is_exempt() => {
                Settled::plain(member, Status::Skipped, "a comment exempts it from repair").into()
            }
            None => Settled::plain(member, Status::Skipped, UNKNOWN_STEPS).into(),
            Some(steps) => {
                let mending = mender.mend(steps, |question, knowledge| answers.to(question, &member.name, knowledge));
                Outcome::of(member, &loaded, steps, mending)
            }
        }
    }
}

/// Stages the proposed files. A library that several scripts share gets the edits of all that agree.
fn deliver(out: &OutFolder, members: &[Member], outcomes: &mut [Outcome]) -> Result<()> {
    let mut agreed: HashMap<String, Edits> = HashMap::new();
    for Outcome { settled, edits, .. } in outcomes.iter_mut() {
        let join = |(file, own): &(restring_languages::SourceFile, Edits)| {
            let path = suite::shown(&file.path);
            let both = agreed.get(&path).map_or(Some(own.clone()), |others| others.combined(own));
            both.map(|both| (path.clone(), both)).ok_or(path)
        };
        match edits.iter().map(join).collect::<std::result::Result<Vec<_>, _>>() {
            Ok(joined) => agreed.extend(joined),
            Err(path) => {
                settled.result.cause = format!("another script needs {path} repaired in another way");
                edits.clear();
            }
        }
    }
    for (member, Outcome { settled, edits, secrets }) in members.iter().zip(outcomes) {
        let edits = std::mem::take(edits);
        let changed = edits.iter().filter_map(|(file, _)| {
            Some((file, file.with_text(agreed.get(&suite::shown(&file.path))?.apply(&file.text)?)))
        });
        write_out(out, member, &changed.collect::<Vec<_>>(), secrets, settled)?;
    }
    Ok(())
}

/// A table of the decisions by kind, and a blank line; nothing if there were none.
fn decisions(result: &RunResult) -> Vec<String> {
    let counts = decisions_by_kind(result);
    let row = |(kind, Decisions { found, asked, reused }): (&DecisionKind, &Decisions)| {
        format!("{:<14}{found:>7}{asked:>7}{reused:>7}", serde_json::json!(kind).as_str().unwrap_or_default())
    };
    let heading = format!("{:<14}{:>7}{:>7}{:>7}", "Decisions", "found", "asked", "reused");
    (!counts.is_empty()).then_some(heading).into_iter().chain(counts.iter().map(row)).chain([String::new()]).collect()
}
