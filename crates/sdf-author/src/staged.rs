//! Writes several files so that a failure leaves none half written.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sdf_core::Result;
use tempfile::TempPath;

use crate::files::{check_ordinary, unwritable};
use crate::patience::{overwrite, refuse_read_only};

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
        if let Ok(present) = path.metadata() {
            check_ordinary(&present)?;
            refuse_read_only(path)?;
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
            overwrite(&path, || std::fs::rename(&file, &path)).map_err(|error| unwritable(&path, &error))?;
            // It is no longer there to be removed.
            let _ = file.keep();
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
