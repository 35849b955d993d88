//! Writes the locator of a new widget, keeping as much of the script's own chain as still holds.

use restring_model::{Attribute, Class, Link, Locator, Node, Pattern, Term, describe};

pub fn locate(node: Node<'_>, own: &Locator) -> Locator {
    let fresh = describe(node);
    following(node, own, &fresh).filter(|locator| locator.find(node.screen()) == Some(node)).unwrap_or(fresh)
}

fn following(node: Node<'_>, own: &Locator, fresh: &Locator) -> Option<Locator> {
    let screen = node.screen();
    let only = |link: &Link, parent: Option<Node<'_>>| match link
        .matches(screen, parent.map(|p| screen.node(p.index())))[..]
    {
        [found] => Some(found),
        _ => None,
    };
    let root = only(fresh.0.first()?, None)?;
    let titles =
        [own.0.first().cloned(), own.0.first().and_then(|link| same_program(link, root)), fresh.0.first().cloned()];
    let mut titles = titles.into_iter().flatten().filter_map(|link| Some((only(&link, None)?, link)));
    let (mut at, title) = titles.find(|(window, _)| *window == root || *window == node.top())?;
    let mut chain = Locator(vec![title]);
    let Some((last, middle)) = own.0[1..].split_last().filter(|_| at != node) else {
        return Some(chain.down_to(at, node));
    };
    let by_position = last.index().is_some();
    for link in middle {
        let narrows = by_position && link.class != Class::Menu && !link.class.is_window();
        let renamed = || {
            node.ancestors()
                .take_while(|&above| above != at)
                .find(|above| above.class() == link.class && !above.caption().is_empty())
        };
        let kept = only(link, Some(at)).filter(|found| found.contains(node) && *found != node);
        let Some(stop) = kept.or_else(|| renamed().filter(|_| narrows)) else { continue };
        chain = extended(chain, at, stop, link);
        at = stop;
    }
    Some(extended(chain, at, node, last))
}

/// Goes from `from` down to `node`, ending with the script's own link, or one in its style, where that finds it.
fn extended<'a>(chain: Locator, from: Node<'a>, node: Node<'a>, own: &Link) -> Locator {
    let plain = chain.clone().down_to(from, node);
    let above = node.ancestors().take_while(|&above| above != from).find(|above| above.must_be_named());
    let chain = above.map_or(chain.clone(), |above| chain.down_to(from, above));
    let parent = Some(above.unwrap_or(from));
    let class = if node.is_window() { Class::Dialog } else { node.class() };
    let terms: Vec<Term> = own.terms.iter().filter(|term| !matches!(term, Term::Index(_))).cloned().collect();
    let mut link = Link { class, terms };
    let peers = link.matches(node.screen(), parent);
    match peers.iter().position(|&peer| peer == node) {
        Some(position) if own.index().is_some() && own.class == class => link.terms.push(Term::Index(position)),
        Some(_) if peers.len() == 1 && !link.terms.is_empty() => {}
        _ => return plain,
    }
    chain.then(link)
}

/// For a script that leaves the document out of a title, the same for the new title.
fn same_program(own: &Link, window: Node<'_>) -> Option<Link> {
    let [Term::Matches(Attribute::Name, pattern)] = &own.terms[..] else { return None };
    let separator = [" - ", " — ", " – "].into_iter().find(|separator| window.name.contains(separator))?;
    let program = window.name.rsplit(separator).next().filter(|_| pattern.as_str().starts_with(".*"))?;
    let pattern = Pattern::new(&format!(".*{separator}{}", Pattern::escape(program))).ok()?;
    Some(Link { class: own.class, terms: vec![Term::Matches(Attribute::Name, pattern)] })
}

#[cfg(test)]
mod tests {
    use restring_model::sketch;

    use super::*;

    fn relocated(old: &str, new: &str) -> String {
        let (old, new) = (sketch::screen(old), sketch::screen(new));
        locate(new.nodes().last().unwrap(), &describe(old.nodes().last().unwrap())).to_string()
    }

    #[test]
    fn a_new_submenu_joins_the_chain() {
        let locator =
            relocated("frame App\n menu File\n  menu-item a", "frame App\n menu File\n  menu New\n   menu-item a");
        assert_eq!(locator, r#"Window("App").Menu("File").Menu("New").Menu("a")"#);
    }

    #[test]
    fn a_renamed_group_still_narrows() {
        let locator = relocated("frame App\n text\n panel Keys\n  text", "frame App\n text\n panel Smart Keys\n  text");
        assert_eq!(locator, r#"Window("App").Panel("Smart Keys").Field("index:=0")"#);
    }
}
