//! Matches the widgets of an old screen to those of a new one, one to one.

use std::collections::{BTreeMap, HashSet};

use pathfinding::{kuhn_munkres::kuhn_munkres, matrix::Matrix};
use restring_model::{Class, Node, Role, Screen, States};

use super::{Grade, Profile, side::Side};

/// Below this, two widgets are not paired even tentatively.
const LEAST_SCORE: f32 = 0.3;
/// A rival this near makes a tie.
const MARGIN: f32 = 0.06;

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub other: usize,
    /// There is no doubt: neither widget can stand for any other.
    pub firm: bool,
}

#[derive(Debug)]
pub struct Pairing {
    old: Side,
    new: Side,
    pub forward: Vec<Option<Pair>>,
    pub backward: Vec<Option<Pair>>,
    /// For each widget, the firmly paired ones just before and after it, by their position on the old screen.
    old_anchors: Vec<[Option<usize>; 2]>,
    new_anchors: Vec<[Option<usize>; 2]>,
}

impl Pairing {
    /// `veil` is a text that a checkpoint reads. Labels that show it, or any figure, are matched by place alone.
    pub fn between(old: &Screen, new: &Screen, veil: Option<&str>) -> Pairing {
        let mut pairing = Pairing {
            old: Side::of(old, veil),
            new: Side::of(new, veil),
            forward: vec![None; old.nodes().len()],
            backward: vec![None; new.nodes().len()],
            old_anchors: Vec::new(),
            new_anchors: Vec::new(),
        };
        let windows = pairing.pair_windows();
        let members = |pairing: &Pairing, (old, new): (usize, usize)| {
            let free = |side: &Side, pairs: &[Option<Pair>], window| -> Vec<usize> {
                side.members(window).filter(|&member| pairs[member].is_none()).collect()
            };
            (free(&pairing.old, &pairing.forward, old), free(&pairing.new, &pairing.backward, new))
        };
        for &window in &windows {
            let with_place = |profile: &Profile| format!("{}{:?}", profile.key(), profile.containers);
            for key in [&(|profile: &Profile| profile.key().to_owned()) as &dyn Fn(&Profile) -> String, &with_place] {
                let (olds, news) = members(&pairing, window);
                pairing.pair_namesakes(&olds, &news, key);
            }
        }
        pairing.old_anchors = pairing.old.anchors(|index| pairing.forward[index].map(|_| index));
        pairing.new_anchors = pairing.new.anchors(|index| pairing.backward[index].map(|pair| pair.other));
        for &window in &windows {
            let (olds, news) = members(&pairing, window);
            pairing.pair_the_rest(&olds, &news);
        }
        pairing
    }

    /// How alike two widgets are in caption, traits and place; 0 if the one cannot be the other.
    pub fn score(&self, old: usize, new: usize) -> f32 {
        let (Some(a), Some(b)) = (self.old.profile(old), self.new.profile(new)) else { return 0.0 };
        let kinship = a.kinship(b);
        if kinship == 0.0 {
            return 0.0;
        }
        let setting = self.setting(old, new, a, b);
        let traits = if a.shared_trait(b).is_some() { 0.3 } else { 0.0 };
        let own = match (a.captions.is_empty(), b.captions.is_empty()) {
            (false, false) => 0.6 * a.wording(b) + 0.4 * setting,
            (true, true) => setting,
            _ if a.class == Class::ComboBox || a.class == Class::Label => 0.9 * setting,
            _ => 0.7 * setting,
        };
        kinship * (own + traits)
    }

