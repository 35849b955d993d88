//! One spelling for the shortcuts of every toolkit.

/// Takes ATK's `s;<Alt>f:s;<Primary>s`, or a plain `Control+S`, to `ctrl+s`.
pub fn accelerator(binding: &str) -> String {
    let shortcut = match binding.splitn(3, ';').collect::<Vec<_>>()[..] {
        [_, _, shortcut] | [shortcut] => shortcut,
        _ => "",
    };
    let shortcut = shortcut.split_whitespace().next().unwrap_or("").to_lowercase().replace('<', "").replace('>', "+");
    let shortcut = shortcut.replace("primary+", "ctrl+").replace("control+", "ctrl+");
    let (modifiers, key) = match shortcut.strip_suffix('+') {
        Some(modifiers) if modifiers.ends_with('+') => (modifiers, "plus"),
        _ => shortcut.rsplit_once('+').unwrap_or(("", &shortcut)),
    };
    let held = ["ctrl", "alt", "shift", "super"].into_iter().filter(|name| modifiers.contains(name));
    held.chain([if key == "del" { "delete" } else { key }]).collect::<Vec<_>>().join("+")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn toolkits_agree() {
        for binding in ["a;<Alt>f:a;<Primary><Shift>s", "Ctrl+Shift+S", "Shift+Control+S"] {
            assert_eq!(accelerator(binding), "ctrl+shift+s");
        }
        assert_eq!(["a;<Alt>f:a;", "", "F3", "Ctrl++"].map(accelerator), ["", "", "f3", "ctrl+plus"]);
    }
}
