use restring_model::graph::{Fact, Model, Sight, Skip};

use super::*;
use crate::offline::{Impact, Replanner};

#[track_caller]
fn assert_replans(old: &Model, new: &Model, before: &str, after: &str) {
    let (mut replanner, steps) = (Replanner::new(old, new), script(before));
    assert_eq!(Replanner::new(old, old).select(&steps).impact, Impact::Unaffected);
    assert_eq!(replanner.select(&steps).impact, Impact::Affected);
    let proposals = replanner.regenerate(&steps, 3);
    assert_eq!(proposals.first().map(|best| proposed(best)).as_deref(), Some(after));
    for proposal in proposals {
        assert!(proposal.iter().filter_map(Change::old_step).eq(&steps));
    }
}

fn with_form(fields: &[&str]) -> Model {
    App::with(|app| drop(app.form("New", fields, "Save")))
}

#[test]
fn copy_and_paste_become_duplicate() {
    let old = App::with(|app| {
        app.builder.event(MAIN, Class::Menu, "Edit > Copy");
        app.command(MAIN, Class::Menu, "Edit > Paste");
    });
    let new = App::with(|app| {
        app.builder.event(MAIN, Class::Menu, "Edit > Help");
        app.command(MAIN, Class::Button, "Duplicate");
    });
    let before = "Table:Items=3; Menu:Edit>Copy; Menu:Edit>Paste; ?Table:Items=5";
    assert_replans(&old, &new, before, "Table:Items=3; Button:Duplicate; ?Table:Items=5");
}

#[test]
fn a_window_becomes_a_menu() {
    let old = App::with(|app| drop(app.form("File", &[], "Print")));
    let new = App::with(|app| _ = app.command(MAIN, Class::Menu, "File > Print"));
    assert_replans(&old, &new, "Button:File; File/Button:Print", "Menu:File>Print");
}

#[test]
fn a_dialog_becomes_a_wizard_that_asks_in_another_order() {
    let new = App::with(|app| {
        let form = app.form("New", &["City", "Name"], "Finish");
        let next = app.builder.event(form.window, Class::Button, "Next");
        app.builder.effect(next, !Fact::from(Atom::Shown(form.fields[0])));
        for later in [form.fields[1], form.save] {
            app.builder.edit(later).latent = true;
            app.builder.effect(next, Atom::Shown(later));
        }
    });
    let before = "Button:New; New/Field:Name=Ada; New/Field:City=Oslo; New/Button:Save";
    let after = "Button:New; New/Field:City=Oslo; New/Button:Next; New/Field:Name=Ada; New/Button:Finish";
    assert_replans(&with_form(&["Name", "City"]), &new, before, after);
}

/// The form without its Save, and perhaps with a Finish that the rip never saw enabled.
fn without_save(has_finish: bool) -> Model {
    App::with(|app| {
        let opener = app.builder.event(MAIN, Class::Button, "New");
        let form = app.builder.modal(opener, "New");
        app.builder.event(form, Class::Field, "Name");
        app.builder.closer(form, "Cancel");
        if has_finish {
            let finish = app.builder.event(form, Class::Button, "Finish");
            let finish = app.builder.edit(finish);
            (finish.fired, finish.gated) = (false, true);
            (finish.sight, finish.skip) = (Sight::Unusable, Some(Skip::NeverEnabled));
            finish.signature.text_before = "Last page".into();
        }
    })
}

#[test]
fn a_button_that_no_rip_could_enable_commits_a_form_sooner_than_its_title_bar() {
    let (old, before) = (with_form(&["Name"]), "Button:New; New/Field:Name=Ada; New/Button:Save");
    assert_replans(&old, &without_save(true), before, "Button:New; New/Field:Name=Ada; New/Button:Finish");
    assert_replans(&old, &without_save(false), before, "Button:New; New/Field:Name=Ada; Dialog:New");
}

#[test]
fn two_dialogs_merge() {
    let old =
        App::with(|app| drop([app.form("Address", &["City"], "Apply"), app.form("Contact", &["Phone"], "Apply")]));
    let new = App::with(|app| drop(app.form("Details", &["City", "Phone"], "Apply")));
    let before = "Button:Address; Address/Field:City=Oslo; Address/Button:Apply; \
                  Button:Contact; Contact/Field:Phone=5; Contact/Button:Apply";
    assert_replans(
        &old,
        &new,
        before,
        "Button:Details; Details/Field:City=Oslo; Details/Field:Phone=5; Details/Button:Apply",
    );
}

#[test]
fn a_new_required_field_is_filled_and_one_that_never_was_needed_is_not() {
    let needing_all = |fields: &[&str]| {
        App::with(|app| {
            let form = app.form("New", fields, "Save");
            form.fields.iter().for_each(|&field| app.builder.condition(form.save, Atom::Filled(field)));
        })
    };
    let (old, new) = (needing_all(&["Name", "Note"]), needing_all(&["Name", "Note", "Code"]));
    let after = "Button:New; New/Field:Name=Ada; New/Field:Code=Sample; New/Button:Save";
    assert_replans(&old, &new, "Button:New; New/Field:Name=Ada; New/Button:Save", after);
}

