//! The other files that a mesh file names. None is ever fetched over a network.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use sdf_core::Result;

use super::limits::REFERRED_BYTES;
use crate::files::{Files, check_local, local_path};

pub(super) struct References<'a> {
    files: &'a dyn Files,
    /// In bytes. A file can name the same data any number of times.
    spent: Cell<u64>,
}

impl<'a> References<'a> {
    pub(super) fn new(files: &'a dyn Files) -> Self {
        Self { files, spent: Cell::new(0) }
    }

    /// Reads a path that [`locate`] gave.
    pub(super) fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.check()?;
        let bytes = self.files.read(path)?;
        self.spend(bytes.len()).map(|()| bytes)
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

/// The path that `file` means by `reference`, unless that is on a network.
pub(super) fn locate(file: &Path, reference: &str) -> Result<PathBuf> {
    check_local(&decoded(reference))?;
    local_path(file, reference)
}

/// A URI without its percent signs.
pub(super) fn decoded(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned()
}
