use sdf_core::{Layers, Pose, Vec3};

use super::*;
use sdf_fracture::{Hull, Point};

use crate::testing::{FLOOR_TAG, GRAVITY, ROUGH, at, ground, point, random, rotation, settle, slab, workers};
use crate::{BodyMass, BodySpec, BodyState, Motion, Role, Shape, Surface};

const RATES: [f32; 3] = [30.0, 60.0, 144.0];
const FLOORS: [&str; 6] = ["thick box", "thin box", "two triangles", "fine mesh", "hills", "deck"];
/// A plate, a coin, a sheet, a rod, a needle and a board.
const THIN: [[f64; 3]; 6] = [
    [0.25, 0.01, 0.25],
    [0.04, 0.003, 0.04],
    [0.6, 0.004, 0.4],
    [1.2, 0.02, 0.02],
    [0.2, 0.005, 0.005],
    [2.0, 0.02, 0.2],
];
/// Props collide with the floor and not with each other, so that one space serves many drops.
const ALONE: Layers = Layers { on: 2, collides_with: 1 };
const PROP: Surface = Surface { friction: 0.7, angular_damping: 0.05, ..ROUGH };

fn space_with(floor: &str, rate: f32, gravity: f32) -> Space<u32> {
    let mut space = Space::new(Role::Gameplay, &Vec3::new(0.0, -gravity, 0.0), 1.0 / rate);
    let shape = match floor {
        "thick box" => Shape::cuboid(&Vec3::new(80.0, 1.0, 80.0)),
        "thin box" | "deck" => Shape::cuboid(&Vec3::new(80.0, 0.02, 80.0)),
        "two triangles" => ground(1, 80.0, 0.0),
        "fine mesh" => ground(160, 0.4, 0.0),
        _ => ground(80, 1.0, 0.15),
    };
    let layers = Layers { on: 1, collides_with: u32::MAX };
    if floor == "deck" {
        let state = BodyState::at(Pose::identity());
        space.add(FLOOR_TAG, &BodySpec::new(&shape, Motion::Kinematic, state, PROP).on(layers));
    } else {
        space.add_static(FLOOR_TAG, &shape, &Pose::identity(), PROP, layers);
    }
    space
}

#[derive(Debug, Default, PartialEq)]
struct Faults {
    lost: u32,
    /// With a corner more than 5 mm under the floor.
    stuck: u32,
    /// With no corner within 5 mm of it, where it is flat.
    hanging: u32,
}

/// Drops thin things from up to 10 m, tumbling, and runs until they rest.
fn drop_thin_things(floor: &str, rate: f32, gravity: f32, count: u32, faults: &mut Faults) {
    let mut space = space_with(floor, rate, gravity);
    let (mut random, workers) = (random((rate * gravity) as u64), workers());
    let things = THIN.map(|size| slab(size, 700.0));
    let mut dropped = Vec::new();
    for tag in 1..=count {
        let kind = tag as usize % THIN.len();
        let place =
            Vec3::new(random.amount(-12.0, 12.0), random.amount(1.6, 10.0), random.amount(-12.0, 12.0));
        let pose = Pose::from_parts(place.into(), rotation(&mut random));
        let state = BodyState {
            pose,
            velocity: point(&mut random, 2.0),
            spin: point(&mut random, 8.0),
            asleep: false,
        };
        dropped.push((
            space.add(tag, &BodySpec::new(&things[kind].0, things[kind].1, state, PROP).on(ALONE)),
            kind,
        ));
    }
    for _ in 0..(8.0 * rate * (GRAVITY / gravity).sqrt().max(1.0)) as u32 {
        space.step(&workers);
    }
    for (body, kind) in dropped {
        let state = space.state(body);
        let over_floor = |point: Vec3| {
            let hit = space.cast_ray(&Vec3::new(point.x, 5.0, point.z), &-Vec3::y(), 10.0, |body| {
                space.tag(body) == FLOOR_TAG
            });
            hit.map_or(f32::MIN, |hit| point.y - hit.point.y)
        };
        let corner =
            |bits: usize| [0, 1, 2].map(|axis| THIN[kind][axis] as f32 * ((bits >> axis & 1) as f32 - 0.5));
        let lowest =
            (0..8).map(|bits| over_floor(state.point(&corner(bits).into()))).fold(f32::MAX, f32::min);
        if state.pose.translation.y < -2.0 {
            faults.lost += 1;
        } else if lowest < -0.005 {
            faults.stuck += 1;
        } else if lowest > 0.005 && floor != "hills" {
            faults.hanging += 1;
        }
    }
}

/// `count` drops on each floor at each tick rate and gravity.
fn check_drops(count: u32) {
    let mut faults = Faults::default();
    for floor in FLOORS {
        for (rate, gravity) in [(30.0, GRAVITY), (60.0, GRAVITY), (144.0, GRAVITY), (30.0, 25.0), (60.0, 1.6)]
        {
            drop_thin_things(floor, rate, gravity, count, &mut faults);
        }
    }
    assert_eq!(faults, Faults::default());
}

