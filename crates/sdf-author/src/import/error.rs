//! The errors that the readers share.

use sdf_core::{Code, Error};

pub(super) fn bad_mesh(message: impl Into<String>) -> Error {
    Error::new(Code::Mesh, message)
}

/// For an index that leads nowhere. The caller says which, as the error's place.
pub(super) fn missing() -> Error {
    bad_mesh("is referred to but does not exist; export the file again")
}
