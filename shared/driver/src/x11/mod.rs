//! The display: pointer and key input through XTEST, top-level windows, and pictures.

mod keyboard;
mod keysyms;
mod picture;
mod stream;
mod windows;

use std::{os::unix::net::UnixStream, path::Path, sync::Mutex};

pub use keysyms::{Chord, parse_chords, spell};
use restring_model::Rect;
pub use windows::Client;
use x11rb::{
    connection::Connection,
    errors::{ConnectionError, ReplyError},
    protocol::{
        xproto::{self, ConnectionExt as _},
        xtest::ConnectionExt as _,
    },
    rust_connection::{DefaultStream, RustConnection},
};

use crate::{DriverError, geometry::Point};

pub const SCREEN: Rect = Rect { x: 0, y: 0, width: 1440, height: 1000 };
pub const AUTHORISATION: &[u8] = b"MIT-MAGIC-COOKIE-1";

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        WM_PROTOCOLS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST_STACKING,
        _NET_CLOSE_WINDOW,
        _NET_MOVERESIZE_WINDOW,
        _NET_WM_NAME,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_MODAL,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left = 1,
    Right = 3,
    WheelUp = 4,
    WheelDown = 5,
    WheelLeft = 6,
    WheelRight = 7,
}

pub struct Display {
    connection: RustConnection<stream::Impatient>,
    root: xproto::Window,
    atoms: Atoms,
    keyboard: Mutex<keyboard::Keyboard>,
}

fn lost(error: impl std::fmt::Display) -> DriverError {
    DriverError::DesktopLost(format!("the display does not answer ({error})"))
}

impl From<ConnectionError> for DriverError {
    fn from(error: ConnectionError) -> DriverError {
        lost(error)
    }
}

impl From<ReplyError> for DriverError {
    fn from(error: ReplyError) -> DriverError {
        lost(error)
    }
}

impl Display {
    pub fn connect(socket: &Path, cookie: &[u8]) -> Result<Display, DriverError> {
        let (stream, _) = UnixStream::connect(socket).and_then(DefaultStream::from_unix_stream).map_err(lost)?;
        let stream = stream::Impatient(stream);
        let connection =
            RustConnection::connect_to_stream_with_auth_info(stream, 0, AUTHORISATION.into(), cookie.into())
                .map_err(lost)?;
        let root = connection.setup().roots[0].root;
        let atoms = Atoms::new(&connection)?.reply()?;
        let keyboard = Mutex::new(keyboard::Keyboard::read(&connection)?);
        let display = Display { connection, root, atoms, keyboard };
        display.reset()?;
        Ok(display)
    }

    /// Returns once the server has dealt with all that was sent.
    pub fn sync(&self) -> Result<(), DriverError> {
        self.connection.get_input_focus()?.reply()?;
        while self.connection.poll_for_event()?.is_some() {}
        Ok(())
    }

    /// Parks the pointer, and lets go of every button and lock.
    pub fn reset(&self) -> Result<(), DriverError> {
        self.park_pointer()?;
        self.release(Button::Left)?;
        self.reset_keyboard()?;
        self.sync()
    }

    /// Moves it to where no window opens.
    pub fn park_pointer(&self) -> Result<(), DriverError> {
        self.move_pointer(Point { x: SCREEN.width - 1, y: SCREEN.height - 1 })
    }

    pub fn move_pointer(&self, to: Point) -> Result<(), DriverError> {
        self.fake(xproto::MOTION_NOTIFY_EVENT, 0, to)
    }

    pub fn press(&self, button: Button) -> Result<(), DriverError> {
        self.fake(xproto::BUTTON_PRESS_EVENT, button as u8, Point::default())
    }

    pub fn release(&self, button: Button) -> Result<(), DriverError> {
        self.fake(xproto::BUTTON_RELEASE_EVENT, button as u8, Point::default())
    }

    pub fn click(&self, button: Button) -> Result<(), DriverError> {
        self.press(button)?;
        self.release(button)
    }

    /// The server itself spaces the clicks: Chromium takes two at one instant for one.
    pub fn double_click(&self) -> Result<(), DriverError> {
        const GAP_MS: u32 = 20;
        self.click(Button::Left)?;
        self.connection.xtest_fake_input(xproto::BUTTON_PRESS_EVENT, Button::Left as u8, GAP_MS, self.root, 0, 0, 0)?;
        self.release(Button::Left)
    }

    fn fake(&self, event: u8, detail: u8, at: Point) -> Result<(), DriverError> {
        self.connection.xtest_fake_input(event, detail, x11rb::CURRENT_TIME, self.root, at.x as i16, at.y as i16, 0)?;
        Ok(())
    }
}
