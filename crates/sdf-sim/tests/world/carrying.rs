//! Picking up and throwing, and who answers for what follows.

use crate::kit::*;

const PLAYER: BodyId = BodyId(5);
const EAST: Vec3 = Vec3::new(1.0, 0.0, 0.0);

/// Player 77 stands at the origin, with the pot `A` held out to the east.
fn holding() -> Room {
    let (mut room, mut player) = (Room::new(), pawn().at(up(0.9)));
    player.instigator = Some(77);
    room.add_body(PLAYER, player).unwrap();
    room.place(A, &POT, v(0.0, 0.0, 2.0)).pick_up(A, PLAYER, v(0.6, 0.2, 0.0)).unwrap();
    room
}

#[test]
fn a_throw_has_the_carriers_speed_and_names_the_carrier() {
    let mut room = holding();
    for tick in 1..=30 {
        room.move_body(PLAYER, v(0.05 * tick as f32, 0.9, 0.0)).unwrap();
        room.step();
    }
    assert!(room.info(A).carrier == Some(PLAYER) && (room.position(A) - v(2.1, 1.1, 0.0)).norm() < 1.0e-4);
    room.throw(A, EAST * 5.0).unwrap();
    assert!(room.info(A).carrier.is_none() && (room.info(A).velocity - EAST * 8.0).norm() < 0.01);
    let [(A, hit)] = &room.run(60).hits()[..] else { panic!("the landing") };
    assert_eq!((hit.instigator, &hit.tags[0][..]), (Some(77), FALL_TAG));
}

#[test]
fn a_carried_prop_moves_nothing_and_is_not_thrown_through_a_wall() {
    let mut room = holding();
    room.place(B, &CRATE, v(0.9, 0.0, 2.0)).place(C, &POT, v(0.6, 1.0, 2.0));
    room.add_level(LevelId(1), slab(v(0.1, 4.0, 2.0), v(0.4, 2.0, 5.0))).unwrap();
    for tick in 1..=50 {
        room.move_body(PLAYER, v(-0.25 * (1.0 - tick as f32 / 50.0), 0.9, 0.1 * tick as f32)).unwrap();
        room.step();
    }
    assert!((room.position(C) - v(0.6, 1.0, 2.0)).norm() < 0.02);
    room.run(30).throw(A, EAST).unwrap();
    assert!(room.run(5).position(A).x < 0.35);
}

#[test]
fn a_load_a_reset_a_break_and_the_carriers_going_each_let_go() {
    let ways: [fn(&mut Room); 4] = [
        |room| _ = room.load(&Room::new().save(Keep::Damage)).unwrap(),
        |room| room.reset(A).unwrap(),
        |room| _ = room.strike(smash()),
        |room| room.remove_body(PLAYER).unwrap(),
    ];
    for let_go in ways {
        let mut room = holding();
        let_go(&mut room);
        assert_eq!((room.info(A).carrier, room.info(A).body), (None, PropBody::Dynamic));
        assert!(room.run(90).is_broken(A) || room.position(A).y < 0.05);
    }
}

#[test]
fn only_what_simulates_is_picked_up_thrown_or_spawned_moving() {
    let mut room = holding();
    room.put(B, &cube(1.0), sturdy(""), v(5.0, 0.5, 0.0));
    let (fixed, before) = (PropDef::new(room.info(B).asset).velocity(EAST), room.hash());
    for result in [room.pick_up(B, PLAYER, EAST), room.throw(B, EAST), room.spawn(C, fixed)] {
        assert_eq!(result.unwrap_err().code(), Code::WrongState);
    }
    assert_eq!(room.throw(A, EAST * f32::NAN).unwrap_err().code(), Code::Value);
    assert_eq!(room.hash(), before);

    let moving = PropDef::new(room.info(A).asset).at(up(5.0)).velocity(EAST * 3.0);
    room.spawn(C, moving).unwrap();
    assert_near(room.run(30).position(C).x, 1.5, 0.01);
    assert_near(room.info(C).mass, POT.0.mass.kg(), 1.0e-4);
}

#[test]
fn who_breaks_the_foot_of_a_stack_answers_for_the_fall_and_the_chain_at_its_top() {
    let mut room = Room::new();
    let volatile = (POT.0.clone(), POT.1.with_json(r#"{"allow_destruction_propagation": true}"#).unwrap());
    room.place(A, &CRATE, up(0.0)).place(B, &CRATE, up(1.0)).place(C, &volatile, up(2.0));
    room.place(PropId(4), &POT, EAST * 1.5).run(60).strike(smash().instigator(9));
    let hits = room.run(90).hits();
    assert!([C, PropId(4)].iter().all(|id| room.is_broken(*id)));
    assert!(hits.iter().all(|(_, hit)| hit.instigator == Some(9)), "{hits:?}");
}

#[test]
fn blame_passes_from_a_thrown_prop_to_what_it_knocks_over_and_lapses() {
    let shelf =
        |room: &mut Room| room.add_level(LevelId(1), slab(v(0.4, 1.5, 0.4), v(1.2, 0.75, 0.0))).unwrap();
    let mut room = Room::new();
    shelf(&mut room);
    room.place(B, &POT, v(1.2, 1.5, 0.0)).run(40).place(
        A,
        &made_of("wood", Vec3::repeat(0.25)),
        v(0.7, 1.8, 0.0),
    );
    room.send(Command::Throw { prop: A, velocity: EAST * 4.0, spin: Vec3::zeros(), instigator: Some(9) });
    assert!(
        matches!(&room.run(120).hits()[..], [(B, hit)] if hit.instigator == Some(9) && hit.tags == [FALL_TAG])
    );

    let mut room = Room::new();
    shelf(&mut room);
    room.place(B, &POT, v(1.2, 1.5, 0.0));
    room.send(Command::Throw { prop: B, velocity: Vec3::zeros(), spin: Vec3::zeros(), instigator: Some(9) });
    room.run(700).remove_level(LevelId(1)).unwrap();
    assert!(matches!(&room.run(60).hits()[..], [(B, hit)] if hit.instigator.is_none()));
}
