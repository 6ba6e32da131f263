use sdf_core::{Bounds, Pose, Random, Vec3};
use sdf_fracture::{Hull, Point};

use super::oracle::Surface;
use super::*;
use crate::Convex;
use crate::math::{Transform, V3};
use crate::testing::{any_hull, any_turn, convex, in_ball, random, v};

const REACH: f32 = 0.01;

/// A piece, and something that it is near.
struct Case {
    a: Convex,
    b: Convex,
    pose: Pose,
    surfaces: [Surface; 2],
    /// The oracle's.
    gap: f32,
}

fn precise(vector: V3) -> Point {
    Vec3::from(vector).cast()
}

fn any_obstacle(random: &mut Random) -> (Convex, Surface) {
    let of_hull = |hull: &Hull| Surface::of_hull(hull, &Pose::identity());
    let corners = [(); 3].map(|()| in_ball(random));
    match random.count(0, 5) {
        0 => (Convex::triangle(corners, []), Surface::of_triangle(corners)),
        1 => (
            Convex::capsule([corners[0], corners[1]], 0.2),
            Surface::of_triangle([corners[0], corners[1], corners[1]]),
        ),
        2 => {
            let size = v(random.amount(0.01, 4.0), random.amount(0.01, 1.0), random.amount(0.1, 40.0));
            let corners = Bounds { min: size / -2.0, max: size / 2.0 }.corners();
            (Convex::cuboid(&size), of_hull(&Hull::around(&corners.map(|corner| corner.cast()), 8).unwrap()))
        }
        _ => {
            let hull = any_hull(random, 0.4);
            (convex(&hull), of_hull(&hull))
        }
    }
}

impl Case {
    /// They are placed anyhow, and then moved along their normal until about `gap` metres apart.
    fn new(seed: u64, gap: impl Fn(&mut Random) -> f32) -> Self {
        let random = &mut random(seed);
        let ((a, surface), radius) = (any_obstacle(random), random.amount(0.03, 0.4));
        let hull = any_hull(random, radius);
        let (b, mut pose) =
            (convex(&hull), Pose::from_parts((in_ball(random) * 0.8).into(), any_turn(random)));
        let couple = Couple { a: &a, b: &b, at: Transform::new(pose.into()) };
        let first = couple.separation(V3::Y, 0.0, |_| f32::MAX, &mut Features::default());
        pose.translation.vector += Vec3::from(first.normal) * (gap(random) - first.gap);
        let surfaces = [surface, Surface::of_hull(&hull, &pose)];
        Self { gap: surfaces[0].gap(&surfaces[1]) as f32 - a.rounding, a, b, pose, surfaces }
    }

    fn couple(&self) -> Couple<'_> {
        Couple { a: &self.a, b: &self.b, at: Transform::new(self.pose.into()) }
    }

    /// From a guess that knows nothing.
    fn separation(&self, seed: u64, reach: f32) -> Separation {
        let guess = in_ball(&mut random(!seed)).normalize().into();
        self.couple().separation(guess, 0.0, |_| reach, &mut Features::default())
    }

    fn gap_along(&self, normal: V3) -> f32 {
        self.surfaces[0].gap_along(&self.surfaces[1], &precise(normal)) as f32 - self.a.rounding
    }
}

#[test]
fn shapes_that_are_apart_get_their_distance() {
    for seed in 0..300 {
        let case = Case::new(seed, |random| random.amount(0.001, 0.3));
        let found = case.separation(seed, f32::MAX);
        assert!((found.gap - case.gap).abs() < 1.0e-4, "seed {seed}: {} for {}", found.gap, case.gap);
        assert!((found.gap - case.gap_along(found.normal)).abs() < 2.0e-5, "seed {seed}");
        // A search that may stop early never takes what is out of reach to be within it, nor the reverse.
        let rough = case.separation(seed, 0.1);
        assert!(rough.gap <= case.gap + 2.0e-5 && (rough.gap > 0.1) == (found.gap > 0.1), "seed {seed}");
    }
}

