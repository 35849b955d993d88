//! What a look-up asked for, as a link.

use restring_languages::role_named;
use restring_model::{Attribute, Class, Link, Node, Pattern, Role, Term, tidy};

use super::events::Held;

#[derive(Debug, Default)]
pub struct Query {
    /// The strings that may name the widget, likeliest first.
    names: Vec<Held>,
    role: Option<(String, Role)>,
}

impl Query {
    pub fn new(strings: Vec<Held>) -> Query {
        let is_role =
            |held: &Held| held.key.contains("role") || (!held.key.contains("name") && role_named(&held.text).is_some());
        let (roles, mut names): (Vec<Held>, Vec<Held>) = strings.into_iter().partition(is_role);
        names.sort_by_key(|held| {
            (!["name", "label", "desc"].iter().any(|key| held.key.contains(key)), !held.is_pattern)
        });
        let role = roles
            .into_iter()
            .find_map(|held| role_named(held.text.trim_matches(['.', '*'])).map(|role| (held.text, role)));
        Query { names, role }
    }

    pub fn role(&self) -> Option<Role> {
        self.role.as_ref().map(|&(_, role)| role)
    }

    pub fn name(&self) -> Option<&str> {
        self.names.first().map(|held| held.text.as_str())
    }

    /// The strings whose literals belong to a link: the one that names its widget, then its role.
    pub fn strings(&self, name: Option<usize>) -> Vec<&str> {
        let name = name.and_then(|at| self.names.get(at)).map(|held| held.text.as_str());
        name.into_iter().chain(self.role.as_ref().map(|(text, _)| text.as_str())).collect()
    }

    /// The link that finds this widget as the look-up did, and the position of the string that names it.
    pub fn link_to(&self, node: Node<'_>, class: Class, parent: Option<Node<'_>>) -> (Link, Option<usize>) {
        let terms = self
            .names
            .iter()
            .enumerate()
            .flat_map(|(at, held)| terms(held).into_iter().map(move |(rank, term)| (rank, at, term)));
        let mut terms: Vec<_> = terms.collect();
        terms.sort_by_key(|&(rank, ..)| rank);
        let named = terms
            .into_iter()
            .find_map(|(_, at, term)| Some((singled_out(Link { class, terms: vec![term] }, node, parent)?, Some(at))));
        named.unwrap_or_else(|| (unnamed(node, class, parent), None))
    }

    /// The link for a widget that was not found.
    pub fn link_to_missing(&self, class: Class) -> Link {
        let likeliest = self.names.first().and_then(|held| terms(held).into_iter().next());
        Link { class, terms: vec![likeliest.map_or(Term::Index(0), |(_, term)| term)] }
    }
}

/// The ways in which a string may have matched, each ranked by how exact it is.
///
/// A regular expression is written in a group, which is how an edit knows to write one back.
fn terms(held: &Held) -> Vec<(usize, Term)> {
    let (text, escaped) = (tidy(&held.text), Pattern::escape(tidy(&held.text)));
    let attributes = [Attribute::Name, Attribute::Label, Attribute::Description, Attribute::Id];
    let patterns = [(1, escaped.clone()), (2, format!("(?:{})", held.text)), (3, format!(".*{escaped}.*"))];
    let patterns = if held.is_pattern {
        vec![(1, format!("(?:{}).*", held.text)), (2, format!("(?:{text}).*"))]
    } else {
        patterns.into()
    };
    let compiled = patterns.into_iter().filter_map(|(rank, source)| Some((rank, Pattern::new(&source).ok()?)));
    let described = compiled
        .flat_map(|(rank, pattern)| attributes.map(|attribute| (rank, Term::Matches(attribute, pattern.clone()))));
    (!held.is_pattern).then(|| (0, Term::Plain(text.into()))).into_iter().chain(described).collect()
}

/// The link with an index if it needs one. None if it does not match the widget.
fn singled_out(mut link: Link, node: Node<'_>, parent: Option<Node<'_>>) -> Option<Link> {
    let matches = link.matches(node.screen(), parent);
    let position = matches.iter().position(|&other| other == node)?;
    link.terms.extend((matches.len() > 1 || link.terms.is_empty()).then_some(Term::Index(position)));
    Some(link)
}

/// A link for a widget that the script does not name. A title that it never reads must not matter to it.
pub fn unnamed(node: Node<'_>, class: Class, parent: Option<Node<'_>>) -> Link {
    let by_position =
        (class != Class::Menu).then(|| singled_out(Link { class, terms: Vec::new() }, node, parent)).flatten();
    by_position.unwrap_or_else(|| Link::to(node, class, parent))
}
