//! Exact copies of a setup's files, in numbered folders inside it.
//!
//! A backup's name ends in a hash of its contents. That shows damage, and keeps a manifest that came from a
//! colleague's checkout from naming a different backup in this one.

use std::path::Path;

use sdf_core::{Code, Error, Result, json};

use super::layout::{BACKUPS, Contents, STAGING};
use super::paths::is_plain;
use super::storage::{
    Storage, create_folders, exists, if_there, read_back, read_if_there, remove_tree, write_checked, writing,
};
use crate::files::unreadable;

/// The list of a backup's files, so that what a file browser leaves there is not restored.
const INDEX: &str = ".sdf-index.json";
const GIT_IGNORE: &str = ".gitignore";
const IGNORE_ALL: &[u8] = b"*\n";
const STAGED: &str = "backup";
const HASH_DIGITS: usize = 8;

pub struct Backup {
    pub name: String,
    pub contents: Contents,
}

/// The backups in a setup, oldest first.
pub fn backup_names(storage: &dyn Storage, folder: &Path) -> Result<Vec<String>> {
    let backups = folder.join(BACKUPS);
    let entries = if_there(storage.list(&backups)).map_err(|error| unreadable(&backups, &error))?;
    let names = entries.iter().flatten().filter_map(|(path, _)| path.file_name()?.to_str());
    let mut numbered = Vec::from_iter(names.filter_map(|name| Some((number(name)?, name.to_owned()))));
    numbered.sort();
    Ok(numbered.into_iter().map(|(_, name)| name).collect())
}

/// `None` if it is not the name of a backup.
fn number(name: &str) -> Option<u64> {
    let (number, hash) = name.split_once('-')?;
    let is_hash = hash.len() == HASH_DIGITS && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
    number.parse().ok().filter(|_| is_hash)
}

fn digest(contents: &Contents) -> String {
    let mut hasher = blake3::Hasher::new();
    for (path, bytes) in contents {
        hasher.update(blake3::hash(path.as_bytes()).as_bytes()).update(blake3::hash(bytes).as_bytes());
    }
    hasher.finalize().to_hex()[..HASH_DIGITS].into()
}

impl Backup {
    /// How many a setup keeps.
    pub const KEPT: usize = 10;

    /// The next backup of the folder, not yet written.
    pub fn of(storage: &dyn Storage, folder: &Path, contents: Contents) -> Result<Self> {
        let newest = backup_names(storage, folder)?.last().and_then(|name| number(name)).unwrap_or(0);
        Ok(Self { name: format!("{:04}-{}", newest.saturating_add(1), digest(&contents)), contents })
    }

    /// Its folder, from the setup's.
    pub fn path(name: &str) -> String {
        format!("{BACKUPS}/{name}")
    }

    /// The name in what [`Backup::path`] gave.
    pub fn name_in(path: &str) -> &str {
        path.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or(path)
    }

    /// Reads the backup of this name or number.
    pub fn read(storage: &dyn Storage, folder: &Path, wanted: &str) -> Result<Self> {
        let names = backup_names(storage, folder)?;
        let Some(name) = names.iter().find(|name| *name == wanted || number(name) == wanted.parse().ok())
        else {
            let advice = if names.is_empty() {
                "backups stay on the machine that made them, so use version control".to_owned()
            } else {
                format!("choose one of {} with `--from`", names.join(", "))
            };
            let message = format!("it has no backup `{wanted}`; {advice}");
            return Err(Error::new(Code::NoBackup, message).in_file(folder.display()));
        };
        let root = folder.join(Self::path(name));
        let index = read_if_there(storage, &root.join(INDEX))?.unwrap_or_default();
        let paths: Vec<String> = json::parse(&index).and_then(|index| json::read(&index)).unwrap_or_default();
        let mut contents = Contents::new();
        for path in paths.into_iter().filter(|path| is_plain(path)) {
            contents.extend(read_if_there(storage, &root.join(&path))?.map(|bytes| (path, bytes)));
        }
        if !name.ends_with(&digest(&contents)) {
            let message = "this backup has been changed or damaged; choose another with `--from`, or copy what you need by hand";
            return Err(Error::new(Code::NoBackup, message).in_file(root.display()));
        }
        Ok(Self { name: name.clone(), contents })
    }

    pub(super) fn stage(&self, storage: &dyn Storage, folder: &Path) -> Result<()> {
        let (staging, mut made) = (folder.join(STAGING), Vec::new());
        let root = staging.join(STAGED);
        let index = serde_json::Value::from_iter(self.contents.keys().cloned()).to_string().into_bytes();
        for (path, bytes) in
            self.contents.iter().map(|(path, bytes)| (&**path, bytes)).chain([(INDEX, &index)])
        {
            let path = root.join(path);
            writing(path.parent().unwrap_or(&root), |parent| create_folders(storage, parent, &mut made))?;
            write_checked(storage, &path, bytes)?;
        }
        made.iter().try_for_each(|made| writing(made, |made| storage.sync_folder(made)))?;
        write_checked(storage, &staging.join(GIT_IGNORE), IGNORE_ALL)
    }

    /// Moves the staged backup to its place.
    pub(super) fn publish(&self, storage: &dyn Storage, folder: &Path) -> Result<()> {
        let (staging, backups) = (folder.join(STAGING), folder.join(BACKUPS));
        let is_first = !exists(storage, &backups)?;
        writing(&backups, |backups| {
            if is_first {
                storage.create_folder(backups)?;
                storage.rename(&staging.join(GIT_IGNORE), &backups.join(GIT_IGNORE))?;
            }
            storage.rename(&staging.join(STAGED), &backups.join(&self.name))?;
            storage.sync_folder(backups)
        })?;
        if is_first { read_back(storage, &backups.join(GIT_IGNORE), Some(IGNORE_ALL)) } else { Ok(()) }
    }
}

/// Removes the backup of a write that was undone, and the folder of backups if that leaves it bare.
pub(super) fn withdraw(storage: &dyn Storage, folder: &Path, name: &str) -> Result<()> {
    writing(&folder.join(BACKUPS), |backups| {
        if number(name).is_some() {
            remove_tree(storage, &backups.join(name))?;
        }
        let entries = if_there(storage.list(backups))?.unwrap_or_default();
        if entries.iter().all(|(path, _)| path.ends_with(GIT_IGNORE)) {
            remove_tree(storage, backups)?;
        }
        Ok(())
    })
}

/// Moves the oldest backups to the staging folder, so that none is ever found half removed.
pub(super) fn prune(storage: &dyn Storage, folder: &Path, spared: Option<&str>) -> Result<()> {
    let names = backup_names(storage, folder)?;
    let surplus = names.len().saturating_sub(Backup::KEPT);
    names.iter().filter(|name| Some(name.as_str()) != spared).take(surplus).try_for_each(|name| {
        writing(&folder.join(Backup::path(name)), |path| {
            storage.rename(path, &folder.join(STAGING).join(name))
        })
    })
}
