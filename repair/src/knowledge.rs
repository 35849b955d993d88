//! What people decided and what replays proved, kept from run to run.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use restring_model::{Action, DecisionKind, Locator, Step, Target, digest};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const PREEMPTED: &str = "question ";
const MAX_ALSO_REPLACED: usize = 10_000;
/// The largest number that every JSON reader keeps exact. No decision could outdate one at the end of time.
const LATEST: u64 = 1 << 53;

/// A step's object without the main window, whose title varies from script to script.
pub(crate) fn label(step: &Step) -> String {
    match &step.target {
        Target::Widget(Locator(links)) if links.len() > 1 => Locator(links[1..].to_vec()).to_string(),
        other => other.to_string(),
    }
}

/// What an entry is about. `S` is a step, or its text in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "about", rename_all = "kebab-case")]
pub enum Subject<S = Step> {
    /// The step cannot be done as it is written.
    Step { step: S },
    /// The step is followed by a dialog that its script does not expect, or by a step that the model cannot reach.
    After { step: S, comes: String },
    /// The checkpoint reads this, which is not what it expects.
    Value { step: S, actual: String },
    /// The step's effects differ from the baseline's in this way.
    Effects { step: S, difference: String },
}

impl<S> Subject<S> {
    pub fn step(&self) -> &S {
        let (Subject::Step { step }
        | Subject::After { step, .. }
        | Subject::Value { step, .. }
        | Subject::Effects { step, .. }) = self;
        step
    }

    fn try_map<T, E>(&self, convert: impl Fn(&S) -> Result<T, E>) -> Result<Subject<T>, E> {
        let step = convert(self.step())?;
        Ok(match self {
            Subject::Step { .. } => Subject::Step { step },
            Subject::After { comes, .. } => Subject::After { step, comes: comes.clone() },
            Subject::Value { actual, .. } => Subject::Value { step, actual: actual.clone() },
            Subject::Effects { difference, .. } => Subject::Effects { step, difference: difference.clone() },
        })
    }
}

impl Subject {
    /// The subject of steps that are put after an earlier step, so that this one's question does not arise.
    pub fn preempted_after(&self, earlier: Step) -> Subject {
        Subject::After { step: earlier, comes: format!("{PREEMPTED}{}", self.id()) }
    }

    /// The id of the question that it keeps from arising.
    pub fn preempts(&self) -> Option<&str> {
        if let Subject::After { comes, .. } = self { comes.strip_prefix(PREEMPTED) } else { None }
    }

    /// The id of the question about it. Scripts that name one widget share it, whatever their data and window title.
    pub fn id(&self) -> String {
        let step = self.step();
        let detail = match self {
            Subject::Step { .. } if matches!(step.action, Action::SelectItem(_)) => step.action.to_string(),
            Subject::Step { .. } => String::new(),
            Subject::After { comes, .. } => format!("after {comes}"),
            Subject::Value { actual, .. } => format!("{} reads {actual}", step.action),
            Subject::Effects { difference, .. } => format!("{} but {difference}", step.action),
        };
        digest(format!("{}\n{detail}", label(step)).as_bytes())[..10].into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Author {
    Proof,
    Person,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound(deserialize = "S: Deserialize<'de>"))]
#[schemars(bound = "S: JsonSchema + Serialize")]
pub struct Entry<S = Step> {
    #[serde(flatten)]
    pub subject: Subject<S>,
    pub kind: DecisionKind,
    /// What stands for the subject's step; for `After`, what is put after it; for `Reject`, what must not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<S>,
    /// How many further steps of the script those replace.
    #[serde(default, skip_serializing_if = "is_default")]
    pub also_replaces: usize,
    pub by: Author,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// The pair of builds on which it was proved. A person's decision overrides the rules on that pair only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub builds: Option<String>,
    /// Milliseconds since 1970. Of two entries on one matter the later holds, so their order in a file means nothing.
    pub at: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub undone: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl<S> Entry<S> {
    pub fn new(subject: Subject<S>, kind: DecisionKind, steps: Vec<S>, by: Author) -> Entry<S> {
        Entry { subject, kind, steps, also_replaces: 0, by, reason: String::new(), builds: None, at: 0, undone: false }
    }

    /// Refuses numbers that only a slip or damage can have made.
    pub fn check(&self) -> Result<(), String> {
        if self.also_replaces > MAX_ALSO_REPLACED {
            return Err(format!("`also_replaces` is more than {MAX_ALSO_REPLACED}"));
        }
        if self.at > LATEST { Err("`at` is no time in milliseconds".into()) } else { Ok(()) }
    }

    /// The same entry with its steps in another form.
    pub fn try_map<T, E>(&self, convert: impl Fn(&S) -> Result<T, E>) -> Result<Entry<T>, E> {
        let Entry { kind, also_replaces, by, at, undone, .. } = *self;
        let steps = self.steps.iter().map(&convert).collect::<Result<_, _>>()?;
        let (subject, reason, builds) = (self.subject.try_map(&convert)?, self.reason.clone(), self.builds.clone());
        Ok(Entry { subject, kind, steps, also_replaces, by, reason, builds, at, undone })
    }
}

impl Entry {
    /// Whether it says what to do, and was not taken back.
    fn stands(&self) -> bool {
        !self.undone && self.kind != DecisionKind::Reject
    }

