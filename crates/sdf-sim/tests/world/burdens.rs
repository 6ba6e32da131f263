//! What rests on a structure weighs on it, and what lands on it strikes it.

use crate::houses::*;
use crate::kit::*;

const VISITOR: BodyId = BodyId(1);
/// The top of the board.
const DECK: f32 = 1.04;

/// A board as `A`, between two blocks of the level.
fn footbridge() -> Room {
    let mut room = Room::new();
    for (id, x) in [(1, -1.8), (2, 1.8)] {
        room.add_level(LevelId(id), slab(Vec3::repeat(1.0), v(x, 0.5, 0.0))).unwrap();
    }
    room.place(A, &BOARD, up(1.02)).run(10);
    room
}

/// The weight in N that the anchors of `A` bear.
fn borne(room: &Room) -> f32 {
    let anchors = room.bond_loads(A).unwrap().unwrap().filter(|load| load.pieces[0] == load.pieces[1]);
    anchors.map(|load| load.force.y).sum()
}

#[test]
fn a_resting_prop_a_host_body_and_a_pawn_each_add_their_weight_until_they_leave() {
    let mut room = Room::new();
    let own = borne(room.place(A, &SLAB, up(0.1)).run(10));
    let added_kg = |room: &mut Room| (borne(room.run(90)) - own) / 9.81;
    assert_near(added_kg(room.place(B, &CRATE, v(-0.8, 0.2, 0.0))), 80.0, 4.0);
    let ballast = BodyDef::new(BodyKind::Dynamic { mass: 300.0 }, ShapeDef::Box(Vec3::repeat(0.5)));
    room.add_body(BodyId(2), ballast.at(v(0.8, 0.45, 0.8))).unwrap();
    assert_near(added_kg(&mut room), 380.0, 12.0);
    room.despawn(B).unwrap();
    room.remove_body(BodyId(2)).unwrap();
    room.add_body(VISITOR, pawn().at(up(1.11))).unwrap();
    let pawn = added_kg(&mut room);
    assert!((60.0..100.0).contains(&pawn), "{pawn}");
    room.move_body(VISITOR, v(5.0, 0.91, 0.0)).unwrap();
    assert_near(added_kg(&mut room), 0.0, 4.0);
}

#[test]
fn a_board_carries_a_jar_and_a_pawn_but_not_a_boulder() {
    let mut room = footbridge();
    room.place(B, &POT, v(0.7, DECK, 0.0)).add_body(VISITOR, pawn().at(v(-0.3, DECK + 0.91, 0.0))).unwrap();
    assert!(room.run(240).info(A).intact && room.position(B).y > 1.0);

    let mut room = footbridge();
    let boulder = made_of("stone", Vec3::repeat(1.0));
    let def = room.def(&boulder.0, boulder.1, up(DECK + 0.51)).physics(PhysicsOverride::ForceSimulated);
    room.spawn(B, def).unwrap();
    assert!(!room.run(240).info(A).intact && room.position(B).y < 0.9);
}

#[test]
fn what_a_board_carries_at_rest_breaks_it_when_dropped() {
    let holds = |drop: f32| {
        let mut room = footbridge();
        let sack = BodyDef::new(BodyKind::Dynamic { mass: 60.0 }, ShapeDef::Box(Vec3::repeat(0.4)));
        room.add_body(VISITOR, sack.at(up(DECK + 0.2 + drop))).unwrap();
        room.run(240).info(A).intact
    };
    assert_eq!([0.0, 6.0].map(holds), [true, false]);
}

