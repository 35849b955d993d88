//! How a script names a widget, and how that name is found on a screen.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Class, Node, Pattern, Screen, States, Widget, tidy};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Attribute {
    Name,
    Label,
    Description,
    Id,
}

impl Attribute {
    /// The order in which a plain name is tried.
    pub const CAPTIONS: [Attribute; 3] = [Attribute::Name, Attribute::Label, Attribute::Description];

    pub fn of(self, widget: &Widget) -> &str {
        tidy(match self {
            Attribute::Name => &widget.name,
            Attribute::Label => &widget.label,
            Attribute::Description => &widget.description,
            Attribute::Id => &widget.accessible_id,
        })
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Attribute::Name => "name",
            Attribute::Label => "label",
            Attribute::Description => "description",
            Attribute::Id => "id",
        }
    }
}

/// One argument of a link.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Term {
    /// The name; failing that the label; failing that the description.
    Plain(String),
    Matches(Attribute, Pattern),
    Index(usize),
}

/// One object of a chain, such as `Button("Save")`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Link {
    pub class: Class,
    pub terms: Vec<Term>,
}

impl Link {
    pub fn named(class: Class, name: &str) -> Link {
        Link { class, terms: vec![Term::Plain(name.into())] }
    }

    pub fn index(&self) -> Option<usize> {
        self.terms.iter().find_map(|term| if let Term::Index(index) = term { Some(*index) } else { None })
    }

    /// The showing widgets that this link matches below `parent`, or among the windows if there is none.
    pub fn matches<'a>(&self, screen: &'a Screen, parent: Option<Node<'a>>) -> Vec<Node<'a>> {
        let below = parent.into_iter().flat_map(Node::descendants).filter(|node| node.is(States::SHOWING));
        let mut nodes: Vec<Node<'a>> = if self.class.is_window() {
            let others = screen.windows().filter(|window| Some(*window) != parent);
            others.chain(below.filter(|node| node.role.is_dialog() && node.is_showing())).collect()
        } else {
            below.filter(|node| node.role.class() == self.class && node.is_showing()).collect()
        };
        for term in &self.terms {
            match term {
                Term::Plain(name) => {
                    let answers = |by: Attribute, node: &Node<'_>| by.of(node) == tidy(name);
                    let tier = Attribute::CAPTIONS.into_iter().find(|&by| nodes.iter().any(|node| answers(by, node)));
                    nodes.retain(|node| tier.is_some_and(|by| answers(by, node)));
                }
                Term::Matches(attribute, pattern) => nodes.retain(|node| pattern.matches_name(attribute.of(node))),
                Term::Index(_) => {}
            }
        }
        match self.index() {
            Some(index) => nodes.get(index).copied().into_iter().collect(),
            None => nodes,
        }
    }

    /// For a link that matches nothing, the caption that its author may have meant.
    pub fn near_miss<'a>(&self, screen: &'a Screen, parent: Option<Node<'a>>) -> Option<&'a str> {
        const LEAST_LIKENESS: f64 = 0.5;
        let kin = Link { class: self.class, terms: Vec::new() }.matches(screen, parent);
        let wanted = self.terms.first().filter(|term| !matches!(term, Term::Index(_)))?.to_string().to_lowercase();
        let likeness = |caption: &str| strsim::sorensen_dice(&wanted, &caption.to_lowercase());
        let captions = kin.iter().map(|node| node.widget().caption()).filter(|caption| !caption.is_empty());
        let nearest = captions.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
        ((self.class.is_window() && kin.len() == 1) || likeness(nearest) >= LEAST_LIKENESS).then_some(nearest)
    }
}

/// Why a locator found no widget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Miss {
    /// The position in the chain of the link that failed.
    pub link: usize,
    /// None, or several.
    pub matches: usize,
}

/// A chain of objects, each looked for at any depth below the one before it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Locator(pub Vec<Link>);

impl Locator {
    /// The widget of each link, in order.
    pub fn resolve<'a>(&self, screen: &'a Screen) -> Result<Vec<Node<'a>>, Miss> {
        let mut reached: Vec<Node<'a>> = Vec::with_capacity(self.0.len());
        for (position, link) in self.0.iter().enumerate() {
            match link.matches(screen, reached.last().copied())[..] {
                [node] => reached.push(node),
                ref nodes => return Err(Miss { link: position, matches: nodes.len() }),
            }
        }
        Ok(reached)
    }

    /// The widget of the last link.
    pub fn find<'a>(&self, screen: &'a Screen) -> Option<Node<'a>> {
        self.resolve(screen).ok()?.pop()
    }

    /// This chain, with one more link.
    pub fn then(&self, link: Link) -> Locator {
        Locator(self.0.iter().cloned().chain([link]).collect())
    }
}

/// A string as the script language writes it.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Term::Plain(name) => f.write_str(name),
            Term::Matches(attribute, pattern) => write!(f, "{}:={}", attribute.keyword(), pattern.as_str()),
            Term::Index(index) => write!(f, "index:={index}"),
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms: Vec<String> = self.terms.iter().map(|term| quoted(&term.to_string())).collect();
        write!(f, "{}({})", self.class, terms.join(", "))
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Link::to_string).collect::<Vec<_>>().join("."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sketch;

    fn shop() -> Screen {
        sketch::screen(
            "frame Shop
               push-button Save
               push-button | description=Save
               entry | label=Name:
               entry | label=Town
               push-button Ghost | hidden
               dialog Inner
             dialog Note
               push-button OK",
        )
    }

    fn in_shop(link: Link) -> Locator {
        Locator(vec![Link::named(Class::Window, "Shop"), link])
    }

    #[test]
    fn a_name_outranks_a_description() {
        assert_eq!(in_shop(Link::named(Class::Button, "Save")).find(&shop()).unwrap().index(), 1);
    }

    #[test]
    fn a_label_is_found_without_its_colon() {
        assert_eq!(in_shop(Link::named(Class::Field, "Name")).find(&shop()).unwrap().index(), 3);
    }

    #[test]
    fn several_matches_and_hidden_widgets_are_misses() {
        let any_field = in_shop(Link { class: Class::Field, terms: vec![] });
        assert_eq!(any_field.resolve(&shop()).unwrap_err(), Miss { link: 1, matches: 2 });
        let ghost = in_shop(Link::named(Class::Button, "Ghost"));
        assert_eq!(ghost.resolve(&shop()).unwrap_err(), Miss { link: 1, matches: 0 });
    }

    #[test]
    fn a_near_miss_is_alike_or_the_only_window() {
        let screen = shop();
        let near = |class, name, parent| Link::named(class, name).near_miss(&screen, Some(screen.node(parent)));
        assert_eq!(near(Class::Button, "save…", 0), Some("Save"));
        assert_eq!(near(Class::Button, "Print", 0), None);
        assert_eq!(near(Class::Dialog, "Anything", 7), Some("Shop"));
    }

    #[test]
    fn a_dialog_is_another_window_or_drawn_inside() {
        for name in ["Inner", "Note"] {
            assert!(in_shop(Link::named(Class::Dialog, name)).find(&shop()).is_some());
        }
        assert!(in_shop(Link::named(Class::Dialog, "Shop")).find(&shop()).is_none());
    }
}
