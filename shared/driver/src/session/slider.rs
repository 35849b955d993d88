//! Setting a slider. No pointer can hit an exact number, so the toolkit is asked for it.

use restring_model::{FailureKind, Node};
use xkeysym::Keysym;

use super::{Outcome, Session, failed, not_yet, title};

const MOST_KEYS: f64 = 2000.0;

impl Session {
    pub(super) async fn slide(&mut self, node: Node<'_>, text: &str) -> Outcome {
        let object = self.object(node.id);
        let Some(wanted) = text.trim().parse::<f64>().ok().filter(|number| number.is_finite()) else {
            return failed(FailureKind::Unsuitable, format!("{} is set to a number, not {text:?}", title(node)));
        };
        if let Some((least, most)) = object.range().await.filter(|&(least, most)| !(least..=most).contains(&wanted)) {
            return not_yet(FailureKind::Ignored, format!("{} goes from {least} to {most}", title(node)));
        }
        let is_near = move |number: f64| (number - wanted).abs() <= 1e-6 * wanted.abs().max(1.0);
        self.commit()?;
        let old = object.number().await;
        object.set_number(wanted).await;
        self.settle_at(node.id).await?;
        // Swing takes no number, but each arrow key moves it by the same amount.
        if let Some(old) = old.filter(|&old| !is_near(old))
            && object.number().await == Some(old)
        {
            self.focus(node.id).await?;
            let arrow = if wanted > old { Keysym::Right } else { Keysym::Left };
            self.tap(arrow).await?;
            let now = object.number().await.unwrap_or(old);
            let presses = if now == old { 0.0 } else { ((wanted - now) / (now - old)).round().clamp(0.0, MOST_KEYS) };
            self.strike(&vec![vec![arrow]; presses as usize]).await?;
            self.settle_at(node.id).await?;
        }
        self.confirm(node.id, |node| node.value.as_ref().and_then(|value| value.parse().ok()).is_some_and(is_near))
            .await
    }
}
