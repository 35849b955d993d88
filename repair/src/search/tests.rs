//! Searches on small simulated applications, each a function from the actions so far to a drawing of its screen.

use std::{
    pin::pin,
    task::{Context as TaskContext, Poll, Waker},
};

use restring_model::{
    Action, Attribute, Class, Expected, Failure, FailureKind, Link, Locator, Node, Pattern, Place, PlacedStep,
    Property, Record, Screen, States, Status, Step, Term, Trace, Value, graph::Model, sketch,
};

use super::{Lab, Stop, search};
use crate::{Baseline, Case, Context, Knowledge};

/// What was done: a widget's caption, with `=text` if it was set.
type Done = [String];
type Drawing = fn(&Done) -> String;

struct Simulation(Drawing);

fn did(done: &Done, what: &str) -> bool {
    done.iter().any(|action| action == what)
}

fn typed<'a>(done: &'a Done, field: &str) -> &'a str {
    done.iter().rev().find_map(|action| action.strip_prefix(field)?.strip_prefix('=')).unwrap_or("")
}

fn read(node: Option<Node<'_>>, property: Property) -> Value {
    match (node, property) {
        (Some(node), Property::Text) => Value::Text(node.value.clone().unwrap_or(node.name.clone())),
        (node, _) => Value::Bool(node.is_some()),
    }
}

impl Simulation {
    fn trace(&self, steps: &[Step]) -> Trace {
        let mut done: Vec<String> = Vec::new();
        let mut trace = Trace { start: sketch::screen(&self.0(&done)), ..Trace::default() };
        for step in steps {
            let before = trace.last_screen().clone();
            let links = &step.locator().unwrap().0;
            let longest =
                (0..=links.len()).rev().find_map(|count| Locator(links[..count].to_vec()).resolve(&before).ok());
            let reached = longest.unwrap();
            let target = reached.last().copied().filter(|_| reached.len() == links.len());
            let mut value = None;
            let kind = match (&step.action, target) {
                (Action::Check(property, expected), _) if target.is_some() || *property == Property::Exists => {
                    (!expected.accepts(value.insert(read(target, *property)))).then_some(FailureKind::Checkpoint)
                }
                (_, None) => Some(FailureKind::Missing(reached.len())),
                (Action::Close, Some(node)) if node.depth() > 0 => Some(FailureKind::Unsuitable),
                (_, Some(node)) if node.blocked_by().is_some() => Some(FailureKind::Blocked),
                (_, Some(node)) if !node.is(States::ENABLED) => Some(FailureKind::Disabled(links.len() - 1)),
                (action, Some(node)) => {
                    let text = if let Action::Set(text) = action { format!("={text}") } else { String::new() };
                    done.push(format!("{}{text}", node.caption()));
                    None
                }
            };
            trace.records.push(Record {
                step: step.clone(),
                place: None,
                reached: reached.iter().map(|node| node.id).collect(),
                before: before.clone(),
                bounds: None,
                after: sketch::screen(&self.0(&done)),
                files: Vec::new(),
                read: value,
                waited_ms: 0,
                took_ms: 0,
                failure: kind.map(|kind| Failure { message: format!("{kind:?}"), kind }),
            });
            if !trace.passed() {
                break;
            }
        }
        trace
    }
}

impl Lab for Simulation {
    async fn run(&mut self, steps: &[Step]) -> Result<Trace, Stop> {
        Ok(self.trace(steps))
    }

    async fn run_to_end(&mut self, steps: &[Step]) -> Result<Trace, Stop> {
        Ok(self.trace(steps))
    }

    async fn survey(&mut self, steps: &[Step]) -> Result<Screen, Stop> {
        Ok(self.trace(steps).last_screen().clone())
    }

    async fn is_slow(&mut self, _: &[Step], _: bool) -> Result<bool, Stop> {
        Ok(false)
    }
}

fn step(class: Class, name: &str, action: Action) -> Step {
    Step::new(Locator(vec![Link::named(Class::Window, "App"), Link::named(class, name)]), action)
}

fn click(name: &str) -> Step {
    step(Class::Button, name, Action::Click)
}

fn set(name: &str, text: &str) -> Step {
    step(Class::Field, name, Action::Set(text.into()))
}

