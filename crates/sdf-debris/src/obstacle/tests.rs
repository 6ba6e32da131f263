use sdf_core::vectors::small_turn;
use sdf_core::{Pose, Vec3};
use sdf_fracture::Hull;

use crate::testing::*;
use crate::{Convex, Material, Rest, Shape};

const DOOR: Name = Name::Body(0);

/// Level floors with seams every 40 cm.
fn seamed_floors(rate: u32) -> [Yard; 3] {
    let mut yards = [(); 3].map(|()| Yard::new(rate, GRAVITY));
    yards[0].add_thing(Name::Level(0), grid(30, 0.4, |x, z| v(x, 0.0, z)), Vec3::zeros());
    for strip in 0..30 {
        let x = (strip as f32 - 14.5) * 0.4;
        yards[1].add_box(Name::Level(strip), v(0.4, 0.3, 12.0), v(x, -0.15, 0.0));
        // Each is a mesh of its own, whose corners fall along its neighbours' edges.
        let sheet =
            grid(1 + strip as u32 % 3, 1.0 / (1 + strip % 3) as f32, |a, b| v(x + 0.4 * a, 0.0, 12.0 * b));
        yards[2].add_thing(Name::Level(strip), sheet, Vec3::zeros());
    }
    yards
}

#[test]
fn a_piece_slides_over_seams_as_over_one_face() {
    for (rate, speed) in [(30, 1.0), (30, 8.0), (60, 0.4), (60, 3.0), (144, 8.0)] {
        for size in [v(0.1, 0.1, 0.1), v(0.9, 0.02, 0.2), v(0.15, 0.004, 0.1)] {
            for (floor, mut yard) in seamed_floors(rate).into_iter().enumerate() {
                yard.material = Material::default();
                let velocity = v(speed, 0.0, 0.3 * speed);
                let pose = Pose::from_parts(v(-4.5, size.y / 2.0, -1.0).into(), small_turn(v(0.0, 0.5, 0.0)));
                let slot = yard.throw(&block(size), pose, velocity, Vec3::zeros());
                for _ in 0..rate {
                    yard.step();
                    let motion = yard.solver.motion(slot);
                    let is_smooth = (motion.velocity - velocity).xz().norm() < 0.01 * speed
                        && (motion.pose.translation.y - size.y / 2.0).abs() < 0.002;
                    assert!(is_smooth, "{size:?} on floor {floor} at {rate} Hz: {motion:?}");
                }
            }
        }
    }
}

#[test]
fn a_step_stops_a_sliding_piece() {
    for height in [0.02, 0.1, 1.0] {
        let mut yard = Yard::with_floor(60, GRAVITY);
        yard.material.friction = 0.05;
        yard.add_box(Name::Level(1), v(2.0, height, 4.0), v(2.0, height / 2.0, 0.0));
        let slot = yard.throw(&block(v(0.3, 0.06, 0.3)), v(0.0, 0.03, 0.0), v(1.5, 0.0, 0.0), Vec3::zeros());
        let at = yard.run(3.0).at(slot);
        assert!(at.x < 0.852 && (at.y - 0.03).abs() < 0.002, "{at:?} at a step of {height} m");
    }
}

#[test]
fn a_fast_piece_that_just_misses_an_edge_flies_on() {
    let mut yard = Yard::new(30, 0.0);
    yard.add_box(Name::Level(0), v(2.0, 2.0, 2.0), v(-1.0, -1.0, 0.0));
    for (lane, start) in [1.9, 2.2, 2.5, 2.8].into_iter().enumerate() {
        let at = v(0.17 - start, start, 0.3 * lane as f32);
        yard.throw(&block(Vec3::repeat(0.1)), at, v(30.0, -30.0, 0.0), Vec3::zeros());
    }
    yard.run(0.3);
    assert!(yard.slots.iter().all(|&slot| yard.solver.motion(slot).velocity == v(30.0, -30.0, 0.0)));
}

