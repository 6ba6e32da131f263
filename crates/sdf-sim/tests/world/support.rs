//! What happens to the things on a prop when it breaks.

use crate::kit::*;

/// A fixed 1 m crate, with a 20 cm cube asleep on it.
fn crate_with_load(mut room: Room, crate_asset: &Asset, fields: &str) -> Room {
    let def = room.def(crate_asset, generic(fields), up(0.5)).physics(PhysicsOverride::ForceStatic);
    room.spawn(A, def).unwrap();
    room.put(B, &cube(0.2), generic(""), up(1.1));
    assert!(room.run(180).info(B).asleep);
    room
}

#[test]
fn a_sleeper_falls_as_soon_as_its_support_breaks() {
    let mut room = crate_with_load(Room::new(), &cube(1.0), "");
    room.hit(A, smash()).unwrap();
    assert_eq!(room.info(A).last_support_wake_count, 1);
    assert!(room.run(1).info(B).velocity.y < -0.1);
    assert_near(room.run(120).position(B).y, 0.1, 0.002);
}

#[test]
fn the_wake_reaches_2_cm_aside_and_12_cm_above() {
    for (at, woken) in [(v(0.615, 0.5, 0.0), 1), (v(0.625, 0.5, 0.0), 0), (up(1.215), 1), (up(1.225), 0)] {
        let mut room = Room::with(|settings| settings.gravity = up(-1.0e-6));
        room.put(A, &cube(1.0), generic(""), up(0.5));
        room.put(B, &cube(0.2), generic(""), at);
        room.hit(A, smash()).unwrap();
        assert_eq!(room.info(A).last_support_wake_count, woken, "{at:?}");
    }
}

#[test]
fn only_simulating_bodies_of_other_owners_are_counted() {
    let mut room = crate_with_load(Room::new(), &cube(1.0), "");
    let ball = |kind, x, z| BodyDef::new(kind, ShapeDef::Ball(0.05)).at(v(x, 1.05, z));
    let mut fitting = ball(BodyKind::Dynamic { mass: 1.0 }, 0.3, 0.3);
    fitting.owner = Some(A);
    let others =
        [ball(BodyKind::Dynamic { mass: 1.0 }, -0.3, 0.3), ball(BodyKind::Kinematic, 0.3, -0.3), fitting];
    (0..).zip(others).for_each(|(id, def)| room.add_body(BodyId(id), def).unwrap());
    room.put(C, &cube(0.1), generic(r#""physics_mode": "static""#), v(-0.3, 1.05, -0.3));
    room.put(PropId(4), &cube(0.1), generic(""), v(0.0, 1.05, -0.3));
    room.hit(PropId(4), smash()).unwrap();
    room.hit(A, smash()).unwrap();
    assert_eq!(room.info(A).last_support_wake_count, 2);
}

#[test]
fn the_top_of_a_stack_is_not_counted_but_falls_too() {
    let mut room = crate_with_load(Room::new(), &cube(1.0), "");
    room.put(C, &cube(0.2), generic(""), up(1.3));
    assert!(room.run(180).info(C).asleep);
    room.hit(A, smash()).unwrap();
    assert_eq!(room.info(A).last_support_wake_count, 1);
    assert!(room.run(120).position(C).y < 0.31);
}

#[test]
fn a_break_that_shows_nothing_still_wakes() {
    let no_budget = Room::with(|settings| settings.budgets.presentations_per_tick = 0);
    for (room, fields) in [(no_budget, ""), (Room::new(), r#""destruction_mode": "none""#)] {
        let mut room = crate_with_load(room, &cube(1.0), fields);
        assert_eq!(room.hit(A, smash()).unwrap(), HitOutcome::Destroyed);
        assert_eq!((room.info(A).last_support_wake_count, room.pieces().count()), (1, 0));
        assert!(room.run(60).position(B).y < 0.11);
    }
}

#[test]
fn a_break_with_no_usable_presentation_rolls_back_and_wakes_nothing() {
    let uncut = block(Vec3::repeat(1.0), 0);
    let mut room = crate_with_load(Room::new(), &uncut, r#""fallback_to_swap_and_scatter": false"#);
    let before = room.hashes();
    assert_eq!(room.hit(A, smash()).unwrap(), HitOutcome::Rejected(Rejection::NoPresentation));
    assert_eq!(room.hashes(), before);
    assert!(room.run(1).info(B).asleep && !room.info(A).destroyed);
}

#[test]
fn a_broken_prop_stops_simulating() {
    let mut room = Room::new();
    room.put(A, &cube(0.2), generic(""), up(5.0));
    room.run(10).hit(A, smash()).unwrap();
    let place = room.position(A);
    assert_eq!(room.run(60).position(A), place);
}
