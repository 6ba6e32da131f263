//! Props collide as they look, and rays follow what is seen.

use std::sync::LazyLock;

use sdf_core::{Purpose, Random};
use sdf_sim::nalgebra::Vector3;

use crate::kit::*;

/// Its seat is 46 by 44 cm, with its top at [`SEAT`]. Its legs are 19 cm from the middle along X, and 18 along Z.
static CHAIR: LazyLock<(Asset, Profile)> = LazyLock::new(|| fixture("chair", "wooden_furniture"));
/// 90 cm high and 69 cm wide, with its lid 3 cm below its rim.
static BARREL: LazyLock<(Asset, Profile)> = LazyLock::new(|| fixture("barrel", "wooden_barrel"));
const SEAT: f32 = 0.4675;

fn scales() -> [Vec3; 4] {
    [Vec3::repeat(1.0), Vec3::repeat(0.5), Vec3::repeat(2.0), v(-1.5, 0.8, 1.2)]
}

fn room_with((asset, profile): &(Asset, Profile), scale: Vec3) -> Room {
    let mut room = Room::new();
    let def = room.def(asset, profile.clone(), up(0.0)).scale(scale);
    room.spawn(A, def).unwrap();
    room
}

#[track_caller]
fn assert_stays(room: &mut Room, prop: PropId, within: f32) {
    let before = room.position(prop);
    let info = room.run(300).info(prop);
    let moved = room.position(prop) - before;
    assert!(
        info.asleep && !info.destroyed && moved.norm() < within,
        "{before:?} moved by {moved:?} at {:?}",
        info.scale
    );
}

#[test]
fn every_fixture_rests_as_it_was_modelled_at_any_scale() {
    let others = [
        ("bottle", "glass_vessel"),
        ("statue", "stone"),
        ("crate", "wooden_crate"),
        ("coffin", "wooden_coffin"),
    ];
    for prop in [POT.clone(), CHAIR.clone(), BARREL.clone()]
        .into_iter()
        .chain(others.map(|(mesh, preset)| fixture(mesh, preset)))
    {
        for scale in scales() {
            assert_stays(&mut room_with(&prop, scale), A, 0.005);
        }
    }
}

#[test]
fn a_jar_stays_where_it_is_set_on_a_seat_under_it_and_inside_the_rim_of_a_barrel() {
    let jar = cube(0.05);
    let places = [
        (&CHAIR, v(0.0, SEAT, 0.0)),
        (&CHAIR, v(0.17, SEAT, 0.16)),
        (&CHAIR, v(0.0, SEAT, -0.17)),
        (&CHAIR, v(0.0, 0.0, 0.0)),
        (&BARREL, v(0.0, 0.87, 0.0)),
        (&BARREL, v(0.1, 0.87, -0.1)),
    ];
    for (prop, place) in places {
        for scale in scales() {
            let mut room = room_with(prop, scale);
            room.put(B, &jar, generic(""), place.component_mul(&scale) + up(0.025));
            assert_stays(&mut room, B, 0.01);
        }
    }
}

