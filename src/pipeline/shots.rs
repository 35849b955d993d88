//! Screenshots, named after what they show, so that scripts and nights share them.

use std::sync::Arc;

use restring_driver::Camera;
use restring_model::{Class, Record, Screen, Shot, digest};

use crate::store::OutFolder;

/// A baseline's pictures of actions ignore the data on screen, or a suite would keep one for every step.
pub fn baseline_name(record: &Record) -> String {
    format!("baseline/shots/{}.png", key(&record.before, record.step.action.only_reads()))
}

fn name_of(screen: &Screen) -> String {
    format!("shots/{}.png", key(screen, true))
}

fn key(screen: &Screen, with_data: bool) -> String {
    let is_data = |node: &restring_model::Node<'_>| node.role.is_item() || node.class() == Class::Label;
    let shown = screen.nodes().filter(|node| with_data || !is_data(node));
    let value = |node: restring_model::Node<'_>| node.value.clone().filter(|_| with_data);
    digest(shown.map(|node| format!("{:?}{}{:?}", node.role, node.name, value(node))).collect::<String>().as_bytes())
        [..16]
        .into()
}

/// Takes each screen once, under the name that `name` gives it.
pub fn camera_by(out: &Arc<OutFolder>, name: impl Fn(&Screen) -> String + Send + Sync + 'static) -> Camera {
    let out = out.clone();
    Arc::new(move |screen| out.staged(&name(screen)).ok().filter(|path| !path.exists()))
}

/// Takes only these screens.
pub fn camera_for(out: &Arc<OutFolder>, records: &[&Record]) -> Camera {
    let wanted: Vec<String> = records.iter().map(|record| key(&record.before, false)).collect();
    let camera = camera_by(out, name_of);
    Arc::new(move |screen| wanted.contains(&key(screen, false)).then(|| camera(screen)).flatten())
}

/// The picture of a step in the build under test, if one was taken.
pub fn taken(out: &OutFolder, record: &Record) -> Option<Shot> {
    shot(out, name_of(&record.before), record)
}

/// The picture of a step in its baseline, if one was staged.
pub fn of_baseline(out: &OutFolder, record: &Record) -> Option<Shot> {
    shot(out, baseline_name(record), record)
}

fn shot(out: &OutFolder, path: String, record: &Record) -> Option<Shot> {
    let outline = record.bounds.or_else(|| record.target()?.bounds);
    out.staging().join(&path).exists().then_some(Shot { path, outline })
}