    /// Whether it only names another widget, or adds steps, and so serves whatever a script does with that widget.
    fn keeps_action(&self) -> bool {
        let keeps = self.steps.iter().any(|step| step.action == self.subject.step().action);
        !matches!(self.subject, Subject::Step { .. })
            || keeps
            || matches!(self.kind, DecisionKind::Obsolete | DecisionKind::Bug)
    }

    /// Entries on one subject that have the same matter replace each other.
    fn matter(&self) -> String {
        let action = if self.keeps_action() { String::new() } else { self.subject.step().action.to_string() };
        let rejected = self.steps.iter().filter(|_| self.kind == DecisionKind::Reject).map(Step::to_string);
        format!("{:?} {action} {}", self.by, rejected.collect::<String>())
    }

    /// Its steps as they apply to this step of a script, which may have other data and another window title.
    pub fn steps_for(&self, own: &Step) -> Vec<Step> {
        let known = self.subject.step();
        let window = |step: &Step| step.locator().and_then(|locator| locator.0.first()).cloned();
        let adapt = |step: &Step| {
            let mut step = step.clone();
            if let (Target::Widget(Locator(links)), Some(title)) = (&mut step.target, window(own))
                && links.first() == window(known).as_ref()
            {
                links[0] = title;
            }
            if step.action == known.action && matches!(self.subject, Subject::Step { .. }) {
                step.action = own.action.clone();
            }
            step
        };
        self.steps.iter().map(adapt).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    /// By the id of their subject, then by their matter. Most subjects have one, and a map makes room for a dozen.
    entries: BTreeMap<String, BTreeMap<String, Box<Entry>>>,
    /// The ids of the `After` subjects, by the id that their step alone has.
    sequels: HashMap<String, BTreeSet<String>>,
}

impl Knowledge {
    /// Adds an entry, unless a later one on the same matter is there. The order of additions does not matter.
    pub fn add(&mut self, entry: Entry) {
        let id = entry.subject.id();
        if let Subject::After { step, .. } = &entry.subject {
            self.sequels.entry(id_of(step)).or_default().insert(id.clone());
        }
        let outranks = |held: &Entry| {
            let order = (entry.at, entry.undone, &entry.builds).cmp(&(held.at, held.undone, &held.builds));
            *held != entry && order.then_with(|| format!("{entry:?}").cmp(&format!("{held:?}"))).is_gt()
        };
        let (matters, matter) = (self.entries.entry(id).or_default(), entry.matter());
        if matters.get(&matter).is_none_or(|held| outranks(held)) {
            matters.insert(matter, entry.into());
        }
    }

    /// Every entry, undone ones too, in a fixed order.
    pub fn entries(&self) -> Vec<&Entry> {
        self.all().collect()
    }

    fn all(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().flat_map(BTreeMap::values).map(Box::as_ref)
    }

    /// The standing entries on the question with this id.
    pub fn on_question(&self, id: &str) -> impl Iterator<Item = &Entry> + use<'_> {
        self.entries.get(id).into_iter().flat_map(BTreeMap::values).map(Box::as_ref).filter(|entry| !entry.undone)
    }

    /// When the latest entry on this subject was made, undone or not.
    pub fn latest_on(&self, subject: &Subject) -> u64 {
        self.entries.get(&subject.id()).into_iter().flat_map(BTreeMap::values).map(|entry| entry.at).max().unwrap_or(0)
    }

    fn about(&self, subject: &Subject) -> impl Iterator<Item = &Entry> {
        let serves = move |entry: &&Entry| entry.keeps_action() || entry.subject.step().action == subject.step().action;
        self.on_question(&subject.id()).filter(serves)
    }