#[test]
fn barrels_bottles_and_logs_roll_down_a_gentle_slope_at_any_scale() {
    let on_side = Rotation::from_axis_angle(&Vector3::z_axis(), std::f32::consts::FRAC_PI_2);
    // The log is modelled lying along X. The others are laid so, each with its radius.
    let lying = [
        (BARREL.clone(), Pose::from_parts(up(0.35).into(), on_side), v(1.3, 0.7, 1.3)),
        (fixture("bottle", "glass_vessel"), Pose::from_parts(up(0.042).into(), on_side), v(1.3, 2.0, 1.3)),
        (fixture("log", "wood"), Pose::identity(), v(0.6, 1.3, 1.3)),
    ];
    for ((asset, _), pose, uneven) in lying {
        for scale in [Vec3::repeat(1.0), uneven] {
            // Gravity is tilted by 8° in place of the floor.
            let mut room = Room::with(|settings| settings.gravity = v(0.0, -9.7, 1.37));
            let pose = Pose::from_parts((pose.translation.vector * scale.z).into(), pose.rotation);
            let def = room.def(&asset, sturdy(r#""physics_mode": "simulated""#), pose).scale(scale);
            room.spawn(A, def).unwrap();
            assert!(room.run(150).position(A).z > 1.0, "{:?} at {scale:?}", room.position(A));
        }
    }
}

/// The distance to the nearest triangle of a mesh at `scale`, by trying each.
fn seen_at(mesh: &Mesh, scale: &Vec3, origin: &Vec3, way: &Vec3) -> Option<f32> {
    let distances = mesh.triangles.iter().filter_map(|triangle| {
        let [a, b, c] =
            triangle.map(|corner| Vec3::from(mesh.positions[corner as usize]).component_mul(scale) - origin);
        let sides = [a.cross(&b), b.cross(&c), c.cross(&a)].map(|side| side.dot(way));
        let normal = (b - a).cross(&(c - a));
        (sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0))
            .then(|| normal.dot(&a) / normal.dot(way))
    });
    distances.reduce(f32::min)
}

#[test]
fn rays_hit_the_visible_triangles_at_any_scale_whether_the_prop_is_awake_asleep_or_static() {
    let mut random = Random::new(0, Purpose::Probe, [0, 0]);
    let fixed = fixture_with("chair", "wood", |choices| choices.physics = Some(PhysicsMode::Static));
    for (prop, ticks) in [(&*POT, 0), (&*CHAIR, 0), (&*CHAIR, 300), (&fixed, 0)] {
        for scale in scales() {
            let mut room = room_with(prop, scale);
            let (pose, bounds) = (room.run(ticks).info(A).pose, prop.0.intact.bounds().unwrap());
            let agrees = |_: &u32| {
                let shares = Vec3::from([(); 3].map(|()| random.amount(0.0, 1.0)));
                let way: Vec3 = random.in_ball().normalize().cast();
                let origin =
                    (bounds.min + bounds.size().component_mul(&shares)).component_mul(&scale) - way * 4.0;
                let mut probe =
                    Probe::ray((pose * Pose::from(origin)).translation.vector, pose.rotation * way, 8.0);
                probe.ignore.push(Object::Level(FLOOR));
                match (room.query(&probe).unwrap().pop(), seen_at(&prop.0.intact, &scale, &origin, &way)) {
                    (Some(touch), Some(seen)) => {
                        (touch.distance - seen).abs() < 0.001 && touch.normal.dot(&touch.direction) < 0.0
                    }
                    (ours, seen) => ours.is_none() && seen.is_none(),
                }
            };
            let agreed = (0..300).filter(agrees).count();
            assert!(agreed >= 291, "{agreed} of 300 at {scale:?}");
        }
    }
}

#[test]
fn a_ray_through_the_joints_of_a_crate_hits_it_and_one_from_inside_a_solid_hits_at_once() {
    let planks = fixture("crate", "wooden_crate");
    // Half way up, the joints of the near and the far side are in line.
    let (origin, way) = (v(0.0, 0.5, 3.0), -Vec3::z());
    assert_eq!(seen_at(&planks.0.intact, &Vec3::repeat(1.0), &origin, &way), None);
    for scale in scales() {
        let touch =
            room_with(&planks, scale).cast_ray(origin.component_mul(&scale), way, 9.0).unwrap().unwrap();
        assert_near(touch.point.z, 0.38 * scale.z, 0.001);
        let inside = room_with(&BARREL, scale).cast_ray(up(0.4 * scale.y), way, 0.01).unwrap().unwrap();
        assert_eq!((inside.object, inside.distance), (Object::Prop(A), 0.0));
    }
}

#[test]
fn a_sweep_passes_between_the_legs_of_a_chair_and_stops_at_one() {
    for scale in scales() {
        let room = room_with(&CHAIR, scale);
        let sweep = |x: f32| {
            let [from, to] = [2.0, -2.0].map(|z| v(x, 0.3, z).component_mul(&scale));
            room.query(&Probe::sweep(ShapeDef::Ball(0.03), from, to)).unwrap().pop()
        };
        assert!(sweep(0.0).is_none());
        assert_near(sweep(0.19).unwrap().point.z, 0.2025 * scale.z, 0.02 * scale.z);
    }
}
