//! A call that fails says why and changes nothing.

use crate::kit::*;

#[test]
fn a_bad_command_is_named_and_leaves_both_hashes() {
    let mut room = Room::new();
    let def = room.def(&cube(0.2), generic(""), up(1.0));
    room.spawn(A, def.clone()).unwrap();
    let spawn = |def| Command::Spawn { prop: B, def };
    let level = |shape| Command::AddLevel { level: LevelId(1), def: LevelDef::new(shape) };
    let hit = |hit| Command::Hit { prop: A, hit };
    let crowd = (0..MAX_PROPS as u64).map(|id| (PropId(id + 2), def.clone())).collect();
    let before = room.run(5).hashes();
    for (command, code, words) in [
        (Command::Spawn { prop: A, def: def.clone() }, Code::DuplicateId, "prop 1"),
        (Command::Reset { prop: B }, Code::UnknownId, "prop 2"),
        (Command::RemoveBody { body: BodyId(4) }, Code::UnknownId, "body 4"),
        (spawn(PropDef::new(AssetId(9))), Code::UnknownId, "asset"),
        (spawn(def.clone().at(up(f32::NAN))), Code::Value, "position"),
        (spawn(def.clone().at(up(1.0e19))), Code::Value, "position"),
        (spawn(def.clone().scale(v(1.0, 0.0, 1.0))), Code::Value, "scale"),
        (hit(smash().damage(f32::INFINITY)), Code::Value, "damage"),
        (hit(smash().impulse(-1.0)), Code::Value, "impulse"),
        (hit(smash().point(up(f32::NAN))), Code::Value, "point"),
        (hit(smash().attack(1).breaks_into(AssetId(9))), Code::UnknownId, "breaks_into"),
        (level(ShapeDef::Box(Vec3::repeat(1.0e19))), Code::Value, "box"),
        (
            level(ShapeDef::Hull(vec![up(0.0), up(1.0), v(1.0, 0.0, 0.0), v(1.0, 1.0, 0.0)])),
            Code::Value,
            "plane",
        ),
        (
            level(ShapeDef::Mesh { points: vec![up(0.0)], triangles: vec![[0, 1, 2]] }),
            Code::Value,
            "triangles",
        ),
        (
            Command::SpawnMany { props: crowd },
            Code::Unsupported,
            "1000001 props are past the limit of 1000000",
        ),
        (spawn(def.clone().at(up(MAX_COORDINATE + 1.0))), Code::Value, "to 100000"),
        (hit((0..1025).fold(smash(), |hit, _| hit.tag("a"))), Code::Unsupported, "limit of 1024"),
        (hit(smash().tag("a".repeat(1025))), Code::Unsupported, "limit of 1024"),
        (
            level(ShapeDef::Heightfield { heights: vec![vec![0.0; 2300]; 2300], size: [9.0; 2] }),
            Code::Unsupported,
            "limit of 10000000",
        ),
        (Command::ReportLanding { prop: A, drop: 1.0, point: None }, Code::WrongState, "host"),
    ] {
        let error = room.apply(command).unwrap_err();
        assert!(error.code() == code && error.to_string().contains(words), "{error}");
        assert_eq!(room.hashes(), before, "{error}");
    }
    assert_eq!(room.events(), []);
}

#[test]
fn every_truncation_and_every_flipped_byte_of_an_asset_is_refused() {
    let bytes = block(Vec3::repeat(1.0), 2).to_bytes();
    assert_eq!(Asset::from_bytes(&bytes).unwrap().to_bytes(), bytes);
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x10;
        for damaged in [&bytes[..at], &flipped] {
            assert_eq!(Asset::from_bytes(damaged).unwrap_err().code(), Code::Asset);
        }
    }
}

#[test]
fn what_is_added_by_a_method_is_removed_by_one() {
    let mut room = Room::new();
    let before = room.hash();
    room.add_body(BodyId(1), pawn()).and(room.add_level(LevelId(1), box_floor())).unwrap();
    room.remove_body(BodyId(1)).and(room.remove_level(LevelId(1))).unwrap();
    assert_eq!(room.hash(), before);
    assert_eq!(room.remove_level(LevelId(1)).unwrap_err().code(), Code::UnknownId);
}

#[test]
fn a_world_can_move_to_another_thread() {
    let mut room = Room::new();
    assert_eq!(std::thread::spawn(move || room.run(3).tick()).join().unwrap(), 3);
}
