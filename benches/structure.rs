//! A brick wall of about 1,000 and 10,000 pieces: standing, and from a hit until its stress is solved.
//!
//! Blast's solver gets the same pieces and bonds, loses the same ones, and starts from its own earlier answer.

use std::collections::BTreeSet;
use std::time::Duration;

use blast_stress_solver as blast;
use criterion::{BatchSize, Criterion};
use sdf_author::{Bake, Disk, Pattern, Preset, Source};
use sdf_sim::{
    Asset, BondLoad, DebrisMode, Hit, LevelDef, LevelId, Power, Profile, PropDef, PropId, Result, Settings,
    ShapeDef, Vec3, World,
};

const WALL: PropId = PropId(0);
const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
/// Blast's own default, and ours: what is left over, as a share of the loads.
const TOLERANCE: f32 = 1.0e-3;

fn bake_wall(pieces: u32) -> Result<Asset> {
    let mut bake = Bake::new(Preset::named("generic", &Disk)?);
    (bake.choices.pattern, bake.choices.pieces) = (Pattern::Bricks, pieces);
    let height = 0.2 * (pieces as f32).sqrt();
    Ok(bake.run(&Source::cuboid(Vec3::new(2.0 * height, height, 0.2))?, &Disk)?.asset)
}

fn world_with(wall: &Asset, structure: bool) -> Result<World> {
    let mut settings = Settings::default();
    settings.debris = DebrisMode::Off;
    let mut world = World::new(settings)?;
    let mut profile = Profile::from_json(
        r#"{"destruction_mode": "geometry_collection", "structure_settings": {"tension_limit": 1e9, "shear_limit": 1e9}}"#,
    )?;
    profile.structure = structure;
    let (asset, base) =
        (world.add_asset(wall.clone(), profile)?, wall.intact.bounds().map_or(0.0, |bounds| bounds.min.y));
    world.add_level(
        LevelId(0),
        LevelDef::new(ShapeDef::Box(Vec3::new(60.0, 1.0, 4.0))).at(Vec3::new(0.0, base - 0.5, 0.0)),
    )?;
    world.spawn(WALL, PropDef::new(asset))?;
    // A tap, so that it has an earlier answer to start from, as Blast has.
    world.hit(WALL, Hit::new(Power::Heavy).damage(1.0).point(Vec3::new(0.5, 1.0, 0.0)))?;
    (0..600).for_each(|_| world.step());
    Ok(world)
}

fn loads(world: &World) -> Vec<BondLoad> {
    world.bond_loads(WALL).ok().flatten().into_iter().flatten().collect()
}

/// Asking for the loads solves them at once, where steps would share the work out. Listing them is timed too.
fn hit_and_solve(world: &mut World) -> Vec<BondLoad> {
    world
        .hit(WALL, Hit::new(Power::Heavy).damage(1000.0).point(Vec3::new(0.5, -1.0, 0.0)).radius(0.8))
        .expect("the wall exists");
    loads(world)
}

/// The net forces on the pieces that stand as a share of their weights, given the force on each bond's first piece.
fn imbalance(wall: &Asset, forces: impl Iterator<Item = ([u32; 2], Vec3)>) -> f32 {
    let weight = |piece: usize| GRAVITY * wall.pieces[piece].mass.kg();
    let mut net = std::collections::BTreeMap::new();
    for ([a, b], force) in forces {
        *net.entry(a as usize).or_insert_with(|| weight(a as usize)) += force;
        *net.entry(b as usize).or_insert_with(|| weight(b as usize)) -=
            if a == b { Vec3::zeros() } else { force };
    }
    (net.values().map(Vec3::norm_squared).sum::<f32>()
        / net.keys().map(|&piece| weight(piece).norm_squared()).sum::<f32>())
    .sqrt()
}

struct Peer {
    solver: blast::StressProcessor,
    velocities: Vec<blast::StressVelocity>,
}