/// The repaired script without its first link, or the status at which the search gave up.
fn repair(script: &[Step], old: Option<Drawing>, new: Drawing) -> Result<Vec<String>, Status> {
    let baseline = old.map(|old| Simulation(old).trace(script)).map(|trace| Baseline::new(trace.clone(), &trace));
    assert!(baseline.as_ref().is_none_or(|baseline| baseline.trace.passed()));
    let (model, knowledge) = (Model::default(), Knowledge::default());
    let context = Context { old_model: &model, new_model: &model, knowledge: &knowledge, builds: "", masks: &[] };
    let steps = script.iter().map(|step| PlacedStep { step: step.clone(), place: Place::default() }).collect();
    let (case, mut lab) = (Case::new(steps, baseline.as_ref(), true, context), Simulation(new));
    let Poll::Ready(outcome) = pin!(search(&case, &mut lab)).poll(&mut TaskContext::from_waker(Waker::noop())) else {
        panic!("a simulation never waits")
    };
    let written = |step: &Step| step.to_string().replace("Window(\"App\").", "").replace('"', "");
    outcome.map(|found| found.run.steps().iter().map(written).collect()).map_err(|dead_end| dead_end.status)
}

/// An order that `button` archives, beside whatever `more` draws.
fn orders(button: &str, status: &str, is_done: bool, more: &str) -> String {
    let (rows, cell, status) = if is_done { (0, "", status) } else { (1, "  table-cell Order 7\n", "Ready") };
    format!("frame App\n table Orders | rows={rows}\n{cell} push-button {button}\n label {status} | key=status\n{more}")
}

const ARCHIVE: Drawing = |done| orders("Archive", "Archived 7", did(done, "Archive"), "");

#[test]
fn a_synonym_is_proved_by_its_effects() {
    let new: Drawing = |done| orders("Put Away", "Archived 7", did(done, "Put Away"), " push-button Print");
    assert_eq!(repair(&[click("Archive")], Some(ARCHIVE), new).unwrap(), ["Button(Put Away).Click"]);
}

#[test]
fn a_new_lookalike_with_other_effects_is_not_taken() {
    let new: Drawing = |done| orders("Destroy", "Destroyed 7", did(done, "Destroy"), "");
    assert_eq!(repair(&[click("Archive")], Some(ARCHIVE), new), Err(Status::Obsolete));
}

#[test]
fn a_widget_that_lives_on_does_not_stand_in() {
    let old: Drawing = |done| orders("Archive", "Archived 7", did(done, "Archive"), " push-button Archive All");
    let new: Drawing = |done| orders("Archive All", "Archived 7", did(done, "Archive All"), "");
    assert_eq!(repair(&[click("Archive")], Some(old), new), Err(Status::Obsolete));
}

#[test]
fn a_dead_disabled_or_miscounting_button_fails_with_no_checkpoint() {
    let dead: Drawing = |_| orders("Archive", "", false, "");
    let disabled: Drawing = |done| orders("Archive | disabled", "Archived 7", did(done, "Store"), " push-button Store");
    let miscounts: Drawing = |done| orders("Archive", "Archived 8", did(done, "Archive"), "");
    let renamed_and_dead: Drawing = |_| orders("Archive...", "", false, "");
    for new in [dead, disabled, miscounts, renamed_and_dead] {
        assert_eq!(repair(&[click("Archive")], Some(ARCHIVE), new), Err(Status::Failed), "{}", new(&[]));
    }
}

#[test]
fn a_new_confirmation_is_answered_even_after_the_last_step() {
    let new: Drawing = |done| {
        let asks = did(done, "Archive") && done.len() == 1;
        let prompt = "alert Question | modal\n label Sure?\n push-button No\n push-button Yes";
        orders("Archive", "Archived 7", did(done, "Yes"), if asks { prompt } else { "" })
    };
    let repaired = repair(&[click("Archive")], Some(ARCHIVE), new).unwrap();
    assert_eq!(repaired, ["Button(Archive).Click", "Dialog(Question).Button(Yes).Click"]);
}

#[test]
fn a_new_error_is_not_dismissed() {
    let new: Drawing = |done| {
        let error = if done.len() == 1 { "alert Error | modal\n label No disk\n push-button OK" } else { "" };
        orders("Archive", "Archived 7", did(done, "Archive"), error)
    };
    assert_eq!(repair(&[click("Archive")], Some(ARCHIVE), new), Err(Status::Failed));
}

