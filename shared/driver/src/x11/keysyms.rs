//! From a script's key names and text to keysyms.

use std::{collections::HashMap, sync::LazyLock};

use xkeysym::Keysym;

/// Keys that are held down together, in the order in which they are pressed.
pub type Chord = Vec<Keysym>;

static BY_NAME: LazyLock<HashMap<&str, Keysym>> = LazyLock::new(|| {
    let named = |keysym: Keysym| Some((keysym.name()?.strip_prefix("XK_")?, keysym));
    (0..=0xffff).map(Keysym::new).filter_map(named).collect()
});

/// Reads chords such as `ctrl+a Delete`. The error is the name that no key has.
pub fn parse_chords(chords: &str) -> Result<Vec<Chord>, String> {
    let parse = |chord: &str| {
        let names: Vec<&str> = match chord.strip_suffix("++") {
            Some(modifiers) => modifiers.split('+').chain(["+"]).collect(),
            None if chord == "+" => vec![chord],
            None => chord.split('+').collect(),
        };
        names.into_iter().map(|name| keysym(name).ok_or_else(|| name.to_string())).collect()
    };
    chords.split_whitespace().map(parse).collect()
}

fn keysym(name: &str) -> Option<Keysym> {
    if let [letter] = name.chars().collect::<Vec<_>>()[..] {
        return Some(typing(letter));
    }
    if let Some(code) =
        name.strip_prefix('U').filter(|code| code.len() >= 4).and_then(|code| u32::from_str_radix(code, 16).ok())
    {
        return char::from_u32(code).map(typing);
    }
    Some(match name.to_lowercase().as_str() {
        "ctrl" | "control" => Keysym::Control_L,
        "shift" => Keysym::Shift_L,
        "alt" => Keysym::Alt_L,
        "meta" => Keysym::Meta_L,
        "super" | "win" => Keysym::Super_L,
        "enter" => Keysym::Return,
        "esc" => Keysym::Escape,
        "del" => Keysym::Delete,
        "page_up" | "pageup" | "prior" => Keysym::Prior,
        "page_down" | "pagedown" | "next" => Keysym::Next,
        _ => {
            let in_any_case =
                || BY_NAME.iter().filter(|(known, _)| known.eq_ignore_ascii_case(name)).max().map(|e| e.1);
            *BY_NAME.get(name).or_else(in_any_case)?
        }
    })
}

/// The keys that type a text.
pub fn spell(text: &str) -> Vec<Chord> {
    text.replace("\r\n", "\n").chars().map(|letter| vec![typing(letter)]).collect()
}

fn typing(letter: char) -> Keysym {
    match letter {
        '\n' | '\r' => Keysym::Return,
        '\t' => Keysym::Tab,
        ..='\u{ff}' => Keysym::from_char(letter),
        // Toolkits disagree on the old keysyms of other scripts, and agree on Unicode ones.
        _ => Keysym::new(0x0100_0000 + u32::from(letter)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_names_aliases_and_the_plus_key() {
        let expected = [vec![Keysym::Control_L, Keysym::plus], vec![Keysym::Next], vec![Keysym::Shift_L, Keysym::F10]];
        assert_eq!(parse_chords("Ctrl++  Page_Down shift+f10").unwrap(), expected);
        assert_eq!(parse_chords("ctrl+Retrun").unwrap_err(), "Retrun");
    }
}