impl Peer {
    /// The ground is one more node, without mass.
    fn new(wall: &Asset, bonds: &[BondLoad]) -> Self {
        let vector = |at: Vec3| blast::Vec3::new(at.x, at.y, at.z);
        let ground = wall.pieces.len() as u32;
        let nodes = wall.pieces.iter().map(|piece| blast::StressNodeDesc {
            com: vector(piece.mass.centre()),
            mass: piece.mass.kg(),
            inertia: piece.mass.inertia().moments.mean(),
        });
        let nodes = Vec::from_iter(nodes.chain([blast::StressNodeDesc::default()]));
        let links = bonds.iter().map(|&BondLoad { pieces: [a, b], centre, .. }| blast::StressBondDesc {
            centroid: vector(centre),
            node0: a,
            node1: if a == b { ground } else { b },
        });
        let solver =
            blast::StressProcessor::new(&nodes, &Vec::from_iter(links), blast::StressDataParams::default())
                .expect("the wall has bonds");
        let standing = BTreeSet::from_iter(bonds.iter().flat_map(|bond| bond.pieces));
        let falling = |node| blast::StressVelocity {
            lin: vector(if standing.contains(&node) { GRAVITY } else { Vec3::zeros() }),
            ..Default::default()
        };
        Self { solver, velocities: (0..=ground).map(falling).collect() }
    }

    fn solve(&mut self, impulses: &mut [blast::StressImpulse]) {
        let settings =
            blast::StressSolverParams { max_iterations: 100_000, tolerance: TOLERANCE, warm_start: true };
        self.solver.solve(impulses, &self.velocities, settings, false).expect("the lists match");
    }
}

fn main() -> Result<()> {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .sample_size(10)
        .configure_from_args();
    for pieces in [1_000, 10_000] {
        let wall = bake_wall(pieces)?;
        let (mut world, mut prop) = (world_with(&wall, true)?, world_with(&wall, false)?);
        let (before, after) = (loads(&world), hit_and_solve(&mut world.clone()));

        let mut whole = vec![blast::StressImpulse::default(); before.len()];
        Peer::new(&wall, &before).solve(&mut whole);
        let kept = BTreeSet::from_iter(after.iter().map(|bond| bond.pieces));
        let start = Vec::from_iter(
            before
                .iter()
                .zip(whole)
                .filter(|(bond, _)| kept.contains(&bond.pieces))
                .map(|(_, impulse)| impulse),
        );
        let (mut peer, mut answer) = (Peer::new(&wall, &after), start.clone());
        peer.solve(&mut answer);
        let theirs = |sign: f32| {
            imbalance(
                &wall,
                after.iter().zip(&answer).map(|(bond, impulse)| {
                    (bond.pieces, Vec3::new(impulse.lin.x, impulse.lin.y, impulse.lin.z) * sign)
                }),
            )
        };
        println!(
            "{} pieces, {} bonds; forces left over: SDF {:.1e}, Blast {:.1e}",
            wall.pieces.len(),
            before.len(),
            imbalance(&wall, after.iter().map(|bond| (bond.pieces, bond.force))),
            theirs(1.0).min(theirs(-1.0))
        );

        let mut group = criterion.benchmark_group(format!("structure_{pieces}"));
        group.bench_function("standing/prop", |bench| bench.iter(|| prop.step()));
        group.bench_function("standing/structure", |bench| bench.iter(|| world.step()));
        group.bench_function("hit/sdf", |bench| {
            // Copies of a world share the loads last asked for, so those of the whole wall are asked for in between.
            let fresh = || (loads(&world), world.clone()).1;
            bench.iter_batched_ref(fresh, hit_and_solve, BatchSize::PerIteration)
        });
        group.bench_function("hit/blast", |bench| {
            bench.iter_batched_ref(|| start.clone(), |impulses| peer.solve(impulses), BatchSize::PerIteration)
        });
    }
    criterion.final_summary();
    Ok(())
}
