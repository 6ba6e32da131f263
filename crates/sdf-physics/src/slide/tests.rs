use sdf_core::Layers;
use sdf_fracture::{Hull, Point};

use super::*;
use crate::testing::{FLOOR_TAG, GRAVITY, ROUGH, at, ground, slab, space_with_floor, workers};
use crate::{BodyMass, BodySpec, BodyState, Motion, Role, Shape, Strength};

const FOOTWORK: Footwork = Footwork { step_height: 0.3, max_slope: std::f32::consts::FRAC_PI_4 };
const RATES: [f32; 3] = [30.0, 60.0, 144.0];

/// A capsule that falls and walks as a game's would.
struct Walker {
    space: Space<u32>,
    pawn: Handle,
    /// Upward, in m/s.
    rise: f32,
    steps_in_the_air: u32,
}

impl Walker {
    fn new(mut space: Space<u32>, feet: Vec3) -> Self {
        let (shape, motion) =
            (Shape::capsule(0.3, 1.8), Motion::Pawn(Strength { kg: 80.0, newtons: 1000.0 }));
        let state = BodyState::at((feet + Vec3::y() * 0.9).into());
        let pawn = space.add(1, &BodySpec::new(&shape, motion, state, ROUGH));
        Self { space, pawn, rise: 0.0, steps_in_the_air: 0 }
    }

    fn on_floor(rate: f32) -> Self {
        Self::new(space_with_floor(rate).0, Vec3::zeros())
    }

    fn add_box(&mut self, size: [f32; 3], pose: Pose) {
        self.space.add_static(2, &Shape::cuboid(&size.into()), &pose, ROUGH, Layers::default());
    }

    /// Returns where its feet are afterwards.
    fn go(&mut self, x: f32, z: f32, seconds: f32) -> Vec3 {
        self.go_shoving(x, z, seconds, false)
    }

    /// The same, and if it `shoves` it presses on against all that it meets but the floor.
    fn go_shoving(&mut self, x: f32, z: f32, seconds: f32, shoves: bool) -> Vec3 {
        let (step, workers) = (self.space.step_length(), workers());
        for _ in 0..(seconds / step).round() as u32 {
            self.rise -= GRAVITY * step;
            let velocity = Vec3::new(x, self.rise, z);
            let slid = self.space.slide(
                self.pawn,
                Rotation::identity(),
                &velocity,
                FOOTWORK,
                |_| true,
                |tag| shoves && tag != FLOOR_TAG,
            );
            match slid.ground {
                Some(_) => self.rise = 0.0,
                None => self.steps_in_the_air += 1,
            }
            self.space.move_pawn(self.pawn, &slid.pose, slid.gait);
            self.space.step(&workers);
        }
        self.space.state(self.pawn).pose.translation.vector - Vec3::y() * 0.9
    }
}

#[test]
fn a_pawn_keeps_its_speed_and_its_footing_on_any_level_floor() {
    for rate in RATES {
        for floor in
            [Shape::cuboid(&Vec3::new(200.0, 0.02, 200.0)), ground(100, 0.5, 0.0), ground(1, 200.0, 0.0)]
        {
            for (x, z) in [(1.0, 0.0), (3.0, 4.0), (-0.2, 0.1)] {
                let mut space = Space::new(Role::Gameplay, &Vec3::new(0.0, -GRAVITY, 0.0), 1.0 / rate);
                let top = floor.bounds(&Pose::identity()).max.y;
                space.add_static(FLOOR_TAG, &floor, &at(0.0, -top, 0.0), ROUGH, Layers::default());
                let mut walker = Walker::new(space, Vec3::zeros());
                let (feet, goal) = (walker.go(x, z, 4.0), Vec3::new(x, 0.0, z) * 4.0);
                assert!((feet - goal).xz().norm() < 0.01 * goal.norm(), "{feet:?} for {goal:?} at {rate} Hz");
                assert!(
                    (0.0..0.02).contains(&feet.y) && walker.steps_in_the_air == 0,
                    "{feet:?} at {rate} Hz"
                );
            }
        }
    }
}

