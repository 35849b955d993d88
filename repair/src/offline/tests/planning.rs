use restring_model::graph::Model;

use super::*;
use crate::offline::planning::{Goal, Names, Override, Planner, Unplanned};

/// A form that two events open, and whose Save needs a name.
fn model() -> Model {
    App::with(|app| {
        let form = app.form("New", &["Name", "City"], "Save");
        app.builder.condition(form.save, Atom::Filled(form.fields[0]));
        let item = app.builder.event(MAIN, Class::Menu, "File > New Item");
        app.builder.modal(item, "New");
        let locked = app.builder.event(MAIN, Class::Button, "Locked");
        app.builder.condition(locked, Atom::Enabled(locked));
    })
}

fn plans(planner: &mut Planner<'_>, goals: &[Goal], count: usize) -> Vec<String> {
    planner.scripts(goals, count).unwrap().iter().map(written).collect()
}

#[test]
fn a_task_gives_several_different_scripts() {
    let model = model();
    let goals = [Goal::Step(step("New/Field:City=Oslo")), Goal::Fact(Names::of(&model).fact("Changed items").unwrap())];
    let expected = [
        "Button:New; New/Field:City=Oslo; New/Field:Name=Sample; New/Button:Save",
        "Menu:File>New Item; New/Field:City=Oslo; New/Field:Name=Sample; New/Button:Save",
        "Button:New; New/Field:Name=Sample; New/Field:City=Oslo; New/Button:Save",
        "Menu:File>New Item; New/Field:Name=Sample; New/Field:City=Oslo; New/Button:Save",
    ];
    assert_eq!(plans(&mut Planner::new(&model, &[]), &goals, 9), expected);
}

#[test]
fn a_dialog_is_cancelled_unless_something_was_entered() {
    let model = model();
    let (mut planner, row) = (Planner::new(&model, &[]), Goal::Step(step("Table:Items=2")));
    let looked = [Goal::Fact(Names::of(&model).fact("open New").unwrap()), row.clone()];
    assert_eq!(plans(&mut planner, &looked, 1), ["Button:New; New/Button:Cancel; Table:Items=2"]);
    let entered = [Goal::Step(step("New/Field:Name=Ada")), row];
    assert_eq!(plans(&mut planner, &entered, 1), ["Button:New; New/Field:Name=Ada; New/Button:Save; Table:Items=2"]);
}

#[test]
fn an_override_gives_a_way_that_was_not_learned() {
    let model = model();
    let locked = Names::of(&model).event("locked").unwrap().id;
    assert_eq!(Planner::new(&model, &[]).scripts(&[Goal::Event(locked)], 1), Err(Unplanned { goal: 0 }));
    let needs = Some(vec![Names::of(&model).fact("selected App > Items").unwrap()]);
    let mut planner = Planner::new(&model, &[Override { event: locked, step: None, needs, effects: None }]);
    assert_eq!(plans(&mut planner, &[Goal::Event(locked)], 1), ["Table:Items=1; Button:Locked"]);
}

#[test]
fn drafts_cover_what_the_suite_does_not() {
    let model = model();
    let suite = script("Button:New; New/Field:Name=Ada; New/Field:City=Oslo; New/Button:Cancel; Table:Items=1");
    let drafts = Planner::new(&model, &[]).drafts(suite.iter().map(|placed| &placed.step));
    let expected = [
        "Button:New; New/Field:Name=Sample; New/Button:Save; ?Dialog:New=False",
        "Menu:File>New Item; ?Dialog:New=True",
    ];
    assert_eq!(drafts.iter().map(|(_, steps)| written(steps)).collect::<Vec<_>>(), expected);
}
