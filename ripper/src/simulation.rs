//! A small application without a desktop: a club's register, with gates, prompts, a context menu and a crash.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use restring_model::{Action, Failure, FailureKind, FileChange, Record, Screen, Step, sketch};

use crate::subject::{Result, Running, Subject};

/// The time that each step takes, on the paused clock of a test.
pub const STEP: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Club {
    /// Adds the menu item Tools > Audit, whose dialog has one field.
    pub has_audit: bool,
    /// Tools > Burn hangs it, where it would otherwise crash it.
    pub hangs: bool,
    pub starts: AtomicUsize,
}

#[derive(Default)]
pub struct Register {
    has_audit: bool,
    hangs: bool,
    notes: String,
    selected: bool,
    name: String,
    mail: String,
    second_page: bool,
    armed: bool,
    dialogs: Vec<&'static str>,
    ended: bool,
    screen: Screen,
}

impl Subject for Club {
    type Copy = Register;

    async fn start(&self) -> Result<Register> {
        self.starts.fetch_add(1, Ordering::Relaxed);
        tokio::time::sleep(STEP * 5).await;
        let register = Register { has_audit: self.has_audit, hangs: self.hangs, ..Register::default() };
        Ok(Register { screen: register.draw(None, false), ..register })
    }
}

impl Register {
    /// The screen with one menu open. A survey has the others' items too.
    fn draw(&self, open: Option<&str>, survey: bool) -> Screen {
        let unless = |condition: bool| if condition { "" } else { " | disabled" };
        let when = |condition: bool, text: &'static str| if condition { text } else { "" };
        let save = format!("menu-item Save{}", unless(!self.notes.is_empty()));
        let languages = (1..=30).map(|number| format!("radio-menu-item Language {number}"));
        let items = |names: &[&str]| names.iter().map(|name| format!("menu-item {name}")).collect::<Vec<_>>();
        let tools = ["Sort", "Sum", "Tidy", "Burn", "Audit"];
        let menus = [
            ("File", [items(&["Options...", "Quit"]), vec![save]].concat()),
            ("Tools", items(&tools[..4 + usize::from(self.has_audit)])),
            ("Language", languages.collect()),
        ];
        let mut lines = vec![format!("frame {}Club", when(!self.notes.is_empty(), "*")), " menu-bar".into()];
        for (menu, items) in menus {
            lines.push(format!("  menu {menu}"));
            let items = items.iter().filter(|_| survey || open == Some(menu));
            lines.extend(items.map(|item| format!("   {item}{}", when(open != Some(menu), " | hidden"))));
        }
        lines.push(format!(" text Notes | editable | multi_line | value={}", self.notes));
        lines.push(format!(" table Members | rows=1\n  table-cell Ada{}", when(self.selected, " | selected")));
        lines.push(format!(
            " push-button Enrol\n push-button Expel{}\n push-button Merge | disabled",
            unless(self.selected)
        ));
        lines.extend(self.dialogs.iter().map(|&dialog| match dialog {
            "Member" => format!(
                "dialog Member | modal\n entry Name | editable | value={}\n entry Contact | editable | value={}\n \
                 push-button Finish{}\n push-button Cancel",
                self.name,
                self.mail,
                unless(!self.name.is_empty() && self.mail.contains('@'))
            ),
            "Options" if self.second_page => format!(
                "dialog Options | modal\n page-tab-list\n  page-tab Look\n  page-tab Risks | selected\n   \
                 check-box Matches{}\n   push-button Limits",
                when(self.armed, " | checked")
            ),
            "Options" => "dialog Options | modal\n page-tab-list\n  page-tab Look | selected\n   check-box Bold\n  page-tab Risks".into(),
            "Limits" | "Audit" => format!("dialog {dialog} | modal\n spin-button {dialog} level | editable | value=0"),
            "Context" => "window\n menu\n  menu-item Promote".into(),
            question => format!("alert {question} | modal\n push-button Yes\n push-button No"),
        }));
        if self.ended { Screen::default() } else { sketch::screen(&lines.join("\n")) }
    }

    fn react(&mut self, name: &str, action: &Action) -> Option<FailureKind> {
        match (name, action) {
            ("Members", Action::RightClick) => self.dialogs.push("Context"),
            ("Members", _) => self.selected = true,
            ("Notes", Action::Type(text)) => self.notes += text,
            ("Name", Action::Set(text)) => self.name.clone_from(text),
            ("Contact", Action::Set(text)) => self.mail.clone_from(text),
            ("Matches", Action::Set(state)) => self.armed = state == "ON",
            ("Look" | "Risks", Action::Select) => self.second_page = name == "Risks",
            ("Burn", _) => return Some(if self.hangs { FailureKind::Hung } else { FailureKind::Crashed }),
            ("Save", _) => self.notes.clear(),
            ("Enrol", _) => {
                (self.name, self.mail) = Default::default();
                self.dialogs.push("Member");
            }
            ("Options...", _) => self.dialogs.push("Options"),
            ("Limits", Action::Click) => self.dialogs.push("Limits"),
            ("Audit", Action::Select) => self.dialogs.push("Audit"),
            ("Expel", _) => self.dialogs.push("Expel?"),
            ("Quit", _) | ("Club" | "*Club", Action::Close) if self.notes.is_empty() => self.ended = true,
            ("Quit", _) | ("*Club", Action::Close) => self.dialogs.push("Discard?"),
            ("Yes", _) => (self.ended, self.selected) = (self.dialogs.pop() == Some("Discard?"), false),
            ("No" | "Cancel" | "Finish" | "Promote", _) | (_, Action::Close) => drop(self.dialogs.pop()),
            (_, Action::Key(key)) if key == "Escape" => drop(self.dialogs.pop()),
            _ => {}
        }
        None
    }
}

impl Running for Register {
    fn screen(&self) -> &Screen {
        &self.screen
    }

    async fn perform(&mut self, step: &Step, _patient: bool) -> Result<Record> {
        tokio::time::sleep(STEP).await;
        let locator = step.locator().expect("a step on a widget");
        let mut screens =
            [None, Some("File"), Some("Tools"), Some("Language")].map(|menu| self.draw(menu, false)).into_iter();
        let before = screens.find(|screen| locator.find(screen).is_some()).unwrap_or_else(|| self.screen.clone());
        let kind = match locator.find(&before) {
            None => Some(FailureKind::Missing(0)),
            Some(node) if node.blocked_by().is_some() => Some(FailureKind::Blocked),
            Some(node) if !node.is(restring_model::States::ENABLED) => Some(FailureKind::Disabled(0)),
            Some(node) => self.react(node.caption(), &step.action),
        };
        self.ended |= kind == Some(FailureKind::Crashed);
        self.screen = self.draw(None, false);
        Ok(Record {
            step: step.clone(),
            place: None,
            reached: locator.resolve(&before).unwrap_or_default().iter().map(|node| node.id).collect(),
            before,
            bounds: None,
            after: self.screen.clone(),
            files: Vec::new(),
            read: None,
            waited_ms: 0,
            took_ms: 0,
            failure: kind.map(|kind| Failure { message: format!("{kind:?}"), kind }),
        })
    }

    async fn observe(&mut self, _quiet: Duration) -> Result<(Screen, Vec<FileChange>)> {
        Ok((self.screen.clone(), Vec::new()))
    }

    async fn survey(&mut self) -> Result<Screen> {
        Ok(self.draw(None, true))
    }
}
