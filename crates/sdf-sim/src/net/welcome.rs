//! The state that a client starts from, when it first connects and when it has missed too much.

use std::collections::BTreeSet;

use sdf_core::{AssetId, EventId};

use super::entry::Stage;
use super::stream::{deflate, inflate};
use crate::api::{Event, EventKind};
use crate::collections::encode;
use crate::state::{Gameplay, Image, Placement};

#[derive(Clone)]
pub(super) struct Welcome {
    image: Image,
    hash: u64,
    pub(super) assets: BTreeSet<AssetId>,
}

impl Welcome {
    /// For a client whose [`Placement`] has these digests.
    pub(super) fn encode(gameplay: &Gameplay, digests: &[u64]) -> Vec<u8> {
        deflate(&encode(&(gameplay.hash(), Image::new(gameplay, digests))))
    }

    pub(super) fn decode(message: &[u8], placement: Option<&Placement>) -> Option<Self> {
        let (hash, mut image): (u64, Image) = postcard::from_bytes(&inflate(message)?).ok()?;
        if let Some(placement) = placement {
            image.complete(placement)?;
        }
        Some(Self { assets: image.assets(), image, hash })
    }

    pub(super) fn tick(&self) -> u64 {
        self.image.tick()
    }

    pub(super) fn hash(&self) -> u64 {
        self.hash
    }

    /// Makes it the client's state. Returns false, with nothing altered, if it is not one that a server could have.
    pub(super) fn take_in(self, placement: Option<&Placement>, stage: &mut Stage) -> bool {
        let Stage { gameplay, journal, audience } = stage;
        let joined = self.image.unpack(gameplay, placement).ok().filter(|joined| joined.hash() == self.hash);
        let Some(joined) = joined else { return false };
        let before = gameplay.replace(joined, &mut journal.outbox);
        journal.moved.clear();
        // The host has missed the events that would have told it, as it does when a save is loaded.
        let (tick, kind) = (gameplay.tick(), EventKind::Loaded);
        for (prop, own) in gameplay.props().iter().filter(|(id, _)| !gameplay.looks_as_in(&before, *id)) {
            // Counted down from the top, so as to share no id with an event of the server's.
            let id = EventId { prop, life: own.life, kind: kind.number(), ordinal: !(tick as u32) };
            journal.outbox.post(Event { tick, kind: kind.clone(), id });
        }
        audience.start_over(gameplay, &mut journal.outbox);
        true
    }
}
