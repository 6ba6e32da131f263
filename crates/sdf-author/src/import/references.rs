//! The other files that a mesh file names. None is ever fetched over a network.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use sdf_core::Result;

use super::limits::REFERRED_BYTES;
use super::search::Search;
use super::uri::decoded;
use crate::files::{Files, check_local};
use crate::pixels::{self, Image};

type Derivation = (&'static str, [Option<usize>; 2]);

pub(super) struct References<'a> {
    files: &'a dyn Files,
    search: Search<'a>,
    /// In bytes. A file can name the same data any number of times.
    spent: Cell<u64>,
    /// What came of each image that was asked for, so that materials share it.
    images: RefCell<BTreeMap<(PathBuf, String), std::result::Result<Image, String>>>,
    /// What was made of images, by the way of making it and their addresses, which `images` and the readers keep alive.
    derived: RefCell<BTreeMap<Derivation, Option<Image>>>,
}

impl<'a> References<'a> {
    pub(super) fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            search: Search::new(files),
            spent: Cell::new(0),
            images: RefCell::default(),
            derived: RefCell::default(),
        }
    }

    /// Reads a path that [`locate`] gave.
    pub(super) fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.check()?;
        let bytes = self.files.read(path)?;
        self.spend(bytes.len()).map(|()| bytes)
    }

    /// Reads the first file that the file `from` could mean by `name`.
    pub(super) fn find(&self, from: &Path, name: &str) -> Option<(PathBuf, Vec<u8>)> {
        self.search.places(&[from], &[name]).find_map(|path| self.read(&path).ok().map(|bytes| (path, bytes)))
    }

    /// The start of a warning about a name that led to no file.
    pub(super) fn not_found(name: &str) -> String {
        let is_local = check_local(name).and(check_local(&decoded(name))).is_ok();
        format!("{name} is {}", if is_local { "missing or unreadable" } else { "not a local file" })
    }

    /// Like [`References::find`], for a texture that may go by several names from several files. The error is a warning.
    pub(super) fn image(&self, from: &[&Path], names: &[&str]) -> std::result::Result<Image, String> {
        let load = || {
            let mut why = Self::not_found(names[0]);
            // Stores often ship a PNG in place of the Photoshop file that the mesh names.
            for path in self.search.places(from, names) {
                let Ok(bytes) = self.read(&path) else { continue };
                match self.usable(&bytes) {
                    Some(image) => return Ok(image),
                    None if bytes.starts_with(LFS_POINTER) => {
                        why = format!("{} is a Git LFS pointer until `git lfs pull` is run", path.display());
                    }
                    None => why = format!("{} {UNUSABLE}", path.display()),
                }
            }
            Err(format!("the texture {why}, so it is left out"))
        };
        self.images.borrow_mut().entry((from[0].to_owned(), names.join("\n"))).or_insert_with(load).clone()
    }

    /// The image in a form that every engine loads: PNG and JPEG as they are, and any other as PNG.
    pub(super) fn usable(&self, bytes: &[u8]) -> Option<Image> {
        Image::as_it_is(bytes.into()).or_else(|| {
            self.check().ok()?;
            let decoded = pixels::decode(bytes)?;
            self.spend(decoded.len()).ok().map(|()| pixels::encode(&decoded))
        })
    }

    /// What `make` gives for the pixels of up to two images. Materials that share an atlas share the work and the result.
    ///
    /// `None` also if an image cannot be decoded.
    pub(super) fn derive(
        &self,
        way: &'static str,
        images: [Option<&Image>; 2],
        make: impl FnOnce([Option<RgbaImage>; 2]) -> Option<Image>,
    ) -> Option<Image> {
        let decode = |image: Option<&Image>| match image {
            Some(image) => {
                pixels::decode(&image.bytes).filter(|pixels| self.spend(pixels.len()).is_ok()).map(Some)
            }
            None => Some(None),
        };
        let key = (way, images.map(|image| image.map(|image| image.bytes.as_ptr().addr())));
        self.derived
            .borrow_mut()
            .entry(key)
            .or_insert_with(|| make([decode(images[0])?, decode(images[1])?]))
            .clone()
    }

    /// Counts bytes that are about to be copied or unpacked.
    pub(super) fn spend(&self, bytes: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(bytes as u64));
        self.check()
    }

    /// Fails once they are over the limit, even if the file that took them there could be left out.
    pub(super) fn check(&self) -> Result<()> {
        REFERRED_BYTES.check(self.spent.get())
    }
}

pub(super) const LFS_POINTER: &[u8] = b"version https://git-lfs";

/// What a warning says of an image that [`References::usable`] turned down.
pub(super) const UNUSABLE: &str = if cfg!(feature = "ktx2") {
    "is not a whole PNG, JPEG, WebP, TGA, BMP, TIFF or KTX2 image of up to 8,192 pixels a side"
} else {
    "is not a whole PNG, JPEG, WebP, TGA, BMP or TIFF image of up to 8,192 pixels a side"
};
