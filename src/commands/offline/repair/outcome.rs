//! What a script's mending comes to: its result, and its edits. Nothing here is proved, so nothing is green.

use restring_languages::SourceFile;
use restring_model::{Change, DecisionKind, PlacedStep, Status};
use restring_repair::offline::{Mending, Stop};

use crate::{
    commands::offline::inputs::Loaded,
    pipeline::{Secrets, Settled, excerpt},
    store::Edits,
    suite::Member,
};

pub struct Outcome {
    pub settled: Settled,
    /// The source files that its proposal changes.
    pub edits: Vec<(SourceFile, Edits)>,
    pub secrets: Secrets,
}

impl From<Settled> for Outcome {
    fn from(settled: Settled) -> Outcome {
        Outcome { settled, edits: Vec::new(), secrets: Secrets::default() }
    }
}

impl Outcome {
    pub fn of(member: &Member, loaded: &Loaded, steps: &[PlacedStep], mending: Mending) -> Outcome {
        let Mending { proposal, stop, gone, repairs, entries } = mending;
        let first_change = proposal.iter().flatten().position(|change| !matches!(change, Change::Keep(_)));
        let at = stop.as_ref().map(|(at, _)| *at).or(first_change);
        let (mut edits, mut refusal) = (Vec::new(), None);
        if let Some(mut proposal) = proposal.filter(|_| first_change.is_some()) {
            loaded.secrets.reveal_in(&mut proposal);
            match loaded.script.edit(&proposal) {
                Ok(edited) => {
                    let changed =
                        loaded.script.files().iter().zip(edited.files()).filter(|(old, new)| old.text != new.text);
                    edits.extend(changed.map(|(old, new)| (old.clone(), Edits::between(&old.text, &new.text))));
                }
                Err(error) => refusal = Some(format!("its repair must be made by hand: {error}")),
            }
        }
        let stop = stop.map(|(_, stop)| stop);
        let (status, cause) = match (gone, &stop) {
            (Some(reason), _) => (Status::Obsolete, reason),
            (_, Some(Stop::Decided(kind, reason))) => decided(*kind, reason),
            _ if !edits.is_empty() => (Status::NeedsReview, "a repair is proposed; `restring run` proves it".into()),
            (_, Some(Stop::Question(question))) => (Status::NeedsReview, question.text.clone()),
            (_, None) => match refusal {
                Some(refusal) => (Status::NeedsReview, refusal),
                None => (Status::Skipped, "the model shows no need for a change; `restring run` replays it".into()),
            },
        };
        let mut settled = Settled::plain(member, status, &cause);
        if let Some(placed) = at.and_then(|at| steps.get(at).or(steps.last())) {
            let span = &placed.place.statement;
            settled.result.line = Some(span.line);
            settled.result.excerpt = excerpt(&loaded.script, &span.file, span.line, &loaded.secrets);
        }
        if let Some(Stop::Question(question)) = stop {
            (settled.result.question, settled.notes.question) = (Some(question.published()), Some(*question));
        }
        (settled.result.repairs, settled.notes.entries) = (repairs, entries);
        Outcome { settled, edits, secrets: loaded.secrets.clone() }
    }
}

fn decided(kind: DecisionKind, reason: &str) -> (Status, String) {
    match kind {
        DecisionKind::Bug => (Status::Skipped, format!("known bug: {reason}")),
        DecisionKind::Obsolete => (Status::Skipped, format!("retired: {reason}")),
        _ => (Status::Obsolete, "a person said that this step can no longer be reached".into()),
    }
}
