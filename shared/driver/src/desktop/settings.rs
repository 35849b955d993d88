//! The configuration files of a private desktop.

use std::{fs, io, path::Path};

/// Nothing may move or blink by itself, or the application would never be at rest.
const GTK: &str = "[Settings]\ngtk-enable-animations=0\ngtk-cursor-blink=0\ngtk-error-bell=0\n";

/// Writes them into the folder that the sandbox can read, and returns the display's cookie.
pub fn write(folder: &Path) -> io::Result<[u8; 16]> {
    // With no service folders, nothing in the sandbox can have the bus start a program outside it.
    let bus = format!(
        r#"<busconfig><type>session</type><auth>EXTERNAL</auth><listen>unix:path={}/bus</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"#,
        folder.display()
    );
    fs::write(folder.join("bus.conf"), bus)?;
    fs::write(folder.join("openbox.xml"), include_str!("openbox.xml"))?;
    for version in ["gtk-3.0", "gtk-4.0"] {
        fs::create_dir(folder.join(version))?;
        fs::write(folder.join(version).join("settings.ini"), GTK)?;
    }
    let mut cookie = [0; 16];
    io::Read::read_exact(&mut fs::File::open("/dev/urandom")?, &mut cookie)?;
    fs::write(folder.join("Xauthority"), authority(&cookie))?;
    Ok(cookie)
}

/// One entry, for any host and display.
fn authority(cookie: &[u8]) -> Vec<u8> {
    let mut entry = vec![0xff, 0xff];
    for field in [b"", b"", crate::x11::AUTHORISATION, cookie] {
        entry.extend((field.len() as u16).to_be_bytes());
        entry.extend(field);
    }
    entry
}
