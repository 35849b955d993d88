//! What a user would call each thing that dogtail does to a widget.

use restring_model::{Action, Class, Failure, FailureKind, Node, Role, SECRET_MASK, States};

use super::events::{Act, Gesture};

/// dogtail's own names for keys, in lower case.
const KEY_NAMES: [(&str, &str); 14] = [
    ("enter", "Return"),
    ("\n", "Return"),
    ("\t", "Tab"),
    (" ", "space"),
    ("esc", "Escape"),
    ("del", "Delete"),
    ("ins", "Insert"),
    ("pageup", "Page_Up"),
    ("pagedown", "Page_Down"),
    ("control", "ctrl"),
    ("primary", "ctrl"),
    ("win", "super"),
    ("meta", "super"),
    ("+", "plus"),
];

/// None for what changes nothing by itself: pointing, and giving the focus.
pub fn action(act: &Act, node: Node<'_>) -> Option<Action> {
    let text = || if node.role == Role::PasswordText { SECRET_MASK.into() } else { act.argument.clone() };
    let is_chosen = matches!(node.class(), Class::Menu | Class::Tab | Class::RadioButton);
    Some(match act.kind {
        Gesture::Click if act.argument == "3" => Action::RightClick,
        Gesture::Point if node.role == Role::Menu => Action::Click,
        Gesture::Point | Gesture::Focus => return None,
        Gesture::Click | Gesture::Activate | Gesture::Select if is_chosen && node.role != Role::Menu => Action::Select,
        Gesture::Click | Gesture::Activate | Gesture::Select => Action::Click,
        Gesture::DoubleClick => Action::DoubleClick,
        Gesture::Type => Action::Type(text()),
        Gesture::Set => Action::Set(text()),
        Gesture::Choose => Action::SelectItem(act.argument.clone()),
        Gesture::Press if node.role == Role::PasswordText && act.argument.chars().count() == 1 => Action::Type(text()),
        Gesture::Press => Action::Key(key(&act.argument)),
        Gesture::Combo => {
            let mut keys: Vec<String> =
                act.argument.split(['<', '>']).filter(|name| !name.is_empty()).map(key).collect();
            let last = keys.pop();
            let modifiers = keys.iter().map(|modifier| key(modifier.trim_end_matches("_L")).to_lowercase());
            // dogtail presses the key that bears a letter, whatever the letter's case.
            let last = last.map(|last| if last.len() == 1 { last.to_lowercase() } else { last });
            Action::Key(modifiers.chain(last).collect::<Vec<_>>().join("+"))
        }
    })
}

fn key(name: &str) -> String {
    KEY_NAMES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map_or(name, |(_, keysym)| keysym).into()
}

/// Why a user could not do this. dogtail would go ahead, and the script go on as though it had worked.
pub fn obstacle(act: &Act, node: Node<'_>, is_showing: bool, link: usize) -> Option<Failure> {
    let needs_pointer = matches!(act.kind, Gesture::Click | Gesture::DoubleClick);
    let (kind, reason) = match () {
        _ if needs_pointer && !is_showing => (FailureKind::Missing(link), "is not showing".into()),
        _ if !needs_pointer && act.kind != Gesture::Activate => return None,
        _ if node.class().is_control() && !node.is(States::ENABLED) => {
            (FailureKind::Disabled(link), "is disabled".into())
        }
        _ => (FailureKind::Blocked, format!("is behind the dialog {:?}", node.blocked_by()?.caption())),
    };
    Some(Failure { kind, message: format!("{} {:?} {reason}", node.class(), node.caption()) })
}
