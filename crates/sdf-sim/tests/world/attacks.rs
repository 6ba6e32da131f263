//! Rays, swings and blasts, and the queries that share them.

use crate::kit::*;

const EAST: Vec3 = Vec3::new(1.0, 0.0, 0.0);

/// Three fixed 1 m cubes, their near faces at X = 1, 3 and 5.
fn row() -> Room {
    let mut room = Room::new();
    (1..=3).for_each(|id| room.put(PropId(id), &cube(1.0), sturdy(""), v(2.0 * id as f32 - 0.5, 0.5, 0.0)));
    room
}

fn healths(room: &Room) -> Vec<f32> {
    room.props().map(|prop| prop.health.round()).collect()
}

#[test]
fn a_ray_hits_the_first_thing_that_it_does_not_ignore() {
    let (mut room, ray) = (row(), Probe::ray(up(0.5), EAST, 9.0));
    room.add_body(BodyId(1), pawn().at(up(0.9))).unwrap();
    assert_eq!(room.attack(ray.clone(), blow(10.0)).unwrap(), []);
    let ray = ray.ignore(Object::Body(BodyId(1)));
    assert_eq!(
        room.attack(ray.clone(), blow(10.0)).unwrap()[0].outcome,
        HitOutcome::Survived { health_lost: 10.0 }
    );
    room.attack(ray.ignore(Object::Prop(A)), blow(20.0)).unwrap();
    assert_eq!(healths(&room), [90.0, 80.0, 100.0]);
}

#[test]
fn one_swing_hits_each_prop_once_however_many_ticks_it_takes() {
    let mut room = row();
    for (swing, tick) in [7, 8].into_iter().flat_map(|swing| (0..8).map(move |tick| (swing, tick as f32))) {
        let sweep = Probe::sweep(ShapeDef::Ball(0.2), v(0.5 * tick, 0.5, 0.0), v(0.5 * tick + 0.5, 0.5, 0.0));
        room.run(1).attack(sweep, blow(10.0).attack(swing)).unwrap();
    }
    assert_eq!((healths(&room), room.events().len()), (vec![80.0, 80.0, 100.0], 4));
}

#[test]
fn a_turning_blade_finds_what_lies_between_its_two_poses() {
    let mut room = Room::new();
    room.put(A, &block(v(0.02, 1.0, 0.02), 0), sturdy(""), v(0.9, 0.5, 0.1));
    let blade = ShapeDef::Box(v(2.0, 0.02, 0.04));
    let [from, to] = [0.7, -0.7].map(|turn| Pose::new(up(0.5), up(turn)));
    assert!([from, to].iter().all(|&at| room.query(&Probe::overlap(blade.clone(), at)).unwrap().is_empty()));
    let [touch] = room.query(&Probe::sweep(blade, from, to)).unwrap()[..] else { panic!("one post") };
    assert!(touch.object == Object::Prop(A) && touch.direction.z > 0.9, "{touch:?}");
}

#[test]
fn a_blast_fades_with_distance_and_is_sheltered_only_if_asked() {
    let after = |edit: fn(&mut Blast), wall: bool| {
        let (mut room, mut blast) = (row(), Blast::new(up(0.0), 4.0));
        edit(&mut blast);
        if wall {
            room.add_level(LevelId(1), slab(v(0.1, 9.0, 9.0), 0.5 * EAST)).unwrap();
        }
        room.attack(Probe::blast(blast), blow(80.0)).unwrap();
        healths(&room)
    };
    assert_eq!(after(|_| {}, true), [40.0, 80.0, 100.0]);
    assert_eq!(after(|blast| blast.inner_radius = 2.0, false), [20.0, 60.0, 100.0]);
    assert_eq!(after(|blast| blast.occlusion = true, false), [40.0, 100.0, 100.0]);
    assert_eq!(after(|blast| blast.occlusion = true, true), [100.0; 3]);
    assert_eq!(
        after(|blast| (blast.occlusion, blast.centre) = (true, v(1.5, 0.5, 0.0)), false),
        [20.0, 50.0, 100.0]
    );
}

#[test]
fn a_blast_throws_props_and_their_pieces() {
    let (mut room, mut blast) = (Room::new(), Blast::new(up(1.0), 9.0));
    (blast.inner_radius, blast.push) = (9.0, 40.0);
    room.put(A, &cube(0.2), sturdy(r#""physics_mode": "simulated""#), v(1.0, 1.0, 0.0));
    room.put(B, &cube(0.2), generic(r#""geometry_collection_break_velocity_cm_s": 0"#), v(-1.0, 1.0, 0.0));
    room.attack(Probe::blast(blast), blow(1.0)).unwrap();
    assert_near(room.info(A).velocity.x, 5.0, 0.01);
    assert_eq!(room.pieces().filter(|piece| (piece.velocity.x + 5.0).abs() < 0.01).count(), 8);
}

#[test]
fn a_blast_with_only_a_power_throws_the_hosts_bodies_by_their_mass() {
    let mut room = Room::new();
    for (id, mass, x) in [(0, 10.0, 1.0), (1, 90.0, -1.0)] {
        let def = BodyDef::new(BodyKind::Dynamic { mass }, ShapeDef::Ball(0.1));
        room.add_body(BodyId(id), def.at(v(x, 1.0, 0.0))).unwrap();
    }
    room.add_body(BodyId(2), pawn().at(v(0.0, 1.0, 2.0))).unwrap();
    room.attack(Probe::blast(Blast::new(up(1.0), 9.0).inner_radius(9.0)), Hit::new(Power::Heavy)).unwrap();
    for (id, speed) in [(0, 4.0), (1, 2.0), (2, 0.0)] {
        assert_near(room.body_velocity(BodyId(id)).unwrap().norm(), speed, 0.01);
    }
}

#[test]
fn an_overlap_sees_this_ticks_spawns_and_breaks_and_changes_nothing() {
    let (mut room, all) = (row(), Probe::overlap(ShapeDef::Box(v(20.0, 0.5, 1.0)), up(0.5)));
    let found = |room: &Room| Vec::from_iter(room.query(&all).unwrap().iter().map(|touch| touch.object));
    let before = room.hashes();
    assert_eq!((found(&room), room.hashes()), ([A, B, C].map(Object::Prop).into(), before));
    room.hit(B, blow(100.0).radius(9.0)).unwrap();
    assert_eq!(found(&room), [A, C].map(Object::Prop));
}

#[test]
fn layers_decide_what_collides_and_what_a_probe_finds() {
    let mut room = Room::new();
    room.add_level(LevelId(1), slab(v(9.0, 0.2, 9.0), up(1.0)).layers(Layers { on: 2, ..Layers::default() }))
        .unwrap();
    for (id, collides_with) in [(1, 3), (2, 1), (3, 3), (4, 1)] {
        let def = room
            .def(&cube(0.2), generic(""), v(id as f32 - 2.0, 1.3, 0.0))
            .layers(Layers { on: 4, collides_with });
        room.spawn(PropId(id), def).unwrap();
    }
    [3, 4].into_iter().for_each(|id| _ = room.hit(PropId(id), smash()).unwrap());
    assert!(room.run(240).position(A).y > 1.1 && room.position(B).y < 0.2);
    assert!(room.pieces().all(|piece| (piece.pose.translation.y > 1.0) == (piece.id.prop == C)
        && piece.state == PieceState::Settled));
    let first = |layers| room.query(&Probe::ray(up(3.0), up(-1.0), 9.0).layers(layers)).unwrap()[0].object;
    assert_eq!([7, 5, 1].map(first), [Object::Level(LevelId(1)), Object::Prop(B), Object::Level(FLOOR)]);
}
