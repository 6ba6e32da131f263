//! The work that the benchmarks time, written once for SDF and for plain Rapier.

pub mod cutting;
mod ours;
mod plain;
pub mod work;

use std::path::Path;

pub use ours::Ours;
pub use plain::Plain;
use sdf_author::{Bake, Baked, Disk, Preset, Source};
use sdf_sim::{Asset, Pose, Vec3};

/// A fixture mesh in 32 pieces.
pub fn fixture(mesh: &str, preset: &str) -> Baked {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../fixtures/meshes/{mesh}.glb"));
    in_32_pieces(preset, |bake| Source::read(&path, &bake.choices, &Disk))
}

/// A solid cube of 1 m in 32 pieces.
pub fn block() -> Baked {
    in_32_pieces("generic", |_| Source::cuboid(Vec3::repeat(1.0)))
}

fn in_32_pieces(preset: &str, source: impl FnOnce(&Bake) -> sdf_sim::Result<Source>) -> Baked {
    let baked = Preset::named(preset, &Disk).map(Bake::new).and_then(|mut bake| {
        bake.choices.pieces = 32;
        bake.run(&source(&bake)?, &Disk)
    });
    baked.expect("the fixtures bake")
}

/// Props of one kind on one square floor, whose top is at height 0, and a pawn.
#[derive(Clone)]
pub struct Layout<'a> {
    /// What they are.
    pub prop: &'a Baked,
    /// Their pivots.
    pub places: Vec<Vec3>,
    /// Whether they are held static.
    pub fixed: bool,
}

impl<'a> Layout<'a> {
    /// `stacks` stacks in a square, `spacing` metres apart, each of `height` props.
    pub fn grid(prop: &'a Baked, stacks: usize, height: usize, spacing: f32) -> Self {
        let row = stacks.isqrt();
        let heights = prop.asset.intact.positions.iter().map(|point| point[1]);
        let (low, high) = (heights.clone().fold(0.0, f32::min), heights.fold(0.0, f32::max));
        let place = |at: usize| {
            let (stack, level) = (at / height, (at % height) as f32);
            Vec3::new(
                (stack % row) as f32 * spacing,
                level * (high - low) - low,
                (stack / row) as f32 * spacing,
            )
        };
        Self { prop, places: (0..stacks * height).map(place).collect(), fixed: false }
    }

    /// The floor's size and centre: it reaches 20 m past the props.
    fn floor(&self) -> (Vec3, Vec3) {
        let far = self.places.iter().map(|place| place.x.max(place.z)).fold(0.0, f32::max);
        (Vec3::new(far + 40.0, 1.0, far + 40.0), Vec3::new(far / 2.0, -0.5, far / 2.0))
    }
}

/// Where the pawn is on a tick: up and down the first aisle of a 2 m grid, at 3 m/s.
fn pawn_position(tick: u64) -> Vec3 {
    Vec3::new((tick % 600).abs_diff(300) as f32 * 0.05, 0.91, 1.0)
}

/// What became of the pieces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// How many came loose.
    pub spawned: u64,
    /// How many a budget removed.
    pub evicted: u64,
    /// How many did not collide with other debris.
    pub alone: u64,
    /// How many left the world.
    pub lost: u64,
    /// How many still move.
    pub moving: usize,
    /// The fewest pieces that a broken prop has left.
    pub fewest: usize,
    /// How far the lowest corner is in the floor, in metres.
    pub in_floor: f32,
    /// The deepest overlap of two pieces, in metres.
    pub in_each_other: f32,
}

/// What the benchmarks ask of an engine.
pub trait Engine {
    /// A copy to roll back to.
    type Snapshot;

    /// One step, with the host collecting what moved.
    fn tick(&mut self);
    /// Moves the pawn for the coming step.
    fn walk(&mut self);
    /// Breaks a prop into all its pieces.
    fn smash(&mut self, prop: usize);
    /// Throws a prop straight up, at this many m/s.
    fn toss(&mut self, prop: usize, speed: f32);
    /// Copies the state that rollback needs.
    fn snapshot(&self) -> Self::Snapshot;
    /// Goes back to it.
    fn restore(&mut self, snapshot: &Self::Snapshot);
    /// What became of the pieces.
    fn tally(&self) -> Tally;
}

/// A piece: its prop, its index in the asset, and its pose.
type Lying = (u64, u32, Pose);

impl Tally {
    /// Fills in what is measured from where the pieces are, on the same hulls for any engine.
    fn with_pieces(self, asset: &Asset, pieces: &[Lying]) -> Self {
        let mut counts = std::collections::BTreeMap::new();
        pieces.iter().for_each(|piece| *counts.entry(piece.0).or_insert(0) += 1);
        let (in_floor, in_each_other) = plain::penetration(asset, pieces);
        Self { fewest: counts.into_values().min().unwrap_or(0), in_floor, in_each_other, ..self }
    }
}
