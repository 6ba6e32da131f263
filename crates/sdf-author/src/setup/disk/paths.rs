//! Paths as a manifest writes them: relative to its folder, with forward slashes.

use std::path::{Path, PathBuf};

use sdf_core::{Code, Error, Result};

use super::layout::RESERVED_PREFIX;
use super::storage::{Storage, real_path_if_there};
use crate::files::{check_local, split_scheme, tidy};

/// `path` as seen from `folder`, so that the two can be moved together.
pub fn relative(storage: &dyn Storage, path: &Path, folder: &Path) -> Result<String> {
    let written = route(storage, path, folder)?;
    if written.starts_with('/') {
        check_local(&written)?;
    }
    // A name with a colon could be taken for a URL.
    let looks_remote = split_scheme(written.trim_start()).is_some() || check_local(&written).is_err();
    Ok(if looks_remote { format!("./{written}") } else { written })
}

fn route(storage: &dyn Storage, path: &Path, folder: &Path) -> Result<String> {
    let absolute = |path: &Path| tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
    let plain = between(&absolute(folder), &absolute(path));
    let (Some(real), Some(real_folder)) =
        (real_path_if_there(storage, path)?, real_path_if_there(storage, folder)?)
    else {
        return Ok(plain);
    };
    // Links are kept in the path, unless `..` out of a linked folder would lead somewhere else.
    for written in [plain, between(&real_folder, &real)] {
        if real_path_if_there(storage, &folder.join(written.replace('\\', "/")))?.as_ref() == Some(&real) {
            return Ok(written);
        }
    }
    let message = "its path cannot be written in a manifest; rename it to Unicode text without a backslash";
    Err(Error::new(Code::File, message).in_file(path.display()))
}

/// The path that a manifest in `folder` means by `written`, as short as it can be.
pub fn resolve(storage: &dyn Storage, folder: &Path, written: &str) -> Result<PathBuf> {
    check_local(written)?;
    let joined = folder.join(written.replace('\\', "/"));
    let short = tidy(&joined);
    let real = real_path_if_there(storage, &joined)?;
    Ok(if real.is_none() || real == real_path_if_there(storage, &short)? { short } else { joined })
}

/// Whether both paths lead to one file that exists.
pub fn same_place(storage: &dyn Storage, one: &Path, other: &Path) -> Result<bool> {
    let real = real_path_if_there(storage, one)?;
    Ok(real.is_some() && real == real_path_if_there(storage, other)?)
}

/// Refuses a path that a setup in `folder` may not write to.
pub fn check_inside(storage: &dyn Storage, folder: &Path, written: &str) -> Result<()> {
    let refuse = |why: &str| {
        let message = format!("`{written}` {why}; give the name of a file inside the setup's folder");
        Err(Error::new(Code::PathOutsideSetup, message))
    };
    if !is_plain(written) {
        return refuse("is not a plain path within the folder");
    }
    if written.to_ascii_lowercase().starts_with(RESERVED_PREFIX) {
        return refuse("is a name that SDF keeps for itself");
    }
    for parent in Path::new(written).ancestors().skip(1).filter(|parent| *parent != Path::new("")) {
        if let Some(real) = real_path_if_there(storage, &folder.join(parent))?
            && Some(real) != real_path_if_there(storage, folder)?.map(|folder| folder.join(parent))
        {
            return refuse("leads through a link");
        }
    }
    Ok(())
}

/// Whether the path only goes down, on every platform. Windows drops a name's last dots and spaces.
pub fn is_plain(written: &str) -> bool {
    let odd = |letter: char| letter.is_control() || matches!(letter, ':' | '\\');
    written.split('/').all(|name| !name.is_empty() && !name.ends_with(['.', ' ']) && !name.contains(odd))
}

fn between(folder: &Path, path: &Path) -> String {
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // Another drive.
        return path.to_string_lossy().replace('\\', "/");
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    Vec::from_iter(up.chain(path.iter().skip(shared).map(|part| part.to_string_lossy()))).join("/")
}
