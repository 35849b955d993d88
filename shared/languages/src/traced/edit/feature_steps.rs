//! Spells a step in a feature, with the sentences of qecore's common steps.

use restring_model::{Action, Class, Span, Step};

use super::{
    Editor,
    python_steps::{closing_key, combo},
    sought::Sought,
};
use crate::{gherkin, traced::roles::name_of};

impl Editor<'_> {
    pub(super) fn feature_lines(&self, step: &Step, beside: &Span) -> Option<Vec<String>> {
        let (sought, neighbour) = (self.sought(step), self.text(beside));
        let keyword = if neighbour.starts_with('*') { "*" } else { "And" };
        // qecore names the application at a sentence's end, where it is not the default one.
        let application = neighbour.rsplit_once("\" in \"").map_or(String::new(), |(_, name)| format!(" in \"{name}"));
        let click_on = |button: &str, name: &str, role: &str| {
            format!("{button} click \"{}\" \"{role}\"{application}", gherkin::name(name.trim()))
        };
        let click = |button: &str, widget: &Sought| {
            let role = widget.role.and_then(name_of).filter(|_| widget.index.is_none() && !widget.name.is_empty())?;
            Some(click_on(button, &widget.name, role))
        };
        let (target, above) = sought.split_last()?;
        let menus = above.iter().filter(|widget| widget.class == Class::Menu);
        let mut sentences: Vec<String> = menus.map(|menu| click("Left", menu)).collect::<Option<_>>()?;
        match (&step.action, target.class) {
            (Action::Click | Action::Select, _) | (Action::Set(_), Class::CheckBox | Class::Button) => {
                sentences.push(click("Left", target)?)
            }
            (Action::RightClick, _) => sentences.push(click("Right", target)?),
            (Action::SelectItem(item), Class::ComboBox) => {
                sentences.extend([click("Left", target)?, click_on("Left", item, "menu item")])
            }
            (Action::SelectItem(item), _) => sentences.push(click_on("Left", item, "table cell")),
            (Action::Key(chords), class) if class.is_window() => {
                sentences.extend(chords.split_whitespace().map(|chord| {
                    if chord.contains('+') {
                        format!("Key combo: \"{}\"", combo(chord))
                    } else {
                        format!("Press key: \"{chord}\"")
                    }
                }))
            }
            (Action::Close, class) => sentences.push(format!("Key combo: \"{}\"", closing_key(class))),
            (Action::Type(text), _) if gherkin::is_plain(text) => sentences.push(format!("Type text: \"{text}\"")),
            _ => return None,
        }
        Some(sentences.into_iter().map(|sentence| format!("{keyword} {sentence}")).collect())
    }
}
