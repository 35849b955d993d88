//! The widgets, items and files that might stand for a step's own.

use restring_model::{Action, Class, FailureKind, Link, Locator, Node, Record, Role, Screen, States, Step, Target};

use super::{
    DeadEnd, Lab,
    locate::locate,
    walk::{Draft, Walk, Way},
};
use crate::{
    Author, Basis, Fault, Move, Subject,
    matching::{Grade, Profile, Words, moved_row, vocabulary::DISMISSIVE},
    verdict::{absent_widget, closes_window, file_of, identify, matched_for},
};

/// Each lookalike that is refuted costs a restart.
const MAX_LOOKALIKES: usize = 10;
const MAX_NAMESAKES: usize = 3;
const NO_ITEM: &str = "\u{fffc}";

struct Candidate {
    step: Step,
    grade: Grade,
    score: f32,
    wording: f32,
    is_combo_box: bool,
    evidence: String,
}

impl<L: Lab> Walk<'_, L> {
    /// The steps that might stand for the intent: those of at least `Close` grade, or the `Weak` ones. Best first.
    pub async fn stand_ins(&mut self, draft: &Draft, intent: usize, dead_end: &DeadEnd, grade: Grade) -> Vec<Way> {
        let (case, at) = (self.case, draft.run.moves.len());
        let (own, Some(old)) = (case.step(intent), case.record(intent)) else { return Vec::new() };
        let Target::Widget(locator) = &own.target else {
            let moved = file_of(case, &dead_end.run, at).filter(|_| grade != Grade::Weak);
            let step = moved.map(|path| Step { target: Target::File(path), action: own.action.clone() });
            return step
                .map(|step| Way::of(Move::of(intent, step), "the same step writes it").sure())
                .into_iter()
                .collect();
        };
        if old.target().is_none() {
            return self.absences(intent, locator, dead_end);
        }
        let mut views = vec![draft.screen().clone()];
        views.extend(dead_end.run.record(at).map(|record| record.before.clone()));
        if dead_end.lacks_widget() && !views.iter().any(|view| self.has_namesake_on(intent, view)) {
            views.extend(self.menu_views(draft, intent, grade).await);
        }
        // Only opening a combo box tells its items, and choosing one that it lacks does no more than that.
        let on_screen = self.candidates_on(intent, draft.screen());
        let boxes =
            on_screen.iter().filter(|found| matches!(found.step.action, Action::SelectItem(_)) && found.is_combo_box);
        let mut lacking: Vec<Step> = Vec::new();
        for Candidate { step, .. } in
            boxes.filter(|found| grade == Grade::Weak || found.grade != Grade::Weak).take(MAX_NAMESAKES)
        {
            let probe = Step { action: Action::SelectItem(NO_ITEM.into()), ..step.clone() };
            let trace = self.lab.run(&draft.steps_then(probe)).await;
            let opened = self.kept(trace).and_then(|mut trace| trace.records.pop()).map(|record| record.before);
            let offers = |view: &Screen| self.candidates_on(intent, view).iter().any(|found| found.step == *step);
            lacking.extend(opened.as_ref().filter(|view| !offers(view)).map(|_| step.clone()));
            views.extend(opened);
        }
        let mut found: Vec<Candidate> = views.iter().flat_map(|view| self.candidates_on(intent, view)).collect();
        found.retain(|candidate| {
            (candidate.grade == Grade::Weak) == (grade == Grade::Weak)
                && (candidate.step != *own || dead_end.objection.fault == Fault::Misplaced)
        });
        found.retain(|candidate| !lacking.contains(&candidate.step));
        // Behind a step that was only a guess, only what it brought into view, with some word in common, is worth a try.
        let is_exploring =
            grade == Grade::Weak && draft.detours > 0 && !self.follows_prompt(draft) && !self.was_widened(draft);
        let was_seen = |step: &Step| self.seen_stand_ins.iter().any(|(own, seen)| *own == intent && seen == step);
        found.retain(|candidate| !is_exploring || (candidate.wording > 0.0 && !was_seen(&candidate.step)));
        let proved = case.context.knowledge.answer(&Subject::Step { step: own.clone() }, Author::Proof);
        let is_proved = |step: &Step| proved.is_some_and(|entry| entry.steps_for(own).last() == Some(step));
        found.sort_by(|a, b| {
            (is_proved(&b.step), a.grade).cmp(&(is_proved(&a.step), b.grade)).then(b.score.total_cmp(&a.score))
        });
        let mut ways: Vec<Way> = Vec::new();
        for Candidate { step, grade, evidence, .. } in found {
            let basis =
                proved.filter(|_| is_proved(&step)).map_or(Basis::Own, |entry| Basis::Known(Box::new(entry.clone())));
            let is_sure = grade == Grade::Same;
            if ways.iter().all(|way| way.moves[0].step.as_ref() != Some(&step)) {
                ways.push(Way { is_sure, ..Way::of(Move { basis, ..Move::of(intent, step) }, evidence) });
            }
        }
        if let ([only], Grade::Close) = (&mut ways[..], grade) {
            only.is_sure = true;
        }
        self.seen_stand_ins.extend(ways.iter().filter_map(|way| Some((intent, way.moves[0].step.clone()?))));
        ways.truncate(if grade == Grade::Weak { MAX_LOOKALIKES } else { MAX_NAMESAKES });
        ways
    }

    pub fn has_namesake_on(&self, intent: usize, view: &Screen) -> bool {
        self.candidates_on(intent, view).iter().any(|found| found.grade != Grade::Weak)
    }

    fn candidates_on(&self, intent: usize, view: &Screen) -> Vec<Candidate> {
        let (case, own) = (self.case, self.case.step(intent));
        let (Some(old), Some(locator)) = (case.record(intent), own.locator()) else { return Vec::new() };
        let Some(target) = old.target() else { return Vec::new() };
        let matched = matched_for(case, old, view);
        let (was, own_window) = (Profile::of(target), matched.counterpart(target.window()));
        let mut found = Vec::new();
        for node in
            view.nodes().filter(|node| node.is_showing() && (own.action.only_reads() || node.blocked_by().is_none()))
        {
            let likeness = matched.likeness(target, node);
            let is_exit = closes_window(case, old) && Some(node.window()) == own_window && self.is_exit(old, node);
            let offers_choice = target.class() == Class::RadioButton && node.class() == Class::ComboBox
                || matches!(own.action, Action::SelectItem(_))
                    && matches!(node.class(), Class::RadioButton | Class::Menu);
            if likeness == 0.0 && !is_exit && !offers_choice {
                continue;
            }
            let wording = was.wording(&Profile::of(node));
            for (action, fit) in actions_on(own, target, node, is_exit) {
                let is_related = || Some(node.window()) == own_window || wording > 0.3 || own_window.is_none();
                let mut step = Step::new(Locator::default(), action);
                let Ok(identity) = identify(case, old, &step, node) else { continue };
                let same_class = node.class() == target.class()
                    || wording > 0.0
                    || !matches!(node.class(), Class::Label | Class::Tab);
                if identity.grade != Grade::Weak || (is_related() && same_class && (!offers_choice || fit > 0.0)) {
                    step.target = Target::Widget(locate(node, locator));
                    found.push(Candidate {
                        step,
                        grade: identity.grade,
                        score: likeness + fit,
                        wording,
                        is_combo_box: node.class() == Class::ComboBox,
                        evidence: identity.evidence,
                    });
                }
            }
        }
        found
    }

    /// Whether this is the window itself or its Close button, and the old step did no more than those do.
    fn is_exit(&self, old: &Record, node: Node<'_>) -> bool {
        let only_closes = |node: Node<'_>| {
            node.is_window() || (node.class() == Class::Button && Words::of(node.caption()).starts_with_any(DISMISSIVE))
        };
        let has_title_bar = !node.is_window() || node.depth() == 0;
        old.target().is_some_and(only_closes) && only_closes(node) && has_title_bar
    }

    /// A check for absence, renamed as its widget or its parent was.
    fn absences(&self, intent: usize, own: &Locator, dead_end: &DeadEnd) -> Vec<Way> {
        let (case, at) = (self.case, dead_end.at());
        let (Some(old), Some(new), Some(last)) = (case.record(intent), dead_end.run.record(at), own.0.last()) else {
            return Vec::new();
        };
        let parent = own.0.len().checked_sub(2).and_then(|position| old.link(position));
        let parent = parent.and_then(|parent| case.matcher.between(&old.before, &new.before).counterpart(parent));
        let chain =
            parent.map_or(Locator::default(), |parent| locate(parent, &Locator(own.0[..own.0.len() - 1].to_vec())));
        let renamed = |(_, heir): (_, Node<'_>)| -> Option<Link> { locate(heir, own).0.pop() };
        let link = absent_widget(case, &dead_end.run, at).and_then(renamed).unwrap_or_else(|| last.clone());
        let step = Step::new(chain.then(link), case.step(intent).action.clone());
        let is_new = step != *case.step(intent) && dead_end.objection.fault != Fault::Stopped(FailureKind::Checkpoint);
        is_new
            .then(|| Way::of(Move::of(intent, step), "it follows the widget that it is about").sure())
            .into_iter()
            .collect()
    }
}

