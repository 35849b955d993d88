//! From the frames of a running Python to the statements and literals of a step.

use std::{cmp::Reverse, path::PathBuf};

use restring_model::{Origin, Place, Span};
use serde::Deserialize;

use super::{Suite, role_named};
use crate::{
    Script, SourceFile, gherkin,
    python::{Literal, strings_in},
};

/// Where one function is, or one step of a feature.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Frame {
    /// One of [`Suite::paths`]; any other frame is passed over.
    pub file: PathBuf,
    #[serde(default)]
    pub function: String,
    pub line: u32,
    /// The line and the column, in bytes, at which the running expression ends.
    pub end: Option<(u32, usize)>,
    /// The line of the row of examples that is running.
    pub row: Option<u32>,
}

/// A look-up or an action, with the strings that it was given.
#[derive(Clone, Debug, Default)]
pub struct Call<'a> {
    /// Outermost first.
    pub frames: &'a [Frame],
    pub strings: Vec<&'a str>,
}

/// What the script did for one link of a step.
#[derive(Clone, Debug, Default)]
pub struct LinkSource<'a> {
    /// The one that the step used comes first.
    pub look_ups: Vec<Call<'a>>,
    /// The click that opened this menu or combo box.
    pub opener: Option<&'a [Frame]>,
}

/// One frame in the text.
struct Site {
    statement: Span,
    call: Span,
    /// Each literal that may be an argument, with its value.
    literals: Vec<(Span, String)>,
}

/// The origins of a link are its look-up, its literals, and the statement that opens it if it has one to itself.
/// `argument` is the call that was given the action's text, which for a list's item is a look-up.
pub(crate) fn place(
    script: &Script,
    suite: &Suite,
    action: &[Frame],
    argument: &Call<'_>,
    links: &[LinkSource<'_>],
) -> Option<Place> {
    let sites =
        |frames: &[Frame]| frames.iter().filter_map(|frame| site(script.files(), suite, frame)).collect::<Vec<_>>();
    let mut callers: Vec<Span> = sites(action).into_iter().map(|site| site.statement).collect();
    let mut origins: Vec<Origin> = Vec::new();
    let calls = links.iter().enumerate().map(|(at, link)| (Some(at), &link.look_ups[..], link.opener));
    for (link, calls, opener) in calls.chain([(None, std::slice::from_ref(argument), None)]) {
        let mut sources = calls.iter().map(|call| source(&sites(call.frames), &call.strings, &origins));
        let Some(mut spans) = sources.next() else { continue };
        for literal in sources.flat_map(|other| other.into_iter().skip(1)) {
            spans.extend((!spans.contains(&literal)).then_some(literal));
        }
        let opener = sites(opener.unwrap_or_default()).into_iter().map(|site| site.statement).collect::<Vec<_>>();
        let own = home(script.files(), suite, opener.iter(), spans.first()).filter(|&own| !callers.contains(own));
        spans.extend(own.cloned());
        origins.extend(spans.into_iter().map(|span| Origin { link, span }));
    }
    let exempt = callers.iter().any(|statement| script.exempts(statement));
    Some(Place { statement: callers.pop()?, origins, exempt, callers })
}

/// The value of the literal that gave a step's action its text.
pub(crate) fn argument(files: &[SourceFile], suite: &Suite, place: &Place) -> Option<String> {
    let span = &place.origins.iter().filter(|origin| origin.link.is_none()).nth(1)?.span;
    let position = files.iter().position(|file| file.name == span.file)?;
    let written = files[position].text.get(span.start..span.end)?;
    match suite.codes[position] {
        Some(_) => Literal::parse(written).map(|literal| literal.value()),
        None => Some(gherkin::value(&files[position], span.start..span.end)),
    }
}

/// Of the statements that are running, the one at the level where the script names the widget, in this call.
pub(super) fn home<'a>(
    files: &[SourceFile],
    suite: &Suite,
    statements: impl DoubleEndedIterator<Item = &'a Span> + Clone,
    call: Option<&Span>,
) -> Option<&'a Span> {
    let scope =
        |span: &Span| (span.file.clone(), suite.code(files, span).map(|code| code.scope(span.start..span.end).id()));
    let level = call.and_then(|call| statements.clone().rfind(|statement| scope(statement) == scope(call)));
    level.or(statements.clone().next_back())
}

