//! Other engines' axes and units.

use crate::kit::*;

const ALL: [Convention; 4] = [Convention::Gltf, Convention::Godot, Convention::Unity, Convention::Unreal];

fn quaternion(parts: [f32; 4]) -> Rotation {
    Rotation::new_unchecked(parts.into())
}

#[track_caller]
fn assert_close(found: Vec3, expected: Vec3) {
    assert!((found - expected).norm() <= 1.0e-5 * expected.norm(), "{found} is not {expected}");
}

#[test]
fn converted_quantities_still_obey_mechanics() {
    let pose =
        Pose::from_parts(v(1.0, 2.0, 3.0).into(), Rotation::new_normalize([1.0, 2.0, 3.0, 4.0].into()));
    let (arm, spin, scale) = (v(0.3, -0.7, 0.2), v(2.0, 5.0, -1.0), v(2.0, 3.0, -4.0));
    for convention in ALL {
        let (out, back) = (convention.to_host(), convention.to_sdf());
        let placed = |pose: Pose, scale: Vec3, at: Vec3| {
            (pose * Pose::from(at.component_mul(&scale))).translation.vector
        };
        assert_close(
            placed(out.convert(pose), out.scale(scale), out.vector(arm)),
            out.vector(placed(pose, scale, arm)),
        );
        assert_close(out.spin(spin).cross(&out.vector(arm)), out.vector(spin.cross(&arm)));
        assert_eq!(back.convert(out.convert(pose)), pose);
        let bounds = Bounds { min: v(-1.0, 2.0, 3.0), max: v(4.0, 5.0, 7.0) };
        assert_eq!(Some(out.convert(bounds)), Bounds::of(bounds.corners().map(|corner| out.vector(corner))));
    }
}

#[test]
fn each_engine_gets_its_own_winding() {
    // Whether the cross product of a triangle's first two edges points out of its front.
    for (convention, outwards) in ALL.into_iter().zip([true, false, true, false]) {
        let mesh = convention.to_host().convert(cube(1.0).intact.clone());
        for (corners, [a, b, c]) in mesh.triangles.iter().zip(mesh.faces()) {
            let normal = Vec3::from(mesh.normals[corners[0] as usize]).cast();
            assert_eq!((b - a).cross(&(c - a)).dot(&normal) > 0.0, outwards, "{convention:?}");
            assert!(a.dot(&normal) > 0.0);
        }
        let back = convention.to_sdf().convert(mesh);
        assert_eq!(
            (&back.positions, &back.triangles),
            (&cube(1.0).intact.positions, &cube(1.0).intact.triangles)
        );
    }
}

/// One scene, written out by hand as each engine's user would.
struct Scene {
    convention: Convention,
    gravity: Vec3,
    ground: ShapeDef,
    pot: Vec3,
    turn: [f32; 4],
    scale: Vec3,
    push: Vec3,
    ray: (Vec3, Vec3, f32),
    impulse: f32,
}

impl Scene {
    fn play(&self) -> (World, Vec<AnyEvent>) {
        let inward = self.convention.to_sdf();
        let mut settings = self.convention.to_host().convert(Settings::default());
        settings.gravity = self.gravity;
        let mut world = World::new(inward.convert(settings)).unwrap();
        let pot = world.add_asset(POT.0.clone(), POT.1.clone()).unwrap();
        let def = PropDef::new(pot).at(Pose::from_parts(self.pot.into(), quaternion(self.turn)));
        let (origin, direction, length) = self.ray;
        for command in [
            Command::AddLevel { level: FLOOR, def: LevelDef::new(self.ground.clone()) },
            Command::Spawn { prop: A, def: def.scale(self.scale) },
            Command::Push { prop: A, impulse: self.push, point: Some(self.pot) },
            Command::Attack {
                probe: Probe::ray(origin, direction, length),
                hit: smash().impulse(self.impulse),
            },
        ] {
            world.apply(inward.convert(command)).unwrap();
            world.step();
        }
        (0..40).for_each(|_| world.step());
        let events = world.drain_all_events().collect();
        (world, events)
    }
}

#[test]
fn one_scene_has_one_outcome_in_every_convention() {
    let ground =
        |rows: [[f32; 2]; 2], size| ShapeDef::Heightfield { heights: rows.map(Vec::from).into(), size };
    let gltf = Scene {
        convention: Convention::Gltf,
        gravity: v(0.0, -9.81, 0.0),
        ground: ground([[0.0, 0.2], [0.1, 0.3]], [8.0, 6.0]),
        pot: v(0.27, 0.5, 0.12),
        turn: [0.0, 0.6, 0.0, 0.8],
        scale: v(1.0, 1.5, 1.25),
        push: v(0.1, 0.2, 0.3),
        ray: (v(2.0, 0.8, 0.12), v(-1.0, 0.0, 0.0), 3.0),
        impulse: 4.0,
    };
    let unity = Scene {
        convention: Convention::Unity,
        ground: ground([[0.2, 0.0], [0.3, 0.1]], [8.0, 6.0]),
        pot: v(-0.27, 0.5, 0.12),
        turn: [0.0, -0.6, 0.0, 0.8],
        push: v(-0.1, 0.2, 0.3),
        ray: (v(-2.0, 0.8, 0.12), v(1.0, 0.0, 0.0), 3.0),
        ..gltf
    };
    let unreal = Scene {
        convention: Convention::Unreal,
        gravity: v(0.0, 0.0, -981.0),
        ground: ground([[0.0, 20.0], [10.0, 30.0]], [800.0, 600.0]),
        pot: v(27.0, 12.0, 50.0),
        turn: [0.0, 0.0, -0.6, 0.8],
        scale: v(1.0, 1.25, 1.5),
        push: v(10.0, 30.0, 20.0),
        ray: (v(200.0, 12.0, 80.0), v(-1.0, 0.0, 0.0), 300.0),
        impulse: 400.0,
    };
    let (expected, expected_events) = gltf.play();
    assert!(expected.prop(A).unwrap().destroyed && expected.pieces().count() > 5);
    for scene in [unity, unreal] {
        let (world, events) = scene.play();
        assert_eq!((world.hash(), world.debris_hash()), (expected.hash(), expected.debris_hash()));
        assert_eq!(events, expected_events);
        // The host hears of the hit where its ray ran, with the impulse that it gave.
        let reported = scene.convention.to_host().convert(events);
        let AnyEvent::Gameplay(Event { kind: EventKind::HitAccepted { hit, .. }, .. }) = &reported[0] else {
            panic!("{:?} is no hit", reported[0]);
        };
        assert_close((hit.point.unwrap() - scene.ray.0).normalize(), scene.ray.1);
        assert_eq!((hit.impulse, hit.direction), (Some(scene.impulse), Some(scene.ray.1)));
    }
}
