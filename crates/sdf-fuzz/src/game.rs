//! A short game that leads to every kind of change, and what is done to a world that has accepted an input.

use std::sync::LazyLock;

use sdf_sim::*;

use crate::fixture;

const PILLAR: PropId = PropId(1);
const PANE: PropId = PropId(2);
const FALLING: PropId = PropId(3);
const DENTED: PropId = PropId(4);
const CARRIED: PropId = PropId(5);
const PAWN: BodyId = BodyId(0);
const BALL: BodyId = BodyId(1);
const SHELF: LevelId = LevelId(1);

/// A block and a pane.
pub(crate) static ASSETS: LazyLock<[Vec<u8>; 2]> =
    LazyLock::new(|| ["block_1.sdf", "pane_1.sdf"].map(|name| fixture(&format!("stored/{name}"))));

/// A structure, glass, and a prop with health that leaves pieces standing.
pub(crate) fn profiles() -> [Profile; 3] {
    [
        (Family::Stone, r#"{"structure": true, "structure_settings": {"iterations_per_tick": 2}}"#),
        (Family::Glass, r#"{"physics_mode": "static", "glass_settings": {"maximum_shards": 8}}"#),
        (Family::Stone, r#"{"use_health": true, "max_health": 900, "damage_stages": [{}]}"#),
    ]
    .map(|(family, fields)| family.profile().with_json(fields).unwrap())
}

pub(crate) fn settings(authority: Authority) -> Settings {
    let mut settings = Settings::default();
    settings.authority = authority;
    settings
}

pub(crate) fn add_assets(world: &mut World) -> [AssetId; 3] {
    let mut files = [0, 1, 0].into_iter();
    profiles().map(|profile| {
        world.add_asset(Asset::from_bytes(&ASSETS[files.next().unwrap()]).unwrap(), profile).unwrap()
    })
}

pub(crate) fn floor() -> LevelDef {
    LevelDef::new(ShapeDef::Box(Vec3::new(40.0, 1.0, 20.0))).at(Vec3::y() * -0.5)
}

fn at(x: f32, y: f32) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

/// Plays the game, and calls `pause` after each of its acts. In the first, things are only placed.
pub(crate) fn play(world: &mut World, mut pause: impl FnMut(&mut World)) {
    let [pillar, pane, block] = add_assets(world);
    let spawn = |prop, def| Command::Spawn { prop, def };
    let hit = |prop, hit| Command::Hit { prop, hit };
    let mut carried = PropDef::new(block).at(at(-4.0, 4.0)).scale(Vec3::repeat(0.5));
    carried.parent = Some(PAWN);
    let shelf = ShapeDef::Mesh {
        points: vec![at(7.0, 2.0), at(9.0, 2.0), Vec3::new(8.0, 2.0, 1.0)],
        triangles: vec![[0, 1, 2]],
    };
    let pawn = BodyDef::new(BodyKind::Pawn, ShapeDef::Capsule { radius: 0.3, height: 1.8 });
    let ball = BodyDef::new(BodyKind::Dynamic { mass: 5.0 }, ShapeDef::Ball(0.2));
    let mut swapped = Hit::new(Power::Massive).damage(1.0e4).point(at(-4.0, 4.0));
    swapped.breaks_into = Some(pillar);
    let acts = [
        vec![
            Command::AddLevel { level: LevelId(0), def: floor() },
            Command::AddLevel { level: SHELF, def: LevelDef::new(shelf) },
            Command::AddBody { body: PAWN, def: pawn.at(at(-4.0, 1.0)) },
            Command::AddBody { body: BALL, def: ball.at(Vec3::new(8.0, 2.2, 0.3)) },
            spawn(PILLAR, PropDef::new(pillar).at(at(0.0, 1.0))),
            spawn(PANE, PropDef::new(pane).at(at(2.0, 1.0))),
            spawn(FALLING, PropDef::new(block).at(at(4.0, 1.1)).physics(PhysicsOverride::ForceSimulated)),
            spawn(DENTED, PropDef::new(block).at(at(6.0, 1.0)).physics(PhysicsOverride::ForceStatic)),
            spawn(CARRIED, carried),
        ],
        vec![
            hit(PILLAR, Hit::new(Power::Massive).damage(1.0e5).point(at(0.0, 0.2)).radius(0.4).impulse(50.0)),
            hit(PANE, Hit::new(Power::Light).point(at(2.1, 1.1))),
            hit(DENTED, Hit::new(Power::Heavy).damage(500.0)),
            Command::Unload { props: Vec::new(), level: vec![SHELF] },
            Command::MoveBody { body: PAWN, position: at(-3.9, 1.0), rotation: None, teleport: false },
        ],
        vec![
            hit(DENTED, Hit::new(Power::Heavy).damage(500.0).point(at(6.0, 2.0)).radius(0.3)),
            hit(CARRIED, swapped),
            Command::Attack {
                probe: Probe::blast(Blast::new(at(1.5, 1.0), 1.5)),
                hit: Hit::new(Power::Heavy).damage(300.0),
            },
            Command::Push { prop: FALLING, impulse: at(90.0, 0.0), point: None },
            Command::AddToReveal { prop: FALLING, thing: 9 },
            Command::Heal { prop: FALLING, amount: 1.0 },
        ],
        vec![
            Command::MoveProp { prop: FALLING, position: at(4.0, -9000.0), rotation: None, teleport: true },
            Command::MoveBody { body: BALL, position: at(8.0, -9000.0), rotation: None, teleport: true },
            Command::SetPhysics { prop: PANE, physics: PhysicsOverride::ForceSimulated },
            Command::Reset { prop: DENTED },
            Command::RemoveBody { body: PAWN },
            Command::Despawn { prop: CARRIED },
        ],
    ];
    let mut saves = Vec::new();
    for act in acts {
        act.into_iter().for_each(|command| drop(world.apply(command).unwrap()));
        (0..2).for_each(|_| world.step());
        saves.push(world.save(Keep::DamageAndPoses));
        pause(world);
    }
    world.load(&saves[1]).unwrap();
    world.step();
    pause(world);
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
    let _ = world.add_level(SHELF, floor());
    let _ = world.move_body(PAWN, at(-3.0, 1.0));
    let _ = world.apply(Command::RemoveLevel { level: LevelId(0) });
    let _ = world.apply(Command::ResetGroup { group: None });
    let _ = world.apply(Command::DespawnMany { props: props.iter().map(|prop| prop.id).collect() });
    world.step();
}
