//! The world that a host drives.

mod commands;
mod debug;
mod local;
mod network;
mod pieces;
mod queries;
mod rollback;
mod storing;
mod sync_test;

use sdf_core::{AssetId, Profile, PropId, Result};
use sdf_fracture::Asset;
use sdf_physics::Workers;
use tracing::info_span;

pub use debug::DebugLine;
pub use pieces::{PieceInfo, PieceState};
pub use queries::PropInfo;
pub use rollback::Snapshot;
pub use sync_test::SyncTest;

use crate::debris::Debris;
use crate::gameplay::{Gameplay, Journal, Log};
use crate::outbox::interleave;
use crate::stored::Recorder;
use crate::{AnyEvent, Authority, Command, CosmeticEvent, Event, Moved, Settings, Struck};

/// Destructible props, the level they stand in, and their debris.
///
/// A call that fails changes nothing. A clone is an exact copy that shares the assets: give both the same
/// commands and they stay the same, bit for bit.
#[derive(Clone)]
pub struct World {
    pub(crate) gameplay: Gameplay,
    debris: Debris,
    journal: Journal,
    pub(crate) recorder: Option<Recorder>,
    link: network::Link,
    workers: Workers,
}

impl World {
    /// An empty world at tick 0.
    pub fn new(settings: Settings) -> Result<Self> {
        settings.check()?;
        let gameplay = Gameplay::new(settings.clone());
        Ok(Self {
            journal: Journal {
                log: (settings.authority == Authority::Server).then(Log::default),
                ..Journal::default()
            },
            workers: Workers::new(settings.threads)?,
            debris: Debris::new(settings),
            link: network::Link::new(gameplay.hash()),
            gameplay,
            recorder: None,
        })
    }

    /// Makes an asset available to props, under a profile. Adding the same pair again gives the same id.
    pub fn add_asset(&mut self, asset: Asset, profile: Profile) -> Result<AssetId> {
        let id = self.gameplay.catalog.add(asset, profile)?;
        if let (Some(recorder), (asset, rules)) = (&mut self.recorder, self.gameplay.catalog.get(id)?) {
            recorder.asset(id, asset, rules.profile());
        }
        Ok(id)
    }

    /// Forgets an asset that no prop is placed from. Pieces of it that are in the world stay.
    pub fn remove_asset(&mut self, asset: AssetId) -> Result<()> {
        self.gameplay.catalog.remove(asset)?;
        self.recorder.iter_mut().for_each(|recorder| recorder.asset_removed(asset));
        Ok(())
    }

    /// Carries out a command now, as part of the coming tick. Returns the hits that it led to, in order.
    pub fn apply(&mut self, command: Command) -> Result<Vec<Struck>> {
        let _span = info_span!("command").entered();
        self.check_may_decide(&command)?;
        let recording = self.recorder.as_mut().map(|recorder| (recorder, Recorder::entry_for(&command)));
        self.gameplay.run(command, &mut self.journal)?;
        recording.into_iter().for_each(|(recorder, entry)| recorder.write(&entry));
        self.debris.observe(&self.gameplay, &mut self.journal);
        Ok(std::mem::take(&mut self.journal.struck))
    }

    /// Advances one fixed tick. On a client it moves only debris.
    ///
    /// It and its phases are `tracing` spans, as is each command.
    pub fn step(&mut self) {
        let _span = info_span!("step").entered();
        if self.settings().authority == Authority::Client {
            return self.step_client();
        }
        if self.gameplay.is_at_rest() && self.debris.is_at_rest() {
            self.journal.moved.clear();
        } else {
            self.simulate();
        }
        let Self { gameplay, debris, journal, recorder, .. } = self;
        gameplay.tick += 1;
        debris.end_tick(gameplay.tick);
        journal.effects.end_tick();
        journal.struck.clear();
        recorder.iter_mut().for_each(|recorder| recorder.tick(gameplay));
    }

    fn simulate(&mut self) {
        let Self { gameplay, debris, journal, workers, .. } = self;
        debris.catch_up(gameplay, &mut journal.outbox);
        info_span!("structures").in_scope(|| gameplay.solve_structures(journal));
        info_span!("sweeps").in_scope(|| gameplay.strike_what_is_in_the_way(journal));
        debris.observe(gameplay, journal);
        let consequences = info_span!("gameplay_physics").in_scope(|| gameplay.move_bodies(journal, workers));
        if !debris.is_ahead_of(gameplay) {
            debris.step(gameplay, journal, workers);
        }
        for consequence in consequences {
            info_span!("landings").in_scope(|| gameplay.act_on(consequence, journal));
            debris.observe(gameplay, journal);
        }
    }

    /// Takes the gameplay events since the last call, in order. They pile up until taken.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        std::mem::take(&mut self.journal.outbox.events).into_iter().map(|(_, event)| event)
    }

    /// Takes the cosmetic events since the last call, in order. They pile up until taken.
    pub fn drain_cosmetic_events(&mut self) -> impl Iterator<Item = CosmeticEvent> + use<> {
        std::mem::take(&mut self.journal.outbox.cosmetic).into_iter().map(|(_, event)| event)
    }

    /// Takes the events of both streams, in the order in which they happened.
    pub fn drain_all_events(&mut self) -> impl Iterator<Item = AnyEvent> + use<> {
        let outbox = &mut self.journal.outbox;
        interleave(std::mem::take(&mut outbox.events), std::mem::take(&mut outbox.cosmetic)).into_iter()
    }

    /// One prop's events of both streams that have not been taken yet, in order. They stay to be taken.
    pub fn events_of(&self, prop: PropId) -> impl Iterator<Item = AnyEvent> + use<> {
        let outbox = &self.journal.outbox;
        let gameplay = outbox.events.iter().filter(|(_, event)| event.id.prop == prop).cloned();
        interleave(gameplay, outbox.cosmetic.iter().filter(|(_, event)| event.id.prop == prop).cloned())
            .into_iter()
    }

    /// Takes the latest move of everything that moved since the last call.
    pub fn drain_moved(&mut self) -> impl Iterator<Item = Moved> + use<> {
        std::mem::take(&mut self.journal.outbox.moved).into_values()
    }

    /// The tick that the next step simulates.
    pub fn tick(&self) -> u64 {
        self.gameplay.tick
    }

    /// Its settings.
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
