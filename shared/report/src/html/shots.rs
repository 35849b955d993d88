//! The screenshots that a page embeds, each once.

use std::{
    cell::RefCell,
    collections::HashMap,
    path::{Component, Path},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use restring_model::{Rect, Shot, digest};

/// A page stays quick to open. Screenshots past this many bytes are linked to instead; the urgent ones come first.
const MAX_BYTES: usize = 24 << 20;

#[derive(Clone, Copy)]
pub struct Picture {
    pub number: usize,
    pub width: u32,
    pub height: u32,
}

/// One use of a picture.
pub struct Figure<'a> {
    pub caption: &'static str,
    pub picture: Picture,
    pub outline: Option<&'a Rect>,
}

#[derive(Default)]
struct Embedded {
    by_digest: HashMap<String, Picture>,
    sources: Vec<(Picture, String)>,
    bytes: usize,
}

pub struct Album<'a> {
    folder: &'a Path,
    embedded: RefCell<Embedded>,
}

impl<'a> Album<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Album { folder, embedded: RefCell::default() }
    }

    /// The figures of the old and the new build, leaving out what cannot be read.
    pub fn figures<'s>(&self, before: &'s Option<Shot>, after: &'s Option<Shot>) -> Vec<Figure<'s>> {
        let figure = |(caption, shot): (&'static str, &'s Option<Shot>)| {
            let shot = shot.as_ref()?;
            Some(Figure { caption, picture: self.picture(&shot.path)?, outline: shot.outline.as_ref() })
        };
        [("Old build", before), ("New build", after)].into_iter().filter_map(figure).collect()
    }

    /// Each picture that `figures` gave out, with its address.
    pub fn take_sources(&self) -> Vec<(Picture, String)> {
        self.embedded.take().sources
    }

    fn picture(&self, path: &str) -> Option<Picture> {
        // A result may come from another machine, and must not bring this one's files into a page.
        Path::new(path).components().all(|part| matches!(part, Component::Normal(_))).then_some(())?;
        let png = std::fs::read(self.folder.join(path)).ok()?;
        let (width, height) = size(&png)?;
        let Embedded { by_digest, sources, bytes } = &mut *self.embedded.borrow_mut();
        Some(*by_digest.entry(digest(&png)).or_insert_with(|| {
            let picture = Picture { number: sources.len(), width, height };
            *bytes += png.len();
            let source = match *bytes {
                ..=MAX_BYTES => format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&png)),
                _ => format!("./{path}"),
            };
            sources.push((picture, source));
            picture
        }))
    }
}

fn size(png: &[u8]) -> Option<(u32, u32)> {
    let (width, rest) = png.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")?.split_first_chunk()?;
    Some((u32::from_be_bytes(*width), u32::from_be_bytes(*rest.first_chunk()?)))
}
