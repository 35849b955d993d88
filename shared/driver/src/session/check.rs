//! Checkpoints, and reading properties.

use std::time::Duration;

use restring_model::{Class, Expected, FailureKind, Locator, Property, Role, Screen, States, Value, WidgetId};

use super::{Outcome, Session, Stop, failed, not_yet, title};
use crate::{
    home,
    mirror::{Scope, read_text},
};

/// A screen may still be loading for as long as the application has a timer set that is due this soon.
const LOADING: Duration = Duration::from_millis(3500);
const LOADING_QUIET: Duration = Duration::from_millis(100);
const MOST_PLACED: usize = 40;
const LARGEST_FILE: u64 = 64 << 20;
const LONGEST_QUOTE: usize = 300;

impl Session {
    /// With no expected value, it only reads.
    pub(super) async fn check_widget(
        &mut self,
        locator: &Locator,
        property: Property,
        expected: Option<&Expected>,
    ) -> Outcome {
        self.progress.read = None;
        let may_be_absent = property == Property::Exists && expected.is_none_or(|it| it.accepts(&Value::Bool(false)));
        let actual = match self.locate_afresh(locator).await {
            Err(stop) if may_be_absent && is_absence(&stop, locator) => {
                if expected.is_some() {
                    self.await_loading(locator).await?;
                }
                self.settle(Scope::Showing).await?;
                self.progress.sought_on = Screen::default();
                match self.locate(locator).await {
                    Err(stop) if is_absence(&stop, locator) => Value::Bool(false),
                    found => found.map(|_| Value::Bool(true))?,
                }
            }
            found => self.read(found?, property).await?,
        };
        // An application that does not answer seems to show nothing.
        self.require_health().await?;
        self.compare(property, actual, expected)
    }

    /// Reads the widgets of the chain again, so that no verdict rests on the mirror alone.
    async fn locate_afresh(&mut self, locator: &Locator) -> Outcome<WidgetId> {
        self.locate(locator).await?;
        self.progress.reached.iter().for_each(|&id| self.mirror.doubt(id));
        self.refresh(Scope::Doubted).await?;
        self.locate(locator).await
    }

    /// Gives bounds to the labels around a checked one: tree order can flip while their order on screen stays.
    pub(super) async fn place_labels(&mut self, locator: &Locator) -> Outcome {
        let is_label = locator.0.last().is_some_and(|link| link.class == Class::Label);
        let link = |position: Option<usize>| self.shown.get(*self.progress.reached.get(position?)?);
        let Some(parent) = link(locator.0.len().checked_sub(2)).filter(|_| is_label) else { return Ok(()) };
        let centre = link(locator.0.len().checked_sub(1)).unwrap_or(parent).index();
        let mut labels: Vec<_> = parent.descendants().filter(|node| node.class() == Class::Label).collect();
        labels.sort_by_key(|label| label.index().abs_diff(centre));
        labels.truncate(MOST_PLACED);
        let bounds = self.bounds(&labels).await?;
        self.progress.placed = labels.iter().zip(bounds).filter_map(|(node, area)| Some((node.id, area?))).collect();
        Ok(())
    }

    /// A widget that the last action took away is absent; any other may be yet to come.
    async fn await_loading(&mut self, locator: &Locator) -> Outcome {
        self.await_lag().await?;
        let parent = self.progress.reached.last().and_then(|&id| self.shown.get(id));
        if let Some(dialog) = self.shown.blocking_dialog().filter(|dialog| self.toolkit(dialog.id).is_browser)
            && parent.is_some_and(|parent| !dialog.contains(parent) && parent.contains(dialog))
        {
            return not_yet(FailureKind::Blocked, format!("the page behind {} cannot be read", title(dialog)));
        }
        if locator.find(&self.history.before_last_action).is_none() {
            self.await_timers(LOADING.min(self.wait.patience.limit())).await?;
            self.await_quiet(LOADING_QUIET).await?;
        }
        Ok(())
    }

