//! Checks that props collide as they look, against their own triangles.
//!
//! `cargo run --release -p sdf-benches --example collision -- props MESH PRESET ...` rests each prop at three scales,
//! sets jars on it and casts rays at it. `-- room SCENE` compares a scene's ticks with those of single hulls, and
//! `-- breaks MESH PRESET` prints what a new scale costs.

mod breaks;
mod jars;
mod rays;
mod room;
mod visible;

use std::path::Path;
use std::process::ExitCode;

use cpu_time::ProcessTime;
use sdf_author::{Bake, Baked, Disk, Preset, Source};
use sdf_sim::{Collision, LevelDef, LevelId, PropDef, PropId, Settings, ShapeDef, Vec3, World};
use visible::Visible;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const PROP: PropId = PropId(1);
/// A minute.
const REST_TICKS: u32 = 3600;
/// The share of rays that must agree with the triangles.
const RAYS_AGREE: f32 = 0.95;
/// Presets of the props that things are set on. Jars on any other are counted, but may move.
const FURNITURE: [&str; 3] = ["wooden_furniture", "wooden_crate", "wooden_barrel"];

/// A world with the prop at the origin, and a floor under its lowest point.
fn world_with(baked: &Baked, scale: f32) -> Result<World> {
    let floor = baked.asset.intact.bounds().ok_or("the mesh is empty")?.min.y * scale;
    let mut world = World::new(Settings::default())?;
    let slab = LevelDef::new(ShapeDef::Box(Vec3::new(200.0, 1.0, 200.0)));
    world.add_level(LevelId(0), slab.at(Vec3::new(0.0, floor - 0.5, 0.0)))?;
    let asset = world.add_asset(baked.asset.clone(), baked.profile.clone())?;
    world.spawn(PROP, PropDef::new(asset).scale(Vec3::repeat(scale)))?;
    Ok(world)
}

/// Whether the prop is asleep and unharmed after a minute, and how far its origin has gone, in metres.
fn rest(baked: &Baked, scale: f32) -> Result<(bool, f32)> {
    let mut world = world_with(baked, scale)?;
    let health = world.prop(PROP)?.health;
    for _ in 0..REST_TICKS {
        world.step();
    }
    let prop = world.prop(PROP)?;
    Ok((prop.asleep && !prop.destroyed && prop.health == health, prop.pose.translation.vector.norm()))
}

/// Prints a line about the prop, and returns whether it passes.
fn check_prop(mesh: &Path, preset: &str) -> Result<bool> {
    let mut bake = Bake::new(Preset::named(preset, &Disk)?);
    // The pieces play no part here, and cutting them is most of a bake.
    bake.choices.pieces = 1;
    let source = Source::read(mesh, &bake.choices, &Disk)?;
    let start = ProcessTime::now();
    let baked = bake.run(&source, &Disk)?;
    let seconds = start.elapsed().as_secs_f32();

    let rests = [rest(&baked, 0.5)?, rest(&baked, 1.0)?, rest(&baked, 2.0)?];
    let unharmed = rests.iter().filter(|(unharmed, _)| *unharmed).count();
    let drift = rests.iter().map(|(_, drift)| *drift).fold(0.0, f32::max);
    let visible = Visible::of(&baked.asset.intact)?;
    let (stayed, set) = jars::set_on(&baked, &visible)?;
    let agree = rays::agreement(&baked, &visible)?;
    let passes =
        unharmed == rests.len() && agree >= RAYS_AGREE && (stayed == set || !FURNITURE.contains(&preset));

    let hulls = if let Collision::Hulls(hulls) = &baked.asset.collision { hulls.len() } else { 0 };
    println!(
        "{:4} {:36} {:9} {hulls:2} hulls, baked in {seconds:5.2} s; rests {unharmed}/3, drifts {drift:.3} m; \
         jars {stayed}/{set}; rays {:.1}%",
        if passes { "ok" } else { "FAIL" },
        mesh.file_name().unwrap_or_default().to_string_lossy(),
        format!("{:?}", baked.collision),
        100.0 * agree,
    );
    Ok(passes)
}

fn main() -> Result<ExitCode> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let mut passes = true;
    match &arguments[..] {
        [check, scene] if check == "room" => passes = room::is_cheap(Path::new(scene))?,
        [check, mesh, preset] if check == "breaks" => {
            let bake = Bake::new(Preset::named(preset, &Disk)?);
            breaks::print_costs(&bake.run(&Source::read(mesh.as_ref(), &bake.choices, &Disk)?, &Disk)?)?;
        }
        [check, props @ ..] if check == "props" && props.len() % 2 == 0 => {
            for prop in props.chunks(2) {
                passes &= check_prop(Path::new(&prop[0]), &prop[1])?;
            }
        }
        _ => return Err("expected `props MESH PRESET ...`, `room SCENE` or `breaks MESH PRESET`".into()),
    }
    Ok(if passes { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
