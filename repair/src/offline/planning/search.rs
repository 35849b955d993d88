//! Hierarchical A*. An edge of one level is an operator together with the plan, one level down, that makes it ready;
//! so opening a dialog, filling it in and closing it is a single move to the dialog below.

use pathfinding::directed::astar::astar;
use restring_model::graph::{Atom, Fact, WindowId};

use super::{Domain, Manner, Operator, State};

const STEP_COST: u32 = 10;
/// The most operators that are tried for one fact.
const MAX_ACHIEVERS: usize = 6;
const MAX_DEPTH: usize = 16;
/// The most states that are expanded, on all levels together.
const BUDGET: u32 = 4000;

/// A state to get to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Want {
    pub facts: Vec<Fact>,
    /// A window that no modal dialog may cover.
    pub using: Option<WindowId>,
}

impl Want {
    /// That an operator can fire, and will turn out as it says.
    pub fn ready(operator: &Operator<'_>) -> Want {
        Want { facts: [&operator.needs[..], &operator.given].concat(), using: Some(operator.event.window_id) }
    }

    /// What to bring about next.
    pub fn unmet(&self, state: &State) -> Option<Fact> {
        let uncover = || Some(!Fact::from(Atom::Open(state.blocker(self.using?)?)));
        self.facts.iter().find(|fact| !state.holds(fact)).cloned().or_else(uncover)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Stage {
    state: State,
    /// The operators since the stage before.
    via: Vec<usize>,
}

pub(super) struct Search<'s, 'a> {
    domain: &'s Domain<'a>,
    banned: &'s [usize],
    /// The operators that the levels above are making ready.
    busy: Vec<usize>,
    budget: u32,
    /// The atoms that the result depends on.
    pub consulted: Vec<Atom>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(domain: &'s Domain<'a>, banned: &'s [usize]) -> Self {
        Search { domain, banned, busy: Vec::new(), budget: BUDGET, consulted: Vec::new() }
    }

    pub fn run(&mut self, state: &State, want: &Want) -> Option<Vec<usize>> {
        self.solve(state, want).map(|(stage, _)| stage.via)
    }

    fn solve(&mut self, state: &State, want: &Want) -> Option<(Stage, u32)> {
        self.consulted.extend(want.facts.iter().map(|fact| fact.atom.clone()));
        let start = Stage { state: state.clone(), via: Vec::new() };
        if want.unmet(state).is_none() {
            return Some((start, 0));
        }
        let remaining = |stage: &Stage| want.facts.iter().filter(|fact| !stage.state.holds(fact)).count() as u32;
        let (mut stages, cost) = astar(
            &start,
            |stage| self.successors(&stage.state, want),
            |stage| STEP_COST * remaining(stage),
            |stage| want.unmet(&stage.state).is_none(),
        )?;
        let via = stages.iter().flat_map(|stage| &stage.via).copied().collect();
        Some((Stage { via, ..stages.pop()? }, cost))
    }

    fn successors(&mut self, state: &State, want: &Want) -> Vec<(Stage, u32)> {
        let (domain, mut next) = (self.domain, Vec::new());
        let Some(fact) = want.unmet(state).filter(|_| self.budget > 0 && self.busy.len() < MAX_DEPTH) else {
            return next;
        };
        self.budget -= 1;
        let is_free = |id: &usize| !self.banned.contains(id) && !self.busy.contains(id);
        let free: Vec<usize> = domain.achievers(&fact).iter().copied().filter(is_free).take(MAX_ACHIEVERS).collect();
        for id in free {
            let operator = &domain.operators[id];
            self.busy.push(id);
            let ready = self.solve(state, &Want::ready(operator));
            self.busy.pop();
            if let Some((mut stage, cost)) = ready {
                let cost = cost + cost_of(operator, &stage.state, &fact);
                stage.state.apply(domain, operator);
                stage.via.push(id);
                next.push((stage, cost));
            }
        }
        next
    }
}

/// A way round should change nothing, and lose nothing that was entered.
fn cost_of(operator: &Operator<'_>, state: &State, purpose: &Fact) -> u32 {
    let own = operator.event.window_id;
    let entered = state.window(own).is_some_and(|window| window.entered);
    let harm = match operator.manner {
        _ if *purpose != !Fact::from(Atom::Open(own)) => operator.side_effects.min(3),
        Manner::Commits if entered => 0,
        Manner::Commits => 2 + operator.side_effects.min(3),
        Manner::Leaves => 2 * u32::from(entered),
        Manner::Discards => 8 * u32::from(entered),
    };
    // A tester clicks a dialog's own button sooner than its title bar.
    STEP_COST + harm * STEP_COST + u32::from(operator.event.class.is_window())
}
