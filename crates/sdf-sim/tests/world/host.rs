//! The host's level, bodies and batches, and what a renderer or another physics engine needs.

use crate::kit::*;

#[test]
fn props_and_debris_rest_on_each_kind_of_level_shape_and_fall_when_it_goes() {
    let corners = Bounds { min: v(-4.0, -1.0, -4.0), max: v(4.0, 0.0, 4.0) }.corners().into();
    let terrain = ShapeDef::Heightfield { heights: vec![vec![1.0, 0.0, 0.0, 1.0]; 3], size: [24.0, 10.0] };
    for shelf in [box_floor(), mesh_floor(), LevelDef::new(ShapeDef::Hull(corners)), LevelDef::new(terrain)] {
        let mut room = Room::on(slab(v(40.0, 1.0, 40.0), up(-3.5)), |_| {});
        room.run(5).add_level(LevelId(1), shelf).unwrap();
        room.put(A, &cube(0.3), generic(""), up(0.5));
        room.put(B, &cube(0.2), generic(""), v(2.0, 0.5, 0.0));
        room.strike(smash());
        for floor in [0.0, -3.0] {
            assert_near(room.run(360).position(B).y, floor + 0.1, 0.003);
            assert_eq!(
                room.pieces()
                    .filter(|piece| piece.state == PieceState::Settled
                        && (0.0..0.3).contains(&(piece.pose.translation.y - floor)))
                    .count(),
                8
            );
            _ = room.apply(Command::RemoveLevel { level: LevelId(1) });
        }
    }
}

#[test]
fn what_rests_on_an_unloaded_support_is_held_until_it_returns() {
    for (props, level) in [(vec![A], vec![]), (vec![], vec![LevelId(1)])] {
        let mut room = Room::new();
        let support = match props[..] {
            [prop] => {
                Command::Spawn { prop, def: room.def(&block(v(3.0, 1.0, 3.0), 0), sturdy(""), up(0.5)) }
            }
            _ => Command::AddLevel { level: LevelId(1), def: slab(v(3.0, 1.0, 3.0), up(0.5)) },
        };
        room.send(support.clone());
        room.put(B, &POT.0, POT.1.clone(), v(1.0, 1.0, 1.0));
        room.put(C, &cube(0.2), generic(""), up(1.1));
        room.hit(C, smash()).unwrap();
        room.run(300).send(Command::Unload { props, level });
        let on_top = |room: &Room| {
            room.position(B).y > 0.99 && room.pieces().all(|piece| piece.pose.translation.y > 1.0)
        };
        assert!(on_top(room.run(120)) && room.info(B).held);
        room.send(support);
        assert!(on_top(room.run(120)) && !room.info(B).held && !room.info(B).destroyed);
        room.apply(Command::Despawn { prop: A })
            .or_else(|_| room.apply(Command::RemoveLevel { level: LevelId(1) }))
            .unwrap();
        assert!(room.run(300).info(B).destroyed && room.pieces().all(|piece| piece.pose.translation.y < 0.5));
    }
}

