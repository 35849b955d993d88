//! Keeps what was typed into password fields out of everything that a session hands out.

use std::sync::Arc;

use restring_model::{Action, Expected, Record, SECRET_MASK, Screen, Value, Widget};

/// A shorter password is masked in its step only: elsewhere its letters are part of ordinary words.
const SHORTEST_SOUGHT: usize = 4;

#[derive(Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    /// Masks an action on a password field, and remembers its text.
    pub fn take_from(&mut self, action: &mut Action) {
        match action {
            Action::Set(text) | Action::Type(text) | Action::Check(_, Expected::Value(Value::Text(text)))
                if !text.is_empty() =>
            {
                self.remember(&std::mem::replace(text, SECRET_MASK.into()));
            }
            Action::Key(chords) if chords.split_whitespace().any(|chord| chord.chars().count() == 1) => {
                *chords = SECRET_MASK.into();
            }
            Action::Check(_, expected @ Expected::Pattern(_)) => {
                *expected = Expected::Value(Value::Text(SECRET_MASK.into()));
            }
            _ => {}
        }
    }

    pub fn remember(&mut self, secret: &str) {
        let secret = secret.trim_end_matches(['\n', '\t']);
        if secret.chars().count() >= SHORTEST_SOUGHT && !self.0.iter().any(|known| known == secret) {
            // Messages quote what they read.
            let quoted = format!("{secret:?}");
            self.0.extend([secret, &quoted[1..quoted.len() - 1]].map(String::from));
            self.0.dedup();
            self.0.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        }
    }

    pub fn mask(&self, text: &mut String) {
        for secret in &self.0 {
            if text.contains(secret) {
                *text = text.replace(secret, SECRET_MASK);
            }
        }
    }

    pub fn mask_screen(&self, screen: &Screen) -> Screen {
        if self.0.is_empty() {
            return screen.clone();
        }
        let masked = |widget: &Arc<Widget>| {
            let mut copy = Widget::clone(widget);
            let texts = [&mut copy.name, &mut copy.label, &mut copy.description];
            texts.into_iter().chain(&mut copy.value).for_each(|text| self.mask(text));
            if copy == **widget { widget.clone() } else { Arc::new(copy) }
        };
        screen.nodes().map(|node| (node.depth(), masked(node.widget()))).collect()
    }

    pub fn mask_record(&self, record: &mut Record) {
        record.before = self.mask_screen(&record.before);
        record.after = self.mask_screen(&record.after);
        record.files.iter_mut().flat_map(|file| &mut file.added_lines).for_each(|line| self.mask(line));
        if let Some(Value::Text(text)) = &mut record.read {
            self.mask(text);
        }
        if let Some(failure) = &mut record.failure {
            self.mask(&mut failure.message);
        }
        if let Action::Set(text) | Action::Type(text) | Action::Check(_, Expected::Value(Value::Text(text))) =
            &mut record.step.action
        {
            self.mask(text);
        }
    }
}

/// Whether a field that was not found is likely to be a password field, by what the script calls it.
pub fn sounds_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    ["passw", "passphrase", "secret"].iter().any(|stem| name.contains(stem))
        || name.split(|letter: char| !letter.is_alphabetic()).any(|word| word == "pin")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_masked_where_a_message_has_escaped_it() {
        let (mut secrets, password) = (Secrets::default(), r#"a"b\c"#);
        secrets.take_from(&mut Action::Set(password.into()));
        let mut message = format!("text is {password:?}");
        secrets.mask(&mut message);
        assert_eq!(message, format!("text is \"{SECRET_MASK}\""));
    }
}
