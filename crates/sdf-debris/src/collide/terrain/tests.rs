use sdf_core::{Pose, Vec3};

use super::*;
use crate::collide::oracle::Surface;
use crate::testing::{any_hull, any_turn, convex, grid, in_ball, random, v};

#[test]
fn the_least_gap_over_rough_ground_is_the_oracles() {
    let mut on_ridges = 0;
    for seed in 0..150 {
        let draw = &mut random(seed);
        let height =
            |x: f32, z: f32| random((seed as f32 + 7.3 * x + 91.7 * z).to_bits().into()).amount(0.0, 0.04);
        let triangles = grid(6, 0.25, |x, z| v(x, height(x, z), z));
        let facets = Vec::from_iter(triangles.iter().filter_map(|triangle| triangle.facet.as_ref()));
        let ground =
            Vec::from_iter(facets.iter().map(|facet| Surface::of_triangle(facet.corners.map(Vec3::from))));
        let hull = any_hull(draw, 0.3);
        // Half of them lie nearly flat, as pieces at rest do.
        let turn = if seed % 2 == 0 { any_turn(draw) } else { any_flat_turn(draw) };
        let mut pose = Pose::from_parts((in_ball(draw) * 0.1 + v(0.0, 0.45, 0.0)).into(), turn);
        let gap = |pose: &Pose| {
            let piece = Surface::of_hull(&hull, pose);
            ground.iter().map(|triangle| triangle.gap(&piece) as f32).fold(f32::MAX, f32::min)
        };
        for _ in 0..3 {
            pose.translation.y -= gap(&pose) - 0.002;
        }

        let (shape, mut terrain) = (convex(&hull), Terrain::default());
        let at = Transform::new(pose.into());
        let footprint = Footprint { hull: &shape, at, travel: V3::ZERO, slack: 0.01, margin: 0.01 };
        terrain.begin(&footprint);
        for facet in &facets {
            terrain.add(&footprint, facet, 1.0);
        }
        let (found, expected) = (terrain.patch.least_gap(), gap(&pose));
        // Gaps are taken to the planes of faces, which past an edge are nearer than the faces are.
        assert!(
            (expected / 2.0..expected + PRECISION).contains(&found),
            "seed {seed}: {found} m, and not {expected}"
        );
        let is_a_corner =
            |point: V3| shape.corners.iter().any(|&own| (at.to_outer(own) - point).length() < 1.0e-3);
        on_ridges += usize::from(
            terrain.patch.candidates.iter().any(|own| own.gap == found && !is_a_corner(own.point)),
        );
    }
    assert!(on_ridges > 20, "only {on_ridges} of them try the ridges");
}

fn any_flat_turn(random: &mut sdf_core::Random) -> sdf_core::Rotation {
    sdf_core::vectors::small_turn(v(2.0, 0.0, 0.0) * 0.785 + in_ball(random) * 0.05)
}

#[test]
fn only_a_triangle_with_smooth_neighbours_all_round_is_a_facet() {
    let count = |fold: f32| {
        grid(4, 1.0, |x, z| v(x, fold * x.abs(), z)).iter().filter(|own| own.facet.is_some()).count()
    };
    // Of 32, the rim has 14, and a sharp fold down the middle 6 more.
    assert_eq!([count(0.0), count(0.1), count(-0.1), count(0.5), count(-0.5)], [18, 18, 18, 12, 12]);
}
