//! The collision shapes and masses of the level and of the host's bodies, checked as they are built.

use sdf_core::{Error, MAX_COORDINATE, Result, Vec3, check};
use sdf_fracture::Hull;
use sdf_physics::{BodyMass, Shape};

use crate::api::{MIN_SHAPE_SIZE, ShapeDef, check_shape_size};

/// A host's hull keeps this many corners, since the cost of a contact grows with them.
const HULL_CORNERS: usize = 64;

pub(crate) fn build_shape(def: &ShapeDef) -> Result<Shape> {
    match def {
        ShapeDef::Box(sizes) => {
            for &side in sizes {
                check_size("box", side)?;
            }
            Ok(Shape::cuboid(sizes))
        }
        ShapeDef::Ball(radius) => {
            check_size("ball", *radius)?;
            Ok(Shape::ball(*radius))
        }
        ShapeDef::Capsule { radius, height } => {
            check_size("capsule.radius", *radius)?;
            check::within("capsule.height", *height, 2.0 * radius..=MAX_COORDINATE)?;
            Ok(Shape::capsule(*radius, *height))
        }
        ShapeDef::Hull(points) => Shape::hulls(&[hull(points)?]).ok_or_else(flat_hull),
        ShapeDef::Heightfield { .. } => {
            build_shape(&def.as_mesh()?).map_err(|error| Error::value("heightfield", error.message()))
        }
        ShapeDef::Mesh { points, triangles } => mesh(points, triangles),
    }
}

/// The mass of a dynamic body that weighs `kg`, and whose `def` was built as `shape`.
pub(crate) fn build_mass(def: &ShapeDef, shape: &Shape, kg: f32) -> Result<BodyMass> {
    check::within("mass", kg, 1.0e-6..=1.0e9)?;
    let mass = match def {
        ShapeDef::Hull(points) => BodyMass::new(&hull(points)?.mass(1.0).with_kg(kg)),
        _ => BodyMass::of_primitive(shape, kg),
    };
    mass.ok_or_else(|| {
        Error::value("shape", "a dynamic body needs a box, ball, capsule or hull with some volume")
    })
}

fn check_size(place: &str, size: f32) -> Result<()> {
    check::within(place, size, MIN_SHAPE_SIZE..=MAX_COORDINATE)
}

fn mesh(points: &[Vec3], triangles: &[[u32; 3]]) -> Result<Shape> {
    check_shape_size("mesh", points.len(), "points")?;
    check_shape_size("mesh", triangles.len(), "triangles")?;
    for point in points {
        check::vector("mesh.points", point)?;
    }
    if let Some(corner) = triangles.as_flattened().iter().find(|&&corner| corner as usize >= points.len()) {
        let message = format!("uses point {corner}, but there are only {}", points.len());
        return Err(Error::value("mesh.triangles", message));
    }
    Shape::triangles(points, triangles).ok_or_else(|| Error::value("mesh", "has no triangle with an area"))
}

fn hull(points: &[Vec3]) -> Result<Hull> {
    check_shape_size("hull", points.len(), "points")?;
    for point in points {
        check::vector("hull", point)?;
    }
    Hull::around(&Vec::from_iter(points.iter().map(|point| point.cast())), HULL_CORNERS).ok_or_else(flat_hull)
}

fn flat_hull() -> Error {
    Error::value("hull", "needs four points that are not in one plane")
}