#[test]
fn shapes_that_overlap_get_a_way_out_that_is_nearly_the_shortest() {
    let mut longer = 0;
    for seed in 0..300 {
        let case = Case::new(seed, |random| random.amount(-0.01, 0.0));
        let found = case.separation(seed, REACH);
        assert!((found.gap - case.gap_along(found.normal)).abs() < 2.0e-5, "seed {seed}");
        assert!(found.gap < case.gap + 1.0e-4, "seed {seed}: {} for {}", found.gap, case.gap);
        longer += u32::from(found.gap < case.gap - 0.002);
    }
    // The search is local, and with no history it may end in the second best hollow.
    assert!(longer < 15, "{longer}");
}

#[test]
fn a_search_from_the_last_step_follows_a_piece_into_an_overlap() {
    for seed in 0..300 {
        let (before, mut features) = (Case::new(seed, |_| 0.001), Features::default());
        let normal = before.couple().separation(V3::Y, 0.0, |_| REACH, &mut features).normal;
        let case = Case::new(seed, |_| -0.001);
        let found = case.couple().separation(normal, REACH, |_| REACH, &mut features);
        // It does at least as well as the old normal, and cannot do better than the best.
        let range = case.gap_along(normal) - 2.0e-5..case.gap + 1.0e-4;
        assert!(
            range.contains(&found.gap) && found.normal.dot(normal) > 0.0,
            "seed {seed}: {} for {range:?}",
            found.gap
        );
    }
}

#[test]
fn a_manifolds_points_are_on_both_shapes_and_include_the_deepest() {
    let mut counts = [0; MAX_POINTS + 1];
    for seed in 0..400 {
        let case = Case::new(seed, |random| random.amount(-0.001, 0.004));
        let (couple, found, mut patch) = (case.couple(), case.separation(seed, REACH), Patch::default());
        patch.add_overlap(&couple, &found, REACH);
        let mut manifold = Manifold::empty(case.pose.into());
        manifold.renew(&patch, found.normal, (case.pose.into(), &couple.at), 0.0, 0.002);
        let mut least = f32::MAX;
        for anchors in &manifold.points[..manifold.count] {
            let on_b = couple.at.to_outer(anchors.on_b);
            let gap = (on_b - anchors.on_a).dot(found.normal);
            let off_a = case.surfaces[0].distance(&precise(anchors.on_a)) as f32 - case.a.rounding;
            let off_b = case.surfaces[1].distance(&precise(on_b)) as f32;
            // A face is clipped along its own normal, which may be 25° from the contact's.
            let allowed = 2.0e-4 + 0.5 * gap.abs();
            assert!(off_a.abs() < allowed && off_b < allowed, "seed {seed}: {off_a} and {off_b} m off");
            least = least.min(gap);
        }
        assert!((least - found.gap).abs() < 3.0e-4, "seed {seed}: {least} for {}", found.gap);
        counts[manifold.count] += 1;
    }
    assert!(counts[0] == 0 && counts[1..4].iter().all(|&count| count > 0), "{counts:?}");
}

#[test]
fn a_box_that_hangs_over_an_edge_touches_at_the_corners_of_what_lies_on_the_face() {
    let (a, b) = (Convex::cuboid(&v(2.0, 1.0, 2.0)), Convex::cuboid(&v(0.4, 0.2, 0.6)));
    let pose = Pose::from(v(0.9, 0.599, 0.0));
    let couple = Couple { a: &a, b: &b, at: Transform::new(pose.into()) };
    let (found, mut patch) =
        (couple.separation(V3::Y, 0.0, |_| REACH, &mut Features::default()), Patch::default());
    patch.add_overlap(&couple, &found, REACH);
    let mut manifold = Manifold::empty(pose.into());
    manifold.renew(&patch, found.normal, (pose.into(), &couple.at), 0.0, REACH);
    let mut corners =
        manifold.points.map(|anchors| Vec3::from(anchors.on_a).map(|part| (part * 1000.0).round() as i32));
    corners.sort_by_key(|corner| (corner.x, corner.z));
    assert_eq!(
        corners.map(<[i32; 3]>::from),
        [[700, 500, -300], [700, 500, 300], [1000, 500, -300], [1000, 500, 300]]
    );
}