#[test]
fn a_plank_rests_across_a_ridge_a_rail_and_the_edge_of_a_table() {
    let ridge = grid(4, 1.0, |x, z| v(x, -z.abs(), z));
    let rail = vec![Convex::capsule([v(-2.0, -0.05, 0.0), v(2.0, -0.05, 0.0)], 0.05)];
    for (parts, x) in [(ridge, 0.0), (rail, 0.0), (grid(1, 2.0, |x, z| v(x, 0.0, z)), 0.9)] {
        let mut yard = Yard::new(60, GRAVITY);
        yard.add_thing(Name::Level(0), parts, Vec3::zeros());
        // A second of each keeps it from tipping sideways.
        yard.add_box(Name::Level(1), v(4.0, 0.1, 0.1), v(0.0, -0.05, 0.4));
        let slot = yard.put(&block(v(1.0, 0.04, 0.7)), v(x, 0.05, 0.2));
        let at = yard.run(2.0).at(slot);
        assert!((at - v(x, 0.02, 0.2)).norm() < 0.003 && yard.solver.rest(slot) == Rest::Asleep, "{at:?}");
    }
}

#[test]
fn a_thin_deck_carries_pieces_up_along_and_round() {
    for rate in [30, 60] {
        let mut yard = Yard::new(rate, GRAVITY);
        yard.add_box(DOOR, v(6.0, 0.01, 6.0), v(0.0, -0.005, 0.0));
        let random = &mut random(3);
        for place in 0..25 {
            let at = v((place % 5 - 2) as f32 * 0.4, 0.2, (place / 5 - 2) as f32 * 0.4);
            yard.put(&shape(&any_hull(random, 0.15)), at);
        }
        let before = Vec::from_iter(yard.run(3.0).slots.clone().into_iter().map(|slot| yard.at(slot)));
        let mut pose = Pose::identity();
        for step in 1..=2 * rate {
            // It starts upwards at once, and gathers speed otherwise.
            let time = step as f32 / rate as f32;
            pose = Pose::from_parts(
                v(0.4 * time * time, 4.0 * time - 0.005, 0.0).into(),
                small_turn(v(0.0, 0.1 * time * time, 0.0)),
            );
            yard.step_moving(DOOR, pose);
        }
        for (&slot, before) in yard.slots.iter().zip(before) {
            let on_deck = pose.inverse_transform_point(&yard.at(slot).into()).coords;
            assert!(
                on_deck.y > 0.005 && (on_deck - before).norm() < 0.15,
                "{on_deck:?} was {before:?} at {rate} Hz"
            );
        }
    }
}

#[test]
fn a_thin_door_that_goes_past_a_piece_in_one_step_takes_it_along() {
    let mut yard = Yard::with_floor(30, GRAVITY);
    let slot = yard.put(&block(Vec3::repeat(0.05)), v(1.1, 0.025, 0.0));
    yard.add_box(DOOR, v(0.01, 2.0, 2.0), v(0.0, 1.0, 0.0));
    yard.run(1.0);
    for step in 1..20 {
        yard.step_moving(DOOR, v(0.4 * step as f32, 1.0, 0.0));
        assert!(yard.at(slot).x > 0.4 * step as f32, "step {step}: {:?}", yard.at(slot));
    }
}

#[test]
fn a_squeezed_piece_is_neither_pressed_into_the_level_nor_shot_away() {
    let pawn = || vec![Convex::capsule([v(0.0, -0.6, 0.0), v(0.0, 0.6, 0.0)], 0.3)];
    let crate_ = || vec![Convex::cuboid(&v(0.6, 1.8, 0.6))];
    // One comes down on it, and one pushes it against the wall.
    for (start, end) in [(v(0.05, 2.0, 0.0), v(0.05, 0.9, 0.0)), (v(-1.0, 0.9, 0.0), v(0.7, 0.9, 0.0))] {
        for (seed, parts) in (0..20).map(|seed| (seed, if seed % 2 == 0 { pawn() } else { crate_() })) {
            let mut yard = Yard::with_floor(60, GRAVITY);
            yard.add_thing(Name::Level(1), grid(1, 8.0, |y, z| v(1.0, y, z)), Vec3::zeros());
            yard.add_thing(DOOR, parts, start);
            let slot = yard.put(&shape(&any_hull(&mut random(seed), 0.12)), v(0.0, 0.13, 0.0));
            yard.run(1.0);
            for step in 1..=40 {
                yard.step_moving(DOOR, start.lerp(&end, step as f32 / 40.0));
                assert!(yard.solver.speed(slot) < 7.0, "seed {seed}: {} m/s", yard.solver.speed(slot));
            }
            let at = yard.run(5.0).at(slot);
            assert!(
                at.y > 0.0 && at.x < 1.0 && at.norm() < 5.0 && yard.solver.is_at_rest(),
                "seed {seed}: {at:?}"
            );
        }
    }
}

