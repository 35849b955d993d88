//! A window on the person's display that shows the private desktop.
//!
//! Input to it reaches the application only when the recorder passes it on, so the recorder always knows what was
//! under the pointer before a click changed it. Nothing typed into any other window is seen.

use std::{error::Error, os::unix::net::UnixStream, path::Path, sync::Arc, thread, time::Duration};

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use x11rb::{
    COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT, CURRENT_TIME, NONE,
    connection::Connection,
    image::Image,
    properties::WmSizeHints,
    protocol::{
        Event,
        damage::{ConnectionExt as _, ReportLevel},
        xproto::{
            AtomEnum, BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, CreateGCAux, CreateWindowAux,
            EventMask, MOTION_NOTIFY_EVENT, PropMode, Rectangle, WindowClass,
        },
        xtest::ConnectionExt as _,
    },
    rust_connection::{DefaultStream, RustConnection},
    wrapper::ConnectionExt as _,
};

use super::keys::Key;

const TITLE: &str = "Restring is recording. F8 checks the widget under the pointer; F9 ends.";
const FRAME_TIME: Duration = Duration::from_millis(30);

pub type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Clone, Debug)]
pub enum Deed {
    Move,
    Press { button: u8, time_ms: u32 },
    Release { button: u8 },
    Key(Key),
}

#[derive(Clone, Debug)]
pub struct Input {
    pub deed: Deed,
    /// Where the pointer was.
    pub x: i16,
    pub y: i16,
}

/// The display at which the person sits.
pub struct Viewer(RustConnection, usize);

impl Viewer {
    pub fn connect() -> Fallible<Viewer> {
        let (connection, screen) = x11rb::connect(None)?;
        match connection.setup().roots[screen].root_depth {
            24 => Ok(Viewer(connection, screen)),
            depth => Err(format!("its colour depth is {depth} bits, and not 24").into()),
        }
    }
}

pub struct Mirror {
    viewer: RustConnection,
    window: u32,
    pen: u32,
    desktop: RustConnection,
    root: u32,
}

impl Mirror {
    /// The inputs end when the person closes the window.
    pub fn open(
        Viewer(viewer, screen): Viewer,
        (socket, cookie): (&Path, &[u8]),
    ) -> Fallible<(Arc<Mirror>, UnboundedReceiver<Input>)> {
        let connect = || {
            let (stream, _) = DefaultStream::from_unix_stream(UnixStream::connect(socket)?)?;
            Fallible::Ok(RustConnection::connect_to_stream_with_auth_info(
                stream,
                0,
                b"MIT-MAGIC-COOKIE-1".into(),
                cookie.into(),
            )?)
        };
        // The server can put a damage event in the middle of an image, so those events get their own connection.
        let (desktop, watch) = (connect()?, connect()?);
        let source = &desktop.setup().roots[0];
        let (root, width, height) = (source.root, source.width_in_pixels, source.height_in_pixels);
        let (window, pen, parent) = (viewer.generate_id()?, viewer.generate_id()?, viewer.setup().roots[screen].root);
        let pointer = EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE | EventMask::POINTER_MOTION;
        let events = CreateWindowAux::new().event_mask(pointer | EventMask::KEY_PRESS | EventMask::EXPOSURE);
        let (depth, class) = (COPY_DEPTH_FROM_PARENT, WindowClass::INPUT_OUTPUT);
        viewer.create_window(depth, window, parent, 0, 0, width, height, 0, class, COPY_FROM_PARENT, &events)?;
        viewer.create_gc(pen, window, &CreateGCAux::new())?;
        viewer.change_property8(PropMode::REPLACE, window, AtomEnum::WM_NAME, AtomEnum::STRING, TITLE.as_bytes())?;
        let atom = |name: &[u8]| Fallible::Ok(viewer.intern_atom(false, name)?.reply()?.atom);
        let (protocols, delete) = (atom(b"WM_PROTOCOLS")?, atom(b"WM_DELETE_WINDOW")?);
        viewer.change_property32(PropMode::REPLACE, window, protocols, AtomEnum::ATOM, &[delete])?;
        WmSizeHints { max_size: Some((width.into(), height.into())), ..WmSizeHints::new() }
            .set_normal_hints(&viewer, window)?;
        viewer.map_window(window)?.check()?;

        let mirror = Arc::new(Mirror { viewer, window, pen, desktop, root });
        let (sender, inputs) = unbounded_channel();
        let (listener, painter) = (mirror.clone(), mirror.clone());
        // Each ends with an error once its display is gone, which the recorder learns from the session or the inputs.
        thread::spawn(move || listener.listen(sender));
        thread::spawn(move || painter.paint(watch));
        Ok((mirror, inputs))
    }

