//! Ways in which the stock solver goes wrong, each of which the worlds are set up to avoid.

use crate::kit::*;

fn unbreakable() -> Profile {
    tuned(Family::Ceramic, r#""enable_fall_damage": false"#)
}

#[test]
fn round_props_stay_upright_on_a_triangle_floor() {
    let ring = (0..48)
        .map(|step| Rotation::new(up((step / 2) as f32 * 0.2618)) * v(0.08, (step % 2) as f32 * 0.4, 0.0));
    let hull = Hull::around(&Vec::from_iter(ring.map(|point| point.cast())), 64).unwrap();
    let vase = edited(&POT.0, |data| data.collision = Collision::Hulls(vec![hull]));
    let mut room = Room::on(mesh_floor(), |_| {});
    let def = room.def(&vase, unbreakable(), up(0.0));
    for id in 0..200 {
        let at = v((id % 15) as f32 * 0.71 - 5.0, 0.002, (id / 15) as f32 * 0.63 - 5.0);
        room.spawn(PropId(id), def.clone().at(Pose::new(at, up(id as f32)))).unwrap();
    }
    assert!(room.run(240).props().all(|prop| prop.asleep && (prop.pose.rotation * up(1.0)).y > 0.999));
}

#[test]
fn high_drops_never_pass_a_2_cm_floor() {
    let plank = v(30.0, 0.02, 30.0);
    for kinematic in [false, true] {
        let mut room = Room::on(slab(plank, up(if kinematic { -50.0 } else { 0.0 })), |_| {});
        if kinematic {
            room.add_body(BodyId(1), BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(plank))).unwrap();
        }
        let def = room.def(&POT.0, unbreakable(), up(0.0)).scale(Vec3::repeat(0.5));
        for id in 0..200 {
            let at = v((id % 15) as f32 - 7.0, 3.0 + id as f32 * 0.083, (id / 15) as f32 - 7.0);
            room.spawn(PropId(id), def.clone().at(Pose::new(at, v(0.37, 0.11, 0.23) * id as f32))).unwrap();
        }
        let through = room.run(180).props().filter(|prop| prop.pose.translation.y < -0.05).count();
        assert_eq!(through, 0, "kinematic: {kinematic}");
    }
}

#[test]
fn shards_4_mm_thick_stay_on_a_triangle_floor_and_rest() {
    let (mut room, pane) = (Room::on(mesh_floor(), |_| {}), block(v(1.0, 1.0, 0.004), 40));
    for id in 0..8 {
        let profile = generic(
            r#""geometry_collection_linear_damping": 0, "geometry_collection_damage_radius_cm": 300"#,
        );
        room.put(
            PropId(id),
            &pane,
            profile,
            Pose::new(v(id as f32 * 2.1 - 8.0, 1.0 + id as f32 * 0.4, 0.0), v(0.3, 0.2, 0.0) * id as f32),
        );
        room.hit(PropId(id), smash()).unwrap();
    }
    assert_eq!(room.run(600).count(PieceState::Settled), 8 * pane.pieces.len());
    assert!(room.pieces().all(|piece| piece.pose.translation.y > -0.001));
}

#[test]
fn the_specks_of_a_bottle_rest_on_large_triangles() {
    let (bottle, profile) = fixture("bottle", "glass_vessel");
    for turn in 0..12 {
        let mut room = Room::on(
            LevelDef::new(ShapeDef::Heightfield { heights: vec![vec![0.0; 9]; 9], size: [40.0; 2] }),
            |_| {},
        );
        room.put(A, &bottle, profile.clone(), Pose::new(v(1.0, 5.0, 1.0), v(0.3, 0.5, 0.2) * turn as f32));
        assert_eq!(room.run(700).count(PieceState::Settled), bottle.pieces.len(), "turn {turn}");
    }
}

#[test]
fn a_ray_sees_this_ticks_spawn_move_and_break() {
    let mut room = Room::new();
    let seen = |room: &Room, x| room.cast_ray(v(x, 3.0, 0.0), up(-1.0), 9.0).unwrap().unwrap().object;
    room.put(A, &cube(1.0), generic(""), up(0.5));
    assert_eq!(seen(&room, 0.0), Object::Prop(A));
    room.run(1).move_prop(A, v(4.0, 0.5, 0.0)).unwrap();
    assert_eq!([seen(&room, 0.0), seen(&room, 4.0)], [Object::Level(FLOOR), Object::Prop(A)]);
    room.hit(A, smash()).unwrap();
    assert_eq!(seen(&room, 4.0), Object::Level(FLOOR));
}