/// Two fields, whose texts Add puts into a row in the order of `columns`.
fn form(done: &Done, fields: [&str; 2], columns: [&str; 2]) -> String {
    let field = |name: &str| format!(" entry {name} | value={}\n", typed(done, name));
    let row = format!(
        " table People | rows=1\n  table-cell {}\n  table-cell {}",
        typed(done, columns[0]),
        typed(done, columns[1])
    );
    let table = if did(done, "Add") { row.as_str() } else { " table People | rows=0" };
    format!("frame App\n{}{} push-button Add\n{table}", field(fields[0]), field(fields[1]))
}

#[test]
fn fields_renamed_and_swapped_at_once_follow_their_data() {
    let old: Drawing = |done| form(done, ["Town", "Job"], ["Town", "Job"]);
    let new: Drawing = |done| form(done, ["Trade", "City"], ["City", "Trade"]);
    let repaired = repair(&[set("Town", "Oslo"), set("Job", "Cook"), click("Add")], Some(old), new).unwrap();
    assert_eq!(repaired[..2], ["Field(City).Set Oslo", "Field(Trade).Set Cook"]);
}

#[test]
fn a_field_whose_text_turns_up_nowhere_is_a_question() {
    let old: Drawing = |done| form(done, ["Town", "Job"], ["Town", "Town"]);
    let new: Drawing = |done| form(done, ["Town", "Fax"], ["Town", "Town"]);
    assert_eq!(
        repair(&[set("Town", "Oslo"), set("Job", "Cook"), click("Add")], Some(old), new),
        Err(Status::NeedsReview)
    );
}

#[test]
fn without_a_baseline_only_cosmetic_changes_apply() {
    let cosmetic: Drawing = |done| orders("ARCHIVE…", "Archived 7", !done.is_empty(), "");
    assert_eq!(repair(&[click("Archive")], None, cosmetic).unwrap(), ["Button(ARCHIVE…).Click"]);
    let renamed: Drawing = |done| orders("Archive Order", "Archived 7", !done.is_empty(), "");
    assert_eq!(repair(&[click("Archive")], None, renamed), Err(Status::NeedsReview));
}

#[test]
fn a_checkpoint_does_not_follow_its_expected_value() {
    let old: Drawing = |_| "frame App\n label Net\n label 10 | key=net\n label Gross\n label 12 | key=gross".into();
    let new: Drawing = |_| "frame App\n label Net\n label 12 | key=net\n label Gross\n label 10 | key=gross".into();
    let check = step(Class::Label, "12", Action::Check(Property::Text, Expected::Value(Value::Text("12".into()))));
    assert_eq!(repair(&[check], Some(old), new), Err(Status::Failed));
}

#[test]
fn nor_does_it_when_its_own_label_is_renamed() {
    let old: Drawing = |_| "frame App\n label Net\n label 10 | label=Net\n label Gross\n label 12 | label=Gross".into();
    let new: Drawing = |_| "frame App\n label Net\n label 12 | label=Net\n label Sum\n label 10 | label=Sum".into();
    let by_label =
        Link { class: Class::Label, terms: vec![Term::Matches(Attribute::Label, Pattern::new("Gross").unwrap())] };
    let action = Action::Check(Property::Text, Expected::Value(Value::Text("12".into())));
    let check = Step::new(Locator(vec![Link::named(Class::Window, "App"), by_label]), action);
    assert!(repair(&[check], Some(old), new).is_err());
}

#[test]
fn a_check_that_a_dialog_is_gone_stays_on_the_dialog() {
    fn about(title: &str, indent: &str, done: &Done) -> String {
        let dialog = format!("{indent}dialog {title}\n  label Version one\n  label Made by us\n  push-button Close");
        format!("frame App\n push-button Help\n{}", if done.is_empty() { &dialog } else { "" })
    }
    let is_gone = Action::Check(Property::Exists, Expected::Value(Value::Bool(false)));
    let script = [step(Class::Dialog, "About App", Action::Close), step(Class::Dialog, "About App", is_gone)];
    let repaired =
        repair(&script, Some(|done| about("About App", "", done)), |done| about("About", " ", done)).unwrap();
    assert_eq!(repaired, ["Dialog(About).Button(Close).Click", "Dialog(About).CheckProperty exists, False"]);
}

