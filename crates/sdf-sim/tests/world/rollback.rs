//! Snapshots of gameplay, with debris left in the present.

use crate::kit::*;

fn spawned_and_undone(room: &mut Room) -> [Vec<PropId>; 2] {
    let mut found = [Vec::new(), Vec::new()];
    for event in room.cosmetics() {
        match event {
            CosmeticKind::PieceSpawned { piece, .. } => found[0].push(piece.prop),
            CosmeticKind::PieceRemoved { piece, reason: Removal::Undone, .. } => found[1].push(piece.prop),
            _ => {}
        }
    }
    found
}

#[test]
fn a_repeated_break_keeps_its_pieces_an_undone_one_loses_them_and_a_new_one_gets_them() {
    for mode in [DebrisMode::Simulated, DebrisMode::Host] {
        let mut room = Room::with(|settings| settings.debris = mode);
        (1..=3).for_each(|id| room.put(PropId(id), &cube(0.3), generic(""), v(3.0 * id as f32, 0.15, 0.0)));
        let snapshot = room.run(5).snapshot();
        room.run(2).hit(B, smash()).unwrap();
        let first = Vec::from_iter(room.strike(smash()).events_of(A));
        room.run(6).cosmetics();
        let flying = Vec::from_iter(room.pieces().filter(|piece| piece.id.prop == A));

        room.restore(&snapshot).unwrap();
        room.events();
        assert_eq!((room.tick(), room.hash()), (5, snapshot.hash()));
        let again = Vec::from_iter(room.run(2).strike(smash()).events_of(A));
        assert!(
            again.len() >= 6 && again.iter().all(|event| first.contains(event)),
            "the host can tell the repeats by their ids"
        );
        room.run(1).hit(C, smash()).unwrap();
        assert!(room.run(5).pieces().filter(|piece| piece.id.prop == A).eq(flying));
        assert_eq!(spawned_and_undone(room.run(1)), [vec![C; 8], vec![B; 8]]);
    }
}

#[test]
fn a_collapse_comes_out_the_same_from_a_snapshot_at_every_tick() {
    let mut room = Room::new();
    room.put(A, &block(v(0.8, 5.0, 0.8), 40), masonry(""), up(2.5));
    room.put(B, &POT.0, POT.1.clone(), up(5.0));
    room.strike(blow(1.0e5).point(v(0.2, 1.5, 0.0)).radius(0.8));
    let snapshots = Vec::from_iter((0..150).map(|_| room.run(1).snapshot()));
    let (end, pieces) = (room.run(150).hash(), room.pieces().count());
    room.cosmetics();
    for snapshot in &snapshots {
        room.restore(snapshot).unwrap();
        assert_eq!(room.run(300 - snapshot.tick() as u32).hash(), end, "from tick {}", snapshot.tick());
    }
    assert_eq!((spawned_and_undone(room.run(1)), room.pieces().count()), ([vec![], vec![]], pieces));
}

#[test]
fn debris_falls_off_a_shelf_that_a_rollback_takes_away() {
    let mut room = Room::new();
    room.put(A, &cube(0.2), generic(r#""geometry_collection_linear_damping": 9"#), up(1.3));
    let snapshot = room.strike(smash()).snapshot();
    room.add_level(LevelId(1), slab(v(4.0, 1.0, 4.0), up(0.5))).unwrap();
    assert!(room.run(200).pieces().all(|piece| piece.pose.translation.y > 1.0));
    room.restore(&snapshot).unwrap();
    assert_eq!(room.run(500).pieces().filter(|piece| piece.pose.translation.y < 0.3).count(), 8);
    assert_eq!(
        Room::with(|settings| settings.seed = 9).restore(&snapshot).unwrap_err().code(),
        Code::WrongState
    );
}
