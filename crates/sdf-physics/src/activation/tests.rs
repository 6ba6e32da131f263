use sdf_core::Layers;

use super::*;
use crate::testing::{ROUGH, add_cube, at, point, random, settle, space_with_floor, workers};

fn is_active(space: &Space<u32>, handle: Handle) -> bool {
    space.collider(handle).is_some()
}

/// A stack of three cubes at the origin, and one cube 10 m away, all in the sleeping set.
fn stack_and_loner() -> (Space<u32>, [Handle; 3], Handle) {
    let (mut space, _) = space_with_floor(60.0);
    let stack = [1, 2, 3].map(|level| add_cube(&mut space, level, at(0.0, 0.5 * level as f32 - 0.25, 0.0)));
    let loner = add_cube(&mut space, 4, at(10.0, 0.25, 0.0));
    settle(&mut space);
    assert_eq!(space.active.rapier.colliders.len(), 0, "what rests leaves the active set");
    (space, stack, loner)
}

#[test]
fn waking_a_body_activates_all_that_touches_it_and_nothing_else() {
    let (mut space, stack, loner) = stack_and_loner();
    space.wake(stack[2]);
    space.step(&workers());
    assert!(stack.iter().all(|&cube| is_active(&space, cube)) && !is_active(&space, loner));
    settle(&mut space);
    assert!(!is_active(&space, stack[2]));
    assert!((space.state(stack[2]).pose.translation.y - 1.25).abs() < 0.005);
}

#[test]
fn a_sleeper_that_is_only_passed_by_enters_and_leaves_without_moving() {
    let (mut space, stack, _) = stack_and_loner();
    let before = stack.map(|cube| space.state(cube).pose);
    let passer = add_cube(&mut space, 5, at(0.6, 0.75, 0.0));
    space.accelerate(passer, &Vec3::new(0.0, 6.0, 0.0));
    space.step(&workers());
    assert!(stack.iter().all(|&cube| is_active(&space, cube) && space.state(cube).asleep));
    space.remove(passer);
    settle(&mut space);
    assert_eq!(stack.map(|cube| space.state(cube).pose), before);
}

#[test]
fn removing_a_support_wakes_what_slept_on_it() {
    let (mut space, stack, loner) = stack_and_loner();
    space.remove(stack[0]);
    assert!(!is_active(&space, loner));
    settle(&mut space);
    assert!((space.state(stack[2]).pose.translation.y - 0.75).abs() < 0.01);
}

#[test]
fn a_new_fixed_shape_wakes_what_it_touches_and_not_all_in_its_box() {
    let (mut space, stack, loner) = stack_and_loner();
    // The ball's box holds the whole stack, but the ball itself is over a metre away.
    space.add_static(6, &Shape::ball(5.0), &at(-4.7, 0.5, -4.7), ROUGH, Layers::default());
    assert!(space.is_idle());
    space.add_static(7, &Shape::ball(0.25), &at(10.5, 0.25, 0.0), ROUGH, Layers::default());
    assert!(is_active(&space, loner) && !is_active(&space, stack[0]));
}

#[test]
fn a_heap_wakes_whole_only_if_it_is_small_and_leaves_the_active_set_when_it_sleeps() {
    for (count, is_whole) in [(64, true), (65, false)] {
        let (mut space, _) = space_with_floor(60.0);
        let row =
            (0..count).map(|tag| add_cube(&mut space, tag + 1, at(0.505 * tag as f32 - 16.0, 0.25, 0.0)));
        let row = Vec::from_iter(row);
        settle(&mut space);
        space.wake(row[0]);
        space.step(&workers());
        assert_eq!(row.iter().all(|&cube| is_active(&space, cube)), is_whole, "{count}");
        row.iter().for_each(|&cube| space.wake(cube));
        settle(&mut space);
        assert!(row.iter().all(|&cube| !is_active(&space, cube)), "{count}");
    }
}

#[test]
fn no_body_that_moves_ever_reaches_into_the_sleeping_set() {
    for seed in 0..3 {
        let mut random = random(seed);
        let (mut space, floor) = space_with_floor(60.0);
        let places = (0..25).map(|index| at(1.5 * (index % 5) as f32, 0.25, 1.5 * (index / 5) as f32));
        let cubes = Vec::from_iter((1..).zip(places).map(|(tag, pose)| add_cube(&mut space, tag, pose)));
        settle(&mut space);
        let (workers, mut moves) = (workers(), 0);
        for tick in 0..240 {
            if tick % 40 == 0 {
                space.accelerate(cubes[random.index(cubes.len())], &point(&mut random, 12.0));
            }
            space.step(&workers);
            for &mover in space.moved() {
                let pose = space.state(mover).pose;
                for &sleeper in cubes.iter().chain([&floor]).filter(|&&body| !is_active(&space, body)) {
                    assert!(
                        !space.within(sleeper, space.shape(mover), &pose, 0.0),
                        "seed {seed}, tick {tick}"
                    );
                }
                moves += 1;
            }
        }
        assert!(moves > 240);
    }
}

#[test]
fn each_mover_is_listed_once_in_the_order_of_the_tags() {
    let (mut space, _) = space_with_floor(60.0);
    let [late, early] = [9, 3].map(|tag| add_cube(&mut space, tag, at(tag as f32, 5.0, 0.0)));
    space.step(&workers());
    space.wake(late);
    space.wake(late);
    assert_eq!(space.movers(), [early, late]);
}
