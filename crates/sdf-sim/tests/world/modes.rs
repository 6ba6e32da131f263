//! Physics modes, overrides, statuses and reset.

use crate::kit::*;

fn mode(name: &str) -> Profile {
    generic(&format!(r#""physics_mode": "{name}""#))
}

fn falls(room: &mut Room) -> bool {
    let before = room.position(A).y;
    room.run(10).position(A).y < before
}

#[test]
fn the_mode_and_the_override_decide_the_body() {
    use {PhysicsOverride::*, PhysicsStatus::*, PropBody::*};
    for (name, arrives, physics, body, effective, status) in [
        ("keep_existing", Fixed, UseProfile, Fixed, PhysicsMode::KeepExisting, KeptExisting),
        ("keep_existing", Dynamic, UseProfile, Dynamic, PhysicsMode::KeepExisting, KeptExisting),
        ("keep_existing", Host, UseProfile, Host, PhysicsMode::KeepExisting, KeptExisting),
        ("static", Dynamic, UseProfile, Fixed, PhysicsMode::Static, AppliedStatic),
        ("static", Host, UseProfile, Host, PhysicsMode::Static, AppliedStatic),
        ("simulated", Fixed, UseProfile, Dynamic, PhysicsMode::Simulated, AppliedSimulated),
        ("simulated", Dynamic, ForceStatic, Fixed, PhysicsMode::Static, AppliedStatic),
        ("static", Fixed, ForceSimulated, Dynamic, PhysicsMode::Simulated, AppliedSimulated),
    ] {
        let mut room = Room::new();
        let def = room.def(&cube(0.2), mode(name), up(2.0)).body(arrives).physics(physics);
        room.spawn(A, def).unwrap();
        let info = room.info(A);
        assert_eq!((info.body, info.physics_mode, info.physics_status), (body, effective, status));
        assert_eq!(falls(&mut room), body == Dynamic, "{name} {arrives:?} {physics:?}");
    }
}

#[test]
fn an_override_applies_at_once_and_to_one_prop_only() {
    let mut room = Room::new();
    room.put(A, &cube(0.2), mode("static"), up(5.0));
    room.put(B, &cube(0.2), mode("static"), v(1.0, 5.0, 0.0));
    room.set_physics(A, PhysicsOverride::ForceSimulated).unwrap();
    assert_eq!(room.position(A), up(5.0));
    assert!(falls(&mut room));
    assert_eq!(room.position(B).y, 5.0);
    room.set_physics(A, PhysicsOverride::UseProfile).unwrap();
    assert!(!falls(&mut room));
}

#[test]
fn an_override_on_a_broken_prop_waits_for_the_reset() {
    let mut room = Room::new();
    room.put(A, &cube(0.2), mode("static"), up(5.0));
    room.hit(A, smash()).unwrap();
    room.set_physics(A, PhysicsOverride::ForceSimulated).unwrap();
    assert_eq!(room.info(A).physics_status, PhysicsStatus::NotApplied);
    room.reset(A).unwrap();
    assert!(falls(&mut room));
}

#[test]
fn a_simulated_prop_has_the_worlds_gravity_and_no_other() {
    let mut room = Room::with(|settings| settings.gravity = v(1.0, 0.0, 0.0));
    room.put(A, &cube(0.2), mode("simulated"), up(2.0));
    assert_near((room.run(60).info(A).velocity - v(1.0, 0.0, 0.0)).norm(), 0.0, 1.0e-3);
}

fn with_hull_scale(height: f32) -> Asset {
    edited(&cube(1.0), |data| {
        let Collision::Hulls(hulls) = &mut data.collision else { panic!("a box has a hull") };
        hulls[0] = hulls[0].transformed(&v(1.0, height, 1.0), &Vec3::zeros());
    })
}

#[test]
fn each_refusal_has_its_status_and_leaves_the_prop_as_it_was() {
    use PhysicsStatus::*;
    let plain: fn(&mut PropDef) = |_| {};
    for (asset, edit, status) in [
        (Asset::new(AssetData::default()).unwrap(), plain, RefusedNoIntact),
        (cube(1.0), |def| def.parent = Some(BodyId(1)), RefusedIntactNotRoot),
        (cube(1.0), |def| def.composite = true, RefusedMultipleDestructibles),
        (
            edited(&cube(1.0), |data| data.collision = Collision::Hulls(Vec::new())),
            plain,
            RefusedNoSimpleCollision,
        ),
        (with_hull_scale(0.24), plain, RefusedNoSimpleCollision),
        (edited(&cube(1.0), |data| data.collision = Collision::Triangles), plain, RefusedComplexAsSimple),
        (edited(&cube(1.0), |data| data.mass = Mass::default()), plain, RefusedByPhysicsEngine),
    ] {
        let mut room = Room::new();
        room.add_body(BodyId(1), pawn().at(v(5.0, 1.0, 0.0))).unwrap();
        let mut def = room.def(&asset, mode("simulated"), up(2.0));
        edit(&mut def);
        room.spawn(A, def).unwrap();
        assert!(
            matches!(room.events()[..], [EventKind::PhysicsRefused { status: told, .. }] if told == status)
        );
        assert_eq!(room.info(A).physics_status, status);
        assert!(!falls(&mut room), "{status:?}");
        let solid = room.cast_ray(up(4.0), up(-1.0), 9.0).unwrap().unwrap().object == Object::Prop(A);
        assert_eq!(solid, status != RefusedNoIntact);
    }
}

#[test]
fn a_prop_simulates_as_its_hull_if_that_spans_a_quarter() {
    let mut room = Room::new();
    room.put(A, &with_hull_scale(0.25), mode("simulated"), up(1.0));
    assert_near(room.run(120).position(A).y, 0.125, 0.002);
}

#[test]
fn the_one_hull_that_can_be_asked_for_has_at_most_26_faces_and_holds_the_mesh() {
    let pot =
        fixture_with("pot", "ceramic", |choices| choices.collision = sdf_author::IntactCollision::Hull).0;
    let Collision::Hulls(hulls) = &pot.collision else { panic!("a simulated bake has a hull") };
    let [hull] = &hulls[..] else { panic!("there is one") };
    let mut faces = Vec::from_iter(hull.triangles().iter().map(|face| {
        let [a, b, c] = face.map(|corner| hull.points()[corner as usize]);
        (b - a).cross(&(c - a))
    }));
    let area: f32 = faces.iter().map(Vec3::norm).sum();
    for direction in (0..27)
        .map(|code| v((code % 3 - 1) as f32, (code / 3 % 3 - 1) as f32, (code / 9 - 1) as f32))
        .filter_map(|steps| steps.try_normalize(0.0))
    {
        let of_mesh =
            pot.intact.positions.iter().map(|&at| Vec3::from(at).dot(&direction)).fold(-1.0, f32::max);
        assert_near(hull.points().iter().map(|at| at.dot(&direction)).fold(-1.0, f32::max), of_mesh, 0.001);
        faces.retain(|face| face.normalize().dot(&direction) < 0.9999);
    }
    // Corners a fraction of a millimetre apart are merged, which tilts the slivers between them.
    assert!(faces.iter().map(Vec3::norm).sum::<f32>() < 0.01 * area);
}

#[test]
fn reset_returns_a_simulated_prop_to_its_place_whether_broken_or_only_pushed() {
    for broken in [false, true] {
        let (mut room, placed) = (Room::new(), Pose::new(up(1.0), up(0.5)));
        room.put(A, &cube(0.2), mode("simulated"), placed);
        room.push(A, v(20.0, 0.0, 0.0));
        room.run(15);
        if broken {
            room.hit(A, smash()).unwrap();
        }
        room.reset(A).unwrap();
        let info = room.info(A);
        assert_eq!((info.pose, info.velocity, info.destroyed, info.life), (placed, Vec3::zeros(), false, 1));
        assert_eq!(room.pieces().count(), 0);
        assert_near(room.run(90).position(A).y, 0.1, 0.002);
    }
}

#[test]
fn reset_does_not_teleport_a_prop_that_keeps_its_own_physics() {
    let mut room = Room::new();
    let def = room.def(&cube(0.2), mode("keep_existing"), up(1.0)).body(PropBody::Dynamic);
    room.spawn(A, def).unwrap();
    room.run(60).hit(A, smash()).unwrap();
    room.reset(A).unwrap();
    assert_near(room.position(A).y, 0.1, 0.002);
}

#[test]
fn a_scaled_or_mirrored_prop_has_the_right_shape_and_mass() {
    let (mut room, scale) = (Room::new(), v(-2.0, 0.5, 3.0));
    let def = room.def(&POT.0, POT.1.clone(), up(0.01)).scale(scale);
    room.spawn(A, def).unwrap();
    // One ray meets the rim, and one goes in at the mouth.
    for (x, height) in [(0.207, 0.2), (0.0, 0.0075)] {
        assert_near(
            room.run(60).cast_ray(v(x, 1.0, 0.0), up(-1.0), 9.0).unwrap().unwrap().point.y,
            height,
            0.002,
        );
    }
    room.hit(A, smash()).unwrap();
    assert_near(room.pieces().map(|piece| piece.mass).sum(), 3.0 * POT.0.mass.kg(), 0.001);
    for piece in room.pieces() {
        let expected = POT.0.pieces[piece.id.index as usize].mass.centre().component_mul(&scale);
        assert_near((piece.pose.translation.vector - expected).norm(), 0.0, 0.002);
    }
}
