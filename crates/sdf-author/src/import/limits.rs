//! How large a mesh may be. A file states its counts before its data, so each is checked before that is read.

use sdf_core::{Code, Error, Result};

/// The most of something, and the name that a refusal gives it.
pub(super) struct Limit(u64, &'static str);

pub(super) const FILE_BYTES: Limit = Limit(1 << 30, "bytes in its file");
/// Buffers, images and material libraries, once unpacked.
pub(super) const REFERRED_BYTES: Limit = Limit(1 << 30, "bytes of buffers, images and materials");
/// What the FBX parser may hold, since a file's arrays are compressed.
#[cfg(feature = "fbx")]
pub(super) const PARSED_BYTES: Limit = Limit(1 << 31, "bytes once unpacked");
/// With those of its simple collision.
pub(super) const TRIANGLES: Limit = Limit(5_000_000, "triangles");
/// Those that parts share count once for each part.
const VERTICES: Limit = Limit(50_000_000, "vertices");
/// A part is one primitive of one instance, or one run of faces in an OBJ file.
const PARTS: Limit = Limit(1_000_000, "parts");
/// Each part keeps its node's name, and those of the nodes above.
const NAME_BYTES: Limit = Limit(1 << 27, "bytes of names over all its parts");
pub(super) const DEPTH: Limit = Limit(256, "levels of nodes");
/// The time that it takes to split a concave face grows with the square of this.
pub(super) const CORNERS: Limit = Limit(16_384, "corners in one concave face");

impl Limit {
    pub(super) fn most(&self) -> u64 {
        self.0
    }

    pub(super) fn refusal(&self) -> Error {
        Error::new(
            Code::Unsupported,
            format!("the mesh is over the limit of {} {}; simplify it", self.0, self.1),
        )
    }

    pub(super) fn check(&self, count: u64) -> Result<()> {
        if count > self.most() { Err(self.refusal()) } else { Ok(()) }
    }
}

/// What a file has asked for so far.
#[derive(Default)]
pub(super) struct Tally {
    parts: u64,
    name_bytes: u64,
    vertices: u64,
    triangles: u64,
}

impl Tally {
    /// Counts parts that are under these names.
    pub(super) fn parts(&mut self, count: u64, names: &[impl AsRef<str>]) -> Result<()> {
        // An empty name takes room too.
        let bytes: u64 = names.iter().map(|name| 24 + name.as_ref().len() as u64).sum();
        add(&mut self.parts, count, &PARTS)?;
        add(&mut self.name_bytes, count.saturating_mul(bytes), &NAME_BYTES)
    }

    pub(super) fn geometry(&mut self, vertices: u64, triangles: u64) -> Result<()> {
        add(&mut self.triangles, triangles, &TRIANGLES)?;
        add(&mut self.vertices, vertices, &VERTICES)
    }
}

fn add(total: &mut u64, more: u64, limit: &Limit) -> Result<()> {
    *total = total.saturating_add(more);
    limit.check(*total)
}
