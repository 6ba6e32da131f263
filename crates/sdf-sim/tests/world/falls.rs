//! Fall tracking and the rules of a landing.

use crate::kit::*;

/// Ceramic that lives to be asked about its falls.
const TOUGH: &str = r#""use_health": true, "max_health": 1000"#;

fn tough() -> Profile {
    tuned(Family::Ceramic, TOUGH)
}

fn hits(room: &mut Room) -> Vec<Hit> {
    let hit = |event| match event {
        EventKind::HitAccepted { hit, .. } | EventKind::HitRejected { hit, .. } => Some(hit),
        _ => None,
    };
    room.events().into_iter().filter_map(hit).collect()
}

/// A 20 cm cube that has fallen `metres` to the floor.
fn dropped(profile: Profile, metres: f32) -> Room {
    let mut room = Room::new();
    room.put(A, &cube(0.2), profile, up(0.1 + metres));
    room.run(180);
    room
}

#[test]
fn ceramic_drops_of_50_100_and_160_cm_do_0_20_and_50_damage() {
    for (floor, rate) in [(box_floor(), 60), (mesh_floor(), 60), (box_floor(), 30), (box_floor(), 144)] {
        for (cm, damage) in [(50.0, 0.0), (100.0, 20.0), (160.0, 50.0)] {
            let mut room = Room::on(floor.clone(), |settings| settings.tick_rate = rate);
            room.put(A, &POT.0, POT.1.clone(), v(0.3, cm / 100.0, 0.7));
            let (sent, info) = (hits(room.run(2 * rate)), room.info(A));
            assert_near(info.last_fall_damage, damage, 0.5);
            assert_near(info.last_fall_height_cm, if damage > 0.0 { cm } else { 0.0 }, 1.0);
            assert_eq!((sent.len(), info.destroyed), (usize::from(damage > 0.0), damage > 0.0));
        }
    }
}

#[test]
fn every_upright_drop_is_measured_within_a_centimetre() {
    let mut room = Room::new();
    let def = room.def(&POT.0, tough(), up(0.0));
    let height = |id: u64| 0.7 + id as f32 * 0.0173;
    for id in 0..200 {
        room.spawn(PropId(id), def.clone().at(v((id % 15) as f32 - 7.0, height(id), (id / 15) as f32 - 7.0)))
            .unwrap();
    }
    room.run(90)
        .props()
        .for_each(|prop| assert_near(prop.last_fall_height_cm, 100.0 * height(prop.id.0), 1.0));
}