#[test]
fn thin_things_come_to_rest_on_every_kind_of_floor() {
    check_drops(24);
}

#[test]
#[ignore = "30,000 drops take a minute; `.ci/run` runs it"]
fn a_thousand_thin_things_come_to_rest_on_every_kind_of_floor() {
    check_drops(1000);
}

#[test]
fn a_slab_that_slides_over_the_seams_of_a_mesh_does_not_trip() {
    let (mut random, workers, mut trips) = (random(5), workers(), 0);
    for rate in RATES {
        for _ in 0..30 {
            let mut space = Space::new(Role::Gameplay, &Vec3::new(0.0, -GRAVITY, 0.0), 1.0 / rate);
            space.add_static(FLOOR_TAG, &ground(20, 1.0, 0.0), &Pose::identity(), PROP, Layers::default());
            let (slab, _) = stack(&mut space, &[([0.3, 0.1, 0.3], 5.0)])[0];
            space.accelerate(slab, &Vec3::new(random.amount(-9.0, -3.0), 0.0, random.amount(-3.0, 3.0)));
            let heights = (0..2 * rate as u32).map(|_| {
                space.step(&workers);
                space.state(slab).pose.translation.y
            });
            trips += u32::from(heights.fold(0.0, f32::max) > 0.06);
        }
    }
    assert_eq!(trips, 0);
}

/// Stacks boxes of these sizes and masses on the floor, and runs until they sleep. Returns each, and how far it sank.
fn stack(space: &mut Space<u32>, boxes: &[([f64; 3], f32)]) -> Vec<(Handle, f32)> {
    let mut base = space.cast_ray(&Vec3::y(), &-Vec3::y(), 2.0, |_| true).unwrap().point.y;
    let mut stacked = Vec::new();
    for (tag, &(size, kg)) in (1..).zip(boxes) {
        let (shape, motion) = slab(size, kg / size.iter().product::<f64>() as f32);
        let height = base + size[1] as f32 / 2.0;
        stacked.push((
            space.add(tag, &BodySpec::new(&shape, motion, BodyState::at(at(3.0, height, 1.0)), PROP)),
            height,
        ));
        base += size[1] as f32;
    }
    settle(space);
    Vec::from_iter(
        stacked.into_iter().map(|(body, height)| (body, height - space.state(body).pose.translation.y)),
    )
}

#[test]
fn a_block_rests_within_5_mm_on_things_that_are_200_times_lighter() {
    let stacks: [&[_]; 5] = [
        &[([0.5; 3], 10.0), ([1.0; 3], 2000.0)],
        &[([0.2; 3], 0.3), ([0.3; 3], 60.0)],
        &[([1.0, 0.03, 1.0], 10.0), ([0.5; 3], 2000.0)],
        &[([0.8; 3], 10.0), ([0.6; 3], 10.0), ([0.5; 3], 2000.0)],
        &[([0.5; 3], 10.0), ([0.5; 3], 50_000.0)],
    ];
    for rate in RATES {
        for floor in ["thick box", "two triangles"] {
            for boxes in stacks {
                let (_, sunk) = *stack(&mut space_with(floor, rate, GRAVITY), boxes).last().unwrap();
                assert!(sunk.abs() < 0.005, "{sunk} m at {rate} Hz on {floor}: {boxes:?}");
            }
        }
    }
}

#[test]
fn a_block_that_is_dropped_on_a_light_board_drives_it_through_no_floor() {
    for rate in RATES {
        for floor in ["thin box", "two triangles", "fine mesh"] {
            for height in [0.4, 1.0, 3.0] {
                let mut space = space_with(floor, rate, GRAVITY);
                let (board, _) = stack(&mut space, &[([1.0, 0.03, 1.0], 10.0)])[0];
                let (shape, motion) = slab([0.5; 3], 16_000.0);
                let block =
                    space.add(2, &BodySpec::new(&shape, motion, BodyState::at(at(3.1, height, 1.0)), PROP));
                for _ in 0..4 * rate as u32 {
                    space.step(&workers());
                }
                let [board, block] = [board, block].map(|body| space.bounds(body).min.y);
                assert!(
                    board > -0.005 && block > board + 0.025,
                    "{board} and {block} from {height} m at {rate} Hz on {floor}"
                );
                assert!(space.is_idle(), "from {height} m at {rate} Hz on {floor}");
            }
        }
    }
}

#[test]
fn a_body_is_as_light_as_ever_once_its_load_has_gone() {
    let mut space = space_with("thick box", 60.0, GRAVITY);
    let [(light, _), (heavy, _)] = stack(&mut space, &[([0.5; 3], 10.0), ([1.0; 3], 2000.0)])[..] else {
        panic!()
    };
    space.wake(light);
    for _ in 0..3 {
        space.step(&workers());
    }
    assert!((space.mass(light).unwrap() - 10.0).abs() < 0.01);
    space.remove(heavy);
    for _ in 0..8 {
        space.step(&workers());
        assert!((space.state(light).pose.translation.y - 0.75).abs() < 0.002, "it hops");
    }
    let freed = space.state(light);
    assert!(freed.velocity.norm() < 0.05 && freed.spin.norm() < 0.2, "{freed:?}");
    space.push(light, &Vec3::new(30.0, 0.0, 0.0), None);
    assert!((space.state(light).velocity.x - freed.velocity.x - 3.0).abs() < 0.01);
}