#[test]
fn a_platform_carries_props_and_a_host_moved_prop_gives_its_pieces_its_velocity() {
    let mut room = Room::new();
    room.add_body(BodyId(1), BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(v(4.0, 0.2, 4.0))).at(up(1.0)))
        .unwrap();
    let mut lamp =
        room.def(&cube(0.2), sturdy(r#""geometry_collection_break_velocity_cm_s": 0"#), v(1.0, 2.0, 0.0));
    lamp.parent = Some(BodyId(1));
    room.spawn(A, lamp).unwrap();
    room.put(B, &cube(0.2), generic(""), up(1.2));
    for tick in 1..=60 {
        room.move_body(BodyId(1), up(1.0 + tick as f32 / 60.0)).unwrap();
        room.step();
    }
    assert_near(room.position(A).y, 3.0, 1.0e-4);
    assert_near(room.position(B).y, 2.2, 0.01);
    assert_eq!(
        room.strike(blow(100.0)).pieces().filter(|piece| (piece.velocity.y - 1.0).abs() < 0.01).count(),
        8
    );
}

#[test]
fn a_batch_is_all_or_nothing_and_a_group_resets_alone() {
    let mut room = Room::new();
    let def = room.def(&cube(0.2), generic(""), up(0.1));
    let batch = |ids: [u64; 3]| Command::SpawnMany {
        props: ids
            .map(|id| {
                let mut def = def.clone().at(v(id as f32, 0.1, 0.0));
                def.group = Some(id % 2);
                (PropId(id), def)
            })
            .into(),
    };
    assert_eq!(room.apply(batch([1, 2, 1])).unwrap_err().place(), "props[2]");
    assert_eq!(room.props().count(), 0);
    room.send(batch([1, 2, 3]));
    room.attack(Probe::blast(Blast::new(up(0.0), 9.0)), smash()).unwrap();
    room.send(Command::ResetGroup { group: Some(1) });
    assert_eq!(Vec::from_iter(room.props().map(|prop| prop.destroyed)), [false, true, false]);
    assert!(
        room.apply(Command::DespawnMany { props: vec![A, PropId(9)] }).is_err() && room.props().count() == 3
    );
    room.send(Command::DespawnMany { props: vec![A, B, C] });
    assert_eq!((room.props().count(), room.pieces().count(), room.remove_asset(def.asset)), (0, 0, Ok(())));
}

#[test]
fn a_host_that_simulates_debris_gets_the_same_pieces_and_where_to_wake() {
    let [mut ours, mut theirs] = [DebrisMode::Simulated, DebrisMode::Host].map(|mode| {
        let mut room = Room::with(|settings| settings.debris = mode);
        room.put(A, &cube(1.0), generic(""), up(0.5));
        room.strike(smash());
        room
    });
    let handed = theirs.cosmetics();
    assert_eq!((&handed, theirs.pieces().count()), (&ours.cosmetics(), 0));
    let Some(CosmeticKind::PieceSpawned { source: PieceSource::Baked { asset, index }, mass, .. }) =
        handed.last()
    else {
        panic!("pieces come last")
    };
    let piece = theirs.asset(*asset).unwrap().0.piece(*index).unwrap();
    assert!(piece.mass.kg() == *mass && !piece.hulls.is_empty());
    let Some(EventKind::Destroyed { wake_bounds: Some(bounds), .. }) = theirs.events().pop() else {
        panic!("it broke")
    };
    assert_near(
        (bounds.min - v(-0.52, -0.02, -0.52)).norm() + (bounds.max - v(0.52, 1.12, 0.52)).norm(),
        0.0,
        1.0e-5,
    );
    assert_eq!(theirs.collision(A).unwrap(), Collision::Hulls(Vec::new()));
}

#[test]
fn frames_of_any_length_add_up_to_the_right_ticks_and_poses_blend() {
    let mut clock = TickClock::new(&Settings::default());
    assert_eq!((0..1445).map(|_| clock.advance(1.0 / 144.0)).sum::<u32>(), 602);
    assert_eq!([f32::NAN, -1.0, 1000.0].map(|seconds| clock.advance(seconds)), [0, 0, 15]);
    let mut room = Room::new();
    room.put(A, &cube(0.2), generic(""), up(5.0));
    let moved = room.run(30).drain_moved().next().unwrap();
    assert_near(
        moved.blended(0.25).translation.y,
        0.75 * moved.previous.translation.y + 0.25 * moved.current.translation.y,
        1.0e-5,
    );
}

#[test]
fn debug_lines_trace_what_collides_within_the_bounds() {
    let mut room = Room::with_cube(generic(""));
    room.put(B, &cube(1.0), generic(""), v(9.0, 0.5, 0.0));
    let bounds = Bounds { min: up(0.0), max: up(0.0) }.grown(2.0);
    let lines = room.debug_lines(&bounds).unwrap();
    assert!(
        lines.len() == 12
            && lines
                .iter()
                .all(|line| line.object == Object::Prop(A) && (line.ends[0] - line.ends[1]).norm() == 1.0)
    );
    let lines = room.strike(smash()).debug_lines(&bounds).unwrap();
    assert!(lines.len() > 48 && lines.iter().all(|line| matches!(line.object, Object::Piece(_))));
}
