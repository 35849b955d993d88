//! Writes the locator that a careful tester would: plain names where they suffice, and no volatile text.

use crate::{Attribute, Class, Link, Locator, Node, Pattern, Role, Term};

/// A locator that finds this showing widget and nothing else on its screen.
pub fn describe(node: Node<'_>) -> Locator {
    let screen = node.screen();
    let root = match node.top() {
        top if top.class() == Class::Dialog => screen.windows().find(|w| w.role == Role::Frame).unwrap_or(top),
        top => top,
    };
    Locator(vec![Link::to(root, Class::Window, None)]).down_to(root, node)
}

impl Node<'_> {
    /// Whether a chain to anything below it must name it: a window, or a menu that hides its items until it is opened.
    pub fn must_be_named(self) -> bool {
        let is_a_list_only = |parent: Node<'_>| {
            parent.class() == Class::ComboBox || (parent.class() == Class::Menu && parent.caption() == self.caption())
        };
        // The menu of a pop-over may bear its button's name, but only the button opens it.
        let holder = self.ancestors().find(|above| above.class().is_control());
        let is_popover = holder.is_some_and(|holder| holder.class() == Class::Button);
        let has_opener = self.class() == Class::Menu
            && !self.name.is_empty()
            && !is_popover
            && !self.parent().is_some_and(is_a_list_only);
        self.is_window() || has_opener
    }
}

impl Locator {
    /// Extends this chain, which ends at `from`, to a widget or another window.
    pub fn down_to<'a>(mut self, mut from: Node<'a>, node: Node<'a>) -> Locator {
        let below_from = std::iter::once(node).chain(node.ancestors()).take_while(|&above| above != from);
        let mut stops: Vec<Node<'_>> = below_from.filter(|&stop| stop == node || stop.must_be_named()).collect();
        while let Some(stop) = stops.pop() {
            let class = if stop.is_window() { Class::Dialog } else { stop.class() };
            let direct = Link::to(stop, class, Some(from));
            match direct.index().and_then(|_| narrowing_container(from, stop, class)) {
                Some((container, link)) => self.0.extend([container, link]),
                None => self.0.push(direct),
            }
            from = stop;
        }
        self
    }
}

/// A named container inside which the widget is the only one of its name.
fn narrowing_container(from: Node<'_>, node: Node<'_>, class: Class) -> Option<(Link, Link)> {
    let inside = node.ancestors().take_while(|&above| above != from && !above.is_window());
    // A tab that shares its caption with the title is a document's, and lasts only as long as that is open.
    let lasts = |above: &Node<'_>| above.class() != Class::Tab || !node.window().caption().contains(above.caption());
    let mut named =
        inside.filter(|above| !above.caption().is_empty() && above.caption() != node.caption()).filter(lasts);
    named.find_map(|container| {
        let (outer, inner) =
            (Link::to(container, container.class(), Some(from)), Link::to(node, class, Some(container)));
        let alone = inner.index().is_none() || (node.caption().is_empty() && inner.index() == Some(0));
        (outer.index().is_none() && alone).then_some((outer, inner))
    })
}

impl Link {
    /// The plainest link of this class that finds only `node` below `parent`.
    pub fn to(node: Node<'_>, class: Class, parent: Option<Node<'_>>) -> Link {
        let found = |terms: Vec<Term>| {
            let link = Link { class, terms };
            let nodes = link.matches(node.screen(), parent);
            nodes.iter().position(|&other| other == node).map(|position| (link, position, nodes.len()))
        };
        // A combo box's name is often its value, which its label outlasts.
        let order = match class {
            Class::ComboBox => [Attribute::Label, Attribute::Name, Attribute::Description, Attribute::Id],
            _ => [Attribute::Name, Attribute::Label, Attribute::Description, Attribute::Id],
        };
        let captions = order.into_iter().filter(|attribute| !attribute.of(&node).is_empty());
        let terms = captions.flat_map(|attribute| terms_for(attribute, attribute.of(&node)));
        let options: Vec<_> = terms.filter_map(|term| found(vec![term])).collect();
        if let Some((link, ..)) = options.iter().find(|(_, _, count)| *count == 1) {
            return link.clone();
        }
        let described = options.into_iter().find(|(link, ..)| matches!(link.terms[0], Term::Matches(..)));
        let (mut link, position, _) =
            described.or_else(|| found(Vec::new())).unwrap_or((Link { class, terms: Vec::new() }, 0, 0));
        link.terms.push(Term::Index(position));
        link
    }
}