#[test]
fn nothing_sleeps_in_the_air_however_weak_the_gravity() {
    for gravity in [0.01, 0.2, 1.6] {
        // One starts still. The other is thrown up, and is slow for twice as long round its apex.
        for speed in [0.0, f32::sqrt(gravity)] {
            let mut space = Space::new(Role::Gameplay, &Vec3::new(0.0, -gravity, 0.0), 1.0 / 30.0);
            let floor = Shape::cuboid(&Vec3::new(9.0, 1.0, 9.0));
            space.add_static(FLOOR_TAG, &floor, &at(0.0, -0.5, 0.0), PROP, Layers::default());
            let (shape, motion) = slab([0.2; 3], 700.0);
            let state = BodyState { velocity: Vec3::y() * speed, ..BodyState::at(at(0.0, 1.0, 0.0)) };
            let cube = space.add(1, &BodySpec::new(&shape, motion, state, PROP));
            let workers = workers();
            for _ in 0..30 * 60 {
                space.step(&workers);
            }
            let height = space.state(cube).pose.translation.y;
            assert!(space.is_idle() && (height - 0.1).abs() < 0.002, "{height} m at {gravity} m/s²");
        }
    }
}

#[test]
fn a_box_slides_as_far_over_tiles_as_over_one_floor_and_a_step_stops_it() {
    let slid = |rate: f32, tiles: u32, rise: f32| {
        let mut space = Space::new(Role::Gameplay, &Vec3::new(0.0, -GRAVITY, 0.0), 1.0 / rate);
        let width = 6.0 / tiles as f32;
        for tile in 0..tiles {
            let pose = at((tile as f32 + 0.5) * width - 0.5, rise * tile as f32 - 0.1, 0.0);
            space.add_static(
                tile,
                &Shape::cuboid(&Vec3::new(width, 0.2, 4.0)),
                &pose,
                ROUGH,
                Layers::default(),
            );
        }
        let (shape, motion) = slab([0.5, 0.2, 0.5], 400.0);
        let state = BodyState { velocity: Vec3::x() * 5.0, ..BodyState::at(at(0.0, 0.1, 0.0)) };
        let body = space.add(99, &BodySpec::new(&shape, motion, state, ROUGH));
        settle(&mut space);
        space.state(body).pose.translation.x
    };
    for rate in [30.0, 60.0, 144.0] {
        let (whole, tiled, stepped) = (slid(rate, 1, 0.0), slid(rate, 6, 0.0), slid(rate, 6, 0.15));
        assert!(
            (tiled / whole - 1.0).abs() < 0.03 && stepped < 0.5,
            "{whole}, {tiled}, {stepped} m at {rate} Hz"
        );
    }
}

#[test]
fn a_jar_that_is_too_tall_for_its_shelf_is_not_made_heavy() {
    let mut space = space_with("thick box", 60.0, GRAVITY);
    let board = |y: f64| {
        let corner = |bits: usize| {
            Point::new((bits & 1) as f64 - 0.5, y + 0.05 * (bits >> 1 & 1) as f64, (bits >> 2) as f64 - 0.5)
        };
        Hull::around(&Vec::from_iter((0..8).map(corner)), 8).unwrap()
    };
    let motion = Motion::Dynamic(BodyMass::new(&board(0.1).mass(5000.0)).unwrap());
    let shelf = Shape::hulls(&[board(0.0), board(0.29)]).unwrap();
    space.add(1, &BodySpec::new(&shelf, motion, BodyState::at(at(0.0, 0.5, 0.0)), PROP));
    let (jar, motion) = slab([0.07, 0.26, 0.07], 400.0);
    let jar = space.add(2, &BodySpec::new(&jar, motion, BodyState::at(at(0.2, 0.67, 0.0)), PROP));
    (0..20).for_each(|_| space.step(&workers()));
    assert!(!space.is_ballasted(jar));
}

#[test]
fn a_thin_leg_is_never_held_up_at_the_seams_of_a_mesh() {
    for rate in RATES {
        let mut space = Space::new(Role::Gameplay, &Vec3::new(0.0, -GRAVITY, 0.0), 1.0 / rate);
        let slippery = Surface { friction: 0.0, ..PROP };
        space.add_static(FLOOR_TAG, &ground(20, 0.5, 0.0), &Pose::identity(), slippery, Layers::default());
        let (foot, motion) = slab([0.04, 0.02, 0.04], 600.0);
        let state = BodyState { velocity: Vec3::x() * 3.0, ..BodyState::at(at(-3.0, 0.01, 0.13)) };
        let foot = space.add(1, &BodySpec::new(&foot, motion, state, slippery));
        (0..2 * rate as u32).for_each(|_| space.step(&workers()));
        let at = space.state(foot).pose.translation.x;
        assert!(at > 2.9, "{at} m at {rate} Hz");
    }
}
