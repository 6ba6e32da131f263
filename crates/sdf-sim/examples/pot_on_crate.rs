//! A crate is smashed under a pot and a statue. The pot shatters where it lands, and the statue survives.
//!
//! Run it where `sdf bake` made the folders `crate`, `pot` and `statue`.

use std::error::Error;
use std::fs;

use sdf_sim::{
    Asset, Hit, LevelDef, LevelId, Power, Profile, PropDef, PropId, Settings, ShapeDef, Vec3, World,
};

// A game picks its own ids, so that they are the same in saves and on other peers.
const FLOOR: LevelId = LevelId(0);
const CRATE: PropId = PropId(1);
const POT: PropId = PropId(2);
const STATUE: PropId = PropId(3);

// There are 60 ticks in a second. The props get one second to settle, and the pieces seven.
const HIT_TICK: u64 = 60;
const LAST_TICK: u64 = 480;

fn main() -> Result<(), Box<dyn Error>> {
    let mut settings = Settings::default();
    settings.seed = 1;
    let mut world = World::new(settings)?;

    // A box is centred on its position, so this puts the top of the floor at height 0.
    let floor = LevelDef::new(ShapeDef::Box(Vec3::new(20.0, 1.0, 20.0))).at(Vec3::new(0.0, -0.5, 0.0));
    world.add_level(FLOOR, floor)?;

    // The crate is 1 m high.
    place(&mut world, CRATE, "crate", Vec3::new(0.0, 0.0, 0.0))?;
    place(&mut world, POT, "pot", Vec3::new(0.27, 1.0, 0.12))?;
    place(&mut world, STATUE, "statue", Vec3::new(-0.28, 1.0, 0.05))?;

    for tick in 0..LAST_TICK {
        if tick == HIT_TICK {
            // A heavy blow to the front of the crate, with more damage than the crate has health.
            let blow = Hit::new(Power::Heavy)
                .damage(120.0)
                .point(Vec3::new(0.0, 0.5, 0.4))
                .direction(Vec3::new(0.0, 0.0, -1.0));
            world.hit(CRATE, blow)?;
        }
        world.step();
        for event in world.drain_events() {
            println!("{event:?}");
        }
    }

    // The same scene gives this hash on every platform, and in every language.
    println!("rust {:016x}", world.hash());
    Ok(())
}

/// Adds the asset that was baked into `folder`, and spawns one prop of it.
fn place(world: &mut World, prop: PropId, folder: &str, position: Vec3) -> Result<(), Box<dyn Error>> {
    let geometry = Asset::from_bytes(&fs::read(format!("{folder}/asset.sdf"))?)?;
    let profile = Profile::from_json(fs::read(format!("{folder}/profile.json"))?)?;
    let asset = world.add_asset(geometry, profile)?;
    world.spawn(prop, PropDef::new(asset).at(position))?;
    Ok(())
}
