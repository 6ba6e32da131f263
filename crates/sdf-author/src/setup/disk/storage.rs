//! The file operations that setups are kept with.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use sdf_core::{Code, Error, Result};

use super::layout::RESERVED_PREFIX;
use super::links::without_links;
use crate::files::{check_ordinary, unreadable, unwritable};
use crate::patience::overwrite;
use crate::{Disk, Files};

/// Where setups are kept. Wrap [`Disk`] to check files out of version control first, or to test with faults.
pub trait Storage: Files {
    /// Creates or empties the file and writes it. It returns once the bytes would survive a power cut.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Moves a file or folder in one step, replacing a file that is at `to`. [`Disk`] refuses one that is read-only.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    /// Removes a file or a link.
    fn remove_file(&self, path: &Path) -> io::Result<()>;

    /// Creates a folder whose parent exists.
    fn create_folder(&self, path: &Path) -> io::Result<()>;

    /// Removes an empty folder.
    fn remove_folder(&self, path: &Path) -> io::Result<()>;

    /// Returns once the folder's list of names would survive a power cut.
    fn sync_folder(&self, path: &Path) -> io::Result<()>;

    /// The paths in a folder, each with whether it is a folder. A link to a folder is not one.
    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>>;

    /// The absolute path, without links, of something that exists.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// Creates the file if need be, and locks it until the result is dropped or the process dies.
    ///
    /// It fails with [`ErrorKind::WouldBlock`] while another holds it. A holder removes the file before letting go.
    fn lock(&self, path: &Path) -> io::Result<Box<dyn Send>>;
}

impl Storage for Disk {
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = File::create(path)?;
        file.write_all(bytes)?;
        file.sync_all()
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        overwrite(to, || fs::rename(from, to))
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        overwrite(path, || fs::remove_file(path))
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir(path)
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        fs::remove_dir(path)
    }

    fn sync_folder(&self, path: &Path) -> io::Result<()> {
        // Windows cannot open a folder this way, and NTFS journals its names.
        if !cfg!(unix) {
            return Ok(());
        }
        match File::open(path)?.sync_all() {
            // Some network file systems have no such call.
            Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
            result => result,
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        let describe = |entry: fs::DirEntry| Ok((entry.path(), entry.file_type()?.is_dir()));
        fs::read_dir(folder)?.map(|entry| entry.and_then(describe)).collect()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        // The system's own answer also knows a name's true case and other names for a drive, where it can give one.
        fs::canonicalize(path).or_else(|_| without_links(path))
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn Send>> {
        // A link would lead the file elsewhere, and a pipe would never open.
        if_there(path.symlink_metadata())?.as_ref().map_or(Ok(()), check_ordinary)?;
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(path)?;
            file.try_lock()?;
            // The last holder may have removed the file since it was opened, and a lock on that guards nothing.
            let held = Handle::from_file(file)?;
            if if_there(Handle::from_path(path))?.is_some_and(|current| current == held) {
                return Ok(Box::new(held));
            }
        }
    }
}

/// `None` where the fault is only that nothing of the kind is at the path.
pub(super) fn if_there<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    use ErrorKind::{InvalidFilename, InvalidInput, IsADirectory, NotADirectory, NotFound};
    match result {
        Err(error)
            if matches!(
                error.kind(),
                NotFound | NotADirectory | IsADirectory | InvalidFilename | InvalidInput
            ) =>
        {
            Ok(None)
        }
        result => result.map(Some),
    }
}

pub fn read_if_there(files: &dyn Files, path: &Path) -> Result<Option<Vec<u8>>> {
    if_there(files.bytes(path)).map_err(|error| unreadable(path, &error))
}

pub(super) fn real_path_if_there(storage: &dyn Storage, path: &Path) -> Result<Option<PathBuf>> {
    if_there(storage.real_path(path)).map_err(|error| unreadable(path, &error))
}

pub fn exists(storage: &dyn Storage, path: &Path) -> Result<bool> {
    real_path_if_there(storage, path).map(|real| real.is_some())
}

/// Names the path in the error of an operation that changes it.
pub(super) fn writing<T>(path: &Path, operation: impl FnOnce(&Path) -> io::Result<T>) -> Result<T> {
    operation(path).map_err(|error| unwritable(path, &error))
}

/// Creates the folder with its parents, and adds to `made` those that were not there.
pub(super) fn create_folders(storage: &dyn Storage, path: &Path, made: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut result = storage.create_folder(path);
    if let (Err(error), Some(parent)) = (&result, path.parent())
        && error.kind() == ErrorKind::NotFound
    {
        create_folders(storage, parent, made)?;
        result = storage.create_folder(path);
    }
    match result {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        result => result.map(|()| made.push(path.to_owned())),
    }
}

/// Removes a folder with all that is in it. It follows no link.
pub(super) fn remove_tree(storage: &dyn Storage, folder: &Path) -> io::Result<()> {
    // Whether it is a link shows only in its parent's list.
    let siblings = if_there(storage.list(folder.parent().unwrap_or(folder)))?.unwrap_or_default();
    let entry = siblings.iter().find(|(path, _)| path.file_name() == folder.file_name());
    entry.map_or(Ok(()), |(path, is_folder)| remove_entry(storage, path, *is_folder))
}

fn remove_entry(storage: &dyn Storage, path: &Path, is_folder: bool) -> io::Result<()> {
    if !is_folder {
        return storage.remove_file(path);
    }
    storage.list(path)?.iter().try_for_each(|(inner, is_folder)| remove_entry(storage, inner, *is_folder))?;
    storage.remove_folder(path)
}

/// Writes a file durably, and reads it back.
pub(super) fn write_checked(storage: &dyn Storage, path: &Path, bytes: &[u8]) -> Result<()> {
    writing(path, |path| storage.write(path, bytes))?;
    read_back(storage, path, Some(bytes))
}

/// Writes a file whole or not at all, outside any setup's lock. Other `owner`s may be writing the same bytes there.
pub fn add_shared_file(storage: &dyn Storage, path: &Path, bytes: &[u8], owner: &Path) -> Result<()> {
    let owner = real_path_if_there(storage, owner)?.unwrap_or_else(|| owner.to_owned());
    let owner = blake3::hash(owner.as_os_str().as_encoded_bytes()).to_hex();
    let draft = path.with_file_name(format!("{RESERVED_PREFIX}{}", &owner[..16]));
    writing(path.parent().unwrap_or(path), |folder| create_folders(storage, folder, &mut Vec::new()))?;
    let written = write_checked(storage, &draft, bytes)
        .and_then(|()| writing(path, |path| storage.rename(&draft, path)));
    if written.is_err() {
        let _ = storage.remove_file(&draft);
    }
    written
}

pub(super) fn read_back(storage: &dyn Storage, path: &Path, expected: Option<&[u8]>) -> Result<()> {
    if read_if_there(storage, path)?.as_deref() == expected {
        return Ok(());
    }
    let message = "it does not read back as it was written; check the disk, then try again";
    Err(Error::new(Code::WriteUnsound, message).in_file(path.display()))
}
