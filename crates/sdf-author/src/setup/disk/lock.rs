//! One writer at a time. The operating system holds the lock, so it ends with its process.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sdf_core::{Code, Error, Result};

use super::layout::LOCK;
use super::storage::{Storage, create_folders};
use crate::files::unwritable;

/// A neighbour that fails may remove the empty parent folder that both were about to use.
const ATTEMPTS: u32 = 4;

/// The right to write in a folder. Dropping it removes its file, and any empty folders that were made for it.
pub struct Lock<'a> {
    storage: &'a dyn Storage,
    path: PathBuf,
    held: Option<Box<dyn Send>>,
    new_folders: Vec<PathBuf>,
}

impl<'a> Lock<'a> {
    /// Creates the folder if it is not there.
    pub fn take(storage: &'a dyn Storage, folder: &Path) -> Result<Self> {
        let mut lock = Self { storage, path: folder.join(LOCK), held: None, new_folders: Vec::new() };
        let mut attempt = 1;
        loop {
            match create_folders(storage, folder, &mut lock.new_folders)
                .and_then(|()| storage.lock(&lock.path))
            {
                Ok(held) => {
                    lock.held = Some(held);
                    return Ok(lock);
                }
                Err(error) if error.kind() == ErrorKind::NotFound && attempt < ATTEMPTS => attempt += 1,
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Err(Self::busy(folder)),
                Err(error) => return Err(unwritable(folder, &error)),
            }
        }
    }

    pub fn busy(folder: &Path) -> Error {
        Error::new(Code::SetupBusy, "another command is writing this setup; try again when it has finished")
            .in_file(folder.display())
    }
}

impl Drop for Lock<'_> {
    fn drop(&mut self) {
        if let Some(_held) = self.held.take() {
            // A file left behind locks nothing, and the next command removes it.
            let _ = self.storage.remove_file(&self.path);
        }
        for folder in self.new_folders.iter().rev() {
            // This fails, rightly, once the folder has files.
            let _ = self.storage.remove_folder(folder);
        }
    }
}
