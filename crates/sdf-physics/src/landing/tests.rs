use super::*;
use crate::testing::{FLOOR_TAG, GRAVITY, add_cube, at, space_with_floor, workers};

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
