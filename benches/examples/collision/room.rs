//! What a scene's ticks cost while its props are awake, with the collision that a bake picks and with single hulls.

use std::path::{Path, PathBuf};

use cpu_time::ThreadTime;
use sdf_author::{Disk, Files};
use sdf_scene::{Observer, RunOptions, Scene};
use sdf_sim::{Settings, World};
use serde_json::Value;

use crate::Result;

/// The ticks that are timed. No prop that was placed at the start is asleep by their end.
const TICKS: u32 = 20;
/// The quickest of this many runs counts.
const RUNS: u32 = 50;
/// How many times dearer than single hulls the ticks may be.
const ALLOWED: f64 = 2.0;

/// The disk, but with one file replaced.
struct Edited(PathBuf, Vec<u8>);

impl Files for Edited {
    fn bytes(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        if path == self.0 { Ok(self.1.clone()) } else { Disk.bytes(path) }
    }
}

/// Keeps the world as it is first seen.
struct Start(Option<World>);

impl Observer for Start {
    fn frame(&mut self, world: &World) {
        self.0.get_or_insert_with(|| world.clone());
    }
}

/// The scene's world, with every asset baked with this `collision`.
fn start(path: &Path, collision: &str) -> Result<World> {
    let mut document = sdf_core::json::parse(&Disk.read(path)?)?;
    for asset in document["assets"].as_object_mut().ok_or("the scene has no assets")?.values_mut() {
        asset["bake"]["collision"] = Value::from(collision);
    }
    // Single hulls throw things off shelves, and the pieces of those would flatter the comparison.
    document["settings"]["debris"] = Value::from("off");
    let scene = Scene::load(path, &Edited(path.into(), serde_json::to_vec(&document)?))?;
    let mut start = Start(None);
    scene.run(&RunOptions { ticks: Some(1), ..Default::default() }, &mut start)?;
    Ok(start.0.map_or_else(|| World::new(Settings::default()), Ok)?)
}

/// In seconds.
fn tick(start: &World) -> f64 {
    let mut world = start.clone();
    // The first step copies what the clone shares.
    world.step();
    let clock = ThreadTime::now();
    for _ in 0..TICKS {
        world.step();
    }
    clock.elapsed().as_secs_f64() / f64::from(TICKS)
}

pub fn is_cheap(path: &Path) -> Result<bool> {
    let worlds = [start(path, "auto")?, start(path, "hull")?];
    // They take turns, so that a busy spell on the machine slows both.
    let runs = (0..RUNS).map(|_| worlds.each_ref().map(tick));
    let [fitted, single] = runs.fold([f64::MAX; 2], |best, run| [best[0].min(run[0]), best[1].min(run[1])]);
    let ratio = fitted / single;
    println!(
        "an awake tick takes {:.0} µs, and {:.0} µs with single hulls: {ratio:.2} times",
        fitted * 1.0e6,
        single * 1.0e6
    );
    Ok(ratio <= ALLOWED)
}
