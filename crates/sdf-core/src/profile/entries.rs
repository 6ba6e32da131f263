//! The records inside a profile's lists. Sounds, effects, meshes, materials and loot are names that the host resolves.

use super::GlassKind;
use super::declare::properties;
use crate::{Power, Vec3};

properties! {
    /// How a prop looks once its health has fallen far enough.
    DamageStage {
        /// The stage shows at or below this share of full health.
        health_ratio_threshold: f32 = 0.5, in 0.0..=1.0;
        /// The mesh to show; the current one stays if absent.
        static_mesh: Option<String> = None;
        /// A material for each slot; an absent or empty one leaves its slot alone.
        material_overrides: Vec<Option<String>> = Vec::new();
        /// A label for the host.
        stage_name: Option<String> = None;
    }
}

properties! {
    /// One kind of fragment thrown by swap and scatter.
    DebrisEntry {
        /// The mesh.
        mesh: Option<String> = None;
        /// The fewest thrown.
        minimum_count: u32 = 1, in 0..=64, at_most maximum_count;
        /// The most thrown.
        maximum_count: u32 = 1, in 0..=64;
        /// The smallest scale.
        minimum_scale: f32 = 1.0, in 0.01..=100.0, at_most maximum_scale;
        /// The largest scale.
        maximum_scale: f32 = 1.0, in 0.01..=100.0;
        /// Where they start, in the prop's space.
        local_spawn_offset_cm: Vec3 = Vec3::zeros();
        /// The box that the mesh collides as at scale 1, centred on its origin.
        size_cm: Vec3 = Vec3::repeat(10.0);
        /// Its mass at scale 1.
        mass: f32 = 1.0, in 0.001..=100_000.0;
    }
}

properties! {
    /// One sound that an event may pick.
    WeightedSound {
        /// The sound. An entry without one is never picked.
        sound: Option<String> = None;
        /// Makes it a sound only for the pieces of parts of this material, such as `metal`. Those then use no other.
        material: Option<String> = None;
        /// Its chance, relative to the other entries.
        weight: f32 = 1.0;
        /// The lowest volume multiplier.
        minimum_volume: f32 = 0.9, at_most maximum_volume;
        /// The highest volume multiplier.
        maximum_volume: f32 = 1.0;
        /// The lowest pitch multiplier.
        minimum_pitch: f32 = 0.95, at_most maximum_pitch;
        /// The highest pitch multiplier.
        maximum_pitch: f32 = 1.05;
    }
}

properties! {
    /// One visual effect that an event may pick.
    WeightedEffect {
        /// The effect. An entry without one is never picked.
        effect: Option<String> = None;
        /// Its chance, relative to the other entries.
        weight: f32 = 1.0;
        /// The smallest scale.
        minimum_scale: f32 = 1.0, at_most maximum_scale;
        /// The largest scale.
        maximum_scale: f32 = 1.0;
    }
}

properties! {
    /// One mark that a hit may leave.
    WeightedDecal {
        /// The decal's material. An entry without one is never picked.
        material: Option<String> = None;
        /// Its chance, relative to the other entries.
        weight: f32 = 1.0;
        /// The smallest width.
        minimum_size_cm: f32 = 10.0, at_most maximum_size_cm;
        /// The largest width.
        maximum_size_cm: f32 = 20.0;
    }
}

properties! {
    /// One thing that a break may drop.
    WeightedLoot {
        /// What to spawn. An entry without it is never picked.
        actor_class: Option<String> = None;
        /// Its chance of being picked, relative to the other entries.
        weight: f32 = 1.0;
        /// The chance that it drops once picked.
        spawn_chance: f32 = 1.0, in 0.0..=1.0;
        /// The fewest dropped.
        minimum_quantity: u32 = 1, at_most maximum_quantity;
        /// The most dropped.
        maximum_quantity: u32 = 1, in 0..=1000;
        /// How far they spread sideways.
        scatter_radius_cm: f32 = 0.0;
        /// How far they spread up and down.
        vertical_scatter_cm: f32 = 0.0;
    }
}

properties! {
    /// How a pane breaks.
    GlassSettings {
        /// The kind of glass.
        kind: GlassKind = GlassKind::Plate;
        /// Cracks that run outwards from a hit; 0 to let its power decide.
        radial_cracks: u32 = 0, in 0..=64;
        /// Cracks round a hit; 0 to let its power decide.
        ring_cracks: u32 = 0, in 0..=12;
        /// How far the cracks stray from a regular web.
        irregularity: f32 = 0.75, in 0.0..=1.0;
        /// Scales the hole that a hit makes, and the rings round it.
        hole_scale: f32 = 1.0, in 0.01..=100.0;
        /// The width of tempered glass's dice, if `maximum_shards` allows.
        dice_size_cm: f32 = 3.0, in 0.2..=100.0;
        /// The most shards that one hit makes of a pane.
        maximum_shards: u32 = 200, in 2..=1024;
        /// The speed along the hit of the shards nearest to it, before the hit's impulse adds to it.
        shard_speed_cm_s: f32 = 250.0;
        /// How far shards fan out from the hit's direction.
        shard_spread: f32 = 0.3, in 0.0..=1.0;
        /// How fast shards lose speed, per second.
        shard_linear_damping: f32 = 0.3;
        /// How fast shards lose spin, per second.
        shard_angular_damping: f32 = 1.5;
        /// The shards' coefficient of friction.
        shard_friction: f32 = 0.5;
        /// How much shards bounce.
        shard_restitution: f32 = 0.0, in 0.0..=1.0;
        /// Whether fallen shards stay after `debris_lifetime`.
        keep_shards: bool = true;
    }
}

properties! {
    /// How strong a structure is. The limits are stresses in pascals.
    StructureSettings {
        /// The damage that breaks a bond.
        bond_health: f32 = 100.0, in 0.001..=10_000.0;
        /// The heaviest piece that a `light` hit wears in full, in kg; more power wears heavier ones. Off the rest it
        /// knocks chips. If absent, size changes nothing and there are no chips.
        chip_mass: Option<f32> = None;
        /// The most that a bond bears when pressed.
        compression_limit: f32 = 1.0e7, in 1.0..=1.0e12;
        /// The most that a bond bears when pulled or bent.
        tension_limit: f32 = 5.0e5, in 1.0..=1.0e12;
        /// The most that a bond bears when slid or twisted.
        shear_limit: f32 = 1.0e6, in 1.0..=1.0e12;
        /// The most steps that the stress solver takes in one tick.
        iterations_per_tick: u32 = 32, in 1..=10_000;
        /// How fast a hit throws the pieces that it knocks out.
        knock_out_speed_cm_s: f32 = 450.0;
        /// An island with fewer pieces crumbles into debris, unless it is as large as `rubble_size_cm`.
        minimum_chunk_pieces: u32 = 3, in 2..=100_000;
        /// The most chunks of one prop at one time. Past it the smallest new ones crumble.
        maximum_chunks: u32 = 32, in 0..=1024;
        /// The shortest drop that crushes or cracks a chunk. How far it then breaks follows from its stress.
        drop_per_crack_cm: f32 = 50.0, in 1.0..=1.0e7;
        /// The power of a chunk's hit on a prop that is no structure.
        chunk_power: Power = Power::Heavy;
        /// The damage of that hit for each m/s of its speed.
        chunk_damage_per_speed: f32 = 40.0;
    }
}
