//! What was solid, broken or looted before a save is so after it, whatever has been patched meanwhile.

use crate::houses::*;
use crate::kit::*;

const WALL_SIZE: Vec3 = Vec3::new(4.0, 3.0, 0.3);

fn saved(room: &Room) -> Save {
    Save::from_bytes(&room.save(Keep::default()).to_bytes()).unwrap()
}

/// For each point of a grid across the wall, whether a ray is stopped there.
fn silhouette(room: &Room) -> Vec<bool> {
    let points =
        (0..39).flat_map(|x| (0..29).map(move |y| v(0.1 * x as f32 - 1.9, 0.1 * y as f32 + 0.1, 0.2)));
    points.map(|from| room.cast_ray(from, v(0.0, 0.0, -1.0), 0.4).unwrap().is_some()).collect()
}

fn assert_has_the_same_hole(room: &Room, before: &[bool]) {
    let now = silhouette(room);
    let open = |rays: &[bool]| rays.iter().filter(|stopped| !**stopped).count();
    let both = before.iter().zip(&now).filter(|(then, now)| !**then && !**now).count();
    assert!(open(before) > 50 && 3 * both > 2 * open(before), "{both} of {}", open(before));
    assert!(2 * open(&now) < 3 * open(before), "{} for {}", open(&now), open(before));
}