    /// How alike their surroundings and shapes are, from 0 to 1.
    fn setting(&self, old: usize, new: usize, a: &Profile, b: &Profile) -> f32 {
        let (x, y) = (self.old.screen.node(old), self.new.screen.node(new));
        let shape = States::MULTI_LINE | States::EDITABLE | States::HAS_POPUP;
        let same_anchor = |side: usize| self.old_anchors[old][side] == self.new_anchors[new][side];
        let same_content = self.old.content(old).is_some() && self.old.content(old) == self.new.content(new);
        let votes = [
            (0.18, same_anchor(0)),
            (0.12, same_anchor(1)),
            (0.1, x.role == y.role),
            (0.1, x.states & shape == y.states & shape),
            (0.04, x.depth() == y.depth()),
            (0.08, self.old.ordinal(old) == self.new.ordinal(new)),
            (0.18, same_content),
        ];
        0.2 * a.placing(b) + votes.into_iter().filter(|(_, agreed)| *agreed).map(|(weight, _)| weight).sum::<f32>()
    }

    fn join(&mut self, old: usize, new: usize, firm: bool) {
        self.forward[old] = Some(Pair { other: new, firm });
        self.backward[new] = Some(Pair { other: old, firm });
    }

    fn pair_windows(&mut self) -> Vec<(usize, usize)> {
        let windows = |side: &Side| -> Vec<usize> {
            side.screen.nodes().filter(|node| node.is_window() && node.role != Role::Window).map(Node::index).collect()
        };
        let (olds, news) = (windows(&self.old), windows(&self.new));
        let score = |old: usize, new: usize| {
            let (Some(a), Some(b)) = (self.old.profile(old), self.new.profile(new)) else { return 0.0 };
            let (x, y): (HashSet<&str>, HashSet<&str>) = (self.old.keys(old).collect(), self.new.keys(new).collect());
            let content = x.intersection(&y).count() as f32 / ((x.len() * y.len()) as f32).sqrt().max(1.0);
            let both_first = olds.first() == Some(&old) && news.first() == Some(&new);
            0.5 * a.wording(b) + 0.7 * content + 0.1 * f32::from(a.class == b.class) + 0.25 * f32::from(both_first)
        };
        let pairs = assign(&olds, &news, score);
        for &(old, new, score, _) in &pairs {
            self.join(old, new, score >= 0.5);
        }
        pairs.into_iter().map(|(old, new, ..)| (old, new)).collect()
    }

    /// Pairs the widgets whose class and key only one on each side has.
    fn pair_namesakes(&mut self, olds: &[usize], news: &[usize], key: &dyn Fn(&Profile) -> String) {
        let mut groups: BTreeMap<(Class, bool, String), [Vec<usize>; 2]> = BTreeMap::new();
        for (slot, (side, members)) in [(&self.old, olds), (&self.new, news)].into_iter().enumerate() {
            for (member, profile) in members.iter().filter_map(|&member| Some((member, side.profile(member)?))) {
                if !profile.captions.is_empty() {
                    groups.entry((profile.class, profile.role.is_item(), key(profile))).or_default()[slot].push(member);
                }
            }
        }
        for ((_, is_item, _), [olds, news]) in groups {
            // Cells that read alike have nothing else to tell them apart, and there can be hundreds.
            if (olds.len(), news.len()) == (1, 1) || is_item {
                olds.into_iter().zip(news).for_each(|(old, new)| self.join(old, new, true));
            }
        }
    }

    fn pair_the_rest(&mut self, olds: &[usize], news: &[usize]) {
        let no_items = |side: &Side, members: &[usize]| -> Vec<usize> {
            members.iter().copied().filter(|&member| !side.screen.node(member).role.is_item()).collect()
        };
        let (olds, news) = (no_items(&self.old, olds), no_items(&self.new, news));
        for (old, new, score, unrivalled) in assign(&olds, &news, |old, new| self.score(old, new)) {
            let (Some(a), Some(b)) = (self.old.profile(old), self.new.profile(new)) else { continue };
            let nameless = a.captions.is_empty() || b.captions.is_empty();
            // A blank label, such as one that holds an icon, is no surer an heir of a text than its reworded form.
            let went_blank =
                a.class == Class::Label && !a.captions.is_empty() && self.new.screen.node(new).name.is_empty();
            let by_place = nameless && !went_blank && a.class == b.class && score >= 0.5;
            let by_trait = a.class == b.class && a.has_same_id(b);
            self.join(old, new, unrivalled && (by_place || by_trait || a.grade(b) == Grade::Same));
        }
    }
}

