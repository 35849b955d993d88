//! Turns what a person did, and what came of it, into steps. Pure.

use std::collections::HashSet;

use restring_model::{
    Action, Class, Expected, Locator, Node, Property, Role, SECRET_MASK, Screen, States, Step, Value, WidgetId,
    describe, effects_between,
};

use super::aim;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Click {
    Single,
    Double,
    Right,
}

#[derive(Default)]
pub struct Transcript {
    /// What was typed into a password field stands as [`SECRET_MASK`].
    pub steps: Vec<Step>,
    /// The combo box whose list is open, as it was found before that.
    choosing: Option<(WidgetId, Locator)>,
    /// A field stays secret after a button has revealed its text.
    secret_fields: HashSet<WidgetId>,
    /// The open menu came from the keyboard, so the keys that follow are what picks its item.
    keyboard_menu: bool,
}

impl Transcript {
    /// `hit` is the deepest widget under the pointer, on `before`.
    pub fn click(&mut self, click: Click, before: &Screen, hit: Option<Node<'_>>, after: &Screen) {
        self.note_secret_fields(before);
        self.keyboard_menu = false;
        if self.choosing.is_some() {
            return self.finish_choosing(before, after);
        }
        let control = hit.map(aim::control);
        if aim::open_menu_items(before).next().is_some() && control.is_none_or(|node| node.class() != Class::Menu) {
            self.steps.pop_if(|last| last.action == Action::RightClick);
            return;
        }
        let Some((hit, node)) = hit.zip(control).filter(|(_, node)| !node.is_window()) else {
            let closed = before.windows().filter(|window| after.get(window.id).is_none());
            // A window may ask a question before it closes.
            let asks = after.front().is_some_and(|front| before.get(front.id).is_none());
            let window = closed.last().or(before.front().filter(|_| asks));
            return self.steps.extend(window.map(|window| Step::new(describe(window), Action::Close)));
        };
        if !node.is(States::ENABLED) || node.blocked_by().is_some() {
            return;
        }
        let now = after.get(node.id);
        let action = match (node.class(), click) {
            (Class::Menu, _) if node.descendants().chain(now.into_iter().flat_map(Node::descendants)).any(is_menu) => {
                return;
            }
            (Class::Table, _) if let Some(choice) = row_choice(node, hit, after) => {
                self.push(node, choice);
                match click {
                    Click::Single => return,
                    // On the table itself these would land in its middle, and not on the row.
                    Click::Double => Action::Key("Return".into()),
                    Click::Right => Action::Key("Menu".into()),
                }
            }
            (Class::Menu, _) => Action::Select,
            (_, Click::Right) => Action::RightClick,
            (Class::Field | Class::Slider, _) => return self.note_value(node, after),
            (Class::ComboBox, _) => {
                self.choosing = Some((node.id, describe(node)));
                if now.is_some_and(|now| now.value != node.value) {
                    self.finish_choosing(before, after);
                }
                return;
            }
            (Class::Tab | Class::RadioButton, _) => Action::Select,
            (Class::CheckBox, _) if let Some(now) = now => {
                Action::Set(if now.is(States::CHECKED) { "ON" } else { "OFF" }.into())
            }
            (Class::Button, Click::Double) if now.is_some() => {
                self.push(node, Action::Click);
                Action::Click
            }
            (Class::Button | Class::CheckBox, _) => Action::Click,
            _ if effects_between(before, after).is_empty() => return,
            (_, Click::Double) => Action::DoubleClick,
            _ => Action::Click,
        };
        self.push(node, action);
    }

