//! A town of kit houses that stands, and one large structure that falls.

use sdf_author::{Bake, Disk, Pattern, Preset, Source};
use sdf_benches::work::timed;
use sdf_sim::*;

use crate::report::{Sense, rounds, row};

const VALID: &str = "the benchmarks' input is valid";
const PAWN: BodyId = BodyId(0);
/// Between the middles of two houses, in metres.
const PLOT: f32 = 10.0;
/// The modules of one house.
const MODULES: u64 = 24;

fn baked(size: Vec3, edit: impl FnOnce(&mut Bake)) -> (Asset, Profile) {
    let stone = Preset::named("stone", &Disk).expect(VALID);
    let mut bake = Bake::new(stone.with_profile(serde_json::json!({"structure": true})).expect(VALID));
    edit(&mut bake);
    let baked = bake.run(&Source::cuboid(size).expect(VALID), &Disk).expect(VALID);
    (baked.asset, baked.profile)
}

fn on_level_ground() -> World {
    let mut world = World::new(Settings::default()).expect(VALID);
    let ground = LevelDef::new(ShapeDef::Box(Vec3::new(400.0, 1.0, 400.0))).at(Vec3::y() * -0.5);
    world.add_level(LevelId(0), ground).expect(VALID);
    world
}

/// Houses of two storeys, each of eight walls and four slabs. The first is at the origin.
fn town(kit: &[(Asset, Profile); 2], houses: u64, structures: bool) -> World {
    let mut world = on_level_ground();
    let [wall, slab] = kit.each_ref().map(|(asset, profile)| {
        let mut profile = profile.clone();
        (profile.structure, profile.physics_mode) = (structures, PhysicsMode::Static);
        world.add_asset(asset.clone(), profile).expect(VALID)
    });
    let quarter = Rotation::new_normalize([0.0, 1.0, 0.0, 1.0].into());
    let mut modules = Vec::new();
    for (house, storey) in (0..houses).flat_map(|house| [(house, 0.0), (house, 3.2)]) {
        let floor = Vec3::new((house % 15) as f32 * PLOT, storey, (house / 15) as f32 * PLOT);
        for [a, b] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
            let turned = Pose::from_parts((floor + Vec3::new(2.85 * b, 1.5, 1.5 * a)).into(), quarter);
            modules.push(PropDef::new(wall).at(floor + Vec3::new(1.5 * a, 1.5, 2.85 * b)));
            modules.push(PropDef::new(wall).at(turned));
            modules.push(PropDef::new(slab).at(floor + Vec3::new(1.5 * a, 3.1, 1.5 * b)));
        }
    }
    assert_eq!(modules.len() as u64, houses * MODULES);
    world.apply(Command::SpawnMany { props: (0..).map(PropId).zip(modules).collect() }).expect(VALID);
    let pawn = BodyDef::new(BodyKind::Pawn, ShapeDef::Capsule { radius: 0.3, height: 1.8 });
    world.add_body(PAWN, pawn.at(Vec3::new(0.0, 4.11, 0.0))).expect(VALID);
    (0..120).for_each(|_| world.step());
    world
}

/// The seconds of each tick, with its commands and the taking of its events and moves.
fn ticks(world: &mut World, count: u32, mut commands: impl FnMut(&mut World, u32)) -> Vec<f64> {
    let tick = |tick| {
        timed(|| {
            commands(world, tick);
            world.step();
            (world.drain_all_events().count(), world.drain_moved().count())
        })
    };
    (0..count).map(tick).collect()
}

