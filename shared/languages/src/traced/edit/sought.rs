//! What a script must search for to find each widget of a new step.

use restring_model::{Attribute, Class, Link, Node, Pattern, Role, Step, Term};

use super::Editor;

/// One link's widget, as dogtail sees it.
#[derive(Clone, Debug)]
pub(super) struct Sought {
    pub class: Class,
    pub role: Option<Role>,
    pub name: String,
    pub label: String,
    pub description: String,
    /// The pattern to use for the name, where the whole name would not last.
    pub pattern: Option<Pattern>,
    /// Its position among the widgets of its role and name, if the first of them is not it.
    pub index: Option<usize>,
}

impl Sought {
    fn seen(link: &Link, node: Node<'_>, parent: Option<Node<'_>>) -> Sought {
        let caption = [&node.name, &node.label, &node.description].into_iter().position(|text| !text.is_empty());
        let is_alike = |other: &Node<'_>| {
            let texts = |node: &Node<'_>| caption.map(|at| [&node.name, &node.label, &node.description][at].clone());
            other.role == node.role && texts(other) == texts(&node)
        };
        let rivals = parent.into_iter().flat_map(Node::descendants).filter(is_alike);
        let position = rivals.take_while(|&other| other != node).count();
        Sought {
            role: Some(node.role),
            name: node.name.clone(),
            label: node.label.clone(),
            description: node.description.clone(),
            index: Some(position).filter(|&position| (position > 0 || caption.is_none()) && !node.is_window()),
            ..Sought::told(link)
        }
    }

    fn told(link: &Link) -> Sought {
        let (mut name, mut pattern) = (String::new(), None);
        for term in &link.terms {
            match term {
                Term::Plain(plain) => name = plain.clone(),
                Term::Matches(Attribute::Name, matches) => pattern = Some(matches.clone()),
                _ => {}
            }
        }
        Sought {
            class: link.class,
            role: None,
            name,
            label: String::new(),
            description: String::new(),
            pattern,
            index: link.index(),
        }
    }

    pub fn caption(&self) -> Option<&str> {
        [&self.name, &self.label, &self.description].into_iter().find(|text| !text.is_empty()).map(String::as_str)
    }

    /// Whether what a link says of the widget's texts is true of it.
    pub fn answers(&self, link: &Link) -> bool {
        let tidy = restring_model::tidy;
        link.terms.iter().all(|term| match term {
            Term::Plain(name) => {
                [&self.name, &self.label, &self.description].iter().any(|text| tidy(text) == tidy(name))
            }
            Term::Matches(Attribute::Name, pattern) => pattern.matches_name(tidy(&self.name)),
            Term::Matches(Attribute::Label, pattern) => pattern.matches_name(tidy(&self.label)),
            Term::Matches(Attribute::Description, pattern) => pattern.matches_name(tidy(&self.description)),
            _ => true,
        })
    }
}

impl Editor<'_> {
    pub(super) fn sought(&self, step: &Step) -> Vec<Sought> {
        let links = step.locator().map_or(&[][..], |locator| &locator.0);
        let record = self
            .seen
            .iter()
            .filter(|record| record.step.target == step.target)
            .max_by_key(|record| record.reached.len());
        let node = |position: usize| record?.link(position);
        let sought = |(position, link): (usize, &Link)| match node(position) {
            Some(found) => Sought::seen(link, found, position.checked_sub(1).and_then(node)),
            None => Sought::told(link),
        };
        links.iter().enumerate().map(sought).collect()
    }
}
