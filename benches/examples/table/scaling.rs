//! What ten times the input costs, for each thing that is read or run.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use sdf_author::{Bake, Choices, Disk, Preset, Source};
use sdf_benches::work::timed;
use sdf_scene::{RunOptions, Scene};
use sdf_sim::*;

use crate::report::{Sense, rounds, row};

const VALID: &str = "the benchmarks' input is valid";

pub fn scaling() {
    let scene = |props, ticks| Scene::load(Path::new("file"), &file("file", scene_text(props, ticks)));
    let broken = |props| {
        let mut world = scene(props, 0).and_then(|scene| scene.start()).expect(VALID);
        (0..props as u64).for_each(|id| _ = world.hit(PropId(id), Hit::new(Power::Massive)));
        world
    };
    let recorded = RunOptions { record: true, ..RunOptions::default() };
    let played = |ticks| scene(100, ticks).and_then(|scene| scene.run(&recorded, &mut ())).expect(VALID);

    compare("Reading a scene and placing its props", 10_000, |props| {
        let files = file("file", scene_text(props, 0));
        move || Scene::load(Path::new("file"), &files)?.start()
    });
    compare("Running a scene, by ticks", 6_000, |ticks| move || Ok(played(ticks)));
    compare("Replaying it", 6_000, |ticks| {
        let bytes = played(ticks).recording.expect(VALID);
        move || replay(&bytes)
    });
    compare("Saving and loading broken props", 10_000, |props| {
        let (from, into) = (broken(props), scene(props, 0).and_then(|scene| scene.start()).expect(VALID));
        move || into.clone().load(&Save::from_bytes(&from.save(Keep::Damage).to_bytes())?)
    });
    compare("Joining, by props", 10_000, |props| {
        let world = scene(props, 0).and_then(|scene| scene.start()).expect(VALID);
        move || world.clone().join(&world.snapshot().to_bytes())
    });
    compare("Adding terrain, by triangles", 100_000, |triangles| {
        let side = (triangles / 2).isqrt() + 1;
        let heights = (0..side).map(|z| (0..side).map(|x| ((x * 7 + z * 13) % 5) as f32 * 0.1).collect());
        let terrain =
            LevelDef::new(ShapeDef::Heightfield { heights: heights.collect(), size: [side as f32; 2] });
        move || World::new(Settings::default())?.add_level(LevelId(0), terrain.clone())
    });
    compare("Reading and baking an open OBJ into 32 pieces, by triangles", 20_000, |triangles| {
        let files = vase(triangles);
        move || bake(&files, 32)
    });
    compare("Baking 20,000 triangles, by pieces", 50, |pieces| {
        let files = vase(20_000);
        move || bake(&files, pieces as u32)
    });
    compare("Reading that asset and placing it, by pieces", 50, |pieces| {
        let bytes = bake(&vase(20_000), pieces as u32).expect(VALID).to_bytes();
        move || {
            let mut world = World::new(Settings::default())?;
            let asset = world.add_asset(Asset::from_bytes(&bytes)?, Family::Generic.profile())?;
            world.spawn(PropId(0), PropDef::new(asset))
        }
    });
}

/// Times the work that `prepare` gives for `usual` and for ten times that.
fn compare<T, W: Fn() -> Result<T>>(name: &str, usual: usize, prepare: impl Fn(usize) -> W) {
    let works = [10 * usual, usual].map(prepare);
    let times = rounds(|| works.each_ref().map(|work| timed(|| work().expect(VALID))));
    row(&format!("{name}: {}", 10 * usual), &usual.to_string(), Sense::Cost, &times);
}

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn file(name: &str, text: String) -> Files {
    Files::from([(name.into(), text.into())])
}

/// Fixed blocks without debris, of which one breaks and is reset every ten ticks.
fn scene_text(props: usize, ticks: usize) -> String {
    let row = props.isqrt();
    let prop =
        |id| format!(r#"{{"id": {id}, "asset": "a", "position": [{}, 1, {}]}},"#, id % row * 2, id / row * 2);
    let commands = |tick: usize| {
        let prop = tick / 10 % props;
        format!(
            r#"{{"tick": {tick}, "hit": {{"prop": {prop}, "power": "heavy"}}}}, {{"tick": {tick}, "reset": {{"prop": {prop}}}}},"#
        )
    };
    format!(
        r#"{{"ticks": {ticks}, "assets": {{"a": {{"box": [1, 1, 1]}}}}, "props": [{}], "commands": [{}]}}"#,
        String::from_iter((0..props).map(prop)),
        String::from_iter((0..ticks).step_by(10).map(commands))
    )
}

/// A turned shape that is open at both ends.
fn vase(triangles: usize) -> Files {
    let (side, mut text) = ((triangles / 2).isqrt(), String::new());
    for at in 0..side * (side + 1) {
        let (turn, height) = ((at % side) as f32 / side as f32, (at / side) as f32 / side as f32);
        let radius = 0.15 + height * (1.0 - height);
        let point = Rotation::new(Vec3::y() * turn * std::f32::consts::TAU) * Vec3::new(radius, height, 0.0);
        _ = writeln!(text, "v {} {} {}", point.x, point.y, point.z);
    }
    for at in 0..side * side {
        let [own, next] = [at + 1, at / side * side + (at + 1) % side + 1];
        _ = writeln!(text, "f {own} {next} {} {}", next + side, own + side);
    }
    file("vase.obj", text)
}

fn bake(files: &Files, pieces: u32) -> Result<Asset> {
    let mut bake = Bake::new(Preset::named("generic", &Disk)?);
    bake.choices.pieces = pieces;
    Ok(bake.run(&Source::read(Path::new("vase.obj"), &Choices::default(), files)?, files)?.asset)
}
