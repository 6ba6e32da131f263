//! The shapes of the host's own things.

use sdf_core::{Error, MAX_COORDINATE, Result, Vec3, check};
use serde::{Deserialize, Serialize};

use super::convention::{Conversion, Convert};
use super::limits::check_shape_size;

/// The thinnest shape, in metres.
pub(crate) const MIN_SHAPE_SIZE: f32 = 1.0e-4;

/// The shape of a part of the level or of a host body, in metres.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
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
    /// A heightfield as the triangles that it collides as; any other shape as it is.
    #[doc(hidden)]
    pub fn as_mesh(&self) -> Result<Self> {
        let Self::Heightfield { heights, size } = self else { return Ok(self.clone()) };
        size.iter()
            .try_for_each(|&side| check::within("heightfield.size", side, MIN_SHAPE_SIZE..=MAX_COORDINATE))?;
        let (rows, columns) = (heights.len() as u32, heights.first().map_or(0, Vec::len) as u32);
        if rows < 2 || columns < 2 || heights.iter().any(|row| row.len() != columns as usize) {
            return Err(Error::value(
                "heightfield.heights",
                "needs two or more rows of one length, which is two or more",
            ));
        }
        check_shape_size("heightfield", 2 * (heights.len() - 1) * (heights[0].len() - 1), "triangles")?;
        let along = |index: u32, count: u32, size: f32| (index as f32 / (count - 1) as f32 - 0.5) * size;
        let point = |(at, &height): (u32, &f32)| {
            Vec3::new(along(at % columns, columns, size[0]), height, along(at / columns, rows, size[1]))
        };
        // A cell is named by its first corner, which no point of the last row or column is.
        let cells = (0..(rows - 1) * columns).filter(|at| at % columns < columns - 1);
        Ok(Self::Mesh {
            points: (0..).zip(heights.iter().flatten()).map(point).collect(),
            triangles: cells
                .flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]])
                .collect(),
        })
    }
}

/// A capsule stands along the host's up axis. A heightfield's rows run along X, and follow each other along the other
/// level axis.
impl Convert for ShapeDef {
    fn convert_by(&mut self, by: Conversion) {
        match self {
            Self::Box(size) => *size = by.size(*size),
            Self::Ball(radius) => by.lengths([radius]),
            Self::Capsule { radius, height } => by.lengths([radius, height]),
            Self::Hull(points) => by.vectors(points),
            Self::Mesh { points, triangles } => {
                by.vectors(points);
                for triangle in triangles {
                    *triangle = by.triangle(*triangle);
                }
            }
            Self::Heightfield { heights, size } => {
                by.lengths(heights.iter_mut().flatten().chain(size));
                if by.mirrors_x() {
                    for row in heights {
                        row.reverse();
                    }
                }
            }
        }
    }
}
