//! Follows the links in a path one by one, for the RAM disks and virtual drives on which `canonicalize` fails.

use std::io;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: u32 = 40;

/// The absolute path, without links, of something that exists.
pub(super) fn without_links(path: &Path) -> io::Result<PathBuf> {
    let (mut resolved, mut links) = (PathBuf::new(), 0);
    follow(&std::path::absolute(path)?, &mut resolved, &mut links)?;
    Ok(resolved)
}

fn follow(path: &Path, resolved: &mut PathBuf, links: &mut u32) -> io::Result<()> {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            Component::Prefix(_) | Component::RootDir => resolved.push(part),
            Component::Normal(name) => {
                let next = resolved.join(name);
                if !next.symlink_metadata()?.is_symlink() {
                    *resolved = next;
                } else if *links < MAX_LINKS {
                    *links += 1;
                    follow(&next.read_link()?, resolved, links)?;
                } else {
                    return Err(io::Error::other("its links lead round in a circle"));
                }
            }
        }
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn it_agrees_with_the_operating_system() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        std::fs::create_dir_all(root.join("art/props")).unwrap();
        symlink("art/props", root.join("near")).unwrap();
        symlink(root.join("near/.."), root.join("far")).unwrap();
        symlink("circle", root.join("circle")).unwrap();
        for path in ["art/./props", "near/..", "far/props/../../near", "near/gone", "circle"] {
            let path = root.join(path);
            assert_eq!(without_links(&path).ok(), path.canonicalize().ok(), "{}", path.display());
        }
    }
}
