//! Panes and windows: what a hit knocks out, and what stays.

use crate::kit::*;

const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -1.0);

/// 1.2 by 1.6 m and 19.2 kg, with its middle 2 m up.
fn pane(profile: Profile) -> Room {
    let mut room = Room::new();
    room.put(A, &Asset::pane(&SQUARE, &[], 0.004).unwrap(), profile, up(2.0));
    room
}

fn at(power: Power, x: f32, y: f32) -> Hit {
    Hit::new(power).point(v(x, 2.0 + y, 0.0)).direction(AHEAD)
}

fn blocks(room: &Room, x: f32, y: f32) -> bool {
    room.cast_ray(v(x, 2.0 + y, 1.0), AHEAD, 2.0).unwrap().is_some()
}

fn kg(room: &Room, state: PieceState) -> f32 {
    room.pieces().filter(|piece| piece.state == state).map(|piece| piece.mass).sum()
}

#[test]
fn a_bullet_leaves_a_hole_and_cracks_and_later_ones_add_to_them() {
    let mut room = pane(glass(""));
    assert_eq!(room.hit(A, at(Power::Light, 0.1, 0.2)).unwrap(), HitOutcome::Destroyed);
    assert!(!blocks(&room, 0.1, 0.2) && blocks(&room, 0.15, 0.2) && blocks(&room, -0.5, -0.7));
    assert!(kg(&room, PieceState::Moving) < 0.03);
    let lines = |room: &mut Room| {
        room.cosmetics()
            .into_iter()
            .find_map(
                |event| if let CosmeticKind::Cracks { lines, .. } = event { Some(lines.len()) } else { None },
            )
            .unwrap()
    };
    let (first, standing) = (lines(&mut room), room.count(PieceState::Attached));
    assert_eq!(room.hit(A, at(Power::Light, -0.25, -0.3)).unwrap(), HitOutcome::Chipped);
    assert!(!blocks(&room, -0.25, -0.3) && kg(&room, PieceState::Attached) > 18.5);
    assert!(first > 20 && lines(&mut room) > first && room.count(PieceState::Attached) > standing);
    assert_eq!(
        room.hit(A, at(Power::VeryLight, 0.1, 0.2).radius(0.004)).unwrap(),
        HitOutcome::Rejected(Rejection::NoGlass)
    );
}

#[test]
fn two_bullets_seldom_take_more_than_their_holes() {
    let left = Vec::from_iter((0..50).map(|seed| {
        let mut room = Room::with(|settings| settings.seed = seed);
        room.put(A, &Asset::pane(&SQUARE, &[], 0.004).unwrap(), glass(""), up(2.0));
        kg(
            room.strike(at(Power::Light, 0.1, 0.2)).strike(at(Power::Light, 0.1 - 0.01 * seed as f32, -0.1)),
            PieceState::Attached,
        )
    }));
    assert!(
        left.iter().all(|&kg| kg > 15.0) && left.iter().filter(|&&kg| kg > 18.5).count() >= 45,
        "{left:?}"
    );
}

#[test]
fn a_heavy_hit_anywhere_makes_twenty_shards_that_are_finer_near_it() {
    for (x, y) in [(0.0, 0.0), (0.6, 0.1), (-0.6, -0.8), (9.0, 9.0)] {
        let mut room = pane(glass(""));
        let mut pieces = Vec::from_iter(room.strike(at(Power::Heavy, x, y)).pieces());
        assert!(pieces.len() >= 20 && room.count(PieceState::Attached) > 0, "{x} {y}: {}", pieces.len());
        assert_near(pieces.iter().map(|piece| piece.mass).sum(), 19.2, 2.0e-4);
        pieces.sort_by_key(|piece| {
            ((piece.pose.translation.vector - v(x, 2.0 + y, 0.0)).norm() * 1.0e4) as u32
        });
        let [near, far] = [&pieces[..5], &pieces[pieces.len() - 5..]]
            .map(|some| some.iter().map(|piece| piece.mass).sum::<f32>());
        assert!(10.0 * near < far);
    }
}

