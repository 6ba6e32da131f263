//! A snapshot as bytes, by which a peer or a client joins a game in progress.

use sdf_core::{Code, Error, Result};
use sdf_physics::Packed;
use serde::{Deserialize, Serialize};

use super::update::UpdateCursor;
use crate::api::{Authority, SIMULATION_VERSION, SharedSettings};
use crate::collections::Format;
use crate::state::{Gameplay, PackedGameplay};

const FORMAT: Format =
    Format { magic: "SDF_SNAP", version: SIMULATION_VERSION, noun: "snapshot", transient: true };

#[derive(Serialize, Deserialize)]
pub(crate) struct Joining {
    pub(crate) settings: SharedSettings,
    /// A client has no physics to carry on from.
    pub(crate) from_client: bool,
    hash: u64,
    /// If it is from a server.
    pub(crate) cursor: Option<UpdateCursor>,
    gameplay: PackedGameplay,
    space: Packed,
}

impl Joining {
    pub(crate) fn new(gameplay: &Gameplay, cursor: Option<UpdateCursor>, with_level: bool) -> Self {
        Self {
            settings: gameplay.settings().shared(),
            from_client: gameplay.settings().authority == Authority::Client,
            hash: gameplay.hash(),
            cursor,
            gameplay: PackedGameplay::pack(gameplay, with_level),
            space: gameplay.space().pack(),
        }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        FORMAT.seal(self)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        FORMAT.unseal(bytes)
    }

    /// What `own` becomes by joining.
    pub(crate) fn unpack(self, own: &Gameplay) -> Result<Gameplay> {
        let stated = self.hash;
        let gameplay = self.unpack_with_any_hash(own)?;
        let found = gameplay.hash();
        if found != stated {
            let message =
                format!("the snapshot is damaged: its state has the hash {found:016x}, not {stated:016x}");
            return Err(Error::new(Code::Stored, message));
        }
        Ok(gameplay)
    }

    pub(crate) fn unpack_with_any_hash(self, own: &Gameplay) -> Result<Gameplay> {
        let space = (own.settings().authority != Authority::Client).then_some(&self.space);
        self.gameplay.unpack(own, own, space).map_err(|error| match error.code() {
            // What the host can put right is an asset or a level shape that this world lacks.
            Code::UnknownId => error,
            _ => FORMAT.damaged(),
        })
    }
}