/// The ways to name one attribute's text, best first.
fn terms_for(attribute: Attribute, text: &str) -> Vec<Term> {
    let described = |pattern: &str| Pattern::new(pattern).ok().map(|pattern| Term::Matches(attribute, pattern));
    // Some toolkits make an id of the whole way down to the widget, which no change of layout leaves alone.
    if let Some((_, own)) = text.rsplit_once('.').filter(|_| attribute == Attribute::Id) {
        return described(&format!(r".*\.{}", Pattern::escape(own))).into_iter().collect();
    }
    let lasting = lasting_pattern(text).and_then(|pattern| described(&pattern));
    let writable = attribute != Attribute::Id && !text.contains(":=") && !text.contains(char::is_control);
    let plain = writable.then(|| Term::Plain(text.into()));
    lasting.into_iter().chain(plain).chain(described(&Pattern::escape(text))).collect()
}

/// A pattern without the text's markup, serial numbers and folders, if it holds any.
fn lasting_pattern(text: &str) -> Option<String> {
    if text.starts_with('<') && text.contains("</") {
        let words = text.split('<').filter_map(|piece| piece.split_once('>')).map(|(_, words)| words.trim());
        return words
            .into_iter()
            .find(|words| !words.is_empty())
            .map(|words| format!(".*{}.*", Pattern::escape(words)));
    }
    let serial = text.split(|c: char| !c.is_ascii_digit()).find(|digits| digits.len() > 5);
    if let Some((head, tail)) = serial.and_then(|serial| text.split_once(serial)).filter(|(head, _)| !head.is_empty()) {
        return Some(format!(r"{}\d+{}", Pattern::escape(head), Pattern::escape(tail)));
    }
    let path = text.split_whitespace().find(|word| word.trim_start_matches(['*', '(', '[', '~']).starts_with('/'))?;
    let (folder, _) = path.rsplit_once('/').filter(|(folder, _)| !folder.is_empty())?;
    let (head, tail) = text.split_once(folder)?;
    Some(format!("{}.*{}", Pattern::escape(head), Pattern::escape(&tail[1..])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sketch;

    const EDITOR: &str = "frame /tmp/x1/a.txt - Editor
           menu File
             menu Recent
               menu-item a.txt
           panel Margins
             spin-button
           text
           push-button Go
           push-button Go
           push-button a:=b
         alert <b>Save changes?</b><i>More</i>
           push-button OK";

    #[test]
    fn every_widget_is_found_by_its_description() {
        let screen = sketch::screen(EDITOR);
        for node in screen.nodes() {
            assert_eq!(describe(node).find(&screen), Some(node), "{}", describe(node));
        }
    }

    #[test]
    fn a_pop_over_is_not_named_and_a_chain_goes_on_from_any_container() {
        let screen = sketch::screen("frame App\n push-button More\n  menu More\n   menu-item Help");
        assert_eq!(describe(screen.node(3)).to_string(), r#"Window("App").Menu("Help")"#);
        assert_eq!(Locator::default().down_to(screen.node(1), screen.node(3)).to_string(), r#"Menu("Help")"#);
    }

    #[test]
    fn a_serial_number_is_left_out_of_a_title() {
        let screen = sketch::screen("frame Job (no. 20481234)");
        assert_eq!(describe(screen.node(0)).to_string(), r#"Window("name:=Job \(no\. \d+\)")"#);
    }

    #[test]
    fn names_are_plain_and_lasting() {
        let screen = sketch::screen(EDITOR);
        let window = r#"Window("name:=.*a\.txt - Editor")"#;
        let expected = [
            (3, r#".Menu("File").Menu("Recent").Menu("a.txt")"#),
            (5, r#".Panel("Margins").Field("index:=0")"#),
            (8, r#".Button("name:=Go", "index:=1")"#),
            (9, r#".Button("name:=a:=b")"#),
            (11, r#".Dialog("name:=.*Save changes\?.*").Button("OK")"#),
        ];
        for (index, rest) in expected {
            assert_eq!(describe(screen.node(index)).to_string(), format!("{window}{rest}"));
        }
    }
}
