//! How hard pawns push, and how they move and slide among props.

use crate::kit::*;

const PAWN: BodyId = BodyId(1);
const LIFT: BodyId = BodyId(2);
const BOX: BodyId = BodyId(3);
const RATES: [u32; 3] = [30, 60, 144];

/// A prop that nothing here breaks.
fn tough() -> Profile {
    sturdy(r#""physics_mode": "simulated", "max_health": 1e6"#)
}

/// A box of this size and mass asleep on the origin, and a pawn 2 m short of it along X.
fn yard(rate: u32, size: Vec3, kg: f32, def: BodyDef) -> Room {
    let mut room = Room::with(|settings| settings.tick_rate = rate);
    let body = BodyDef::new(BodyKind::Dynamic { mass: kg }, ShapeDef::Box(size));
    room.add_body(BOX, body.at(up(size.y / 2.0))).unwrap();
    room.add_body(PAWN, def.at(v(-2.0, 0.9, 0.0))).unwrap();
    room.run(2 * rate);
    room
}

fn place(room: &Room, body: BodyId) -> Vec3 {
    room.body_pose(body).unwrap().translation.vector
}

/// How far up its own Y axis points.
fn uprightness(room: &Room, body: BodyId) -> f32 {
    (room.body_pose(body).unwrap().rotation * Vec3::y()).y
}

/// Moves the pawn along X, whatever is in its way.
fn march(room: &mut Room, speed: f32, seconds: f32) {
    let rate = room.settings().tick_rate as f32;
    for _ in 0..(seconds * rate) as u32 {
        let next = place(room, PAWN) + v(speed / rate, 0.0, 0.0);
        room.move_body(PAWN, next).unwrap();
        room.step();
    }
}

/// Has the pawn move and slide along X, as it falls at 3 m/s. Returns the last move.
fn slide(room: &mut Room, speed: f32, seconds: f32) -> Slide {
    let ticks = (seconds * room.settings().tick_rate as f32) as u32;
    let moves = (0..ticks).map(|_| {
        let slide = room.move_and_slide(PAWN, v(speed, -3.0, 0.0)).unwrap();
        assert_eq!(place(room.run(1), PAWN), slide.position);
        slide
    });
    Vec::from_iter(moves).pop().unwrap()
}

fn both_ways() -> [fn(&mut Room, f32, f32); 2] {
    [march, |room, speed, seconds| drop(slide(room, speed, seconds))]
}

#[test]
fn a_pawn_shoves_a_crate_along_upright() {
    for rate in RATES {
        for (way, go) in both_ways().into_iter().enumerate() {
            for (side, kg) in [(0.3, 1.0), (0.5, 13.0), (1.0, 100.0)] {
                let mut room = yard(rate, Vec3::repeat(side), kg, pawn());
                go(&mut room, 1.5, 2.5);
                let (pawn, shoved) = (place(&room, PAWN), place(&room, BOX));
                let context = format!("{kg} kg at {rate} Hz, way {way}: {pawn:?} {shoved:?}");
                assert!(pawn.x > 1.3 && uprightness(&room, BOX) > 0.999, "{context}");
                assert!((shoved.x - side / 2.0 - pawn.x - 0.3).abs() < 0.1, "{context}");
            }
        }
    }
}

#[test]
fn a_tall_thing_that_is_walked_into_slides_and_stays_up() {
    for rate in RATES {
        for go in both_ways() {
            let mut room = yard(rate, v(0.5, 1.1, 0.5), 40.0, pawn());
            go(&mut room, 1.0, 3.0);
            assert!(
                uprightness(room.run(2 * rate), BOX) > 0.999 && place(&room, BOX).x > 1.0,
                "at {rate} Hz"
            );
        }
    }
}

#[test]
fn a_pawn_does_not_move_a_boulder_unless_it_is_given_the_push() {
    for rate in RATES {
        for go in both_ways() {
            for kg in [400.0, 13_000.0] {
                let mut room = yard(rate, Vec3::repeat(1.0), kg, pawn());
                go(&mut room, 1.5, 5.0);
                assert!(
                    place(&room, BOX).xz().norm() < 0.02,
                    "{kg} kg at {rate} Hz: {:?}",
                    place(&room, BOX)
                );
            }
            let mut giant = pawn();
            giant.pawn_push = Some(8000.0);
            let mut room = yard(rate, Vec3::repeat(1.0), 400.0, giant);
            go(&mut room, 1.5, 2.0);
            assert!(place(&room, BOX).x > 1.0, "at {rate} Hz: {:?}", place(&room, BOX));
        }
    }
}

#[test]
fn a_pawn_pushes_nothing_through_a_wall() {
    let points = vec![v(0.5, -1.0, -9.0), v(0.5, -1.0, 9.0), v(0.5, 9.0, 0.0)];
    let sheet = LevelDef::new(ShapeDef::Mesh { points, triangles: vec![[0, 1, 2]] });
    for rate in RATES {
        for wall in [&sheet, &slab(v(0.02, 4.0, 9.0), v(0.51, 2.0, 0.0))] {
            for (size, kg) in [(Vec3::repeat(0.5), 13.0), (Vec3::repeat(0.2), 0.2), (v(0.02, 0.6, 0.6), 2.0)]
            {
                for speed in [0.5, 6.0] {
                    let mut room = yard(rate, size, kg, pawn());
                    room.add_level(LevelId(1), wall.clone()).unwrap();
                    march(&mut room, speed, 4.0 / speed);
                    let pushed = place(room.run(rate), BOX);
                    assert!(
                        pushed.x < 0.5 && pushed.y > 0.0,
                        "{kg} kg at {speed} m/s and {rate} Hz: {pushed:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_runner_knocks_a_barrel_by_its_mass_and_sends_none_flying() {
    for rate in RATES {
        let [child, adult] = [25.0, 80.0].map(|kg| {
            let mut def = pawn();
            def.pawn_mass = kg;
            let mut room = yard(rate, v(0.7, 0.9, 0.7), 100.0, def);
            march(&mut room, 6.0, 1.0);
            assert!(uprightness(room.run(2 * rate), BOX) > 0.999, "at {rate} Hz");
            place(&room, BOX).x
        });
        assert!(child < adult / 2.0 && (0.2..1.5).contains(&adult), "{child} and {adult} at {rate} Hz");
    }
}

#[test]
fn a_pawn_lands_and_walks_on_the_edge_of_a_crate_without_stirring_it() {
    for rate in RATES {
        let mut room = yard(rate, Vec3::repeat(0.5), 13.0, pawn());
        let before = room.body_pose(BOX).unwrap();
        let (position, rotation) = (v(-0.24, 2.0, 0.24), None);
        room.send(Command::MoveBody { body: PAWN, position, rotation, teleport: true });
        slide(&mut room, 0.0, 1.0);
        let last = slide(&mut room, 0.5, 1.0);
        assert!(last.grounded && last.touches[0].object == Object::Body(BOX), "{last:?}");
        assert_near(last.position.y, 1.41, 0.01);
        // A controller of the host's own may well sink in.
        room.move_body(PAWN, last.position - up(0.04)).unwrap();
        march(room.run(rate), -0.5, 1.0);
        assert_eq!(room.body_pose(BOX).unwrap(), before);
    }
}

#[test]
fn a_pawn_that_stands_stops_what_is_thrown_at_it() {
    let mut room = yard(60, Vec3::repeat(0.3), 2.0, pawn());
    room.send(Command::PushBody { body: BOX, impulse: v(-20.0, 6.0, 0.0), point: None });
    assert!((-1.7..0.0).contains(&place(room.run(120), BOX).x));
}

#[test]
fn a_pawn_that_walks_stops_a_large_light_box_that_is_thrown_at_it() {
    for rate in RATES {
        let mut room = yard(rate, Vec3::repeat(1.0), 10.0, pawn());
        room.send(Command::PushBody { body: BOX, impulse: v(-100.0, 15.0, 0.0), point: None });
        march(&mut room, 0.2, 2.0);
        assert!(place(&room, BOX).x > place(&room, PAWN).x + 0.75, "at {rate} Hz: {:?}", place(&room, BOX));
    }
}

#[test]
fn a_pawn_that_slides_is_stopped_by_a_sleeper_and_steps_onto_a_low_one() {
    let mut room = Room::new();
    room.put(A, &block(v(2.0, 0.2, 2.0), 4), tough(), up(0.1));
    room.put(B, &cube(1.0), tough(), v(1.5, 0.5, 0.0));
    room.add_body(PAWN, pawn().at(v(-2.0, 0.9, 0.0))).unwrap();
    let last = slide(room.run(240), 2.0, 3.0);
    assert!(last.grounded && (last.position - v(0.69, 1.11, 0.0)).norm() < 0.02, "{last:?}");
    let [wall, floor] = last.touches[..] else { panic!("{last:?}") };
    assert_eq!([wall.object, floor.object], [Object::Prop(B), Object::Prop(A)]);
    assert!((wall.normal + Vec3::x()).norm() < 0.01 && (wall.point.x - 1.0).abs() < 0.01, "{wall:?}");
}

#[test]
fn a_pawn_that_slides_runs_into_a_prop_at_the_speed_that_it_wanted() {
    let fragile = || generic(r#""break_by_pawn_collision": true, "physics_mode": "static""#);
    for rate in RATES {
        // It starts from a standstill right against the prop, and so gets nowhere.
        for (speed, wall, breaks) in [(1.9, false, false), (2.1, false, true), (9.0, true, false)] {
            let mut room = Room::with(|settings| settings.tick_rate = rate);
            room.put(A, &cube(1.0), fragile(), up(0.5));
            if wall {
                room.add_level(LevelId(1), slab(v(0.02, 4.0, 4.0), v(-0.51, 2.0, 0.0))).unwrap();
            }
            room.add_body(PAWN, pawn().at(v(if wall { -0.83 } else { -0.81 }, 0.913, 0.0))).unwrap();
            slide(room.run(2 * rate), speed, 0.5);
            assert_eq!(room.info(A).destroyed, breaks, "{speed} m/s at {rate} Hz");
        }
    }
}

#[test]
fn a_pawn_that_is_turned_after_its_slide_still_presses_on() {
    let mut room = Room::with_cube(generic(r#""break_by_pawn_collision": true, "physics_mode": "static""#));
    room.add_body(PAWN, pawn().at(v(-0.81, 0.913, 0.0))).unwrap();
    let slide = room.run(120).move_and_slide(PAWN, v(3.0, 0.0, 0.0)).unwrap();
    room.move_body(PAWN, Pose::new(slide.position, up(1.0))).unwrap();
    assert!(room.run(1).info(A).destroyed);
}

#[test]
fn a_pawn_that_slides_rides_a_platform_and_is_pushed_by_a_door() {
    for travel in [v(2.0, 0.0, 1.0), up(3.0), up(-3.0)] {
        let mut room = Room::new();
        room.add_body(LIFT, BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(v(2.0, 0.2, 2.0))).at(up(4.9)))
            .unwrap();
        room.add_body(PAWN, pawn().at(up(5.91))).unwrap();
        for tick in 1..=60 {
            room.move_body(LIFT, up(4.9) + travel * tick as f32 / 60.0).unwrap();
            assert!(room.move_and_slide(PAWN, up(-0.16)).unwrap().grounded, "{travel:?} at tick {tick}");
            room.step();
        }
        assert_near((place(&room, PAWN) - up(5.91) - travel).norm(), 0.0, 0.01);
    }
    let mut room = Room::new();
    room.add_body(
        LIFT,
        BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(v(0.1, 2.0, 2.0))).at(v(-1.0, 1.0, 0.0)),
    )
    .unwrap();
    room.add_body(PAWN, pawn().at(up(0.9))).unwrap();
    for tick in 1..=60 {
        room.move_body(LIFT, v(-1.0 + tick as f32 / 30.0, 1.0, 0.0)).unwrap();
        room.move_and_slide(PAWN, Vec3::zeros()).unwrap();
        room.step();
    }
    assert_near(place(&room, PAWN).x, 1.36, 0.01);
}

#[test]
fn a_pawn_slides_through_what_it_carries_and_what_its_layers_leave_out() {
    let mut room = Room::new();
    room.add_body(PAWN, pawn().at(up(0.9)).layers(Layers { on: 1, collides_with: 1 })).unwrap();
    let curtain = slab(v(0.1, 4.0, 4.0), v(1.0, 2.0, 0.0)).layers(Layers { on: 2, collides_with: 2 });
    room.add_level(LevelId(1), curtain).unwrap();
    let shield = room.def(&cube(0.4), sturdy(""), v(0.45, 1.0, 0.0)).parent(PAWN);
    room.spawn(A, shield).unwrap();
    assert_near(slide(&mut room, 2.0, 1.0).position.x, 2.0, 0.001);
    assert_near(room.position(A).x, 2.45, 0.001);
}

#[test]
fn a_pawn_that_slides_nowhere_lets_the_world_sleep() {
    let mut room = yard(60, Vec3::repeat(0.5), 13.0, pawn());
    slide(&mut room, 1.0, 0.5);
    slide(&mut room, 0.0, 2.0);
    room.drain_moved().for_each(drop);
    slide(&mut room, 0.0, 0.5);
    assert_eq!(room.drain_moved().count(), 0);
}

#[test]
fn a_peer_that_joins_between_a_slide_and_its_step_shoves_alike() {
    let mut room = yard(60, Vec3::repeat(1.0), 100.0, pawn());
    slide(&mut room, 1.5, 1.0);
    room.move_and_slide(PAWN, v(1.5, 0.0, 0.0)).unwrap();
    let mut peer = Room(World::new(Settings::default()).unwrap());
    peer.join(&room.snapshot().to_bytes()).unwrap();
    for room in [&mut room, &mut peer] {
        slide(room.run(1), 1.5, 1.0);
    }
    assert!(place(&room, BOX).x > 0.5 && room.hash() == peer.hash());
}

#[test]
fn bad_pawns_and_bad_slides_are_refused_by_name() {
    let mut room = yard(60, Vec3::repeat(0.5), 13.0, pawn());
    let hash = room.hash();
    type Edit = fn(&mut BodyDef);
    let edits: [(Edit, &str); 4] = [
        (|def| def.pawn_mass = 0.0, "pawn_mass"),
        (|def| def.pawn_push = Some(f32::NAN), "pawn_push"),
        (|def| def.pawn_step_height = Some(-1.0), "pawn_step_height"),
        (|def| def.pawn_max_slope_degrees = 90.0, "pawn_max_slope_degrees"),
    ];
    for (edit, name) in edits {
        let mut def = pawn();
        edit(&mut def);
        assert!(room.add_body(LIFT, def).unwrap_err().to_string().contains(name));
    }
    assert_eq!(room.move_and_slide(LIFT, Vec3::x()).unwrap_err().code(), Code::UnknownId);
    assert_eq!(room.move_and_slide(BOX, Vec3::x()).unwrap_err().code(), Code::WrongState);
    assert!(room.move_and_slide(PAWN, up(f32::INFINITY)).unwrap_err().to_string().contains("velocity"));
    assert_eq!(room.hash(), hash);
}

#[test]
fn a_pawn_steadies_what_friction_alone_would_trip() {
    for go in both_ways() {
        let mut room = yard(60, v(0.4, 1.1, 0.8), 25.0, pawn());
        go(&mut room, 1.5, 2.5);
        assert!(uprightness(&room, BOX) > 0.99 && place(&room, BOX).x > 1.0, "{:?}", room.body_pose(BOX));
    }
}

#[test]
fn a_pawn_does_not_step_onto_what_is_toppling() {
    for (impulse, steps) in [(0.0, true), (300.0, false)] {
        let mut room = yard(60, v(3.0, 0.25, 1.0), 900.0, pawn());
        slide(&mut room, 0.0, 0.1);
        room.send(Command::PushBody { body: BOX, impulse: up(impulse), point: Some(v(0.0, 0.2, 0.5)) });
        let risen = room.move_and_slide(PAWN, v(24.0, -3.0, 0.0)).unwrap().position.y - 0.9;
        assert_eq!(risen > 0.1, steps, "{risen} m");
    }
}

#[test]
fn a_pawn_that_shoves_a_box_from_a_ledge_comes_down_behind_it() {
    for tick_rate in [30, 60, 144] {
        let mut room = Room::with(|settings| settings.tick_rate = tick_rate);
        room.add_level(LevelId(1), slab(v(1.0, 0.25, 1.0), v(-0.8, 0.125, 0.0))).unwrap();
        room.put(A, &block(v(0.3, 0.45, 0.4), 0), generic(""), up(0.225));
        let pawn = BodyDef::new(BodyKind::Pawn, ShapeDef::Capsule { radius: 0.3, height: 1.8 });
        room.add_body(BodyId(9), pawn.at(v(-0.9, 1.16, 0.0))).unwrap();
        for _ in 0..3 * tick_rate {
            room.move_and_slide(BodyId(9), v(1.2, -1.0, 0.0)).unwrap();
            room.run(1);
        }
        let at = room.body_pose(BodyId(9)).unwrap().translation.vector;
        assert!(at.x > 1.0 && at.y < 0.93, "{at:?} at {tick_rate} Hz");
    }
}

#[test]
fn a_pawn_kicks_a_cup_away_and_steps_onto_a_board_of_the_same_height() {
    for (rate, speed) in RATES.into_iter().flat_map(|rate| [(rate, 1.4), (rate, 6.0)]) {
        for height in [0.04, 0.07, 0.1] {
            let mut room = yard(rate, v(0.08, height, 0.08), 0.2, pawn());
            for _ in 0..(3.0 / speed * rate as f32) as u32 {
                let at = room.move_and_slide(PAWN, v(speed, -3.0, 0.0)).unwrap();
                room.step();
                assert!(at.position.y < 0.92, "{:?} on {height} m at {rate} Hz", at.position);
            }
            assert!(place(&room, BOX).norm() > 0.3, "{height} m at {speed} m/s and {rate} Hz");
        }
        let mut room = yard(rate, v(2.0, 0.05, 1.0), 20.0, pawn());
        let at = slide(&mut room, speed, 2.0 / speed).position;
        assert!(at.y > 0.95 && place(&room, BOX).x < 0.01, "{at:?} at {speed} m/s and {rate} Hz");
    }
}

#[test]
fn a_body_that_is_left_turned_lets_what_it_touches_sleep() {
    for (rate, is_pawn) in RATES.into_iter().flat_map(|rate| [(rate, true), (rate, false)]) {
        let door = BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(v(0.6, 1.8, 0.6)));
        for step in 1..8 {
            let mut room = yard(rate, v(0.4, 0.4, 0.4), 10.0, if is_pawn { pawn() } else { door.clone() });
            room.put(A, &block(v(0.3, 0.3, 0.3), 0), tough(), v(0.0, 0.55, 0.0));
            let turn = sdf_core::vectors::small_turn(up(0.21 * step as f32));
            for tick in 0..=rate {
                let at = v(-2.0 + 1.7 * tick as f32 / rate as f32, 0.9, 0.013);
                room.move_body(PAWN, Pose::from_parts(at.into(), turn)).unwrap();
                room.step();
            }
            room.run(4 * rate);
            assert!(room.prop(A).unwrap().asleep, "turned by {step} steps at {rate} Hz");
        }
    }
}

#[test]
fn a_crate_that_is_jammed_between_a_pawn_and_a_wall_sleeps() {
    for rate in RATES {
        let mut room = yard(rate, v(0.6, 0.6, 0.6), 20.0, pawn());
        room.put(A, &block(v(0.2, 0.2, 0.2), 0), tough(), v(0.1, 0.7, 0.0));
        room.add_level(LevelId(1), slab(v(1.0, 2.0, 4.0), v(0.8, 1.0, 0.0))).unwrap();
        march(&mut room, 1.0, 1.45);
        assert!(room.run(4 * rate).prop(A).unwrap().asleep, "at {rate} Hz");
    }
}

#[test]
fn a_light_box_costs_a_pawn_no_speed_until_it_meets_a_wall() {
    for rate in RATES {
        let mut room = yard(rate, v(0.4, 0.5, 0.4), 5.0, pawn());
        room.add_level(LevelId(1), slab(v(1.0, 2.0, 4.0), v(3.0, 1.0, 0.0))).unwrap();
        let walked = slide(&mut room, 1.5, 2.0).position.x + 2.0;
        assert!(walked > 2.98, "{walked} m at {rate} Hz");
        let stopped = slide(&mut room, 1.5, 2.0);
        assert!((1.77..1.81).contains(&stopped.position.x), "{:?} at {rate} Hz", stopped.position);
    }
}

#[test]
fn a_pawn_does_not_walk_into_a_light_box_that_will_not_go_along() {
    let mut room = yard(30, v(0.6, 0.8, 0.6), 20.0, pawn());
    for _ in 0..60 {
        // The host holds it back with more than the pawn's push.
        let held = v(-2000.0 * place(&room, BOX).x.max(0.0), 0.0, 0.0).cap_magnitude(40.0);
        room.send(Command::PushBody { body: BOX, impulse: held, point: None });
        let before = place(&room, PAWN).x;
        assert!(slide(&mut room, 3.0, 1.01 / 30.0).position.x > before - 0.001, "it was pushed back");
        let apart = place(&room, BOX).x - place(&room, PAWN).x;
        assert!(apart > 0.35, "{apart} m between their centres");
    }
}
