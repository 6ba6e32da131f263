//! A crate is smashed under a pot and a statue. Run it where `sdf bake` made `crate`, `pot` and `statue`.

use sdf_sim::*;

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let mut settings = Settings::default();
    settings.seed = 1;
    let mut world = World::new(settings)?;
    let floor = LevelDef::new(ShapeDef::Box(Vec3::new(20.0, 1.0, 20.0)));
    world.add_level(LevelId(0), floor.at(Vec3::new(0.0, -0.5, 0.0)))?;
    let props = [("crate", [0.0; 3]), ("pot", [0.27, 1.0, 0.12]), ("statue", [-0.28, 1.0, 0.05])];
    for (id, (name, position)) in (1..).zip(props) {
        let read = |file| std::fs::read(format!("{name}/{file}"));
        let profile = Profile::from_json(read("profile.json")?)?;
        let asset = world.add_asset(Asset::from_bytes(&read("asset.sdf")?)?, profile)?;
        world.spawn(PropId(id), PropDef::new(asset).at(position))?;
    }
    (0..60).for_each(|_| world.step());
    let hit = Hit::new(Power::Heavy).damage(120.0).point(Vec3::new(0.0, 0.5, 0.4));
    world.hit(PropId(1), hit.direction(Vec3::new(0.0, 0.0, -1.0)))?;
    (60..480).for_each(|_| world.step());
    world.drain_events().for_each(|event| println!("{event:?}"));
    println!("rust {:016x}", world.hash());
    Ok(())
}