#[test]
fn a_pawn_slides_along_a_wall_and_stops_in_a_corner() {
    for rate in RATES {
        let mut walker = Walker::on_floor(rate);
        walker.add_box([0.02, 4.0, 20.0], at(1.0, 2.0, 0.0));
        walker.add_box([20.0, 4.0, 0.02], at(0.0, 2.0, 5.0));
        let along = walker.go(5.0, 2.0, 1.0);
        assert!((along - Vec3::new(0.68, 0.01, 2.0)).norm() < 0.03, "{along:?} at {rate} Hz");
        let cornered = walker.go(50.0, 50.0, 1.0);
        assert!((cornered - Vec3::new(0.68, 0.01, 4.68)).norm() < 0.02, "{cornered:?} at {rate} Hz");
    }
}

#[test]
fn a_pawn_goes_up_and_down_stairs_on_its_feet() {
    for rate in RATES {
        for speed in [0.5, 1.5, 5.0] {
            let mut walker = Walker::on_floor(rate);
            for stair in 0..5 {
                let stair = stair as f32;
                walker.add_box([10.0, 0.2, 4.0], at(6.0 + 0.3 * stair, 0.1 + 0.2 * stair, 0.0));
            }
            let top = walker.go(speed, 0.0, 5.0 / speed);
            assert!((top.y - 1.01).abs() < 0.01 && top.x > 4.0, "{top:?} at {rate} Hz and {speed} m/s");
            let bottom = walker.go(-speed, 0.0, 5.0 / speed);
            assert!(bottom.y < 0.02 && bottom.x < 0.3, "{bottom:?} at {rate} Hz and {speed} m/s");
            assert_eq!(walker.steps_in_the_air, 0, "at {rate} Hz and {speed} m/s");
        }
    }
}

#[test]
fn a_ledge_is_climbed_only_up_to_the_step_height() {
    for rate in RATES {
        for speed in [0.5, 2.0, 6.0] {
            for (height, climbs) in [(0.05, true), (0.15, true), (0.29, true), (0.33, false), (0.5, false)] {
                let mut walker = Walker::on_floor(rate);
                walker.add_box([10.0, height, 4.0], at(6.0, height / 2.0, 0.0));
                let feet = walker.go(speed, 0.0, 3.0 / speed);
                assert_eq!(feet.x > 2.5, climbs, "{height} m at {rate} Hz and {speed} m/s: {feet:?}");
            }
        }
    }
}

#[test]
fn a_gentle_slope_is_climbed_and_stood_on_and_a_steep_one_is_not() {
    for rate in RATES {
        for (degrees, climbs) in [(20.0_f32, true), (40.0, true), (50.0, false), (70.0, false)] {
            let mut walker = Walker::on_floor(rate);
            walker.add_box([30.0, 0.02, 4.0], Pose::new(Vec3::x(), Vec3::z() * degrees.to_radians()));
            let feet = walker.go(2.0, 0.0, 3.0);
            assert!(if climbs { feet.y > 1.0 } else { feet.y < 0.35 }, "{degrees}° at {rate} Hz: {feet:?}");
            if climbs {
                let later = walker.go(0.0, 0.0, 2.0);
                assert!((later - feet).norm() < 0.01, "{degrees}° at {rate} Hz: {feet:?} to {later:?}");
                assert!(
                    walker.go(-4.0, 0.0, 2.0).y < 0.02 && walker.steps_in_the_air == 0,
                    "{degrees}° at {rate} Hz"
                );
            }
        }
    }
}

#[test]
fn a_pawn_slips_down_a_steep_slope_and_falls_off_a_cliff() {
    for rate in RATES {
        let mut walker = Walker::new(space_with_floor(rate).0, Vec3::new(1.0, 2.2, 0.0));
        walker.add_box([30.0, 0.02, 4.0], Pose::new(Vec3::zeros(), Vec3::z() * 60.0_f32.to_radians()));
        assert!(walker.go(0.0, 0.0, 2.0).y < 0.02, "at {rate} Hz");

        let mut walker = Walker::new(space_with_floor(rate).0, Vec3::y() * 2.0);
        walker.add_box([2.0, 2.0, 2.0], at(0.0, 1.0, 0.0));
        assert!(walker.go(2.0, 0.0, 2.0).y < 0.02, "at {rate} Hz");
        let seconds = walker.steps_in_the_air as f32 / rate;
        assert!((0.5..0.7).contains(&seconds), "{seconds} s at {rate} Hz");
    }
}

