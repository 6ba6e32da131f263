//! The loads in a structure's bonds, and what they break.

use crate::kit::*;

const G: f32 = 9.81;

fn loads(room: &mut Room) -> Vec<BondLoad> {
    room.run(1).bond_loads(A).unwrap().unwrap().collect()
}

/// 4 m long along X and 0.4 m square, 5 m up, and held by its first half metre.
fn cantilever(pieces: u32, settings: &str) -> (Room, Asset) {
    let (mut room, beam) = (Room::new(), block(v(4.0, 0.4, 0.4), pieces));
    let mut def = room.def(&beam, masonry(settings), up(5.0));
    def.anchors = vec![Bounds { min: v(-3.0, 4.0, -1.0), max: v(-1.5, 6.0, 1.0) }];
    room.spawn(A, def).unwrap();
    (room, beam)
}

/// What the bonds across a cut give the pieces `beyond` it: the force, and the moment about the origin.
fn across(loads: &[BondLoad], beyond: impl Fn(u32) -> bool) -> (Vec3, Vec3) {
    let crossing = loads.iter().filter(|load| beyond(load.pieces[0]) != beyond(load.pieces[1]));
    let signed = crossing.map(|load| (load, if beyond(load.pieces[0]) { 1.0 } else { -1.0 }));
    signed.fold(Default::default(), |(force, moment): (Vec3, Vec3), (load, sign)| {
        (force + load.force * sign, moment + (load.moment + load.centre.cross(&load.force)) * sign)
    })
}

/// A bar of 1,000 kg/m³ in a few square-cut lengths.
fn sawn(size: Vec3) -> Asset {
    let mut bake = sdf_author::Bake::new(sdf_author::Preset::named("generic", &sdf_author::Disk).unwrap());
    (bake.choices.pattern, bake.choices.pieces) = (sdf_author::Pattern::Bricks, 5);
    bake.run(&sdf_author::Source::cuboid(size).unwrap(), &sdf_author::Disk).unwrap().asset
}

#[test]
fn each_level_of_a_column_carries_the_weight_above_it() {
    for pieces in [10, 60, 400] {
        let (mut room, column) = (Room::new(), block(v(0.5, 6.0, 0.5), pieces));
        room.put(A, &column, masonry(""), up(3.0));
        let loads = loads(&mut room);
        for height in [-1.5, 0.0, 1.5] {
            let above = |piece: u32| column.pieces[piece as usize].mass.centre().y > height;
            let weight = G
                * (0..pieces)
                    .filter(|&piece| above(piece))
                    .map(|piece| column.pieces[piece as usize].mass.kg())
                    .sum::<f32>();
            assert_near((across(&loads, above).0 - up(weight)).norm() / weight, 0.0, 0.01);
        }
    }
}

#[test]
fn a_cantilever_has_the_textbook_shear_and_bending_moment() {
    let per_metre = 0.4 * 0.4 * 1000.0 * G;
    for pieces in [100, 600] {
        let (mut room, beam) = cantilever(pieces, "");
        let loads = loads(&mut room);
        for station in [-1.0, 0.0] {
            let (force, moment) =
                across(&loads, |piece| beam.pieces[piece as usize].mass.centre().x > station);
            let length = 2.0 - station;
            assert_near(force.y / (per_metre * length), 1.0, 0.05);
            assert_near((moment.z - station * force.y) / (per_metre * length * length / 2.0), 1.0, 0.05);
        }
    }
}

#[test]
fn a_single_bond_has_the_textbook_stress() {
    let (mut room, beam) = (Room::new(), sawn(v(4.0, 0.4, 0.4)));
    let mut def = room.def(&beam, masonry(r#""tension_limit": 1e7, "shear_limit": 1e9"#), up(5.0));
    def.anchors = vec![Bounds { min: v(-3.0, 4.0, -1.0), max: v(-1.3, 6.0, 1.0) }];
    room.spawn(A, def).unwrap();
    let joints = Vec::from_iter(loads(&mut room).into_iter().filter(|load| load.pieces[0] != load.pieces[1]));
    assert!(joints.len() >= 3);
    for load in joints {
        // M c / I, with M = w l² / 2 and I / c = b h² / 6.
        let length = 2.0 - load.centre.x;
        let bending = 0.16 * 1000.0 * G * length * length / 2.0 / (0.064 / 6.0);
        assert_near(load.utilisation * 1.0e7 / bending, 1.0, 0.05);
    }
}

#[test]
fn an_undamaged_structure_never_falls_however_weak_or_often_tapped() {
    let (mut room, _) = cantilever(100, r#""compression_limit": 1, "tension_limit": 1, "shear_limit": 1"#);
    for _ in 0..10 {
        room.strike(blow(0.0)).run(30);
    }
    assert_eq!(room.count(PieceState::Attached), 100);
}

#[test]
fn each_limit_decides_whether_a_struck_cantilever_holds() {
    let holds = |limit: &str| {
        let settings = ["compression_limit", "tension_limit", "shear_limit"]
            .map(|name| format!(r#""{name}": {}"#, if name == limit { 1.0 } else { 1.0e12 }));
        let (mut room, _) = cantilever(200, &settings.join(","));
        room.strike(blow(0.0).point(v(1.9, 5.2, 0.0)).direction(up(-1.0)).impulse(500.0))
            .run(200)
            .count(PieceState::Attached)
            == 200
    };
    assert_eq!(
        ["none", "compression_limit", "tension_limit", "shear_limit"].map(holds),
        [true, false, false, false]
    );
}

#[test]
fn an_impulse_snaps_a_beam_that_its_damage_would_not() {
    for (impulse, snaps) in [(1.0, false), (5000.0, true)] {
        let (mut room, _) =
            cantilever(60, r#""tension_limit": 1e7, "compression_limit": 1e8, "shear_limit": 1e8"#);
        let events = room
            .strike(blow(0.0).point(v(1.9, 5.2, 0.0)).direction(up(-1.0)).impulse(impulse))
            .run(60)
            .events();
        assert_eq!(
            events
                .iter()
                .any(|event| matches!(event, EventKind::BondsBroken { cause: BondCause::Stress, .. })),
            snaps
        );
    }
}

#[test]
fn the_solver_keeps_to_its_iterations() {
    let ticks_to_snap = |iterations| {
        let (mut room, _) = cantilever(100, &format!(r#""iterations_per_tick": {iterations}"#));
        room.strike(blow(0.0).point(v(1.9, 5.2, 0.0)).direction(up(-1.0)).impulse(5000.0)).events();
        let snaps = |event: &EventKind| matches!(event, EventKind::BondsBroken { .. });
        (1..200).find(|_| room.run(1).events().iter().any(snaps)).unwrap()
    };
    // One solve is of the undamaged beam.
    assert!(ticks_to_snap(10_000) <= 2 && ticks_to_snap(4) > 5);
}

#[test]
fn debug_lines_are_redder_where_the_load_is() {
    let (mut room, _) = cantilever(100, r#""tension_limit": 2e6"#);
    loads(&mut room);
    let reddest = |x: f32| {
        let lines =
            room.debug_lines(&Bounds { min: v(x - 0.2, 4.0, -1.0), max: v(x + 0.2, 6.0, 1.0) }).unwrap();
        lines.iter().filter(|line| line.object == Object::Prop(A)).map(|line| line.colour[0]).max().unwrap()
    };
    assert!(reddest(-1.3) > 150 && reddest(1.7) < 40);
}
