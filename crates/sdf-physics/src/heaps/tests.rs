use sdf_core::Pose;

use super::*;
use crate::testing::{ROUGH, add_cube, at, point, random, settle, space_with_floor, workers};
use crate::{BodyMass, BodySpec, BodyState, Motion, Omitted, Role, Shape, Strength};

/// Touching cubes that have fallen asleep: so many along X, up, and along Z. The first is at X = -19 and Z = 0.
fn heap(counts: [u32; 3]) -> (Space<u32>, Vec<Handle>) {
    let (mut space, _) = space_with_floor(60.0);
    let cubes = add_heap(&mut space, counts, 0.0);
    settle(&mut space);
    (space, cubes)
}

fn add_heap(space: &mut Space<u32>, [long, high, deep]: [u32; 3], base: f32) -> Vec<Handle> {
    let add = |index: u32| {
        let [x, y, z] = [index % long, index / long % high, index / (long * high)].map(|at| 0.5 * at as f32);
        add_cube(space, index + 1, at(x - 19.0, base + y + 0.25, z))
    };
    (0..long * high * deep).map(add).collect()
}

fn add_host_body(space: &mut Space<u32>, shape: &Shape, motion: Motion, pose: Pose) -> Handle {
    space.add(u32::MAX, &BodySpec::new(shape, motion, BodyState::at(pose), ROUGH))
}

fn active(space: &Space<u32>) -> usize {
    space.active.rapier.colliders.len()
}

fn place(space: &Space<u32>, body: Handle) -> Vec3 {
    space.state(body).pose.translation.vector
}

#[test]
fn a_nudge_wakes_only_a_corner_of_a_large_heap() {
    for counts in [[30, 1, 30], [20, 3, 20]] {
        let (mut space, cubes) = heap(counts);
        space.push(cubes[0], &Vec3::new(0.5, 0.0, 0.0), None);
        for _ in 0..90 {
            space.step(&workers());
            assert!(active(&space) < cubes.len() / 8, "{} of {counts:?}", active(&space));
        }
        assert!(space.is_at_rest() && active(&space) == 0);
    }
}

#[test]
fn a_pawn_that_brushes_along_a_heap_leaves_it_asleep_behind_itself() {
    let (mut space, cubes) = heap([70, 1, 20]);
    let pose = |tick: u32| at(0.05 * tick as f32 - 19.0, 0.91, -0.54);
    let motion = Motion::Pawn(Strength { kg: 80.0, newtons: 1000.0 });
    let pawn = add_host_body(&mut space, &Shape::capsule(0.3, 1.8), motion, pose(0));
    let mut told_awake = BTreeSet::new();
    for tick in 1..680 {
        space.move_kinematic(pawn, &pose(tick));
        space.step(&workers());
        assert!(active(&space) < 250, "{} at tick {tick}", active(&space));
        for &body in space.moved() {
            _ = if space.state(body).asleep { told_awake.remove(&body.0) } else { told_awake.insert(body.0) };
        }
    }
    assert!(!told_awake.is_empty() && space.state(cubes[0]).asleep);
    assert!(cubes.iter().all(|&cube| told_awake.contains(&cube.0) != space.state(cube).asleep));
}

#[test]
fn a_heap_that_is_kept_awake_at_one_corner_falls_asleep_elsewhere() {
    let (mut space, _) = space_with_floor(60.0);
    let cubes = add_heap(&mut space, [20, 1, 20], 0.005);
    for _ in 0..200 {
        space.wake(cubes[0]);
        space.step(&workers());
    }
    assert!(active(&space) < 40 && space.state(cubes[399]).asleep, "{}", active(&space));
}

#[test]
fn a_blow_drives_a_long_row_as_far_as_if_all_of_it_were_awake() {
    let driven = |wakes_all: bool| {
        let (mut space, cubes) = heap([70, 1, 1]);
        cubes.iter().filter(|_| wakes_all).for_each(|&cube| space.wake(cube));
        let shape = Shape::cuboid(&Vec3::repeat(0.5));
        let motion = Motion::Dynamic(BodyMass::of_primitive(&shape, 300.0).unwrap());
        let state = BodyState { velocity: Vec3::x() * 6.0, ..BodyState::at(at(-19.6, 0.25, 0.0)) };
        space.add(99, &BodySpec::new(&shape, motion, state, ROUGH));
        settle(&mut space);
        place(&space, cubes[69]).x - 15.5
    };
    let (local, whole) = (driven(false), driven(true));
    assert!(whole > 0.1 && (local / whole - 1.0).abs() < 0.1, "{local} and {whole} m");
}

