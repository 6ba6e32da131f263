use super::*;
use crate::HalfSpace;
use crate::testing::{assert_near, cuboid, hollow_cube, moved, random, rotation};

/// The inertia tensor in the prop's axes, put together from the principal moments and frame.
fn tensor(mass: &Mass) -> Matrix3<f64> {
    let Inertia { moments, frame } = mass.inertia();
    let axes = frame.cast::<f64>().to_rotation_matrix().into_inner();
    axes * Matrix3::from_diagonal(&moments.cast()) * axes.transpose()
}

#[track_caller]
fn assert_same(found: &Mass, expected: &Mass) {
    assert_near(found.kg, expected.kg, 1.0e-9 * expected.kg);
    assert_near((found.centre - expected.centre).norm(), 0.0, 1.0e-9);
    assert_near((found.spread - expected.spread).norm(), 0.0, 1.0e-9);
}

#[test]
fn a_box_has_its_closed_form_at_any_angle_and_far_from_the_origin() {
    let mut random = random(1);
    for _ in 0..200 {
        let size = Point::from([(); 3].map(|()| random.between(0.05, 3.0)));
        let turn = rotation(&mut random);
        let centre = random.in_ball() * 5.0e4;
        let upright = cuboid((-size / 2.0).into(), (size / 2.0).into());
        let mass = moved(&upright, |point| turn * point + centre).mass(700.0);

        let kg = 700.0 * size.product();
        assert_near(mass.kg, kg, 1.0e-8 * kg);
        assert_near((mass.centre - centre).norm(), 0.0, 1.0e-8);
        let moments = size.map(|side| kg * (size.norm_squared() - side * side) / 12.0);
        let axes = turn.to_rotation_matrix().into_inner();
        let expected = axes * Matrix3::from_diagonal(&moments) * axes.transpose();
        assert_near((tensor(&mass) - expected).norm(), 0.0, 1.0e-5 * expected.norm());
        assert_near(mass.axes()[0].dot(&axes.column(size.imax())).abs(), 1.0, 1.0e-6);
        assert_near(mass.axes()[2].dot(&axes.column(size.imin())).abs(), 1.0, 1.0e-6);
    }
}

#[test]
fn a_tetrahedron_has_its_closed_form() {
    let corner = cuboid([0.0; 3], [2.0; 3]).clipped(&[HalfSpace::new(Point::repeat(1.0), Point::x())]);
    let spread = Matrix3::from_fn(|row, column| if row == column { 3.0 / 80.0 } else { -1.0 / 80.0 });
    assert_same(&corner.mass(6.0), &Mass { kg: 1.0, centre: Point::repeat(0.25), spread });
}

#[test]
fn a_cavity_is_taken_away() {
    // A cube of side s has the moment s⁵/6.
    let expected = Matrix3::identity() * (32.0 - 1.0) / 6.0;
    assert_near((tensor(&hollow_cube().mass(1.0)) - expected).norm(), 0.0, 1.0e-5);
}

#[test]
fn the_two_sides_of_any_cut_combine_into_the_whole() {
    let (solid, mut random) = (hollow_cube(), random(2));
    for _ in 0..50 {
        let plane = HalfSpace::new(random.in_ball(), random.in_ball() * 0.9);
        let sides = [plane, plane.opposite()].map(|side| solid.clipped(&[side]).mass(3.0));
        assert_same(&Mass::combined(sides.into_iter()), &solid.mass(3.0));
    }
}

#[test]
fn scaling_a_mass_is_the_same_as_scaling_its_solid() {
    let mut random = random(3);
    for _ in 0..50 {
        let turn = rotation(&mut random);
        let solid = moved(&cuboid([0.2, 0.0, -1.0], [1.0, 0.3, 2.0]), |point| turn * point);
        let scale = Vec3::from([(); 3].map(|()| random.amount(0.2, 3.0).copysign(random.amount(-1.0, 1.0))));
        let mut scaled = moved(&solid, |point| point.component_mul(&scale.cast()));
        if scale.product() < 0.0 {
            scaled.turn_inside_out();
        }
        assert_same(&solid.mass(5.0).scaled(&scale), &scaled.mass(5.0));
    }
}

#[test]
fn a_solid_that_is_inside_out_weighs_nothing() {
    let mut solid = hollow_cube();
    solid.turn_inside_out();
    assert_eq!(solid.mass(1000.0).kg(), 0.0);
}