#[test]
fn the_hole_grows_with_power_impulse_and_the_profiles_scale() {
    let lost = |settings, hit| kg(pane(glass(settings)).strike(hit), PieceState::Moving);
    let by_power = [Power::VeryLight, Power::Light, Power::Medium, Power::Heavy, Power::Massive]
        .map(|power| lost("", at(power, 0.0, 0.0)));
    assert!(by_power.is_sorted_by(|a, b| a < b), "{by_power:?}");
    assert!(lost("", at(Power::Light, 0.0, 0.0).impulse(75.0)) > 3.0 * by_power[1]);
    assert!(lost(r#""hole_scale": 2"#, at(Power::Light, 0.0, 0.0)) > 3.0 * by_power[1]);
}

#[test]
fn the_settings_shape_the_web_and_cap_the_shards() {
    let shards = |settings| pane(glass(settings)).strike(at(Power::Heavy, 0.0, 0.0)).pieces().count();
    assert_eq!(shards(r#""radial_cracks": 6, "ring_cracks": 2, "irregularity": 0"#), 18);
    assert_eq!(shards(r#""radial_cracks": 8, "ring_cracks": 3, "irregularity": 0"#), 32);
    assert!(shards(r#""radial_cracks": 8, "ring_cracks": 3, "irregularity": 1"#) > 32);
    assert_eq!([shards(r#""maximum_shards": 25"#), shards(r#""kind": "tempered""#)], [25, 200]);
    assert!((30..70).contains(&shards(r#""kind": "tempered", "dice_size_cm": 20"#)));
}

#[test]
fn tempered_glass_all_falls_at_once_and_laminated_glass_holds() {
    let mut tempered = pane(glass(r#""kind": "tempered""#));
    assert_eq!(tempered.strike(at(Power::VeryLight, 0.5, 0.0)).count(PieceState::Attached), 0);
    assert!(tempered.pieces().all(|piece| piece.mass < 0.3));
    let mut laminated = pane(glass(r#""kind": "laminated""#));
    assert_eq!(laminated.strike(at(Power::Heavy, 0.0, 0.0)).count(PieceState::Moving), 0);
    assert!(laminated.count(PieceState::Attached) >= 20 && blocks(&laminated, 0.001, 0.002));
    assert!(!blocks(laminated.strike(at(Power::Heavy, 0.0, 0.0)), 0.001, 0.002));
}

#[test]
fn a_ring_of_shots_drops_the_middle_and_leaves_the_rim() {
    for (seed, shots) in (0..20).flat_map(|seed| [(seed, 12), (seed, 40)]) {
        let mut room = Room::with(|settings| settings.seed = seed);
        room.put(A, &Asset::pane(&SQUARE, &[], 0.004).unwrap(), glass(""), up(2.0));
        for shot in 0..shots {
            let place = Rotation::new(AHEAD * std::f32::consts::TAU * shot as f32 / shots as f32) * up(0.3);
            room.attack(Probe::ray(place + v(0.0, 2.0, 1.0), AHEAD, 2.0), Hit::new(Power::Light)).unwrap();
        }
        assert!(
            !blocks(&room, 0.0, 0.0) && kg(&room, PieceState::Attached) > 9.0,
            "seed {seed}, {shots} shots: {} kg",
            kg(&room, PieceState::Attached)
        );
    }
}

#[test]
fn what_stands_can_be_knocked_out_and_a_reset_restores_the_pane() {
    let mut room = pane(glass(""));
    room.strike(at(Power::Heavy, 0.0, 0.0));
    for _ in 0..400 {
        let Some(shard) = room.pieces().find(|piece| piece.state == PieceState::Attached) else { break };
        assert!(room.standing_shard(shard.id).is_some());
        assert_eq!(
            room.hit(A, Hit::new(Power::Heavy).point(shard.pose.translation.vector)).unwrap(),
            HitOutcome::Chipped
        );
    }
    assert_eq!(room.hit(A, smash()).unwrap(), HitOutcome::Rejected(Rejection::Destroyed));
    room.reset(A).unwrap();
    assert!(blocks(&room, 0.0, 0.0) && room.pieces().count() == 0 && !room.info(A).destroyed);
}

#[test]
fn a_pane_that_simulates_has_no_frame_to_hold_it() {
    assert_eq!(
        pane(Family::Glass.profile()).strike(at(Power::Light, 0.0, 0.0)).count(PieceState::Attached),
        0
    );
}

#[test]
fn shards_fly_along_the_hit_are_heard_landing_and_obey_the_cleanup() {
    let fastest = |settings, hit| {
        pane(glass(settings)).strike(hit).pieces().map(|piece| -piece.velocity.z).fold(0.0, f32::max)
    };
    let hit = || at(Power::Heavy, 0.0, 0.0);
    assert!((2.0..2.5).contains(&fastest("", hit())) && fastest("", hit().impulse(30.0)) > 4.0);
    assert!(fastest(r#""shard_speed_cm_s": 50"#, hit()) <= 0.5);
    assert!(
        pane(glass(r#""shard_spread": 0"#))
            .strike(hit())
            .pieces()
            .all(|piece| piece.velocity.xy().norm() == 0.0)
    );
    for keep in [true, false] {
        let mut room = pane(glass(&format!(r#""keep_shards": {keep}"#)));
        let events = room.strike(hit()).run(480).cosmetics();
        assert!(events.iter().any(
            |event| matches!(event, CosmeticKind::Audio(audio) if audio.request.event == Cue::DebrisImpact)
        ));
        assert_eq!((room.count(PieceState::Moving), room.count(PieceState::Settled) > 20), (0, keep));
    }
    let after = |settings| pane(glass(settings)).strike(hit()).run(90).debris_hash();
    for settings in [
        r#""shard_linear_damping": 3"#,
        r#""shard_angular_damping": 9"#,
        r#""shard_friction": 0"#,
        r#""shard_restitution": 0.6"#,
    ] {
        assert_ne!(after(settings), after(""), "{settings}");
    }
}

#[test]
fn two_thousand_shards_all_rest_on_top_of_a_triangle_floor() {
    // Those that had to wait for a turn to collide are evicted if it finds them buried.
    for (colliding, buried) in [(u32::MAX, 0), (Budgets::default().colliding_pieces, 5)] {
        let mut room = Room::on(mesh_floor(), |settings| {
            (settings.budgets.live_pieces, settings.kill_height) = (u32::MAX, -1.0);
            settings.budgets.colliding_pieces = colliding;
        });
        for id in 0..20 {
            let profile = glass(&format!(
                r#""kind": "{}", "maximum_shards": 110"#,
                ["plate", "tempered"][id as usize % 2]
            ));
            room.put(
                PropId(id),
                &Asset::pane(&SQUARE, &[], 0.004).unwrap(),
                profile,
                v((id % 5) as f32 * 3.1 - 6.0, 1.0 + 0.3 * id as f32, (id / 5) as f32 * 4.1 - 6.0),
            );
            room.hit(PropId(id), smash()).unwrap();
        }
        // So many are launched over a fifth of a second.
        let loose = room.run(13).statistics().debris.spawned as usize;
        assert!(loose >= 2000, "{loose}");
        let evicted = room.run(587).statistics().debris.evicted_live as usize;
        assert!(
            room.count(PieceState::Settled) + evicted == loose && evicted <= buried,
            "{:?}",
            room.statistics().debris
        );
        assert!(room.pieces().all(|piece| piece.pose.translation.y > 0.0));
    }
}

/// The middles of the fixture window's panes.
const PANES: [[f32; 2]; 4] = [[-0.31, 0.39], [0.31, 0.39], [-0.31, 1.11], [0.31, 1.11]];

fn window(fields: &str) -> Room {
    let (mut room, (asset, profile)) = (Room::new(), fixture("window", "glass_window"));
    room.put(A, &asset, profile.with_json(format!("{{{fields}}}")).unwrap(), up(2.0));
    room
}

fn glazed(room: &Room) -> [bool; 4] {
    PANES.map(|[x, y]| blocks(room, x, y))
}

#[test]
fn each_pane_of_a_window_breaks_alone_and_the_frame_stays() {
    let mut room = window(r#""use_health": true, "max_health": 10"#);
    assert_eq!(
        room.hit(A, at(Power::Light, 0.0, 0.75).damage(99.0)).unwrap(),
        HitOutcome::Rejected(Rejection::NoGlass)
    );
    let hit = |pane: usize| at(Power::Heavy, PANES[pane][0], PANES[pane][1]).damage(6.0);
    assert_eq!(glazed(room.strike(hit(0)).strike(hit(3))), [true; 4]);
    assert_eq!(glazed(room.strike(hit(3)).strike(hit(1))), [true, true, true, false]);
    assert_eq!(glazed(room.strike(hit(0))), [false, true, true, false]);
    assert!(blocks(&room, 0.0, 0.75) && blocks(&room, 0.62, 0.3));
    room.reset(A).unwrap();
    assert_eq!(glazed(room.strike(hit(1))), [true; 4]);
}

#[test]
fn a_blast_takes_each_pane_in_its_reach_and_a_window_never_simulates() {
    let mut room = window("");
    assert_eq!(
        room.attack(Probe::blast(Blast::new(v(0.0, 2.39, 0.1), 0.3)), smash().attack(1)).unwrap().len(),
        2
    );
    assert_eq!(glazed(&room)[2..], [true, true]);
    room.reset(A).unwrap();
    room.set_physics(A, PhysicsOverride::ForceSimulated).unwrap();
    assert_eq!(room.info(A).physics_status, PhysicsStatus::RefusedMultipleDestructibles);
}

#[test]
fn a_ball_goes_through_a_pane_that_lets_bodies_break_it() {
    let mut room = pane(glass("").with_json(r#"{"break_by_body_collision": true}"#).unwrap());
    let mut ball = BodyDef::new(BodyKind::Dynamic { mass: 0.15 }, ShapeDef::Ball(0.04)).at(v(0.0, 2.0, 1.0));
    ball.velocity = AHEAD * 20.0;
    room.add_body(BodyId(1), ball).unwrap();
    assert!(
        room.run(10).body_pose(BodyId(1)).unwrap().translation.z < -1.5
            && room.count(PieceState::Attached) > 0
    );
}

#[test]
fn what_is_no_pane_gets_a_clear_error() {
    for (rim, holes, words) in [
        (&[][..], vec![], "no area"),
        (&[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]], vec![], "no area"),
        (&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 2.0]], vec![], "crosses itself"),
        (&[[0.0, 0.0], [1.0, f32::NAN], [1.0, 0.0]], vec![], "outline"),
        (&SQUARE, vec![vec![[5.0, 5.0], [5.1, 5.0], [5.0, 5.1]]], "hole"),
    ] {
        let error = Asset::pane(rim, &holes, 0.004).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    for (preset, words) in [("glass", "not flat"), ("glass_window", "no part looks like glass")] {
        let bake = sdf_author::Bake::new(sdf_author::Preset::named(preset, &sdf_author::Disk).unwrap());
        let error = bake
            .run(&sdf_author::Source::from_mesh(POT.0.intact.clone(), Vec::new()).unwrap(), &sdf_author::Disk)
            .unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_sword_cuts_all_along_its_way_in_one_sweep_or_in_several() {
    let blade = ShapeDef::Box(v(0.02, 0.02, 1.0));
    let place = |share: f32| v(share - 0.5, 2.4 - 0.8 * share, 0.0);
    let left_in_the_way = |blow_strength: f32, sweeps: u32| {
        let mut room = pane(glass("").with_json(format!(r#"{{"blow_strength": {blow_strength}}}"#)).unwrap());
        for sweep in 0..sweeps {
            let [from, to] = [sweep, sweep + 1].map(|end| place(end as f32 / sweeps as f32));
            room.attack(Probe::sweep(blade.clone(), from, to), Hit::new(Power::Medium).attack(1)).unwrap();
        }
        assert!(kg(&room, PieceState::Attached) > 6.0, "the corners stay in the frame");
        let places = (0..=20).map(|step| place(step as f32 / 20.0));
        places.filter(|at| blocks(&room, at.x, at.y - 2.0)).count()
    };
    assert_eq!([left_in_the_way(1.0, 1), left_in_the_way(1.0, 5)], [0, 0]);
    assert!(left_in_the_way(0.0, 1) > 15);
}
