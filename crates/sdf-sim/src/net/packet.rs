//! What a packet holds, and the tag by which a damaged or forged one is known.

use sdf_core::{Code, Error, Result, Vec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher24;

use super::samples::Samples;
use super::stream::{Ack, Segment};
use crate::api::{SIMULATION_VERSION, Settings};
use crate::collections::{digest, encode};

/// The bytes of the tag, and then those that stand for the simulation version and the shared settings.
const TAG: usize = 8;
const GAME: usize = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Packet<Body> {
    /// Counts its sender's packets, from 1.
    pub(super) number: u64,
    /// The highest number that its sender has received.
    pub(super) heard: u64,
    /// Counts the times that the server's stream has begun anew with a welcome.
    pub(super) epoch: u32,
    pub(super) ack: Ack,
    pub(super) segments: Vec<Segment>,
    pub(super) body: Body,
}

pub(super) trait Body: Serialize + DeserializeOwned {
    /// It is a part of the key, so that no packet can be sent back to its sender.
    const DIRECTION: u64;
}

/// From a server.
#[derive(Serialize, Deserialize)]
pub(super) struct Down {
    pub(super) tick: u64,
    /// How long the stream is on that tick. It is absent if entries have been left out of it.
    pub(super) length: Option<u64>,
    pub(super) samples: Samples,
}

impl Body for Down {
    const DIRECTION: u64 = 0;
}

/// From a client.
#[derive(Serialize, Deserialize)]
pub(super) struct Up {
    pub(super) wish: Wish,
    pub(super) viewers: Vec<Vec3>,
}

impl Body for Up {
    const DIRECTION: u64 = 1;
}

/// The most viewers that a client tells its server of: those of a split screen.
pub(super) const MAX_VIEWERS: usize = 4;

/// What a client needs in place of this epoch's stream.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Wish {
    Nothing,
    Welcome,
    /// One that leaves out nothing, since the last did not fit what the client has placed.
    WholeWelcome,
}

/// Seals and opens the packets of one connection.
#[derive(Clone)]
pub(super) struct Seal {
    key: u64,
    game: [u8; GAME],
}

impl Seal {
    pub(super) fn new(key: u64, settings: &Settings) -> Self {
        Self { key, game: (digest(&(SIMULATION_VERSION, settings.shared())) as u16).to_le_bytes() }
    }

    fn tag<B: Body>(&self, bytes: &[u8]) -> u64 {
        SipHasher24::new_with_keys(self.key, B::DIRECTION).hash(bytes)
    }

    pub(super) fn length_of<B: Body>(packet: &Packet<B>) -> usize {
        TAG + GAME + encode(packet).len()
    }

    pub(super) fn close<B: Body>(&self, packet: &Packet<B>) -> Vec<u8> {
        let bytes = encode(&(self.game, packet));
        [&self.tag::<B>(&bytes).to_le_bytes()[..], &bytes].concat()
    }

    pub(super) fn open<B: Body>(&self, bytes: &[u8]) -> Result<Packet<B>> {
        let genuine = bytes
            .split_first_chunk::<TAG>()
            .filter(|(tag, rest)| u64::from_le_bytes(**tag) == self.tag::<B>(rest));
        let (game, rest) =
            genuine.and_then(|(_, rest)| rest.split_first_chunk::<GAME>()).ok_or_else(refusal)?;
        if *game != self.game {
            let message = "the packet is from another simulation version, or a world with another seed, tick rate, gravity, kill height or limit on chunks";
            return Err(Error::new(Code::OutOfSync, message));
        }
        postcard::from_bytes(rest).map_err(|_| refusal())
    }
}

pub(super) fn refusal() -> Error {
    Error::new(Code::Stored, "the packet is damaged, forged, or of a connection with another key")
}
