//! What props cost while they rest: simulated and asleep, against the same props held static.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion};
use sdf_author::{Bake, Baked, Disk, Preset, Source};
use sdf_sim::{
    BodyDef, BodyId, BodyKind, Hit, LevelDef, LevelId, PhysicsOverride, Power, PropDef, PropId, Result,
    Settings, ShapeDef, Vec3, World,
};

const PAWN: BodyId = BodyId(0);
/// Between props, in metres: room for the pawn to pass without touching.
const SPACING: f32 = 2.0;
/// The ticks timed after a break, while its pieces fly.
const BREAK_TICKS: u32 = 30;

fn pot() -> Result<Baked> {
    let bake = Bake::new(Preset::named("ceramic", &Disk)?);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/meshes/pot.glb");
    bake.run(&Source::read(&path, &bake.choices, &Disk)?, &Disk)
}

/// Pots with fall damage on, in a square on one floor, left until all sleep.
fn resting_world(pot: &Baked, count: u64, physics: PhysicsOverride) -> Result<World> {
    let mut world = World::new(Settings::default())?;
    let asset = world.add_asset(pot.asset.clone(), pot.profile.clone())?;
    let row = count.isqrt();
    let width = 2.0 * SPACING * (row + 2) as f32;
    let floor = LevelDef::new(ShapeDef::Box(Vec3::new(width, 1.0, width)));
    world.add_level(LevelId(0), floor.at(Vec3::new(0.0, -0.5, 0.0)))?;
    for id in 0..count {
        let place = Vec3::new((id % row) as f32, 0.0, (id / row) as f32) * SPACING;
        world.spawn(PropId(id), PropDef::new(asset).at(place).physics(physics))?;
    }
    let pawn = BodyDef::new(BodyKind::Pawn, ShapeDef::Capsule { radius: 0.3, height: 1.8 });
    world.add_body(PAWN, pawn.at(pawn_position(0)))?;
    (0..300).for_each(|_| tick(&mut world));
    assert!(world.props().all(|prop| prop.asleep && !prop.destroyed));
    Ok(world)
}

/// Up and down the first aisle at 3 m/s.
fn pawn_position(tick: u64) -> Vec3 {
    Vec3::new((tick % 600).abs_diff(300) as f32 * 0.05, 0.91, SPACING / 2.0)
}

/// A step, and the host collecting what it gave.
fn tick(world: &mut World) {
    world.step();
    black_box((
        world.drain_events().count(),
        world.drain_cosmetic_events().count(),
        world.drain_moved().count(),
    ));
}

fn walk(world: &mut World) {
    world.move_body(PAWN, pawn_position(world.tick())).expect("the pawn exists");
    tick(world);
}

/// The time of one hit and the ticks after it. Putting the pot back is not timed.
fn break_one(world: &mut World) -> Duration {
    let start = Instant::now();
    world.hit(PropId(0), Hit::new(Power::Heavy)).expect("the pot exists");
    (0..BREAK_TICKS).for_each(|_| tick(world));
    let time = start.elapsed();
    world.reset(PropId(0)).expect("the pot exists");
    while !world.prop(PropId(0)).is_ok_and(|pot| pot.asleep) {
        tick(world);
    }
    tick(world);
    time
}

fn main() -> Result<()> {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .sample_size(30)
        .configure_from_args();
    let pot = pot()?;
    for count in [100, 1_000, 10_000] {
        let mut group = criterion.benchmark_group(format!("resting_{count}"));
        for (name, physics) in
            [("static", PhysicsOverride::ForceStatic), ("simulated", PhysicsOverride::UseProfile)]
        {
            let mut world = resting_world(&pot, count, physics)?;
            group.bench_function(BenchmarkId::new("idle", name), |bench| bench.iter(|| tick(&mut world)));
            group.bench_function(BenchmarkId::new("break", name), |bench| {
                bench.iter_custom(|times| (0..times).map(|_| break_one(&mut world)).sum());
            });
            group.bench_function(BenchmarkId::new("pawn", name), |bench| bench.iter(|| walk(&mut world)));
        }
    }
    criterion.final_summary();
    Ok(())
}
