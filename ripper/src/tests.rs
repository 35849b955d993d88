use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, atomic::Ordering},
};

use restring_model::{
    EventSink, Pattern,
    graph::{Event, EventId, EventKind, Model, Skip},
};

use crate::{
    RipOptions, rip,
    simulation::{Club, STEP},
    subject::{Running, Subject},
};

async fn rip_club(club: &Club, options: RipOptions, model: Model) -> Model {
    let events: EventSink = Arc::new(|_| {});
    rip::run(club, &options, model, &events).await.unwrap()
}

async fn whole() -> Model {
    rip_club(&Club::default(), RipOptions::default(), Model::default()).await
}

fn named<'a>(model: &'a Model, name: &str) -> &'a Event {
    model.events().find(|event| event.logical_name.ends_with(name)).unwrap_or_else(|| panic!("no event {name}"))
}

fn ids(model: &Model) -> BTreeSet<EventId> {
    model.events().map(|event| event.id).collect()
}

#[tokio::test(start_paused = true)]
async fn everything_is_fired_or_has_a_reason() {
    let club = Club::default();
    let model = rip_club(&club, RipOptions::default(), Model::default()).await;
    for name in ["Finish", "Expel? > Yes", "Discard? > No", "Limits level", "Promote", "Save", "Language 3"] {
        assert!(named(&model, name).fired, "{name}");
    }
    let left = model.events().filter(|event| !event.fired && event.skip != Some(Skip::Sampled));
    let left: Vec<_> = left.map(|event| (event.name.as_str(), event.skip.clone().unwrap())).collect();
    assert_eq!(left, [("Merge", Skip::NeverEnabled), ("Burn", Skip::Failed("Crashed".into()))]);
    assert_eq!(named(&model, "Language 30").skip, Some(Skip::Sampled));
    assert!(model.is_explored("Options") && !model.is_explored("Club"));
    assert!(club.starts.load(Ordering::Relaxed) <= 16, "{:?} starts", club.starts);
}

#[tokio::test(start_paused = true)]
async fn every_route_works_from_a_fresh_start() {
    let model = whole().await;
    for event in model.events().filter(|event| event.fired) {
        let mut copy = Club::default().start().await.unwrap();
        for step in model.route_to(event.id).unwrap().iter().chain([&event.step]) {
            let failure = copy.perform(step, false).await.unwrap().failure;
            assert_eq!(failure, None, "{step}, on the way to {}", event.logical_name);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn state_is_learned() {
    let model = whole().await;
    let needs = |name| named(&model, name).requires()[1..].iter().map(|fact| model.explain(fact)).collect::<Vec<_>>();
    assert_eq!(needs("Expel"), [r#""Club > Members" is selected"#]);
    assert_eq!(needs("Finish"), [r#""Member > Contact" is filled in"#, r#""Member > Name" is filled in"#]);
    assert_eq!(model.dominator(named(&model, "Expel? > Yes").id), Some(named(&model, "Expel").id));
    assert_eq!(named(&model, "Members (right click)").kind, EventKind::OpensMenu);

    let quit = named(&model, "Quit");
    let asks = quit
        .outcomes
        .iter()
        .find(|outcome| outcome.effects.iter().any(|f| model.explain(f) == r#""Discard?" is open"#));
    let condition: Vec<String> = quit.condition_of(asks.unwrap()).into_iter().map(|fact| model.explain(fact)).collect();
    assert!(condition.contains(&r#""Club" has unsaved work"#.into()), "{condition:?}");
}

#[tokio::test(start_paused = true)]
async fn a_crash_or_a_hang_comes_with_its_shortest_script() {
    for (hangs, kind) in [(false, restring_model::FailureKind::Crashed), (true, restring_model::FailureKind::Hung)] {
        let model = rip_club(&Club { hangs, ..Club::default() }, RipOptions::default(), Model::default()).await;
        let [finding] = model.findings() else { panic!("{:?}", model.findings()) };
        assert!(finding.reproduced && finding.failure.kind == kind, "{finding:?}");
        assert_eq!(finding.steps, [named(&model, "Burn").step.clone()]);
    }
}

#[tokio::test(start_paused = true)]
async fn workers_and_interruptions_change_no_id() {
    let expected = ids(&whole().await);
    let shared = rip_club(&Club::default(), RipOptions { jobs: 3, ..RipOptions::default() }, Model::default()).await;
    assert_eq!(ids(&shared), expected);

    let saved = Arc::new(Mutex::new(String::new()));
    let file = saved.clone();
    let checkpoint = Arc::new(move |model: &Model| *file.lock().unwrap() = serde_json::to_string(model).unwrap());
    let options = RipOptions { checkpoint: Some(checkpoint), ..RipOptions::default() };
    tokio::time::timeout(STEP * 20, rip_club(&Club::default(), options, Model::default())).await.unwrap_err();
    let part: Model = serde_json::from_str(&saved.lock().unwrap()).unwrap();
    assert!(part.events().any(|event| event.skip == Some(Skip::OutOfTime)) && ids(&part) != expected);
    let resumed = rip_club(&Club::default(), RipOptions::default(), part).await;
    assert_eq!(ids(&resumed), expected);
    assert!(resumed.events().all(|event| event.skip != Some(Skip::OutOfTime)));
}

#[tokio::test(start_paused = true)]
async fn a_small_budget_goes_on_dialogs_and_on_what_changed() {
    let has = |model: &Model, name: &str| model.events().any(|event| event.name == name);
    let (club, options) =
        (Club { has_audit: true, ..Club::default() }, RipOptions { budget: STEP * 9 / 2, ..RipOptions::default() });
    let blind = rip_club(&club, options.clone(), Model::default()).await;
    assert!(has(&blind, "Matches") && !has(&blind, "Audit level"));
    let guided =
        rip_club(&club, RipOptions { earlier: Some(Arc::new(whole().await)), ..options }, Model::default()).await;
    assert!(has(&guided, "Audit level"));
}

#[tokio::test(start_paused = true)]
async fn the_ignore_list_and_configured_values_are_heeded() {
    let options = RipOptions {
        ignore: vec![Pattern::new("Tools").unwrap()],
        values: [("contact:".into(), "me@club.example".into())].into(),
        ..RipOptions::default()
    };
    let model = rip_club(&Club::default(), options, Model::default()).await;
    assert!(model.findings().is_empty());
    assert_eq!(named(&model, "Burn").skip, Some(Skip::Ignored));
    assert_eq!(named(&model, "Contact").step.action.to_string(), r#"Set "me@club.example""#);
}

#[tokio::test(start_paused = true)]
async fn a_prefix_is_followed_first_and_as_far_as_it_runs() {
    let known = whole().await;
    let finish = named(&known, "Finish");
    let prefix =
        [known.route_to(finish.id).unwrap(), vec![finish.step.clone(), named(&known, "Merge").step.clone()]].concat();
    let options = RipOptions { budget: STEP * 11 / 2, prefixes: vec![prefix], ..RipOptions::default() };
    let model = rip_club(&Club::default(), options, Model::default()).await;
    assert!(named(&model, "Finish").fired && !named(&model, "Merge").fired && !named(&model, "Options...").fired);
}
