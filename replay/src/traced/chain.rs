//! From the look-ups that led to a widget, to a locator that Restring's own driver can follow.

use std::{collections::HashMap, sync::Arc};

use restring_languages::{Call, Frame, LinkSource};
use restring_model::{Class, Link, Locator, Node, Role, Screen, States, Widget, WidgetId};

use super::query::{Query, unnamed};

/// One look-up of the run.
#[derive(Debug)]
pub struct Found {
    pub query: Query,
    pub frames: Vec<Frame>,
    pub widget: Option<WidgetId>,
    /// The look-up that found the node which this one searched below.
    pub above: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub link: Link,
    pub widget: Option<WidgetId>,
    /// The look-up, and which of its strings names the widget.
    pub look_up: Option<(usize, Option<usize>)>,
    /// The other look-ups that found it on the way to this step's menu item.
    pub echoes: Vec<(usize, Option<usize>)>,
    pub opener: Option<Vec<Frame>>,
}

#[derive(Clone, Debug, Default)]
pub struct Chain(pub Vec<Stop>);

impl Chain {
    /// The windows and menus on the way to a widget, and each container that one of these look-ups found.
    pub fn to(node: Node<'_>, look_ups: &[Found], used: impl IntoIterator<Item = usize>) -> Chain {
        let lineage = used.into_iter().flat_map(|last| std::iter::successors(Some(last), |&at| look_ups[at].above));
        let mut by_widget: HashMap<WidgetId, usize> = HashMap::new();
        for (widget, at) in lineage.filter_map(|at| Some((look_ups[at].widget?, at))) {
            by_widget.entry(widget).or_insert(at);
        }
        // A nameless panel has only its position among all panels, which no two builds agree on.
        let is_named = |above: &Node<'_>| above.class() != Class::Panel || !above.caption().is_empty();
        let is_stop = |above: &Node<'_>| {
            above.depth() == 0 || above.class() == Class::Menu || by_widget.contains_key(&above.id) && is_named(above)
        };
        let mut stops: Vec<Node<'_>> = std::iter::once(node).chain(node.ancestors().filter(is_stop)).collect();
        let main = node.screen().windows().find(|window| window.role == Role::Frame);
        stops.extend(main.filter(|_| node.top().class() == Class::Dialog));
        let mut parent = None;
        let stops = stops.into_iter().rev().map(|stop| {
            let class = match parent {
                None => Class::Window,
                Some(_) if stop.is_window() => Class::Dialog,
                Some(_) => stop.class(),
            };
            let found = by_widget.get(&stop.id).map(|&at| (at, look_ups[at].query.link_to(stop, class, parent)));
            let (link, look_up) = found
                .map_or_else(|| (unnamed(stop, class, parent), None), |(at, (link, name))| (link, Some((at, name))));
            parent = Some(stop);
            Stop { link, widget: Some(stop.id), look_up, echoes: Vec::new(), opener: None }
        });
        Chain(stops.collect())
    }

    pub fn locator(&self) -> Locator {
        Locator(self.0.iter().map(|stop| stop.link.clone()).collect())
    }

    /// The widgets of its links, as far as they are on a screen.
    pub fn reached(&self, screen: &Screen) -> Vec<WidgetId> {
        self.0.iter().map_while(|stop| stop.widget.filter(|&id| screen.get(id).is_some())).collect()
    }

    pub fn sources<'a>(&'a self, look_ups: &'a [Found]) -> Vec<LinkSource<'a>> {
        let call = |&(at, name): &(usize, Option<usize>)| Call {
            frames: &look_ups[at].frames,
            strings: look_ups[at].query.strings(name),
        };
        let source = |stop: &'a Stop| LinkSource {
            look_ups: stop.look_up.iter().chain(&stop.echoes).map(call).collect(),
            opener: stop.opener.as_deref(),
        };
        self.0.iter().map(source).collect()
    }
}

/// The screen as it would be with the menus open that hide a widget, since dogtail reaches into closed ones.
pub fn revealed(survey: &Screen, hidden: WidgetId) -> Option<Screen> {
    let target = survey.get(hidden)?;
    let opens = |node: Node<'_>| {
        node.parent().is_some_and(|menu| menu.contains(target) && menu != target && node.class() == Class::Menu)
    };
    let shown = survey.nodes().filter(|&node| node.is_showing() || node.contains(target) || opens(node));
    let widget = |node: Node<'_>| Widget { states: node.states | States::SHOWING, bounds: None, ..(*node).clone() };
    Some(shown.map(|node| (node.depth(), Arc::new(widget(node)))).collect())
}
