//! What a break looks like, in each mode.

use crate::kit::*;

/// What a 1 m cube in mid-air, struck on its +X face towards -X, breaks into.
fn broken(asset: &Asset, fields: &str, hit: Hit) -> Vec<PieceInfo> {
    let mut room = Room::new();
    room.put(A, asset, generic(fields), up(5.0));
    room.strike(hit.point(v(0.5, 5.0, 0.0)).direction(v(-1.0, 0.0, 0.0))).pieces().collect()
}

fn from_hit(piece: &PieceInfo) -> Vec3 {
    piece.pose.translation.vector - v(0.5, 5.0, 0.0)
}

fn collection(fields: &str) -> Vec<PieceInfo> {
    broken(&block(Vec3::repeat(1.0), 40), fields, smash())
}

#[test]
fn launch_fades_to_the_distant_scale_and_stops_at_the_radius() {
    for (speed, far, radius) in [(0.85, 0.35, 1.0), (3.0, 0.35, 1.0), (0.85, 1.0, 1.0), (0.85, 0.35, 0.6)] {
        let fields = format!(
            r#""geometry_collection_break_velocity_cm_s": {}, "geometry_collection_distant_fragment_scale": {far}, "geometry_collection_damage_radius_cm": {}"#,
            speed * 100.0,
            radius * 100.0
        );
        for piece in collection(&fields) {
            let share = from_hit(&piece).norm() / radius;
            assert_near(
                piece.velocity.norm(),
                if share > 1.0 { 0.0 } else { speed * (1.0 + (far - 1.0) * share) },
                1.0e-3,
            );
        }
    }
}

#[test]
fn radial_bias_turns_the_launch_from_the_attack_to_away_from_the_hit() {
    let aimed = |bias| {
        collection(&format!(
            r#""geometry_collection_radial_bias": {bias}, "geometry_collection_damage_radius_cm": 200"#
        ))
    };
    assert!(aimed(0).iter().all(|piece| piece.velocity.normalize().x < -0.96));
    assert!(aimed(1).iter().all(|piece| piece.velocity.normalize().dot(&from_hit(piece).normalize()) > 0.96));
}

/// A prop of one piece, thrown along X at 3 m/s from this height.
fn thrown(fields: &str, height: f32) -> Room {
    let plain = generic(
        r#""geometry_collection_break_velocity_cm_s": 300, "geometry_collection_radial_bias": 0, "geometry_collection_linear_damping": 0"#,
    );
    let mut room = Room::new();
    room.put(A, &block(v(1.0, 0.1, 1.0), 1), plain.with_json(format!("{{{fields}}}")).unwrap(), up(height));
    room.strike(smash().direction(v(1.0, 0.0, 0.0)));
    room
}

