//! What a world is made with.

use sdf_core::{Result, Vec3, check};
use serde::{Deserialize, Serialize};

use super::convention::{Conversion, Convert};
use super::limits::{MAX_CHUNKS, MAX_THREADS};

/// A world's settings. Peers must agree on all but `authority`, `debris`, `budgets` and `threads`.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// Starts every random stream. Default 0.
    pub seed: u64,
    /// Steps per second, from 10 to 1,000. Default 60.
    pub tick_rate: u32,
    /// In m/s². "Up" in the rules is against it. Default 9.81 along -Y.
    pub gravity: Vec3,
    /// What falls below this height is lost, in metres. Default -1,000.
    pub kill_height: f32,
    /// The most chunks and large pieces of rubble at one time, up to 65,536. Past it the oldest at rest crumble into
    /// debris, and then the lightest. Default 256.
    pub maximum_chunks: u32,
    /// Who decides gameplay.
    pub authority: Authority,
    /// Who simulates debris.
    pub debris: DebrisMode,
    /// Limits on debris and effects.
    pub budgets: Budgets,
    /// Threads that step the physics, from 1 to 64. They change no result, and no file stores them. Default 1.
    ///
    /// More than 1 needs the `parallel` feature. With that feature the world starts this many, and waits for them in a
    /// step; without it the world starts none.
    #[serde(skip)]
    pub threads: u32,
}

/// Who decides gameplay.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Authority {
    /// This world does: alone, or in step with others that get the same commands.
    #[default]
    Peer,
    /// This world does, and keeps what changed for [`World::take_update`](crate::World::take_update).
    Server,
    /// A server does. This world takes no commands, and its steps move only debris.
    Client,
}

/// Who simulates debris. Gameplay is the same in every mode.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DebrisMode {
    /// The world does.
    #[default]
    Simulated,
    /// The host does: the world announces each piece with its pose, velocity and mass, and forgets it.
    Host,
    /// Nobody, as on a server.
    Off,
}

/// Limits on debris and effects. A full budget never changes gameplay.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Budgets {
    /// Pieces in motion. Past it, those overdue to settle go first, then the lighter ones of the farthest and
    /// oldest breaks. Default 1,024.
    pub live_pieces: u32,
    /// Pieces in motion that collide with each other. Past it the far and small ones pass through other debris, until
    /// there is room for them. Default 256.
    pub colliding_pieces: u32,
    /// Frozen pieces. Past it the farthest and oldest go. Default 4,096.
    pub settled_pieces: u32,
    /// Breaks that show pieces in one tick. Later ones still happen. Default 64.
    pub presentations_per_tick: u32,
    /// Requests marked for built-in playback in one tick. Later ones are marked suppressed. Default 32.
    pub built_in_audio_per_tick: u32,
    /// The same for visual effects. Default 32.
    pub built_in_vfx_per_tick: u32,
    /// Marks on all props together. Past it the oldest go. Default 256.
    pub decals: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            tick_rate: 60,
            gravity: Vec3::new(0.0, -9.81, 0.0),
            kill_height: -1000.0,
            maximum_chunks: 256,
            authority: Authority::default(),
            debris: DebrisMode::default(),
            budgets: Budgets::default(),
            threads: 1,
        }
    }
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            live_pieces: 1024,
            colliding_pieces: 256,
            settled_pieces: 4096,
            presentations_per_tick: 64,
            built_in_audio_per_tick: 32,
            built_in_vfx_per_tick: 32,
            decals: 256,
        }
    }
}

/// The settings that peers must agree on, which are part of the hash.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct SharedSettings {
    seed: u64,
    tick_rate: u32,
    gravity: Vec3,
    kill_height: f32,
    maximum_chunks: u32,
}

impl Settings {
    pub(crate) fn check(&self) -> Result<()> {
        check::within("tick_rate", self.tick_rate, 10..=1000)?;
        check::within("maximum_chunks", self.maximum_chunks, 0..=MAX_CHUNKS)?;
        check::within("threads", self.threads, 1..=MAX_THREADS)?;
        check::within("kill_height", self.kill_height, -sdf_core::MAX_COORDINATE..=sdf_core::MAX_COORDINATE)?;
        self.gravity.iter().try_for_each(|&part| check::within("gravity", part, -1000.0..=1000.0))
    }

    pub(crate) fn shared(&self) -> SharedSettings {
        let Self { seed, tick_rate, gravity, kill_height, maximum_chunks, .. } = *self;
        SharedSettings { seed, tick_rate, gravity, kill_height, maximum_chunks }
    }

    /// The length of a tick, in seconds.
    pub(crate) fn step(&self) -> f32 {
        1.0 / self.tick_rate as f32
    }

    /// The nearest whole number of ticks.
    pub(crate) fn ticks(&self, seconds: f32) -> u64 {
        (seconds * self.tick_rate as f32).round() as u64
    }

    /// The fewest ticks that last at least this long.
    pub(crate) fn ticks_lasting(&self, seconds: f32) -> u64 {
        // Without the slack, 0.15 s would come to a hair over 9 ticks.
        (seconds * self.tick_rate as f32 - 1.0e-3).ceil() as u64
    }

    /// Whether a point is below the kill height, or too far out for `f32` to simulate.
    pub(crate) fn is_lost(&self, point: &Vec3, up: &Vec3) -> bool {
        point.dot(up) < self.kill_height || point.amax() > 2.0 * sdf_core::MAX_COORDINATE
    }
}

impl Convert for Settings {
    fn convert_by(&mut self, by: Conversion) {
        self.gravity = by.vector(self.gravity);
        self.kill_height = by.length(self.kill_height);
    }
}
