use sdf_core::{Pose, Rotation, Vec3};
use sdf_fracture::{Fit, Hull, Point, Solid, simplest_fit};

use crate::testing::{ROUGH, at, slab, space_with_floor, workers};
use crate::{BodyMass, BodySpec, BodyState, Handle, Motion, Shape, Space};

const RATES: [f32; 4] = [30.0, 60.0, 90.0, 144.0];

/// A plate 20 cm wide and 5 mm thick, with the hulls that a bake gives it.
fn plate() -> (Shape, Motion) {
    let turned = |rings: &[[f64; 2]]| {
        // The cosine and sine of a twentieth of a turn.
        let (cosine, sine) = (0.951_056_516_295_153_5, 0.309_016_994_374_947_4);
        let next = move |at: &Point| {
            Some(Point::new(at.x * cosine - at.z * sine, at.y, at.x * sine + at.z * cosine))
        };
        let ring =
            |&[radius, y]: &[f64; 2]| std::iter::successors(Some(Point::new(radius, y, 0.0)), next).take(20);
        Hull::around(&Vec::from_iter(rings.iter().flat_map(ring)), 256).unwrap()
    };
    let outside = turned(&[[0.05, 0.0], [0.1, 0.02], [0.1, 0.024]]);
    let solid: Solid =
        outside.to_solid().minus(&turned(&[[0.045, 0.005], [0.101, 0.025]]).to_solid()).unwrap();
    let mass = solid.mass(2000.0);
    let Fit::Round(hulls) = simplest_fit(&solid, &mass.centre().cast(), &outside) else {
        panic!("it is round")
    };
    (Shape::hulls(&hulls).unwrap(), Motion::Dynamic(BodyMass::new(&mass).unwrap()))
}

/// Adds `count` of a thing, each `pitch` metres over the last and turned by about 7° more. Returns the top one.
fn stack(
    space: &mut Space<u32>,
    (shape, motion): &(Shape, Motion),
    base: Vec3,
    pitch: f32,
    count: u32,
) -> Handle {
    let add = |level: u32| {
        let turn = Rotation::new_normalize([0.0, 0.06 * level as f32, 0.0, 1.0].into());
        let pose = Pose::from_parts((base + Vec3::y() * pitch * level as f32).into(), turn);
        let tag = 10 + 100 * base.x as u32 + level;
        space.add(tag, &BodySpec::new(shape, *motion, BodyState::at(pose), ROUGH))
    };
    *Vec::from_iter((0..count).map(add)).last().unwrap()
}

#[test]
fn tall_stacks_of_boxes_and_of_plates_stand_straight_and_sleep_at_any_tick_rate() {
    for (thing, base, pitch, count) in [(slab([0.6; 3], 200.0), 0.3, 0.6, 10), (plate(), 0.0, 0.01, 12)] {
        for rate in RATES {
            let (mut space, _) = space_with_floor(rate);
            let top = stack(&mut space, &thing, Vec3::y() * base, pitch, count);
            for _ in 0..3 * rate as u32 {
                space.step(&workers());
            }
            let pose = space.state(top).pose;
            let (drift, lean) =
                (pose.translation.vector.xz().norm(), (pose.rotation * Vec3::y()).xz().norm());
            assert!(
                space.is_idle() && drift < 0.02 && lean < 0.02,
                "{count} at {rate} Hz: {drift} m, {lean}"
            );
            assert!(pose.translation.y > 0.5 * pitch * (count - 1) as f32, "they sank into each other");
        }
    }
}

#[test]
fn a_lift_that_starts_with_a_jolt_keeps_a_stack_together_and_its_other_load_on_the_deck() {
    let (plate, block) = (plate(), slab([0.5; 3], 200.0));
    for rate in RATES {
        let (mut space, _) = space_with_floor(rate);
        let deck = Shape::cuboid(&Vec3::new(6.0, 0.2, 3.0));
        let lift =
            space.add(1, &BodySpec::new(&deck, Motion::Kinematic, BodyState::at(at(0.0, 0.9, 0.0)), ROUGH));
        let top = stack(&mut space, &plate, Vec3::y(), 0.01, 4);
        let lone = stack(&mut space, &block, Vec3::new(2.0, 1.25, 0.0), 0.5, 1);
        for tick in 1..=2 * rate as u32 {
            let rise = 2.0 * (tick as f32 / rate - 1.0).max(0.0);
            space.move_kinematic(lift, &at(0.0, 0.9 + rise, 0.0));
            space.step(&workers());
        }
        let [top, lone] = [top, lone].map(|body| space.state(body).pose.translation.vector);
        assert!(top.xz().norm() < 0.02 && (lone.y - 3.25).abs() < 0.002, "{top:?} {lone:?} at {rate} Hz");
    }
}
