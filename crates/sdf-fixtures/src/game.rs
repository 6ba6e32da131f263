//! The small game that the stored files keep and that the fuzzer starts from.
//!
//! A pillar is cut through, a pane is cracked, a block falls on a ball, and another is dented.

use sdf_author::{Bake, Disk, Preset, Source};
use sdf_sim::*;

/// Gives the bytes of a file in `fixtures/stored`.
pub type Read<'a> = &'a dyn Fn(&str) -> Vec<u8>;

/// A structure.
pub const PILLAR: PropId = PropId(1);
/// Fixed glass.
pub const PANE: PropId = PropId(2);
/// A block that starts in the air.
pub const FALLING: PropId = PropId(3);
/// A block with health for two dents.
pub const DENTED: PropId = PropId(4);
/// The kinematic body that the falling block lands on.
pub const BALL: BodyId = BodyId(0);
/// See [`floor`].
pub const FLOOR: LevelId = LevelId(0);

/// The assets' files.
pub fn assets() -> Result<[(&'static str, Vec<u8>); 2]> {
    let mut bake = Bake::new(Preset::named("generic", &Disk)?);
    bake.choices.pieces = 6;
    let block = bake.run(&Source::cuboid(Vec3::new(0.4, 2.0, 0.4))?, &Disk)?.asset;
    let pane = Asset::pane(&[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]], &[], 0.004)?;
    Ok([("block_1.sdf", block.to_bytes()), ("pane_1.sdf", pane.to_bytes())])
}

/// Those of the pillar, the pane and the blocks.
pub fn profiles() -> [Profile; 3] {
    [
        (Family::Stone, r#"{"structure": true}"#),
        (Family::Glass, r#"{"physics_mode": "static", "glass_settings": {"maximum_shards": 20}}"#),
        (Family::Generic, r#"{"use_health": true, "max_health": 900, "damage_stages": [{}]}"#),
    ]
    .map(|(family, fields)| family.profile().with_json(fields).expect("these are properties of a profile"))
}

/// Returns the ids of the pillar's asset, the pane's and the blocks'.
pub fn add_assets(world: &mut World, read: Read) -> Result<[AssetId; 3]> {
    let mut add = |file, profile| world.add_asset(Asset::from_bytes(&read(file))?, profile);
    let [pillar, pane, block] = profiles();
    Ok([add("block_1.sdf", pillar)?, add("pane_1.sdf", pane)?, add("block_1.sdf", block)?])
}

/// The defaults, but for the authority.
pub fn settings(authority: Authority) -> Settings {
    let mut settings = Settings::default();
    settings.authority = authority;
    settings
}

/// A world with the game's assets, and nothing in it.
pub fn world(authority: Authority, read: Read) -> Result<World> {
    let mut world = World::new(settings(authority))?;
    add_assets(&mut world, read)?;
    Ok(world)
}

/// A slab whose top is at height 0.
pub fn floor() -> LevelDef {
    LevelDef::new(ShapeDef::Box(Vec3::new(60.0, 1.0, 20.0))).at(Vec3::y() * -0.5)
}

/// Gives an empty world the game's assets, and places everything.
pub fn level(mut world: World, read: Read) -> Result<World> {
    let [pillar, pane, block] = add_assets(&mut world, read)?;
    let at = |x, y| Vec3::new(x, y, 0.0);
    world.add_level(FLOOR, floor())?;
    world.add_body(BALL, BodyDef::new(BodyKind::Kinematic, ShapeDef::Ball(0.3)).at(at(6.1, 0.5)))?;
    world.spawn(PILLAR, PropDef::new(pillar).at(at(0.0, 1.0)))?;
    world.spawn(PANE, PropDef::new(pane).at(at(3.0, 1.0)))?;
    world.spawn(FALLING, PropDef::new(block).at(at(6.0, 2.2)))?;
    world.spawn(DENTED, PropDef::new(block).at(at(9.0, 1.0)))?;
    Ok(world)
}

/// Cuts the pillar through at its foot, and cracks the pane.
pub fn strike(world: &mut World) -> Result<()> {
    world.hit(PILLAR, Hit::new(Power::Massive).damage(1.0e5).point(Vec3::y() * 0.2).radius(0.4))?;
    world.hit(PANE, Hit::new(Power::Light).point(Vec3::new(3.1, 1.1, 0.0)))?;
    Ok(())
}

/// A block survives one of these in its first damage stage, and breaks at the second.
pub fn dent() -> Hit {
    Hit::new(Power::Light).damage(500.0)
}
