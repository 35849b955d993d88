//! What the new build puts between two steps: a prompt, a further page, a field that must be filled.

use restring_model::{Action, Class, Node, Screen, States, Step, graph::sample_value};

use super::{
    Lab,
    locate::locate,
    walk::{Draft, Walk, Way},
};
use crate::{
    Move,
    matching::{
        Words,
        vocabulary::{AFFIRMATIVE, DISMISSIVE, FORWARD},
    },
    prompt::Prompt,
    verdict::{closes_window, title},
};

impl<'a, L: Lab> Walk<'a, L> {
    /// What the baseline showed when it came to this draft's next step.
    fn expected_screen(&self, draft: &Draft) -> Option<&'a Screen> {
        match draft.todo.front() {
            Some(&intent) => self.case.record(intent).map(|old| &old.before),
            None => self.case.baseline.map(|old| old.trace.last_screen()),
        }
    }

    /// The dialog in front, if the baseline had none like it at this point.
    fn unexpected_dialog<'d>(&self, draft: &'d Draft) -> Option<Node<'d>> {
        let front = draft.screen().front().filter(|front| front.index() > 0)?;
        let Some(expected) = self.expected_screen(draft) else {
            return draft.screen().blocking_dialog().filter(|_| !self.is_named_next(draft, front));
        };
        let is_expected = self.case.matcher.between(expected, draft.screen()).origin(front).is_some();
        (!is_expected && !self.is_named_next(draft, front)).then_some(front)
    }

    fn is_named_next(&self, draft: &Draft, window: Node<'_>) -> bool {
        let next = draft.todo.front().and_then(|&intent| self.case.step(intent).locator());
        let reached = |locator: &restring_model::Locator| {
            let windows = locator.0.iter().take_while(|link| link.class.is_window()).cloned().collect();
            restring_model::Locator(windows).find(draft.screen()).is_some_and(|found| found.id == window.id)
        };
        next.is_some_and(reached)
    }

    pub fn unexpected_prompt<'d>(&self, draft: &'d Draft) -> Option<Prompt<'d>> {
        self.unexpected_dialog(draft).and_then(Prompt::of)
    }

    pub fn is_in_prompt(&self, intent: usize) -> bool {
        self.case.record(intent).and_then(|old| old.target()).is_some_and(|node| Prompt::of(node.window()).is_some())
    }

    /// Whether the latest move answered a prompt or left a dialog, and so is not there for the next step's sake.
    pub fn follows_prompt(&self, draft: &Draft) -> bool {
        let last = draft.run.trace.records.last();
        last.is_some_and(|record| record.target().is_some_and(|node| record.after.get(node.window().id).is_none()))
    }

    /// The buttons of an unexpected prompt that a script may press by itself.
    pub fn answers(&self, draft: &Draft) -> Vec<Way> {
        let Some(prompt) = self.unexpected_prompt(draft) else { return Vec::new() };
        let cause = draft.run.cause_of(draft.run.moves.len());
        let evidence = format!("the new build stops with {:?}", prompt.text());
        let allowed = prompt.buttons().filter(|&button| prompt.may_press(button, cause));
        let mut ways: Vec<Way> =
            allowed.map(|button| self.press(button, self.style(draft), evidence.clone())).collect();
        if let [only] = &mut ways[..] {
            only.is_sure = true;
        }
        ways
    }

    /// The intent whose way of naming the main window an inserted step should follow.
    fn style(&self, draft: &Draft) -> Option<usize> {
        let names_window = |&intent: &usize| {
            let title = self.case.step(intent).locator().and_then(|locator| locator.0.first());
            title.is_some_and(|link| link.matches(draft.screen(), None).len() == 1)
        };
        let earlier = draft.run.moves.iter().rev().filter_map(|made| made.intent);
        earlier.chain(draft.todo.iter().copied()).find(names_window).or(draft.todo.front().copied())
    }

    /// The buttons that go on through a dialog, or that finish one which the script has no more use for.
    pub fn exits(&self, draft: &Draft) -> Vec<Way> {
        let Some(front) = draft.screen().front().filter(|front| Prompt::of(*front).is_none()) else {
            return Vec::new();
        };
        // Leaving a dialog that the search has only just opened would lead back to where it was.
        let is_just_opened = draft.detours > 0
            && !self.follows_prompt(draft)
            && draft.run.trace.records.last().is_some_and(|last| last.before.get(front.id).is_none());
        let is_in_the_way = self.unexpected_dialog(draft).is_some() && !is_just_opened;
        let kinds: &[&[&str]] = if is_in_the_way { &[FORWARD, AFFIRMATIVE, &["save"], DISMISSIVE] } else { &[FORWARD] };
        let buttons = |words: &[&str]| -> Vec<Node<'_>> {
            let enabled = front.descendants().filter(|node| node.class() == Class::Button && node.is(States::ENABLED));
            enabled.filter(|button| words.contains(&Words::of(button.caption()).key())).collect()
        };
        let mut exits: Vec<Node<'_>> = kinds.iter().flat_map(|words| buttons(words)).collect();
        exits.extend(Some(front).filter(|_| is_in_the_way && exits.is_empty() && front.depth() == 0));
        let evidence = format!("{} needs this step now", title(front));
        exits
            .into_iter()
            .filter(|_| front.index() > 0)
            .map(|exit| self.press(exit, self.style(draft), evidence.clone()))
            .collect()
    }

    /// The empty fields that the old build did not have, in a window that this intent goes on from.
    fn new_blanks<'d>(&self, draft: &'d Draft, intent: usize) -> Vec<Node<'d>> {
        let Some((old, target)) = self.case.record(intent).and_then(|old| Some((old, old.target()?))) else {
            return Vec::new();
        };
        if target.class() != Class::Button || !(closes_window(self.case, old) || target.window().index() == 0) {
            return Vec::new();
        }
        let matched = self.case.matcher.between(&old.before, draft.screen());
        let is_blank = |node: &Node<'_>| {
            node.class() == Class::Field
                && node.is(States::ENABLED | States::EDITABLE)
                && node.value.as_deref() == Some("")
        };
        let fields = matched.counterpart(target.window()).into_iter().flat_map(Node::descendants).filter(is_blank);
        fields
            .filter(|&field| matched.origin(field).is_none())
            .map(|field| draft.screen().node(field.index()))
            .collect()
    }

    /// Whether a step that ran may yet prove to need a new field filled first.
    pub fn is_doubtful(&self, draft: &Draft, next: &Draft) -> bool {
        let intent = next.run.moves.last().and_then(|made| made.intent);
        intent.is_some_and(|intent| !self.new_blanks(draft, intent).is_empty())
    }

    /// Each new field alone, then all of them.
    pub fn blanks(&self, draft: &Draft, intent: usize) -> Vec<Way> {
        let Some(own) = self.case.step(intent).locator() else { return Vec::new() };
        let fill = |field: Node<'_>| Move::insert(Step::new(locate(field, own), Action::Set(sample_value(field))));
        let moves: Vec<Move> = self.new_blanks(draft, intent).into_iter().map(fill).collect();
        let way = |moves: &[Move]| Way {
            moves: moves.to_vec(),
            evidence: vec!["this field is new, and required".into()],
            ..Way::default()
        };
        moves.chunks(1).take(3).chain((moves.len() > 1).then_some(&moves[..])).map(way).collect()
    }
}
