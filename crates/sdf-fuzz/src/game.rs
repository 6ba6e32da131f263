//! The test game played on into every command, and what is done to a world that has accepted an input.

use std::sync::LazyLock;

use sdf_fixtures::game::{self, DENTED, FALLING, FLOOR};
pub(crate) use sdf_fixtures::game::{floor, profiles, settings};
use sdf_fixtures::read_stored;
use sdf_fixtures::samples::Dice;
use sdf_sim::*;

const SLOW_PILLAR: PropId = PropId(5);
const THROWN: BodyId = BodyId(1);

/// A block and a pane.
pub(crate) static ASSETS: LazyLock<[Vec<u8>; 2]> =
    LazyLock::new(|| ["block_1.sdf", "pane_1.sdf"].map(read_stored));

/// The test game's, and last a structure whose stress takes many ticks, so that snapshots catch its solver halfway.
pub(crate) fn add_assets(world: &mut World) -> Vec<AssetId> {
    let mut assets = game::add_assets(world, &read_stored).unwrap().to_vec();
    let slow = r#"{"structure": true, "structure_settings": {"iterations_per_tick": 2}}"#;
    let block = Asset::from_bytes(&ASSETS[0]).unwrap();
    assets.push(world.add_asset(block, Family::Stone.profile().with_json(slow).unwrap()).unwrap());
    assets
}

fn at(x: f32, y: f32) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

/// Plays in an empty world, and calls `pause` after each act. In the first, things are only placed.
pub(crate) fn play(world: World, mut pause: impl FnMut(&mut World)) -> World {
    let mut world = game::level(world, &read_stored).unwrap();
    let assets = add_assets(&mut world);
    let mut end_act = |world: &mut World| {
        world.step();
        world.step();
        pause(world);
    };

    world.spawn(SLOW_PILLAR, PropDef::new(assets[3]).at(at(-3.0, 1.0))).unwrap();
    let thrown = BodyDef::new(BodyKind::Dynamic { mass: 5.0 }, ShapeDef::Ball(0.2));
    world.add_body(THROWN, thrown.at(at(12.0, 0.2))).unwrap();
    end_act(&mut world);

    game::strike(&mut world).unwrap();
    world.hit(SLOW_PILLAR, Hit::new(Power::Massive).damage(1.0).impulse(50.0)).unwrap();
    world.hit(DENTED, game::dent()).unwrap();
    end_act(&mut world);
    let damaged = world.save(Keep::DamageAndPoses);

    // No sample goes so far as to lose something.
    world.move_prop(FALLING, at(4.0, -9000.0)).unwrap();
    world.move_body(THROWN, at(8.0, -9000.0)).unwrap();
    world.hit(DENTED, game::dent().breaks_into(assets[0])).unwrap();
    end_act(&mut world);

    world.load(&damaged).unwrap();
    end_act(&mut world);

    Dice::new(0, assets).play_every_command(&mut world, 1);
    end_act(&mut world);
    world
}

/// Reads all that a host would draw or store.
fn look(world: &mut World) {
    world.drain_all_events().for_each(drop);
    world.drain_moved().for_each(drop);
    world.pieces().for_each(drop);
    for prop in world.props() {
        world.appearance(prop.id).unwrap();
        world.collision(prop.id).unwrap();
        world.bond_loads(prop.id).unwrap().into_iter().flatten().for_each(drop);
    }
    world.cast_ray(at(-9.0, 1.0), Vec3::x(), 30.0).unwrap();
    Save::from_bytes(&world.save(Keep::DamageAndPoses).to_bytes()).unwrap();
}

/// Steps, hits, resets and removes what is there. A command may be refused, as a client refuses all.
pub(crate) fn exercise(world: &mut World) {
    let props = Vec::from_iter(world.props().take(6));
    world.step();
    look(world);
    for (power, offset) in [(Power::Light, at(0.1, 0.6)), (Power::Massive, at(0.0, -0.3))] {
        for prop in &props {
            let hit = Hit::new(power).damage(600.0).impulse(20.0).radius(0.3);
            let _ = world.hit(prop.id, hit.point(prop.pose.translation.vector + offset));
        }
        world.step();
    }
    look(world);
    for piece in Vec::from_iter(world.pieces().take(2)) {
        let _ = world.split_piece(piece.id, 1.0);
    }
    // The same commands every time, so that an input that fails does so again.
    if !props.is_empty() {
        let mut dice = Dice::new(0, props.iter().map(|prop| prop.asset).collect());
        for command in dice.one_of_each() {
            let _ = world.apply(command);
        }
    }
    let _ = world.remove_level(FLOOR);
    let _ = world.apply(Command::ResetGroup { group: None });
    for prop in &props {
        let _ = world.despawn(prop.id);
    }
    world.step();
}
