use restring_model::{DecisionKind, DecisionKind::*, graph::Model};

use super::*;
use crate::{
    Author, Entry, Knowledge, OpenQuestion,
    offline::{Mender, Stop, edge_subject},
};

/// Gives the best answer of each of these kinds in turn. Returns the new script, and the decisions in words.
#[track_caller]
fn mend(mender: &mut Mender<'_>, text: &str, kinds: &[DecisionKind]) -> (String, String) {
    let mut kinds = kinds.iter();
    let mending = mender.mend(&script(text), |question, _| {
        let Some(&kind) = kinds.next() else { return Vec::new() };
        let choice = question.choices.iter().find(|choice| choice.kind == kind).expect("an answer of that kind");
        vec![Entry::new(question.subject.clone(), kind, choice.steps.clone(), Author::Person)]
    });
    assert_eq!(kinds.next(), None);
    let decisions: Vec<String> = mending.repairs.iter().map(|r| format!("{:?} {:?}", r.decider, r.kind)).collect();
    (proposed(&mending.proposal.unwrap()), decisions.join(", "))
}

fn question(mender: &mut Mender<'_>, text: &str) -> OpenQuestion {
    match mender.mend(&script(text), |_, _| Vec::new()).stop {
        Some((_, Stop::Question(question))) => *question,
        other => panic!("{other:?}"),
    }
}

fn mender(model: &Model) -> Mender<'_> {
    Mender::new(model, None, Knowledge::default())
}

fn form() -> Model {
    App::with(|app| drop(app.form("New", &["Name", "Role", "E-mail"], "Save")))
}

#[test]
fn a_remap_is_asked_once_and_serves_other_data_and_checkpoints() {
    let model = form();
    let mut mender = mender(&model);
    let first = mend(&mut mender, "Button:New; New/Field:Name=Ada; New/Field:Job=Cook; New/Field:E-mail=a", &[Remap]);
    assert_eq!(first.0, "Button:New; New/Field:Name=Ada; New/Field:Role=Cook; New/Field:E-mail=a");
    assert_eq!(first.1, "Asked Remap");
    let second = mend(&mut mender, "Button:New; New/Field:Job=Poet; ?New/Field:Job=Poet", &[]);
    assert_eq!(
        second,
        ("Button:New; New/Field:Role=Poet; ?New/Field:Role=Poet".into(), "Reused Remap, Reused Remap".into())
    );
    assert_eq!(mend(&mut mender, &second.0, &[]), (second.0.clone(), String::new()));
}

#[test]
fn case_and_punctuation_need_no_question_and_a_renamed_dialog_needs_one() {
    let model = form();
    let mut mender = mender(&model);
    assert_eq!(mend(&mut mender, "Button:new…; New/Field:Email=a", &[]).0, "Button:New; New/Field:E-mail=a");
    let (new, decisions) = mend(&mut mender, "Button:New; Entry/Field:Name=Ada; Entry/Button:Save", &[Remap]);
    assert_eq!((&*new, &*decisions), ("Button:New; New/Field:Name=Ada; New/Button:Save", "Asked Remap, Reused Remap"));
}

#[test]
fn a_confirmed_event_gains_its_edges_and_a_deleted_one_the_edge_that_skips_it() {
    let model = form();
    let text = "Button:New; New/Button:Import; Table:Items=1";
    assert_eq!(mend(&mut mender(&model), text, &[ConfirmEvent]).0, text);
    assert_eq!(mend(&mut mender(&model), text, &[Delete]).0, "Button:New; Table:Items=1");
    assert_eq!(
        mend(&mut mender(&model), "Button:New; New/Menu:Import; New/Button:Save", &[Delete]).0,
        "Button:New; New/Button:Save"
    );
}

#[test]
fn a_checkpoint_is_never_offered_for_deletion() {
    let model = form();
    let choices = question(&mut mender(&model), "Button:New; ?New/Field:Job=Cook").choices;
    assert!(!choices.is_empty() && choices.iter().all(|choice| choice.steps.last().unwrap().action.only_reads()));
}

#[test]
fn a_missing_edge_gets_a_shortest_path_before_the_checkpoints_that_need_it() {
    let model = form();
    let mut mender = mender(&model);
    let (new, _) = mend(&mut mender, "Table:Items=1; ?Table:Items=4; ?New/Field:Name=x; New/Field:Name=Ada", &[Insert]);
    assert_eq!(new, "Table:Items=1; ?Table:Items=4; Button:New; ?New/Field:Name=x; New/Field:Name=Ada");
    assert_eq!(mend(&mut mender, "New/Field:Role=Cook", &[Insert]).0, "Button:New; New/Field:Role=Cook");
    assert_eq!(
        mend(&mut mender, "New/Field:Role=Poet", &[]),
        ("Button:New; New/Field:Role=Poet".into(), "Reused Insert".into())
    );
}

#[test]
fn approved_paths_compose() {
    let model = App::with(|app| drop([app.form("A", &["X"], "Save"), app.form("B", &["Y"], "Save")]));
    let mut mender = mender(&model);
    mend(&mut mender, "Button:A; A/Field:X=1; Table:Items=1", &[Insert]);
    mend(&mut mender, "Table:Items=1; B/Field:Y=2", &[Insert]);
    let (new, _) = mend(&mut mender, "Button:A; A/Field:X=3; B/Field:Y=4", &[]);
    assert_eq!(new, "Button:A; A/Field:X=3; A/Button:Save; Table:Items=1; Button:B; B/Field:Y=4");
}

