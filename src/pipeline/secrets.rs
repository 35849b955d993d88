//! Keeps passwords out of everything that repair sees and that a run writes, but the scripts themselves.

use restring_languages::Script;
use restring_model::{Action, Change, PlacedStep, SECRET_MASK, Step, Trace};
use restring_repair::typed_text;

/// A script's passwords, in the order in which it types them.
#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    /// Masks the steps that these traces show to type a password, or whose field is named for one.
    pub fn take(steps: &mut [PlacedStep], script: &Script, traces: &[&Trace]) -> Secrets {
        let masked = traces
            .iter()
            .flat_map(|trace| &trace.records)
            .filter(|record| typed_text(&record.step) == Some(SECRET_MASK));
        let fields: Vec<_> = masked.map(|record| &record.step.target).collect();
        let mut typed = traces.last().into_iter().flat_map(|trace| &trace.passwords);
        let mut secrets = Vec::new();
        for PlacedStep { step, place } in steps {
            let field = step
                .locator()
                .and_then(|chain| chain.0.last())
                .filter(|link| link.class == restring_model::Class::Field);
            let is_named_so = field.is_some_and(|link| {
                ["password", "passphrase"].iter().any(|word| link.to_string().to_lowercase().contains(word))
            });
            if let Action::Set(text) | Action::Type(text) = &mut step.action
                && (is_named_so || fields.contains(&&step.target))
                && !text.is_empty()
            {
                // A traced step is masked already. A run that got this far has its text, and else the source may.
                let real = (text == SECRET_MASK).then(|| typed.next().cloned().or_else(|| script.argument(place)));
                secrets.push(real.flatten().unwrap_or_else(|| text.clone()));
                *text = SECRET_MASK.into();
            }
        }
        Secrets(secrets)
    }

    /// Puts the passwords back into a run's steps.
    pub fn reveal<'a>(&self, steps: impl IntoIterator<Item = &'a mut Step>) {
        let masked = steps.into_iter().filter_map(|step| match &mut step.action {
            Action::Set(text) | Action::Type(text) if text == SECRET_MASK => Some(text),
            _ => None,
        });
        masked.zip(&self.0).for_each(|(text, secret)| text.clone_from(secret));
    }

    pub fn reveal_in(&self, proposal: &mut [Change]) {
        let mut written: Vec<Step> = proposal.iter().filter_map(Change::new_step).cloned().collect();
        self.reveal(&mut written);
        let mut written = written.into_iter();
        let mut own = Vec::new();
        for change in proposal {
            let step = change.new_step().and_then(|_| written.next());
            match (change, step) {
                (Change::Replace(old, new), Some(step)) => {
                    *new = step;
                    own.push(&mut old.step);
                }
                (Change::Insert(new), Some(step)) => *new = step,
                (Change::Keep(old) | Change::Drop(old) | Change::Replace(old, _), _) => own.push(&mut old.step),
                (Change::Insert(_), None) => {}
            }
        }
        self.reveal(own);
    }

    /// Source text without them, however its language quotes them.
    pub fn hide(&self, text: &str) -> String {
        let spellings = self
            .0
            .iter()
            .flat_map(|secret| [secret.clone(), secret.replace('"', "\"\""), secret.escape_debug().to_string()]);
        spellings
            .filter(|secret| !secret.is_empty())
            .fold(text.into(), |text, secret| text.replace(&secret, SECRET_MASK))
    }
}
