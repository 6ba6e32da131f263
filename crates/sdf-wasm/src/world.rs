//! A world: its commands, steps and events.

use std::collections::VecDeque;
use std::sync::Arc;

use sdf_sim::{
    AnyEvent, Command, Convention, Convert, CosmeticEvent, CosmeticKind, HitOutcome, Piece, Profile, PropId,
    Rejection, Settings, Struck, TickClock, World,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::asset::RawAsset;
use crate::boundary::{Result, argument, hex, overlay, write, write_all};
use crate::geometry::RawPiece;

#[wasm_bindgen]
#[derive(Clone)]
pub struct RawWorld {
    pub(crate) world: World,
    pub(crate) convention: Convention,
    /// The geometry of the `shard_made` events last returned, until JavaScript has fetched it.
    shards: VecDeque<Arc<Piece>>,
}

#[wasm_bindgen]
impl RawWorld {
    pub fn create(settings: &str, convention: &str, recorded: bool) -> Result<RawWorld> {
        let convention: Convention = argument("convention", convention)?;
        let defaults = convention.to_host().convert(Settings::default());
        let given = overlay(&defaults, settings)?;
        let mut settings = convention.to_sdf().convert(given.clone());
        // Centimetres round, so a default that went there and back might not be the default any more.
        if given.gravity == defaults.gravity {
            settings.gravity = Settings::default().gravity;
        }
        let world = if recorded { World::recorded(settings) } else { World::new(settings) }?;
        Ok(Self { world, convention, shards: VecDeque::new() })
    }

    pub fn copy(&self) -> RawWorld {
        self.clone()
    }

    pub fn settings(&self) -> String {
        write(&self.for_host(self.world.settings().clone()))
    }

    pub fn add_asset(&mut self, asset: &RawAsset, profile: &str) -> Result<String> {
        Ok(self.world.add_asset(asset.asset.clone(), Profile::from_json(profile)?)?.to_string())
    }

    pub fn remove_asset(&mut self, asset: &str) -> Result<()> {
        Ok(self.world.remove_asset(argument("asset", asset)?)?)
    }

    pub fn apply(&mut self, command: &str) -> Result<String> {
        let command: Command = self.given("", command)?;
        Ok(write_all(self.world.apply(command)?.into_iter().map(struck)))
    }

    pub fn set_profile(&mut self, prop: &str, profile: &str) -> Result<String> {
        Ok(self.world.set_profile(argument("prop", prop)?, Profile::from_json(profile)?)?.to_string())
    }

    pub fn step(&mut self) {
        self.world.step();
    }

    pub fn tick(&self) -> f64 {
        self.world.tick() as f64
    }

    pub fn hash(&self) -> String {
        hex(self.world.hash())
    }

    pub fn debris_hash(&self) -> String {
        hex(self.world.debris_hash())
    }

    pub fn drain_events(&mut self) -> String {
        let events = self.world.drain_events().map(AnyEvent::Gameplay);
        self.report(events)
    }

    pub fn drain_cosmetic_events(&mut self) -> String {
        let events = self.world.drain_cosmetic_events().map(AnyEvent::Cosmetic);
        self.report(events)
    }

    pub fn drain_all_events(&mut self) -> String {
        let events = self.world.drain_all_events();
        self.report(events)
    }

    pub fn events_of(&mut self, prop: &str) -> Result<String> {
        let events = self.world.events_of(argument("prop", prop)?);
        Ok(self.report(events))
    }

    pub fn next_shard(&mut self) -> Option<RawPiece> {
        self.shards.pop_front().map(|shard| RawPiece::new(&shard, self.convention))
    }

    pub fn split_piece(&mut self, piece: &str, speed: &str) -> Result<bool> {
        let speed = self.convention.to_sdf().length(argument("speed", speed)?);
        Ok(self.world.split_piece(argument("piece", piece)?, speed)?)
    }

    pub fn request_custom_effect(&mut self, prop: &str, like: &str) -> Result<()> {
        let like = self.given("like", like)?;
        Ok(self.world.request_custom_effect(argument("prop", prop)?, like)?)
    }

    pub fn set_budgets(&mut self, budgets: &str) -> Result<()> {
        overlay(&self.world.settings().budgets, budgets).map(|budgets| self.world.set_budgets(budgets))
    }

    pub fn set_viewers(&mut self, places: &str) -> Result<()> {
        let places: Vec<sdf_sim::Vec3> = argument("viewers", places)?;
        let inward = self.convention.to_sdf();
        Ok(self.world.set_viewers(&Vec::from_iter(places.into_iter().map(|place| inward.vector(place))))?)
    }

    pub fn reset_statistics(&mut self) {
        self.world.reset_statistics();
    }
}

impl RawWorld {
    /// An argument in the host's convention, as the world takes it.
    pub(crate) fn given<T: Convert + DeserializeOwned>(&self, name: &str, text: &str) -> Result<T> {
        Ok(self.convention.to_sdf().convert(argument(name, text)?))
    }

    pub(crate) fn for_host<T: Convert>(&self, value: T) -> T {
        self.convention.to_host().convert(value)
    }

    fn report(&mut self, events: impl Iterator<Item = AnyEvent>) -> String {
        let events = self.for_host(Vec::from_iter(events));
        self.shards = VecDeque::from_iter(events.iter().filter_map(|event| match event {
            AnyEvent::Cosmetic(CosmeticEvent { kind: CosmeticKind::ShardMade { geometry, .. }, .. }) => {
                Some(geometry.clone())
            }
            _ => None,
        }));
        write(&events)
    }
}

#[derive(Serialize)]
struct StruckRow {
    prop: PropId,
    #[serde(flatten)]
    outcome: OutcomeRow,
}

fn struck(Struck { prop, outcome, .. }: Struck) -> StruckRow {
    StruckRow { prop, outcome: outcome.into() }
}

#[derive(Serialize)]
pub(crate) struct OutcomeRow {
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Rejection>,
    #[serde(skip_serializing_if = "Option::is_none")]
    health_lost: Option<f32>,
}

impl From<HitOutcome> for OutcomeRow {
    fn from(outcome: HitOutcome) -> Self {
        Self {
            outcome: outcome.name(),
            reason: if let HitOutcome::Rejected(reason) = outcome { Some(reason) } else { None },
            health_lost: if let HitOutcome::Survived { health_lost } = outcome {
                Some(health_lost)
            } else {
                None
            },
        }
    }
}

#[wasm_bindgen]
pub struct RawClock(TickClock);

#[wasm_bindgen]
impl RawClock {
    pub fn create(world: &RawWorld) -> RawClock {
        Self(TickClock::new(world.world.settings()))
    }

    pub fn advance(&mut self, seconds: f32) -> u32 {
        self.0.advance(seconds)
    }

    pub fn progress(&self, tick: u32) -> f32 {
        self.0.progress(tick)
    }

    pub fn blend(&self) -> f32 {
        self.0.blend()
    }
}
