//! Runs a scene under many seeds, on its own floor and on one of triangles, and checks where its pieces end.
//!
//! `cargo run --release -p sdf-benches --example settling -- SCENE SEEDS`. The floor must be at height 0. Nothing is evicted.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;

use rayon::prelude::*;
use sdf_author::{Disk, Files};
use sdf_physics::{BodySpec, BodyState, Motion, Role, Shape, Space, Surface};
use sdf_scene::{Observer, RunOptions, Scene};
use sdf_sim::{Budgets, Collision, PieceSource, PieceState, Pose, Vec3, World};
use serde_json::{Value, json};

/// Long enough for everything to rest.
const TICKS: u64 = 900;

/// The disk, but with one file replaced.
struct Edited<'a>(&'a Path, Vec<u8>);

impl Files for Edited<'_> {
    fn bytes(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        if path == self.0 { Ok(self.1.clone()) } else { Disk.bytes(path) }
    }
}

/// Keeps the world as it ends.
struct End(Option<World>);

impl Observer for End {
    fn frame(&mut self, world: &World) {
        self.0 = (world.tick() == TICKS).then(|| world.clone());
    }
}

/// The pieces spawned; then those still moving, lost, under the floor, and frozen in the air.
fn count(world: &World) -> [usize; 5] {
    // A space of its own, so that the world's idea of what holds what is not taken on trust.
    let mut space = Space::new(Role::Gameplay, &Vec3::zeros(), 1.0);
    let mut add = |tag: usize, shape: Option<Shape>, pose: Pose| {
        shape.map(|shape| {
            space.add(tag, &BodySpec::new(&shape, Motion::Fixed, BodyState::at(pose), Surface::default()))
        })
    };
    let mut reached = Vec::from_iter(add(
        usize::MAX,
        Some(Shape::cuboid(&Vec3::new(200.0, 1.0, 200.0))),
        Pose::translation(0.0, -0.5, 0.0),
    ));
    for prop in world.props() {
        if let Ok(Collision::Hulls(hulls)) = world.collision(prop.id) {
            reached.extend(add(usize::MAX, Shape::hulls(&hulls), prop.pose));
        }
    }
    let pieces = Vec::from_iter(world.pieces());
    for (tag, piece) in pieces.iter().enumerate() {
        let PieceSource::Baked { asset, index } = piece.source else { continue };
        let baked = world.asset(asset).ok().and_then(|(asset, _)| asset.piece(index));
        add(tag, baked.and_then(|baked| Shape::hulls(&baked.hulls)), piece.pose);
    }
    let mut grounded = BTreeSet::new();
    while let Some(holder) = reached.pop() {
        let held = space.touching(holder, |tag| tag != usize::MAX && !grounded.contains(&tag));
        grounded.extend(held.iter().map(|&piece| space.tag(piece)));
        reached.extend(held);
    }
    for (_, piece) in pieces.iter().enumerate().filter(|(tag, _)| !grounded.contains(tag)) {
        eprintln!(
            "seed {}: {:?} hangs at {:?}",
            world.settings().seed,
            piece.id,
            piece.pose.translation.vector
        );
    }
    let statistics = world.statistics().debris;
    let frozen = pieces.iter().enumerate().filter(|(_, piece)| piece.state == PieceState::Settled);
    [
        statistics.spawned as usize,
        statistics.live as usize,
        statistics.lost as usize,
        pieces.iter().filter(|piece| piece.pose.translation.y < 0.0).count(),
        frozen.filter(|(tag, _)| !grounded.contains(tag)).count(),
    ]
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [path, seeds] = &arguments[..] else {
        return Err("expected a scene file and a number of seeds".into());
    };
    let (path, seeds): (_, u64) = (Path::new(path), seeds.parse()?);
    let mut document: Value = serde_json::from_slice(&Disk.read(path)?)?;
    document["settings"] = json!({ "kill_height": -2, "budgets": { "live_pieces": u32::MAX, "settled_pieces": u32::MAX, "presentations_per_tick": u32::MAX } });
    let triangles = json!([{ "heightfield": { "heights": vec![vec![0; 31]; 31], "size": [60, 60] } }]);
    let mut faults = 0;
    let floors = [("box", document["level"].clone()), ("triangles", triangles)];
    let budgets = [("all colliding", u32::MAX), ("some alone", Budgets::default().colliding_pieces)];
    for ((floor, level), (budget, colliding)) in
        floors.iter().flat_map(|floor| budgets.map(|budget| (floor, budget)))
    {
        document["level"] = level.clone();
        document["settings"]["budgets"]["colliding_pieces"] = colliding.into();
        let scene = Scene::load(path, &Edited(path, serde_json::to_vec(&document)?))?;
        let run = |seed| {
            let (mut scene, mut end) = (scene.clone(), End(None));
            scene.settings.seed = seed;
            scene
                .run(&RunOptions { ticks: Some(TICKS), ..Default::default() }, &mut end)
                .map(|_| end.0.as_ref().map_or([0; 5], count))
        };
        let counts = (0..seeds).into_par_iter().map(run).collect::<Result<Vec<_>, _>>()?;
        let [spawned, moving, lost, under, floating] =
            std::array::from_fn(|column| counts.iter().map(|row| row[column]).sum::<usize>());
        println!(
            "{floor}, {budget}: {seeds} seeds, {spawned} pieces; {moving} still moving, {lost} lost, {under} under the floor, {floating} frozen in the air"
        );
        faults += lost + under + floating + usize::from(spawned == 0);
    }
    Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
