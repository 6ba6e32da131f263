//! An update: all that changed on a server between two calls for one.

use sdf_core::{Pose, Result, Vec3};
use sdf_physics::Fall;
use serde::{Deserialize, Serialize};

use crate::api::{Object, SIMULATION_VERSION};
use crate::collections::Format;
use crate::state::Change;

const FORMAT: Format =
    Format { magic: "SDF_UPDT", version: SIMULATION_VERSION, noun: "update", transient: true };

/// How far a world has got through a server's updates.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct UpdateCursor {
    /// The number of the next update.
    pub(super) next: u64,
    /// The hash that it starts from.
    pub(super) start: u64,
    /// How many of its entries the world has in it already, as one that joined since the last update does.
    pub(super) entries: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Entry {
    /// What follows happened on this tick.
    Tick(u64),
    Moved {
        object: Object,
        pose: Pose,
        /// Velocity and spin, unless every bit of both is 0.
        motion: Option<[Vec3; 2]>,
        asleep: bool,
        fall: Option<Fall>,
    },
    Changed(Box<Change>),
}

#[derive(Clone)]
pub(crate) struct Update {
    pub(super) number: u64,
    /// The server's hash before it.
    pub(super) start: u64,
    /// The server's hash after it.
    pub(super) end: u64,
    pub(super) entries: Vec<Entry>,
}

impl Update {
    /// `entries` are encoded one after another.
    pub(super) fn seal(number: u64, start: u64, end: u64, entries: &[u8]) -> Vec<u8> {
        // As bytes, since postcard would spend ten on a number that is all noise.
        FORMAT.seal(&(number, [start, end].map(u64::to_le_bytes), entries))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (number, hashes, mut rest): (u64, [[u8; 8]; 2], &[u8]) = FORMAT.unseal(bytes)?;
        let mut entries = Vec::new();
        while !rest.is_empty() {
            let (entry, after) = postcard::take_from_bytes(rest).map_err(|_| FORMAT.damaged())?;
            entries.push(entry);
            rest = after;
        }
        let [start, end] = hashes.map(u64::from_le_bytes);
        Ok(Self { number, start, end, entries })
    }

    pub(super) fn changes(&self) -> impl Iterator<Item = &Change> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Changed(change) => Some(&**change),
            Entry::Tick(_) | Entry::Moved { .. } => None,
        })
    }
}