#[test]
fn a_jump_leaves_the_ground() {
    for rate in RATES {
        let mut walker = Walker::on_floor(rate);
        walker.go(1.0, 0.0, 0.5);
        walker.rise = 3.0;
        let feet = walker.go(1.0, 0.0, 0.3);
        assert!((feet.y - 0.45).abs() < 0.05, "{feet:?} at {rate} Hz");
    }
}

#[test]
fn a_pawn_rides_on_a_heavy_slab_but_not_on_a_dish_that_it_could_have_kicked() {
    for rate in RATES {
        let carried = |density: f32| {
            let mut walker = Walker::new(space_with_floor(rate).0, Vec3::y() * 0.11);
            let (shape, motion) = slab([0.4, 0.1, 0.4], density);
            let state =
                BodyState { velocity: Vec3::x() * 1.5, asleep: false, ..BodyState::at(at(0.0, 0.05, 0.0)) };
            walker.space.add(2, &BodySpec::new(&shape, motion, state, ROUGH));
            walker.go(0.0, 0.0, 0.5).x
        };
        // Each slides 14 cm. They weigh 5 kg and 500.
        let [light, heavy] = [312.5, 31_250.0].map(carried);
        assert!(light.abs() < 0.005 && heavy > 0.1, "{light} and {heavy} m at {rate} Hz");
    }
}

#[test]
fn a_top_heavy_table_stays_up_when_the_pawn_that_shoves_it_stops() {
    let part = |half: [f64; 2], heights: [f64; 2]| {
        let corner = |bits: usize| {
            let [x, z] = [0, 1].map(|axis| half[axis] * if bits >> axis & 1 == 0 { -1.0 } else { 1.0 });
            Point::new(x, heights[bits >> 2], z)
        };
        Hull::around(&Vec::from_iter((0..8).map(corner)), 8).unwrap()
    };
    // All of its mass is in its upper part, 65 cm over a base that is 56 cm long.
    let shape = Shape::hulls(&[part([0.28, 0.5], [0.0, 0.8])]).unwrap();
    let motion = Motion::Dynamic(BodyMass::new(&part([0.28, 0.5], [0.5, 0.8]).mass(150.0)).unwrap());
    for rate in RATES {
        for speed in [1.0, 1.5, 2.5] {
            let mut walker = Walker::on_floor(rate);
            let table =
                walker.space.add(2, &BodySpec::new(&shape, motion, BodyState::at(at(1.0, 0.0, 0.0)), ROUGH));
            walker.go_shoving(speed, 0.0, 3.0 / speed, true);
            walker.go(0.0, 0.0, 2.0);
            let pose = walker.space.state(table).pose;
            let is_upright = (pose.rotation * Vec3::y()).y > 0.999;
            assert!(is_upright && pose.translation.x > 2.5, "{pose:?} from {speed} m/s at {rate} Hz");
        }
    }
}

#[test]
fn a_pawn_keeps_its_feet_on_the_floor_while_it_shoves_a_low_box() {
    for rate in RATES {
        for height in [0.2, 0.27] {
            let mut walker = Walker::on_floor(rate);
            let (shape, motion) = slab([0.5, height, 0.5], 400.0);
            let state = BodyState::at(at(1.0, height as f32 / 2.0, 0.0));
            walker.space.add(2, &BodySpec::new(&shape, motion, state, ROUGH));
            for _ in 0..20 {
                let feet = walker.go_shoving(1.0, 0.0, 0.2, true);
                assert!(feet.y < 0.02, "{feet:?} behind {height} m at {rate} Hz");
            }
            assert!(walker.go(0.0, 0.0, 0.0).x > 3.0, "behind {height} m at {rate} Hz");
        }
    }
}
