//! The undo log. While it exists the old files are the true ones; removing it is the commit.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use sdf_core::{Code, Error, Result, json};
use serde::{Deserialize, Serialize};

use super::backup;
use super::layout::{LOCK, STAGING};
use super::paths::check_inside;
use super::storage::{Storage, exists, if_there, read_if_there, remove_tree, writing};
use crate::Files;

const JOURNAL: &str = "journal.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    pub(super) entries: Vec<Entry>,
    /// The name of the backup that this write adds.
    pub(super) backup: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) path: String,
    /// Whether there was a file, whose copy is at [`old_copy`].
    pub(super) existed: bool,
    /// The hash of what replaces it; `None` if it is being removed.
    pub(super) new_blake3: Option<String>,
}

pub(super) fn old_copy(folder: &Path, index: usize) -> PathBuf {
    folder.join(STAGING).join(format!("old-{index}"))
}

fn journal_path(folder: &Path) -> PathBuf {
    folder.join(STAGING).join(JOURNAL)
}

/// Whether a writer is at work in the folder, or one died there.
pub fn is_disturbed(storage: &dyn Storage, folder: &Path) -> Result<bool> {
    Ok(exists(storage, &folder.join(LOCK))? || exists(storage, &folder.join(STAGING))?)
}

/// Whether the folder may hold a mixture of old and new files.
pub fn is_being_replaced(storage: &dyn Storage, folder: &Path) -> Result<bool> {
    exists(storage, &journal_path(folder))
}

/// Undoes a write that did not commit, and says whether there was one. The caller holds the lock.
pub fn recover(storage: &dyn Storage, folder: &Path) -> Result<bool> {
    let journal = Journal::read(storage, folder)?;
    if let Some(journal) = &journal {
        journal.entries.iter().try_for_each(|entry| {
            check_inside(storage, folder, &entry.path)
                .map_err(|error| error.in_file(journal_path(folder).display()))
        })?;
        journal.undo(storage, folder)?;
    }
    clear_staging(storage, folder).map(|()| journal.is_some())
}

/// Only for when there is no journal.
pub(super) fn clear_staging(storage: &dyn Storage, folder: &Path) -> Result<()> {
    writing(&folder.join(STAGING), |staging| {
        // A journal that came back after a power cut would need the old copies.
        if_there(storage.sync_folder(staging))?;
        remove_tree(storage, staging)
    })
}

impl Journal {
    fn read(files: &dyn Files, folder: &Path) -> Result<Option<Self>> {
        let path = journal_path(folder);
        let damaged = |_| {
            let message = format!("is damaged; remove {STAGING}, then validate the setup");
            Error::new(Code::File, message).in_file(path.display())
        };
        let read = |bytes: Vec<u8>| json::read(&json::parse(&bytes)?);
        read_if_there(files, &path)?.map(read).transpose().map_err(damaged)
    }

    pub(super) fn begin(&self, storage: &dyn Storage, folder: &Path) -> Result<()> {
        let staging = folder.join(STAGING);
        let draft = staging.join("journal-draft");
        writing(&journal_path(folder), |path| {
            storage.write(&draft, &serde_json::to_vec(self)?)?;
            // The copies that it speaks of must be there before it is.
            storage.sync_folder(&staging)?;
            storage.rename(&draft, path)?;
            storage.sync_folder(&staging)?;
            storage.sync_folder(folder)
        })
    }

    /// Makes the files durable as they are now, and gives up the way back.
    pub(super) fn end(&self, storage: &dyn Storage, folder: &Path) -> Result<()> {
        let paths = Vec::from_iter(self.entries.iter().map(|entry| folder.join(&entry.path)));
        for parent in BTreeSet::from_iter(paths.iter().filter_map(|path| path.parent())) {
            writing(parent, |parent| if_there(storage.sync_folder(parent)))?;
        }
        writing(&journal_path(folder), |path| if_there(storage.remove_file(path)))?;
        Ok(())
    }

    /// Needs no free space, and can be interrupted and run again.
    pub(super) fn undo(&self, storage: &dyn Storage, folder: &Path) -> Result<()> {
        for (index, entry) in self.entries.iter().enumerate() {
            let path = folder.join(&entry.path);
            let now = read_if_there(storage, &path)?.map(|bytes| blake3::hash(&bytes).to_string());
            // Anything else is the old file still, or what somebody has saved since the crash.
            if now.is_none() || now == entry.new_blake3 {
                entry.put_back(storage, folder, index)?;
            }
        }
        if let Some(name) = &self.backup {
            backup::withdraw(storage, folder, name)?;
        }
        self.end(storage, folder)
    }
}

impl Entry {
    pub(super) fn put_back(&self, storage: &dyn Storage, folder: &Path, index: usize) -> Result<()> {
        writing(&folder.join(&self.path), |path| {
            // A copy that is gone has been put back already.
            if_there(if self.existed {
                storage.rename(&old_copy(folder, index), path)
            } else {
                storage.remove_file(path)
            })
        })?;
        Ok(())
    }
}

/// A folder's files as they will be once an interrupted write is undone, for readers that must not write.
pub struct Settled<'a> {
    files: &'a dyn Files,
    folder: &'a Path,
    entries: Vec<Entry>,
}

impl<'a> Settled<'a> {
    pub fn new(files: &'a dyn Files, folder: &'a Path) -> Self {
        let journal = Journal::read(files, folder).ok().flatten();
        Self { files, folder, entries: journal.map_or_else(Vec::new, |journal| journal.entries) }
    }
}

impl Files for Settled<'_> {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.entries.iter().enumerate().find(|(_, entry)| self.folder.join(&entry.path) == path) {
            Some((_, entry)) if !entry.existed => Err(io::ErrorKind::NotFound.into()),
            Some((index, _)) => if_there(self.files.bytes(&old_copy(self.folder, index)))?
                .map_or_else(|| self.files.bytes(path), Ok),
            None => self.files.bytes(path),
        }
    }
}
