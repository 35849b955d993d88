//! On models made by hand. Steps are written `Dialog/Class:Name=data`, with `?` before a checkpoint.

mod planning;
mod replanning;
mod sitar;

use restring_model::{
    Action, Change, Class, Expected, Link, Locator, Place, PlacedStep, Property, Span, Step, Term, Value,
    graph::{Atom, Builder, EventId, WindowId},
};

const MAIN: WindowId = WindowId::MAIN;

fn step(text: &str) -> Step {
    let (path, data) = text.trim_start_matches('?').split_once('=').unwrap_or((text.trim_start_matches('?'), ""));
    let (dialog, widget) = path.split_once('/').map_or((None, path), |(dialog, widget)| (Some(dialog), widget));
    let (class, names) = widget.split_once(':').unwrap();
    let class = Class::ALL.into_iter().find(|known| known.to_string() == class).unwrap();
    let mut links = vec![Link::named(Class::Window, "App")];
    links.extend(dialog.map(|title| Link::named(Class::Dialog, title)));
    links.extend(names.split('>').map(|name| Link::named(class, name)));
    let action = match class {
        _ if text.starts_with('?') => Action::Check(Property::Text, Expected::Value(Value::Text(data.into()))),
        Class::Button => Action::Click,
        Class::Field | Class::CheckBox => Action::Set(data.into()),
        Class::ComboBox => Action::SelectItem(data.into()),
        Class::Table => Action::SelectRow(data.parse().unwrap()),
        _ => Action::Select,
    };
    Step::new(Locator(links), action)
}

/// Steps with `; ` between them.
fn script(text: &str) -> Vec<PlacedStep> {
    let place = |line| Place { statement: Span { line, ..Span::default() }, ..Place::default() };
    text.split("; ").zip(1..).map(|(text, line)| PlacedStep { step: step(text), place: place(line) }).collect()
}

fn written<'s>(steps: impl IntoIterator<Item = &'s Step>) -> String {
    let one = |step: &Step| {
        let links = &step.locator().unwrap().0[1..];
        let name = |link: &Link| link.terms.iter().map(Term::to_string).collect::<String>();
        let (dialog, inner) = links.split_at(usize::from(links[0].class == Class::Dialog && links.len() > 1));
        let data = match &step.action {
            Action::Set(text) | Action::SelectItem(text) => format!("={text}"),
            Action::SelectRow(row) => format!("={row}"),
            Action::Check(_, Expected::Value(value)) => format!("={value}"),
            _ => String::new(),
        };
        let dialog: String = dialog.iter().map(|link| name(link) + "/").collect();
        let mark = if step.action.only_reads() { "?" } else { "" };
        format!("{mark}{dialog}{}:{}{data}", inner[0].class, inner.iter().map(name).collect::<Vec<_>>().join(">"))
    };
    steps.into_iter().map(one).collect::<Vec<_>>().join("; ")
}

fn proposed(changes: &[Change]) -> String {
    written(changes.iter().filter_map(Change::new_step))
}

/// A modal form that a button of the main window opens.
struct Form {
    window: WindowId,
    fields: Vec<EventId>,
    save: EventId,
}

/// An application with a table, and a form for each of its kinds of row.
struct App {
    builder: Builder,
    table: EventId,
}

impl App {
    fn new() -> App {
        let mut builder = Builder::new("App");
        App { table: builder.event(MAIN, Class::Table, "Items"), builder }
    }

    /// An event that changes the table.
    fn command(&mut self, window: WindowId, class: Class, name: &str) -> EventId {
        let event = self.builder.event(window, class, name);
        self.builder.effect(event, Atom::Changed(self.table));
        event
    }

    fn form(&mut self, title: &str, fields: &[&str], save: &str) -> Form {
        let opener = self.builder.event(MAIN, Class::Button, title);
        let window = self.builder.modal(opener, title);
        let fields = fields.iter().map(|name| self.builder.event(window, Class::Field, name)).collect();
        self.builder.closer(window, "Cancel");
        let save = self.builder.closer(window, save);
        self.builder.effect(save, Atom::Changed(self.table));
        Form { window, fields, save }
    }

    fn with(build: impl FnOnce(&mut App)) -> restring_model::graph::Model {
        let mut app = App::new();
        build(&mut app);
        app.builder.build()
    }
}
