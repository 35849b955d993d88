//! A model's events, found by the steps that fire them or by what they look like.

use foldhash::{HashMap, HashMapExt};
use restring_model::{
    Action, Class, Link, Locator, Signature, Step, Term,
    graph::{Event, EventId, Gesture, Model},
};

use super::planning::turns_on;
use crate::matching::{Profile, Words};

/// A word that more widgets than this have tells nothing.
const MAX_NAMESAKES: usize = 100;

pub(super) struct Catalogue<'a> {
    pub model: &'a Model,
    /// A suite names each widget many times.
    widgets: HashMap<Locator, Option<&'a Event>>,
    profiles: HashMap<EventId, Profile>,
    by_word: Option<HashMap<String, Vec<&'a Event>>>,
}

impl<'a> Catalogue<'a> {
    pub fn new(model: &'a Model) -> Catalogue<'a> {
        Catalogue { model, widgets: HashMap::new(), profiles: HashMap::new(), by_word: None }
    }

    /// The main event, or the display, of the step's widget.
    pub fn widget(&mut self, step: &Step) -> Option<&'a Event> {
        let locator = step.locator()?;
        if let Some(&known) = self.widgets.get(locator) {
            return known;
        }
        *self.widgets.entry(locator.clone()).or_insert(self.model.widget_of(locator))
    }

    /// The event that a step fires. A rip tries few keys and gestures, so the widget's main event stands for those.
    pub fn event(&mut self, step: &Step) -> Option<&'a Event> {
        let widget = self.widget(step)?;
        match Gesture::of(&step.action, widget.class) {
            Gesture::Main => Some(widget),
            gesture => self.model.event(widget.id.with(&gesture)).or(Some(widget)),
        }
    }

    pub fn profile(&mut self, event: &Event) -> &Profile {
        self.profiles.entry(event.id).or_insert_with(|| Profile::from_signature(event.class, &event.signature))
    }

    /// The widgets, anywhere in the application, that share a telling word with this one.
    pub fn namesakes(&mut self, profile: &Profile) -> Vec<&'a Event> {
        let words = |caption: &Words| [caption.stems(), &[caption.key().to_owned()]].concat();
        let by_word = self.by_word.get_or_insert_with(|| {
            let mut by_word: HashMap<String, Vec<&Event>> = HashMap::new();
            for event in self.model.events().chain(self.model.displays()).filter(|e| e.gesture == Gesture::Main) {
                words(&Words::of(&event.name))
                    .into_iter()
                    .for_each(|word| by_word.entry(word).or_default().push(event));
            }
            by_word
        });
        let lists = profile.captions.iter().flat_map(|caption| {
            let is_telling = |word: &String| word == caption.key() || by_word[word].len() <= MAX_NAMESAKES;
            words(caption).into_iter().filter(|word| by_word.contains_key(word) && is_telling(word)).collect::<Vec<_>>()
        });
        let mut events: Vec<&Event> = lists.flat_map(|word| by_word[&word].iter().copied()).collect();
        events.sort_by_key(|event| event.id);
        events.dedup_by_key(|event| event.id);
        events
    }

    /// The step with its data, done on this widget. As much of its chain is kept as still leads there.
    pub fn retarget(&mut self, step: &Step, widget: &Event) -> Step {
        let (Some(Locator(own)), Some(Locator(new))) = (step.locator(), widget.step.locator()) else {
            return step.clone();
        };
        let action = action_on(step, widget);
        // A window that takes over from one of its own buttons is in the chain already.
        let takes_over = widget.class.is_window() && own.last().is_some_and(|link| !link.class.is_window());
        let chains = [
            own.clone(),
            own.iter().rev().skip(1 + usize::from(takes_over)).rev().chain(new.last()).cloned().collect(),
            own.iter().take(1).chain(new.iter().skip(1)).cloned().collect(),
        ];
        let mut steps = chains.into_iter().map(|links| Step::new(Locator(links), action.clone()));
        let kept = steps.find(|step| self.widget(step).is_some_and(|found| found.id == widget.id));
        kept.unwrap_or(Step { target: widget.step.target.clone(), action })
    }
}

/// The method by which a widget, perhaps of another class, does what the step did.
fn action_on(step: &Step, widget: &Event) -> Action {
    let Some(link) = step.locator().and_then(|locator| locator.0.last()) else { return step.action.clone() };
    let is_plain = Gesture::of(&step.action, link.class) == Gesture::Main && !step.action.only_reads();
    match (&step.action, widget.class) {
        (Action::SelectItem(item), Class::ComboBox) => {
            Action::SelectItem(item_like(item, widget).unwrap_or(item).into())
        }
        (action, class) if class == link.class || !is_plain => action.clone(),
        (Action::Set(text), Class::ComboBox) => Action::SelectItem(text.clone()),
        (_, Class::ComboBox) => {
            let name = name_of(link);
            Action::SelectItem(item_like(&name, widget).unwrap_or(&name).into())
        }
        (Action::Set(text) | Action::SelectItem(text), Class::Field | Class::Slider) => Action::Set(text.clone()),
        (Action::SelectItem(_), Class::Table) => step.action.clone(),
        // A menu item or button toggles, whatever the state.
        (Action::Click | Action::Select, Class::CheckBox) if link.class != Class::RadioButton => Action::Click,
        (action, Class::CheckBox) => Action::Set(if turns_on(action) { "ON" } else { "OFF" }.into()),
        _ => widget.step.action.clone(),
    }
}

/// The item of a combo box that has this text; failing that, the one that says the same.
pub(super) fn item_like<'a>(text: &str, list: &'a Event) -> Option<&'a str> {
    let wanted = Words::of(text);
    let says_same = |item: &&String| Words::of(item).key() == wanted.key() || Words::of(item).paraphrases(&wanted, &[]);
    list.items.iter().find(|item| *item == text).or_else(|| list.items.iter().find(says_same)).map(String::as_str)
}

/// What a chain tells of its widget, for when no model has it.
pub(super) fn profile_of(locator: &Locator) -> Option<Profile> {
    let (last, above) = locator.0.split_last()?;
    let signature = Signature {
        name: name_of(last),
        window: locator.0.iter().rfind(|link| link.class.is_window()).map(name_of).unwrap_or_default(),
        containers: above.iter().filter(|link| !link.class.is_window()).map(name_of).collect(),
        ..Signature::default()
    };
    Some(Profile::from_signature(last.class, &signature))
}

fn name_of(link: &Link) -> String {
    let text = |term: &Term| match term {
        Term::Plain(name) => Some(name.clone()),
        Term::Matches(_, pattern) => Some(pattern.as_str().replace(".*", " ").replace('\\', "")),
        Term::Index(_) => None,
    };
    link.terms.iter().find_map(text).unwrap_or_default()
}
