//! Structures: what hits wear, what comes away, and what that falls on.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use sdf_core::{Purpose, Random};

use crate::kit::*;

const UNBREAKABLE: &str = r#""compression_limit": 1e12, "tension_limit": 1e12, "shear_limit": 1e12"#;

/// 4 m wide, 3 m high and 3,600 kg.
static WALL: LazyLock<Asset> = LazyLock::new(|| block(v(4.0, 3.0, 0.3), 200));
/// 5 m high.
static PILLAR: LazyLock<Asset> = LazyLock::new(|| block(v(0.8, 5.0, 0.8), 80));

fn standing(asset: &Asset, profile: Profile) -> Room {
    let mut room = Room::new();
    room.put(A, asset, profile, up(asset.intact.bounds().unwrap().max.y));
    room
}

fn cut(height: f32) -> Hit {
    smash().damage(1.0e5).point(up(height)).radius(0.8)
}

fn chunks(room: &mut Room) -> Vec<Chunk> {
    room.events()
        .into_iter()
        .flat_map(
            |event| if let EventKind::StructureChanged { chunks, .. } = event { chunks } else { Vec::new() },
        )
        .collect()
}

#[test]
fn a_structure_that_the_host_moves_or_that_has_no_bonds_is_refused() {
    let mut room = Room::new();
    let def = room.def(&PILLAR, masonry(""), up(9.0));
    assert!(room.spawn(A, def.at(up(2.5)).body(PropBody::Host)).unwrap_err().message().contains("fixed"));
    assert!(
        room.add_asset(block(Vec3::repeat(1.0), 1), masonry("")).unwrap_err().message().contains("no bonds")
    );
}