    /// Moves the desktop's pointer to where the input happened, and presses or releases its button.
    pub fn point(&self, input: &Input) -> Fallible<()> {
        let fake =
            |kind, detail| self.desktop.xtest_fake_input(kind, detail, CURRENT_TIME, self.root, input.x, input.y, 0);
        fake(MOTION_NOTIFY_EVENT, 0)?;
        match input.deed {
            Deed::Press { button, .. } => drop(fake(BUTTON_PRESS_EVENT, button)?),
            Deed::Release { button } => drop(fake(BUTTON_RELEASE_EVENT, button)?),
            Deed::Move | Deed::Key(_) => {}
        }
        Ok(self.desktop.sync()?)
    }

    pub fn close(&self) {
        // If the display is gone, so is the window.
        self.viewer.destroy_window(self.window).map(|request| request.check()).ok();
    }

    fn listen(&self, inputs: UnboundedSender<Input>) -> Fallible<()> {
        let (first, last) = (self.viewer.setup().min_keycode, self.viewer.setup().max_keycode);
        let read_mapping = || Fallible::Ok(self.viewer.get_keyboard_mapping(first, last - first + 1)?.reply()?);
        let mut mapping = read_mapping()?;
        loop {
            let (deed, x, y) = match self.viewer.wait_for_event()? {
                Event::MotionNotify(e) => (Deed::Move, e.event_x, e.event_y),
                Event::ButtonPress(e) => (Deed::Press { button: e.detail, time_ms: e.time }, e.event_x, e.event_y),
                Event::ButtonRelease(e) => (Deed::Release { button: e.detail }, e.event_x, e.event_y),
                Event::KeyPress(e) if let Some(key) = Key::of(&mapping, e.detail - first, e.state) => {
                    (Deed::Key(key), e.event_x, e.event_y)
                }
                Event::MappingNotify(_) => {
                    mapping = read_mapping()?;
                    continue;
                }
                Event::Expose(e) => {
                    self.copy(Rectangle { x: e.x as i16, y: e.y as i16, width: e.width, height: e.height })?;
                    continue;
                }
                Event::ClientMessage(_) => return Ok(()),
                _ => continue,
            };
            inputs.send(Input { deed, x, y })?;
        }
    }

    fn paint(&self, watch: RustConnection) -> Fallible<()> {
        watch.damage_query_version(1, 1)?.reply()?;
        let damage = watch.generate_id()?;
        watch.damage_create(damage, self.root, ReportLevel::BOUNDING_BOX)?.check()?;
        loop {
            let mut next = Some(watch.wait_for_event()?);
            thread::sleep(FRAME_TIME);
            watch.damage_subtract(damage, NONE, NONE)?.check()?;
            let (mut top, mut bottom, mut width) = (i16::MAX, 0, 0);
            while let Some(event) = next {
                if let Event::DamageNotify(e) = event {
                    (top, bottom, width) =
                        (top.min(e.area.y), bottom.max(e.area.y + e.area.height as i16), e.geometry.width);
                }
                next = watch.poll_for_event()?;
            }
            self.copy(Rectangle { x: 0, y: top, width, height: (bottom - top).max(0) as u16 })?;
        }
    }

    fn copy(&self, Rectangle { x, y, width, height }: Rectangle) -> Fallible<()> {
        // An empty area, or one beyond the desktop's edge, has no picture.
        if let Ok((image, _)) = Image::get(&self.desktop, self.root, x, y, width, height) {
            image.put(&self.viewer, self.window, self.pen, x, y)?;
        }
        Ok(self.viewer.flush()?)
    }
}
