//! Pairings in terms of widgets, remembered because a search looks at the same two screens many times.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use restring_model::{Node, Screen};

use super::pairing::{Pair, Pairing};

type Key = (Screen, Screen, Option<String>);
const MAX_REMEMBERED: usize = 256;

#[derive(Default)]
pub struct Matcher(Mutex<HashMap<Key, Arc<Pairing>>>);

impl Matcher {
    pub fn between<'a>(&self, old: &'a Screen, new: &'a Screen) -> Matched<'a> {
        self.veiled(old, new, None)
    }

    /// Matches the labels that show this text, or any figure, by their place alone.
    pub fn veiled<'a>(&self, old: &'a Screen, new: &'a Screen, veil: Option<&str>) -> Matched<'a> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() >= MAX_REMEMBERED {
            known.clear();
        }
        let key = (old.clone(), new.clone(), veil.map(str::to_owned));
        let pairing = known.entry(key).or_insert_with(|| Arc::new(Pairing::between(old, new, veil))).clone();
        Matched { pairing, old, new }
    }
}

/// An old screen and a new one, matched one to one.
pub struct Matched<'a> {
    pairing: Arc<Pairing>,
    pub old: &'a Screen,
    pub new: &'a Screen,
}

impl<'a> Matched<'a> {
    /// The likeliest new form of an old widget.
    pub fn counterpart(&self, old: Node<'_>) -> Option<Node<'a>> {
        self.pairing.forward[old.index()].map(|pair| self.new.node(pair.other))
    }

    /// Its new form, if there is no doubt of it.
    pub fn firm_counterpart(&self, old: Node<'_>) -> Option<Node<'a>> {
        firm(self.pairing.forward[old.index()], self.new)
    }

    /// The likeliest old form of a new widget.
    pub fn origin(&self, new: Node<'_>) -> Option<Node<'a>> {
        self.pairing.backward[new.index()].map(|pair| self.old.node(pair.other))
    }

    pub fn firm_origin(&self, new: Node<'_>) -> Option<Node<'a>> {
        firm(self.pairing.backward[new.index()], self.old)
    }

    /// How alike two widgets are in caption, traits and place; 0 if the one cannot be the other.
    pub fn likeness(&self, old: Node<'_>, new: Node<'_>) -> f32 {
        self.pairing.score(old.index(), new.index())
    }
}

fn firm(pair: Option<Pair>, screen: &Screen) -> Option<Node<'_>> {
    pair.filter(|pair| pair.firm).map(|pair| screen.node(pair.other))
}