#[test]
fn a_landing_sends_one_hit_with_its_power_speed_and_tag() {
    let mut room =
        dropped(tuned(Family::Ceramic, &format!(r#"{TOUGH}, "fall_destruction_power": "medium""#)), 2.0);
    let [hit] = &hits(&mut room)[..] else { panic!("one landing, one hit") };
    assert_eq!((hit.power, &hit.tags[..]), (Power::Medium, &[FALL_TAG.to_owned()][..]));
    assert!(hit.speed.unwrap() >= (2.0 * 9.81 * room.info(A).last_fall_height_cm / 100.0).sqrt());
    assert_near(room.info(A).health, 930.0, 0.5);
}

#[test]
fn the_later_contacts_of_a_tumbling_landing_send_nothing() {
    for turn in 1..20 {
        let mut room = Room::new();
        room.put(A, &POT.0, tough(), Pose::new(up(2.0), v(0.31, 0.1, 0.17) * turn as f32));
        assert_eq!(hits(room.run(300)).len(), 1, "turn {turn}");
    }
}

#[test]
fn the_drop_is_measured_from_the_apex() {
    let mut room = dropped(tough(), 0.0);
    room.push(A, up(8.0 * 6.0));
    let apex = (0..120).map(|_| room.run(1).position(A).y).fold(0.0, f32::max);
    assert!(apex > 1.8);
    assert_near(room.info(A).last_fall_height_cm, (apex - 0.1) * 100.0, 1.0);
}

#[test]
fn a_descent_slower_than_15_cm_a_second_is_no_fall() {
    for (speed, damaging) in [(0.13, false), (0.17, true)] {
        // A pawn is no ground, so a prop that it lowers is falling all the way.
        let mut room = Room::new();
        room.add_body(BodyId(1), BodyDef::new(BodyKind::Pawn, ShapeDef::Box(Vec3::repeat(1.0))).at(up(0.5)))
            .unwrap();
        room.put(A, &cube(0.2), tough(), up(1.1));
        for tick in 0..600 {
            let eased: f32 = (0..tick).map(|earlier| (earlier as f32 / 60.0).min(1.0)).sum();
            room.run(1).move_body(BodyId(1), up(0.5 - speed * eased / 60.0)).unwrap();
        }
        assert_eq!(hits(&mut room).len(), usize::from(damaging));
        assert_near(room.position(A).y, 0.1, 0.002);
    }
}

#[test]
fn stone_lands_unhurt_and_with_fall_damage_on_is_rejected_for_power() {
    assert!(matches!(dropped(Family::Stone.profile(), 3.0).events()[..], [EventKind::Bumped(_)]));
    let mut room = dropped(tuned(Family::Stone, r#""enable_fall_damage": true"#), 3.0);
    assert!(matches!(
        room.events()[..],
        [EventKind::Landed { .. }, EventKind::HitRejected { reason: Rejection::Power, .. }]
    ));
    let raised = tuned(Family::Stone, r#""enable_fall_damage": true, "fall_destruction_power": "light""#);
    assert!(dropped(raised, 3.0).info(A).destroyed);
}

#[test]
fn every_other_rule_can_save_a_falling_pot() {
    assert!(dropped(Family::Ceramic.profile(), 1.0).info(A).destroyed);
    for fields in [
        r#""use_health": true, "max_health": 21"#,
        r#""destroy_on_single_valid_hit": false"#,
        r#""minimum_destruction_power": "light""#,
        r#""minimum_damage_threshold": 21"#,
        r#""minimum_impact_speed_cm_s": 460"#,
        r#""minimum_fall_height_cm": 101"#,
        r#""fall_damage_per_meter": 0"#,
        r#""enable_fall_damage": false"#,
    ] {
        assert!(!dropped(tuned(Family::Ceramic, fields), 1.0).info(A).destroyed, "{fields}");
    }
}

#[test]
fn a_wall_scrape_sends_nothing_and_leaves_the_fall_armed() {
    let mut room = Room::new();
    room.add_level(LevelId(1), slab(v(1.0, 10.0, 4.0), v(1.0, 5.0, 0.0))).unwrap();
    room.put(A, &cube(0.2), tough(), up(4.1));
    room.run(30).push(A, v(8.0 * 3.0, 0.0, 0.0));
    assert_eq!(room.run(15).events(), []);
    assert!(room.info(A).velocity.x < 0.5, "it has met the wall");
    // The scrape turns it, so the height of its centre as it lands depends on which corner is lowest.
    let mut centre_height = 0.0;
    for _ in 0..120 {
        if room.info(A).last_fall_height_cm == 0.0 {
            centre_height = 0.1 * (room.info(A).pose.rotation.inverse() * up(1.0)).abs().sum();
        }
        room.step();
    }
    assert_eq!(hits(&mut room).len(), 1);
    assert_near(room.info(A).last_fall_height_cm, 100.0 * (4.1 - centre_height), 1.0);
}

#[test]
fn a_ceiling_sends_nothing() {
    let mut room = Room::new();
    room.put(A, &cube(0.2), tough(), up(9.0));
    room.run(45).add_level(LevelId(1), slab(v(4.0, 0.2, 4.0), up(7.0))).unwrap();
    room.push(A, up(8.0 * 20.0));
    assert_eq!(room.run(12).events(), []);
    assert!(room.position(A).y < 6.81 && room.info(A).velocity.y < 0.0, "it has met the ceiling");
}

#[test]
fn a_slope_is_ground_up_to_60_degrees() {
    for (degrees, lands) in [(55.0_f32, true), (65.0, false)] {
        let (mut room, tilt) = (Room::new(), v(0.0, 0.0, degrees.to_radians()));
        room.add_level(LevelId(1), slab(v(20.0, 0.2, 4.0), up(0.0)).at(Pose::new(up(20.0), tilt))).unwrap();
        room.put(A, &cube(0.2), tough(), Pose::new(up(22.0), tilt));
        assert_eq!(!hits(room.run(50)).is_empty(), lands);
    }
}

#[test]
fn pawns_and_the_props_own_fittings_are_no_ground() {
    for (kind, owner, lands) in [
        (BodyKind::Pawn, None, false),
        (BodyKind::Kinematic, Some(A), false),
        (BodyKind::Kinematic, None, true),
    ] {
        let mut room = Room::new();
        let mut def = BodyDef::new(kind, ShapeDef::Box(Vec3::repeat(1.0))).at(up(0.5));
        def.owner = owner;
        room.add_body(BodyId(1), def).unwrap();
        room.put(A, &cube(0.2), tough(), up(3.0));
        assert_eq!(!room.run(120).events().is_empty(), lands, "{kind:?}");
        assert_near(room.position(A).y, 1.1, 0.005);
    }
}

#[test]
fn a_teleport_and_a_reset_restart_the_fall() {
    let mut room = Room::new();
    room.put(A, &cube(0.2), Family::Ceramic.profile(), up(3.0));
    room.run(30).move_prop(A, up(0.5)).unwrap();
    assert_eq!(hits(room.run(90)), []);
    for _ in 0..2 {
        room.reset(A).unwrap();
        assert!(room.run(90).info(A).destroyed);
        assert_near(room.info(A).last_fall_height_cm, 290.0, 1.0);
    }
}

#[test]
fn the_drop_is_that_of_the_centre_of_mass_wherever_the_pivot_is() {
    let offset = v(5.0, 2.0, 0.0);
    let mut mesh = POT.0.intact.clone();
    mesh.positions.iter_mut().for_each(|at| *at = (Vec3::from(*at) + offset).into());
    let bake = sdf_author::Bake::new(sdf_author::Preset::named("ceramic", &sdf_author::Disk).unwrap());
    let baked =
        bake.run(&sdf_author::Source::from_mesh(mesh, Vec::new()).unwrap(), &sdf_author::Disk).unwrap();
    let mut room = Room::new();
    room.put(A, &baked.asset, baked.profile, up(1.5) - offset);
    assert_near(room.run(90).info(A).last_fall_height_cm, 150.0, 1.0);
}

#[test]
fn the_host_reports_the_landings_of_props_that_it_moves() {
    for (mode, breaks) in [("keep_existing", true), ("static", false)] {
        let mut room = Room::new();
        let def =
            room.def(&cube(0.2), tuned(Family::Ceramic, &format!(r#""physics_mode": "{mode}""#)), up(0.1));
        room.spawn(A, def.body(PropBody::Host)).unwrap();
        room.send(Command::ReportLanding { prop: A, drop: 1.0, point: None });
        assert_eq!(
            (room.info(A).destroyed, room.info(A).last_fall_damage),
            (breaks, if breaks { 20.0 } else { 0.0 })
        );
    }
}
