//! A dialog that only tells or asks something, and how a script may answer one that it did not expect.

use restring_model::{Class, Node, Role};

use crate::matching::{
    Words,
    vocabulary::{AFFIRMATIVE, DISMISSIVE, NEGATIVE, tells_good_news, tells_of_trouble},
};

#[derive(Clone, Copy)]
pub struct Prompt<'a>(Node<'a>);

impl<'a> Prompt<'a> {
    /// A "do not show this again" box does not make it a form.
    pub fn of(window: Node<'a>) -> Option<Prompt<'a>> {
        let count = |class| window.descendants().filter(|node| node.class() == class).count();
        let has_form = [Class::Field, Class::Table, Class::Tab, Class::ComboBox, Class::Menu, Class::RadioButton];
        let is_prompt = window.is_window() && window.index() > 0 && window.role != Role::Window;
        (is_prompt && has_form.into_iter().all(|class| count(class) == 0) && count(Class::CheckBox) < 2)
            .then_some(Prompt(window))
    }

    /// Its title and message.
    pub fn text(self) -> String {
        let is_message = |node: &Node<'_>| {
            matches!(node.role, Role::Label | Role::Static) && !node.ancestors().any(|above| above.class().is_control())
        };
        let mut parts: Vec<&str> = vec![self.0.widget().caption()];
        parts.extend(self.0.descendants().filter(is_message).map(|label| label.widget().caption()));
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        parts.join(": ")
    }

    pub fn is_error(self) -> bool {
        let shows_error_icon =
            |node: Node<'_>| node.role == Role::Icon && (node.icon.contains("error") || node.name == "Error");
        tells_of_trouble(&self.text()) || self.0.descendants().any(shows_error_icon)
    }

    pub fn buttons(self) -> impl Iterator<Item = Node<'a>> {
        let of_title_bar = |button: &Node<'_>| ["minimize", "maximize"].contains(&Words::of(button.caption()).key());
        self.0.descendants().filter(move |node| node.class() == Class::Button && !of_title_bar(node))
    }

    /// Whether pressing this goes on with what `cause` asked for, or only puts a harmless notice away.
    pub fn may_press(self, button: Node<'_>, cause: Option<Node<'_>>) -> bool {
        let caption = Words::of(button.caption());
        let text = self.text();
        let is_question = self.buttons().any(|other| Words::of(other.caption()).starts_with_any(NEGATIVE));
        let puts_away = [DISMISSIVE, &["ok"]].concat().contains(&caption.key());
        let repeats_cause = cause.is_some_and(|cause| Words::of(cause.caption()).similarity(&caption) > 0.4);
        match cause {
            _ if self.is_error() => false,
            Some(_) if is_question => AFFIRMATIVE.contains(&caption.key()) || repeats_cause,
            Some(_) => puts_away && tells_good_news(&text),
            None => puts_away && !is_question && (tells_good_news(&text) || self.0.role != Role::Alert),
        }
    }
}

#[cfg(test)]
mod tests {
    use restring_model::sketch;

    use super::*;

    fn allowed(dialog: &str, cause: Option<usize>) -> Vec<String> {
        let screen = sketch::screen(&format!("frame App\n push-button Delete Order\n{dialog}"));
        let prompt = Prompt::of(screen.node(2)).unwrap();
        let buttons = prompt.buttons().filter(|&button| prompt.may_press(button, cause.map(|at| screen.node(at))));
        buttons.map(|button| button.name.clone()).collect()
    }

    #[test]
    fn a_confirmation_is_answered_with_the_intent() {
        let dialog = "alert Question\n label This cannot be undone.\n push-button Cancel\n push-button Keep\n push-button Delete";
        assert_eq!(allowed(dialog, Some(1)), ["Delete"]);
    }

    #[test]
    fn errors_and_doubtful_notices_are_never_dismissed() {
        for message in ["Could not write the order", "The disk is full", "Order saved, but not sent"] {
            assert!(
                allowed(&format!("alert Shop\n label {message}\n push-button OK"), Some(1)).is_empty(),
                "{message}"
            );
        }
    }

    #[test]
    fn a_tip_is_put_away_and_a_question_at_start_is_not_answered() {
        assert_eq!(allowed("dialog Tip of the Day\n check-box Show tips\n push-button Close", None), ["Close"]);
        assert!(allowed("dialog Statistics\n label Send them?\n push-button No\n push-button OK", None).is_empty());
    }
}
