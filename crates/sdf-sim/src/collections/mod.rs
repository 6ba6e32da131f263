//! Containers and byte formats that know nothing of destruction.

mod encoding;
mod framing;
mod hashed_map;
mod paged_map;

pub(crate) use encoding::{digest, encode};
pub(crate) use framing::{Format, write_frame};
pub(crate) use hashed_map::HashedMap;
pub(crate) use paged_map::PagedMap;
