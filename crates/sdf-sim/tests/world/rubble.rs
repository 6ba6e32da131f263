//! Hits do damage of their own size, and large rubble is cover.

use std::sync::LazyLock;

use crate::houses::*;
use crate::kit::*;

/// Its pieces are about a metre wide.
static BOULDER: LazyLock<Module> = LazyLock::new(|| made_of("stone", Vec3::repeat(3.0)));

fn broken_boulder(edit: impl FnOnce(&mut Settings)) -> Room {
    let mut room = Room::with(edit);
    room.place(A, &BOULDER, up(1.5)).strike(smash().damage(1.0e5)).run(600);
    room
}

#[test]
fn rifle_fire_chips_a_wall_and_a_charge_holes_it() {
    let (mut room, wall) = (Room::new(), module("stone", v(4.0, 4.0, 1.0)));
    room.place(A, &wall, up(2.0));
    for _ in 0..6 {
        room.strike(blow(30.0).point(v(0.0, 2.0, 0.5)).direction(-Vec3::z())).run(6);
    }
    let chips = Vec::from_iter(room.pieces().filter(|piece| piece.state != PieceState::Attached));
    assert!(room.info(A).intact && chips.len() >= 6 && chips.iter().all(|chip| chip.mass < 2.0));
    room.send(charge(v(0.0, 2.0, 0.0), 1.0));
    assert!(room.cast_ray(v(0.0, 2.0, 2.0), -Vec3::z(), 4.0).unwrap().is_none());
}

#[test]
fn a_blast_with_only_a_power_holes_stone_if_massive_and_cuts_timber_if_heavy() {
    let post = module("wood", v(0.2, 2.5, 0.2));
    for (target, power, breaks) in
        [(&*WALL, Power::Massive, true), (&WALL, Power::Heavy, false), (&post, Power::Heavy, true)]
    {
        let mut room = Room::new();
        room.place(A, target, up(1.25))
            .attack(Probe::blast(Blast::new(v(0.0, 1.2, 0.2), 3.0)), Hit::new(power))
            .unwrap();
        let lost = target.0.pieces.len() - room.run(60).standing(A);
        assert_eq!(lost * 3 > target.0.pieces.len(), breaks, "{power:?}: {lost}");
    }
}

#[test]
fn wear_that_breaks_no_bond_brings_down_no_roof() {
    let mut room = Room::new();
    for (id, x) in [(1, -4.0), (2, 4.0)] {
        room.add_level(LevelId(id), slab(v(1.0, 3.0, 2.0), v(x, 1.5, 0.0))).unwrap();
    }
    let roof = module("stone", v(8.0, 0.2, 2.0));
    let worn = 0.95 * roof.1.structure_settings.bond_health;
    room.place(A, &roof, up(3.1)).strike(smash().damage(worn).impulse(0.0).point(up(3.2)).radius(9.0));
    assert!(room.bond_loads(A).unwrap().unwrap().all(|load| load.integrity < 0.4));
    assert!(room.run(120).info(A).intact);
}

#[test]
fn a_structures_pieces_are_as_large_whatever_its_size() {
    let [small, large] =
        [1.5, 3.0].map(|side| module("stone", v(2.0 * side, side, 1.0)).0.pieces.len() as f32);
    assert_near(large / small, 4.0, 0.6);
}

#[test]
fn large_rubble_blocks_is_stood_on_and_is_the_same_with_debris_off() {
    let mut room = broken_boulder(|_| {});
    assert!(room.info(A).destroyed && room.chunks().len() > 10);
    assert_eq!(room.hash(), broken_boulder(|settings| settings.debris = DebrisMode::Off).hash());
    assert!(room.top_at(0.0, 0.0) > 0.4);

    room.add_body(BodyId(1), pawn().at(up(4.5))).unwrap();
    let mut slide = || {
        let slide = room.move_and_slide(BodyId(1), up(-3.0)).unwrap();
        room.step();
        slide
    };
    let landed = (0..120).map(|_| slide()).find(|slide| slide.grounded).unwrap();
    assert!(
        landed.touches.iter().any(|touch| matches!(touch.object, Object::Section(SectionId { prop: A, .. })))
    );
}

