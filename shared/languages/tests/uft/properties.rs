use proptest::{prelude::*, test_runner::RngSeed};
use restring_languages::write_script;
use restring_model::{Action, Change, Class, Link, Locator, Step};

use crate::{companions::REPOSITORY, load, load_files};

fn names() -> impl Strategy<Value = String> {
    let awkward =
        ["\"", "'", "\n", "\r", "\t", ":=", "name:=", "\\", ".*", "(", "#", "]]>", "&", ",", ";", " _", "@@", "\u{1}"];
    let piece = prop_oneof![proptest::sample::select(awkward.to_vec()).prop_map(String::from), "\\PC{1,3}"];
    proptest::collection::vec(piece, 1..5).prop_map(|pieces| pieces.concat())
}

/// Lines as a person might leave them, each with one step on the button `A`.
fn lines() -> impl Strategy<Value = Vec<&'static str>> {
    let lines = [
        "Window(\"W\").Button(\"A\").Click",
        "\twindow ( \"W\" ).BUTTON(\"A\").click 1, 2 @@ hightlight id_;_\"_;_",
        "Rem \"\n\nSet w = Window(\"W\") : w.Button(\"A\") _\n .Click ' é",
        "With JavaWindow(\"title:=W\")\n .JavaButton(\"label:=\" & \"A\").Click\nEnd With",
        "If 1 < 2 Then Window(\"W\").Button(\"A\").Click Else x = 1",
        "For i = 1 To 1 : Call Window(\"W\").Button(\"A\").Click() : Next",
    ];
    proptest::collection::vec(proptest::sample::select(lines.to_vec()), 1..6)
}

fn button(name: &str, action: Action) -> Step {
    Step::new(Locator(vec![Link::named(Class::Window, "W"), Link::named(Class::Button, name)]), action)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_name_and_text_is_written_as_itself(name in names(), text in names()) {
        let step = button(&name, Action::Set(text.clone()));
        let script = load(&write_script(&text, std::slice::from_ref(&step))).unwrap();
        prop_assert_eq!(&script.steps().unwrap()[0].step, &step);
    }

    #[test]
    fn any_name_is_repaired_into_any_file(name in names()) {
        let table = load_files(&[("a.mts", br#"Window("W").Button(DataTable("B")).Click"#), ("a.csv", b"A;B\n1;Old\n")]);
        let logical = load_files(&[("a.mts", br#"JavaWindow("Main").JavaButton("btnGo").Click"#), ("a.xml", REPOSITORY.as_bytes())]);
        for script in [table, logical, load(r#"JavaWindow("W").JavaButton("label:=Old").Click"#)] {
            let (script, mut new) = script.map(|script| (script.clone(), script.steps().unwrap().remove(0))).unwrap();
            let old = new.clone();
            new.step = Step::new(Locator(vec![old.step.locator().unwrap().0[0].clone(), Link::named(Class::Button, &name)]), Action::Click);
            let edited = script.edit(&[Change::Replace(old, new.step.clone())]).unwrap();
            prop_assert_eq!(&edited.steps().unwrap()[0].step, &new.step);
        }
    }

    #[test]
    fn an_edit_and_its_reverse_change_no_byte(lines in lines(), line_end in "\n|\r\n", chosen: prop::sample::Index) {
        let script = load(&lines.join("\n").replace('\n', &line_end)).unwrap();
        let rename = |script: &restring_languages::Script, name: &str| {
            let mut proposal: Vec<Change> = script.steps().unwrap().into_iter().map(Change::Keep).collect();
            let change = chosen.get_mut(&mut proposal);
            *change = Change::Replace(change.old_step().unwrap().clone(), button(name, Action::Click));
            script.edit(&proposal).unwrap()
        };
        let renamed = rename(&script, "B");
        prop_assert_ne!(renamed.digest(), script.digest());
        let restored = rename(&renamed, "A");
        prop_assert_eq!(&restored.files()[0].bytes, &script.files()[0].bytes);
    }

    #[test]
    fn a_step_inserted_anywhere_runs_there(lines in lines(), chosen: prop::sample::Index) {
        let script = load(&lines.join("\n")).unwrap();
        let mut proposal: Vec<Change> = script.steps().unwrap().into_iter().map(Change::Keep).collect();
        proposal.insert(chosen.index(proposal.len() + 1), Change::Insert(button("Yes", Action::Click)));
        let steps: Vec<Step> = script.edit(&proposal).unwrap().steps().unwrap().into_iter().map(|placed| placed.step).collect();
        prop_assert_eq!(steps, proposal.iter().filter_map(Change::new_step).cloned().collect::<Vec<_>>());
    }
}
