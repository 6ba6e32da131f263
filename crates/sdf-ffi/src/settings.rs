//! What a world is made with.

use std::mem::MaybeUninit;

use sdf_sim as sim;

use crate::enums::Choice;
use crate::memory::{Growing, fill, slice};
use crate::status::Result;
use crate::{Authority, Bool, Convention, DebrisMode, Status, Vec3, World};

/// A world's settings. Peers must agree on the seed, the tick rate, gravity, the kill height and the most chunks.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub struct_size: u32,
    /// That of everything that passes in and out of the world, these settings included.
    pub convention: MaybeUninit<Convention>,
    /// Starts every random stream. Default 0.
    pub seed: u64,
    /// Steps per second, from 10 to 1,000. Default 60.
    pub tick_rate: u32,
    /// "Up" in the rules is against it. Default 9.81 m/s² downwards.
    pub gravity: Vec3,
    /// What falls below this height is lost. Default -1,000 m.
    pub kill_height: f32,
    /// Default: peer.
    pub authority: MaybeUninit<Authority>,
    /// Default: simulated.
    pub debris: MaybeUninit<DebrisMode>,
    /// Whether the world keeps a recording of all that is done to it. Default off.
    pub record: Bool,
    /// Threads that step the physics, from 1 to 64. More than 1 needs a library built with `parallel`. Default 1.
    pub threads: u32,
    /// Never read. It was padding at the end of the first release's struct.
    pub reserved: u32,
    /// The most chunks and large pieces of rubble at one time, up to 65,536. Default 256.
    pub maximum_chunks: u32,
}

impl Growing for Settings {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, maximum_chunks);
}

impl Settings {
    fn new(settings: sim::Settings, convention: sim::Convention) -> Self {
        let settings = convention.to_host().convert(settings);
        Self {
            struct_size: 0,
            convention: MaybeUninit::new(convention.into()),
            seed: settings.seed,
            tick_rate: settings.tick_rate,
            gravity: settings.gravity.into(),
            kill_height: settings.kill_height,
            authority: MaybeUninit::new(settings.authority.into()),
            debris: MaybeUninit::new(settings.debris.into()),
            record: false.into(),
            threads: settings.threads,
            reserved: 0,
            maximum_chunks: settings.maximum_chunks,
        }
    }

    pub(crate) unsafe fn make_world(given: *const Self) -> Result<(sim::World, sim::Convention)> {
        let mut settings = sim::Settings::default();
        let given = Self::new(settings.clone(), sim::Convention::Gltf).overlaid("settings", given)?;
        let convention = Convention::read("convention", given.convention)?;
        (settings.seed, settings.tick_rate, settings.threads) = (given.seed, given.tick_rate, given.threads);
        (settings.gravity, settings.kill_height) = (given.gravity.into(), given.kill_height);
        settings.maximum_chunks = given.maximum_chunks;
        settings.authority = Authority::read("authority", given.authority)?;
        settings.debris = DebrisMode::read("debris", given.debris)?;
        let make = if given.record.get() { sim::World::recorded } else { sim::World::new };
        Ok((make(convention.to_sdf().convert(settings))?, convention))
    }
}

/// The default settings, in a convention.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_settings(
    convention: MaybeUninit<Convention>,
    out: *mut Settings,
) -> Status {
    // A wrong convention is kept, for `sdf_create_world` to refuse: `sdf_default_settings` has no status to return.
    let known = Convention::read("convention", convention).unwrap_or_default();
    fill(out, || Ok(Settings { convention, ..Settings::new(sim::Settings::default(), known) }))
}

/// The settings that a world was made with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_settings(world: World, out: *mut Settings) -> Status {
    world.fill(out, |held| {
        let record = held.world.recording(usize::MAX).is_some().into();
        Ok(Settings { record, ..Settings::new(held.world.settings().clone(), held.convention) })
    })
}

/// One peer's limits on debris and effects. A full budget never changes gameplay.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Budgets {
    pub struct_size: u32,
    /// Pieces in motion. Default 1,024.
    pub live_pieces: u32,
    /// Pieces in motion that collide with each other. The far and small ones wait for their turn. Default 256.
    pub colliding_pieces: u32,
    /// Frozen pieces. Default 4,096.
    pub settled_pieces: u32,
    /// Breaks that show pieces in one tick. Default 64.
    pub presentations_per_tick: u32,
    /// Sounds marked for playback in one tick. Default 32.
    pub built_in_audio_per_tick: u32,
    /// The same for visual effects. Default 32.
    pub built_in_vfx_per_tick: u32,
    /// Marks on all props together. Default 256.
    pub decals: u32,
}

impl Growing for Budgets {}

impl From<&sim::Budgets> for Budgets {
    fn from(budgets: &sim::Budgets) -> Self {
        Self {
            struct_size: 0,
            live_pieces: budgets.live_pieces,
            colliding_pieces: budgets.colliding_pieces,
            settled_pieces: budgets.settled_pieces,
            presentations_per_tick: budgets.presentations_per_tick,
            built_in_audio_per_tick: budgets.built_in_audio_per_tick,
            built_in_vfx_per_tick: budgets.built_in_vfx_per_tick,
            decals: budgets.decals,
        }
    }
}

/// The budgets that a world starts with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_budgets(out: *mut Budgets) -> Status {
    fill(out, || Ok(Budgets::from(&sim::Budgets::default())))
}

/// A world's budgets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_budgets(world: World, out: *mut Budgets) -> Status {
    world.fill(out, |held| Ok(Budgets::from(&held.world.settings().budgets)))
}

/// Changes the budgets, as a quality setting does. What no longer fits goes at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_set_budgets(world: World, budgets: *const Budgets) -> Status {
    world.call(|held| {
        let mut new = held.world.settings().budgets.clone();
        let given = Budgets::from(&new).overlaid("budgets", budgets)?;
        new.live_pieces = given.live_pieces;
        new.colliding_pieces = given.colliding_pieces;
        new.settled_pieces = given.settled_pieces;
        new.presentations_per_tick = given.presentations_per_tick;
        new.built_in_audio_per_tick = given.built_in_audio_per_tick;
        new.built_in_vfx_per_tick = given.built_in_vfx_per_tick;
        new.decals = given.decals;
        held.edit().set_budgets(new);
        Ok(())
    })
}

/// Says where the cameras or the players are, until the next call. A full budget then spares the debris near them. At most 64.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_set_viewers(world: World, places: *const Vec3, places_count: usize) -> Status {
    world.call(|held| {
        let inward = held.convention.to_sdf();
        let places = slice("places", places, places_count)?.iter().map(|&place| inward.vector(place.into()));
        Ok(held.edit().set_viewers(&Vec::from_iter(places))?)
    })
}
