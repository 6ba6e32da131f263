//! Saves.

use crate::kit::*;

const PANE: PropId = PropId(4);
const PILLAR: PropId = PropId(5);

/// A crate with a pot on it, a lamp with stages, a pane and a pillar. `cut` changes how the pieces are cut.
fn level(cut: u32) -> Room {
    let mut room = Room::with_cube(generic(r#""loot_mode": "external_only""#));
    room.put(B, &POT.0, POT.1.clone(), up(1.0));
    let stages = r#""damage_stages": [{"health_ratio_threshold": 0.7, "static_mesh": "bent"}, {"health_ratio_threshold": 0.3, "material_overrides": ["dark"]}]"#;
    room.put(C, &cube(0.3), sturdy(stages), v(3.0, 0.15, 0.0));
    room.put(
        PANE,
        &Asset::pane(&SQUARE, &[], 0.004 + 0.001 * cut as f32).unwrap(),
        glass(""),
        v(6.0, 2.0, 0.0),
    );
    room.put(PILLAR, &block(v(0.8, 5.0, 0.8), 60 + cut), masonry(""), v(12.0, 2.5, 0.0));
    room.run(60);
    room
}

fn played() -> Room {
    let mut room = level(0);
    room.hit(C, blow(40.0)).unwrap();
    room.hit(C, blow(40.0)).unwrap();
    room.hit(PANE, Hit::new(Power::Light).point(v(6.1, 2.0, 0.0))).unwrap();
    room.hit(PILLAR, blow(1.0e5).point(v(12.0, 2.5, 0.0)).radius(0.8)).unwrap();
    room.run(500).drain_all_events().for_each(drop);
    room
}

fn through_bytes(save: Save) -> Save {
    Save::from_bytes(&save.to_bytes()).unwrap()
}

/// All that a player can see and touch of the props.
fn state(room: &Room) -> String {
    let props =
        room.props().map(|prop| (prop.destroyed, prop.health, prop.stage, room.appearance(prop.id).unwrap()));
    let standing = room
        .pieces()
        .filter(|piece| piece.state == PieceState::Attached)
        .map(|piece| (piece.id.prop, piece.pose, piece.mass));
    let rays = (0..130)
        .map(|step| room.cast_ray(v(0.1 * step as f32, 2.0, 3.0), v(0.0, 0.0, -1.0), 9.0).unwrap().is_some());
    format!("{:?}", (Vec::from_iter(props), Vec::from_iter(standing), Vec::from_iter(rays)))
}

#[test]
fn a_checkpoint_undoes_later_damage_in_the_running_world() {
    let mut room = played();
    let (save, saved) = (through_bytes(room.save(Keep::DamageAndPoses)), state(&room));
    for (id, x) in [(A, 0.0), (C, 3.0), (PANE, 6.3), (PILLAR, 12.0)] {
        room.hit(id, smash().damage(1.0e5).point(v(x, 1.0, 0.0)).radius(1.5)).unwrap();
    }
    assert_ne!(state(room.run(120)), saved);
    assert_eq!(room.load(&save).unwrap(), LoadReport::default());
    assert_eq!(state(&room), saved);
    assert_eq!(state(room.run(120)), saved);
    assert_eq!(room.hit(PANE, Hit::new(Power::Light).point(v(5.7, 1.5, 0.0))).unwrap(), HitOutcome::Chipped);
}

#[test]
fn loading_plays_nothing_gives_no_loot_and_hurts_nothing_that_falls() {
    let mut earlier = played();
    let save = earlier.strike(smash()).save(Keep::Damage);
    let mut room = level(0);
    room.drain_all_events().for_each(drop);
    room.load(&save).unwrap();
    assert_eq!(room.events(), [const { EventKind::Loaded }; 4]);
    let mut events = room.run(120).events();
    events.retain(|event| !matches!(event, EventKind::ChunkSettled { .. }));
    assert!(matches!(events[..], [EventKind::Bumped(_)]), "only the pot lands: {events:?}");
    let shown = room.cosmetics();
    assert!(
        shown.len() > 20
            && shown
                .iter()
                .all(|event| matches!(event, CosmeticKind::ShardMade { .. } | CosmeticKind::Cracks { .. }))
    );
    assert!(room.info(A).destroyed && !room.info(B).destroyed && room.position(B).y < 0.01);
    room.move_prop(B, up(2.0)).unwrap();
    assert!(room.run(90).info(B).destroyed);
}

#[test]
fn a_prop_that_was_only_moved_returns_to_its_place_unless_poses_are_saved() {
    for (poses, x) in [(false, 0.0), (true, -3.0)] {
        let mut room = level(0);
        room.move_prop(B, v(-3.0, 0.0, 0.0)).unwrap();
        let save = room.run(30).save(if poses { Keep::DamageAndPoses } else { Keep::Damage });
        room.move_prop(B, v(-6.0, 0.0, 0.0)).unwrap();
        room.load(&save).unwrap();
        assert_near(room.run(30).position(B).x, x, 0.01);
    }
}

#[test]
fn a_save_survives_a_changed_level_and_says_what_it_could_not_match() {
    let (save, mut room) = (through_bytes(played().strike(smash()).save(Keep::Damage)), level(1));
    room.despawn(C).unwrap();
    room.put(PropId(9), &cube(0.2), generic(""), v(-5.0, 0.1, 0.0));
    let report = room.load(&save).unwrap();
    assert_eq!((report.missing, report.changed), (vec![C], vec![PANE, PILLAR]));
    assert_eq!(Vec::from_iter(room.props().map(|prop| prop.destroyed)), [true, false, true, false, false]);
    assert!(room.pieces_of(PANE).count() > 5, "the shards are still in the pane");
}

#[test]
fn a_region_comes_back_as_it_left_and_touches_nothing_else() {
    let mut room = played();
    let (def, record) = (
        PropDef::new(room.info(PANE).asset).at(room.info(PANE).pose),
        through_bytes(room.save_region(&[PANE], Keep::Damage).unwrap()),
    );
    let before = state(room.strike(smash()).run(120));
    room.send(Command::Unload { props: vec![PANE], level: vec![] });
    room.run(10).spawn(PANE, def).unwrap();
    room.load(&record).unwrap();
    assert_eq!(state(&room), before);
}

#[test]
fn ten_thousand_props_with_500_broken_take_under_20_kb() {
    let mut room = Room::with(|settings| settings.debris = DebrisMode::Off);
    let def = room.def(&cube(0.2), sturdy(""), up(0.0));
    let id = |number: u64| PropId(number.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    room.send(Command::SpawnMany {
        props: (0..10_000)
            .map(|at| (id(at), def.clone().at(v((at % 100) as f32, 0.1, (at / 100) as f32))))
            .collect(),
    });
    (0..500).for_each(|at| assert_eq!(room.hit(id(20 * at), blow(100.0)).unwrap(), HitOutcome::Destroyed));
    assert!(room.save(Keep::DamageAndPoses).to_bytes().len() < 20_000);
}

#[test]
fn every_truncation_and_flipped_bit_of_a_save_is_refused() {
    let bytes = played().save(Keep::DamageAndPoses).to_bytes();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&bytes[..at], &flipped] {
            assert_eq!(Save::from_bytes(damaged).unwrap_err().code(), Code::Stored);
        }
    }
}
