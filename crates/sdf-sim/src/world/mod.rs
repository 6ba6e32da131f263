//! The world that a host drives.

mod commands;
mod queries;

use sdf_core::{AssetId, Code, CosmeticEvent, Error, Event, HitOutcome, PieceId, Profile, Result, check};
use sdf_fracture::Asset;

pub use queries::{PieceInfo, PieceState, PropInfo, RayHit};

use crate::debris::Debris;
use crate::gameplay::{Gameplay, Journal};
use crate::{Command, Moved, Settings};

/// Destructible props, the level they stand in, and their debris.
///
/// A call that fails changes nothing. A clone is an exact copy that shares the assets: give both the same
/// commands and they stay the same, bit for bit.
#[derive(Clone)]
pub struct World {
    gameplay: Gameplay,
    debris: Debris,
    journal: Journal,
}

impl World {
    /// An empty world at tick 0.
    pub fn new(settings: Settings) -> Result<Self> {
        settings.check()?;
        Ok(Self {
            debris: Debris::new(settings.clone()),
            gameplay: Gameplay::new(settings),
            journal: Journal::default(),
        })
    }

    /// Makes an asset available to props, under a profile. Adding the same pair again gives the same id.
    pub fn add_asset(&mut self, asset: Asset, profile: Profile) -> Result<AssetId> {
        self.gameplay.catalog.add(asset, profile)
    }

    /// Forgets an asset that no prop is placed from. Pieces of it that are in the world stay.
    pub fn remove_asset(&mut self, asset: AssetId) -> Result<()> {
        self.gameplay.catalog.remove(asset)
    }

    /// Breaks a loose piece into its second-level pieces, which part at `speed` m/s. Returns whether it had any.
    ///
    /// This concerns only debris, so it is no [`Command`] and peers need not hear of it.
    pub fn split_piece(&mut self, piece: PieceId, speed: f32) -> Result<bool> {
        check::within("speed", speed, 0.0..=100.0)?;
        let unknown = || {
            Error::new(
                Code::UnknownId,
                format!("piece {} of {} is not loose in this world", piece.index, piece.prop),
            )
        };
        self.debris.pieces.get(piece).ok_or_else(unknown)?;
        Ok(self.debris.split(piece, speed, &self.gameplay, &mut self.journal.outbox))
    }

    /// Carries out a command now, as part of the coming tick. Returns the outcome if it led to a hit.
    pub fn apply(&mut self, command: Command) -> Result<Option<HitOutcome>> {
        let outcome = self.gameplay.run(command, &mut self.journal)?;
        self.debris.observe(&self.gameplay, &mut self.journal);
        Ok(outcome)
    }

    /// Advances one fixed tick.
    pub fn step(&mut self) {
        let Self { gameplay, debris, journal } = self;
        let consequences = gameplay.move_bodies(journal);
        debris.step(gameplay, journal);
        for consequence in consequences {
            gameplay.act_on(consequence, journal);
            debris.observe(gameplay, journal);
        }
        gameplay.tick += 1;
        debris.end_tick();
    }

    /// Takes the gameplay events since the last call, in order. They pile up until taken.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        std::mem::take(&mut self.journal.outbox.events).into_iter()
    }

    /// Takes the debris events since the last call, in order. They pile up until taken.
    pub fn drain_cosmetic_events(&mut self) -> impl Iterator<Item = CosmeticEvent> + use<> {
        std::mem::take(&mut self.journal.outbox.cosmetic).into_iter()
    }

    /// Takes the latest move of everything that moved since the last call.
    pub fn drain_moved(&mut self) -> impl Iterator<Item = Moved> + use<> {
        std::mem::take(&mut self.journal.outbox.moved).into_values()
    }

    /// The tick that the next step simulates.
    pub fn tick(&self) -> u64 {
        self.gameplay.tick
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.gameplay.settings
    }

    /// A hash of all gameplay state, poses included. Debris, budgets and pending events never affect it.
    pub fn hash(&self) -> u64 {
        self.gameplay.hash()
    }

    /// A hash of the loose pieces. It matches between worlds whose debris mode and budgets match too.
    pub fn debris_hash(&self) -> u64 {
        self.debris.hash()
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("World")
            .field("tick", &self.tick())
            .field("props", &self.gameplay.props.len())
            .field("pieces", &self.debris.pieces.len())
            .finish_non_exhaustive()
    }
}
