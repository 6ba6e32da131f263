//! What sleeps is kept out of the solver, and must behave as if it were not.

use crate::kit::*;

const PAWN: BodyId = BodyId(1);

fn tough() -> Profile {
    sturdy(r#""physics_mode": "simulated", "max_health": 1e6"#)
}

/// Boxes of 0.4 m asleep on a grid, `spacing` metres apart, in `layers` layers.
fn field(side: u64, layers: u64, spacing: f32) -> Room {
    let mut room = Room::on(slab(v(400.0, 1.0, 400.0), up(-0.5)), |_| {});
    let def = room.def(&cube(0.4), tough(), up(0.0));
    for id in 0..side * side * layers {
        let [x, z, y] = [id % side, id / side % side, id / side / side].map(|step| step as f32);
        room.spawn(PropId(id), def.clone().at(v(x * spacing, 0.2 + y * 0.4, z * spacing))).unwrap();
    }
    assert!(room.run(240).props().all(|prop| prop.asleep));
    room.drain_moved().for_each(drop);
    room
}

fn moved_props(room: &mut Room) -> Vec<u64> {
    room.drain_moved().filter_map(|moved| moved.object.prop()).map(|prop| prop.0).collect()
}

#[test]
fn a_pawn_that_brushes_past_wakes_nothing_and_one_that_walks_in_pushes() {
    let mut room = field(6, 2, 1.1);
    room.add_body(PAWN, pawn().at(v(-2.0, 0.91, 0.55))).unwrap();
    for tick in 0..600_u32 {
        room.move_body(PAWN, v(4.0 - tick.abs_diff(300) as f32 * 0.02, 0.91, 0.55)).unwrap();
        assert_eq!(moved_props(room.run(1)), [0_u64; 0], "tick {tick}");
    }
    for tick in 0..100 {
        room.move_body(PAWN, v(-2.0 + tick as f32 * 0.02, 0.91, 0.0)).unwrap();
        room.step();
    }
    assert!(moved_props(&mut room).starts_with(&[0]) && room.position(PropId(0)).x > 0.3);
}

#[test]
fn a_sleeper_takes_the_momentum_of_what_strikes_it_and_stays_this_side_of_a_wall() {
    let mut room = Room::new();
    room.put(PropId(0), &block(v(0.1, 0.8, 0.8), 8), tough(), up(0.4));
    room.run(120).add_level(LevelId(1), slab(v(0.02, 4.0, 4.0), v(0.25, 2.0, 0.0))).unwrap();
    let mut ball = BodyDef::new(BodyKind::Dynamic { mass: 64.0 }, ShapeDef::Ball(0.1)).at(v(-3.0, 0.4, 0.0));
    ball.velocity = v(60.0, 0.0, 0.0);
    room.run(5).add_body(PAWN, ball).unwrap();
    // Only as far as the first move, after which the ball would crush it through.
    let flung = (0..10).map(|_| room.run(1).position(PropId(0)).x).find(|x| *x > 0.01).unwrap();
    assert!((0.15..0.25).contains(&flung), "{flung}");
}

#[test]
fn what_is_flung_at_second_hand_stays_this_side_of_a_wall() {
    let mut room = Room::new();
    room.put(A, &cube(0.5), tough(), up(0.25));
    room.put(B, &cube(0.05), tough(), v(0.276, 0.025, 0.0));
    room.add_level(LevelId(1), slab(v(0.02, 4.0, 4.0), v(0.37, 2.0, 0.0))).unwrap();
    let ram = BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(v(0.5, 0.5, 0.5)));
    room.add_body(PAWN, ram.at(v(-0.501, 0.26, 0.0))).unwrap();
    room.run(120).move_body(PAWN, v(-0.3, 0.26, 0.0)).unwrap();
    assert_near(room.run(1).position(B).x, 0.33, 0.02);
}

#[test]
fn a_platform_sent_where_it_is_wakes_nothing() {
    let mut room = Room::new();
    room.add_body(PAWN, BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(v(2.0, 0.2, 2.0))).at(up(1.0)))
        .unwrap();
    room.put(A, &cube(0.4), tough(), up(1.3));
    moved_props(room.run(120));
    room.move_body(PAWN, up(1.0)).unwrap();
    assert!(moved_props(room.run(1)).is_empty());
    room.move_body(PAWN, up(1.01)).unwrap();
    assert!(room.run(10).position(A).y > 1.305);
}

#[test]
fn a_pawn_that_leaps_across_a_field_brings_none_of_it_into_the_solver() {
    let [few, many] = [10, 40].map(|side| {
        let mut room = field(side, 1, 2.0);
        room.add_body(PAWN, pawn().at(v(-3.0, 0.91, -3.0))).unwrap();
        room.run(1).move_body(PAWN, v(150.0, 0.91, 150.0)).unwrap();
        allocation_counter::measure(|| room.step()).bytes_total
    });
    assert!(many <= 2 * few, "{few} {many}");
}

#[test]
fn queries_find_what_was_placed_while_a_snapshot_is_held() {
    let mut room = field(2, 1, 3.0);
    let def = room.def(&cube(0.4), sturdy(""), up(0.0));
    let mut snapshots = Vec::new();
    for id in 10..200 {
        snapshots.push(room.snapshot());
        let place = v(id as f32, 5.0, 0.0);
        room.spawn(PropId(id), def.clone().at(place)).unwrap();
        for probe in [Probe::ray(place + up(2.0), up(-1.0), 2.0), Probe::overlap(ShapeDef::Ball(0.1), place)]
        {
            let found = Vec::from_iter(room.query(&probe).unwrap().into_iter().map(|touch| touch.object));
            assert_eq!(found, [Object::Prop(PropId(id))]);
        }
    }
}

