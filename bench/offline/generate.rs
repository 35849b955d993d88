//! Writes two builds' models of a made-up application with 250 events an area, tasks for it, and scripts for the
//! old build.
//! Usage: synthetic-suite FOLDER SCRIPTS AREAS

use std::{error::Error, fmt::Write, fs, path::Path};

use restring_languages::write_script;
use restring_model::{
    Action, Class, Expected, Property, Step, Value,
    graph::{Atom, Builder, EventId, Model, WindowId},
};

const FORMS_IN_AN_AREA: usize = 10;
const FIELDS: usize = 14;
const TASKS: usize = 100;
/// A task visits from one form to this many.
const MAX_VISITS: usize = 17;

/// A form in a dialog that lists an area's records, which a menu or a button of the main window opens.
struct Form {
    area: usize,
    way_in: [EventId; 2],
    fields: Vec<EventId>,
    save: EventId,
    table: EventId,
    leave: EventId,
}

/// A word for each number, so that names differ as real ones do.
fn word(number: usize) -> String {
    let syllable = |digit: usize| ["ba", "de", "fi", "go", "hu", "ka", "le", "mi", "no", "pu"][digit % 10];
    [number, number / 10, number / 100, number / 1000].map(syllable).concat()
}

/// In the new build, one form in twenty each renames a field, needs a new one, asks before saving, or has a new opener.
fn application(areas: usize, is_new: bool) -> (Model, Vec<Form>) {
    let (mut builder, mut forms) = (Builder::new("Records"), Vec::new());
    for area in 0..areas {
        let title = format!("Area {}", word(area));
        let opener = builder.event(WindowId::MAIN, Class::Menu, &format!("Go > {title}"));
        let list = builder.modal(opener, &title);
        let shortcut = builder.event(WindowId::MAIN, Class::Button, &title);
        builder.modal(shortcut, &title);
        let (table, leave) = (builder.event(list, Class::Table, "Records"), builder.closer(list, "Close"));
        for number in area * FORMS_IN_AN_AREA..(area + 1) * FORMS_IN_AN_AREA {
            let change = is_new.then_some(number % 20);
            let title = format!("Form {}", word(number));
            let menu = if change == Some(15) { "Records > More" } else { "Records" };
            let entry = builder.event(list, Class::Menu, &format!("{menu} > {title}"));
            let form = builder.modal(entry, &title);
            let button = builder.event(list, Class::Button, &format!("New {}", word(number)));
            builder.modal(button, &title);
            let name = |field: usize| {
                word(number * FIELDS + field) + if change == Some(0) && field == 0 { " text" } else { "" }
            };
            let fields: Vec<_> = (0..FIELDS).map(|field| builder.event(form, Class::Field, &name(field))).collect();
            (0..6).for_each(|option| _ = builder.event(form, Class::CheckBox, &format!("Option {}", word(option))));
            builder.closer(form, "Cancel");
            let save = saving(&mut builder, form, table, (change == Some(10)).then(|| format!("Save {title}?")));
            builder.condition(save, Atom::Filled(fields[0]));
            if change == Some(5) {
                let reference = builder.event(form, Class::Field, "Reference");
                builder.condition(save, Atom::Filled(reference));
            }
            forms.push(Form { area, way_in: [opener, entry], fields, save, table, leave });
        }
    }
    (builder.build(), forms)
}

/// Adds a form's Save button, and perhaps a prompt that it opens.
fn saving(builder: &mut Builder, form: WindowId, table: EventId, prompt: Option<String>) -> EventId {
    let Some(title) = prompt else {
        let save = builder.closer(form, "Save");
        builder.effect(save, Atom::Changed(table));
        return save;
    };
    let save = builder.event(form, Class::Button, "Save");
    let prompt = builder.modal(save, &title);
    builder.closer(prompt, "No");
    let yes = builder.closer(prompt, "Yes");
    builder.effect(yes, !restring_model::graph::Fact::from(Atom::Open(form)));
    builder.effect(yes, Atom::Changed(table));
    save
}

/// The forms that the script or task with this number visits.
fn visits(forms: &[Form], number: usize, count: usize) -> impl Iterator<Item = &Form> {
    (0..count).map(move |visit| &forms[(number * 37 + visit * (11 + number % 53)) % forms.len()])
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, count, areas] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: synthetic-suite FOLDER SCRIPTS AREAS".into());
    };
    let (folder, areas) = (Path::new(folder), areas.parse()?);
    let ((old, forms), (new, _)) = (application(areas, false), application(areas, true));
    for (name, model) in [("old", &old), ("new", &new)] {
        fs::create_dir_all(folder.join(name))?;
        fs::write(folder.join(name).join("model.json"), serde_json::to_vec(model)?)?;
    }
    let step = |id: EventId| old.event(id).expect("an event of this model").step.clone();
    let with = |id: EventId, action: Action| Step { action, ..step(id) };
    let entries = |form: &Form, count: usize| -> Vec<Step> {
        let entry = |&field: &EventId| with(field, Action::Set(format!("text {}", form.area)));
        form.fields[..count].iter().map(entry).chain([step(form.save)]).collect()
    };

    let mut tasks = String::new();
    for task in 0..TASKS {
        writeln!(tasks, "[[task]]\nname = \"task {task}\"\ngoal = [")?;
        let count = 1 + task * MAX_VISITS / TASKS;
        // A few more entries bring the longest tasks to 124 events.
        let entered = |visit: usize| if count == MAX_VISITS && visit < 6 { 4 } else { 3 };
        for (visit, form) in visits(&forms, task, count).enumerate() {
            entries(form, entered(visit)).iter().try_for_each(|goal| writeln!(tasks, "  '{goal}',"))?;
        }
        writeln!(tasks, "]")?;
    }
    fs::write(folder.join("tasks.toml"), tasks)?;

    fs::create_dir_all(folder.join("scripts"))?;
    for script in 0..count.parse()? {
        let check = Action::Check(Property::Size, Expected::Value(Value::Number(1.0)));
        let visit = |form: &Form| {
            [&form.way_in.map(step)[..], &entries(form, 4), &[with(form.table, check.clone()), step(form.leave)]]
                .concat()
        };
        let steps: Vec<Step> = visits(&forms, script, 1 + script % 3).flat_map(visit).collect();
        fs::write(folder.join(format!("scripts/{script:05}.qtp")), write_script("Adds records.", &steps))?;
    }
    Ok(())
}