#[test]
fn a_dressed_house_that_nobody_touches_never_falls() {
    let mut room = Room::new();
    // Far too weak for what it holds.
    let weak =
        r#"{"structure_settings": {"compression_limit": 1000, "tension_limit": 100, "shear_limit": 100}}"#;
    for (id, mut def) in house(&mut room, 2) {
        let (asset, profile) =
            room.asset(def.asset).map(|(asset, own)| (asset.clone(), own.clone())).unwrap();
        def.asset = room.add_asset(asset, profile.with_json(weak).unwrap()).unwrap();
        room.spawn(id, def).unwrap();
    }
    for (id, [x, z, storey]) in
        (100..).zip([[-0.55, -0.55, 1.0], [0.55, 0.55, 1.0], [0.6, -0.6, 2.0], [-0.9, 0.9, 2.0]])
    {
        // A designer leaves them a little above the floor.
        room.place(PropId(id), &CRATE, v(x, storey * STOREY + 0.05, z));
        room.place(PropId(id + 50), &POT, v(x, storey * STOREY + 1.08, z));
    }
    room.add_body(VISITOR, pawn().at(v(0.7, 2.0 * STOREY + 0.91, 0.7))).unwrap();
    assert!(room.run(900).is_all_intact());
}

#[test]
fn a_slab_that_falls_a_storey_goes_through_the_timber_floor_below() {
    // The second has too many pieces to be swept.
    for falling in [SLAB.clone(), (block(v(3.0, 0.2, 3.0), 200), SLAB.1.clone())] {
        for height in [5.1, 5.15, 5.2] {
            let mut room = Room::new();
            for (id, x) in [(1, -2.3), (2, 2.3)] {
                room.add_level(LevelId(id), slab(v(1.0, 2.0, 4.0), v(x, 1.0, 0.0))).unwrap();
            }
            room.place(A, &module("wood", v(4.0, 0.08, 3.4)), up(2.04)).place(B, &falling, up(height));
            room.add_level(LevelId(3), slab(Vec3::repeat(0.5), up(height + 0.35))).unwrap();
            assert!(room.run(30).is_all_intact());
            room.remove_level(LevelId(3)).unwrap();
            assert!(!room.run(150).info(A).intact && room.top_at(0.0, 0.0) < 2.0, "{height}");
        }
    }
}

#[test]
fn a_span_that_is_cut_in_the_middle_does_not_stay_level() {
    let mut room = Room::new();
    for (id, x) in [(1, -6.0), (2, 6.0)] {
        room.add_level(LevelId(id), slab(v(1.0, 3.0, 2.0), v(x, 1.5, 0.0))).unwrap();
    }
    assert!(room.place(A, &module("stone", v(12.0, 0.3, 1.0)), up(3.15)).run(120).info(A).intact);
    room.send(charge(up(3.15), 0.8));
    room.run(300);
    assert!(room.top_at(-1.5, 0.0) < 2.0 && room.top_at(1.5, 0.0) < 2.0);
}

#[test]
fn masonry_crumbles_where_timber_holds_together() {
    let largest_part = |preset: &str| {
        let (mut room, beam) = (Room::new(), module(preset, v(5.0, 0.5, 0.5)));
        let tilted = Rotation::new_normalize([0.0, 0.0, 0.15, 1.0].into());
        room.place(A, &beam, Pose::from_parts(up(2.5).into(), tilted));
        room.add_level(LevelId(1), slab(Vec3::repeat(0.4), up(2.1))).unwrap();
        room.run(1).remove_level(LevelId(1)).unwrap();
        let changes = room.run(240).events().into_iter().filter_map(|event| match event {
            EventKind::StructureChanged { chunks, .. } => Some(chunks),
            _ => None,
        });
        let (chunks, left) = (Vec::from_iter(changes.flatten()), room.chunks());
        let sizes = chunks.iter().filter(|chunk| left.iter().any(|id| id.index == chunk.index));
        sizes.map(|chunk| chunk.pieces.len()).max().unwrap_or(0) as f32 / beam.0.pieces.len() as f32
    };
    let [stone, wood] = ["stone", "wood"].map(largest_part);
    assert!(stone < 0.6 && wood > 0.75, "{stone} and {wood}");
}
