//! Structures that touch are one building, and what is fixed to it goes with it.

use std::collections::BTreeSet;

use sdf_core::{Purpose, Random};

use crate::houses::*;
use crate::kit::*;

/// `B` on top of `A`, `gap` metres above it.
fn stacked(gap: f32, edit: impl FnOnce(&mut PropDef)) -> Room {
    let mut room = Room::new();
    let mut upper = room.def(&PILLAR.0, PILLAR.1.clone(), up(3.75 + gap));
    edit(&mut upper);
    room.spawn(B, upper).unwrap();
    room.place(A, &PILLAR, up(1.25)).run(1);
    room
}

#[test]
fn modules_join_where_they_overlap_touch_or_leave_two_centimetres() {
    for (gap, joins) in [(-0.4, true), (0.0, true), (0.02, true), (0.06, false)] {
        assert_eq!(stacked(gap, |_| {}).unsupported(), if joins { vec![] } else { vec![B] }, "{gap}");
    }
}

#[test]
fn modules_join_at_any_scale_and_turn() {
    let mut room = stacked(0.0, |def| {
        def.scale = v(0.7, 1.5, 2.0);
        def.rotation = Rotation::new_normalize([0.0, 0.3, 0.0, 1.0].into());
        def.position.y += 0.625;
    });
    assert!(room.unsupported().is_empty());
    room.despawn(A).unwrap();
    assert_eq!(room.run(2).standing(B), 0);
}

#[test]
fn a_standalone_prop_joins_nothing() {
    let mut room = stacked(0.0, |def| def.standalone = true);
    assert_eq!(room.unsupported(), [B]);
    room.despawn(A).unwrap();
    assert!(room.run(60).info(B).intact);
}

#[test]
fn a_structure_with_no_support_is_reported_once_and_stays_until_it_is_hit() {
    let mut room = Room::new();
    assert_eq!(room.place(A, &PILLAR, up(6.0)).run(60).unsupported(), [A]);
    assert!(room.info(A).intact);
    room.strike(smash().damage(1000.0).point(up(6.0))).run(2);
    assert_eq!(room.standing(A), 0);
}

#[test]
fn a_level_that_is_added_later_in_the_tick_holds_a_structure() {
    let mut room = Room::new();
    room.place(A, &PILLAR, up(2.25)).add_level(LevelId(1), slab(Vec3::repeat(1.0), up(0.5))).unwrap();
    assert!(room.run(1).unsupported().is_empty());
    room.remove_level(LevelId(1)).unwrap();
    assert_eq!(room.run(1).standing(A), 0);
}

#[test]
fn a_joint_carries_the_weight_of_the_module_above_it() {
    let room = stacked(0.0, |_| {});
    let joints = room.bond_loads(B).unwrap().unwrap().filter(|load| load.other == Some(A));
    let lift: f32 = joints.map(|load| load.force.y).sum();
    assert_near(lift / (9.81 * room.info(B).mass), 1.0, 0.01);
}

#[test]
fn a_joint_is_as_strong_as_its_area_and_its_weaker_material() {
    // A beam hangs by the share of its top that is under a lintel.
    let utilisation = |lintel: &Profile, overlap: f32| {
        let mut room = Room::new();
        let mut def = room.def(&module("stone", v(0.4, 0.4, 0.4)).0, lintel.clone(), up(3.2));
        def.anchors = vec![Bounds { min: v(-1.0, 3.0, -1.0), max: v(1.0, 4.0, 1.0) }];
        room.spawn(A, def).unwrap();
        // Of one mass, whatever its section.
        let hanger = module("wood", v(overlap, 0.016 / (overlap * overlap), overlap));
        room.place(B, &hanger, up(3.0 - 0.008 / (overlap * overlap))).run(1);
        let joints =
            Vec::from_iter(room.bond_loads(B).unwrap().unwrap().filter(|load| load.other == Some(A)));
        joints.iter().map(|load| load.utilisation).sum::<f32>() / joints.len() as f32
    };
    let timber = |share: f32| {
        let mut profile = BOARD.1.clone();
        let own = &mut profile.structure_settings;
        for limit in [&mut own.compression_limit, &mut own.tension_limit, &mut own.shear_limit] {
            *limit *= share;
        }
        profile
    };
    let usual = utilisation(&timber(1.0), 0.4);
    assert_near(utilisation(&timber(0.1), 0.4) / usual, 10.0, 0.1);
    assert_near(utilisation(&timber(10.0), 0.4) / usual, 1.0, 0.01);
    assert_near(utilisation(&timber(1.0), 0.2) / usual, 4.0, 1.5);
}

