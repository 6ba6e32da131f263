//! The shapes of the host's own things.

use sdf_core::limits::at_most;
use sdf_core::{Error, MAX_COORDINATE, Result, Vec3, check};
use sdf_fracture::Hull;
use sdf_physics::{BodyMass, Shape};
use serde::{Deserialize, Serialize};

use crate::limits::MAX_TRIANGLES;

/// The thinnest shape, in metres.
const MIN_SIZE: f32 = 1.0e-4;
const HULL_CORNERS: usize = 64;

/// The shape of a part of the level or of a host body, in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShapeDef {
    /// A box of these full sizes, centred on the origin.
    Box(Vec3),
    /// A sphere of this radius.
    Ball(f32),
    /// A capsule along Y, centred on the origin.
    Capsule {
        /// Half its width.
        radius: f32,
        /// From tip to tip.
        height: f32,
    },
    /// The convex hull of these points, or of the 64 that stand out most.
    Hull(Vec<Vec3>),
    /// Triangles that collide from both sides. A dynamic body cannot have this shape.
    Mesh {
        /// The corners.
        points: Vec<Vec3>,
        /// Indices into `points`.
        triangles: Vec<[u32; 3]>,
    },
    /// Terrain, centred on the origin. A dynamic body cannot have this shape.
    Heightfield {
        /// Rows of heights. A row runs along X, and the rows follow each other along Z.
        heights: Vec<Vec<f32>>,
        /// Its full size along X and along Z.
        size: [f32; 2],
    },
}

impl ShapeDef {
    pub(crate) fn build(&self) -> Result<Shape> {
        let size = |place: &str, size: f32| check::within(place, size, MIN_SIZE..=MAX_COORDINATE);
        match self {
            Self::Box(sizes) => {
                sizes.iter().try_for_each(|&side| size("box", side)).map(|()| Shape::cuboid(sizes))
            }
            Self::Ball(radius) => size("ball", *radius).map(|()| Shape::ball(*radius)),
            Self::Capsule { radius, height } => {
                size("capsule.radius", *radius)?;
                check::within("capsule.height", *height, 2.0 * radius..=MAX_COORDINATE)?;
                Ok(Shape::capsule(*radius, *height))
            }
            Self::Hull(points) => Shape::hulls(&[hull(points)?]).ok_or_else(flat_hull),
            Self::Heightfield { .. } => {
                self.as_mesh()?.build().map_err(|error| Error::value("heightfield", error.message()))
            }
            Self::Mesh { points, triangles } => {
                check_count("mesh", points.len(), "points")?;
                check_count("mesh", triangles.len(), "triangles")?;
                points.iter().try_for_each(|point| check::vector("mesh.points", point))?;
                if let Some(corner) =
                    triangles.as_flattened().iter().find(|&&corner| corner as usize >= points.len())
                {
                    let message = format!("uses point {corner}, but there are only {}", points.len());
                    return Err(Error::value("mesh.triangles", message));
                }
                Shape::triangles(points, triangles)
                    .ok_or_else(|| Error::value("mesh", "has no triangle with an area"))
            }
        }
    }

    /// A heightfield as the triangles that it collides as; any other shape as it is.
    #[doc(hidden)]
    pub fn as_mesh(&self) -> Result<Self> {
        let Self::Heightfield { heights, size } = self else { return Ok(self.clone()) };
        size.iter()
            .try_for_each(|&side| check::within("heightfield.size", side, MIN_SIZE..=MAX_COORDINATE))?;
        let (rows, columns) = (heights.len() as u32, heights.first().map_or(0, Vec::len) as u32);
        if rows < 2 || columns < 2 || heights.iter().any(|row| row.len() != columns as usize) {
            return Err(Error::value(
                "heightfield.heights",
                "needs two or more rows of one length, which is two or more",
            ));
        }
        check_count("heightfield", 2 * (heights.len() - 1) * (heights[0].len() - 1), "triangles")?;
        let along = |index: u32, count: u32, size: f32| (index as f32 / (count - 1) as f32 - 0.5) * size;
        let point = |(at, &height): (u32, &f32)| {
            Vec3::new(along(at % columns, columns, size[0]), height, along(at / columns, rows, size[1]))
        };
        let cells = (0..(rows - 1) * columns).filter(|at| at % columns < columns - 1);
        Ok(Self::Mesh {
            points: (0..).zip(heights.iter().flatten()).map(point).collect(),
            triangles: cells
                .flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]])
                .collect(),
        })
    }

    /// The mass of a dynamic body of this shape, which was built as `shape`.
    pub(crate) fn mass(&self, shape: &Shape, kg: f32) -> Result<BodyMass> {
        check::within("mass", kg, 1.0e-6..=1.0e9)?;
        let mass = match self {
            Self::Hull(points) => BodyMass::new(&hull(points)?.mass(1.0).with_kg(kg)),
            _ => BodyMass::of_primitive(shape, kg),
        };
        mass.ok_or_else(|| {
            Error::value("shape", "a dynamic body needs a box, ball, capsule or hull with some volume")
        })
    }
}

fn check_count(place: &str, count: usize, things: &str) -> Result<()> {
    at_most(count, MAX_TRIANGLES, things).map_err(|error| error.at(place))
}

fn hull(points: &[Vec3]) -> Result<Hull> {
    check_count("hull", points.len(), "points")?;
    points.iter().try_for_each(|point| check::vector("hull", point))?;
    Hull::around(&Vec::from_iter(points.iter().map(|point| point.cast())), HULL_CORNERS).ok_or_else(flat_hull)
}

fn flat_hull() -> Error {
    Error::value("hull", "needs four points that are not in one plane")
}
