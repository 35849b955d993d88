//! Screenshots.

use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat};

use super::{Display, SCREEN};
use crate::DriverError;

impl Display {
    /// The whole screen as a PNG.
    pub fn picture(&self) -> Result<Vec<u8>, DriverError> {
        let (width, height) = (SCREEN.width as u16, SCREEN.height as u16);
        let image = self.connection.get_image(ImageFormat::Z_PIXMAP, self.root, 0, 0, width, height, !0)?.reply()?;
        encode(image.data).map_err(|error| DriverError::machine("encode a screenshot", error))
    }
}

fn encode(mut pixels: Vec<u8>) -> Result<Vec<u8>, png::EncodingError> {
    // From blue, green, red and padding to red, green and blue, in place.
    let count = pixels.len() / 4;
    for at in 0..count {
        let (blue, green, red) = (pixels[at * 4], pixels[at * 4 + 1], pixels[at * 4 + 2]);
        (pixels[at * 3], pixels[at * 3 + 1], pixels[at * 3 + 2]) = (red, green, blue);
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SCREEN.width.cast_unsigned(), SCREEN.height.cast_unsigned());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels[..count * 3])?;
    writer.finish()?;
    Ok(file)
}