#[test]
fn a_prop_slides_over_the_seams_of_a_tiled_floor() {
    let mut room = Room::on(slab(v(400.0, 1.0, 400.0), up(-0.5)), |_| {});
    room.put(A, &block(v(1.0, 0.1, 1.0), 0), generic(""), up(0.05));
    room.run(10).push(A, v(100.0 * 25.0, 0.0, 0.0));
    let highest = (0..300).map(|_| room.run(1).position(A).y).fold(0.0, f32::max);
    assert!(highest < 0.055 && room.position(A).x > 40.0, "{highest} {:?}", room.position(A));
}

#[test]
fn what_has_no_floor_is_lost_at_the_kill_height() {
    let mut room = Room::with(|settings| settings.kill_height = -5.0);
    room.put(A, &cube(0.2), generic(""), v(50.0, 0.0, 0.0));
    room.put(B, &cube(0.2), generic(""), v(60.0, 0.0, 0.0));
    room.hit(B, smash()).unwrap();
    assert_eq!(room.run(180).events().last(), Some(&EventKind::Lost));
    let lost = room
        .cosmetics()
        .into_iter()
        .filter(|event| matches!(event, CosmeticKind::PieceRemoved { reason: Removal::Lost, .. }));
    assert_eq!((lost.count(), room.pieces().count()), (8, 0));
}

#[test]
fn a_prop_that_lands_on_debris_neither_buries_nor_launches_it() {
    for seed in 0..20 {
        let mut room = Room::on(mesh_floor(), |settings| settings.seed = seed);
        // The blow itself would throw the pieces clear of the block.
        room.put(A, &POT.0, POT.1.with_json(r#"{"blow_strength": 0}"#).unwrap(), up(0.0));
        room.put(B, &cube(0.8), generic(""), Pose::new(up(3.0), v(0.02, 0.1, 0.0) * seed as f32));
        room.hit(A, smash()).unwrap();
        assert_eq!(room.run(600).count(PieceState::Settled), POT.0.pieces.len(), "seed {seed}");
        assert!(
            room.pieces()
                .all(|piece| piece.pose.translation.y > 0.0 && piece.pose.translation.vector.norm() < 4.0),
            "seed {seed}"
        );
    }
}

#[test]
fn planks_do_not_shoot_up_when_the_crate_that_stood_on_theirs_lands_on_them() {
    for tick_rate in [30, 60, 144] {
        let mut room = Room::with(|settings| settings.tick_rate = tick_rate);
        let height = CRATE.0.intact.bounds().unwrap().size().y;
        room.put(A, &CRATE.0, CRATE.1.clone(), up(0.0));
        room.put(B, &CRATE.0, CRATE.1.clone(), up(height));
        room.run(tick_rate).hit(A, Hit::new(Power::Medium).damage(1.0e4)).unwrap();
        let landing_speed = (2.0 * 9.81 * height).sqrt();
        // By then the launch is over.
        room.run(tick_rate / 4);
        for _ in 0..2 * tick_rate {
            let fastest = room.run(1).pieces().map(|piece| piece.velocity.y).fold(0.0, f32::max);
            assert!(fastest < landing_speed && room.pieces().count() > 10, "{fastest} m/s at {tick_rate} Hz");
        }
    }
}

#[test]
fn a_pawn_that_walks_through_shards_leaves_them_behind() {
    let mut room = Room::new();
    room.put(A, &POT.0, POT.1.with_json(r#"{"debris_lifetime": 99, "blow_strength": 0}"#).unwrap(), up(0.0));
    let pawn = BodyDef::new(BodyKind::Pawn, ShapeDef::Capsule { radius: 0.3, height: 1.8 });
    room.add_body(BodyId(1), pawn.at(v(-1.5, 0.9, 0.0))).unwrap();
    room.hit(A, smash()).unwrap();
    for tick in 0..400 {
        room.run(1).move_body(BodyId(1), v(-1.5 + tick as f32 * 0.025, 0.9, 0.0)).unwrap();
    }
    let farthest = room.pieces().map(|piece| piece.pose.translation.x).fold(0.0, f32::max);
    assert!(farthest < 3.0, "{farthest} m");
}
