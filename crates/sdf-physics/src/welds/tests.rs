use sdf_core::Vec3;

use crate::testing::*;
use crate::{Handle, Space};

fn run(space: &mut Space<u32>, welds: &[Vec<Handle>], steps: u32) {
    let workers = workers();
    (0..steps).for_each(|_| space.step_welded(&workers, welds));
}

#[test]
fn welding_and_parting_keep_the_momentum() {
    let (mut space, _) = space_with_floor(60.0);
    let pair =
        vec![add_cube(&mut space, 1, at(-1.0, 50.0, 0.0)), add_cube(&mut space, 2, at(1.0, 50.0, 0.0))];
    space.launch(pair[0], &Vec3::new(0.0, 0.0, 2.0), &Vec3::zeros());
    run(&mut space, std::slice::from_ref(&pair), 1);
    // The pair's moment of inertia is 2 kg·m², and a twenty-fourth for each cube.
    let spin = 2.0 / (2.0 + 2.0 / 24.0);
    for welds in [[pair.clone()], [vec![pair[0]]]] {
        run(&mut space, &welds, 1);
        let [first, second] = [0, 1].map(|index| space.state(pair[index]));
        assert!(
            (first.velocity.z - 1.0 - spin).abs() < 0.01 && (second.velocity.z - 1.0 + spin).abs() < 0.01
        );
        assert!((first.spin.y - spin).abs() < 0.01 && (second.spin.y - spin).abs() < 0.01);
        assert_eq!(space.welded_with(pair[1]).len(), welds[0].len());
    }
}

#[test]
fn a_welded_body_is_held_up_by_the_others_until_one_goes_and_all_of_them_sleep() {
    let (mut space, _) = space_with_floor(60.0);
    // The last overlaps the first, and overhangs it by more than half.
    let places = [at(0.0, 0.25, 0.0), at(-0.5, 0.25, 0.0), at(0.4, 0.7, 0.0)];
    let weld = Vec::from_iter((1..).zip(places).map(|(tag, pose)| add_cube(&mut space, tag, pose)));
    run(&mut space, std::slice::from_ref(&weld), 400);
    assert!((space.state(weld[2]).pose.translation.vector - places[2].translation.vector).norm() < 0.005);
    assert!(space.is_at_rest());

    space.remove(weld[0]);
    settle(&mut space);
    assert!((space.state(weld[2]).pose.translation.y - 0.25).abs() < 0.005);
}
