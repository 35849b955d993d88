//! Pressing keys, including ones that the layout lacks.

use std::collections::HashMap;

use x11rb::{
    connection::Connection,
    protocol::xproto::{self, ConnectionExt as _, KeyButMask, Keycode},
};
use xkeysym::Keysym;

use super::{Chord, Display};
use crate::{DriverError, geometry::Point, lock};

pub struct Keyboard {
    /// Each keysym's key, and whether it needs Shift.
    layout: HashMap<Keysym, (Keycode, bool)>,
    /// Keys with no meaning, to be given one for a while.
    spare: Vec<Keycode>,
    /// What the first of the spare keys mean now.
    borrowed: Vec<Keysym>,
}

impl Keyboard {
    pub fn read(connection: &impl Connection) -> Result<Keyboard, DriverError> {
        let (first, last) = (connection.setup().min_keycode, connection.setup().max_keycode);
        let mapping = connection.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let keys = || (first..=last).zip(mapping.keysyms.chunks(mapping.keysyms_per_keycode.into()));
        let mut layout = HashMap::new();
        for level in [0, 1] {
            for (code, keysyms) in keys() {
                layout.entry(Keysym::new(keysyms[level])).or_insert((code, level == 1));
            }
        }
        let unused = keys().skip(1).filter(|(_, keysyms)| keysyms.iter().all(|&keysym| keysym == 0));
        Ok(Keyboard { layout, spare: unused.map(|(code, _)| code).collect(), borrowed: Vec::new() })
    }

    fn key(&self, keysym: Keysym) -> Option<(Keycode, bool)> {
        let borrowed = || Some((self.spare[self.borrowed.iter().position(|&other| other == keysym)?], false));
        self.layout.get(&keysym).copied().or_else(borrowed)
    }
}

impl Display {
    /// Gives keys to the keysyms of as many chords as it can. Returns how many, and whether the layout changed.
    ///
    /// Keys that were lent before are taken back, so the application must have dealt with all earlier input.
    pub fn provide_keys(&self, chords: &[Chord]) -> Result<(usize, bool), DriverError> {
        let mut keyboard = lock(&self.keyboard);
        if chords.iter().flatten().all(|&keysym| keyboard.key(keysym).is_some()) {
            return Ok((chords.len(), false));
        }
        keyboard.borrowed.clear();
        for (provided, chord) in chords.iter().enumerate() {
            for &keysym in chord {
                if keyboard.key(keysym).is_none() {
                    let Some(&code) = keyboard.spare.get(keyboard.borrowed.len()) else { return Ok((provided, true)) };
                    self.connection.change_keyboard_mapping(1, code, 2, &[keysym.raw(); 2])?;
                    keyboard.borrowed.push(keysym);
                }
            }
        }
        Ok((chords.len(), true))
    }

    pub fn strike(&self, chord: &[Keysym]) -> Result<(), DriverError> {
        let keyboard = lock(&self.keyboard);
        let mut codes = Vec::new();
        for (code, shifted) in chord.iter().filter_map(|&keysym| keyboard.key(keysym)) {
            let shift = keyboard.key(Keysym::Shift_L).map(|(shift, _)| shift);
            codes.extend(shift.filter(|shift| shifted && !codes.contains(shift)));
            codes.push(code);
        }
        codes.iter().try_for_each(|&code| self.fake(xproto::KEY_PRESS_EVENT, code, Point::default()))?;
        codes.iter().rev().try_for_each(|&code| self.fake(xproto::KEY_RELEASE_EVENT, code, Point::default()))
    }

    pub(super) fn reset_keyboard(&self) -> Result<(), DriverError> {
        // The first key from XTEST makes the server announce a new keyboard; no application should have to hear that.
        self.strike(&[Keysym::Shift_L])?;
        let held = self.connection.query_pointer(self.root)?.reply()?.mask;
        for (mask, key) in [(KeyButMask::LOCK, Keysym::Caps_Lock), (KeyButMask::MOD2, Keysym::Num_Lock)] {
            if held.contains(mask) {
                self.strike(&[key])?;
            }
        }
        Ok(())
    }
}
