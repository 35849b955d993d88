//! Finds plans, and remembers each for every later script that comes to the same point.

use std::collections::{HashMap, HashSet, VecDeque};

use restring_model::graph::{Atom, Model};

use super::{Domain, Override, State, Want, search::Search, state::OpenWindow};

const MAX_PLANS_FOR_A_WANT: usize = 16;
/// How many searches are spent on each alternative that is asked for.
const TRIES_FOR_AN_ALTERNATIVE: usize = 8;

/// A search's result, which serves any state that agrees on the atoms that the search looked at.
struct Remembered {
    premises: Vec<(Atom, Option<bool>)>,
    plan: Option<Vec<usize>>,
}

pub struct Planner<'a> {
    pub(crate) domain: Domain<'a>,
    pub(crate) start: State,
    remembered: HashMap<(Want, Vec<OpenWindow>), Vec<Remembered>>,
}

impl<'a> Planner<'a> {
    pub fn new(model: &'a Model, overrides: &[Override]) -> Planner<'a> {
        let domain = Domain::learn(model, overrides);
        Planner { start: State::start(&domain), domain, remembered: HashMap::new() }
    }

    /// The cheapest operators, none of them banned, after which the want is met.
    pub(crate) fn plan(&mut self, state: &State, want: &Want, banned: &[usize]) -> Option<Vec<usize>> {
        if want.unmet(state).is_none() {
            return Some(Vec::new());
        }
        let known = self.remembered.entry((want.clone(), state.windows.clone())).or_default();
        let serves = |known: &&Remembered| known.premises.iter().all(|(atom, value)| state.value(atom) == *value);
        if let Some(Remembered { plan, .. }) = known.iter().find(serves)
            && !plan.iter().flatten().any(|id| banned.contains(id))
        {
            return plan.clone();
        }
        let mut search = Search::new(&self.domain, banned);
        let plan = search.run(state, want);
        if banned.is_empty() && known.len() < MAX_PLANS_FOR_A_WANT {
            let atoms: HashSet<Atom> = search.consulted.into_iter().collect();
            let premises = atoms.into_iter().map(|atom| (atom.clone(), state.value(&atom))).collect();
            known.push(Remembered { premises, plan: plan.clone() });
        }
        plan
    }

    pub(crate) fn forget(&mut self) {
        self.remembered.clear();
    }

    /// Up to `count` different results of `attempt`, which is given operators to do without and returns those that
    /// it chose. Each attempt bans one choice of an earlier one.
    pub(crate) fn alternatives<T: PartialEq>(
        &mut self,
        count: usize,
        mut attempt: impl FnMut(&mut Self, &[usize]) -> Option<(T, Vec<usize>)>,
    ) -> Vec<T> {
        let (mut results, mut bans, mut tried) = (Vec::new(), VecDeque::from([Vec::new()]), HashSet::new());
        for _ in 0..count * TRIES_FOR_AN_ALTERNATIVE {
            let Some(banned) = bans.pop_front().filter(|_| results.len() < count) else { break };
            let Some((result, chosen)) = attempt(self, &banned).filter(|(new, _)| !results.contains(new)) else {
                continue;
            };
            results.push(result);
            for id in chosen.into_iter().filter(|&id| self.has_rival(id)) {
                let mut more = [&banned[..], &[id]].concat();
                more.sort_unstable();
                bans.extend(tried.insert(more.clone()).then_some(more));
            }
        }
        results
    }

    fn has_rival(&self, id: usize) -> bool {
        let Domain { operators, .. } = &self.domain;
        let is_other = |&other: &usize| operators[other].event.id != operators[id].event.id;
        operators[id].effects.iter().any(|fact| self.domain.achievers(fact).iter().any(is_other))
    }
}
