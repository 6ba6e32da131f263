//! Reading files through the caller, and writing several so that a failure leaves none half written.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sdf_core::{Code, Error, Result};
use tempfile::TempPath;

/// Where files come from: the disk, an archive, or memory in a browser.
pub trait Files: Sync {
    /// The whole file.
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The whole file, or an error that names it.
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.bytes(path).map_err(|error| unreadable(path, &error))
    }
}

/// The machine's own files.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        std::fs::read(path)
    }
}

/// Files in memory, by path.
impl Files for std::collections::BTreeMap<PathBuf, Vec<u8>> {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// Files that are written in full beside their places, and appear there only on [`Staged::commit`].
///
/// Dropping it removes them, with the folders that it made for them.
#[derive(Debug, Default)]
pub struct Staged {
    files: Vec<(TempPath, PathBuf)>,
    new_folders: Vec<PathBuf>,
}

impl Staged {
    /// Writes the file under a temporary name.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write(path, bytes).map_err(|error| unwritable(path, &error))
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let missing =
            folder.ancestors().take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists());
        for folder in Vec::from_iter(missing).into_iter().rev() {
            std::fs::create_dir_all(folder)?;
            self.new_folders.push(folder.to_owned());
        }
        // Made by hand so that it gets the permissions of an ordinary file.
        let create = |path: &Path| std::fs::File::create_new(path);
        let mut file = tempfile::Builder::new().prefix(".sdf-").make_in(folder, create)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        self.files.push((file.into_temp_path(), path.to_owned()));
        Ok(())
    }

    /// Puts the files in their places, in the order they were added.
    pub fn commit(mut self) -> Result<()> {
        for (file, path) in std::mem::take(&mut self.files) {
            file.persist(&path).map_err(|failure| unwritable(&path, &failure.error))?;
        }
        self.new_folders.clear();
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        self.files.clear();
        for folder in self.new_folders.iter().rev() {
            // This fails, rightly, if something else has put a file there.
            let _ = std::fs::remove_dir(folder);
        }
    }
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Error {
    let message = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file; check the path".to_owned(),
        _ => format!("cannot be read: {error}"),
    };
    Error::new(Code::File, message).in_file(path.display())
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Error {
    let advice = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "; free some space and try again",
        io::ErrorKind::PermissionDenied => "; check its permissions, and that no other program has it open",
        _ => "",
    };
    Error::new(Code::File, format!("cannot be written: {error}{advice}")).in_file(path.display())
}

/// The path that a file refers to as `reference`, which may use either kind of slash.
pub(crate) fn beside(file: &Path, reference: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(reference.replace('\\', "/"))
}
