//! `report.html`: one file, which needs no server and no network.

use std::path::Path;

use askama::Template;
use restring_model::RunResult;

use crate::{digest, words};

/// What a report is made from.
pub struct Page<'a> {
    pub result: &'a RunResult,
    /// Where the paths of screenshots start.
    pub out: &'a Path,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    result: &'a RunResult,
}

pub fn html(page: &Page) -> String {
    Report { result: page.result }.render().expect("writing to memory succeeds")
}