    /// The latest thing that a person, or a proof, said to do about it.
    pub fn answer(&self, subject: &Subject, by: Author) -> Option<&Entry> {
        let answers = self.about(subject).filter(|entry| entry.by == by && entry.stands());
        let is_allowed =
            |entry: &&Entry| by == Author::Person || !self.rejects(subject, &entry.steps_for(subject.step()));
        answers.filter(is_allowed).max_by_key(|entry| entry.at)
    }

    /// What is known to belong after this step, whatever comes next.
    pub(crate) fn after<'a>(&'a self, step: &Step, by: Author) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let wanted = id_of(step);
        let entries = self.sequels.get(&wanted).into_iter().flatten().flat_map(|id| self.on_question(id));
        entries.filter(move |entry| entry.by == by && entry.stands() && id_of(entry.subject.step()) == wanted)
    }

    /// The step with the link at `position` renamed as it was for another step through the same window or menu.
    pub(crate) fn relinked(&self, step: &Step, position: usize) -> Option<(&Entry, Step)> {
        let Locator(own) = step.locator()?;
        self.all().filter(|entry| entry.stands() && matches!(entry.subject, Subject::Step { .. })).find_map(|entry| {
            let (Locator(old), Locator(new)) = (entry.subject.step().locator()?, entry.steps.last()?.locator()?);
            let is_renamed =
                old.len() == new.len() && old.get(position)? == own.get(position)? && old[position] != new[position];
            let on_same_way = (1..position).all(|above| own[above] == old[above] || own[above] == new[above]);
            let mut links = own.clone();
            links[position] = new.get(position).filter(|_| is_renamed && on_same_way)?.clone();
            Some((entry, Step::new(Locator(links), step.action.clone())))
        })
    }

    /// Whether a person refused these steps as its repair.
    pub fn rejects(&self, subject: &Subject, steps: &[Step]) -> bool {
        let mut rejections = self.about(subject).filter(|entry| entry.kind == DecisionKind::Reject);
        rejections.any(|entry| entry.steps_for(subject.step()).last() == steps.last())
    }
}

fn id_of(step: &Step) -> String {
    Subject::Step { step: step.clone() }.id()
}

impl PartialEq for Knowledge {
    fn eq(&self, other: &Knowledge) -> bool {
        self.entries == other.entries
    }
}

impl Extend<Entry> for Knowledge {
    fn extend<I: IntoIterator<Item = Entry>>(&mut self, entries: I) {
        entries.into_iter().for_each(|entry| self.add(entry));
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use restring_model::{Class, Link};

    use super::*;

    fn set(window: &str, field: &str, text: &str) -> Step {
        let locator = Locator(vec![Link::named(Class::Window, window), Link::named(Class::Field, field)]);
        Step::new(locator, Action::Set(text.into()))
    }

    fn remap(to: &str, kind: DecisionKind, by: Author, at: u64) -> Entry {
        Entry { at, ..Entry::new(Subject::Step { step: set("A", "Old", "x") }, kind, vec![set("A", to, "x")], by) }
    }

    #[test]
    fn a_remap_serves_other_data_and_titles() {
        let mut knowledge = Knowledge::default();
        knowledge.add(remap("New", DecisionKind::Remap, Author::Person, 1));
        let step = set("B", "Old", "y");
        let entry = knowledge.answer(&Subject::Step { step: step.clone() }, Author::Person).unwrap();
        assert_eq!(entry.steps_for(&step), [set("B", "New", "y")]);
    }

    #[test]
    fn a_rejected_proof_does_not_return() {
        let mut knowledge = Knowledge::default();
        knowledge.add(remap("New", DecisionKind::Reject, Author::Person, 1));
        knowledge.add(remap("New", DecisionKind::Remap, Author::Proof, 2));
        assert_eq!(knowledge.answer(&Subject::Step { step: set("A", "Old", "x") }, Author::Proof), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

        #[test]
        fn the_order_of_entries_means_nothing(drafts in prop::collection::vec(("[ab]", 0..3u64, any::<bool>()), 0..8)) {
            let entry = |(to, at, undone): &(String, u64, bool)| {
                Entry { undone: *undone, ..remap(to, DecisionKind::Remap, Author::Person, *at) }
            };
            let (mut forwards, mut backwards) = (Knowledge::default(), Knowledge::default());
            forwards.extend(drafts.iter().map(entry));
            backwards.extend(drafts.iter().rev().map(entry));
            prop_assert_eq!(forwards, backwards);
        }
    }
}
