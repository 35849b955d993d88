//! Stand-ins for a step that has no baseline, which only its own words can suggest.

use restring_model::{Action, FailureKind, Link, Locator, Node, Record, Step, Term};

use super::{
    DeadEnd, Lab,
    walk::{Draft, Walk, Way},
};
use crate::{Basis, Fault, Move, matching::Words, verdict::is_cosmetic};

const MAX_GUESSES: usize = 4;

impl<L: Lab> Walk<'_, L> {
    /// The rules let only the cosmetic and the known ones through; the rest become answers to a question.
    pub async fn guesses(&mut self, draft: &Draft, intent: usize, dead_end: &DeadEnd) -> Vec<Way> {
        let own = self.case.step(intent);
        let (mut record, mut basis) = (dead_end.run.record(dead_end.at()).cloned(), Basis::Own);
        let mut step = own.clone();
        // Several links may have changed, and each is seen only once those before it are found.
        while let Some(failed) = record.take().filter(|_| !matches!(dead_end.objection.fault, Fault::Misplaced)) {
            let guesses = guesses_for(&step, &failed);
            let known = self.case.context.knowledge.relinked(&step, failed.reached.len());
            let cosmetic = guesses.iter().find(|guess| is_cosmetic(&step, guess)).cloned();
            match (known, cosmetic) {
                (Some((entry, relinked)), _) => (step, basis) = (relinked, Basis::Known(Box::new(entry.clone()))),
                (None, Some(cosmetic)) => step = cosmetic,
                (None, None) => {
                    let way = |guess| Way::of(Move::of(intent, guess), "its name is the nearest");
                    return guesses.into_iter().map(way).collect();
                }
            }
            let trace = self.lab.run(&draft.steps_then(step.clone())).await;
            let further = |next: &Record| lacks_link(next) && next.reached.len() > failed.reached.len();
            record = self.kept(trace).and_then(|mut trace| trace.records.pop()).filter(further);
        }
        let way = Way::of(
            Move { basis, ..Move::of(intent, step.clone()) },
            "it differs only in case or punctuation, or is known",
        );
        (step != *own).then(|| way.sure()).into_iter().collect()
    }
}

fn lacks_link(record: &Record) -> bool {
    let lacks_item = record.failure.as_ref().is_some_and(|failure| failure.kind == FailureKind::NoSuchItem);
    record.failure.is_some() && (record.target().is_none() || lacks_item)
}

/// The step with its first missing link, or its item, named as each of the likeliest widgets that are there.
fn guesses_for(step: &Step, failed: &Record) -> Vec<Step> {
    let (Some(Locator(links)), position) = (step.locator().filter(|_| lacks_link(failed)), failed.reached.len()) else {
        return Vec::new();
    };
    let parent = position.checked_sub(1).and_then(|above| failed.link(above));
    let (wanted, peers): (String, Vec<Node<'_>>) = match (links.get(position), &step.action) {
        (Some(link), _) => {
            let peers = Link { class: link.class, terms: Vec::new() }.matches(&failed.before, parent);
            (link.terms.iter().map(Term::to_string).collect(), peers)
        }
        (None, Action::SelectItem(item)) => (item.clone(), parent.into_iter().flat_map(Node::descendants).collect()),
        _ => return Vec::new(),
    };
    let wanted = Words::of(&wanted);
    let mut ranked: Vec<(f32, Node<'_>)> =
        peers.into_iter().map(|peer| (Words::of(peer.caption()).similarity(&wanted), peer)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    // Two namesakes are a tie, which no rule can break.
    let is_tie = ranked.get(1).is_some_and(|(score, _)| *score == 1.0);
    let guess = |(_, peer): (f32, Node<'_>)| {
        let mut links = links.clone();
        match links.get_mut(position) {
            Some(link) => *link = Link::to(peer, link.class, parent),
            None => return Step::new(Locator(links), Action::SelectItem(peer.caption().into())),
        }
        Step::new(Locator(links), step.action.clone())
    };
    ranked.into_iter().filter(|(_, peer)| !peer.caption().is_empty() && !is_tie).take(MAX_GUESSES).map(guess).collect()
}
