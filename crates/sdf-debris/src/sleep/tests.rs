use sdf_core::Vec3;

use crate::testing::*;
use crate::{Rest, Slot};

/// Five slabs on top of each other, the lowest first.
fn stack(yard: &mut Yard) -> Vec<Slot> {
    (0..5).map(|level| yard.put(&block(v(0.4, 0.1, 0.4)), v(0.0, 0.05 + 0.1 * level as f32, 0.0))).collect()
}

#[test]
fn nothing_sleeps_in_the_air_at_any_gravity_or_rate() {
    for (gravity, rate) in [(0.01, 30), (0.2, 10), (1.6, 1000), (9.81, 144), (100.0, 30)] {
        // One starts still. The other is thrown up along a wall, and is slow for twice as long round its apex.
        for speed in [0.0, f32::sqrt(gravity)] {
            let mut yard = Yard::with_floor(rate, gravity);
            yard.add_box(Name::Level(1), v(1.0, 9.0, 9.0), v(0.6, 0.0, 0.0));
            let slot =
                yard.throw(&block(Vec3::repeat(0.2)), v(0.0, 1.0, 0.0), v(0.0, speed, 0.0), Vec3::zeros());
            for _ in 0..60 * rate {
                yard.step();
                yard.solver.hasten(&[slot]);
            }
            let height = yard.at(slot).y;
            assert!(yard.solver.is_at_rest() && (height - 0.1).abs() < 0.005, "{height} m at {gravity} m/s²");
        }
    }
}

#[test]
fn without_gravity_a_still_piece_sleeps_but_is_not_frozen() {
    let mut yard = Yard::new(60, 0.0);
    let slot = yard.put(&block(Vec3::repeat(0.2)), Vec3::zeros());
    assert!(yard.run(1.0).solver.is_at_rest() && !yard.solver.freeze(slot));
}

#[test]
fn a_stack_stands_and_sleeps_at_any_rate() {
    for rate in [10, 30, 60, 144] {
        let mut yard = Yard::with_floor(rate, GRAVITY);
        let top = stack(&mut yard)[4];
        assert!(yard.run(1.5).solver.is_at_rest(), "{rate} Hz");
        assert!(
            (yard.at(top).y - 0.45).abs() < 0.004 && yard.at(top).xz().norm() < 0.01,
            "{:?} at {rate} Hz",
            yard.at(top)
        );
    }
}

#[test]
fn all_above_what_goes_wakes_at_once_and_nothing_under_it() {
    let mut yard = Yard::with_floor(60, GRAVITY);
    let slots = stack(&mut yard);
    yard.run(1.0);
    assert!(slots.iter().all(|&slot| yard.solver.freeze(slot)));
    yard.solver.remove(&[slots[1]]);
    assert_eq!(yard.solver.take_thawed(), slots[2..]);
    assert!(
        (yard.run(2.0).at(slots[4]).y - 0.35).abs() < 0.004 && yard.solver.rest(slots[0]) == Rest::Frozen
    );
    yard.remove_thing(Name::Level(0));
    assert_eq!(yard.solver.awake().len(), 4);
}

#[test]
fn a_sleeper_takes_the_momentum_of_what_strikes_it_and_a_frozen_piece_does_not() {
    for is_frozen in [false, true] {
        let mut yard = Yard::with_floor(60, GRAVITY);
        let cube = block(Vec3::repeat(0.2));
        let target = yard.put(&cube, v(0.0, 0.1, 0.0));
        assert!(yard.run(1.0).solver.is_at_rest() && (!is_frozen || yard.solver.freeze(target)));
        let striker = yard.throw(&cube, v(-0.5, 0.1, 0.0), v(6.0, 0.0, 0.0), Vec3::zeros());
        yard.run(0.1);
        let speeds = [striker, target].map(|slot| yard.solver.motion(slot).velocity.x);
        let expected = if is_frozen { 0.0 } else { 2.55 };
        assert!(speeds.iter().all(|speed| (speed - expected).abs() < 0.3), "{speeds:?}");
    }
}

#[test]
fn what_lay_on_a_piece_falls_when_that_is_knocked_away() {
    let mut yard = Yard::with_floor(60, GRAVITY);
    let slots = stack(&mut yard);
    yard.run(1.0).solver.accelerate(slots[0], &v(25.0, 0.0, 0.0));
    assert!(yard.run(1.0).at(slots[0]).x > 2.0 && yard.at(slots[4]).y < 0.36, "{:?}", yard.at(slots[4]));
}

#[test]
fn a_flake_sleeps_at_the_highest_rate() {
    let mut yard = Yard::with_floor(1000, GRAVITY);
    let slot = yard.put(&block(v(0.02, 0.0003, 0.02)), v(0.0, 0.01, 0.0));
    assert!(yard.run(1.0).solver.freeze(slot));
}

#[test]
fn a_tall_stack_that_is_woken_bears_its_load_at_once() {
    let mut yard = Yard::with_floor(60, GRAVITY);
    let slots = Vec::from_iter(
        (0..12).map(|level| yard.put(&block(v(0.6, 0.1, 0.6)), v(0.0, 0.05 + 0.1 * level as f32, 0.0))),
    );
    assert!(yard.run(4.0).solver.is_at_rest());
    // The lowest stays asleep, as it finds its load on the floor anew.
    slots[1..].iter().for_each(|&slot| yard.solver.wake(slot));
    let before = yard.at(slots[11]).y;
    yard.step();
    // Left to find the loads again, the top would fall freely, by 1.8 mm.
    assert!((yard.at(slots[11]).y - before).abs() < 6.0e-4, "{} m", yard.at(slots[11]).y - before);
}
