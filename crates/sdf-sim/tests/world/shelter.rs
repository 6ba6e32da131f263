//! What walls keep from swings, chains and blasts.

use crate::kit::*;

const WALL: LevelId = LevelId(1);
const SHELTERED: Option<HitOutcome> = Some(HitOutcome::Rejected(Rejection::Sheltered));

/// A pot on each side of a wall that lies between Z = -0.2 and 0. `A` is behind it.
fn divided(is_prop: bool) -> Room {
    let mut room = Room::new();
    let (size, centre) = (v(6.0, 3.0, 0.2), v(0.0, 1.5, -0.1));
    if is_prop {
        room.put(C, &block(size, 2), sturdy(r#""max_health": 1e6"#), centre);
    } else {
        room.add_level(WALL, slab(size, centre)).unwrap();
    }
    room.place(A, &POT, v(0.0, 0.0, -0.5)).place(B, &POT, v(0.0, 0.0, 0.5));
    room
}

#[test]
fn a_wall_shelters_from_a_slash_and_a_thrust_but_not_from_a_query() {
    let slash = Probe::sweep(ShapeDef::Box(v(0.05, 0.05, 1.2)), v(-1.0, 0.2, 0.0), v(1.0, 0.2, 0.0));
    let thrust = Probe::sweep(ShapeDef::Ball(0.1), v(0.0, 0.2, 1.0), v(0.0, 0.2, -1.0));
    for is_prop in [false, true] {
        for probe in [&slash, &thrust] {
            let mut room = divided(is_prop);
            assert_eq!(room.query(probe).unwrap().len(), 3);
            room.attack(probe.clone(), blow(30.0)).unwrap();
            assert!(!room.is_broken(A) && room.is_broken(B));
            let behind = room.last_attack().iter().find(|reached| reached.touch.object == Object::Prop(A));
            assert_eq!((room.last_attack().len(), behind.unwrap().outcome), (3, SHELTERED));
        }
    }
}

#[test]
fn a_swing_goes_through_a_row_of_loose_props() {
    let mut room = Room::new();
    room.place(A, &CRATE, v(1.0, 0.0, 0.0)).place(B, &CRATE, v(2.1, 0.0, 0.0));
    room.attack(Probe::sweep(ShapeDef::Ball(0.2), up(0.5), v(3.0, 0.5, 0.0)), blow(30.0)).unwrap();
    assert_eq!([A, B].map(|id| room.info(id).health), [70.0; 2]);
}

#[test]
fn a_wall_shelters_from_a_chain() {
    for is_prop in [false, true] {
        let mut room = divided(is_prop);
        room.put(
            PropId(4),
            &cube(0.2),
            generic(r#""allow_destruction_propagation": true"#),
            v(1.0, 0.1, 0.5),
        );
        room.hit(PropId(4), smash()).unwrap();
        assert!(!room.is_broken(A) && room.is_broken(B));
    }
}

#[test]
fn a_blast_just_inside_a_surface_reaches_its_own_side_only() {
    let explode = |mut room: Room, centre: Vec3| {
        room.attack(Probe::blast(Blast::new(centre, 4.0).occlusion(true)), smash()).unwrap();
        room
    };
    for depth in [0.0, 0.002, 0.04] {
        for floor in [box_floor(), mesh_floor()] {
            let mut room = Room::on(floor, |_| {});
            room.place(A, &POT, v(1.5, 0.0, 0.0));
            assert!(explode(room, up(-depth)).is_broken(A), "{depth} m down");
        }
        for is_prop in [false, true] {
            let room = explode(divided(is_prop), v(1.0, 1.0, -depth));
            assert!(!room.is_broken(A) && room.is_broken(B), "{depth} m in");
        }
    }
    let room = explode(divided(false), v(1.0, -0.5, 0.5));
    assert!(!room.is_broken(B), "a buried blast is swallowed");
}

#[test]
fn what_a_blast_breaks_shelters_nothing_from_it() {
    for (health, shelters) in [("1e6", true), ("1", false)] {
        let mut room = Room::new();
        let screen = sturdy(&format!(r#""max_health": {health}"#));
        room.put(C, &block(v(6.0, 3.0, 0.2), 2), screen, v(0.0, 1.5, -0.1));
        room.place(A, &POT, v(0.0, 0.0, -0.5));
        let mut blast = Blast::new(v(0.0, 0.3, 1.0), 5.0);
        blast.occlusion = true;
        room.attack(Probe::blast(blast), blow(500.0)).unwrap();
        assert_eq!([room.is_broken(C), room.is_broken(A)], [!shelters; 2]);
    }
}