    async fn read(&mut self, id: WidgetId, property: Property) -> Outcome<Value> {
        let screen = self.shown.clone();
        let node = self.require(&screen, id)?;
        let (object, nature) = (self.object(id), self.nature(id));
        let value = match property {
            Property::Value if node.role == Role::Slider => object.number().await.map(Value::Number),
            Property::Text | Property::Value if matches!(node.role, Role::ComboBox | Role::SpinButton) => {
                node.value.clone().map(Value::Text)
            }
            Property::Text | Property::Value => read_text(&object, &nature, &node.name).await.map(Value::Text),
            Property::Name => Some(Value::Text(node.name.trim().into())),
            Property::Checked => Some(Value::Bool(node.is(States::CHECKED))),
            Property::Enabled => Some(Value::Bool(node.is(States::ENABLED))),
            Property::Selected => Some(Value::Bool(node.is(States::SELECTED))),
            Property::Size => self.size(node).await?.map(|rows| Value::Number(rows.into())),
            Property::Exists => Some(Value::Bool(true)),
            Property::Cell(row, column) => self.cell_text(id, row, column).await?.map(Value::Text),
        };
        value.map_or_else(|| not_yet(FailureKind::Checkpoint, format!("{property} cannot be read")), Ok)
    }

    pub(super) fn check_file(&mut self, name: &str, property: Property, expected: Option<&Expected>) -> Outcome {
        let Some(path) = home::locate(self.home(), name) else {
            return failed(FailureKind::Unsuitable, format!("{name} is not below the application's HOME"));
        };
        self.progress.read = None;
        let actual = match (property, path.metadata()) {
            (Property::Exists, found)
                if expected.is_some_and(|it| it.accepts(&Value::Bool(true))) && found.is_err() =>
            {
                return not_yet(FailureKind::Missing(0), format!("there is no file {name}"));
            }
            (Property::Exists, found) => Value::Bool(found.is_ok()),
            (Property::Size, Ok(found)) => Value::Number(found.len() as f64),
            (Property::Text | Property::Value, Ok(found)) if found.len() > LARGEST_FILE => {
                return failed(FailureKind::Unsuitable, format!("{name} is larger than {} MB", LARGEST_FILE >> 20));
            }
            (Property::Text | Property::Value, Ok(found)) if found.is_file() => match std::fs::read(&path) {
                Ok(bytes) => Value::Text(String::from_utf8_lossy(&bytes).replace("\r\n", "\n")),
                Err(error) => return not_yet(FailureKind::Missing(0), format!("cannot read {name}: {error}")),
            },
            (Property::Text | Property::Value | Property::Size, _) => {
                return not_yet(FailureKind::Missing(0), format!("there is no file {name}"));
            }
            _ => return failed(FailureKind::Unsuitable, format!("a file has no property \"{property}\"")),
        };
        self.compare(property, actual, expected)
    }

    fn compare(&mut self, property: Property, actual: Value, expected: Option<&Expected>) -> Outcome {
        let verdict = match expected.filter(|expected| !expected.accepts(&actual)) {
            Some(expected) => {
                not_yet(FailureKind::Checkpoint, format!("{property} is {}, not {expected}", self.quote(&actual)))
            }
            None => Ok(()),
        };
        self.progress.read = Some(actual);
        verdict
    }

    fn quote(&self, value: &Value) -> String {
        let Value::Text(text) = value else { return value.to_string() };
        let mut text = text.clone();
        self.secrets.mask(&mut text);
        let start: String = text.chars().take(LONGEST_QUOTE).collect();
        format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })
    }
}

/// Whether the chain's last link, and only that, matches nothing.
fn is_absence(stop: &Stop, locator: &Locator) -> bool {
    matches!(stop, Stop::NotYet(failure) if failure.kind == FailureKind::Missing(locator.0.len().saturating_sub(1)))
}
