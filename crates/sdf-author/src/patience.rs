//! Replacing and removing files on an artist's machine, where other programs have a say in them.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

/// The waits between tries double from this. They come to two and a half seconds.
const FIRST_WAIT: Duration = Duration::from_millis(10);
const MAX_WAITS: u32 = 8;
/// Windows's "access denied", "sharing violation" and "lock violation".
const WINDOWS_IN_USE: [i32; 3] = [5, 32, 33];

/// Runs an operation that replaces or removes `path`, unless that is read-only.
///
/// Perforce marks the files that are not checked out so, and a rename would replace them without a word.
pub(crate) fn overwrite(path: &Path, operation: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    refuse_read_only(path)?;
    patiently(operation, std::thread::sleep)
}

pub(crate) fn refuse_read_only(path: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().readonly()) {
        return Err(io::Error::other(
            "it is read-only; check it out of version control, or make it writable",
        ));
    }
    Ok(())
}

/// A virus scanner or an indexer opens each new file for a moment, and Windows will not move it meanwhile.
fn patiently(
    mut operation: impl FnMut() -> io::Result<()>,
    mut wait: impl FnMut(Duration),
) -> io::Result<()> {
    let is_in_use = |error: &io::Error| {
        error.kind() == ErrorKind::ResourceBusy
            || (cfg!(windows) && error.raw_os_error().is_some_and(|code| WINDOWS_IN_USE.contains(&code)))
    };
    for waits in 0..MAX_WAITS {
        match operation() {
            Err(error) if is_in_use(&error) => wait(FIRST_WAIT * (1 << waits)),
            result => return result,
        }
    }
    operation()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What comes of an operation that fails so many times, and how long it is waited for, in milliseconds.
    fn failing(times: u32, kind: ErrorKind) -> (bool, u128) {
        let (mut tries, mut waited) = (0, Duration::ZERO);
        let operation = || {
            tries += 1;
            if tries > times { Ok(()) } else { Err(kind.into()) }
        };
        let is_done = patiently(operation, |wait| waited += wait).is_ok();
        (is_done, waited.as_millis())
    }

    #[test]
    fn only_a_file_in_use_is_waited_for_and_not_for_ever() {
        assert_eq!(failing(3, ErrorKind::ResourceBusy), (true, 70));
        assert_eq!(failing(99, ErrorKind::ResourceBusy), (false, 2550));
        assert_eq!(failing(1, ErrorKind::NotFound), (false, 0));
    }
}
