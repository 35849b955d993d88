//! Pairs the events of two builds one to one, by signature alone.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
};

use super::{Event, EventId, Gesture, Model, WindowId};

/// Names less alike than this need other evidence to count as a rename.
const ALIKE: f64 = 0.6;

pub(super) fn widgets(model: &Model) -> impl Iterator<Item = &Event> {
    model.events().filter(|event| event.gesture == Gesture::Main)
}

/// Pairs the windows whose titles changed: by their opener, or by most of their widgets.
fn match_windows(old: &Model, new: &Model) -> HashMap<WindowId, WindowId> {
    let only_in = |a: &Model, b: &Model| {
        let names = |id| {
            a.events_in(id).filter(|e| !e.class.is_window()).map(|e| (e.class, e.name.clone())).collect::<HashSet<_>>()
        };
        let openers = |id| a.openers(id).map(|opener| opener.id).collect::<HashSet<_>>();
        a.windows().filter(|w| b.window(w.id).is_none()).map(|w| (w.id, names(w.id), openers(w.id))).collect::<Vec<_>>()
    };
    let (gone, come) = (only_in(old, new), only_in(new, old));
    let mut scored = Vec::new();
    for ((old_id, old_names, old_openers), (new_id, new_names, new_openers)) in
        gone.iter().flat_map(|a| come.iter().map(move |b| (a, b)))
    {
        let shared = old_names.intersection(new_names).count();
        let percent = 100 * shared / old_names.len().max(new_names.len()).max(1);
        let same_opener = !old_openers.is_disjoint(new_openers);
        if (same_opener && percent >= 25) || (percent >= 60 && shared > 2) {
            scored.push((percent + 100 * usize::from(same_opener), *old_id, *new_id));
        }
    }
    scored.sort_unstable_by(|a, b| b.cmp(a));
    let (mut windows, mut taken) = (HashMap::new(), HashSet::new());
    for (_, old_id, new_id) in scored {
        if !windows.contains_key(&old_id) && taken.insert(new_id) {
            windows.insert(old_id, new_id);
        }
    }
    windows
}

pub(super) struct Pairing<'a> {
    old: &'a Model,
    new: &'a Model,
    pub forward: HashMap<EventId, EventId>,
    pub backward: HashMap<EventId, EventId>,
    windows: HashMap<WindowId, WindowId>,
}

impl<'a> Pairing<'a> {
    pub fn of(old: &'a Model, new: &'a Model) -> Pairing<'a> {
        let (forward, backward) = Default::default();
        let mut pairing = Pairing { old, new, forward, backward, windows: match_windows(old, new) };
        pairing.run();
        pairing
    }

    /// Strong evidence first. Each round also gives the next the menus and tabs that it matched.
    fn run(&mut self) {
        let text = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        self.pair_by(|_, event| Some(event.id));
        self.pair_by(|own, event| event.class.is_window().then(|| own.window(event.window_id)));
        loop {
            let matched = self.forward.len();
            self.pair_by(|own, event| Some((own.place(event), event.class, event.name.clone())));
            self.pair_by(|own, event| Some((own.place(event), event.class, text(&bare(&event.name))?)));
            self.pair_by(|own, event| Some((own.window(event.window_id), text(&event.signature.accessible_id)?)));
            self.pair_by(|own, event| Some((own.window(event.window_id), text(&event.signature.accelerator)?)));
            self.pair_by(|own, event| Some((own.place(event), event.class, text(&event.signature.description)?)));
            self.pair_by(|own, event| Some((own.window(event.window_id), event.class, text(&bare(&event.name))?)));
            self.pair_neighbours();
            if self.forward.len() == matched {
                break;
            }
        }
        let is_telling = |name: &String| name.contains(' ') || name.len() > 6;
        self.pair_by(|_, event| {
            Some(event.name.clone()).filter(is_telling).map(|name| bare(&name)).filter(|_| !event.class.is_window())
        });
    }

    /// Pairs the events that are alone with a key on both sides.
    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(&Self, &Event) -> Option<K>) {
        let mut groups: HashMap<K, [Vec<EventId>; 2]> = HashMap::new();
        for (side, event) in self.unmatched() {
            if let Some(key) = key(self, event) {
                groups.entry(key).or_default()[side].push(event.id);
            }
        }
        for [olds, news] in groups.into_values() {
            if let ([old], [new]) = (&olds[..], &news[..]) {
                self.pair(*old, *new);
            }
        }
    }

    /// In one place: an event with a like name, or the only new one between the same two neighbours.
    fn pair_neighbours(&mut self) {
        let mut groups: HashMap<_, [Vec<&Event>; 2]> = HashMap::new();
        let (old, new) = (self.old, self.new);
        for (side, event) in self.unmatched().map(|(side, event)| (side, event.id)).collect::<Vec<_>>() {
            let Some(event) = [old, new][side].event(event) else { continue };
            groups.entry((self.place(event), event.class)).or_default()[side].push(event);
        }
        for [olds, news] in groups.into_values() {
            let names = |events: &[&Event]| events.iter().map(|event| bare(&event.name)).collect::<Vec<_>>();
            let (old_names, new_names) = (names(&olds), names(&news));
            let fits = |a: usize, b: usize| {
                (!olds[a].name.is_empty() && strsim::sorensen_dice(&old_names[a], &new_names[b]) >= ALIKE)
                    || (olds.len() == news.len() && share_neighbours(olds[a], news[b]))
            };
            for (a, old) in olds.iter().enumerate() {
                if let Some(b) = only((0..news.len()).filter(|&b| fits(a, b)))
                    && only((0..olds.len()).filter(|&a| fits(a, b))).is_some()
                {
                    self.pair(old.id, news[b].id);
                }
            }
        }
    }

    fn unmatched(&self) -> impl Iterator<Item = (usize, &Event)> {
        let olds = widgets(self.old).filter(|event| !self.forward.contains_key(&event.id)).map(|event| (0, event));
        olds.chain(widgets(self.new).filter(|event| !self.backward.contains_key(&event.id)).map(|event| (1, event)))
    }

    fn pair(&mut self, old: EventId, new: EventId) {
        self.forward.insert(old, new);
        self.backward.insert(new, old);
    }

    pub fn window(&self, id: WindowId) -> WindowId {
        self.windows.get(&id).copied().unwrap_or(id)
    }

    /// Its window, menu and tab, in the new model's terms.
    fn place(&self, event: &Event) -> (WindowId, Option<EventId>) {
        (self.window(event.window_id), event.menu.or(event.tab).map(|id| self.forward.get(&id).copied().unwrap_or(id)))
    }

    pub fn same_place(&self, old: &Event, new: &Event) -> bool {
        self.place(old) == self.place(new)
    }
}

/// A name without its letter case and punctuation.
fn bare(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// A field's neighbour on one side is its own label, which changes with it.
fn share_neighbours(old: &Event, new: &Event) -> bool {
    let (a, b) = (&old.signature, &new.signature);
    let same = |x: &String, y: &String| x == y || (*x == old.name && *y == new.name);
    same(&a.text_before, &b.text_before) && same(&a.text_after, &b.text_after)
}
