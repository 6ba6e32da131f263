//! What peers send each other: a snapshot to join by, and a server's updates.

use sdf_core::{Error, Result, Vec3};
use serde::{Deserialize, Serialize};

use super::Format;
use crate::gameplay::{Entry, PackedGameplay, crumble_once};

/// Goes up whenever the same commands could give another hash, or snapshots or updates are laid out anew.
///
/// Peers must have the same. Saves, assets and recordings have format numbers of their own.
pub const SIMULATION_VERSION: u32 = 1;

const SNAPSHOT: Format =
    Format { magic: b"SDF_SNAP", version: SIMULATION_VERSION, noun: "snapshot", transient: true };
const UPDATE: Format =
    Format { magic: b"SDF_UPDT", version: SIMULATION_VERSION, noun: "update", transient: true };

/// How far a world has got through a server's updates.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Place {
    /// The number of the next update.
    pub(crate) next: u64,
    /// The hash that it starts from.
    pub(crate) start: u64,
    /// How many of its entries the world has in it already.
    pub(crate) entries: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Joining {
    pub(crate) settings: (u64, u32, Vec3, f32),
    /// A client has no physics to carry on from.
    pub(crate) from_client: bool,
    pub(crate) hash: u64,
    /// If it is from a server.
    pub(crate) place: Option<Place>,
    pub(crate) gameplay: PackedGameplay,
}

impl Joining {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        SNAPSHOT.seal(self)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        SNAPSHOT.unseal(bytes)
    }

    pub(crate) fn damaged() -> Error {
        SNAPSHOT.damaged()
    }
}

#[derive(Clone)]
pub(crate) struct Update {
    pub(crate) number: u64,
    /// The server's, before and after.
    pub(crate) hashes: [u64; 2],
    pub(crate) entries: Vec<Entry>,
}

impl Update {
    /// `entries` are encoded one after another.
    pub(crate) fn seal(number: u64, hashes: [u64; 2], entries: &[u8]) -> Vec<u8> {
        UPDATE.seal(&(number, hashes.map(u64::to_le_bytes), entries))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (number, hashes, mut rest): (u64, [[u8; 8]; 2], &[u8]) = UPDATE.unseal(bytes)?;
        let mut entries = Vec::new();
        while !rest.is_empty() {
            let entry;
            (entry, rest) = postcard::take_from_bytes(rest).map_err(|_| UPDATE.damaged())?;
            entries.push(entry);
        }
        if !crumble_once(&entries) {
            return Err(UPDATE.damaged());
        }
        Ok(Self { number, hashes: hashes.map(u64::from_le_bytes), entries })
    }
}
