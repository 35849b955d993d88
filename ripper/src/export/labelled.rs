//! Draws a numbered box around each widget of a screenshot.

use std::io::Cursor;

use restring_model::Rect;

/// Three columns by five rows, read from the top left.
const DIGITS: [u16; 10] = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const DOT: i32 = 2;
const SMALL: i32 = 24;
const INK: [u8; 3] = [200, 16, 46];
const PAPER: [u8; 3] = [255, 236, 110];
const BLACK: [u8; 3] = [0; 3];

#[derive(Debug, thiserror::Error)]
pub enum BadPicture {
    #[error("the screenshot cannot be read: {0}")]
    Read(#[from] png::DecodingError),
    #[error("the screenshot cannot be written: {0}")]
    Write(#[from] png::EncodingError),
}

struct Canvas {
    pixels: Vec<u8>,
    frame: png::OutputInfo,
}

/// Takes and gives a PNG in colour.
pub fn label_screenshot(png: &[u8], boxes: &[(usize, Rect)]) -> Result<Vec<u8>, BadPicture> {
    let mut reader = png::Decoder::new(Cursor::new(png)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels)?;
    let mut canvas = Canvas { pixels, frame };
    for &(_, Rect { x, y, width, height }) in boxes {
        for (x, y, width, height) in
            [(x, y, width, 1), (x, y, 1, height), (x, y + height - 1, width, 1), (x + width - 1, y, 1, height)]
        {
            canvas.fill(Rect { x, y, width, height }, INK);
        }
    }
    for (number, bounds) in boxes {
        // Beside a widget as small as a check box, which the number would hide.
        let beside = if bounds.width < SMALL { SMALL } else { 0 };
        canvas.write(*number, bounds.x + bounds.width + beside, bounds.y);
    }
    let mut labelled = Vec::new();
    let mut encoder = png::Encoder::new(&mut labelled, canvas.frame.width, canvas.frame.height);
    encoder.set_color(canvas.frame.color_type);
    encoder.write_header()?.write_image_data(&canvas.pixels)?;
    Ok(labelled)
}

impl Canvas {
    fn fill(&mut self, area: Rect, colour: [u8; 3]) {
        let within = |start: i32, size: i32, limit: u32| {
            start.max(0) as usize..start.saturating_add(size).clamp(0, limit as i32) as usize
        };
        let samples = self.frame.color_type.samples();
        for row in within(area.y, area.height, self.frame.height) {
            for column in within(area.x, area.width, self.frame.width) {
                let pixel = &mut self.pixels[row * self.frame.line_size + column * samples..][..samples];
                pixel.iter_mut().zip(colour).for_each(|(sample, value)| *sample = value);
            }
        }
    }

    /// Writes a number that ends at `right`, where a caption is least likely to be.
    fn write(&mut self, number: usize, right: i32, top: i32) {
        let digits = number.to_string();
        let width = (digits.len() as i32 * 4 + 1) * DOT;
        self.fill(Rect { x: right - width, y: top, width, height: 7 * DOT }, PAPER);
        for (place, digit) in (0..).zip(digits.bytes()) {
            for dot in (0..15).filter(|dot| DIGITS[usize::from(digit - b'0')] >> (14 - dot) & 1 == 1) {
                let (x, y) = (right - width + (place * 4 + 1 + dot % 3) * DOT, top + (1 + dot / 3) * DOT);
                self.fill(Rect { x, y, width: DOT, height: DOT }, BLACK);
            }
        }
    }
}
