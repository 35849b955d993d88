//! Top-level windows, as the window manager knows them.

use restring_model::Rect;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask, GetPropertyReply,
    MapState, Window,
};
use x11rb::{connection::Connection, protocol::Event};

use super::Display;
use crate::{DriverError, geometry::Point};

/// Requests from a pager are obeyed without any guard against stolen focus.
const FROM_PAGER: u32 = 2;

#[derive(Clone, Debug)]
pub struct Client {
    pub id: Window,
    pub title: String,
    /// Without the window manager's frame.
    pub area: Rect,
    pub modal: bool,
}

impl Display {
    pub fn has_window_manager(&self) -> bool {
        let list = self.property(self.root, self.atoms._NET_CLIENT_LIST_STACKING);
        list.is_ok_and(|list| list.is_some_and(|list| list.type_ != x11rb::NONE))
    }

    /// The managed windows, lowest first.
    pub fn clients(&self) -> Result<Vec<Client>, DriverError> {
        let (x, atoms) = (&self.connection, &self.atoms);
        let mut asked = Vec::new();
        for id in numbers(self.property(self.root, atoms._NET_CLIENT_LIST_STACKING)?) {
            let property = |name| x.get_property(false, id, name, AtomEnum::ANY, 0, 1024);
            let place = (x.get_geometry(id)?, x.translate_coordinates(id, self.root, 0, 0)?);
            asked.push((id, place, property(atoms._NET_WM_NAME)?, property(atoms._NET_WM_STATE)?));
        }
        let answered = asked.into_iter().filter_map(|(id, (size, origin), title, states)| {
            let (size, origin) = (size.reply().ok()?, origin.reply().ok()?);
            let (x, y) = (origin.dst_x.into(), origin.dst_y.into());
            Some(Client {
                id,
                title: String::from_utf8_lossy(&title.reply().ok()?.value).into(),
                area: Rect { x, y, width: size.width.into(), height: size.height.into() },
                modal: numbers(states.reply().ok()).contains(&atoms._NET_WM_STATE_MODAL),
            })
        });
        Ok(answered.collect())
    }

    /// The areas of the open menus and other pop-ups, lowest first. Tool tips are left out.
    pub fn popups(&self) -> Result<Vec<Rect>, DriverError> {
        let x = &self.connection;
        let mut asked = Vec::new();
        for id in x.query_tree(self.root)?.reply()?.children {
            let kind = x.get_property(false, id, self.atoms._NET_WM_WINDOW_TYPE, AtomEnum::ANY, 0, 8)?;
            asked.push((x.get_window_attributes(id)?, x.get_geometry(id)?, kind));
        }
        let answered = asked.into_iter().filter_map(|(attributes, place, kind)| {
            let (attributes, place) = (attributes.reply().ok()?, place.reply().ok()?);
            let is_tip = numbers(kind.reply().ok()).contains(&self.atoms._NET_WM_WINDOW_TYPE_TOOLTIP);
            let area =
                Rect { x: place.x.into(), y: place.y.into(), width: place.width.into(), height: place.height.into() };
            // Toolkits keep small windows off the screen, to hold grabs with.
            let is_seen = attributes.map_state == MapState::VIEWABLE && area.x + area.width > 1 && area.height > 1;
            (attributes.override_redirect && is_seen && !is_tip).then_some(area)
        });
        Ok(answered.collect())
    }

    pub fn active_window(&self) -> Result<Option<Window>, DriverError> {
        Ok(numbers(self.property(self.root, self.atoms._NET_ACTIVE_WINDOW)?).first().copied())
    }

    /// Raises a window and gives it the keyboard.
    pub fn activate(&self, window: Window) -> Result<(), DriverError> {
        self.request(window, self.atoms._NET_ACTIVE_WINDOW, [FROM_PAGER, 0, 0, 0, 0])
    }

    /// Does what the title bar's button does.
    pub fn close(&self, window: Window) -> Result<(), DriverError> {
        self.request(window, self.atoms._NET_CLOSE_WINDOW, [0, FROM_PAGER, 0, 0, 0])
    }

    /// Drags a window until its own corner, not its frame's, is at `to`.
    pub fn move_window(&self, window: Window, to: Point) -> Result<(), DriverError> {
        const STATIC_GRAVITY_X_AND_Y: u32 = 10 | 1 << 8 | 1 << 9;
        let data = [STATIC_GRAVITY_X_AND_Y | FROM_PAGER << 12, to.x.cast_unsigned(), to.y.cast_unsigned(), 0, 0];
        self.request(window, self.atoms._NET_MOVERESIZE_WINDOW, data)
    }

    /// Queues a question behind the active window's input. Returns false if that window would not answer it.
    pub fn ping(&self) -> Result<bool, DriverError> {
        let (x, atoms) = (&self.connection, &self.atoms);
        let Some(window) = self.active_window()?.filter(|&window| window != x11rb::NONE) else { return Ok(false) };
        if !numbers(self.property(window, atoms.WM_PROTOCOLS)?).contains(&atoms._NET_WM_PING) {
            return Ok(false);
        }
        // GTK sends its answer to those who listen for the first, and Qt for the second.
        let listens = EventMask::SUBSTRUCTURE_NOTIFY | EventMask::STRUCTURE_NOTIFY;
        x.change_window_attributes(self.root, &ChangeWindowAttributesAux::new().event_mask(listens))?;
        let question = ClientMessageEvent::new(32, window, atoms.WM_PROTOCOLS, [atoms._NET_WM_PING, 0, window, 0, 0]);
        x.send_event(false, window, EventMask::NO_EVENT, question)?;
        x.flush()?;
        Ok(true)
    }

    /// Whether the answer to a ping has come, or a window has gone, which may be the one that was asked.
    pub fn has_answer(&self) -> Result<bool, DriverError> {
        while let Some(event) = self.connection.poll_for_event()? {
            match event {
                Event::ClientMessage(answer) if answer.type_ == self.atoms.WM_PROTOCOLS => return Ok(true),
                Event::UnmapNotify(_) | Event::Error(_) => return Ok(true),
                _ => {}
            }
        }
        Ok(false)
    }

    fn request(&self, window: Window, kind: Atom, data: [u32; 5]) -> Result<(), DriverError> {
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection.send_event(false, self.root, mask, ClientMessageEvent::new(32, window, kind, data))?;
        Ok(())
    }

    /// None if the window has gone.
    fn property(&self, window: Window, name: Atom) -> Result<Option<GetPropertyReply>, DriverError> {
        Ok(self.connection.get_property(false, window, name, AtomEnum::ANY, 0, 1024)?.reply_unchecked()?)
    }
}

fn numbers(property: Option<GetPropertyReply>) -> Vec<u32> {
    property.as_ref().and_then(GetPropertyReply::value32).into_iter().flatten().collect()
}
