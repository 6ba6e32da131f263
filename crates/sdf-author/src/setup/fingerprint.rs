//! Evidence of what a file held when a setup was last written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use sdf_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::disk::read_if_there;
use crate::Files;

/// A file that was looked for and not found has only a path.
#[cfg_attr(feature = "schema", sdf_core::describe(schema))]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprint {
    /// Where it was.
    pub path: String,
    /// In bytes, with Unix line ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
    /// The hash of those bytes, in hex.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blake3: Option<String>,
}

impl Fingerprint {
    pub fn of(path: &str, bytes: Option<&[u8]>) -> Self {
        let bytes = bytes.map(with_plain_line_ends);
        Self {
            path: path.into(),
            size: bytes.as_ref().map(|bytes| bytes.len() as u64),
            blake3: bytes.map(|bytes| blake3::hash(&bytes).to_string()),
        }
    }

    /// Paths are not compared, since a file that was only moved has not changed.
    pub fn agrees_with(&self, other: &Self) -> bool {
        (self.size, &self.blake3) == (other.size, &other.blake3)
    }

    pub fn matches(&self, bytes: Option<&[u8]>) -> bool {
        self.agrees_with(&Self::of("", bytes))
    }
}

/// Text, which as for git is whatever has no zero byte, with the line ends that it would have on Unix.
fn with_plain_line_ends(bytes: &[u8]) -> Cow<'_, [u8]> {
    if bytes.contains(&0) || !bytes.contains(&b'\r') {
        return bytes.into();
    }
    let is_kept = |(index, byte): &(usize, &u8)| **byte != b'\r' || bytes.get(index + 1) != Some(&b'\n');
    bytes.iter().enumerate().filter(is_kept).map(|(_, byte)| *byte).collect()
}

/// Fingerprints whatever is read through it, so that the evidence is of the very bytes that were used.
pub struct Recorder<'a> {
    files: &'a dyn Files,
    seen: Mutex<BTreeMap<PathBuf, Result<Fingerprint>>>,
}

impl<'a> Recorder<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, seen: Mutex::default() }
    }

    /// What was asked for, in order of path. A file that was there and could not be read is an error even where
    /// the reader went on without it, since it would be missed from the bake by accident.
    pub fn finish(self) -> Result<Vec<(PathBuf, Fingerprint)>> {
        let seen = self.seen.into_inner().unwrap_or_else(PoisonError::into_inner);
        seen.into_iter().map(|(path, fingerprint)| Ok::<_, Error>((path, fingerprint?))).collect()
    }
}

impl Files for Recorder<'_> {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = read_if_there(self.files, path);
        let fingerprint =
            bytes.as_ref().map(|bytes| Fingerprint::of("", bytes.as_deref())).map_err(Error::clone);
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        if seen.get(path).is_none_or(Result::is_ok) {
            seen.insert(path.to_owned(), fingerprint);
        }
        bytes.map_err(io::Error::other)?.ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn names_in(&self, folder: &Path) -> Option<Vec<String>> {
        self.files.names_in(folder)
    }
}
