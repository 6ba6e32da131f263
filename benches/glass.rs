//! One hit that cracks a pane into 64 shards, with their meshes, hulls and masses.

use std::hint::black_box;

use criterion::{BatchSize, Criterion};
use sdf_sim::{
    Asset, CosmeticKind, DebrisMode, Family, Hit, Power, PropDef, PropId, Result, Settings, Vec3, World,
};

const PANE: PropId = PropId(0);
const PROFILE: &str = r#"{"physics_mode": "static", "glass_settings": {"maximum_shards": 64}}"#;

fn world_with_pane(debris: DebrisMode) -> Result<World> {
    let mut settings = Settings::default();
    settings.debris = debris;
    let mut world = World::new(settings)?;
    let pane = Asset::pane(&[[-0.6, -0.8], [0.6, -0.8], [0.6, 0.8], [-0.6, 0.8]], &[], 0.004)?;
    let asset = world.add_asset(pane, Family::Glass.profile().with_json(PROFILE)?)?;
    world.spawn(PANE, PropDef::new(asset)).map(|()| world)
}

/// Returns how many shards were made.
fn crack(world: &mut World) -> usize {
    world.hit(PANE, Hit::new(Power::Heavy).point(Vec3::new(0.2, 0.2, 0.0))).expect("the pane exists");
    world
        .drain_cosmetic_events()
        .filter(|event| matches!(black_box(&event.kind), CosmeticKind::ShardMade { .. }))
        .count()
}

fn main() -> Result<()> {
    let mut criterion = Criterion::default().configure_from_args();
    // Without a debris world it does what a geometry library does, and builds the collision shapes too.
    for (name, debris) in
        [("glass/crack", DebrisMode::Host), ("glass/crack_and_spawn", DebrisMode::Simulated)]
    {
        let world = world_with_pane(debris)?;
        assert_eq!(crack(&mut world.clone()), 64);
        criterion.bench_function(name, |bench| {
            bench.iter_batched_ref(|| world.clone(), crack, BatchSize::SmallInput)
        });
    }
    criterion.final_summary();
    Ok(())
}