#[test]
fn a_column_in_a_large_heap_falls_as_one_when_its_base_goes() {
    let (mut space, _) = space_with_floor(60.0);
    // The columns stand 1 cm apart, so that friction holds none up.
    let mut add = |index: u32| {
        add_cube(&mut space, index + 1, at(0.51 * (index / 8) as f32, 0.25 + 0.5 * (index % 8) as f32, 0.0))
    };
    let cubes = Vec::from_iter((0..160).map(&mut add));
    settle(&mut space);
    space.remove(cubes[0]);
    (0..2).for_each(|_| space.step(&workers()));
    assert!(space.state(cubes[7]).velocity.y < -0.1 && space.state(cubes[159]).asleep);
    settle(&mut space);
    assert!((place(&space, cubes[7]).y - 3.25).abs() < 0.02);
}

#[test]
fn a_slow_lift_takes_all_of_a_large_heap_with_it() {
    let (mut space, _) = space_with_floor(60.0);
    let pose = |tick: u32| at(-17.0, 1.9 - 0.0003 * tick as f32, 2.0);
    let lift =
        add_host_body(&mut space, &Shape::cuboid(&Vec3::new(6.0, 0.2, 6.0)), Motion::Kinematic, pose(0));
    let cubes = add_heap(&mut space, [5, 5, 4], 2.0);
    settle(&mut space);
    let before = Vec::from_iter(cubes.iter().map(|&cube| place(&space, cube).y));
    for tick in 1..=300 {
        space.move_kinematic(lift, &pose(tick));
        space.step(&workers());
    }
    for (&cube, before) in cubes.iter().zip(before) {
        assert!((before - place(&space, cube).y - 0.09).abs() < 0.005);
    }
}

#[test]
fn no_body_that_is_free_to_move_reaches_into_the_sleeping_set_and_all_comes_to_rest() {
    let (mut space, cubes) = heap([12, 2, 12]);
    let (mut random, mut had_locks) = (random(1), false);
    for tick in 0..300 {
        if tick % 50 == 0 {
            space.accelerate(cubes[random.index(cubes.len())], &point(&mut random, 6.0));
        }
        space.step(&workers());
        had_locks |= space.active.has_locked_bodies();
        for &mover in
            space.moved().iter().filter(|&&body| !space.state(body).asleep && !space.is_locked(body))
        {
            for other in space.sleeping.near(&space.bounds(mover)) {
                assert!(
                    !space.within(other, space.shape(mover), &space.state(mover).pose, 0.0),
                    "tick {tick}"
                );
            }
        }
    }
    settle(&mut space);
    assert!(had_locks && cubes.iter().all(|&cube| place(&space, cube).y > 0.24));
}

#[test]
fn a_space_that_is_packed_with_locked_bodies_and_newcomers_goes_on_alike() {
    let (mut space, mut bodies) = heap([12, 1, 12]);
    space.push(bodies[0], &Vec3::x(), None);
    space.step(&workers());
    bodies.extend([0.25, 2.0].map(|height| add_cube(&mut space, 200 + height as u32, at(0.0, height, 0.0))));
    assert!(space.active.has_locked_bodies());

    let floor = Shape::cuboid(&Vec3::new(40.0, 1.0, 40.0));
    let floor = Omitted { tag: 0, handles: &[Handle(0)], shape: floor, is_static: true };
    let omitted = bodies.iter().map(|body| Omitted {
        tag: space.tag(*body),
        handles: std::slice::from_ref(body),
        shape: space.shape(*body).clone(),
        is_static: false,
    });
    let empty = Space::new(Role::Gameplay, &space.gravity(), space.step_length());
    let mut copy = empty.unpack(&space.pack(), omitted.chain([floor])).unwrap();
    for space in [&mut space, &mut copy] {
        space.push(bodies[1], &Vec3::new(6.0, 0.0, 2.0), None);
        (0..60).for_each(|_| space.step(&workers()));
    }
    assert!(bodies.iter().all(|&body| space.state(body) == copy.state(body)));
}