pub fn towns() {
    let kit = [Vec3::new(3.0, 3.0, 0.3), Vec3::new(3.0, 0.2, 3.0)].map(|size| baked(size, |_| {}));
    let [structures, fixed, one] =
        [(200, true), (200, false), (1, true)].map(|(houses, kind)| town(&kit, houses, kind));
    let per_tick = |world: &World, count: u32, commands: &dyn Fn(&mut World, u32)| {
        let mut world = world.clone();
        let all = timed(|| {
            for tick in 0..count {
                commands(&mut world, tick);
                world.step();
            }
        });
        all / f64::from(count)
    };
    let idle = rounds(|| [&structures, &fixed].map(|world| per_tick(world, 1_000_000, &|_, _| {})));
    row("An idle tick in a town of 200 houses", "the same held static", Sense::Cost, &idle);

    // To and fro on the upper floor, over the seam of two slabs.
    let walk = |world: &mut World, tick: u32| {
        let velocity = Vec3::new(if ((tick + 60) / 120).is_multiple_of(2) { 1.5 } else { -1.5 }, -1.0, 0.0);
        world.apply(Command::MoveAndSlide { body: PAWN, velocity, rotation: None }).expect(VALID);
    };
    let walking = rounds(|| [&structures, &fixed].map(|world| per_tick(world, 12_000, &walk)));
    row("A pawn walking in it", "the same held static", Sense::Cost, &walking);

    let breach = |world: &mut World, tick: u32| {
        if tick == 0 {
            let blast = Probe::blast(Blast::new(Vec3::new(-1.5, 1.2, -3.2), 1.5));
            world.attack(blast, Hit::new(Power::Massive).damage(1000.0)).expect(VALID);
        }
    };
    let hit = rounds(|| [&structures, &one].map(|world| per_tick(world, 120, &breach) * 120.0));
    row("A blast at one of its houses, and two seconds", "with one house", Sense::Cost, &hit);
}

/// A brick wall, twice as long as it is high, is spawned and at once has this share of its foot cut away.
fn fell(wall: &(Asset, Profile), share: f32) -> (Vec<f64>, World) {
    let (mut world, bounds) = (on_level_ground(), wall.0.intact.bounds().expect(VALID));
    let asset = world.add_asset(wall.0.clone(), wall.1.clone()).expect(VALID);
    let [from, to] = [0.0, share].map(|along| Vec3::new(bounds.min.x + along * bounds.size().x, 0.6, 0.0));
    let times = ticks(&mut world, 900, |world, tick| match tick {
        0 => world.spawn(PropId(0), PropDef::new(asset).at(Vec3::y() * -bounds.min.y)).expect(VALID),
        60 => {
            let cut = Probe::sweep(ShapeDef::Ball(0.5), from, to);
            world.attack(cut, Hit::new(Power::Massive).damage(5000.0)).expect(VALID);
        }
        _ => {}
    });
    (times, world)
}

pub fn collapse() {
    let [large, small] = [10_000, 1_000].map(|pieces| {
        let height = 0.2 * (pieces as f32).sqrt();
        baked(Vec3::new(2.0 * height, height, 0.3), |bake| {
            (bake.choices.pattern, bake.choices.pieces) = (Pattern::Bricks, pieces);
        })
    });
    let worst = |times: &[f64]| times.iter().copied().fold(0.0, f64::max);
    for (share, name) in [(1.0, "cut through"), (0.8, "cut four fifths through")] {
        let runs = rounds(|| [&large, &small].map(|wall| fell(wall, share).0));
        let of = |measure: &dyn Fn(&[f64]) -> f64| {
            Vec::from_iter(runs.iter().map(|run| run.each_ref().map(|times| measure(times))))
        };
        row(
            &format!("A wall of 10,000 pieces {name}, 15 s"),
            "1,000",
            Sense::Cost,
            &of(&|times| times.iter().sum()),
        );
        row("Its worst tick", "1,000", Sense::Cost, &of(&worst));
        let (times, world) = fell(&large, share);
        let standing = world.pieces().filter(|piece| piece.state == PieceState::Attached).count();
        let last_busy = times.iter().rposition(|&seconds| seconds > 1.0e-3).unwrap_or(0);
        println!("| ↳ {standing} pieces stand; the last tick over 1 ms is {last_busy} | | | | |");
    }
}
