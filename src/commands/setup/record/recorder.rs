//! Passes a person's input on to the application, reading the screen before and after each gesture.

use std::{sync::Arc, time::Duration};

use restring_driver::Session;
use restring_model::{Screen, States, Step};
use tokio::{sync::mpsc::UnboundedReceiver, time::timeout};

use super::{
    aim,
    keys::Key,
    mirror::{Deed, Input, Mirror},
    transcript::{Click, Transcript},
};
use crate::error::{Error, Result};

const CHECK_KEY: &str = "F8";
const END_KEY: &str = "F9";
const DOUBLE_CLICK: Duration = Duration::from_millis(400);
const DOUBLE_CLICK_PIXELS: u16 = 4;
/// Shown widgets get their places, and menus theirs, a frame or two after the application has gone idle.
const QUIET: Duration = Duration::from_millis(60);

/// Input whose step is not known yet, because more of it may follow.
enum Gesture {
    Click {
        click: Click,
        before: Screen,
        at: (i16, i16),
        time_ms: u32,
        is_held: bool,
    },
    /// `field` is the position of the field on `before`.
    Editing {
        before: Screen,
        field: usize,
        typed: String,
    },
}

pub struct Recorder<'a> {
    session: &'a mut Session,
    mirror: Arc<Mirror>,
    transcript: Transcript,
    gesture: Option<Gesture>,
}

impl<'a> Recorder<'a> {
    pub fn new(session: &'a mut Session, mirror: Arc<Mirror>) -> Self {
        Recorder { session, mirror, transcript: Transcript::default(), gesture: None }
    }

    /// Records until the person or the application ends it. `save` gets the steps whenever they have changed.
    pub async fn run(
        mut self,
        mut inputs: UnboundedReceiver<Input>,
        mut save: impl FnMut(&[Step]) -> Result<()>,
    ) -> Result<Vec<Step>> {
        let (mut saved, mut goes_on) = (Vec::new(), true);
        while goes_on {
            match timeout(DOUBLE_CLICK, inputs.recv()).await {
                Ok(Some(input)) if !matches!(&input.deed, Deed::Key(key) if key.chord == END_KEY) => {
                    self.take(input).await?;
                }
                Err(_) if matches!(self.gesture, Some(Gesture::Click { is_held: true, .. })) => {}
                pause_or_end => {
                    self.finish_gesture().await?;
                    goes_on = pause_or_end.is_err() && !self.session.screen().is_empty();
                }
            }
            if saved != self.transcript.steps {
                saved.clone_from(&self.transcript.steps);
                save(&saved)?;
            }
        }
        Ok(saved)
    }

    async fn take(&mut self, input: Input) -> Result<()> {
        match (&input.deed, &mut self.gesture) {
            (Deed::Press { button: 1, time_ms }, Some(Gesture::Click { click, at, time_ms: first, is_held, .. }))
                if *click == Click::Single
                    && u128::from(time_ms.wrapping_sub(*first)) <= DOUBLE_CLICK.as_millis()
                    && at.0.abs_diff(input.x).max(at.1.abs_diff(input.y)) <= DOUBLE_CLICK_PIXELS =>
            {
                (*click, *is_held) = (Click::Double, true);
            }
            (&Deed::Press { button: button @ (1 | 3), time_ms }, _) => {
                let before = self.look().await?;
                let click = if button == 1 { Click::Single } else { Click::Right };
                self.gesture = Some(Gesture::Click { click, before, at: (input.x, input.y), time_ms, is_held: true });
            }
            (Deed::Release { button: 1 | 3 }, Some(Gesture::Click { is_held, .. })) => *is_held = false,
            // The pointer's next move may open another menu or a tool tip, which is no effect of the click.
            (Deed::Move, Some(Gesture::Click { is_held: false, at, .. }))
                if at.0.abs_diff(input.x).max(at.1.abs_diff(input.y)) > DOUBLE_CLICK_PIXELS =>
            {
                self.finish_gesture().await?;
            }
            (Deed::Key(key), _) if key.chord == CHECK_KEY => {
                let screen = self.look().await?;
                if let Some(node) = aim::under(&screen, input.x.into(), input.y.into()) {
                    self.transcript.check(node);
                }
            }
            (Deed::Key(key), _) => return self.press(key).await,
            _ => {}
        }
        self.mirror.point(&input).map_err(|error| Error::Machine(format!("the private desktop is gone: {error}")))
    }

    async fn press(&mut self, key: &Key) -> Result<()> {
        if let Some(Gesture::Editing { before, field, typed }) = &mut self.gesture
            && key.edits(before.node(*field).is(States::MULTI_LINE))
        {
            typed.extend(key.text);
            self.session.press_raw(&key.chord).await?;
            return Ok(());
        }
        self.finish_gesture().await?;
        let before = self.settled().await?;
        if !self.session.press_raw(&key.chord).await? {
            return Ok(());
        }
        let field = self.transcript.field_in_focus(&before).filter(|field| key.edits(field.is(States::MULTI_LINE)));
        if let Some(field) = field.map(|field| field.index()) {
            self.gesture = Some(Gesture::Editing { before, field, typed: key.text.into_iter().collect() });
        } else {
            let after = self.settled().await?;
            self.transcript.key(&key.chord, key.text.is_some(), &before, &after);
        }
        Ok(())
    }

    async fn finish_gesture(&mut self) -> Result<()> {
        let Some(gesture) = self.gesture.take() else { return Ok(()) };
        let after = self.settled().await?;
        match gesture {
            Gesture::Click { click, before, at: (x, y), .. } => {
                self.transcript.click(click, &before, aim::under(&before, x.into(), y.into()), &after);
            }
            Gesture::Editing { before, field, typed } => self.transcript.edit(before.node(field), &typed, &after),
        }
        Ok(())
    }

    async fn settled(&mut self) -> Result<Screen> {
        Ok(self.session.observe(QUIET).await?.0)
    }

    /// The screen with its widgets' bounds, once what came before is written down.
    async fn look(&mut self) -> Result<Screen> {
        self.finish_gesture().await?;
        Ok(self.session.survey().await?)
    }
}
