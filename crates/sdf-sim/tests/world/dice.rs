//! The assets of random play.

use std::sync::LazyLock;

pub use sdf_fixtures::samples::Dice;

use crate::kit::*;

pub const EVERYTHING: &str = r#""allow_destruction_propagation": true, "loot_mode": "spawn_loot", "loot_actors": [{"actor_class": "coin"}],
    "enable_hit_reactions": true, "enable_impact_decals": true, "break_by_pawn_collision": true, "break_by_body_collision": true,
    "enable_fall_damage": true, "damage_stages": [{}], "disable_collision_after_settling": false, "debris_lifetime": 0.3,
    "geometry_collection_damage_radius_cm": 40, "debris": [{"maximum_count": 5}], "break_sounds": [{"sound": "crash"}]"#;

/// Gives each room the assets that the commands will name.
pub fn dice_for<const N: usize>(seed: u64, rooms: [&mut Room; N]) -> Dice {
    let ids = rooms.map(|room| {
        Vec::from_iter(
            ASSETS.iter().map(|(asset, profile)| room.add_asset(asset.clone(), profile.clone()).unwrap()),
        )
    });
    Dice::new(seed, ids[0].clone())
}

static ASSETS: LazyLock<[(Asset, Profile); 8]> = LazyLock::new(|| {
    let preset = |family: Family, fields: &str| family.profile().with_json(format!("{{{fields}}}")).unwrap();
    let volatile = r#""allow_destruction_propagation": true, "propagation_delay": 0.1, "damage_stages": [{}, {"health_ratio_threshold": 0.8}]"#;
    [
        (cube(0.5), generic(EVERYTHING)),
        (cube(0.5), preset(Family::WoodenBarrel, volatile)),
        (cube(0.5), preset(Family::Ceramic, r#""allow_destruction_propagation": true"#)),
        (
            Asset::pane(&SQUARE, &[], 0.004).unwrap(),
            preset(Family::Glass, r#""glass_settings": {"maximum_shards": 20}"#),
        ),
        (block(v(0.3, 2.0, 0.3), 10), sturdy(&format!(r#"{EVERYTHING}, "physics_mode": "keep_existing""#))),
        (block(v(1.0, 0.1, 1.0), 0), generic(EVERYTHING)),
        (
            block(v(0.6, 3.0, 0.6), 40),
            generic(&format!(
                r#"{EVERYTHING}, "structure": true, "structure_settings": {{"bond_health": 10}}"#
            )),
        ),
        (
            Asset::pane(&SQUARE, &[], 0.004).unwrap(),
            sturdy(&format!(
                r#"{EVERYTHING}, "destruction_mode": "glass", "glass_settings": {{"maximum_shards": 20}}"#
            )),
        ),
    ]
});