/// The one-to-one assignment with the highest total score: each pair, its score, and whether it has no near rival.
fn assign(olds: &[usize], news: &[usize], score: impl Fn(usize, usize) -> f32) -> Vec<(usize, usize, f32, bool)> {
    let size = olds.len().max(news.len());
    let scores = Matrix::from_fn(size, size, |(row, column)| match (olds.get(row), news.get(column)) {
        (Some(&old), Some(&new)) => Some(score(old, new)).filter(|&score| score >= LEAST_SCORE).unwrap_or(0.0),
        _ => 0.0,
    });
    // Squaring keeps two poor pairs from outweighing one good one.
    let weight = |row: usize, column: usize| scores[(row, column)].powi(2);
    let (_, columns) = kuhn_munkres(&Matrix::from_fn(size, size, |(row, column)| (weight(row, column) * 1e4) as i64));
    let paired = (0..size).filter(|&row| scores[(row, columns[row])] > 0.0);
    paired
        .map(|row| {
            let column = columns[row];
            let kept = |other: usize| scores[(row, column)] + scores[(other, columns[other])];
            let swapped = |other: usize| scores[(row, columns[other])] + scores[(other, column)];
            let unrivalled = (0..size).all(|other| other == row || swapped(other) < kept(other) - MARGIN);
            (olds[row], news[column], scores[(row, column)], unrivalled)
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use restring_model::sketch;

    use super::*;

    fn firm_pairs(old: &str, new: &str, veil: Option<&str>) -> Vec<(usize, usize)> {
        let (old, new) = (sketch::screen(old), sketch::screen(new));
        let pairing = Pairing::between(&old, &new, veil);
        pairing
            .forward
            .iter()
            .enumerate()
            .filter_map(|(old, pair)| Some((old, pair.filter(|p| p.firm)?.other)))
            .collect()
    }

    #[test]
    fn a_nameless_field_is_followed_past_a_new_one() {
        let old = "frame Editor\n page-tab Outline\n page-tab a.txt\n  text | value=abc | multi_line";
        let new = "frame Editor\n page-tab Outline\n  text | value=\n page-tab a.txt\n  text | value=abc | multi_line";
        assert_eq!(firm_pairs(old, new, None), [(0, 0), (1, 1), (2, 3), (3, 4)]);
    }

    #[test]
    fn a_veiled_label_does_not_follow_its_value() {
        let old = "frame Till\n label Net\n label 10\n label Gross\n label 12";
        let new = "frame Till\n label Net\n label 12\n label Gross\n label 10";
        assert!(firm_pairs(old, new, Some("12")).contains(&(4, 4)));
    }

    #[test]
    fn a_blank_label_is_no_firm_heir_of_a_text() {
        let (old, new) = ("frame About\n label Shop one\n push-button OK", "frame About\n label\n push-button OK");
        assert_eq!(firm_pairs(old, new, None), [(0, 0), (2, 2)]);
    }

    #[test]
    fn a_retitled_dialog_is_known_by_its_content() {
        let old = "frame App\n menu File\ndialog Save Changes\n push-button Save\n push-button Cancel";
        let new = "frame App\n menu File\nalert Question\n push-button Cancel\n push-button Save";
        assert_eq!(firm_pairs(old, new, None), [(0, 0), (1, 1), (2, 2), (3, 4), (4, 3)]);
    }

    #[test]
    fn a_new_name_in_the_same_place_is_not_firm() {
        let old = "frame App\n check-box Wrap\n check-box Ruler\n push-button OK";
        let new = "frame App\n check-box Wrap\n check-box Telemetry\n push-button OK";
        assert_eq!(firm_pairs(old, new, None), [(0, 0), (1, 1), (3, 3)]);
    }
}