#[test]
fn a_plank_that_is_stuck_through_a_mesh_comes_out_on_the_side_of_its_centre() {
    for seed in 0..60 {
        let (mut yard, random) = (Yard::new(60, GRAVITY), &mut random(seed));
        // Every other floor is corrugated, with hollows 1 cm deep.
        let depth = |x: f32| if seed % 2 == 1 && (x * 5.0).round() % 2.0 == 0.0 { 0.01 } else { 0.0 };
        yard.add_thing(Name::Level(0), grid(24, 0.2, |x, z| v(x, -depth(x), z)), Vec3::zeros());
        let pose = Pose::from_parts((in_ball(random) * 0.04 + v(0.0, 0.05, 0.0)).into(), any_turn(random));
        let slot = yard.put(&block(v(1.0, 0.02, 0.1)), pose);
        let lowest = yard.run(6.0).solver.bodies[slot.0].bounds().min.y;
        assert!((-0.012..0.002).contains(&lowest) && yard.at(slot).y > 0.0, "seed {seed}: {lowest} m");
    }
}

#[test]
fn a_plank_that_reaches_under_a_shelf_of_the_same_mesh_stays_under_it() {
    let mut yard = Yard::new(60, GRAVITY);
    let mut parts = grid(16, 0.25, |x, z| v(x, 0.0, z));
    parts.extend(grid(12, 0.1, |x, z| v(x + 0.8, 0.035, z)));
    yard.add_thing(Name::Level(0), parts, Vec3::zeros());
    yard.material.friction = 0.1;
    let slot = yard.throw(&block(v(1.0, 0.02, 0.2)), v(-0.5, 0.01, 0.0), v(1.2, 0.0, 0.0), Vec3::zeros());
    let top = yard.run(3.0).solver.bodies[slot.0].bounds().max;
    assert!(top.x > 0.6 && top.y < 0.023 && yard.solver.is_at_rest(), "{top:?}");
}

#[test]
fn a_splinter_that_leans_under_an_overhang_keeps_its_tip_on_the_floor() {
    let mut yard = Yard::new(60, GRAVITY);
    let mut parts = grid(12, 0.25, |x, z| v(x, 0.0, z));
    parts.extend(grid(12, 0.25, |x, z| v(x, 0.108, z)));
    yard.add_thing(Name::Level(0), parts, Vec3::zeros());
    yard.add_box(Name::Level(1), v(0.1, 0.08, 1.0), v(0.33, 0.04, 0.0));
    // It is heavy at its high end, so its core is nearer to the overhang.
    let spike = [
        [-0.6, 0.0, 0.0],
        [0.2, 0.004, 0.03],
        [0.2, 0.004, -0.03],
        [0.2, -0.004, 0.03],
        [0.2, -0.004, -0.03],
    ];
    let spike = Hull::around(&spike.map(Into::into), 5).unwrap();
    let pose = Pose::from_parts(v(0.12, 0.0695, 0.0).into(), small_turn(v(0.0, 0.0, 0.115)));
    let slot = yard.put(&shape(&spike), pose);
    for _ in 0..60 {
        yard.step();
        let lowest = yard.solver.bodies[slot.0].bounds().min.y;
        assert!(lowest > -0.002, "{lowest} m");
    }
}

#[test]
fn a_hook_hangs_on_a_shelf_of_small_triangles() {
    let bar = |size: Vec3, at: Vec3| {
        let corners = sdf_core::Bounds { min: at - size / 2.0, max: at + size / 2.0 }.corners();
        convex(&Hull::around(&corners.map(|corner| corner.cast()), 8).unwrap())
    };
    let hulls = [
        bar(v(0.8, 0.04, 0.2), v(0.0, 0.0, 0.0)),
        bar(v(0.02, 0.1, 0.2), v(0.39, -0.07, 0.0)),
        bar(v(0.5, 0.02, 0.2), v(0.15, -0.11, 0.0)),
    ];
    let hook = Shape::new(&hulls, 5.0, &v(0.03, 0.3, 0.3), &sdf_core::Rotation::identity());
    let mut yard = Yard::new(60, GRAVITY);
    yard.add_thing(Name::Level(0), grid(20, 0.1, |x, z| v(x - 0.65, 0.0, z)), Vec3::zeros());
    let slot = yard.put(&hook.into(), v(0.0, 0.021, 0.0));
    let at = yard.run(1.0).at(slot);
    assert!((at - v(0.0, 0.02, 0.0)).norm() < 0.002 && yard.solver.is_at_rest(), "{at:?}");
}
