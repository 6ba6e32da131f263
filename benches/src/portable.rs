//! The work that is timed on the first release too.
//!
//! `peers/first-release` builds this very file against that release, so it uses nothing of this crate and only the API
//! that both have. Times are seconds of this process's CPU.

use std::f32::consts::TAU;
use std::hint::black_box;
use std::path::Path;

use cpu_time::ProcessTime;
use sdf_author::serde_json::json;
use sdf_author::{Bake, Baked, Disk, Pattern, Preset, Source};
use sdf_sim::{
    Blast, Hit, LevelDef, LevelId, Pose, Power, Probe, PropDef, PropId, Result, Settings, ShapeDef, Vec3,
    World,
};

const WINDOWS: u64 = 16;
/// The windows stand in a ring of this radius, in metres.
const RING: f32 = 4.0;
const PROPS: u64 = 100_000;
/// A load that takes more ticks than this will never end.
const LONGEST_LOAD: u32 = 600;
const BRICKS: u32 = 10_000;

/// Does the work of this name, and returns its time.
///
/// # Panics
/// If there is no such work, or it does not end as it should.
pub fn time(work: &str) -> f64 {
    let time = match work {
        // The first run grows the heap, which a game has done long before.
        "windows" => windows(Power::Heavy).and_then(|_| windows(Power::Heavy)),
        "windows_massive" => windows(Power::Massive).and_then(|_| windows(Power::Massive)),
        "load" => load(0.0),
        "load_dropped" => load(0.01),
        "collapse" => collapse().map(|ticks| ticks.into_iter().fold(0.0, f64::max)),
        "collapse_total" => collapse().map(|ticks| ticks.into_iter().sum()),
        _ => panic!("there is no work called {work}"),
    };
    time.expect("the benchmarks' commands are valid")
}

fn fixture(mesh: &str, preset: &str) -> Result<Baked> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../fixtures/meshes/{mesh}.glb"));
    let bake = Bake::new(Preset::named(preset, &Disk)?);
    bake.run(&Source::read(&path, &bake.choices, &Disk)?, &Disk)
}

/// A world with a square floor round the origin, `width` metres wide, whose top is at height 0.
fn world_with_floor(width: f32) -> Result<World> {
    let mut world = World::new(Settings::default())?;
    let floor = LevelDef::new(ShapeDef::Box(Vec3::new(width, 1.0, width)));
    world.add_level(LevelId(0), floor.at(Vec3::new(0.0, -0.5, 0.0)))?;
    Ok(world)
}

/// One step, with the host collecting what it gave.
fn tick(world: &mut World) {
    world.step();
    black_box((world.drain_events().count(), world.drain_cosmetic_events().count()));
    world.drain_moved().for_each(|moved| _ = black_box(moved.current));
}

/// The worst tick of five seconds that start with a blast among windows of four panes. The blast counts to its tick.
fn windows(power: Power) -> Result<f64> {
    let (window, mut world) = (fixture("window", "glass_window")?, world_with_floor(100.0)?);
    let asset = world.add_asset(window.asset, window.profile)?;
    for id in 0..WINDOWS {
        let turn = Pose::rotation(Vec3::y() * (TAU * id as f32 / WINDOWS as f32));
        world.spawn(PropId(id), PropDef::new(asset).at(turn * Pose::translation(0.0, 0.5, RING)))?;
    }
    tick(&mut world);

    let mut worst = 0.0;
    for count in 0..300 {
        let start = ProcessTime::now();
        if count == 0 {
            let blast = Blast::new(Vec3::new(0.0, 1.2, 0.0), 3.0 * RING).inner_radius(2.0 * RING);
            world.attack(Probe::blast(blast), Hit::new(power).damage(1000.0))?;
        }
        tick(&mut world);
        worst = start.elapsed().as_secs_f64().max(worst);
    }
    assert!(world.props().all(|prop| prop.destroyed), "the blast breaks every window");
    Ok(worst)
}

/// Spawns pots 2 m apart and `height` metres over the floor, and steps until all sleep.
fn load(height: f32) -> Result<f64> {
    let (pot, row) = (fixture("pot", "ceramic")?, PROPS.isqrt());
    let base = pot.asset.intact.positions.iter().map(|point| point[1]).fold(0.0, f32::min);

    let start = ProcessTime::now();
    let mut world = world_with_floor(2.0 * row as f32 + 40.0)?;
    let asset = world.add_asset(pot.asset, pot.profile)?;
    for id in 0..PROPS {
        let [x, z] = [id % row, id / row].map(|place| 2.0 * place as f32 - row as f32);
        world.spawn(PropId(id), PropDef::new(asset).at(Vec3::new(x, height - base, z)))?;
    }
    let has_settled = (0..LONGEST_LOAD).any(|_| {
        tick(&mut world);
        world.props().all(|prop| prop.asleep)
    });
    // The tick after that puts the sleepers away, which is part of the load.
    tick(&mut world);
    let time = start.elapsed().as_secs_f64();
    assert!(has_settled && world.props().all(|prop| !prop.destroyed), "every pot comes to rest whole");
    Ok(time)
}

/// The time of each tick of 15 seconds. The first spawns a brick wall, and a second later its whole foot is cut away.
fn collapse() -> Result<Vec<f64>> {
    let mut bake = Bake::new(Preset::named("stone", &Disk)?.with_profile(json!({ "structure": true }))?);
    (bake.choices.pattern, bake.choices.pieces) = (Pattern::Bricks, BRICKS);
    let height = 0.2 * (BRICKS as f32).sqrt();
    let wall = bake.run(&Source::cuboid(Vec3::new(2.0 * height, height, 0.3))?, &Disk)?;
    let bounds = wall.asset.intact.bounds().expect("the wall has a mesh");
    let mut world = world_with_floor(400.0)?;
    let asset = world.add_asset(wall.asset, wall.profile)?;

    let mut times = Vec::new();
    for count in 0..900 {
        let start = ProcessTime::now();
        if count == 0 {
            world.spawn(PropId(0), PropDef::new(asset).at(Vec3::y() * -bounds.min.y))?;
        } else if count == 60 {
            let [from, to] = [bounds.min.x, bounds.max.x].map(|x| Vec3::new(x, 0.6, 0.0));
            let cut = Probe::sweep(ShapeDef::Ball(0.5), from, to);
            world.attack(cut, Hit::new(Power::Massive).damage(5000.0))?;
        }
        tick(&mut world);
        times.push(start.elapsed().as_secs_f64());
    }
    Ok(times)
}
