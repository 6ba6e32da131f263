//! Where a texture or an MTL file may be, when the mesh names it by its place on the artist's own disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::uri::locate;
use crate::Files;

/// Where packs keep their textures, from the mesh's folder.
const USUAL_FOLDERS: [&[&str]; 4] =
    [&["textures"], &["..", "textures"], &["maps"], &["..", "..", "textures"]];
/// What an image may have been converted to since the mesh was exported.
const STAND_INS: [&str; 4] = ["png", "jpg", "jpeg", "tga"];
/// How many of a written path's last folders may have been copied along with the file.
const MAX_KEPT_FOLDERS: usize = 3;

/// The names in a folder, by their [`likeness`].
type Listing = BTreeMap<String, Vec<String>>;

pub(super) struct Search<'a> {
    files: &'a dyn Files,
    /// `None` for a folder whose names cannot be told.
    listings: RefCell<BTreeMap<PathBuf, Option<Listing>>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(files: &'a dyn Files) -> Self {
        Self { files, listings: RefCell::default() }
    }

    /// The paths to try, the likeliest first. None is on a network, or above the usual folders unless a name leads there.
    pub(super) fn places<'s>(
        &'s self,
        from: &'s [&Path],
        names: &'s [&str],
    ) -> impl Iterator<Item = PathBuf> + 's {
        let pairs = || names.iter().flat_map(|name| from.iter().map(move |file| (*file, *name)));
        let as_written = |absolute: bool| {
            pairs()
                .filter(move |(_, name)| is_absolute(name) == absolute)
                .filter_map(|(file, name)| locate(file, name).ok())
        };
        let nearby = pairs().flat_map(|(file, name)| self.near(file, name, None));
        let converted = pairs().filter(|(_, name)| !name.to_ascii_lowercase().ends_with(".mtl")).flat_map(
            move |(file, name)| {
                STAND_INS.into_iter().flat_map(move |extension| self.near(file, name, Some(extension)))
            },
        );
        // Listings come first, so that a disk which ignores case gives the same spelling as one which does not.
        // A path from the root comes late, so that the artist's machine finds the same file as everybody else's.
        nearby
            .chain(as_written(false))
            .chain(as_written(true).filter(|path| path.is_absolute()))
            .chain(converted)
    }

    /// The places round `file` that have the last part of `name`, with another extension if one is given.
    fn near(&self, file: &Path, name: &str, extension: Option<&str>) -> Vec<PathBuf> {
        let mut parts = Vec::from_iter(name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")));
        let Some(last) = parts.pop() else { return Vec::new() };
        let stem = last.rsplit_once('.').map_or(last, |(stem, _)| stem);
        let last = extension.map_or_else(|| last.to_owned(), |extension| format!("{stem}.{extension}"));
        // The FBX SDK unpacks embedded images into this.
        let unpacked = format!("{}.fbm", file.file_stem().unwrap_or_default().to_string_lossy());
        let unpacked = [unpacked.as_str()];
        let whole = Some(&parts[..]).filter(|_| !is_absolute(name));
        let tails = (0..=parts.len().min(MAX_KEPT_FOLDERS)).rev().map(|kept| &parts[parts.len() - kept..]);
        let folders = whole.into_iter().chain(tails).chain(USUAL_FOLDERS).chain([&unpacked[..]]);
        let start = file.parent().unwrap_or(Path::new(""));
        let found = folders.filter_map(|folders| {
            folders
                .iter()
                .copied()
                .chain([&*last])
                .try_fold(start.to_owned(), |path, part| self.entry(&path, part))
        });
        found.collect()
    }

    /// What `folder` holds under this name, or under the only one that is like it.
    fn entry(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        // A drive's letter or a URL's scheme would lead out of the folder.
        if name.contains(':') {
            return None;
        }
        let mut listings = self.listings.borrow_mut();
        let listing = listings.entry(folder.to_owned()).or_insert_with(|| {
            let mut listing = Listing::new();
            for name in self.files.names_in(folder)? {
                listing.entry(likeness(&name)).or_default().push(name);
            }
            Some(listing)
        });
        let (Some(listing), false) = (listing, name == "..") else { return Some(folder.join(name)) };
        let unescaped = percent_decode_str(name);
        let (is_unicode, plain) = (unescaped.clone().decode_utf8().is_ok(), unescaped.decode_utf8_lossy());
        let alike = listing.get(&likeness(name)).or_else(|| listing.get(&likeness(&plain)))?;
        let is_same =
            |found: &&String| [name, &plain].iter().any(|name| name.to_lowercase() == found.to_lowercase());
        let only = || match &Vec::from_iter(alike.iter().filter(|found| !is_unicode || is_same(found)))[..] {
            [only] => Some(*only),
            _ => None,
        };
        alike.iter().find(|found| *found == name).or_else(only).map(|found| folder.join(found))
    }
}

/// What stays of a name on a disk that ignores case, and in a code page that is not known: its ASCII, in lower case,
/// with one mark for each run of other letters.
fn likeness(name: &str) -> String {
    let mut letters = Vec::from_iter(
        name.chars().map(|letter| if letter.is_ascii() { letter.to_ascii_lowercase() } else { '?' }),
    );
    letters.dedup_by(|a, b| (*a, *b) == ('?', '?'));
    letters.into_iter().collect()
}

/// On any platform.
fn is_absolute(name: &str) -> bool {
    name.starts_with(['/', '\\']) || name.contains(":/") || name.contains(":\\")
}