#[test]
fn a_stack_wakes_whole_and_stays_up() {
    for side in [1, 5] {
        let mut room = field(side, 4, 0.41);
        let before = Vec::from_iter(room.props().map(|prop| prop.pose.translation.vector));
        room.push(PropId(0), v(-1.0, 0.0, 0.0));
        assert!(moved_props(room.run(1)).contains(&(3 * side * side)));
        assert!(room.run(240).props().all(|prop| prop.asleep && prop.last_fall_height_cm < 1.0));
        for (prop, before) in room.props().zip(before) {
            assert_near((prop.pose.translation.vector - before).norm(), 0.0, 0.005);
        }
    }
}

#[test]
fn sleepers_fall_with_their_floor_and_make_way_for_a_wall() {
    let mut room = field(2, 1, 3.0);
    room.add_level(LevelId(1), slab(v(1.0, 2.0, 1.0), v(-0.6, 1.0, 0.0))).unwrap();
    assert_eq!(moved_props(room.run(60)), [0]);
    assert!(room.position(PropId(0)).x > 0.09);
    room.run(120).send(Command::RemoveLevel { level: FLOOR });
    assert!(room.run(60).props().all(|prop| prop.pose.translation.y < -1.0));
}

#[test]
fn a_tick_and_a_snapshot_allocate_for_what_moves_and_not_for_what_sleeps() {
    let [few, many] = [10, 50].map(|side| {
        let mut room = field(side, 1, 2.0);
        assert_eq!(allocation_counter::measure(|| room.step()).count_total, 0);
        let idle = allocation_counter::measure(|| {
            let snapshot = room.snapshot();
            room.restore(&snapshot).unwrap();
        });
        let hop = allocation_counter::measure(|| {
            room.push(PropId(7), up(100.0));
            for _ in 0..20 {
                let snapshot = room.snapshot();
                room.run(1).restore(&snapshot).unwrap();
                room.step();
            }
        });
        (idle.bytes_total, hop.bytes_total)
    });
    assert!(many.0 == few.0 && many.1 < few.1 * 11 / 10, "{few:?} {many:?}");
}

#[test]
fn a_peer_that_joins_wakes_the_same_sleepers() {
    let mut room = field(12, 2, 0.7);
    let bytes = room.snapshot().to_bytes();
    assert!(bytes.len() < 288 * 600, "{}", bytes.len() / 288);
    let mut peer = Room(World::new(Settings::default()).unwrap());
    peer.add_asset(cube(0.4), tough()).unwrap();
    peer.join(&bytes).unwrap();
    for room in [&mut room, &mut peer] {
        room.push(PropId(0), v(900.0, 0.0, 500.0));
        room.run(400);
    }
    assert!(moved_props(&mut room).len() > 6 && room.hash() == peer.hash());
}

#[test]
fn a_pawn_at_the_edge_of_a_large_heap_allocates_for_what_it_touches() {
    let [few, many] = [20, 50].map(|side| {
        let mut room = field(side, 1, 0.4);
        room.add_body(PAWN, pawn().at(v(0.0, 0.91, -0.45))).unwrap();
        let walk = || {
            for tick in 0..90 {
                let _kept = room.snapshot();
                room.move_body(PAWN, v(0.04 * tick as f32, 0.91, -0.45)).unwrap();
                room.step();
            }
        };
        let bytes = allocation_counter::measure(walk).bytes_total;
        assert!(!moved_props(&mut room).is_empty());
        bytes
    });
    assert!(many < 2 * few, "{few} {many}");
}

#[test]
fn a_rollback_and_a_late_join_agree_while_a_part_of_a_heap_is_awake() {
    let mut room = field(14, 2, 0.4);
    room.push(PropId(0), v(60.0, 0.0, 30.0));
    // It is still a newcomer when the snapshot is taken.
    room.run(3).put(PropId(999), &cube(0.4), tough(), v(-3.0, 0.2, 0.0));
    assert!(!room.info(PropId(0)).asleep && room.info(PropId(195)).asleep);
    let snapshot = room.snapshot();
    let mut peer = Room(World::new(Settings::default()).unwrap());
    peer.add_asset(cube(0.4), tough()).unwrap();
    peer.join(&snapshot.to_bytes()).unwrap();
    let play = |room: &mut Room| {
        room.run(10).push(PropId(100), v(0.0, 200.0, 300.0));
        Vec::from_iter((0..200).map(|_| room.run(1).hash()))
    };
    let first = play(&mut room);
    room.restore(&snapshot).unwrap();
    assert!(play(&mut room) == first && play(&mut peer) == first);
}

#[test]
fn all_of_a_large_heap_falls_with_its_floor() {
    let mut room = field(12, 2, 0.4);
    room.push(PropId(0), v(5.0, 0.0, 0.0));
    room.run(3).send(Command::RemoveLevel { level: FLOOR });
    assert!(room.run(45).props().all(|prop| prop.pose.translation.y < -1.0));
}

#[test]
fn threads_need_their_feature_and_change_nothing() {
    let play = |threads| {
        let mut settings = Settings::default();
        settings.threads = threads;
        let mut room = Room(World::new(settings)?);
        room.add_level(FLOOR, box_floor())?;
        room.put(A, &block(v(2.0, 2.0, 2.0), 150), generic(""), up(1.0));
        Ok::<_, Error>(room.strike(smash()).run(40).hashes())
    };
    assert!(play(0).is_err() && play(65).is_err());
    if cfg!(feature = "parallel") {
        assert_eq!(play(3).unwrap(), play(1).unwrap());
    } else {
        assert!(play(3).unwrap_err().to_string().contains("`parallel` feature"));
    }
}