#[test]
fn radio_buttons_become_a_combo_box_and_back() {
    let names = ["Post", "Express"];
    let radios = App::with(|app| names.iter().for_each(|name| _ = app.builder.event(MAIN, Class::RadioButton, name)));
    let combo = App::with(|app| {
        let combo = app.builder.event(MAIN, Class::ComboBox, "Shipping");
        app.builder.edit(combo).items = names.map(String::from).into();
    });
    assert_replans(&radios, &combo, "RadioButton:Express", "ComboBox:Shipping=Express");
    assert_replans(&combo, &radios, "ComboBox:Shipping=Express", "RadioButton:Express");
}

#[test]
fn a_setting_moves_from_a_dialog_to_a_menu_and_back() {
    let with_setting = |in_dialog: bool| {
        App::with(|app| {
            let opener = app.builder.event(MAIN, Class::Button, "Options");
            let options = app.builder.modal(opener, "Options");
            app.builder.event(options, Class::Field, "Width");
            app.builder.closer(options, "Close");
            match in_dialog {
                true => app.builder.event(options, Class::CheckBox, "Wrap"),
                false => app.builder.event(MAIN, Class::Menu, "View > Wrap"),
            };
        })
    };
    let (dialog, menu) = (with_setting(true), with_setting(false));
    let by_dialog = "Button:Options; Options/CheckBox:Wrap=ON; Options/Button:Close; Table:Items=1";
    assert_replans(&dialog, &menu, by_dialog, "Menu:View>Wrap; Table:Items=1");
    assert_replans(&menu, &dialog, "Menu:View>Wrap; Table:Items=1", &by_dialog.replace("=ON", ""));
}

#[test]
fn a_key_is_brought_into_the_window() {
    let old = App::with(|app| _ = app.command(MAIN, Class::Button, "%"));
    let new = App::with(|app| {
        let (key, widen) = (app.command(MAIN, Class::Button, "%"), app.builder.event(MAIN, Class::Button, "Maximize"));
        (app.builder.edit(key).latent, app.builder.edit(key).initial) = (true, false);
        app.builder.effect(widen, Atom::Shown(key));
    });
    assert_replans(&old, &new, "Button:%; Button:%", "Button:Maximize; Button:%; Button:%");
}

fn with_prompt(title: &str) -> Model {
    App::with(|app| {
        let remove = app.builder.event(MAIN, Class::Button, "Remove");
        let prompt = app.builder.modal(remove, title);
        app.builder.closer(prompt, "No");
        let yes = app.builder.closer(prompt, "Yes");
        app.builder.effect(yes, Atom::Changed(app.table));
    })
}

#[test]
fn a_confirmation_comes_and_goes_but_an_error_is_not_dismissed() {
    let plain = App::with(|app| _ = app.command(MAIN, Class::Button, "Remove"));
    let (short, long) = ("Button:Remove; ?Table:Items=3", "Button:Remove; Sure/Button:Yes; ?Table:Items=3");
    assert_replans(&plain, &with_prompt("Sure"), short, long);
    assert_replans(&with_prompt("Sure"), &plain, long, short);
    assert!(Replanner::new(&plain, &with_prompt("Error")).regenerate(&script(short), 3).is_empty());
}

#[test]
fn what_is_gone_is_obsolete_only_once_everything_new_was_explored() {
    let (old, steps) = (with_form(&["Name", "Fax"]), script("Button:New; New/Field:Fax=5; New/Button:Save"));
    let with_new_button = |fired: bool| {
        App::with(|app| {
            app.form("New", &["Name"], "Save");
            let more = app.builder.event(MAIN, Class::Button, "More");
            app.builder.edit(more).fired = fired;
        })
    };
    let explored = with_new_button(true);
    let selection = Replanner::new(&old, &explored).select(&steps);
    assert_eq!((selection.impact, selection.at), (Impact::Obsolete, Some(1)));
    assert!(Replanner::new(&old, &explored).regenerate(&steps, 3).is_empty());
    assert_eq!(Replanner::new(&old, &with_new_button(false)).select(&steps).impact, Impact::Affected);
    assert_eq!(Replanner::new(&old, &Model::default()).select(&steps).impact, Impact::Affected);
    let elsewhere = script("Button:New; New/Field:Name=Ada; New/Button:Save");
    assert_eq!(Replanner::new(&old, &explored).select(&elsewhere).impact, Impact::Unaffected);
}

#[test]
fn a_remembered_plan_does_not_replace_a_scripts_own_row() {
    let old = App::with(|app| _ = app.command(MAIN, Class::Button, "Archive all"));
    let new = App::with(|app| {
        let form = app.form("Tools", &[], "Archive all");
        let opener = app.builder.event(MAIN, Class::Button, "Tools");
        app.builder.condition(opener, Atom::Selected(app.table));
        app.builder.event(form.window, Class::Field, "Note");
    });
    let mut replanner = Replanner::new(&old, &new);
    for (before, row) in [("Button:Archive all", 1), ("Table:Items=3; Button:Archive all", 3)] {
        let after = format!("Table:Items={row}; Button:Tools; Tools/Button:Archive all");
        assert_eq!(proposed(&replanner.regenerate(&script(before), 1)[0]), after);
    }
}
