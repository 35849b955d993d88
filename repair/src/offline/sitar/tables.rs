//! The annotations that decisions add to the graph. They are worked out from the knowledge, so undoing is exact.

use std::collections::HashMap;

use pathfinding::directed::bfs::bfs;
use restring_model::{DecisionKind, Link, Locator, Step, Target};

use crate::{Author, Entry, Knowledge, Subject, knowledge::label, offline::catalogue::Catalogue};

/// An event, by the object that the model has for it. Scripts may name one event in several ways.
pub(super) type Vertex = String;

pub(super) fn vertex(catalogue: &mut Catalogue<'_>, step: &Step) -> Vertex {
    label(catalogue.widget(step).map_or(step, |widget| &widget.step))
}

#[derive(Default)]
pub(super) struct Tables {
    /// The decisions on missing edges: by where they start, then by where they end.
    edges: HashMap<Vertex, Vec<(Vertex, Entry)>>,
    /// For each event that a person gave a dominator, that decision. Its last step is the dominator.
    dominators: HashMap<Vertex, Entry>,
    /// The dialogs, menus and tabs that mappings show to have been renamed.
    containers: HashMap<Link, Link>,
}

impl Tables {
    pub fn of(knowledge: &Knowledge, catalogue: &mut Catalogue<'_>) -> Tables {
        let mut tables = Tables::default();
        let mut entries = knowledge.entries();
        entries.sort_by_key(|entry| (entry.by == Author::Person, entry.at));
        entries.into_iter().for_each(|entry| tables.add(entry, knowledge, catalogue));
        tables
    }

    /// Takes an entry in, over all earlier ones, if it stands.
    pub fn add(&mut self, entry: &Entry, knowledge: &Knowledge, catalogue: &mut Catalogue<'_>) {
        if entry.kind == DecisionKind::Reject || knowledge.answer(&entry.subject, entry.by) != Some(entry) {
            return;
        }
        match &entry.subject {
            Subject::After { step, comes } => {
                self.edges.entry(vertex(catalogue, step)).or_default().insert(0, (comes.clone(), entry.clone()));
                if entry.kind == DecisionKind::Dominator && !entry.steps.is_empty() {
                    self.dominators.insert(comes.clone(), entry.clone());
                }
            }
            Subject::Step { step } if entry.kind == DecisionKind::Remap => self.add_renames(step, &entry.steps),
            _ => {}
        }
    }

    fn add_renames(&mut self, old: &Step, new: &[Step]) {
        if let (Some(Locator(old)), [Step { target: Target::Widget(Locator(new)), .. }]) = (old.locator(), new)
            && old.len() == new.len()
        {
            let containers =
                old.iter().zip(new).rev().skip(1).filter(|(old, new)| old != new && old.class == new.class);
            self.containers.extend(containers.map(|(old, new)| (old.clone(), new.clone())));
        }
    }

    /// The step with the new names of its containers, if any has one.
    pub fn renamed(&self, step: &Step) -> Option<Step> {
        let links = step.locator()?.0.iter().map(|link| self.containers.get(link).unwrap_or(link).clone());
        Some(Step::new(Locator(links.collect()), step.action.clone())).filter(|renamed| renamed != step)
    }

    pub fn has_dominators(&self) -> bool {
        !self.dominators.is_empty()
    }

    pub fn dominator(&self, y: &[Vertex]) -> Option<&Entry> {
        y.iter().find_map(|name| self.dominators.get(name))
    }

    /// The decision on the edge from `x` to the event that has one of these names.
    pub fn edge(&self, x: &Vertex, y: &[Vertex]) -> Option<&Entry> {
        self.edges.get(x)?.iter().find(|(end, _)| y.contains(end)).map(|(_, entry)| entry)
    }

    /// Whether a person has joined anything to this event.
    pub fn leads_to(&self, y: &[Vertex]) -> bool {
        self.edges.values().flatten().any(|(end, entry)| y.contains(end) && entry.kind != DecisionKind::Unreachable)
    }

    /// The fewest approved paths that lead from `x` to `y`, each starting where the one before it ends.
    pub fn composed(&self, x: &Vertex, y: &[Vertex]) -> Option<Vec<&Entry>> {
        let ends = |from: &&Vertex| {
            let paths = self.edges.get(*from).into_iter().flatten().filter(|(_, entry)| !entry.steps.is_empty());
            paths.filter(|(_, entry)| entry.kind != DecisionKind::Unreachable).map(|(end, _)| end)
        };
        let stops = bfs(&x, ends, |at| y.contains(at)).filter(|stops| stops.len() > 2)?;
        stops.windows(2).map(|pair| self.edge(pair[0], std::slice::from_ref(pair[1]))).collect()
    }
}
