//! Pawns and fast bodies that run into props.

use crate::kit::*;

const PAWN: BodyId = BodyId(5);
const FRAGILE: &str = r#""break_by_pawn_collision": true, "physics_mode": "static""#;

/// Walks a pawn along X at `z`, stopping at `end`; returns the valid hits.
fn walk(profile: Profile, speed: f32, z: f32, end: f32) -> Vec<Hit> {
    let mut room = Room::with_cube(profile);
    room.add_body(PAWN, pawn().at(v(-2.0, 0.9, z))).unwrap();
    for tick in 0..120 {
        room.run(1).move_body(PAWN, v((-2.0 + speed * tick as f32 / 60.0).min(end), 0.9, z)).unwrap();
    }
    room.events()
        .into_iter()
        .filter_map(|event| if let EventKind::HitAccepted { hit, .. } = event { Some(hit) } else { None })
        .collect()
}

#[test]
fn a_pawn_hits_with_its_closing_speed_and_no_damage() {
    let [hit] =
        &walk(generic(&format!(r#"{FRAGILE}, "pawn_collision_power": "medium""#)), 3.0, 0.0, -0.7)[..]
    else {
        panic!("one hit")
    };
    assert_eq!(
        (hit.power, hit.damage, hit.instigator, &hit.tags[0][..]),
        (Power::Medium, 0.0, Some(5), PAWN_TAG)
    );
    assert_near(hit.speed.unwrap(), 3.0, 0.01);
}

#[test]
fn a_pawn_must_be_allowed_fast_enough_and_headed_at_the_prop() {
    assert_eq!(walk(generic(r#""physics_mode": "static""#), 3.0, 0.0, 9.0), []);
    assert_eq!(walk(generic(FRAGILE), 1.9, 0.0, -0.7), []);
    assert_eq!(walk(generic(FRAGILE), 3.0, 0.815, 9.0), []);
    assert_eq!(
        walk(generic(&format!(r#"{FRAGILE}, "pawn_collision_minimum_speed_cm_s": 100"#)), 1.9, 0.0, -0.7)
            .len(),
        1
    );
}

#[test]
fn a_pawn_that_its_controller_stops_at_the_prop_still_hits_and_only_once() {
    for end in [-0.815, -0.801, -0.6] {
        assert_eq!(walk(sturdy(FRAGILE), 4.0, 0.0, end).len(), 1, "{end}");
    }
}

/// A 1,000 kg ball at 20 m/s, and a fixed 5 kg fence. Returns the fence, and the ball's speed afterwards.
fn ram(fields: &str, wall: bool) -> (PropInfo, f32) {
    let mut room = Room::with(|settings| settings.gravity = Vec3::zeros());
    let profile = sturdy(r#""break_by_body_collision": true"#).with_json(format!("{{{fields}}}")).unwrap();
    room.put(A, &block(v(0.0025, 1.0, 2.0), 12), profile, up(0.5));
    if wall {
        room.add_level(LevelId(1), slab(v(0.02, 4.0, 4.0), v(-0.1, 0.0, 0.0))).unwrap();
    }
    let mut ball =
        BodyDef::new(BodyKind::Dynamic { mass: 1000.0 }, ShapeDef::Ball(0.4)).at(v(-3.0, 0.5, 0.0));
    ball.velocity = v(20.0, 0.0, 0.0);
    room.add_body(PAWN, ball).unwrap();
    let before = room.run(30).body_pose(PAWN).unwrap().translation.x;
    (room.info(A), (room.run(1).body_pose(PAWN).unwrap().translation.x - before) * 60.0)
}

#[test]
fn a_fast_body_breaks_a_fence_and_keeps_its_speed() {
    let (fence, speed) = ram("", false);
    assert!(fence.destroyed && (19.8..19.95).contains(&speed), "{speed}");
}

#[test]
fn a_body_is_stopped_by_a_prop_that_it_may_not_or_cannot_break() {
    for (fields, wall, health) in [
        (r#""break_by_body_collision": false"#, false, 100.0),
        (r#""body_collision_minimum_speed_cm_s": 2100"#, false, 100.0),
        (r#""body_collision_power": "light", "minimum_destruction_power": "medium""#, false, 100.0),
        (r#""body_collision_damage": 30"#, false, 70.0),
        ("", true, 100.0),
    ] {
        let (fence, speed) = ram(fields, wall);
        assert!(fence.health == health && speed < 1.0, "{fields}: {} {speed}", fence.health);
    }
}
