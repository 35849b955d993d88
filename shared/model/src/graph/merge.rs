//! Joins two models of one build.

use super::{Event, Model, window};

impl Model {
    /// Adds all that `other` knows.
    pub fn merge(&mut self, other: &Model) {
        other.windows().for_each(|window| self.add_window(window));
        let main = self.main_link();
        for theirs in &other.events {
            let better =
                theirs.route.as_ref().is_some_and(|route| self.is_better_route(theirs.id, route, theirs.route_walked));
            match self.event_mut(theirs.id) {
                Some(ours) => ours.join(theirs, better),
                None => self.insert(theirs.clone()),
            }
            if let Some(event) = self.event_mut(theirs.id).filter(|event| event.from_main) {
                window::rename_root(&mut event.step, main.as_ref());
            }
        }
        for (&pair, &provenance) in &other.follows {
            let known = self.follows.entry(pair).or_insert(provenance);
            *known = provenance.max(*known);
        }
        self.dominators.extend(&other.dominators);
        other.findings.iter().for_each(|finding| self.add_finding(finding.clone()));
    }
}

impl Event {
    fn join(&mut self, other: &Event, take_route: bool) {
        if take_route {
            (self.route, self.route_walked) = (other.route.clone(), other.route_walked);
            (self.step.target, self.from_main) = (other.step.target.clone(), other.from_main);
        }
        if other.fired && !self.fired {
            self.step.action = other.step.action.clone();
        }
        if other.items.len() > self.items.len() {
            self.items.clone_from(&other.items);
        }
        self.signature.bounds = self.signature.bounds.or(other.signature.bounds);
        self.kind = self.kind.max(other.kind);
        self.sight = self.sight.max(other.sight);
        self.initial |= other.initial;
        self.fired |= other.fired;
        self.gated |= other.gated;
        self.latent &= other.latent;
        self.skip = self.skip.take().or_else(|| other.skip.clone()).filter(|_| !self.fired);
        self.aliases.extend(other.aliases.iter().cloned());
        other.enabled_when.iter().for_each(|facts| self.add_enabling(facts));
        other.outcomes.iter().for_each(|outcome| self.add_outcome(outcome));
    }
}
