//! Storage in memory, so that no path in an input can reach the disk.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use sdf_author::{Files, Storage};

/// By absolute path. A folder has no bytes.
pub(crate) type Tree = BTreeMap<PathBuf, Option<Vec<u8>>>;

pub(crate) struct Memory(Mutex<Tree>);

fn absolute(path: &Path) -> PathBuf {
    let mut absolute = PathBuf::from("/");
    for part in path.components() {
        match part {
            Component::Normal(name) => absolute.push(name),
            Component::ParentDir => drop(absolute.pop()),
            _ => {}
        }
    }
    absolute
}

impl Memory {
    pub(crate) fn new(tree: Tree) -> Self {
        Self(Mutex::new(tree))
    }

    pub(crate) fn tree(&self) -> MutexGuard<'_, Tree> {
        self.0.lock().unwrap()
    }
}

impl Files for Memory {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(self
            .tree()
            .get(&absolute(path))
            .ok_or(ErrorKind::NotFound)?
            .clone()
            .ok_or(ErrorKind::IsADirectory)?)
    }
}

impl Storage for Memory {
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.real_path(&path.join(".."))?;
        self.tree().insert(absolute(path), Some(bytes.to_vec()));
        Ok(())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let (from, to, mut tree) = (self.real_path(from)?, absolute(to), self.tree());
        let moved = Vec::from_iter(tree.extract_if(.., |path, _| path.starts_with(&from)));
        for (path, bytes) in moved {
            tree.insert(absolute(&to.join(path.strip_prefix(&from).unwrap())), bytes);
        }
        Ok(())
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        Ok(self.tree().remove(&absolute(path)).map(drop).ok_or(ErrorKind::NotFound)?)
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        self.real_path(&path.join(".."))?;
        if self.real_path(path).is_ok() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.tree().insert(absolute(path), None);
        Ok(())
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        if self.list(path)?.is_empty() {
            self.remove_file(path)
        } else {
            Err(ErrorKind::DirectoryNotEmpty.into())
        }
    }

    fn sync_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        let (folder, tree) = (self.real_path(folder)?, self.tree());
        let inside = tree.iter().filter(|(path, _)| path.parent() == Some(&folder));
        Ok(inside.map(|(path, bytes)| (path.clone(), bytes.is_none())).collect())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let path = absolute(path);
        let exists = path.parent().is_none() || self.tree().contains_key(&path);
        Ok(exists.then_some(path).ok_or(ErrorKind::NotFound)?)
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn Send>> {
        self.write(path, &[]).map(|()| Box::new(()) as _)
    }
}
