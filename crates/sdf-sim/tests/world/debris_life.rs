//! How long debris lives, and what disturbs it.

use crate::kit::*;

fn rubble(fields: &str) -> Room {
    let mut room = Room::new();
    room.put(A, &cube(0.3), generic(fields), up(0.15));
    room.strike(smash());
    room
}

#[test]
fn debris_is_frozen_or_removed_once_its_lifetime_is_over() {
    for (lifetime, remove) in [(2, false), (5, false), (1, true)] {
        let mut room =
            rubble(&format!(r#""debris_lifetime": {lifetime}, "remove_debris_after_lifetime": {remove}"#));
        assert_eq!(room.run(60 * lifetime - 1).count(PieceState::Moving), 8);
        room.cosmetics();
        let ends = room.run(60).cosmetics();
        let expected = |event: &CosmeticKind| match event {
            CosmeticKind::PieceRemoved { reason, .. } => remove && *reason == Removal::Lifetime,
            other => !remove && matches!(other, CosmeticKind::PieceSettled { .. }),
        };
        assert!(ends.len() == 8 && ends.iter().all(expected), "{ends:?}");
    }
}

#[test]
fn a_sliding_piece_freezes_only_if_the_profile_does_not_wait_for_rest() {
    for wait in [true, false] {
        let fields = format!(
            r#""wait_for_debris_to_rest": {wait}, "geometry_collection_friction": 0, "geometry_collection_linear_damping": 0, "geometry_collection_radial_bias": 1, "debris_settle_timeout": 0"#
        );
        assert_eq!(rubble(&fields).run(200).count(PieceState::Settled) == 8, !wait);
    }
}

#[test]
fn nothing_freezes_in_the_air_whatever_the_timeout() {
    let mut room = Room::new();
    let fields = r#""debris_lifetime": 0, "debris_settle_timeout": 0, "wait_for_debris_to_rest": false, "geometry_collection_linear_damping": 20"#;
    room.put(A, &cube(0.3), generic(fields), up(9.0));
    assert_eq!(room.strike(smash()).run(600).count(PieceState::Moving), 8);
}

/// The least that any piece is moved, ahead or aside.
fn walk_through(room: &mut Room) -> f32 {
    let before = Vec::from_iter(room.pieces());
    room.add_body(
        BodyId(1),
        BodyDef::new(BodyKind::Pawn, ShapeDef::Box(v(0.6, 1.8, 2.0))).at(v(-2.0, 0.9, 0.0)),
    )
    .unwrap();
    for tick in 0..80 {
        room.run(1).move_body(BodyId(1), v(-2.0 + tick as f32 * 0.05, 0.9, 0.0)).unwrap();
    }
    before
        .iter()
        .zip(room.pieces())
        .map(|(then, now)| (now.pose.translation.vector - then.pose.translation.vector).norm())
        .fold(f32::MAX, f32::min)
}

#[test]
fn a_pawn_pushes_live_debris_and_settled_debris_only_if_it_still_collides() {
    assert!(walk_through(rubble(r#""debris_lifetime": 99"#).run(200)) > 0.2);
    assert_eq!(walk_through(rubble("").run(200)), 0.0);
    assert!(walk_through(rubble(r#""disable_collision_after_settling": false"#).run(200)) > 0.2);
}

#[test]
fn attacks_and_queries_reach_settled_debris_only_if_it_still_collides() {
    for (fields, found) in
        [("", 0), (r#""disable_collision_after_settling": false"#, 8), (r#""debris_lifetime": 99"#, 8)]
    {
        let (mut room, blast) = (rubble(fields), Probe::blast(Blast::new(v(-1.0, 0.1, 0.0), 5.0)));
        assert_eq!(room.run(200).query_debris(&blast).unwrap().len(), found);
        assert_eq!(room.attack(blast, smash().impulse(50.0)).unwrap(), []);
        assert_eq!(room.run(1).pieces().filter(|piece| piece.velocity.x > 1.0).count(), found);
    }
}

#[test]
fn a_body_that_jumps_across_the_level_leaves_debris_alone() {
    let mut room = rubble(r#""disable_collision_after_settling": false"#);
    room.add_body(BodyId(1), BodyDef::new(BodyKind::Kinematic, ShapeDef::Ball(0.5)).at(v(-15.0, 1.0, 5.0)))
        .unwrap();
    room.run(200).move_body(BodyId(1), v(5.0, 1.0, 5.0)).unwrap();
    assert_eq!(room.run(2).count(PieceState::Settled), 8);
}

#[test]
fn unloading_its_floor_does_not_keep_a_piece_that_was_to_be_removed() {
    let mut room = rubble(r#""remove_debris_after_lifetime": true, "debris_lifetime": 3"#);
    room.run(100).apply(Command::Unload { props: Vec::new(), level: vec![FLOOR] }).unwrap();
    assert_eq!(room.run(120).pieces().count(), 0);
}