    /// The field that a key which edits text would go to.
    pub fn field_in_focus<'a>(&self, screen: &'a Screen) -> Option<Node<'a>> {
        let is_taken = self.choosing.is_some() || aim::open_menu_items(screen).next().is_some();
        aim::focused(screen).filter(|node| node.class() == Class::Field && !is_taken)
    }

    /// A run of keys that edit `field`, of which `typed` is the text.
    pub fn edit(&mut self, field: Node<'_>, typed: &str, after: &Screen) {
        self.note_secret_fields(field.screen());
        let now = after.get(field.id).and_then(|now| now.value.clone());
        if self.secret_fields.contains(&field.id) {
            self.set(field, SECRET_MASK);
        } else if field.role != Role::Terminal && now.is_some() {
            self.note_value(field, after);
        } else if !typed.is_empty() {
            // What a terminal does not echo is a password.
            let is_echoed = now.is_some_and(|text| text.contains(typed.trim()));
            self.push(field, Action::Type(if is_echoed { typed } else { SECRET_MASK }.into()));
        }
    }

    /// Any other chord. `is_text` says that it would type a character.
    pub fn key(&mut self, chord: &str, is_text: bool, before: &Screen, after: &Screen) {
        self.note_secret_fields(before);
        let confirms = matches!(chord, "Return" | "KP_Enter" | "space");
        if self.choosing.is_some() {
            if confirms || chord == "Escape" {
                self.finish_choosing(before, after);
            }
            return;
        }
        let menu_is_open = aim::open_menu_items(before).next().is_some();
        if menu_is_open && !self.keyboard_menu {
            let chosen =
                aim::open_menu_items(before).rfind(|item| item.states.intersects(States::SELECTED | States::FOCUSED));
            if let Some(item) = chosen.filter(|_| confirms) {
                self.click(Click::Single, before, Some(item), after);
            } else if chord == "Escape" {
                self.steps.pop_if(|last| last.action == Action::RightClick);
            }
            return;
        }
        let Some(node) = aim::focused(before) else { return };
        // A toolkit that does not say where the focus is may be sending these to a password field.
        let has_secret_field = node.window().descendants().any(|field| self.secret_fields.contains(&field.id));
        if is_text && has_secret_field && !(confirms && node.class().is_control()) {
            return;
        }
        self.keyboard_menu = true;
        let locator = describe(node);
        if let Some(last) = self.steps.last_mut().filter(|last| menu_is_open || last.locator() == Some(&locator))
            && let Action::Key(chords) = &mut last.action
        {
            *chords += &format!(" {chord}");
        } else {
            self.steps.push(Step::new(locator, Action::Key(chord.into())));
        }
    }

    /// A checkpoint on what the widget shows now.
    pub fn check(&mut self, hit: Node<'_>) {
        self.note_secret_fields(hit.screen());
        let node = aim::control(hit);
        let state = |state| Value::Bool(node.is(state));
        let (property, value) = match (node.class(), node.value.clone(), node.rows) {
            _ if self.secret_fields.contains(&node.id) => (Property::Exists, Value::Bool(true)),
            (Class::Field, Some(text), _) => (Property::Text, Value::Text(text)),
            (Class::Label, text, _) => (Property::Text, Value::Text(text.unwrap_or_else(|| node.name.clone()))),
            (Class::ComboBox | Class::Slider, Some(text), _) => (Property::Value, Value::Text(text)),
            (Class::Table, _, Some(rows)) => (Property::Size, Value::Number(rows.into())),
            (Class::Tab, ..) => (Property::Selected, state(States::SELECTED)),
            _ if is_checkable(node.role) => (Property::Checked, state(States::CHECKED)),
            (Class::Button | Class::Menu, ..) => (Property::Enabled, state(States::ENABLED)),
            _ => (Property::Exists, Value::Bool(true)),
        };
        let is_filler = node.class() == Class::Panel && node.caption().is_empty();
        self.push(if is_filler { node.window() } else { node }, Action::Check(property, Expected::Value(value)));
    }

    fn push(&mut self, node: Node<'_>, action: Action) {
        self.steps.push(Step::new(describe(node), action));
    }

    fn note_secret_fields(&mut self, screen: &Screen) {
        self.secret_fields.extend(screen.nodes().filter(|node| node.role == Role::PasswordText).map(|node| node.id));
    }

    fn note_value(&mut self, node: Node<'_>, after: &Screen) {
        let now = after.get(node.id).and_then(|now| now.value.clone());
        if let Some(value) =
            now.filter(|now| Some(now) != node.value.as_ref() && !self.secret_fields.contains(&node.id))
        {
            self.set(node, &value);
        }
    }

    /// Setting a field makes the edits and caret moves just before it needless.
    fn set(&mut self, field: Node<'_>, value: &str) {
        let moves_caret = |chord: &str| {
            let key = chord.rsplit('+').next().unwrap_or(chord);
            chord == "ctrl+a" || matches!(key, "Left" | "Right" | "Home" | "End")
        };
        let step = Step::new(describe(field), Action::Set(value.into()));
        let is_needless = |last: &mut Step| match &last.action {
            _ if last.target != step.target => false,
            Action::Key(chords) => chords.split(' ').all(moves_caret),
            action => matches!(action, Action::Set(_)),
        };
        while self.steps.pop_if(is_needless).is_some() {}
        self.steps.push(step);
    }

    fn finish_choosing(&mut self, before: &Screen, after: &Screen) {
        let Some((id, locator)) = self.choosing.take() else { return };
        let value = after.get(id).or(before.get(id)).and_then(|combo_box| combo_box.value.clone());
        self.steps.extend(value.map(|item| Step::new(locator, Action::SelectItem(item))));
    }
}

fn is_menu(node: Node<'_>) -> bool {
    node.class() == Class::Menu
}

fn is_checkable(role: Role) -> bool {
    use Role::*;
    matches!(role, CheckBox | Switch | RadioButton | ToggleButton | CheckMenuItem | RadioMenuItem)
}

/// What a click on `hit` did to its row: by the row's text where no other row shows it, else by its number.
fn row_choice(table: Node<'_>, hit: Node<'_>, after: &Screen) -> Option<Action> {
    let items: Vec<Node<'_>> = table.children().filter(|child| child.role.is_item()).collect();
    let position = items.iter().position(|item| item.contains(hit))?;
    let item = items[position];
    let text =
        [hit, item].into_iter().chain(item.descendants()).map(|node| node.widget().caption()).find(|t| !t.is_empty());
    let is_shown_by = |other: &&Node<'_>| other.descendants().chain([**other]).any(|node| Some(node.caption()) == text);
    let Some(text) = text.filter(|_| items.iter().filter(is_shown_by).count() == 1) else {
        let columns = (items.len() / table.rows.unwrap_or(1).max(1) as usize).max(1);
        return Some(Action::SelectRow((position / columns) as u32 + 1));
    };
    Some(match (item.is(States::EXPANDED), after.get(item.id).map(|now| now.is(States::EXPANDED))) {
        (false, Some(true)) => Action::Expand(text.into()),
        (true, Some(false)) => Action::Collapse(text.into()),
        _ => Action::SelectItem(text.into()),
    })
}
