//! Turns what rips and replays saw of each event into operators.

use foldhash::{HashMap, HashMapExt, HashSet};
use restring_model::{
    Action, Class, Role, Screen, Signature, Step, Widget,
    graph::{Atom, Event, EventId, EventKind, Fact, Gesture, Model, Outcome, Route, Skip, WindowId, sample_value},
};

use super::{Manner, Operator, Override, domain::widget_of};
use crate::matching::{
    Words,
    vocabulary::{DISMISSIVE, NEGATIVE, WIDENING, tells_of_trouble},
};

/// What is learned from a model as a whole.
pub(super) struct Lessons<'a> {
    model: &'a Model,
    /// The widgets that some event hides, as a wizard's Next does.
    hidden: HashSet<EventId>,
    errors: HashSet<WindowId>,
    /// For each widget that lies off its window, the button that widens that.
    wideners: HashMap<EventId, EventId>,
    tabs: HashMap<(WindowId, Option<EventId>), Vec<EventId>>,
    pub fresh: HashMap<WindowId, Vec<Fact>>,
}

impl<'a> Lessons<'a> {
    pub fn of(model: &'a Model) -> Lessons<'a> {
        let hides = |fact: &Fact| widget_of(&fact.atom).filter(|&id| *fact == !Fact::from(Atom::Shown(id)));
        let texts = model.displays().map(|label| (label.window_id, &label.name));
        let texts = texts.chain(model.windows().map(|window| (window.id, &window.title)));
        let in_prompts = texts.filter(|(window, _)| model.window(*window).is_some_and(|window| window.prompt));
        let mut lessons = Lessons {
            model,
            hidden: model.events().flat_map(Event::effects).filter_map(hides).collect(),
            errors: in_prompts.filter(|(_, text)| tells_of_trouble(text)).map(|(window, _)| window).collect(),
            wideners: wideners(model),
            tabs: HashMap::new(),
            fresh: HashMap::new(),
        };
        for event in model.events() {
            if event.class == Class::Tab {
                lessons.tabs.entry((event.window_id, event.tab)).or_default().push(event.id);
            }
            let facts = lessons.at_opening(event);
            lessons.fresh.entry(event.window_id).or_default().extend(facts);
        }
        for facts in lessons.fresh.values_mut() {
            facts.sort();
            facts.dedup();
        }
        lessons
    }

    /// What this event shows to hold when its window has just opened.
    fn at_opening(&self, event: &Event) -> Vec<Fact> {
        let last_hop = event.route.as_ref().and_then(|route| self.model.event(route.split_last()?.1.event));
        let comes_with_window = last_hop.is_some_and(|hop| hop.opens().any(|window| window == event.window_id));
        let is_place = |need: &Fact| need.atom == Atom::Enabled(event.id) || widget_of(&need.atom) == event.tab;
        let mut facts = self.needs(event).split_off(1);
        facts.retain(|need| match need.atom {
            Atom::Shown(_) => !event.latent && !self.wideners.contains_key(&event.id),
            _ => event.initial || (comes_with_window && is_place(need)),
        });
        if event.signature.role == Role::CheckMenuItem {
            let on = Fact::from(Atom::Checked(event.id));
            let was_seen = |fact: Fact| event.effects().any(|effect| *effect == fact);
            facts.push(Fact { holds: was_seen(!on.clone()) && !was_seen(on.clone()), ..on });
        }
        facts
    }

    fn needs(&self, event: &Event) -> Vec<Fact> {
        let mut needs = event.requires();
        if (self.hidden.contains(&event.id) || self.wideners.contains_key(&event.id)) && !event.latent {
            needs.insert(1, Atom::Shown(event.id).into());
        }
        needs
    }

    pub fn operators(&self, event: &'a Event, given: Option<&Override>) -> Vec<Operator<'a>> {
        let step = given.and_then(|given| given.step.as_ref()).unwrap_or(&event.step);
        let needs = match given.and_then(|given| given.needs.as_deref()) {
            Some(needs) => [&[Atom::Open(event.window_id).into()], needs].concat(),
            None => self.needs(event),
        };
        let outcomes: Vec<(Vec<Fact>, Vec<Fact>)> = match given.and_then(|given| given.effects.clone()) {
            Some(effects) => vec![(Vec::new(), effects)],
            None if event.outcomes.is_empty() => vec![(Vec::new(), self.supposed_effects(event))],
            None => {
                let parts = |o: &Outcome| (event.condition_of(o).into_iter().cloned().collect(), o.effects.clone());
                event.outcomes.iter().map(parts).collect()
            }
        };
        let is_safe = !self.errors.contains(&event.window_id)
            && event.skip != Some(Skip::Ignored)
            && self.model.findings().iter().all(|finding| finding.event != event.id);
        let mut operators = Vec::new();
        for (action, own) in self.variants(event, &step.action) {
            for (condition, seen) in &outcomes {
                let mut effects = settle(&own, seen);
                effects.retain(|fact| !matches!(fact.atom, Atom::Open(window) if self.is_passing(window)));
                let widened = self.wideners.iter().filter(|(_, widener)| **widener == event.id);
                effects.extend(widened.map(|(&id, _)| Fact::from(Atom::Shown(id))));
                let is_elsewhere = |fact: &&Fact| match fact.atom {
                    Atom::Changed(id) => id != event.id,
                    _ => matches!(fact.atom, Atom::Wrote(_)),
                };
                let toggled = own.first().filter(|_| event.signature.role == Role::CheckMenuItem);
                let mut operator = Operator {
                    event,
                    step: Step { target: step.target.clone(), action: action.clone() },
                    needs: needs.clone(),
                    given: condition.iter().cloned().chain(toggled.map(|fact| !fact.clone())).collect(),
                    manner: manner_of(event),
                    side_effects: effects.iter().filter(is_elsewhere).count() as u32,
                    is_safe: is_safe && !effects.contains(&Atom::Ended.into()),
                    effects,
                };
                let raises_error = operator.turns(true).any(|window| self.errors.contains(&window));
                operator.is_safe &= !raises_error;
                operators.push(operator);
            }
        }
        operators
    }

    /// A tool tip, or a combo box's list, which nobody has to close.
    fn is_passing(&self, window: WindowId) -> bool {
        self.model.window(window).is_some_and(|known| known.is_popup()) && self.model.events_in(window).next().is_none()
    }

    fn supposed_effects(&self, event: &Event) -> Vec<Fact> {
        let in_prompt = self.model.window(event.window_id).is_some_and(|window| window.prompt);
        let closes = event.kind == EventKind::Closes || (in_prompt && !event.is_submenu());
        closes.then(|| !Fact::from(Atom::Open(event.window_id))).into_iter().collect()
    }

    /// The kinds of argument that an event takes, each with what it does to the widget itself.
    fn variants(&self, event: &Event, action: &Action) -> Vec<(Action, Vec<Fact>)> {
        let (id, set) = (event.id, |text: &str| Action::Set(text.into()));
        let both =
            |atom: Atom, on: Action, off: Action| vec![(on, vec![atom.clone().into()]), (off, vec![!Fact::from(atom)])];
        let own: Vec<Fact> = match event.class {
            _ if event.gesture != Gesture::Main => Vec::new(),
            Class::CheckBox => return both(Atom::Checked(id), set("ON"), set("OFF")),
            Class::Field if turns_on(action) => return both(Atom::Filled(id), action.clone(), set("")),
            Class::Field => return both(Atom::Filled(id), set(&text_for(event)), set("")),
            Class::Menu if event.signature.role == Role::CheckMenuItem => {
                return both(Atom::Checked(id), action.clone(), action.clone());
            }
            Class::RadioButton => vec![Atom::Checked(id).into()],
            Class::Table => vec![Atom::Selected(id).into()],
            Class::Tab => self.selecting(event),
            _ => Vec::new(),
        };
        vec![(action.clone(), own)]
    }

    /// Two tabs that are current at once lie in two notebooks. Only what was seen then tells which tab hides which.
    fn selecting(&self, tab: &Event) -> Vec<Fact> {
        let beside = &self.tabs[&(tab.window_id, tab.tab)];
        let current = beside.iter().filter(|&&id| self.fresh[&tab.window_id].contains(&Atom::Selected(id).into()));
        let is_one_notebook = current.count() < 2;
        let others = beside.iter().filter(|&&id| id != tab.id && is_one_notebook);
        [Atom::Selected(tab.id).into()].into_iter().chain(others.map(|&id| !Fact::from(Atom::Selected(id)))).collect()
    }
}

/// For a field that never was filled.
fn text_for(field: &Event) -> String {
    let Signature { role, name, label, description, .. } = field.signature.clone();
    let alone = Screen::from_iter([(0, Widget { role, name, label, description, ..Widget::default() }.into())]);
    sample_value(alone.node(0))
}

/// A showing widget whose step failed may work in a wider window, and one that was reached by widening needs that.
fn wideners(model: &Model) -> HashMap<EventId, EventId> {
    let widens = |event: &&Event| event.class == Class::Button && WIDENING.contains(&Words::of(&event.name).key());
    let mut wideners = HashMap::new();
    for widener in model.events().filter(widens) {
        let is_on_route = |event: &Event| event.route.iter().flat_map(Route::hops).any(|hop| hop.event == widener.id);
        let is_off =
            |event: &&Event| matches!(event.skip, Some(Skip::Failed(_))) || (!event.gated && is_on_route(event));
        wideners.extend(model.events_in(widener.window_id).filter(is_off).map(|event| (event.id, widener.id)));
    }
    wideners
}

/// The effects of one variant. What was seen to go both ways is taken to come true.
fn settle(own: &[Fact], seen: &[Fact]) -> Vec<Fact> {
    // What switching on was seen to do says nothing of switching off.
    let was_other_variant = own.first().is_some_and(|fact| match fact.holds {
        true => !seen.contains(fact) && seen.contains(&!fact.clone()),
        false => !seen.contains(fact) || matches!(fact.atom, Atom::Filled(_)),
    });
    let stands = |fact: &&Fact| {
        !was_other_variant
            && own.iter().all(|own| own.atom != fact.atom)
            && (fact.holds || !seen.contains(&!(*fact).clone()))
    };
    own.iter().chain(seen.iter().filter(stands)).cloned().collect()
}

/// False for an action that empties a field or clears a check box.
pub fn turns_on(action: &Action) -> bool {
    !matches!(action, Action::Set(text) if text.is_empty() || text.eq_ignore_ascii_case("OFF"))
}

pub fn manner_of(event: &Event) -> Manner {
    let caption = Words::of(&event.name);
    match event.class {
        Class::Window | Class::Dialog => Manner::Leaves,
        _ if NEGATIVE.contains(&caption.key()) => Manner::Discards,
        _ if caption.starts_with_any(DISMISSIVE) => Manner::Leaves,
        _ => Manner::Commits,
    }
}
