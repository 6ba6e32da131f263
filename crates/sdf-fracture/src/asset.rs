//! The baked asset: all the geometry that a world needs for one kind of prop, and its bytes.

use std::ops::Range;
use std::sync::Arc;

use sdf_core::{Code, Error, Result, Vec3, check};
use serde::{Deserialize, Serialize};

use crate::{Hull, Mass, Mesh, Origin, Pane, Piece, Solid};

/// The bytes start with this, then the format as a little-endian `u32`, then the BLAKE3 of the rest.
const MAGIC: &[u8; 8] = b"SDFASSET";
const FORMAT: u32 = 2;
/// An asset of one material has no list of parts after its other data, and is written in this format.
const PLAIN_FORMAT: u32 = 1;
/// The length of those three, in bytes.
const HEADER: usize = 44;

/// The most bytes in an asset. With one more, it must still fit in a recording's frame.
const MAX_BYTES: usize = (1 << 31) - 1;
/// The most pieces on the first level.
const MAX_FIRST_LEVEL: usize = 1 << 16;
/// The most pieces on both levels together.
const MAX_PIECES: usize = 1 << 20;

/// What an intact prop collides as.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Collision {
    /// Convex hulls. With none that are usable the prop cannot simulate, and collides as its triangles.
    Hulls(Vec<Hull>),
    /// Its own triangles, by choice. It cannot simulate.
    Triangles,
}

/// The face that two pieces share.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bond {
    /// The two pieces, the lower index first.
    pub pieces: [u32; 2],
    /// In m².
    pub area: f32,
    /// The middle of the face, in metres in the prop's space.
    pub centre: Vec3,
    /// From the first piece to the second, of unit length.
    pub normal: Vec3,
}

impl Bond {
    fn is_valid(&self, pieces: usize) -> bool {
        let placed = check::vector("", &self.centre).is_ok() && (self.normal.norm() - 1.0).abs() < 1.0e-3;
        // One without an area has no middle, and bears nothing.
        self.pieces[0] < self.pieces[1]
            && (self.pieces[1] as usize) < pieces
            && self.area.is_finite()
            && (placed || self.area <= 0.0)
    }
}

/// The pieces of a prop that are of one material.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// The name of the preset that it was cut by, such as `metal`. A profile's sounds can be for one such.
    pub material: String,
    /// The index of its first piece on the first level.
    pub first_piece: u32,
    /// How many it has there. They follow each other.
    pub piece_count: u32,
}

/// The contents of an [`Asset`], in the prop's space. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AssetData {
    /// The names of the material slots. A bake puts the interior last.
    pub materials: Vec<String>,
    /// The unbroken prop. It may be empty, for a prop that only follows the rules.
    pub intact: Mesh,
    /// What the unbroken prop collides as.
    pub collision: Collision,
    /// The unbroken prop's mass.
    pub mass: Mass,
    /// What it breaks into.
    pub pieces: Vec<Piece>,
    /// Which pieces touch, in order of their indices.
    pub bonds: Vec<Bond>,
    /// What the large pieces can break into. Their indices follow those of `pieces`.
    pub second_level: Vec<Piece>,
    /// The glass that cracks where it is hit. Each pane is the piece of the same index, and any other piece is frame.
    pub panes: Vec<Pane>,
    /// The repaired volume, if the bake kept it for [`Asset::cut_around`].
    #[doc(hidden)]
    pub solid: Option<Solid>,
    /// Which pieces are of which material, the main one first. Empty if all are of one.
    #[serde(skip)]
    pub parts: Vec<Part>,
}

impl Default for AssetData {
    fn default() -> Self {
        Self {
            materials: Vec::new(),
            intact: Mesh::default(),
            collision: Collision::Hulls(Vec::new()),
            mass: Mass::default(),
            pieces: Vec::new(),
            bonds: Vec::new(),
            second_level: Vec::new(),
            panes: Vec::new(),
            solid: None,
            parts: Vec::new(),
        }
    }
}

/// Checked, immutable geometry, shared by every prop placed from it. Cloning it copies nothing.
#[derive(Clone, Debug)]
pub struct Asset {
    data: Arc<AssetData>,
    fingerprint: [u8; 32],
}

impl std::ops::Deref for Asset {
    type Target = AssetData;

    fn deref(&self) -> &AssetData {
        &self.data
    }
}

impl Asset {
    /// Checks data that was taken from another asset and edited.
    pub fn new(data: AssetData) -> Result<Self> {
        data.check()?;
        let body = data.encode();
        check_size(body.len())?;
        Ok(Self { fingerprint: blake3::hash(&body).into(), data: Arc::new(data) })
    }

    /// Reads what [`Asset::to_bytes`] wrote: the contents of an `asset.sdf`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = || Error::new(Code::Asset, "the asset is damaged or cut short; bake it again");
        let not_an_asset = || Error::new(Code::Asset, "this is not a baked asset; `sdf bake` makes one");
        let rest = bytes.strip_prefix(MAGIC).ok_or_else(not_an_asset)?;
        let (format, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let (fingerprint, body) = rest.split_first_chunk::<32>().ok_or_else(damaged)?;
        let format = u32::from_le_bytes(*format);
        if !(PLAIN_FORMAT..=FORMAT).contains(&format) {
            let message =
                format!("the asset has format {format} and this version reads up to {FORMAT}; update SDF");
            return Err(Error::new(Code::Asset, message));
        }
        check_size(body.len())?;
        if blake3::hash(body) != *fingerprint {
            return Err(damaged());
        }
        let (mut data, rest): (AssetData, _) = postcard::take_from_bytes(body).map_err(|_| damaged())?;
        if format > PLAIN_FORMAT {
            data.parts = postcard::from_bytes(rest).map_err(|_| damaged())?;
        }
        data.check()?;
        Ok(Self { data: Arc::new(data), fingerprint: *fingerprint })
    }