#[test]
fn a_check_for_absence_follows_a_rename() {
    fn tip(name: &str, is_shown: bool) -> String {
        format!(
            "frame App\n push-button Help\n{}",
            if is_shown { format!(" push-button {name}") } else { String::new() }
        )
    }
    let is_gone =
        |name| step(Class::Button, name, Action::Check(Property::Exists, Expected::Value(Value::Bool(false))));
    let script = [click("Hide Tip"), is_gone("Hide Tip")];
    let old: Drawing = |done| tip("Hide Tip", done.is_empty());
    let repaired = repair(&script, Some(old), |done| tip("Hide the Tip", done.is_empty())).unwrap();
    assert_eq!(repaired[1], "Button(Hide the Tip).CheckProperty exists, False");
    assert_eq!(repair(&script, Some(old), |_| tip("Hide the Tip", true)), Err(Status::Failed));
}

#[test]
fn a_hidden_widget_is_not_called_gone() {
    let new: Drawing = |_| orders("Archive | hidden", "", false, "");
    assert_eq!(repair(&[click("Archive")], Some(ARCHIVE), new), Err(Status::NeedsReview));
}

#[test]
fn a_dialog_that_is_only_opened_and_cancelled_is_not_swapped_for_another() {
    fn app(opener: &str, title: &str, done: &Done) -> String {
        let dialog = format!("dialog {title} | modal\n push-button Cancel");
        let (status, dialog) =
            (if done.len() == 2 { "Cancelled" } else { "" }, if done.len() == 1 { &dialog } else { "" });
        format!("frame App\n push-button {opener}\n label {status} | key=status\n{dialog}")
    }
    let mut cancel = click("Cancel");
    let chain = Locator(vec![Link::named(Class::Window, "App"), Link::named(Class::Dialog, "Key File")]);
    cancel.target = restring_model::Target::Widget(chain.then(Link::named(Class::Button, "Cancel")));
    let (old, new): (Drawing, Drawing) =
        (|done| app("Browse", "Key File", done), |done| app("Import…", "Wizard", done));
    assert!(repair(&[click("Browse"), cancel], Some(old), new).is_err());
}

#[test]
fn a_tip_that_no_longer_comes_is_dropped_with_no_detour() {
    let old: Drawing = |done| {
        let tip = if done.is_empty() { "dialog Tip\n label Did you know\n push-button OK" } else { "" };
        orders("Archive", "Archived 7", did(done, "Archive"), tip)
    };
    let new: Drawing =
        |done| orders("Archive", "Archived 7", did(done, "Archive"), " push-button Maximize\n push-button OK | hidden");
    let tip = Locator(vec![Link::named(Class::Window, "App"), Link::named(Class::Dialog, "Tip")]);
    let dismiss = Step::new(tip.then(Link::named(Class::Button, "OK")), Action::Click);
    assert_eq!(repair(&[dismiss, click("Archive")], Some(old), new).unwrap(), ["Button(Archive).Click"]);
}

#[test]
fn rows_in_another_order_are_another_effect() {
    fn names(done: &Done, sorted: [&str; 3]) -> String {
        let rows = if done.is_empty() { ["Bo", "Cy", "Al"] } else { sorted };
        format!("frame App\n push-button Sort\n table Names | rows=3\n  table-cell {}", rows.join("\n  table-cell "))
    }
    let (old, new): (Drawing, Drawing) =
        (|done| names(done, ["Al", "Bo", "Cy"]), |done| names(done, ["Cy", "Bo", "Al"]));
    assert_eq!(repair(&[click("Sort")], Some(old), new), Err(Status::Failed));
}

#[test]
fn a_submenu_that_became_an_item_is_a_question() {
    let old: Drawing = |done| {
        let menus = " menu File\n  menu Import\n   menu-item CSV";
        orders("Archive", "Read 7", !done.is_empty(), menus)
    };
    let new: Drawing = |_| orders("Archive", "", false, " menu File\n  menu-item Import…");
    let menus = ["File", "Import", "CSV"].map(|name| Link::named(Class::Menu, name));
    let chain = Locator([Link::named(Class::Window, "App")].into_iter().chain(menus).collect());
    assert_eq!(repair(&[Step::new(chain, Action::Select)], Some(old), new), Err(Status::NeedsReview));
}
