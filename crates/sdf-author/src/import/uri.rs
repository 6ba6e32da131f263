//! From a reference in a mesh file to a path on this machine.

use std::path::{Path, PathBuf};

use sdf_core::Result;

use crate::files::{check_local, local_path};

/// The path that `file` means by `reference`, unless that is on a network.
pub(super) fn locate(file: &Path, reference: &str) -> Result<PathBuf> {
    check_local(&decoded(reference))?;
    local_path(file, reference)
}

/// A URI without its percent signs.
pub(super) fn decoded(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned()
}