/// A fixed prop that keeps what a hit does not reach.
fn chipping() -> Profile {
    sturdy(r#""loot_mode": "external_only", "geometry_collection_damage_radius_cm": 70"#)
}

#[test]
fn a_wall_keeps_its_hole_when_it_is_baked_with_other_cuts_or_another_density() {
    let first = block(WALL_SIZE, 200);
    let denser = edited(&first, |data| data.mass = data.mass.with_kg(9000.0));
    for profile in [masonry(""), chipping()] {
        let mut played = Room::new();
        played.put(A, &first, profile.clone(), up(1.5));
        played.strike(smash().damage(1.0e5).point(v(0.5, 1.6, 0.15)).radius(0.7)).run(200);
        for patched in [&block(WALL_SIZE, 130), &block(WALL_SIZE, 320), &denser] {
            let mut room = Room::new();
            room.put(A, patched, profile.clone(), up(1.5));
            assert_eq!(room.load(&saved(&played)).unwrap().changed, [A]);
            assert_has_the_same_hole(room.run(120), &silhouette(&played));
            assert_eq!(room.info(A).destroyed, played.info(A).destroyed);
            assert!(!room.events().iter().any(|event| matches!(event, EventKind::Loot(_))));
        }
    }
}

#[test]
fn a_wall_that_broke_into_another_asset_keeps_its_hole_with_that_asset_or_without() {
    let (own, cut) = (block(WALL_SIZE, 150), block(WALL_SIZE, 260));
    let mut played = Room::new();
    played.put(A, &own, chipping(), up(1.5));
    let into = played.add_asset(cut.clone(), chipping()).unwrap();
    played.strike(smash().damage(1.0e5).point(v(0.5, 1.6, 0.15)).radius(0.7).breaks_into(into)).run(60);
    for has_it in [false, true] {
        let mut room = Room::new();
        room.put(A, &own, chipping(), up(1.5));
        if has_it {
            room.add_asset(cut.clone(), chipping()).unwrap();
        }
        assert_eq!(room.load(&saved(&played)).unwrap().changed.is_empty(), has_it);
        assert_has_the_same_hole(&room, &silhouette(&played));
        assert_eq!(silhouette(&room) == silhouette(&played), has_it);
    }
}

#[test]
fn a_worn_wall_loads_on_ground_that_comes_in_another_order_or_lies_a_centimetre_lower() {
    let level = |is_late: bool, lift: f32| {
        let mut room = Room::new();
        let tile = |x: f32| slab(v(2.0, 1.0, 2.0), v(x, 0.5, 0.0));
        room.add_level(LevelId(1), tile(-1.0)).unwrap();
        if !is_late {
            room.add_level(LevelId(2), tile(1.0)).unwrap();
        }
        room.place(A, &WALL, up(2.25 + lift));
        if is_late {
            room.add_level(LevelId(2), tile(1.0)).unwrap();
        }
        room
    };
    let mut played = level(false, 0.0);
    played.strike(smash().damage(1000.0).point(v(0.8, 1.2, 0.15)).radius(0.4)).run(60);
    assert!(!played.info(A).intact);
    for mut room in [level(true, 0.0), level(false, 0.01)] {
        assert_eq!(room.load(&saved(&played)).unwrap(), LoadReport::default());
        assert_eq!(room.run(60).standing(A), played.standing(A));
    }
}

#[test]
fn rubble_and_shards_are_as_saved_at_a_scale_that_differs_in_the_last_place() {
    let level = |scale: f32| {
        let mut room = Room::new();
        let pane = (
            Asset::pane(&SQUARE, &[], 0.004).unwrap(),
            glass("").with_json(r#"{"loot_mode": "external_only"}"#).unwrap(),
        );
        for (id, kind, at) in
            [(A, &(block(v(0.8, 5.0, 0.8), 80), masonry("")), up(2.5)), (B, &pane, v(9.0, 2.0, 0.0))]
        {
            let def = room.def(&kind.0, kind.1.clone(), at).scale(Vec3::repeat(scale));
            room.spawn(id, def).unwrap();
        }
        room
    };
    let solid = |room: &Room| {
        let pieces = room.pieces().filter(|piece| !matches!(piece.carrier, Object::Piece(_)));
        Vec::from_iter(pieces.map(|piece| piece.pose.translation.vector))
    };
    let mut played = level(1.0);
    played.hit(B, Hit::new(Power::Light).point(v(9.1, 2.0, 0.0))).unwrap();
    played.strike(smash().damage(1.0e5).point(up(1.0)).radius(0.6)).run(500);
    assert!(!played.chunks().is_empty());
    for keep in [Keep::default(), Keep::Damage] {
        let mut room = level(1.000_000_1);
        assert_eq!(room.load(&played.save(keep)).unwrap(), LoadReport::default());
        let (now, then) = (solid(room.run(120)), solid(&played));
        assert!(
            now.len() == then.len() && then.iter().all(|old| now.iter().any(|new| (new - old).norm() < 0.05))
        );
        room.drain_events().for_each(drop);
        room.hit(B, smash().point(v(8.6, 1.5, 0.0))).unwrap();
        assert!(!room.events().iter().any(|event| matches!(event, EventKind::Loot(_))));
    }
}

#[test]
fn rubble_outlasts_a_new_cut() {
    for (size, profile) in
        [(v(0.8, 5.0, 0.8), masonry("")), (Vec3::repeat(2.0), made_of("stone", Vec3::repeat(2.0)).1)]
    {
        let level = |pieces| {
            let mut room = Room::new();
            room.put(
                A,
                &block(size, if profile.structure { 8 * pieces } else { pieces }),
                profile.clone(),
                up(size.y / 2.0),
            );
            room
        };
        let (mut played, mut room) = (level(10), level(13));
        played.strike(smash().damage(1.0e5).point(up(1.0)).radius(0.6)).run(500);
        assert_eq!(room.load(&saved(&played)).unwrap().changed, [A]);
        assert!(!played.chunks().is_empty() && room.chunks().len() == played.chunks().len());
    }
}

#[test]
fn a_pot_that_was_taken_off_its_pedestal_outlasts_that() {
    let level = || {
        let mut room = Room::new();
        room.put(A, &block(v(0.5, 1.5, 0.5), 8), sturdy(""), up(0.75));
        room.place(B, &POT, up(1.5));
        room
    };
    let mut played = level();
    played.run(10).move_prop(B, v(3.0, 0.0, 0.0)).unwrap();
    played.strike(smash().damage(1000.0)).run(60);
    for (keep, x) in [(Keep::default(), 3.0), (Keep::Damage, 0.0)] {
        let mut room = level();
        room.load(&played.save(keep)).unwrap();
        assert!(room.run(240).is_broken(A) && !room.is_broken(B) && room.position(B).y < 0.2, "{keep:?}");
        assert_near(room.position(B).x, x, 0.3);
    }
}

#[test]
fn a_crate_that_was_cut_loose_goes_on_falling_and_keeps_what_it_hides_and_an_earlier_save_undoes_both() {
    let level = || {
        let mut room = Room::new();
        room.put(A, &cube(0.5), sturdy(r#""loot_mode": "reveal_existing_actor""#), up(6.0));
        room
    };
    let reveals = |room: &mut Room| {
        let events = room.strike(smash().damage(1000.0)).events();
        events
            .iter()
            .any(|event| matches!(event, EventKind::Loot(loot) if format!("{loot:?}").contains("4242")))
    };
    let (mut played, mut room) = (level(), level());
    let earlier = saved(&played);
    played.send(Command::SetPhysics { prop: A, physics: PhysicsOverride::ForceSimulated });
    played.send(Command::AddToReveal { prop: A, thing: 4242 });
    room.load(&saved(played.run(30))).unwrap();
    assert_near(room.run(20).position(A).y, played.run(20).position(A).y, 0.01);
    assert_near(room.run(100).position(A).y, 0.25, 0.01);
    assert!(reveals(&mut room));

    played.load(&earlier).unwrap();
    assert!(played.run(60).position(A).y == 6.0 && !reveals(&mut played));
}

#[test]
fn a_lit_fuse_a_pawns_hold_and_a_changed_profile_are_saved_and_an_earlier_save_undoes_them() {
    const PLAYER: BodyId = BodyId(1);
    let barrel = generic(r#""allow_destruction_propagation": true, "propagation_delay": 0.5"#);
    let level = || {
        let mut room = Room::new();
        [A, B].into_iter().for_each(|id| room.put(id, &cube(0.2), barrel.clone(), v(id.0 as f32, 0.1, 0.0)));
        room.put(C, &cube(0.3), sturdy(r#""physics_mode": "simulated""#), v(20.0, 0.15, 0.0));
        room.add_body(PLAYER, pawn().at(v(22.0, 0.9, 0.0))).unwrap();
        room
    };
    let tougher = sturdy(r#""physics_mode": "simulated", "max_health": 500"#);
    let (mut played, mut room) = (level(), level());
    let earlier = saved(&played);
    played.set_profile(C, tougher.clone()).unwrap();
    played.hit(C, blow(50.0)).unwrap();
    played.pick_up(C, PLAYER, v(0.6, 0.2, 0.0)).unwrap();
    played.strike(smash().instigator(9)).run(10);

    room.add_asset(cube(0.3), tougher).unwrap();
    room.run(7).load(&saved(&played)).unwrap();
    let goes_off = |room: &mut Room| (0..60).position(|_| room.run(1).is_broken(B));
    assert_eq!((goes_off(&mut room), goes_off(&mut Room(played.0.clone()))), (Some(20), Some(20)));
    assert!(
        room.events()
            .iter()
            .any(|event| matches!(event, EventKind::HitAccepted { hit, .. } if hit.instigator == Some(9)))
    );
    room.move_body(PLAYER, v(22.0, 0.9, 0.5)).unwrap();
    assert_eq!((room.run(1).position(C).z, room.info(C).health), (0.5, 450.0));

    played.load(&earlier).unwrap();
    assert!(goes_off(&mut played).is_none() && played.position(C).y < 0.2);
    assert_eq!((played.info(C).health, played.info(C).asset), (100.0, level().info(C).asset));
}

#[test]
fn a_wall_that_is_only_worn_is_still_worn_after_a_new_cut() {
    let wall = |pieces| {
        let mut room = Room::new();
        room.put(A, &block(WALL_SIZE, pieces), masonry(r#""bond_health": 100"#), up(1.5));
        room
    };
    let knock = || blow(10.0).point(v(0.5, 1.6, 0.15)).radius(0.8);
    let knocks_to_hole = |room: &mut Room| (1..200).find(|_| !room.strike(knock()).info(A).intact).unwrap();
    let (mut played, mut patched) = (wall(200), wall(260));
    let (first, fresh) = (knocks_to_hole(&mut wall(200)), knocks_to_hole(&mut wall(260)));
    (0..first * 2 / 3).for_each(|_| _ = played.strike(knock()));
    patched.load(&saved(&played)).unwrap();
    let worn = knocks_to_hole(patched.run(30));
    assert!(first > 8 && worn > 1 && 3 * worn < 2 * fresh, "{worn} of {fresh}");
}

#[test]
fn a_save_of_the_first_format_keeps_its_holes_at_another_scale() {
    use sdf_fixtures::{game, read_stored};
    let pieces = |scale: f32| {
        let mut world = game::level(World::new(Settings::default()).unwrap(), &read_stored).unwrap();
        let def =
            PropDef::new(world.prop(game::PILLAR).unwrap().asset).at(up(1.0)).scale(Vec3::repeat(scale));
        world.despawn(game::PILLAR).and_then(|()| world.spawn(game::PILLAR, def)).unwrap();
        world.load(&Save::from_bytes(&read_stored("save_1.bin")).unwrap()).unwrap();
        Vec::from_iter(world.pieces_of(game::PILLAR).map(|piece| (piece.id.index, piece.carrier)))
    };
    assert!(pieces(1.0).len() < 6 && pieces(1.001) == pieces(1.0));
}

#[test]
fn a_prop_that_is_carried_at_the_time_of_a_load_goes_to_where_it_was_saved_however_far_out() {
    let mut room = Room::with(|settings| settings.gravity = Vec3::zeros());
    room.put(A, &cube(0.3), generic(""), up(1.0));
    room.add_body(BodyId(1), pawn().at(v(2.0, 0.9, 0.0))).unwrap();
    room.move_prop(A, v(MAX_COORDINATE, 1.0, 0.0)).unwrap();
    room.throw(A, v(50.0, 0.0, 0.0)).unwrap();
    let (save, place) = (saved(room.run(10)), room.position(A));
    room.pick_up(A, BodyId(1), v(0.6, 0.2, 0.0)).unwrap();
    room.load(&save).unwrap();
    assert!(place.x > MAX_COORDINATE && room.position(A) == place);
}

#[test]
fn a_building_whose_ground_has_been_renumbered_waits_only_until_it_is_hit() {
    let mut played = Room::new();
    build_house(&mut played, 2);
    for (id, z) in [(10, -1.5), (11, 1.5)] {
        played.hit(PropId(id), smash().damage(5000.0).point(v(0.0, 1.2, z)).radius(0.4)).unwrap();
    }
    let mut room = Room(World::new(Settings::default()).unwrap());
    room.add_level(LevelId(77), box_floor()).unwrap();
    build_house(&mut room, 2);
    room.load(&saved(played.run(60))).unwrap();
    assert!(room.run(60).info(PropId(10)).held);
    room.hit(PropId(22), smash().damage(1.0)).unwrap();
    let again = saved(&room);
    room.load(&again).unwrap();
    assert!(room.run(5).props().all(|prop| !prop.held));
}
