//! `restring inspect`.

use std::time::Duration;

use clap::Args;
use restring_driver::{App, Desktops, Patience};
use restring_languages::parse_step;
use restring_model::{
    Class, Node, Rect, Role, Screen, States, Step,
    graph::{Control, View},
};
use restring_ripper::{export::label_screenshot, holds_centre};

use super::{print, printable};
use crate::{
    error::{Error, Exit, Result},
    options::{AppOptions, OutOption},
    store,
};

const PATIENCE: Patience = Patience::Full(Duration::from_secs(10));
/// Long enough for a window that a timer opens.
const QUIET: Duration = Duration::from_millis(300);
const MAX_VALUE: usize = 40;

#[derive(Args)]
pub struct Inspect {
    #[command(flatten)]
    app: AppOptions,

    #[command(flatten)]
    out: OutOption,

    /// A statement to run first, such as 'Window("Shop").Button("Add").Click'; give several in order
    #[arg(long, value_name = "STATEMENT")]
    step: Vec<String>,
}

impl Inspect {
    pub async fn run(self) -> Result<Exit> {
        let parse = |statement: &String| parse_step(statement).map_err(|error| Error::Input(error.to_string()));
        let steps: Vec<Step> = self.step.iter().map(parse).collect::<Result<_>>()?;
        let desktops = Desktops::new(1);
        let seen = look(&desktops, &self.app.app(), &steps).await;
        desktops.shut_down().await;
        let (screen, picture, failure) = seen?;

        let view = View::of(&screen);
        let mut boxes: Vec<(usize, Rect)> = Vec::new();
        let mut lines = Vec::new();
        for control in view.controls() {
            let node = view.node(control);
            let is_covered = |bounds: &Rect| {
                let front = screen.front().filter(|front| front.top() != node.top() && node.top().role == Role::Frame);
                front.and_then(|front| front.bounds).is_some_and(|front| holds_centre(front, *bounds))
            };
            let is_in_view = control.showing && !control.blocked && !node.is_window();
            let bounds = node.bounds.filter(|bounds| is_in_view && !is_covered(bounds));
            boxes.extend(bounds.map(|bounds| (boxes.len() + 1, bounds)));
            let number = bounds.map(|_| boxes.len().to_string()).unwrap_or_default();
            let depth = node
                .ancestors()
                .filter(|&above| view.control_of(above).is_some_and(|c| c.index == above.index()))
                .count();
            lines.push(printable(&format!(
                "{number:>3} {}{}{}",
                "  ".repeat(depth),
                view.locator(control),
                remarks(node, control)
            )));
        }
        let path = self.out.out.join("inspect.png");
        store::write(&path, label_screenshot(&picture, &boxes).map_err(|error| Error::in_file(&path, error))?)?;
        lines.push(format!("\nThe numbers are on {}.", path.display()));
        print(&lines);
        failure.map_or(Ok(Exit::Success), |failure| Err(Error::Application(failure)))
    }
}

/// The survey and the screenshot after the steps, or at the one that failed, with its failure.
async fn look(desktops: &Desktops, app: &App, steps: &[Step]) -> Result<(Screen, Vec<u8>, Option<String>)> {
    let mut session = desktops.start(app).await?;
    let mut failure = None;
    for step in steps {
        failure = session.perform(step, PATIENCE).await?.failure.map(|failure| format!("{step}: {failure}"));
        if failure.is_some() {
            break;
        }
    }
    session.observe(QUIET).await?;
    Ok((session.survey().await?, session.screenshot().await?, failure))
}

/// What a checkpoint could read, as a comment, so that the line can be pasted into a script.
fn remarks(node: Node<'_>, control: &Control) -> String {
    let value = node.value.as_ref().filter(|value| !value.is_empty() && node.class() != Class::Label);
    let flags = [
        (node.is(States::CHECKED), "checked"),
        (node.is(States::SELECTED), "selected"),
        (node.is(States::MODAL), "modal"),
        (!control.enabled, "disabled"),
    ];
    let remarks: Vec<String> =
        (value.map(|value| format!("{:?}", value.chars().take(MAX_VALUE).collect::<String>())).into_iter())
            .chain(node.rows.map(|rows| format!("size {rows}")))
            .chain(node.rows.and_then(|_| node.sample_of_items()).map(|items| format!("shows {items}")))
            .chain(flags.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word.into()))
            .collect();
    if remarks.is_empty() { String::new() } else { format!("   ' {}", remarks.join(", ")) }
}
