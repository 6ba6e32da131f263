//! The disk, with one operation going wrong.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sdf_author::{Disk, Files, Storage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// That one operation fails.
    Denied,
    /// From there on, whatever needs space fails, and a write stops half way.
    DiskFull,
    /// A rename takes place and reports that it failed, as it can over a network.
    RenameFails,
    /// A write or a rename damages its file and reports nothing.
    Corrupts,
    /// The process is gone: that operation stops half way, and no other has any effect.
    Dies,
}

pub struct Faulty {
    fault: Fault,
    at: usize,
    log: Mutex<Vec<(&'static str, PathBuf)>>,
}

impl Faulty {
    pub fn new(fault: Fault, at: usize) -> Self {
        Self { fault, at, log: Mutex::default() }
    }

    pub fn faultless() -> Self {
        Self::new(Fault::Denied, usize::MAX)
    }

    /// Every operation so far, with the path that it reads or changes.
    pub fn log(&self) -> Vec<(&'static str, PathBuf)> {
        self.log.lock().unwrap().clone()
    }

    fn attempt<T>(
        &self,
        name: &'static str,
        path: &Path,
        run: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<T> {
        let mut log = self.log.lock().unwrap();
        let (is_first, is_due) = (log.len() == self.at, log.len() >= self.at);
        log.push((name, path.to_owned()));
        let damage = || {
            if let Ok(bytes) = std::fs::read(path) {
                std::fs::write(path, &bytes[..bytes.len() / 2]).unwrap();
            }
        };
        let kind = match (self.fault, name) {
            (Fault::Denied, _) if is_first => ErrorKind::PermissionDenied,
            (Fault::DiskFull, "write" | "create_folder") if is_due => ErrorKind::StorageFull,
            (Fault::RenameFails, "rename") if is_first => return run().and(Err(ErrorKind::TimedOut.into())),
            (Fault::Corrupts, "write" | "rename") if is_first => return run().inspect(|_| damage()),
            (Fault::Dies, _) if is_due => ErrorKind::Other,
            _ => return run(),
        };
        if name == "write" && is_first && self.fault != Fault::Denied {
            run().map(|_| damage())?;
        }
        Err(kind.into())
    }
}

impl Files for Faulty {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.attempt("read", path, || Disk.bytes(path))
    }
}

/// Nothing is flushed, which no test could see and thousands of runs would wait for.
impl Storage for Faulty {
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.attempt("write", path, || std::fs::write(path, bytes))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.attempt("rename", to, || Disk.rename(from, to))
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        self.attempt("remove_file", path, || Disk.remove_file(path))
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        if path.exists() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.attempt("create_folder", path, || Disk.create_folder(path))
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        self.attempt("remove_folder", path, || Disk.remove_folder(path))
    }

    fn sync_folder(&self, path: &Path) -> io::Result<()> {
        self.attempt("sync_folder", path, || path.metadata().map(drop))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        self.attempt("list", folder, || Disk.list(folder))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.attempt("real_path", path, || Disk.real_path(path))
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn Send>> {
        self.attempt("lock", path, || Disk.lock(path))
    }
}