/// How the step's action is done to this widget, with how well each way fits.
fn actions_on(own: &Step, old: Node<'_>, new: Node<'_>, is_exit: bool) -> Vec<(Action, f32)> {
    let press = if matches!(new.class(), Class::Button | Class::CheckBox) { Action::Click } else { Action::Select };
    let is_pressable =
        matches!(new.class(), Class::Button | Class::CheckBox | Class::Menu | Class::RadioButton | Class::Tab);
    let is_submenu = new.role == Role::Menu && old.role != Role::Menu;
    let items = |wanted: &str| -> Vec<(Action, f32)> {
        let is_item = |node: &Node<'_>| node.role.is_item() || (node.class() == Class::Menu && node.role != Role::Menu);
        let texts = |item: Node<'_>| item.index()..=item.index() + item.descendants().count();
        let names =
            new.descendants().filter(is_item).flat_map(texts).map(|at| new.screen().node(at).widget().caption());
        let mut names: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
        names.dedup();
        // A combo box that is shut may show its current item alone.
        let is_shut = new.class() == Class::ComboBox && names.iter().all(|name| new.value.as_deref() == Some(name));
        let ranked = |name: &&str| (Action::SelectItem((*name).into()), Words::of(name).similarity(&Words::of(wanted)));
        match names.is_empty() || names.contains(&wanted.trim()) || is_shut {
            true => vec![(Action::SelectItem(wanted.into()), 1.0)],
            false => names.iter().map(ranked).collect(),
        }
    };
    let action = match &own.action {
        _ if is_exit && new.is_window() => Action::Close,
        _ if is_exit => Action::Click,
        Action::SelectItem(item) if matches!(new.class(), Class::ComboBox | Class::Table) => return items(item),
        Action::SelectItem(item) => return vec![(press, Words::of(item).similarity(&Words::of(new.caption())))],
        Action::Click | Action::Select if new.class() == Class::ComboBox && old.class() == Class::RadioButton => {
            return items(old.caption());
        }
        Action::SelectRow(row) if new.class() == Class::Table => {
            Action::SelectRow(moved_row(old, *row, new).unwrap_or(*row))
        }
        action if new.class() == old.class() && !is_submenu || action.only_reads() => action.clone(),
        Action::Click | Action::Select if is_pressable && !is_submenu => press,
        Action::Set(state) if old.class() == Class::CheckBox && is_pressable && !is_submenu => {
            let tells_state = matches!(new.role, Role::CheckMenuItem | Role::ToggleButton);
            let is_on = if tells_state { new.is(States::CHECKED) } else { old.is(States::CHECKED) };
            if is_on == state.eq_ignore_ascii_case("ON") {
                return Vec::new();
            }
            press
        }
        Action::Set(text) if new.class() == Class::ComboBox && old.class() == Class::Field => {
            Action::SelectItem(text.clone())
        }
        Action::Set(_) | Action::Type(_) | Action::Key(_) if !is_pressable && new.class() != Class::Label => {
            own.action.clone()
        }
        _ => return Vec::new(),
    };
    vec![(action, 0.0)]
}