#[test]
fn despawning_a_module_drops_what_it_carried_and_unloading_it_does_not() {
    let mut room = stacked(0.0, |_| {});
    room.send(Command::Unload { props: vec![A], level: vec![] });
    assert!(room.run(120).info(B).intact && room.unsupported().is_empty());
    room.place(A, &PILLAR, up(1.25)).run(60);
    assert!(room.is_all_intact());
    room.despawn(A).unwrap();
    assert!(room.run(120).info(B).destroyed && room.top_at(0.0, 0.0) < 2.6);
}

#[test]
fn each_module_gives_its_own_loot_and_a_reset_of_the_group_mends_the_house() {
    let mut room = Room::new();
    let mut props = house(&mut room, 2);
    let looted =
        room.add_asset(SLAB.0.clone(), SLAB.1.with_json(r#"{"loot_mode": "external_only"}"#).unwrap());
    props.last_mut().unwrap().1.asset = looted.unwrap();
    room.send(Command::SpawnMany { props });
    for _ in 0..2 {
        assert!(room.run(60).is_all_intact() && room.chunks().is_empty());
        assert_near(room.top_at(0.0, 0.0), 2.0 * STOREY, 0.01);
        room.send(charge(up(1.0), 2.4));
        let loot = room.run(300).drain_events().filter(|event| matches!(event.kind, EventKind::Loot(_)));
        assert_eq!(Vec::from_iter(loot.map(|event| event.id.prop)), [PropId(24)]);
        assert!(room.top_at(0.0, 0.0) < 4.0);
        room.send(Command::ResetGroup { group: Some(HOUSE) });
    }
}

#[test]
fn a_house_stands_round_a_hole_and_only_the_holed_module_stops_being_intact() {
    let mut room = Room::new();
    build_house(&mut room, 2);
    room.run(10).send(charge(v(0.0, 1.2, 1.6), 0.6));
    let damaged = Vec::from_iter(room.run(300).props().filter(|prop| !prop.intact).map(|prop| prop.id));
    assert_eq!(damaged, [PropId(11)]);
    assert!(room.standing(PropId(11)) > WALL.0.pieces.len() / 2);
}

#[test]
fn a_house_that_loses_three_walls_of_its_ground_floor_comes_down() {
    let mut room = Room::new();
    build_house(&mut room, 2);
    room.run(10).send(Command::DespawnMany { props: [11, 12, 13].map(PropId).into() });
    assert_eq!(room.run(240).standing(PropId(24)), 0);
}

#[test]
fn what_is_fixed_to_a_wall_falls_with_it_and_what_the_level_holds_stays() {
    let (sign, bracket, window, post) = (B, C, PropId(4), PropId(5));
    let mut room = Room::new();
    room.place(A, &WALL, up(1.25));
    room.put(sign, &block(v(0.6, 0.4, 0.05), 4), sturdy(""), v(-0.8, 2.0, 0.19));
    room.put(bracket, &block(v(0.1, 0.1, 0.5), 4), sturdy(""), v(-0.8, 2.0, 0.465));
    room.put(window, &Asset::pane(&SQUARE, &[], 0.004).unwrap(), glass(""), v(0.7, 3.3, 0.0));
    room.put(post, &block(v(0.1, 2.0, 0.1), 4), sturdy(""), v(1.0, 1.0, 0.2));
    // A hole elsewhere in the wall loosens none of them.
    room.run(10).strike(smash().damage(1000.0).point(v(0.0, 0.6, 0.15))).run(60);
    assert!(room.position(sign).y == 2.0 && room.info(window).intact);

    room.despawn(A).unwrap();
    room.run(180);
    assert!(room.position(sign).y < 0.5 && room.position(bracket).y < 0.5);
    assert!(room.info(window).destroyed && room.standing(window) == 0);
    assert_eq!(room.position(post), v(1.0, 1.0, 0.2));

    room.reset(window).unwrap();
    assert_eq!(room.run(2).standing(window), 0, "it has no wall to hang in");

    room.place(A, &WALL, up(1.25)).reset(sign).unwrap();
    room.reset(window).unwrap();
    assert!(room.run(60).position(sign).y == 2.0 && room.info(window).intact);
}

#[test]
fn a_static_prop_on_unloaded_ground_outlasts_the_wall_beside_it() {
    let mut room = Room::new();
    room.place(A, &WALL, up(1.25));
    room.put(B, &block(v(0.1, 2.0, 0.1), 4), sturdy(""), v(1.0, 1.0, 0.2));
    room.run(2).send(Command::Unload { props: vec![], level: vec![FLOOR] });
    room.despawn(A).unwrap();
    assert_eq!(room.run(60).position(B), v(1.0, 1.0, 0.2));
}

#[test]
fn a_structure_on_unloaded_ground_outlasts_a_level_shape_beside_it() {
    let mut room = Room::new();
    room.place(A, &PILLAR, up(1.25))
        .add_level(LevelId(1), slab(Vec3::repeat(0.5), v(1.0, 0.25, 0.0)))
        .unwrap();
    room.run(2).send(Command::Unload { props: vec![], level: vec![FLOOR] });
    room.remove_level(LevelId(1)).unwrap();
    assert!(room.run(60).info(A).intact);
}

#[test]
fn a_reset_joins_a_module_again_where_its_neighbour_let_go() {
    // The joint comes away from the weaker material, which is the block's.
    let (mut room, beam) = (Room::new(), module("wood", v(4.0, 0.3, 0.3)));
    room.place(A, &module("stone", Vec3::repeat(2.0)), v(-0.5, 1.0, 0.0))
        .place(B, &beam, v(2.5, 0.6, 0.0))
        .run(2);
    let weight = BodyDef::new(BodyKind::Dynamic { mass: 600.0 }, ShapeDef::Box(Vec3::repeat(0.3)));
    room.add_body(BodyId(1), weight.at(v(4.2, 0.9, 0.0))).unwrap();
    assert!(room.run(240).info(B).destroyed && room.info(A).intact);
    room.remove_body(BodyId(1)).unwrap();
    room.reset(B).unwrap();
    assert!(room.run(120).info(B).intact);
}

#[test]
fn a_weaker_profile_brings_down_nothing_that_is_untouched_whatever_has_leant_on_it() {
    for is_nudged in [false, true] {
        let mut room = Room::new();
        build_house(&mut room, 1);
        if is_nudged {
            room.run(2)
                .hit(PropId(14), Hit::new(Power::Light).damage(0.0).point(up(2.7)).impulse(200.0))
                .unwrap();
        }
        let mut weak = SLAB.1.clone();
        weak.structure_settings.tension_limit /= 100.0;
        let asset = room.run(60).add_asset(SLAB.0.clone(), weak).unwrap();
        room.send(Command::SetProfile { prop: PropId(14), asset });
        assert!(room.run(120).is_all_intact(), "{is_nudged}");
    }
}

/// The places of a house of boxes: on a grid of 1 m, each rests on the floor or is beside or on an earlier one.
fn random_cells(random: &mut Random) -> Vec<[i32; 3]> {
    let mut cells = vec![[0, 0, 0]];
    while cells.len() < 24 {
        let mut cell = cells[random.count(0, cells.len() as u32 - 1) as usize];
        // Upwards twice as often as any other way.
        let (axis, step) = [(0, 1), (0, -1), (1, 1), (1, 1), (2, 1), (2, -1)][random.count(0, 5) as usize];
        cell[axis] += step;
        if !cells.contains(&cell) {
            cells.push(cell);
        }
    }
    cells
}

/// The cells that a chain of shared faces leads to from the floor.
fn flooded(cells: &BTreeSet<[i32; 3]>) -> BTreeSet<[i32; 3]> {
    let mut held = BTreeSet::from_iter(cells.iter().copied().filter(|cell| cell[1] == 0));
    let is_beside =
        |a: &[i32; 3], b: &[i32; 3]| (0..3).map(|axis| a[axis].abs_diff(b[axis])).sum::<u32>() == 1;
    while let Some(&next) =
        cells.difference(&held).find(|cell| held.iter().any(|other| is_beside(cell, other)))
    {
        held.insert(next);
    }
    held
}

/// The standing pieces that the bonds, joints and anchors that hold do not lead to from the level.
fn floating(room: &Room) -> Vec<(PropId, u32)> {
    let (mut held, mut ties) = (BTreeSet::new(), Vec::new());
    for prop in room.props() {
        for load in room.bond_loads(prop.id).unwrap().unwrap() {
            let ends = [(prop.id, load.pieces[0]), (load.other.unwrap_or(prop.id), load.pieces[1])];
            if ends[0] == ends[1] {
                assert!(load.centre.y < 0.5, "an anchor is at the floor");
                held.insert(ends[0]);
            }
            ties.push(ends);
        }
    }
    while let Some(ends) = ties.iter().find(|[a, b]| held.contains(a) != held.contains(b)) {
        held.extend(ends);
    }
    let standing = room.pieces().filter(|piece| piece.state == PieceState::Attached);
    standing.map(|piece| (piece.id.prop, piece.id.index)).filter(|piece| !held.contains(piece)).collect()
}

#[test]
fn random_houses_stand_and_all_that_outlasts_a_removal_has_a_path_to_the_level() {
    let kinds = [module("stone", Vec3::repeat(1.0)), module("wood", Vec3::repeat(1.0))];
    let (mut dropped, mut kept_aloft) = (0, 0);
    for seed in 0..24 {
        let mut random = Random::new(seed, Purpose::Probe, [0, 0]);
        let mut room = Room::with(|settings| settings.debris = DebrisMode::Off);
        let mut cells = random_cells(&mut random);
        for index in 1..cells.len() {
            cells.swap(index, random.count(0, index as u32) as usize);
        }
        for (id, &[x, y, z]) in (0..).zip(&cells) {
            // Up to 2 cm of gap between neighbours.
            let (kind, scale) = (&kinds[random.count(0, 1) as usize], random.amount(0.98, 1.0));
            let at = v(x as f32, y as f32 + if y == 0 { scale / 2.0 } else { 0.5 }, z as f32);
            let pose = if random.count(0, 1) == 0 { turned(at) } else { at.into() };
            let def = room.def(&kind.0, kind.1.clone(), pose).scale(v(
                scale,
                if y == 0 { scale } else { 1.0 },
                scale,
            ));
            room.spawn(PropId(id), def).unwrap();
        }
        assert!(room.run(30).unsupported().is_empty() && room.is_all_intact(), "seed {seed}");

        for _ in 0..6 {
            let left = Vec::from_iter(room.props().map(|prop| prop.id));
            room.despawn(left[random.count(0, left.len() as u32 - 1) as usize]).unwrap();
            room.run(random.count(1, 20));
            let stands = room.props().filter(|prop| room.standing(prop.id) > 0);
            let stands = BTreeSet::from_iter(stands.map(|prop| cells[prop.id.0 as usize]));
            assert_eq!(flooded(&stands), stands, "seed {seed}");
            assert_eq!(floating(&room), [], "seed {seed}");
            kept_aloft += stands.iter().filter(|cell| cell[1] > 0).count();
        }
        dropped += room.props().filter(|prop| prop.destroyed).count();
    }
    assert!(dropped > 24 && kept_aloft > 240, "{dropped} fell, and {kept_aloft} stayed up");
}
