//! Every property of a profile, with its default.

use super::declare::properties;
use super::{
    DamageStage, DebrisEntry, DestructionMode, GlassSettings, LootMode, PhysicsMode, StructureSettings,
    WeightedDecal, WeightedEffect, WeightedLoot, WeightedSound,
};
use crate::{Power, Vec3};

properties! {
    /// How one class of prop behaves. A field's name ends in its unit, unless that unit is SI.
    Profile {
        /// Whether the prop has health to lose.
        use_health: bool = false;
        /// Health when new.
        max_health: f32 = 1.0;
        /// A hit with less damage than this is valid, but takes no health.
        minimum_damage_threshold: f32 = 0.0;
        /// Health lost per unit of a hit's damage.
        damage_multiplier: f32 = 1.0;
        /// Health lost per kg·cm/s of a hit's impulse.
        impact_damage_multiplier: f32 = 0.0;
        /// Whether any valid hit is fatal. If absent, the opposite of `use_health`.
        destroy_on_single_valid_hit: Option<bool> = None;
        /// Whether a blow that gives no damage does what is usual for its power.
        damage_from_power: bool = false;
        /// A prop that is heavier than this many kg takes less damage, or needs more power. If absent, size changes nothing.
        toughens_above_mass: Option<f32> = None;

        /// Whether every hit is rejected.
        invulnerable: bool = false;
        /// Weaker hits are rejected.
        minimum_destruction_power: Power = Power::VeryLight;
        /// Hits that give a lower speed are rejected.
        minimum_impact_speed_cm_s: f32 = 0.0;
        /// The speed at which it breaks against a wall, which sets the energy that it bears in any collision. If absent,
        /// it takes no such hits, and sends no `Bumped`.
        breaking_speed_cm_s: Option<f32> = None;
        /// Whether a pawn hits the prop by running into it.
        break_by_pawn_collision: bool = false;
        /// How fast that pawn must close in.
        pawn_collision_minimum_speed_cm_s: f32 = 200.0;
        /// The power of that pawn's hit.
        pawn_collision_power: Power = Power::Light;
        /// Whether any other moving body or prop hits the prop by striking it.
        break_by_body_collision: bool = false;
        /// How fast that body must close in.
        body_collision_minimum_speed_cm_s: f32 = 500.0;
        /// The power of that body's hit.
        body_collision_power: Power = Power::Heavy;
        /// The damage of that body's hit.
        body_collision_damage: f32 = 100.0;
        /// Whether `instant_break_power` applies.
        allow_power_override: bool = false;
        /// A hit of at least this power is fatal at any health.
        instant_break_power: Power = Power::Massive;

        /// What happens to the intact prop's body.
        physics_mode: PhysicsMode = PhysicsMode::KeepExisting;
        /// Whether landings hit the prop.
        enable_fall_damage: bool = false;
        /// The longest drop that does no damage.
        minimum_fall_height_cm: f32 = 80.0;
        /// Damage per metre beyond that.
        fall_damage_per_meter: f32 = 50.0;
        /// The power of a landing's hit.
        fall_destruction_power: Power = Power::VeryLight;

        /// What a break looks like.
        destruction_mode: DestructionMode = DestructionMode::None;
        /// How a pane breaks.
        glass_settings: GlassSettings = GlassSettings::default();
        /// Whether the pieces carry load, held by the level and by other structures. Hits then wear bonds, and health and physics mode do not apply.
        structure: bool = false;
        /// How strong such a structure is.
        structure_settings: StructureSettings = StructureSettings::default();

        /// The host's name for the meshes of the pieces, passed on when they are shown.
        geometry_collection_asset: Option<String> = None;
        /// Whether a prop without pieces may still break, by swap and scatter.
        fallback_to_swap_and_scatter: bool = true;
        /// Pieces farther than this from the hit are not launched. It scales with the prop.
        geometry_collection_damage_radius_cm: f32 = 100.0;
        /// The share of a piece's launch that points away from the hit, the rest following the attack.
        geometry_collection_radial_bias: f32 = 0.55, in 0.0..=1.0;
        /// Launch speed at the edge of the damage radius, as a share of the full speed.
        geometry_collection_distant_fragment_scale: f32 = 0.35, in 0.0..=1.0;
        /// Launch speed at the hit.
        geometry_collection_break_velocity_cm_s: f32 = 85.0;
        /// How fast pieces lose speed, per second.
        geometry_collection_linear_damping: f32 = 2.0;
        /// How fast pieces lose spin, per second.
        geometry_collection_angular_damping: f32 = 4.0;
        /// How much pieces bounce.
        geometry_collection_restitution: f32 = 0.0, in 0.0..=1.0;
        /// The pieces' coefficient of friction.
        geometry_collection_friction: f32 = 0.8;
        /// A piece with the volume of a cube this wide stays in gameplay, as a chunk. If absent, all pieces are debris.
        rubble_size_cm: Option<f32> = None;
        /// Whether a piece with a baked second level splits when it strikes something.
        break_again: bool = false;
        /// The sudden change of speed that splits it.
        break_again_minimum_speed_cm_s: f32 = 300.0;

        /// The fragments that swap and scatter throws.
        debris: Vec<DebrisEntry> = Vec::new();
        /// The most fragments thrown by one break.
        maximum_debris_pieces: u32 = 12, in 0..=64;
        /// How far from the hit they start.
        spawn_radius_cm: f32 = 25.0;
        /// Their impulse when the hit gives none.
        default_impulse_strength_kg_cm_s: f32 = 500.0;
        /// The weight of the attack's direction in their launch.
        directional_impulse_weight: f32 = 0.75;
        /// The weight of a random direction in their launch.
        random_impulse_weight: f32 = 0.15;
        /// The weight of straight up in their launch.
        upward_impulse_weight: f32 = 0.2;

        /// Whether debris goes after its lifetime, and is not kept.
        remove_debris_after_lifetime: bool = false;
        /// Seconds before debris is frozen or removed.
        debris_lifetime: f32 = 2.0;
        /// Whether pawns and sweeps leave settled debris alone.
        disable_collision_after_settling: bool = true;
        /// Whether debris must be still, and not just supported, before it is frozen.
        wait_for_debris_to_rest: bool = true;
        /// Seconds past the lifetime after which debris that still moves is the first to be evicted.
        debris_settle_timeout: f32 = 4.0;
        /// Seconds over which a piece shrinks away when its lifetime removes it, or a budget does while it lies still.
        debris_shrink_time: f32 = 0.0, in 0.0..=10.0;

        /// Whether audio requests are sent.
        enable_audio_requests: bool = true;
        /// Whether a request tells the host to play it.
        enable_built_in_audio_playback: bool = true;
        /// The host's attenuation settings.
        sound_attenuation: Option<String> = None;
        /// The host's concurrency settings.
        sound_concurrency: Option<String> = None;
        /// A hit of this power sounds heavy.
        heavy_impact_minimum_power: Power = Power::Heavy;
        /// A hit with this impulse sounds heavy.
        heavy_impact_minimum_impulse_kg_cm_s: f32 = 600.0;
        /// Sounds for light hits.
        light_impact_sounds: Vec<WeightedSound> = Vec::new();
        /// Sounds for heavy hits.
        heavy_impact_sounds: Vec<WeightedSound> = Vec::new();
        /// Sounds for the break.
        break_sounds: Vec<WeightedSound> = Vec::new();
        /// Sounds for debris that strikes something.
        debris_impact_sounds: Vec<WeightedSound> = Vec::new();
        /// Slower debris is silent.
        minimum_debris_impact_speed_cm_s: f32 = 150.0;
        /// Seconds between one prop's debris sounds.
        debris_impact_cooldown: f32 = 0.12;
        /// The most sounds that one piece makes.
        maximum_debris_impact_sounds_per_debris_actor: u32 = 1, in 0..=32;

        /// Whether effect requests are sent.
        enable_vfx_requests: bool = true;
        /// Whether a request tells the host to spawn it.
        enable_built_in_vfx_spawning: bool = true;
        /// A hit of this power looks heavy.
        heavy_impact_vfx_minimum_power: Power = Power::Heavy;
        /// A hit with this impulse looks heavy.
        heavy_impact_vfx_minimum_impulse_kg_cm_s: f32 = 600.0;
        /// Effects for light hits.
        light_impact_effects: Vec<WeightedEffect> = Vec::new();
        /// Effects for heavy hits.
        heavy_impact_effects: Vec<WeightedEffect> = Vec::new();
        /// Effects for the break.
        break_effects: Vec<WeightedEffect> = Vec::new();
        /// Effects for debris that strikes something.
        debris_impact_effects: Vec<WeightedEffect> = Vec::new();
        /// Effects for the host's own events.
        custom_effects: Vec<WeightedEffect> = Vec::new();
        /// Slower debris shows no effect.
        minimum_debris_impact_vfx_speed_cm_s: f32 = 200.0;
        /// Seconds between one prop's debris effects.
        debris_impact_vfx_cooldown: f32 = 0.15;
        /// The most effects that one piece shows.
        maximum_debris_impact_vfx_per_debris_actor: u32 = 1, in 0..=32;

        /// Whether a hit that is too weak, too slow or on an invulnerable prop still asks for a light sound and effect.
        enable_rejected_hit_effects: bool = false;
        /// How strongly a blow moves the prop, its pieces and its rubble. At 0 its power and impulse move nothing.
        blow_strength: f32 = 0.0, in 0.0..=10.0;
        /// Whether a valid hit that is not fatal asks for a reaction.
        enable_hit_reactions: bool = false;
        /// Weaker hits get no reaction.
        minimum_hit_reaction_power: Power = Power::VeryLight;
        /// Whether a reaction pushes a simulating prop.
        apply_built_in_physics_reaction: bool = true;
        /// The share of the hit's impulse in that push.
        hit_reaction_impulse_multiplier: f32 = 0.2;
        /// The largest such push.
        maximum_hit_reaction_impulse_kg_cm_s: f32 = 250.0;

        /// How the prop looks as it loses health, in any order.
        damage_stages: Vec<DamageStage> = Vec::new();

        /// Whether hits leave marks.
        enable_impact_decals: bool = false;
        /// Whether a request tells the host to place the mark.
        enable_built_in_decal_spawning: bool = true;
        /// Weaker hits leave no mark.
        minimum_decal_power: Power = Power::VeryLight;
        /// The most marks on one prop.
        maximum_impact_decals: u32 = 3, in 0..=32;
        /// The marks.
        impact_decals: Vec<WeightedDecal> = Vec::new();

        /// What a break gives.
        loot_mode: LootMode = LootMode::Disabled;
        /// What `spawn_loot` picks from.
        loot_actors: Vec<WeightedLoot> = Vec::new();
        /// Where loot appears, from the prop.
        loot_spawn_offset_cm: Vec3 = Vec3::zeros();

        /// Whether a break hits the props nearby.
        allow_destruction_propagation: bool = false;
        /// How near they must be.
        propagation_radius_cm: f32 = 250.0;
        /// The damage of that hit.
        propagation_damage: f32 = 100.0;
        /// The power of that hit.
        propagation_power: Power = Power::Light;
        /// The impulse of that hit.
        propagation_impulse_kg_cm_s: f32 = 600.0;
        /// Seconds from when a chain reaches this prop until it takes the hit, like a fuse.
        propagation_delay: f32 = 0.0, in 0.0..=3600.0;
        /// The most links in a chain that this prop starts.
        max_propagation_depth: u32 = 2, in 0..=32;
    }
}
