use sdf_core::{Pose, Vec3};

use crate::testing::*;
use crate::{Material, Threads};

/// Pieces of all shapes, about to fall into a pit 2 m wide.
fn pit(rate: u32) -> Yard {
    let (mut yard, random) = (Yard::with_floor(rate, GRAVITY), &mut random(4));
    for (side, (x, z)) in (1..).zip([(2.0, 0.0), (-2.0, 0.0), (0.0, 2.0), (0.0, -2.0)]) {
        yard.add_box(Name::Level(side), v(2.0, 30.0, 2.0), v(x, 15.0, z));
    }
    for place in 0..180 {
        let at = v((place % 3 - 1) as f32, 1.0 + (place / 9) as f32, (place / 3 % 3 - 1) as f32) * 0.62;
        let radius = random.amount(0.1, 0.3);
        yard.put(&shape(&any_hull(random, radius)), Pose::from_parts(at.into(), any_turn(random)));
    }
    yard
}

#[test]
fn a_heap_comes_to_rest_with_its_pieces_hardly_in_each_other() {
    for rate in [30, 60] {
        let mut yard = pit(rate);
        assert!(yard.run(8.0).solver.is_at_rest(), "{} awake at {rate} Hz", yard.solver.awake().len());
        for slot in yard.slots.clone() {
            yard.solver.wake(slot);
        }
        yard.step();
        let depths = Vec::from_iter(yard.solver.overlaps().map(|(_, depth)| depth));
        let deeper_than = |limit: f32| depths.iter().filter(|&&depth| depth > limit).count();
        assert!(deeper_than(0.005) < depths.len() / 20 && deeper_than(0.025) == 0, "{depths:?} at {rate} Hz");
    }
}

/// Does the work in short runs, the last first.
struct Backwards;

impl Threads for Backwards {
    fn share<T: Send>(&self, items: &mut [T], work: impl Fn(&mut [T]) + Sync) {
        items.chunks_mut(3).rev().for_each(work);
    }
}

#[test]
fn a_clone_gives_the_same_bits_however_its_work_is_shared() {
    let mut yard = pit(60);
    let mut copy = yard.run(1.0).clone();
    for _ in 0..60 {
        yard.step();
        copy.step_on(&Backwards);
    }
    assert!(yard.slots.iter().all(|&slot| yard.solver.motion(slot) == copy.solver.motion(slot)));
}

#[test]
fn a_piece_in_flight_follows_its_parabola_and_keeps_its_spin() {
    let mut yard = Yard::new(60, GRAVITY);
    yard.material = Material::default();
    let (velocity, spin) = (v(3.0, 4.0, 0.0), v(0.0, 0.0, std::f32::consts::TAU));
    let slot = yard.throw(&shape(&any_hull(&mut random(5), 0.3)), Vec3::zeros(), velocity, spin);
    let motion = yard.run(1.0).solver.motion(slot);
    assert!((motion.pose.translation.vector - v(3.0, 4.0 - GRAVITY / 2.0, 0.0)).norm() < 0.03, "{motion:?}");
    assert!(
        (motion.spin - spin).norm() < 1.0e-3 && motion.pose.rotation.imag().norm() < 1.0e-3,
        "{motion:?}"
    );
}

#[test]
fn friction_stops_a_slab_where_coulomb_says_and_holds_it_on_a_slope() {
    for rate in [30, 60, 144] {
        let mut yard = Yard::with_floor(rate, GRAVITY);
        let slot = yard.throw(&block(v(0.3, 0.05, 0.3)), v(0.0, 0.025, 0.0), v(3.0, 0.0, 4.0), Vec3::zeros());
        let expected = v(0.6, 0.0, 0.8) * 25.0 / (2.0 * ROUGH.friction * GRAVITY);
        assert!((yard.run(2.0).at(slot) - expected).xz().norm() < 0.05, "{:?} at {rate} Hz", yard.at(slot));
    }
    for (rise, slides) in [(0.55, false), (0.65, true)] {
        let (mut yard, turn) = (
            Yard::new(60, GRAVITY),
            sdf_core::Rotation::new_normalize([0.0, 0.0, rise, 1.0 + f32::sqrt(1.0 + rise * rise)].into()),
        );
        yard.add_box(
            Name::Level(0),
            v(20.0, 1.0, 20.0),
            Pose::from_parts((turn * v(0.0, -0.525, 0.0)).into(), turn),
        );
        let slot = yard.put(&block(v(0.3, 0.05, 0.3)), Pose::from_parts(Default::default(), turn));
        assert_eq!(yard.run(2.0).at(slot).norm() > 0.01, slides, "{:?}", yard.at(slot));
    }
}

#[test]
fn a_landing_is_one_impact_and_bounces_as_the_material_says() {
    for (restitution, drop) in
        [0.0, 0.5].into_iter().flat_map(|own| (0..12).map(move |step| (own, 2.0 + 0.01 * step as f32)))
    {
        let mut yard = Yard::with_floor(60, GRAVITY);
        yard.material.restitution = restitution;
        let slot = yard.put(&block(v(0.6, 0.1, 0.6)), v(0.0, drop + 0.05, 0.0));
        let (mut impacts, mut rebound, speed) = (Vec::new(), 0.0_f32, (2.0 * GRAVITY * drop).sqrt());
        for _ in 0..55 {
            yard.step();
            impacts.extend(yard.solver.impacts().iter().copied().filter(|impact| !impact.is_sequel));
            rebound = rebound.max(yard.solver.motion(slot).velocity.y);
        }
        assert!((rebound - restitution * speed).abs() < 0.4, "{rebound} m/s from {drop} m");
        assert!(
            impacts.len() == 1 && (impacts[0].speed - speed).abs() < 0.3 && impacts[0].point.norm() < 0.02,
            "{impacts:?}"
        );
    }
}

#[test]
fn moves_are_reported_once_and_the_last_is_a_standstill() {
    let mut yard = Yard::with_floor(60, GRAVITY);
    let slot = yard.put(&block(Vec3::repeat(0.2)), v(0.0, 1.0, 0.0));
    let before = yard.run(0.1).solver.motion(slot).pose;
    let moves = |yard: &mut Yard| {
        let mut moves = Vec::new();
        yard.solver.take_moves(|slot, previous, current| moves.push((slot, previous, current)));
        moves
    };
    yard.step();
    assert_eq!(moves(&mut yard), [(slot, before, yard.solver.motion(slot).pose)]);
    let rest = yard.run(2.0).solver.motion(slot).pose;
    assert_eq!(moves(&mut yard), [(slot, rest, rest)]);
    assert_eq!(moves(yard.run(0.1)), []);
}

#[test]
fn the_bounciest_pieces_come_to_rest_and_never_rise_above_where_they_started() {
    let (mut yard, random) = (Yard::with_floor(60, GRAVITY), &mut random(6));
    yard.material.restitution = 0.9;
    for place in 0..100 {
        let at = v((place % 10) as f32 * 4.0 - 20.0, 2.0, (place / 10) as f32 * 4.0 - 20.0);
        yard.put(&shape(&any_hull(random, 0.2)), Pose::from_parts(at.into(), any_turn(random)));
    }
    for _ in 0..60 * 20 {
        yard.step();
        assert!(yard.slots.iter().all(|&slot| yard.at(slot).y < 2.0));
    }
    assert!(yard.solver.is_at_rest());
}
