//! The parts of a widget that matching compares, worked out once.

use restring_model::{Class, Node, Role, Signature, States, tidy};

use super::{Grade, Words};

#[derive(Clone, Debug)]
pub struct Profile {
    pub class: Class,
    pub role: Role,
    /// Its name and label; failing both, its description.
    pub captions: Vec<Words>,
    pub description: Words,
    pub containers: Vec<Words>,
    pub window: Words,
    accessible_id: String,
    accelerator: String,
    icon: String,
}

impl Profile {
    pub fn of(node: Node<'_>) -> Profile {
        let window = node.window();
        let inside = node.ancestors().take_while(|&above| above != window && node != window);
        let mut containers: Vec<Words> =
            inside.map(|above| Words::of(above.caption())).filter(|w| !w.is_empty()).collect();
        containers.reverse();
        containers.dedup();
        // A combo box's name is its value, or the id of its value, in most toolkits.
        let named_by_value = node.class() == Class::ComboBox
            && (!node.label.is_empty() || node.value.as_deref().map(tidy) == Some(tidy(&node.name)));
        let name = if named_by_value { "" } else { &node.name };
        let mut profile = Profile {
            class: node.class(),
            role: node.role,
            captions: captions([name, &node.label], &node.description),
            description: Words::of(&node.description),
            containers,
            window: Words::of(window.caption()),
            accessible_id: node.accessible_id.clone(),
            accelerator: node.accelerator.clone(),
            icon: node.icon.clone(),
        };
        // Some toolkits wrap a widget in another of the same name.
        if profile.containers.last().is_some_and(|inner| profile.captions.contains(inner)) && !node.is(States::EDITABLE)
        {
            profile.containers.pop();
        }
        profile
    }

    pub fn from_signature(class: Class, signature: &Signature) -> Profile {
        Profile {
            class,
            role: signature.role,
            captions: captions([&signature.name, &signature.label], &signature.description),
            description: Words::of(&signature.description),
            containers: signature.containers.iter().map(|caption| Words::of(caption)).collect(),
            window: Words::of(&signature.window),
            accessible_id: signature.accessible_id.clone(),
            accelerator: signature.accelerator.clone(),
            icon: signature.icon.clone(),
        }
    }

    /// Takes a text out of it, wherever the widget repeats it.
    pub(super) fn forget(&mut self, text: &Words) {
        self.captions.retain(|words| words != text);
        if self.description == *text {
            self.description = Words::default();
        }
    }

    pub fn key(&self) -> &str {
        self.captions.first().map_or("", Words::key)
    }

    fn texts(&self) -> impl Iterator<Item = &Words> + Clone {
        self.captions.iter().chain(Some(&self.description).filter(|words| !words.is_empty()))
    }

    /// How alike their captions are, from 0 to 1. A tool tip counts for a little less.
    pub fn wording(&self, other: &Profile) -> f32 {
        let best = |a: &mut dyn Iterator<Item = &Words>, b: &[&Words]| {
            a.flat_map(|a| b.iter().map(|b| a.similarity(b))).fold(0.0, f32::max)
        };
        let captions = best(&mut self.captions.iter(), &other.captions.iter().collect::<Vec<_>>());
        captions.max(0.85 * best(&mut self.texts(), &other.texts().collect::<Vec<_>>()))
    }

    /// How alike the menus, tabs and groups around them are, from 0 to 1.
    pub fn placing(&self, other: &Profile) -> f32 {
        let covered = |a: &[Words], b: &[Words]| {
            a.iter().map(|a| b.iter().map(|b| a.similarity(b)).fold(0.0, f32::max)).sum::<f32>()
        };
        match self.containers.len() + other.containers.len() {
            0 => 1.0,
            count => {
                (covered(&self.containers, &other.containers) + covered(&other.containers, &self.containers))
                    / count as f32
            }
        }
    }

    pub fn has_same_id(&self, other: &Profile) -> bool {
        !self.accessible_id.is_empty() && self.accessible_id == other.accessible_id
    }

    /// The lasting trait that the two share, whatever their captions.
    pub fn shared_trait(&self, other: &Profile) -> Option<&'static str> {
        let same = |a: &str, b: &str| !a.is_empty() && a == b;
        let traits = [
            (self.has_same_id(other), "the same id"),
            (same(self.description.key(), other.description.key()), "the same description"),
            (same(&self.accelerator, &other.accelerator), "the same shortcut"),
            (same(&self.icon, &other.icon), "the same icon"),
        ];
        traits.into_iter().find_map(|(shared, name)| shared.then_some(name))
    }

    /// How far their captions alone show that the two are one widget.
    pub fn grade(&self, other: &Profile) -> Grade {
        let mut pairs = self.captions.iter().flat_map(|a| other.captions.iter().map(move |b| (a, b)));
        let surroundings: Vec<&Words> =
            [self, other].into_iter().flat_map(|side| side.containers.iter().chain([&side.window])).collect();
        let tip_became_name = |a: &Profile, b: &Profile| a.captions.iter().any(|c| c.key() == b.description.key());
        if pairs.clone().any(|(a, b)| a.key() == b.key()) {
            Grade::Same
        } else if pairs.any(|(a, b)| a.paraphrases(b, &surroundings))
            || tip_became_name(self, other)
            || tip_became_name(other, self)
        {
            Grade::Close
        } else {
            Grade::Weak
        }
    }

    /// Whether a widget of this class can turn into one of the other's: 1 if it is the same class, 0 if never.
    pub fn kinship(&self, other: &Profile) -> f32 {
        use Class::*;
        let both_in = |family: &[Class]| family.contains(&self.class) && family.contains(&other.class);
        if self.class == other.class {
            f32::from(self.role.is_item() == other.role.is_item())
        } else if both_in(&[Window, Dialog]) {
            0.9
        } else if both_in(&[Button, Menu, CheckBox, RadioButton, Tab]) || both_in(&[Field, Slider, ComboBox]) {
            0.85
        } else if both_in(&[ComboBox, Table]) || both_in(&[Label, Field]) || both_in(&[Label, Button]) {
            0.6
        } else {
            0.0
        }
    }
}

fn captions(names: [&str; 2], description: &str) -> Vec<Words> {
    let mut captions: Vec<Words> = names.into_iter().map(Words::of).filter(|words| !words.is_empty()).collect();
    captions.dedup();
    if captions.is_empty() {
        captions.extend(Some(Words::of(description)).filter(|words| !words.is_empty()));
    }
    captions
}
