//! A task as a PDDL domain and problem, in plain STRIPS so that any planner reads them.
//!
//! A fact and its opposite are two predicates. `front` names the modal dialog that has the focus, `over` says which
//! one it covers, and `reached-N` counts the goals, which keeps them in order.

use std::collections::{BTreeSet, HashMap};

use restring_model::{
    Step,
    graph::{Atom, Fact, WindowId},
};

use super::{Domain, Goal, Operator, Planner, Want, domain::widget_of, state::lasts};

pub struct Pddl {
    pub domain: String,
    pub problem: String,
}

#[derive(Default)]
struct Schema {
    parameters: Vec<String>,
    needs: Vec<String>,
    adds: Vec<String>,
    deletes: Vec<String>,
}

struct Writer<'w, 'a> {
    domain: &'w Domain<'a>,
    /// The facts that something needs, by window. No others are written.
    needed: HashMap<Option<WindowId>, BTreeSet<Fact>>,
}

impl Planner<'_> {
    pub fn pddl(&self, goals: &[Goal]) -> Pddl {
        let (domain, aims) = (&self.domain, self.aims(goals));
        let mut writer = Writer { domain, needed: HashMap::new() };
        let wanted = aims.iter().flat_map(|aim| &aim.ways).flat_map(|(want, _)| &want.facts);
        for fact in domain.operators.iter().flat_map(|op| op.needs.iter().chain(&op.given)).chain(wanted) {
            writer.needed.entry(domain.window_of(&fact.atom)).or_default().insert(fact.clone());
        }
        let mut actions = String::new();
        for (id, operator) in domain.operators.iter().enumerate().filter(|(_, operator)| operator.is_safe) {
            actions +=
                &writer.schema(&Want::ready(operator), Some(operator)).text(&format!("do-{id}"), Some(&operator.step));
        }
        for (goal, aim) in aims.iter().enumerate() {
            for (way, (want, fired)) in aim.ways.iter().enumerate() {
                let operator = fired.map(|id| &domain.operators[id]);
                let mut schema = writer.schema(want, operator);
                schema.needs.push(format!("(reached-{goal})"));
                schema.adds.push(format!("(reached-{})", goal + 1));
                actions += &schema.text(&format!("goal-{}-{way}", goal + 1), aim.step.or(operator.map(|op| &op.step)));
            }
        }
        let facts: BTreeSet<&Fact> = writer.needed.values().flatten().collect();
        let declared =
            facts.iter().map(|fact| format!("    {}{}", predicate(fact), comment(&domain.model.explain(fact))));
        let stages: Vec<String> = (0..=goals.len()).map(|goal| format!("(reached-{goal})")).collect();
        let dialogs: Vec<String> = domain.model.windows().map(|window| constant(window.id)).collect();

        let mut stack: Vec<WindowId> = self.start.windows.iter().map(|open| domain.model.dialog_of(open.id)).collect();
        stack.dedup();
        let mut init = vec!["(reached-0)".to_owned()];
        init.extend(stack.last().map(|&top| format!("(front {})", constant(top))));
        init.extend(stack.windows(2).map(|pair| format!("(over {} {})", constant(pair[1]), constant(pair[0]))));
        init.extend(facts.iter().filter(|fact| self.start.holds(fact)).map(|fact| predicate(fact)));
        Pddl {
            domain: format!(
                "(define (domain application)\n  (:requirements :strips)\n  (:constants {})\n  (:predicates\n    \
                 (front ?dialog) (over ?dialog ?below) {}\n{}  )\n{actions})\n",
                dialogs.join(" "),
                stages.join(" "),
                declared.collect::<String>(),
            ),
            problem: format!(
                "(define (problem task)\n  (:domain application)\n  (:objects)\n  (:init\n    {})\n  (:goal (and {})))\n",
                init.join("\n    "),
                stages[goals.len()],
            ),
        }
    }
}

impl Writer<'_, '_> {
    fn schema(&self, want: &Want, operator: Option<&Operator<'_>>) -> Schema {
        let model = self.domain.model;
        let mut schema = Schema { needs: want.facts.iter().map(predicate).collect(), ..Schema::default() };
        let Some(operator) = operator else { return schema };
        let mut top = constant(model.dialog_of(operator.event.window_id));
        schema.needs.push(format!("(front {top})"));
        let is_modal = |window: &WindowId| model.window(*window).is_some_and(|window| window.modal);
        let (was_top, mut uncovering) = (top.clone(), operator.turns(false).filter(is_modal).count());
        while uncovering > 0 {
            let below = format!("?below{uncovering}");
            schema.needs.push(format!("(over {top} {below})"));
            schema.deletes.push(format!("(over {top} {below})"));
            schema.parameters.push(below.clone());
            (top, uncovering) = (below, uncovering - 1);
        }
        for window in operator.turns(true).filter(is_modal).map(constant) {
            schema.adds.push(format!("(over {window} {top})"));
            top = window;
        }
        if top != was_top {
            schema.deletes.push(format!("(front {was_top})"));
            schema.adds.push(format!("(front {top})"));
        }
        let closed: Vec<WindowId> = operator.turns(false).collect();
        let fresh = operator.turns(true).filter_map(|window| self.domain.fresh.get(&window)).flatten();
        let is_needed =
            |fact: &Fact| self.needed.get(&self.domain.window_of(&fact.atom)).is_some_and(|f| f.contains(fact));
        let survives =
            |fact: &&Fact| lasts(&fact.atom) && self.domain.window_of(&fact.atom).is_none_or(|w| !closed.contains(&w));
        for fact in operator.effects.iter().filter(survives).chain(fresh) {
            schema.adds.extend(is_needed(fact).then(|| predicate(fact)));
            schema.deletes.extend(Some(!fact.clone()).filter(is_needed).as_ref().map(predicate));
        }
        schema
            .deletes
            .extend(closed.iter().filter_map(|&window| self.needed.get(&Some(window))).flatten().map(predicate));
        schema
    }
}

impl Schema {
    /// Nothing for an action without effects.
    fn text(self, name: &str, step: Option<&Step>) -> String {
        let deletes = self.deletes.iter().map(|atom| format!("(not {atom})"));
        let effects: Vec<String> = self.adds.iter().cloned().chain(deletes).collect();
        if effects.is_empty() {
            return String::new();
        }
        format!(
            "  (:action {name}{}    :parameters ({})\n    :precondition (and {})\n    :effect (and {}))\n",
            step.map_or("\n".into(), |step| comment(&step.to_string())),
            self.parameters.join(" "),
            self.needs.join(" "),
            effects.join(" "),
        )
    }
}

/// Names are made of ids, so an application's text stands in comments alone.
fn predicate(fact: &Fact) -> String {
    let kind: String = format!("{:?}", fact.atom).chars().take_while(char::is_ascii_alphabetic).collect();
    let subject = match fact.atom {
        Atom::Open(window) | Atom::Edited(window) => window.to_string(),
        _ => widget_of(&fact.atom).map(|id| id.to_string()).unwrap_or_default(),
    };
    format!("({}{}-{subject})", if fact.holds { "" } else { "not-" }, kind.to_lowercase())
}

fn constant(window: WindowId) -> String {
    format!("window-{window}")
}

fn comment(text: &str) -> String {
    format!(" ; {}\n", text.replace(|c: char| c.is_control() || (c.is_whitespace() && c != ' '), " "))
}