#[test]
fn hits_pass_only_the_gates_and_add_up_until_a_piece_leaves() {
    let profile = masonry(r#""bond_health": 100"#)
        .with_json(r#"{"allow_power_override": true, "minimum_damage_threshold": 5}"#)
        .unwrap();
    let mut room = standing(&WALL, profile);
    let mut hit =
        |power, damage| room.hit(A, Hit::new(power).damage(damage).point(v(0.0, 2.0, 0.15))).unwrap();
    assert_eq!(hit(Power::VeryLight, 999.0), HitOutcome::Rejected(Rejection::Power));
    for damage in [4.0; 30].into_iter().chain([49.0, 49.0]) {
        assert_eq!(hit(Power::Massive, damage), HitOutcome::Survived { health_lost: 0.0 });
    }
    assert_eq!(hit(Power::Light, 5.0), HitOutcome::Chipped);
    assert_eq!((room.count(PieceState::Attached), room.count(PieceState::Moving)), (199, 1));
}

#[test]
fn a_wall_stands_round_the_hole_that_a_radius_a_blast_or_a_sweep_makes() {
    let middle = v(0.0, 1.5, 0.0);
    for command in [
        Command::Hit { prop: A, hit: cut(1.5).direction(v(0.0, 0.0, -1.0)) },
        Command::Attack {
            probe: Probe::blast(Blast::new(middle + v(0.0, 0.0, 0.3), 0.9)),
            hit: blow(5000.0),
        },
        Command::Attack {
            probe: Probe::sweep(ShapeDef::Ball(0.5), middle + v(0.0, 0.0, 2.0), middle - v(0.0, 0.0, 2.0)),
            hit: blow(5000.0),
        },
    ] {
        let mut room = standing(&WALL, masonry(""));
        assert_eq!(room.apply(command).unwrap().len(), 1);
        let blocked = |room: &Room, y| {
            room.cast_ray(v(0.0, y, 2.0), v(0.0, 0.0, -1.0), 4.0)
                .unwrap()
                .and_then(|touch| touch.object.prop())
        };
        assert_eq!([0.2, 1.5, 2.8].map(|y| blocked(&room, y)), [Some(A), None, Some(A)]);
        let attached = room.run(200).count(PieceState::Attached);
        assert!((150..195).contains(&attached) && !room.info(A).destroyed, "{attached}");
        assert_eq!([0.2, 1.5, 2.8].map(|y| blocked(&room, y)), [Some(A), None, Some(A)]);
        assert!(
            room.pieces().all(|piece| piece.state == PieceState::Attached || piece.pose.translation.y < 1.0),
            "debris plugs the hole"
        );
    }
}

#[test]
fn the_top_of_a_cut_pillar_falls_as_one_chunk_wakes_its_load_and_breaks_on_landing() {
    let mut room = standing(&PILLAR, masonry(""));
    room.put(B, &cube(0.2), generic(r#""minimum_destruction_power": "massive""#), up(5.1));
    assert!(room.run(120).info(B).asleep);
    let Some(EventKind::StructureChanged { chunks: made, woken, bounds, .. }) =
        room.strike(cut(1.5)).events().pop()
    else {
        panic!("it changed")
    };
    assert!(
        made.len() == 1
            && made[0].pieces.len() > 25
            && woken == 1
            && bounds.max.y > 4.9
            && bounds.min.y > 0.3
    );
    let section = Object::Section(SectionId { prop: A, index: made[0].index });
    assert!(
        room.run(10).drain_moved().any(|moved| moved.object == section && moved.current.translation.y < 2.4)
    );
    let events = room.run(600).events();
    assert!(
        events.iter().any(|event| matches!(event, EventKind::BondsBroken { cause: BondCause::Landing, .. }))
    );
    assert!(events.iter().any(|event| matches!(event, EventKind::ChunkSettled { .. })));
    assert_eq!(
        (room.position(B).y < 3.5, room.count(PieceState::Moving), room.pieces().count()),
        (true, 0, 80)
    );
    room.reset(A).unwrap();
    assert_eq!((room.run(60).count(PieceState::Attached), room.pieces().count()), (80, 80));
}

#[test]
fn the_settings_decide_what_is_a_chunk_and_whether_it_breaks() {
    let made = |settings| chunks(standing(&PILLAR, masonry(settings)).strike(cut(1.5)).run(200)).len();
    assert!(made("") > 1);
    assert_eq!(
        [r#""drop_per_crack_cm": 900"#, r#""minimum_chunk_pieces": 70"#, r#""maximum_chunks": 0"#].map(made),
        [1, 0, 0]
    );
}

#[test]
fn a_chunk_hits_the_props_that_it_falls_on() {
    for (settings, crushed) in
        [("", true), (r#""chunk_damage_per_speed": 1"#, false), (r#""chunk_power": "very_light""#, false)]
    {
        let mut room = Room::new();
        let mut def = room.def(&PILLAR, masonry(settings), up(6.0));
        def.anchors = vec![Bounds { min: v(-1.0, 8.0, -1.0), max: v(1.0, 9.0, 1.0) }];
        room.spawn(A, def).unwrap();
        room.put(B, &cube(1.0), Family::WoodenCrate.profile(), up(0.5));
        assert_eq!(room.strike(cut(7.0)).run(120).info(B).destroyed, crushed, "{settings}");
    }
}

#[test]
fn a_chunk_throws_the_pieces_of_a_prop_no_faster_than_it_comes() {
    let mut room = Room::new();
    let mut def = room.def(&PILLAR, masonry(""), up(6.0));
    def.anchors = vec![Bounds { min: v(-1.0, 8.0, -1.0), max: v(1.0, 9.0, 1.0) }];
    room.spawn(A, def).unwrap();
    room.put(B, &cube(0.3), Family::Ceramic.profile(), up(0.15));
    let kg = room.info(B).mass;
    let hits = room.strike(cut(7.0)).run(120).hits();
    let (_, hit) = hits.iter().find(|(prop, _)| *prop == B).unwrap();
    assert!(hit.impulse.unwrap() / kg <= 1.01 * hit.speed.unwrap(), "{hit:?}");
}

#[test]
fn a_structure_whose_floor_goes_is_destroyed_once_but_not_if_that_is_only_unloaded() {
    for unloaded in [false, true] {
        let mut room = standing(&PILLAR, masonry("").with_json(r#"{"loot_mode": "external_only"}"#).unwrap());
        room.send(if unloaded {
            Command::Unload { props: vec![], level: vec![FLOOR] }
        } else {
            Command::RemoveLevel { level: FLOOR }
        });
        let loot = room.run(60).events().iter().filter(|event| matches!(event, EventKind::Loot(_))).count();
        assert_eq!(
            (room.info(A).destroyed, loot, room.count(PieceState::Attached)),
            if unloaded { (false, 0, 80) } else { (true, 1, 0) }
        );
    }
}

#[test]
fn a_hit_with_the_smallest_radius_still_frees_the_piece_that_it_strikes() {
    let mut room = standing(&WALL, masonry(""));
    assert_eq!(room.hit(A, blow(1.0e5).point(v(0.0, 2.0, 0.15)).radius(0.01)).unwrap(), HitOutcome::Chipped);
}

#[test]
fn the_impulse_that_snaps_a_pillar_topples_it() {
    let mut room = standing(&PILLAR, masonry(""));
    room.run(10)
        .strike(blow(0.0).point(v(0.0, 4.8, 0.4)).direction(v(0.0, 0.0, -1.0)).impulse(5000.0))
        .run(400);
    assert!(
        room.pieces().all(|piece| piece.pose.translation.y < 2.5)
            && room.pieces().any(|piece| piece.pose.translation.z < -3.0)
    );
}

#[test]
fn rubble_that_still_moves_or_rests_is_held_while_its_floor_is_unloaded() {
    let mut room = standing(&PILLAR, masonry(r#""drop_per_crack_cm": 900"#));
    room.add_body(
        BodyId(1),
        BodyDef::new(BodyKind::Dynamic { mass: 1.0 }, ShapeDef::Box(Vec3::repeat(1.0))).at(v(15.0, 0.5, 0.0)),
    )
    .unwrap();
    room.strike(cut(1.0)).run(600).put(B, &cube(0.3), generic(""), v(-15.0, 0.15, 0.0));
    room.hit(B, smash()).unwrap();
    room.run(80).send(Command::Unload { props: vec![], level: vec![FLOOR] });
    room.run(100).add_level(FLOOR, box_floor()).unwrap();
    assert_eq!(room.run(200).pieces().filter(|piece| piece.pose.translation.y > 0.0).count(), 88);
    assert_near(room.body_pose(BodyId(1)).unwrap().translation.y, 0.5, 0.01);
}

#[test]
fn what_stands_agrees_with_a_flood_fill_and_mass_is_conserved() {
    for seed in 0..40 {
        let (mut room, mut random) =
            (standing(&WALL, masonry(UNBREAKABLE)), Random::new(seed, Purpose::Probe, [0, 0]));
        let mut bonds =
            BTreeSet::from_iter(room.run(30).bond_loads(A).unwrap().unwrap().map(|load| load.pieces));
        for _ in 0..25 {
            let point = v(random.amount(-2.0, 2.0), random.amount(0.0, 2.0), 0.0);
            room.strike(blow(random.amount(60.0, 400.0)).point(point).radius(random.amount(0.1, 0.7)));
            for event in room.run(random.count(0, 3)).events() {
                if let EventKind::BondsBroken { bonds: broken, .. } = event {
                    broken.iter().for_each(|bond| assert!(bonds.remove(bond)));
                }
            }
            let mut held = BTreeSet::from_iter(bonds.iter().filter(|[a, b]| a == b).map(|[piece, _]| *piece));
            while let Some(bond) = bonds.iter().find(|[a, b]| held.contains(a) != held.contains(b)) {
                held.extend(bond);
            }
            assert_eq!(
                BTreeSet::from_iter(
                    room.pieces()
                        .filter(|piece| piece.state == PieceState::Attached)
                        .map(|piece| piece.id.index)
                ),
                held,
                "seed {seed}"
            );
            assert_eq!(BTreeSet::from_iter(room.pieces().map(|piece| piece.id.index)).len(), 200);
            assert_near(room.pieces().map(|piece| piece.mass).sum(), 3600.0, 0.05);
        }
    }
}