#[test]
fn rubble_breaks_again_and_a_reset_clears_it() {
    let mut room = broken_boulder(|_| {});
    let (before, shot) = (room.chunks(), Probe::ray(up(9.0), up(-1.0), 9.0));
    let Object::Section(target) = room.query(&shot).unwrap()[0].object else { panic!("it is rubble") };
    room.attack(shot.clone(), blow(20.0)).unwrap();
    assert_eq!(room.run(1).chunks(), before);
    room.attack(shot, smash().damage(5000.0)).unwrap();
    assert!(!room.run(1).chunks().contains(&target) && room.chunks().len() >= before.len() - 1);
    room.reset(A).unwrap();
    assert!(room.run(1).chunks().is_empty() && room.info(A).intact);
}

#[test]
fn a_profile_without_a_rubble_size_and_a_small_prop_leave_only_debris() {
    let mut room = Room::new();
    room.put(A, &BOULDER.0, BOULDER.1.with_json(r#"{"rubble_size_cm": null}"#).unwrap(), up(1.5));
    room.place(B, &CRATE, v(6.0, 0.0, 0.0));
    for id in [A, B] {
        assert_eq!(room.hit(id, smash().damage(1.0e5)).unwrap(), HitOutcome::Destroyed);
    }
    assert!(room.run(1).chunks().is_empty());
}

#[test]
fn the_world_keeps_to_its_chunks_by_crumbling_the_oldest() {
    let mut room = broken_boulder(|settings| settings.maximum_chunks = 6);
    assert_eq!(room.run(120).chunks().len(), 6);
    room.place(B, &BOULDER, v(12.0, 1.5, 0.0)).hit(B, smash().damage(1.0e5)).unwrap();
    assert_eq!(Vec::from_iter(room.chunks().iter().map(|chunk| chunk.prop)), [B; 6]);

    let mut stranger = Room::new();
    stranger.add_asset(BOULDER.0.clone(), BOULDER.1.clone()).unwrap();
    assert_eq!(stranger.join(&room.snapshot().to_bytes()).unwrap_err().code(), Code::WrongState);
}

#[test]
fn a_falling_chunk_tells_whom_it_struck_how_hard_and_who_brought_it_down() {
    let mut room = Room::new();
    room.place(A, &PILLAR, v(-1.2, 1.25, 0.0)).place(B, &PILLAR, v(-1.2, 3.75, 0.0)).place(C, &SLAB, up(5.1));
    room.add_body(BodyId(1), pawn().at(v(0.6, 0.9, 0.0))).unwrap();
    room.run(10).send(charge(v(-1.2, 4.3, 0.0), 0.7));
    let on_pawn = room.run(120).drain_events().find_map(|event| match event.kind {
        EventKind::Bumped(bump) if bump.other == Object::Body(BodyId(1)) => Some((event.id.prop, bump)),
        _ => None,
    });
    let (striker, bump) = on_pawn.unwrap();
    assert_eq!((striker, bump.is_striker, bump.instigator), (C, true, Some(SAPPER)));
    // It has fallen about 3 m.
    assert!((5.0..10.0).contains(&bump.speed) && bump.energy > 1000.0, "{bump:?}");
}

#[test]
fn a_save_with_poses_keeps_rubble_where_it_lies() {
    let played = broken_boulder(|_| {});
    let save = Save::from_bytes(&played.save(Keep::DamageAndPoses).to_bytes()).unwrap();
    let mut room = Room::new();
    room.place(A, &BOULDER, up(1.5)).load(&save).unwrap();
    assert_eq!(room.run(60).chunks().len(), played.chunks().len());
    assert_near(room.top_at(0.0, 0.0), played.top_at(0.0, 0.0), 0.03);
}

#[test]
fn only_the_main_part_of_a_prop_stays_as_large_rubble() {
    let (asset, mut profile) = fixture("chest", "wooden_crate");
    profile.rubble_size_cm = Some(1.0);
    let mut room = Room::new();
    room.put(A, &asset, profile, up(0.0));
    room.strike(smash()).run(2);
    let is_rubble = |piece: &PieceInfo| matches!(piece.carrier, Object::Section(_));
    let kept = Vec::from_iter(room.pieces().filter(is_rubble).map(|piece| piece.id.index));
    // The blow itself crumbles the planks that it is nearest to.
    let planks = asset.parts[0].piece_count;
    assert!(kept.len() > planks as usize / 2 && kept.iter().all(|&index| index < planks), "{kept:?}");
}
