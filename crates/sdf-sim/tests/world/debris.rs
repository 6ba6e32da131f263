//! Pieces: how they leave a prop, come to rest and go.

use crate::kit::*;

const NO_LAUNCH: &str = r#""geometry_collection_break_velocity_cm_s": 0"#;

#[test]
fn pieces_start_where_they_were_in_the_prop_and_keep_its_motion() {
    let mut room = Room::new();
    room.put(A, &POT.0, generic(NO_LAUNCH), Pose::new(up(5.0), v(0.3, 0.2, 0.1)));
    let whole = room.run(20).info(A);
    room.hit(A, smash()).unwrap();
    assert_eq!(room.pieces().count(), POT.0.pieces.len());
    for piece in room.pieces() {
        let expected = whole.pose * Pose::from(POT.0.pieces[piece.id.index as usize].mass.centre());
        assert_near((piece.pose.to_matrix() - expected.to_matrix()).amax(), 0.0, 1.0e-5);
        assert_near((piece.velocity - whole.velocity).norm(), 0.0, 1.0e-4);
    }
}

#[test]
fn a_break_with_no_launch_gains_no_energy_and_the_pile_rests() {
    let mut weightless = Room::with(|settings| settings.gravity = Vec3::zeros());
    weightless.put(A, &POT.0, generic(NO_LAUNCH), up(1.0));
    weightless.hit(A, smash()).unwrap();
    for _ in 0..120 {
        let energy: f32 =
            weightless.run(1).pieces().map(|piece| piece.mass * piece.velocity.norm_squared() / 2.0).sum();
        assert!(energy < 1.0e-3, "{energy} J");
    }
    let mut room = Room::new();
    room.put(A, &POT.0, generic(NO_LAUNCH), up(0.0));
    room.hit(A, smash()).unwrap();
    assert_eq!(room.run(420).count(PieceState::Settled), POT.0.pieces.len());
}

#[test]
fn a_dropped_cube_spreads_out_and_nothing_stays_in_the_air() {
    let mut room = Room::new();
    room.put(A, &block(Vec3::repeat(0.3), 20), POT.1.clone(), up(3.0));
    assert_eq!(room.run(420).count(PieceState::Settled), 20);
    let spread = room.pieces().map(|piece| piece.pose.translation.vector.xz().norm()).sum::<f32>() / 20.0;
    assert!(spread > 0.3, "{spread}");
    assert!(room.pieces().all(|piece| (0.0..0.2).contains(&piece.pose.translation.y)));
}

#[test]
fn frozen_pieces_fall_when_the_prop_under_them_goes() {
    for despawn in [false, true] {
        let mut room = Room::new();
        room.put(A, &block(v(3.0, 1.0, 3.0), 0), generic(r#""destruction_mode": "none""#), up(0.5));
        room.put(B, &cube(0.2), generic(NO_LAUNCH), up(1.1));
        room.hit(B, smash()).unwrap();
        assert_eq!(room.run(300).count(PieceState::Settled), 8);
        if despawn {
            room.despawn(A).unwrap()
        } else {
            room.hit(A, smash()).map(drop).unwrap()
        }
        assert_eq!(room.run(300).count(PieceState::Settled), 8);
        assert!(room.pieces().all(|piece| piece.pose.translation.y < 0.2));
    }
}

#[test]
fn mass_is_conserved_through_breaking_splitting_and_resetting() {
    let mut bake = sdf_author::Bake::new(sdf_author::Preset::named("generic", &sdf_author::Disk).unwrap());
    (bake.choices.pieces, bake.choices.second_level_pieces) = (6, 4);
    let baked = bake.run(&sdf_author::Source::cuboid(v(0.25, 0.2, 0.2)).unwrap(), &sdf_author::Disk).unwrap();
    let parent = baked.asset.pieces.iter().position(|piece| !piece.children.is_empty()).unwrap() as u32;
    let mut room = Room::new();
    room.put(A, &baked.asset, baked.profile, up(0.1));
    for life in 0..100 {
        room.hit(A, smash()).unwrap();
        assert!(room.run(2).split_piece(PieceId { prop: A, life, index: parent }, 1.0).unwrap());
        assert!(room.run(2).pieces().count() > 6);
        assert_near(room.pieces().map(|piece| piece.mass).sum(), 10.0, 1.0e-4);
        room.reset(A).unwrap();
        assert_eq!((room.pieces().count(), room.props().count()), (0, 1));
    }
}

#[test]
fn only_what_moved_is_reported_with_its_previous_pose() {
    let mut room = Room::new();
    room.put(A, &cube(0.2), generic(""), up(0.1));
    room.run(180).drain_moved().for_each(drop);
    room.put(B, &cube(0.2), generic(""), v(3.0, 5.0, 0.0));
    let before = room.run(2).info(B).pose;
    let moved =
        Vec::from_iter(room.run(1).drain_moved().map(|moved| (moved.object, moved.previous, moved.current)));
    assert_eq!(moved, [(Object::Prop(B), before, room.info(B).pose)]);
}

#[test]
fn the_flat_poses_and_the_others_are_all_of_a_prop_s_pieces_once() {
    let (mut room, id) = (Room::new(), PropId(1));
    let (asset, profile) = fixture_with("pot", "ceramic", |choices| choices.second_level_pieces = 2);
    room.put(id, &asset, profile, up(0.0));
    let shown = |poses: &PiecePoses| poses.poses.iter().filter(|it| it.scale != Vec3::zeros()).count();
    let intact = room.piece_poses(id).unwrap();
    assert_eq!((intact.poses.len(), shown(&intact)), (asset.all_pieces().count(), 0));

    room.hit(id, smash()).unwrap();
    let broken = room.run(5).piece_poses(id).unwrap();
    assert_eq!(shown(&broken) + broken.others.len(), room.pieces_of(id).count());
    assert_eq!(shown(&broken), asset.pieces.len());
    for piece in room.pieces_of(id).filter(|piece| !broken.others.contains(piece)) {
        assert_eq!(broken.poses[piece.id.index as usize].pose, piece.pose);
    }
    assert!(room.piece_poses(PropId(2)).is_err());
}