#[test]
fn pieces_slow_bounce_and_slide_as_the_profile_says() {
    let only = |room: &Room| room.pieces().next().unwrap();
    let speed = |fields| only(thrown(fields, 50.0).run(60)).velocity.x;
    assert_near(speed(r#""geometry_collection_linear_damping": 2"#) / speed(""), 0.135, 0.01);
    let turning = |damping| {
        let mut room = thrown(&format!(r#""geometry_collection_angular_damping": {damping}"#), 50.0);
        let before = only(room.run(60)).pose.rotation;
        (only(room.run(5)).pose.rotation.coords - before.coords).norm()
    };
    assert!(turning(4) < 0.05 * turning(0));
    let rebound = |restitution| {
        let mut room = thrown(
            &format!(
                r#""geometry_collection_restitution": {restitution}, "geometry_collection_break_velocity_cm_s": 0"#
            ),
            2.0,
        );
        (0..60).map(|_| only(room.run(1)).velocity.y).fold(0.0, f32::max)
    };
    assert!(rebound(0.0) < 0.7 && rebound(0.8) > 3.0, "{} {}", rebound(0.0), rebound(0.8));
    let slide = |friction| {
        only(thrown(&format!(r#""geometry_collection_friction": {friction}"#), 0.05).run(120))
            .pose
            .translation
            .x
    };
    assert!(slide(0.1) > 3.0 * slide(0.8));
}

#[test]
fn pieces_of_a_fixed_prop_beyond_the_radius_stand_until_they_are_hit_or_cut_off() {
    let (mut room, pillar) = (Room::new(), block(v(0.4, 3.0, 0.4), 30));
    let fields = r#""physics_mode": "static", "geometry_collection_damage_radius_cm": 50, "geometry_collection_asset": "bits""#;
    room.put(A, &pillar, generic(fields), up(1.5));
    let Some(EventKind::Destroyed { standing, geometry_collection, .. }) =
        room.strike(smash().point(up(2.0))).events().pop()
    else {
        panic!("it breaks")
    };
    let below = (0..30).filter(|&index| {
        (pillar.pieces[index as usize].mass.centre() - up(0.5)).norm() > 0.5
            && pillar.pieces[index as usize].mass.centre().y < 0.5
    });
    assert_eq!((&standing, geometry_collection.as_deref()), (&Vec::from_iter(below), Some("bits")));
    assert_eq!(room.run(300).count(PieceState::Attached), standing.len());
    let ray = Probe::ray(v(3.0, 0.7, 0.0), v(-1.0, 0.0, 0.0), 9.0);
    assert!(standing.contains(&room.query(&ray).unwrap()[0].part.unwrap()));
    assert!(matches!(room.collision(A).unwrap(), Collision::Hulls(hulls) if hulls.len() >= standing.len()));
    assert_eq!(room.attack(ray, smash().radius(0.3)).unwrap()[0].outcome, HitOutcome::Chipped);
    assert!(room.count(PieceState::Attached) < standing.len() / 2);
    assert!(room.pieces().count() == 30 && room.count(PieceState::Attached) > 0);
    room.send(Command::RemoveLevel { level: FLOOR });
    assert_eq!(room.count(PieceState::Moving), 30);
}

fn scattered(entries: &str, fields: &str, hit: Hit) -> Vec<PieceInfo> {
    broken(
        &cube(1.0),
        &format!(r#""destruction_mode": "swap_and_scatter", "debris": [{entries}]{fields}"#),
        hit,
    )
}

const TEN: &str = r#"{"mesh": "chip", "minimum_count": 10, "maximum_count": 10}"#;

#[test]
fn scatter_throws_each_entrys_count_at_its_scale_and_offset() {
    let entries = r#"{"mesh": "a", "minimum_count": 2, "maximum_count": 4, "minimum_scale": 2, "maximum_scale": 3, "mass": 0.5},
                 {"mesh": "b", "local_spawn_offset_cm": [0, 70, 0]}"#;
    let pieces = scattered(entries, r#", "spawn_radius_cm": 0"#, smash());
    let (second, first): (Vec<_>, Vec<_>) =
        pieces.into_iter().partition(|piece| matches!(piece.source, PieceSource::Scatter { entry: 1, .. }));
    assert!((2..=4).contains(&first.len()) && second.len() == 1);
    for piece in first {
        assert!((2.0..=3.0).contains(&piece.scale.x) && from_hit(&piece).norm() < 1.0e-4);
        assert_near(piece.mass, 0.5 * piece.scale.product(), 1.0e-4);
    }
    assert_near((from_hit(&second[0]) - up(0.7)).norm(), 0.0, 1.0e-4);
}

#[test]
fn the_cap_beats_a_minimum_and_the_radius_bounds_the_start() {
    assert_eq!(scattered(&format!("{TEN}, {TEN}"), "", smash()).len(), 12);
    assert_eq!(scattered(TEN, r#", "maximum_debris_pieces": 3"#, smash()).len(), 3);
    for (fields, radius) in [("", 0.25), (r#", "spawn_radius_cm": 200"#, 2.0)] {
        let farthest =
            scattered(TEN, fields, smash()).iter().map(|piece| from_hit(piece).norm()).fold(0.0, f32::max);
        assert!(farthest > 0.7 * radius && farthest <= radius);
    }
}

#[test]
fn scatter_weights_are_normalised_and_the_speed_is_capped() {
    let launches = |[along, random, lift]: [f32; 3], fields: &str, hit| {
        let weights = format!(
            r#", "directional_impulse_weight": {along}, "random_impulse_weight": {random}, "upward_impulse_weight": {lift}{fields}"#
        );
        scattered(TEN, &weights, hit).into_iter().map(|piece| piece.velocity)
    };
    for (weights, fields, hit, expected) in [
        ([7.0, 0.0, 0.0], "", smash(), v(-5.0, 0.0, 0.0)),
        ([1.0, 0.0, 3.0], "", smash().impulse(8.0), v(-2.0, 6.0, 0.0)),
        ([0.0, 0.0, 1.0], r#", "default_impulse_strength_kg_cm_s": 100"#, smash(), up(1.0)),
        ([0.0, 0.0, 1.0], "", smash().impulse(1.0e6), up(15.0)),
    ] {
        launches(weights, fields, hit)
            .for_each(|velocity| assert_near((velocity - expected).norm(), 0.0, 1.0e-3));
    }
    let random = Vec::from_iter(launches([0.0, 1.0, 0.0], "", smash()));
    assert!(
        random.iter().all(|velocity| (velocity.norm() - 5.0).abs() < 1.0e-3)
            && random.iter().sum::<Vec3>().norm() < 30.0
    );
}

#[test]
fn scattered_pieces_never_start_under_the_floor() {
    let mut room = Room::on(mesh_floor(), |_| {});
    room.put(
        A,
        &cube(0.2),
        generic(&format!(
            r#""destruction_mode": "swap_and_scatter", "debris": [{TEN}], "spawn_radius_cm": 100"#
        )),
        up(0.1),
    );
    assert_eq!(room.strike(smash().point(up(0.0))).run(420).count(PieceState::Settled), 10);
    assert!(room.pieces().all(|piece| piece.pose.translation.y > 0.04));
}

#[test]
fn a_prop_without_pieces_falls_back_to_scatter_and_mode_none_shows_nothing() {
    let entries = format!(r#""debris": [{TEN}]"#);
    assert_eq!(broken(&block(Vec3::repeat(1.0), 0), &entries, smash()).len(), 10);
    assert_eq!(broken(&cube(1.0), &entries, smash()).len(), 8);
    assert_eq!(broken(&cube(1.0), &format!(r#"{entries}, "destruction_mode": "none""#), smash()), []);
}

#[test]
fn a_piece_breaks_again_on_a_hard_enough_landing_where_the_profile_allows() {
    let mut bake = sdf_author::Bake::new(sdf_author::Preset::named("generic", &sdf_author::Disk).unwrap());
    (bake.choices.pieces, bake.choices.second_level_pieces) = (4, 4);
    let asset =
        bake.run(&sdf_author::Source::cuboid(Vec3::repeat(0.5)).unwrap(), &sdf_author::Disk).unwrap().asset;
    for (on, least, splits) in [(true, 300, true), (false, 300, false), (true, 2000, false)] {
        let mut room = Room::new();
        let fields = format!(
            r#""break_again": {on}, "break_again_minimum_speed_cm_s": {least}, "geometry_collection_linear_damping": 0"#
        );
        room.put(A, &asset, generic(&fields), up(5.0));
        assert_eq!(room.strike(smash()).run(120).pieces().count() > 4, splits);
        assert_near(room.pieces().map(|piece| piece.mass).sum(), 125.0, 0.01);
    }
}

#[test]
fn a_hit_can_break_a_prop_into_pieces_cut_round_it() {
    let mut bake = sdf_author::Bake::new(sdf_author::Preset::named("generic", &sdf_author::Disk).unwrap());
    bake.choices.runtime_cutting = true;
    let asset =
        bake.run(&sdf_author::Source::cuboid(Vec3::repeat(1.0)).unwrap(), &sdf_author::Disk).unwrap().asset;
    let mut room = Room::new();
    room.put(A, &asset, generic(""), up(0.5));
    let cut = room.add_asset(asset.cut_around(Vec3::repeat(0.5), 12, 1).unwrap(), generic("")).unwrap();
    room.strike(smash().breaks_into(cut));
    assert!(
        room.pieces().all(|piece| matches!(piece.source, PieceSource::Baked { asset, .. } if asset == cut))
    );
    assert_near(room.pieces().map(|piece| piece.mass).sum(), 1000.0, 0.1);
}