#[test]
fn a_dominator_is_put_in_unasked_from_anywhere_until_it_is_undone() {
    let model = App::with(|app| drop((app.form("New", &["Name"], "Save"), app.command(MAIN, Class::Button, "Sort"))));
    let mut first = mender(&model);
    mend(&mut first, "Table:Items=1; New/Field:Name=Ada", &[Dominator]);
    let text = "Button:Sort; New/Field:Name=Bo";
    assert_eq!(
        mend(&mut first, text, &[]),
        ("Button:Sort; Button:New; New/Field:Name=Bo".into(), "Reused Dominator".into())
    );
    let mut knowledge = first.into_knowledge();
    knowledge.add(Entry { undone: true, at: 1, ..knowledge.entries()[0].clone() });
    question(&mut Mender::new(&model, None, knowledge), text);
}

#[test]
fn contradictory_and_rejected_answers_are_not_offered() {
    let model = App::with(|app| drop((app.form("New", &["Name"], "Save"), app.command(MAIN, Class::Button, "Sort"))));
    let kinds = |mender: &mut Mender<'_>| -> Vec<DecisionKind> {
        question(mender, "Button:Sort; New/Field:Name=Bo").choices.iter().map(|choice| choice.kind).collect()
    };
    let mut first = mender(&model);
    assert_eq!(kinds(&mut first), [Insert, ConfirmEdge, Dominator, Unreachable]);
    mend(&mut first, "Table:Items=1; New/Field:Name=Ada", &[ConfirmEdge]);
    assert_eq!(kinds(&mut first), [Insert, ConfirmEdge]);
    let mut knowledge = first.into_knowledge();
    let subject = edge_subject(&step("Button:Sort"), &step("New/Field:Name=Bo"));
    knowledge.add(Entry::new(subject, Reject, vec![step("Button:New")], Author::Person));
    assert_eq!(kinds(&mut Mender::new(&model, None, knowledge)), [ConfirmEdge]);
}

#[test]
fn mappings_chain_over_releases_and_a_ring_of_them_ends() {
    let model = form();
    let remap = |from: &str, to: &str| {
        let field = |name: &str| step(&format!("New/Field:{name}=x"));
        Entry::new(crate::Subject::Step { step: field(from) }, Remap, vec![field(to)], Author::Proof)
    };
    let mut knowledge = Knowledge::default();
    knowledge.extend([remap("Part", "Job"), remap("Job", "Role"), remap("Hen", "Egg"), remap("Egg", "Hen")]);
    let mut mender = Mender::new(&model, None, knowledge);
    assert_eq!(mend(&mut mender, "Button:New; New/Field:Part=Cook", &[]).0, "Button:New; New/Field:Role=Cook");
    assert_eq!(mend(&mut mender, "Button:New; New/Field:Hen=1", &[]).0, "Button:New; New/Field:Hen=1");
}

#[test]
fn a_baseline_maps_a_rename_unasked_and_offers_no_widget_that_lives_on() {
    let (old, new) = (App::with(|app| drop(app.form("New", &["Name", "Job", "E-mail"], "Save"))), form());
    let mut mender = Mender::new(&new, Some(&old), Knowledge::default());
    assert_eq!(
        mend(&mut mender, "Button:New; New/Field:Job=Cook", &[]),
        ("Button:New; New/Field:Role=Cook".into(), "Found Remap".into())
    );
    let old = App::with(|app| drop(app.form("New", &["Name", "Last Name", "Role", "E-mail"], "Save")));
    let choices =
        question(&mut Mender::new(&new, Some(&old), Knowledge::default()), "Button:New; New/Field:Last Name=B").choices;
    assert!(choices.iter().all(|choice| choice.kind != Remap));
}

#[test]
fn a_baseline_gives_a_changed_flow_its_plan_until_a_person_rejects_that() {
    let old = form();
    let new = App::with(|app| {
        let form = app.form("New", &["Name", "Role", "E-mail", "Code"], "Save");
        app.builder.condition(form.save, Atom::Filled(form.fields[3]));
    });
    let text = "Button:New; New/Field:Name=Ada; New/Button:Save";
    let mut mender = Mender::new(&new, Some(&old), Knowledge::default());
    let planned = "Button:New; New/Field:Name=Ada; New/Field:Code=Sample; New/Button:Save";
    assert_eq!(mend(&mut mender, text, &[]), (planned.into(), "Found Insert".into()));
    let mut knowledge = Knowledge::default();
    let entries = mender.mend(&script(text), |_, _| Vec::new()).entries;
    knowledge.extend(entries.into_iter().map(|entry| Entry { kind: Reject, by: Author::Person, ..entry }));
    assert_eq!(mend(&mut Mender::new(&new, Some(&old), knowledge), text, &[]).0, text);
}

#[test]
fn a_password_stays_out_of_questions_and_reports() {
    let model = App::with(|app| {
        let form = app.form("Log In", &["PIN"], "OK");
        app.builder.edit(form.fields[0]).signature.role = restring_model::Role::PasswordText;
    });
    let mut mender = mender(&model);
    let mending = mender.mend(&script("Log In/Field:pin=4711"), |question, _| {
        assert!(!format!("{question:?}").contains("4711"));
        vec![Entry::new(question.subject.clone(), Insert, question.choices[0].steps.clone(), Author::Person)]
    });
    assert!(!format!("{:?}{:?}", mending.repairs, mending.entries).contains("4711"));
    assert_eq!(proposed(&mending.proposal.unwrap()), "Button:Log In; Log In/Field:PIN=4711");
}