/// The call that gave a look-up its first string, then the literals of all its strings there.
fn source(sites: &[Site], strings: &[&str], taken: &[Origin]) -> Vec<Span> {
    let in_site = |site: &Site, fits: &dyn Fn(&str) -> bool| {
        let fitting = site.literals.iter().filter(|(_, value)| !value.trim().is_empty() && fits(value));
        let is_taken = |span: &Span| taken.iter().any(|origin| origin.span == *span);
        fitting.min_by_key(|(span, value)| (Reverse(value.len()), is_taken(span))).map(|(span, _)| span.clone())
    };
    let named = strings.split_first().and_then(|(&name, roles)| {
        // A wrapper may have escaped the name, put it into a pattern, or cut it out of a path.
        let (unescaped, is_role) = (name.replace('\\', ""), role_named(name).is_some());
        let is_piece = |value: &str| {
            let is_inside = name.contains(value) || unescaped.contains(value);
            is_inside
                && value.contains(char::is_alphanumeric)
                && !value.starts_with('\\')
                && role_named(value).is_none()
        };
        let tests: [&dyn Fn(&str) -> bool; 3] = [&|value| value == name, &|value| value.contains(name), &is_piece];
        let mut tests = tests.into_iter().take(if is_role { 1 } else { 3 });
        let (site, literal) =
            tests.find_map(|fits| sites.iter().rev().find_map(|site| Some((site, in_site(site, fits)?))))?;
        let roles = roles.iter().filter_map(|&role| in_site(site, &|value| value == role));
        Some([site.call.clone(), literal].into_iter().chain(roles).collect())
    });
    named.unwrap_or_else(|| sites.last().map(|site| site.call.clone()).into_iter().collect())
}

fn site(files: &[SourceFile], suite: &Suite, frame: &Frame) -> Option<Site> {
    let position = suite.paths.iter().position(|path| *path == frame.file)?;
    let file = &files[position];
    let line = gherkin::line(file, frame.line)?;
    let Some(code) = &suite.codes[position] else {
        let strings = gherkin::strings(file, frame.line, frame.row).into_iter();
        let literals = strings.map(|range| (file.span(range.clone()), gherkin::value(file, range))).collect();
        return Some(Site { statement: file.span(line.clone()), call: file.span(line), literals });
    };
    let end = frame.end.and_then(|(line, column)| Some(file.whole_line(line)?.start + column));
    let running = end.and_then(|end| {
        let ending = code.around(end.checked_sub(1)?..end).take_while(|node| node.end_byte() == end);
        ending.into_iter().find(|node| matches!(node.kind(), "call" | "attribute"))
    });
    let statement = code.statements(running.map_or(line.start..line.start + 1, |node| node.byte_range())).next()?;
    let running = running.unwrap_or(statement);
    let assigned = running
        .parent()
        .filter(|parent| parent.child_by_field_name("left") == Some(running) && parent.kind() == "assignment");
    let given =
        running.child_by_field_name("arguments").or(assigned.and_then(|parent| parent.child_by_field_name("right")));
    let strings = strings_in((position, file, code), given.unwrap_or(running), &suite.units(files));
    let literals = strings.into_iter().filter_map(|(at, string)| {
        Some((files[at].span(string.byte_range()), Literal::parse(&files[at].text[string.byte_range()])?.value()))
    });
    Some(Site {
        statement: file.span(statement.byte_range()),
        call: file.span(running.byte_range()),
        literals: literals.collect(),
    })
}
