//! Replaces several files as one: stage, check, back up, replace, check again. Any failure puts everything back.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sdf_core::{Code, Error, Result};

use super::backup::{self, Backup};
use super::journal::{Entry, Journal, clear_staging, old_copy};
use super::layout::{Contents, STAGING};
use super::storage::{Storage, create_folders, exists, read_back, read_if_there, write_checked, writing};

/// A change to a folder whose lock the caller holds.
pub struct Transaction<'a> {
    pub storage: &'a dyn Storage,
    pub folder: &'a Path,
    /// The files that may be replaced, as they were when the caller decided to.
    pub before: &'a Contents,
    /// What they become. Those that are only in `before` are removed.
    pub after: &'a Contents,
    /// The file that describes the others, and so goes in last.
    pub last: &'a str,
    pub backup: Option<&'a Backup>,
    /// The name of an older backup that is still referred to, and is not to be pruned.
    pub spared_backup: Option<&'a str>,
}

impl Transaction<'_> {
    /// The paths that differ, in the order in which they are replaced.
    pub fn changed(&self) -> Vec<&str> {
        let paths = BTreeSet::from_iter(self.before.keys().chain(self.after.keys()).map(String::as_str));
        let mut changed =
            Vec::from_iter(paths.into_iter().filter(|path| self.before.get(*path) != self.after.get(*path)));
        changed.sort_by_key(|path| *path == self.last);
        changed
    }

    /// `check` sees the new files in their places, and can still call it all off.
    ///
    /// Returns what went wrong in tidying up after the commit, if anything did.
    pub fn run(&self, check: &dyn Fn() -> Result<()>) -> Result<Option<Error>> {
        let Self { storage, folder, .. } = *self;
        let entry = |path: &str| Entry {
            path: path.into(),
            existed: self.before.contains_key(path),
            new_blake3: self.after.get(path).map(|bytes| blake3::hash(bytes).to_string()),
        };
        let journal = Journal {
            entries: self.changed().into_iter().map(entry).collect(),
            backup: self.backup.map(|backup| backup.name.clone()),
        };
        if let Err(error) = self.stage(&journal).and_then(|()| self.refuse_outside_changes()) {
            // Whatever stays is cleared by the next command.
            let _ = clear_staging(storage, folder);
            return Err(error);
        }
        let mut replaced = 0;
        let committed = journal
            .begin(storage, folder)
            .and_then(|()| self.replace(&journal, &mut replaced))
            .and_then(|()| check())
            .and_then(|()| journal.end(storage, folder));
        if let Err(error) = committed {
            return Err(match self.roll_back(&journal, replaced) {
                Ok(()) => error,
                Err(_) => {
                    let message =
                        format!("{}; the next command on the setup puts its old files back", error.message());
                    Error::new(error.code(), message).in_file(error.file().unwrap_or_default())
                }
            });
        }
        let pruned = backup::prune(storage, folder, self.spared_backup);
        Ok(pruned.and(clear_staging(storage, folder)).err())
    }

    fn new_copy(&self, index: usize) -> PathBuf {
        self.folder.join(STAGING).join(format!("new-{index}"))
    }

    fn stage(&self, journal: &Journal) -> Result<()> {
        writing(&self.folder.join(STAGING), |staging| self.storage.create_folder(staging))?;
        for (index, entry) in journal.entries.iter().enumerate() {
            for (contents, copy) in
                [(self.after, self.new_copy(index)), (self.before, old_copy(self.folder, index))]
            {
                if let Some(bytes) = contents.get(&entry.path) {
                    write_checked(self.storage, &copy, bytes)?;
                }
            }
        }
        self.backup.map_or(Ok(()), |backup| backup.stage(self.storage, self.folder))
    }

    /// A bake takes long enough for somebody to save a file meanwhile.
    fn refuse_outside_changes(&self) -> Result<()> {
        for (path, bytes) in self.before {
            let path = self.folder.join(path);
            if read_if_there(self.storage, &path)?.as_ref() != Some(bytes) {
                let message = "it was changed while the setup was being rebuilt, so nothing was replaced; validate, then try again";
                return Err(Error::new(Code::ChangedMeanwhile, message).in_file(path.display()));
            }
        }
        for path in self.after.keys().filter(|path| !self.before.contains_key(*path)) {
            let path = self.folder.join(path);
            if exists(self.storage, &path)? {
                let message =
                    "the setup needs this name for an output, and does not own what is there; move that away";
                return Err(Error::new(Code::NotOwned, message).in_file(path.display()));
            }
        }
        Ok(())
    }

    fn replace(&self, journal: &Journal, replaced: &mut usize) -> Result<()> {
        let Self { storage, folder, .. } = *self;
        self.backup.map_or(Ok(()), |backup| backup.publish(storage, folder))?;
        for (index, entry) in journal.entries.iter().enumerate() {
            let (path, bytes) = (folder.join(&entry.path), self.after.get(&entry.path));
            writing(&path, |path| {
                if let (false, Some(parent)) = (entry.existed, path.parent()) {
                    create_folders(storage, parent, &mut Vec::new())?;
                }
                if bytes.is_some() {
                    storage.rename(&self.new_copy(index), path)
                } else {
                    storage.remove_file(path)
                }
            })?;
            *replaced += 1;
            read_back(storage, &path, bytes.map(Vec::as_slice))?;
        }
        Ok(())
    }

    fn roll_back(&self, journal: &Journal, replaced: usize) -> Result<()> {
        let Self { storage, folder, .. } = *self;
        // These are known to be ours, even where they were damaged on the way and the journal would spare them.
        for (index, entry) in journal.entries.iter().enumerate().take(replaced) {
            entry.put_back(storage, folder, index)?;
        }
        journal.undo(storage, folder)?;
        let _ = clear_staging(storage, folder);
        Ok(())
    }
}
