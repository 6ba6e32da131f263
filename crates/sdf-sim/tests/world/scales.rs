//! A scale for each prop costs next to nothing, and every scale that spawns can break.

use sdf_core::{Purpose, Random};

use crate::kit::*;

const PROPS: u64 = 1500;

/// The bytes that a world of props holds at its most, and once they all sleep. The asset's own are left out.
fn memory((asset, profile): &(Asset, Profile), mut scale: impl FnMut() -> Vec3) -> [f64; 2] {
    let mut kept = None;
    let used = allocation_counter::measure(|| {
        let room = kept.insert(Room::on(slab(v(140.0, 1.0, 140.0), up(-0.5)), |_| {}));
        let def = room.def(asset, profile.clone(), up(0.0));
        let base = asset.intact.bounds().unwrap().min.y;
        for id in 0..PROPS {
            let scale = scale();
            let at = v((id % 40) as f32 * 3.0 - 60.0, -base * scale.y, (id / 40) as f32 * 3.0 - 60.0);
            room.spawn(PropId(id), def.clone().at(at).scale(scale)).unwrap();
        }
        for _ in 0..200 {
            room.step();
            room.events();
        }
        assert!(room.props().all(|prop| prop.asleep && !prop.destroyed));
    });
    [used.bytes_max as f64, used.bytes_current as f64]
}

fn assert_scales_are_cheap(prop: &(Asset, Profile)) {
    let mut random = Random::new(0, Purpose::Probe, [0, 0]);
    let one = memory(prop, || Vec3::repeat(1.0));
    let many = memory(prop, || Vec3::from([(); 3].map(|()| random.amount(0.7, 1.4))));
    println!("at most and at rest: {one:?} bytes at one scale, and {many:?} at many");
    assert!(many[0] <= 1.5 * one[0] && many[1] <= 1.5 * one[1]);
}

#[test]
fn boxes_at_1500_scales_take_little_more_memory_than_at_one() {
    assert_scales_are_cheap(&(block(Vec3::repeat(0.5), 24), generic("")));
}

#[test]
fn so_do_props_of_several_hulls() {
    assert_scales_are_cheap(&fixture("chair", "wooden_furniture"));
}

#[test]
fn so_do_props_that_collide_as_their_triangles() {
    assert_scales_are_cheap(&fixture_with("statue", "generic", |choices| {
        choices.physics = Some(PhysicsMode::Static)
    }));
}

#[test]
fn a_prop_breaks_into_all_its_pieces_at_the_most_extreme_scales() {
    for code in 0..27 {
        let scale = Vec3::from([code % 3, code / 3 % 3, code / 9].map(|step| [1.0e-3, -1.0, 1.0e3][step]));
        let mut room = Room::new();
        let def = room.def(&POT.0, POT.1.clone(), up(500.0)).scale(scale);
        room.spawn(A, def).unwrap();
        room.run(2).strike(smash().damage(1.0e12));
        assert!(room.info(A).destroyed, "{scale}");
        let (debris, rubble) = (room.run(3).statistics().debris.spawned as usize, room.chunks().len());
        assert_eq!(debris + rubble, POT.0.pieces.len(), "{scale}");
        assert!(
            room.pieces().all(|piece| piece.pose.translation.vector.iter().all(|at| at.is_finite())),
            "{scale}"
        );
    }
}

#[test]
fn a_scaled_prop_is_swept_onto_a_thin_floor_and_goes_on_alike_after_a_join() {
    let mut room = Room::on(mesh_floor(), |_| {});
    let unbreakable = sturdy(r#""physics_mode": "simulated", "minimum_destruction_power": "massive""#);
    let def = room.def(&POT.0, unbreakable, up(30.0)).scale(v(0.5, 0.4, 0.6));
    room.spawn(A, def).unwrap();
    let mut joined = room.clone();
    joined.join(&room.run(60).snapshot().to_bytes()).unwrap();
    assert_eq!(room.run(300).hash(), joined.run(300).hash());
    assert!((-0.01..0.2).contains(&room.position(A).y), "{}", room.position(A));
}
