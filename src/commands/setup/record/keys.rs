//! What a key on the person's own keyboard means.

use x11rb::protocol::xproto::{GetKeyboardMappingReply, KeyButMask};
use xkeysym::Keysym;

const NUM_LOCK: KeyButMask = KeyButMask::MOD2;
const ALT_GR: KeyButMask = KeyButMask::MOD5;
/// The bits of an event's state that hold the layout in use.
const LAYOUT_BITS: u16 = 0x6000;

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// As the `Key` method takes it.
    pub chord: String,
    /// The character that it types.
    pub text: Option<char>,
}

impl Key {
    /// None for a modifier by itself. `offset` counts from the first key code of `mapping`.
    pub fn of(mapping: &GetKeyboardMappingReply, offset: u8, state: KeyButMask) -> Option<Key> {
        let symbols = mapping.keysyms.chunks(mapping.keysyms_per_keycode.into()).nth(offset.into())?;
        let at = |column: usize| symbols.get(column).copied().filter(|&symbol| symbol != 0).map(Keysym::new);
        let held = [(KeyButMask::CONTROL, "ctrl+"), (KeyButMask::MOD1, "alt+"), (KeyButMask::MOD4, "super+")];
        let mut chord: String = held.iter().filter(|(mask, _)| state.contains(*mask)).map(|(_, name)| *name).collect();
        let is_shortcut = !chord.is_empty();
        let level = match (state.contains(ALT_GR), u16::from(state) & LAYOUT_BITS != 0 && !is_shortcut) {
            (true, _) => 4,
            (_, true) => 2,
            _ => 0,
        };
        let plain = at(level).or(at(0)).filter(|symbol| !symbol.is_modifier_key())?;
        let upper = at(level + 1).unwrap_or(plain);
        let locked = (state.contains(KeyButMask::LOCK) && character(plain).is_some_and(char::is_lowercase))
            || (state.contains(NUM_LOCK) && upper.is_keypad_key());
        let shifted = state.contains(KeyButMask::SHIFT);
        let symbol = if shifted != locked && !is_shortcut && character(upper).is_some() { upper } else { plain };
        let text = character(symbol).filter(|_| !is_shortcut);
        if shifted && text.is_none() {
            chord += "shift+";
        }
        match symbol.name().and_then(|name| name.strip_prefix("XK_")) {
            Some(name) => chord += name,
            None => chord += &format!("U{:04X}", u32::from(character(symbol)?)),
        }
        Some(Key { chord, text })
    }

    /// Whether all that it does in a field is to change the text.
    pub fn edits(&self, multi_line: bool) -> bool {
        let chord = self.chord.as_str();
        self.text.is_some()
            || chord.starts_with("dead_")
            || matches!(chord, "BackSpace" | "Delete" | "ctrl+BackSpace" | "ctrl+Delete")
            || (multi_line && chord == "Return")
    }
}

fn character(symbol: Keysym) -> Option<char> {
    symbol.key_char().filter(|character| !character.is_control())
}

#[cfg(test)]
mod tests {
    use xkeysym::key;

    use super::*;

    #[test]
    fn modifiers_choose_the_character_or_join_the_chord() {
        let keysyms = [
            [key::q, key::Q, key::Cyrillic_shorti, key::Cyrillic_SHORTI, key::at, 0],
            [key::Tab, key::ISO_Left_Tab, 0, 0, 0, 0],
            [key::KP_End, key::KP_1, 0, 0, 0, 0],
            [key::Shift_L, 0, 0, 0, 0, 0],
        ];
        let mapping = GetKeyboardMappingReply { keysyms_per_keycode: 6, sequence: 0, keysyms: keysyms.concat() };
        let second_layout = KeyButMask::from(0x2000u16);
        let cases = [
            (0, KeyButMask::SHIFT, "Q", Some('Q')),
            (0, KeyButMask::LOCK, "Q", Some('Q')),
            (0, ALT_GR, "at", Some('@')),
            (0, second_layout, "Cyrillic_shorti", Some('й')),
            (0, second_layout | KeyButMask::CONTROL | KeyButMask::SHIFT, "ctrl+shift+q", None),
            (1, KeyButMask::SHIFT, "shift+Tab", None),
            (2, NUM_LOCK, "KP_1", Some('1')),
        ];
        for (offset, state, chord, text) in cases {
            assert_eq!(Key::of(&mapping, offset, state), Some(Key { chord: chord.into(), text }));
        }
        assert_eq!(Key::of(&mapping, 3, KeyButMask::default()), None);
    }
}