    /// The asset as bytes, the same on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        let format = if self.parts.is_empty() { PLAIN_FORMAT } else { FORMAT };
        [MAGIC.as_slice(), &format.to_le_bytes(), &self.fingerprint, &self.data.encode()].concat()
    }

    /// The BLAKE3 of its contents.
    pub fn fingerprint(&self) -> [u8; 32] {
        self.fingerprint
    }
}

fn check_size(body: usize) -> Result<()> {
    if body > MAX_BYTES - HEADER {
        return Err(Error::new(
            Code::Asset,
            "the asset is over the limit of 2 GiB; bake a simpler mesh, or fewer pieces",
        ));
    }
    Ok(())
}

impl AssetData {
    /// The piece of this index, on either level.
    pub fn piece(&self, index: u32) -> Option<&Piece> {
        let index = index as usize;
        self.pieces.get(index).or_else(|| self.second_level.get(index - self.pieces.len()))
    }

    /// The pieces of both levels, by index.
    pub fn all_pieces(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().chain(&self.second_level)
    }

    /// The part that a piece of either level is of. `None` if the asset is all of one material.
    pub fn part_of(&self, index: u32) -> Option<&Part> {
        let parent = || {
            self.pieces.iter().position(|piece| piece.children.contains(&index)).map(|parent| parent as u32)
        };
        let first_level =
            if (index as usize) < self.pieces.len() || self.parts.is_empty() { index } else { parent()? };
        self.parts.iter().find(|part| first_level < part.first_piece + part.piece_count)
    }

    fn encode(&self) -> Vec<u8> {
        let bytes = if self.parts.is_empty() {
            postcard::to_allocvec(self)
        } else {
            postcard::to_allocvec(&(self, &self.parts))
        };
        bytes.expect("plain lists and numbers always encode")
    }

    fn check(&self) -> Result<()> {
        let invalid = |what: &str| Err(Error::new(Code::Asset, format!("the asset has an unusable {what}")));
        let count = self.pieces.len();
        if count > MAX_FIRST_LEVEL || count + self.second_level.len() > MAX_PIECES {
            let message = format!(
                "the asset is over the limit of {MAX_FIRST_LEVEL} pieces, or {MAX_PIECES} with their second level"
            );
            return Err(Error::new(Code::Asset, message));
        }
        self.intact.check(self.materials.len()).map_err(|error| error.at("intact"))?;
        if !self.mass.is_valid() {
            return invalid("mass");
        }
        if matches!(&self.collision, Collision::Hulls(hulls) if !hulls.iter().all(Hull::is_valid)) {
            return invalid("hull");
        }
        let mut next_child = self.pieces.len() as u32;
        for (index, piece) in self.all_pieces().enumerate() {
            piece.mesh.check(self.materials.len()).map_err(|error| error.at(format!("pieces[{index}]")))?;
            let collides = !piece.hulls.is_empty() && piece.hulls.iter().all(Hull::is_valid);
            // Each second-level piece has one parent, on the first level.
            let Range { start, end } = piece.children;
            let owns_children = start >= end
                || (start == next_child && index < self.pieces.len() && self.piece(end - 1).is_some());
            if !collides || !owns_children || !piece.mass.is_valid() || piece.mass.kg() <= 0.0 {
                return invalid(&format!("piece, number {index}"));
            }
            next_child += end.saturating_sub(start);
        }
        let follow =
            |next: u32, part: &Part| next.checked_add(part.piece_count).filter(|_| part.first_piece == next);
        if !self.parts.is_empty() && self.parts.iter().try_fold(0, follow) != Some(count as u32) {
            return invalid("list of parts");
        }
        if !self.bonds.iter().all(|bond| bond.is_valid(count)) {
            return invalid("bond");
        }
        if self.panes.len() > self.pieces.len()
            || !self.panes.iter().all(|pane| pane.is_valid(self.materials.len()))
        {
            return invalid("pane");
        }
        if self.solid.as_ref().is_some_and(|solid| !self.can_be_cut(solid)) {
            return invalid("solid");
        }
        Ok(())
    }

    fn can_be_cut(&self, solid: &Solid) -> bool {
        let known = |origin: &Origin| match origin {
            Origin::Skin(triangle) => (*triangle as usize) < self.intact.triangles.len(),
            other => *other == Origin::Fill,
        };
        solid.origins.len() == solid.triangles.len()
            && solid.origins.iter().all(known)
            && solid
                .points
                .iter()
                .flatten()
                .all(|coordinate| coordinate.abs() <= sdf_core::MAX_COORDINATE.into())
            && solid.triangles.as_flattened().iter().all(|&corner| (corner as usize) < solid.points.len())
            && solid.is_closed()
            && solid.volume() > 0.0
    }
}
