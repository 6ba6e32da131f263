use super::*;
use crate::testing::{FLOOR_TAG, GRAVITY, ROUGH, add_cube, at, space_with_floor, workers};
use crate::{BodySpec, Motion, Role, Shape};

/// The landings, within three seconds, of a cube that starts `gap` metres over the floor and rising at `speed` m/s.
fn landings(ticks_per_second: f32, gap: f32, speed: f32, counts: fn(u32) -> bool) -> Vec<Landing> {
    let (mut space, _) = space_with_floor(ticks_per_second);
    let cube = add_cube(&mut space, 1, at(2.0, 0.25 + gap, -3.0));
    space.accelerate(cube, &Vec3::new(0.0, speed, 0.0));
    let mut fall = Fall::from_height(0.25 + gap);
    let (workers, mut landings) = (workers(), Vec::new());
    for _ in 0..3 * ticks_per_second as u32 {
        let before = space.state(cube);
        space.step(&workers);
        if space.moved().contains(&cube) {
            landings.extend(fall.follow(&space, cube, &before, counts));
        }
    }
    landings
}

#[test]
fn a_free_fall_lands_once_with_its_height_and_speed_at_any_tick_rate() {
    for rate in [30.0, 60.0, 144.0] {
        for gap in [0.1, 0.37, 1.0, 2.5, 6.0] {
            let landings = landings(rate, gap, 0.0, |_| true);
            let [landing] = landings[..] else { panic!("{gap} m at {rate} Hz: {landings:?}") };
            assert!((landing.drop - gap).abs() < 0.01, "{gap} m at {rate} Hz: {landing:?}");
            // The speed is that at the start of a step.
            assert!((landing.speed - (2.0 * GRAVITY * gap).sqrt()).abs() <= GRAVITY / rate, "{landing:?}");
            assert!((landing.normal - Vec3::y()).norm() < 1.0e-3, "{landing:?}");
            assert!((landing.point - Vec3::new(2.0, 0.0, -3.0)).norm() < 0.1, "{landing:?}");
        }
    }
}

#[test]
fn a_throw_is_measured_from_its_apex() {
    let landings = landings(144.0, 0.5, 4.0, |_| true);
    let apex = 0.5 + 4.0 * 4.0 / (2.0 * GRAVITY);
    assert!(landings.len() == 1 && (landings[0].drop - apex).abs() < 0.01, "{landings:?}");
}

#[test]
fn a_body_that_starts_on_the_floor_never_lands() {
    assert_eq!(landings(60.0, 0.0, 0.0, |_| true), []);
}

#[test]
fn a_contact_that_does_not_count_ends_no_fall() {
    assert_eq!(landings(60.0, 1.0, 0.0, |tag| tag != FLOOR_TAG), []);
}

/// The drops of a cube that starts `gap` metres over a lift, or over another cube on it. Speeds are upward, in m/s.
fn drops_in_lift(rate: f32, lift_speed: f32, gap: f32, speed: f32, onto_cube: bool) -> Vec<f32> {
    let mut space = Space::new(Role::Gameplay, &Vec3::new(0.0, -GRAVITY, 0.0), 1.0 / rate);
    let deck = Shape::cuboid(&Vec3::new(4.0, 1.0, 4.0));
    let lift =
        space.add(0, &BodySpec::new(&deck, Motion::Kinematic, BodyState::at(at(0.0, -0.5, 0.0)), ROUGH));
    if onto_cube {
        let lower = add_cube(&mut space, 2, at(0.0, 0.25, 0.0));
        space.accelerate(lower, &Vec3::new(0.0, lift_speed, 0.0));
    }
    let height = gap + if onto_cube { 0.75 } else { 0.25 };
    let cube = add_cube(&mut space, 1, at(0.0, height, 0.0));
    space.accelerate(cube, &Vec3::new(0.0, speed, 0.0));
    let (mut fall, workers, mut drops) = (Fall::from_height(height), workers(), Vec::new());
    for tick in 1..2 * rate as u32 {
        let before = space.state(cube);
        space.move_kinematic(lift, &at(0.0, lift_speed * tick as f32 / rate - 0.5, 0.0));
        space.step(&workers);
        drops.extend(fall.follow(&space, cube, &before, |_| true).map(|landing| landing.drop));
    }
    drops
}

#[test]
fn a_drop_in_a_steady_lift_is_what_it_is_on_the_ground() {
    for rate in [30.0, 60.0, 144.0] {
        for lift_speed in [-6.0, -2.0, -0.3, 0.3, 2.0, 6.0] {
            for onto_cube in [false, true] {
                let drops = drops_in_lift(rate, lift_speed, 1.0, lift_speed, onto_cube);
                assert!((drops[0] - 1.0).abs() < 0.03, "{drops:?} at {lift_speed} m/s and {rate} Hz");
                assert!(
                    drops[1..].iter().all(|drop| *drop < 0.05),
                    "{drops:?} at {lift_speed} m/s and {rate} Hz"
                );
            }
        }
    }
}

#[test]
fn a_lift_that_starts_down_is_met_as_from_the_drop_of_its_speed() {
    for rate in [30.0, 60.0, 144.0] {
        for speed in [1.5, 3.0, 5.0] {
            let (drops, expected) =
                (drops_in_lift(rate, -speed, 0.0, 0.0, false), speed * speed / (2.0 * GRAVITY));
            assert!((drops[0] - expected).abs() < 0.01, "{drops:?} for {expected} at {rate} Hz");
            assert!(drops[1..].iter().all(|drop| *drop < 0.01), "{drops:?} at {rate} Hz");
        }
    }
}

#[test]
fn a_lift_that_starts_up_drops_nothing() {
    assert_eq!(drops_in_lift(60.0, 3.0, 0.0, 0.0, false), [0.0_f32; 0]);
}
