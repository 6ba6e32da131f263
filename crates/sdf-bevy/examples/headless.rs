//! The pot on the crate, with no window. Its argument is a folder with the setups `crate`, `pot` and `statue`.
//!
//! It prints each event as JSON, and then the world's hash.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use sdf_bevy::sdf::{self, Hit, LevelDef, LevelId, Power, ShapeDef};
use sdf_bevy::{Destructible, Destruction, Happened, Piece, Scenery, SdfPlugin, SdfTick, Setup, Strike};

fn place(mut commands: Commands, assets: Res<AssetServer>) {
    let floor = LevelDef::new(ShapeDef::Box(sdf::Vec3::new(20.0, 1.0, 20.0)));
    commands.spawn((Scenery(LevelId(0), floor), Transform::from_xyz(0.0, -0.5, 0.0)));
    commands.spawn(Destructible::new(1, assets.load("crate/asset.sdf")));
    commands
        .spawn((Destructible::new(2, assets.load("pot/asset.sdf")), Transform::from_xyz(0.27, 1.0, 0.12)));
    commands.spawn((
        Destructible::new(3, assets.load("statue/asset.sdf")),
        Transform::from_xyz(-0.28, 1.0, 0.05),
    ));
}

/// Peers must place a prop on the same tick, so the world waits for the disk.
fn all_loaded(props: Query<&Destructible>, setups: Res<Assets<Setup>>) -> bool {
    props.iter().all(|prop| setups.contains(&prop.setup))
}

fn smash(world: Res<Destruction>, props: Query<(Entity, &Destructible)>, mut strikes: MessageWriter<Strike>) {
    for (target, _) in props.iter().filter(|(_, prop)| prop.id.0 == 1 && world.tick() == 60) {
        let hit = Hit::new(Power::Heavy).damage(120.0).point(sdf::Vec3::new(0.0, 0.5, 0.4));
        strikes.write(Strike { target, hit: hit.direction(sdf::Vec3::new(0.0, 0.0, -1.0)) });
    }
}

fn print(mut happened: MessageReader<Happened>) -> Result {
    for message in happened.read() {
        println!("{}", serde_json::to_string(&message.event)?);
    }
    Ok(())
}

fn finish(world: Res<Destruction>, pieces: Query<&Piece>, mut exit: MessageWriter<AppExit>) {
    if world.tick() == 480 {
        eprintln!("{} piece entities", pieces.count());
        println!("bevy {:016x}", world.hash());
        exit.write(AppExit::Success);
    }
}

fn give_up(
    mut failed: MessageReader<bevy::asset::AssetLoadFailedEvent<Setup>>,
    mut exit: MessageWriter<AppExit>,
) {
    for failure in failed.read() {
        eprintln!("{}", failure.error);
        exit.write(AppExit::error());
    }
}

fn main() -> AppExit {
    let file_path = std::env::args().nth(1).unwrap_or_else(|| "assets".into());
    let mut settings = sdf::Settings::default();
    settings.seed = 1;
    App::new()
        .add_plugins((MinimalPlugins, AssetPlugin { file_path, ..default() }, SdfPlugin::new(settings)))
        // As fast as it goes, and never two ticks in a frame.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(16)))
        .configure_sets(FixedUpdate, SdfTick.run_if(all_loaded))
        .add_systems(Startup, place)
        .add_systems(FixedUpdate, (smash.before(SdfTick), (print, finish).chain().after(SdfTick)))
        .add_systems(Update, give_up)
        .run()
}
