//! Reading files through the caller, and following the paths written in them.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use sdf_core::{Code, Error, Result};

const MAX_FILE_GIB: u64 = 1;
const MAX_FILE_BYTES: u64 = MAX_FILE_GIB << 30;
/// These make a URL even with no slash after the colon. Any other word there starts a file's name, as in `ab:c.glb`.
const URL_SCHEMES: [&str; 16] = [
    "afp", "blob", "cifs", "data", "dav", "davs", "file", "ftp", "ftps", "http", "https", "nfs", "s3",
    "sftp", "smb", "ssh",
];

/// Where files come from: the disk, an archive, or memory in a browser.
pub trait Files: Sync {
    /// The whole file. One that is not there gives [`io::ErrorKind::NotFound`].
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The whole file, or an error that names it.
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.bytes(path).map_err(|error| unreadable(path, &error))
    }

    /// The names in a folder, if they can be told. With them, a texture is found whatever the case of its name.
    fn names_in(&self, _folder: &Path) -> Option<Vec<String>> {
        None
    }
}

/// The machine's own files. It reads no device or pipe, and no file larger than 1 GiB.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let within_limit = |size: u64| {
            if size > MAX_FILE_BYTES {
                let message = format!("it is larger than the limit of {MAX_FILE_GIB} GiB for one file");
                return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
            }
            Ok(())
        };
        // Before opening, since opening a pipe waits for a writer.
        let metadata = path.metadata()?;
        check_ordinary(&metadata)?;
        within_limit(metadata.len())?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(metadata.len() as usize)?;
        // It may be growing.
        File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        within_limit(bytes.len() as u64).map(|()| bytes)
    }

    fn names_in(&self, folder: &Path) -> Option<Vec<String>> {
        let entries = Path::new(".").join(folder).read_dir().ok()?;
        Some(entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect())
    }
}

pub(crate) fn check_ordinary(metadata: &Metadata) -> io::Result<()> {
    match metadata.file_type() {
        kind if kind.is_file() => Ok(()),
        kind if kind.is_dir() => {
            Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder, not a file"))
        }
        _ => Err(io::Error::other("it is not an ordinary file")),
    }
}

/// Files in memory, by path.
impl Files for std::collections::BTreeMap<PathBuf, Vec<u8>> {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path)
            .or_else(|| self.get(&tidy(path)))
            .cloned()
            .ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn names_in(&self, folder: &Path) -> Option<Vec<String>> {
        let folder = tidy(folder);
        let name =
            |path: &PathBuf| Some(path.strip_prefix(&folder).ok()?.iter().next()?.to_str()?.to_owned());
        Some(Vec::from_iter(std::collections::BTreeSet::from_iter(self.keys().filter_map(name))))
    }
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Error {
    let message = match error.kind() {
        // As `new\thing.obj` is, once JSON has read its `\t`.
        io::ErrorKind::NotFound if path.to_string_lossy().contains(['\t', '\n', '\r', '\u{8}', '\u{c}']) => {
            "there is no such file; if its path has a lone backslash, write `/`".to_owned()
        }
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

/// The path that `file` means by `written`, which may use either kind of slash and may not lead to the network.
pub fn local_path(file: &Path, written: &str) -> Result<PathBuf> {
    check_local(written)?;
    Ok(file.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/")))
}

/// Refuses a URL, and a path that Windows would open on another machine. It goes by the text on every platform.
pub(crate) fn check_local(written: &str) -> Result<()> {
    let path = written.trim_start().replace('\\', "/");
    let is_url = path.contains("://")
        || split_scheme(&path).is_some_and(|(scheme, rest)| {
            rest.starts_with('/') || URL_SCHEMES.iter().any(|known| scheme.eq_ignore_ascii_case(known))
        });
    // Windows opens shares, pipes and devices by both of these prefixes.
    if is_url || path.starts_with("//") || path.starts_with("/??/") {
        let message = format!("`{written}` is not a local file; copy it into the project, and give its path");
        return Err(Error::new(Code::Unsupported, message));
    }
    Ok(())
}

/// What is before and after the first colon, if the first could be a URL's scheme.
pub(crate) fn split_scheme(path: &str) -> Option<(&str, &str)> {
    let (word, rest) = path.split_once(':')?;
    // One letter is a drive.
    let is_scheme =
        word.len() > 1 && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter));
    is_scheme.then_some((word, rest))
}

/// The path without `.`, and without each `..` that follows a name.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match (part, tidy.components().next_back()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => {
                tidy.pop();
            }
            _ => tidy.push(part),
        }
    }
    tidy
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colon_alone_does_not_make_a_url() {
        for local in ["ab:c.glb", "take:2/pot.glb", "./http:c.glb", "C:/art/pot.glb", r"C:\art\pot.glb"] {
            assert_eq!(check_local(local), Ok(()), "{local}");
        }
        for remote in ["ab://host.invalid/c", "ab:/c.glb", r"ab:\c.glb", "HTTP:c.glb", " smb:host.invalid"] {
            assert_eq!(check_local(remote).unwrap_err().code(), Code::Unsupported, "{remote}");
        }
    }
}
