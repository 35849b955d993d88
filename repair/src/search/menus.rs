//! Looks into menus without choosing anything from them.

use std::collections::HashSet;

use restring_model::{Action, Class, Link, Node, Property, Role, Screen, States, Step, Term, WidgetId};

use super::{
    Lab,
    locate::locate,
    walk::{Draft, Walk},
};
use crate::{
    matching::{Grade, Profile},
    verdict::{lived_before, matched_for},
};

const MAX_PEEKS: usize = 24;

impl<L: Lab> Walk<'_, L> {
    /// The screen with this menu open.
    async fn peek(&mut self, draft: &Draft, menu: Node<'_>, intent: usize) -> Option<Screen> {
        let chain = locate(menu, self.case.step(intent).locator()?);
        let first_item = chain.then(Link { class: Class::Menu, terms: vec![Term::Index(0)] });
        let trace = self.lab.run(&draft.steps_then(Step::new(first_item, Action::Read(Property::Exists)))).await;
        self.kept(trace)?.records.pop().filter(|record| record.failure.is_none()).map(|record| record.before)
    }

    /// A screen that shows this item of a survey, which its closed menus hide.
    pub async fn open_to(&mut self, draft: &Draft, item: Node<'_>, intent: usize) -> Option<Screen> {
        let menus: Vec<WidgetId> =
            item.ancestors().filter(|above| above.must_be_named() && !above.is_window()).map(|menu| menu.id).collect();
        let mut view = draft.screen().clone();
        for menu in menus.into_iter().rev() {
            view = self.peek(draft, view.get(menu)?, intent).await?;
        }
        Some(view)
    }

    /// The open menus that may hold the intent's widget, likeliest first, up to the first that plainly does.
    pub async fn menu_views(&mut self, draft: &Draft, intent: usize, grade: Grade) -> Vec<Screen> {
        let case = self.case;
        let Some((old, target)) = case.record(intent).and_then(|old| Some((old, old.target()?))) else {
            return Vec::new();
        };
        let may_be_item = matches!(
            target.class(),
            Class::Menu | Class::Button | Class::CheckBox | Class::RadioButton | Class::ComboBox
        );
        if !may_be_item
            || !draft.screen().nodes().any(|node| node.class() == Class::Menu && node.blocked_by().is_none())
        {
            return Vec::new();
        }
        let survey = self.survey(draft).await;
        let (was, in_survey) = (Profile::of(target), matched_for(case, old, draft.screen()));
        let promise = |menu: Node<'_>, view: &Screen| -> Option<f32> {
            let items =
                survey.get(menu.id).into_iter().flat_map(Node::descendants).filter(|item| item.class() == Class::Menu);
            let items: Vec<Node<'_>> = items.filter(|item| !item.caption().is_empty()).collect();
            if items.is_empty() && menu.role != Role::Menu && !menu.is(States::HAS_POPUP) {
                return None;
            }
            let on_old_way = matched_for(case, old, view).origin(menu).is_some_and(|origin| origin.contains(target));
            let worth = |item: &Node<'_>| match was.wording(&Profile::of(*item)) {
                wording if wording > 0.45 => wording,
                _ if grade == Grade::Weak
                    && target.class() == Class::Menu
                    && !lived_before(case, &in_survey, target, *item) =>
                {
                    0.2
                }
                _ => 0.0,
            };
            // A menu that is built when it opens may hold anything.
            let inside = items.iter().map(worth).reduce(f32::max).unwrap_or(0.25);
            Some(inside + 0.5 * f32::from(on_old_way)).filter(|&promise| promise > 0.0)
        };
        let (mut views, mut seen) = (vec![draft.screen().clone()], HashSet::new());
        let mut frontier: Vec<(f32, usize, usize)> = Vec::new();
        while views.len() <= MAX_PEEKS {
            let (latest, view) = (views.len() - 1, &views[views.len() - 1]);
            let menus =
                view.nodes().filter(|node| node.must_be_named() && !node.is_window() && node.is(States::ENABLED));
            let menus = menus.filter(|menu| menu.blocked_by().is_none() && seen.insert(menu.id));
            frontier.extend(menus.filter_map(|menu| Some((promise(menu, view)?, latest, menu.index()))));
            frontier.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.2.cmp(&a.2)));
            let Some((_, view, index)) = frontier.pop() else { break };
            if let Some(opened) = self.peek(draft, views[view].node(index), intent).await {
                let is_found = self.has_namesake_on(intent, &opened);
                views.push(opened);
                if is_found {
                    break;
                }
            }
        }
        views.split_off(1)
    }
}
