//! The collision shapes and mass of one piece at one scale.

use sdf_core::{Bounds, Vec3};
use sdf_fracture::{Hull, Piece, Wrap};
use sdf_physics::{BodyMass, Shape};

/// One hull stands in for a loose piece's several if it is nowhere farther from them than this, in metres.
const SNUG: f32 = 0.03;

/// One piece, with its origin at its centre of mass.
pub(crate) struct PiecePrototype {
    pub(crate) shape: Shape,
    /// One hull round all of it, which collides several times as fast.
    pub(crate) wrapped: Shape,
    /// That hull if it is close enough to `shape` to pass for it in a pile, and else `shape`.
    pub(crate) tumbling: Shape,
    /// For the solver, the square root of `kg`: at a ratio of 1,000 a plank grinds a shard into the floor.
    pub(crate) mass: BodyMass,
    pub(crate) kg: f32,
    /// Its origin in the prop's space.
    pub(crate) centre: Vec3,
    /// From its origin to its farthest corner, in metres.
    pub(crate) radius: f32,
    /// Half its size along the thinnest of its principal axes, in metres.
    pub(crate) half_thickness: f32,
}

impl PiecePrototype {
    /// A box of these full sizes, centred on the origin.
    pub(crate) fn cuboid(size: &Vec3, kg: f32) -> Option<Self> {
        let shape = Shape::cuboid(size);
        Some(Self {
            mass: BodyMass::of_primitive(&shape, kg.sqrt())?,
            wrapped: shape.clone(),
            tumbling: shape.clone(),
            shape,
            kg,
            centre: Vec3::zeros(),
            radius: size.norm() / 2.0,
            half_thickness: size.min() / 2.0,
        })
    }

    /// The piece at `scale`, with its hulls smaller again by the factor `shrink`. `None` if it cannot simulate.
    pub(super) fn new(piece: &Piece, scale: &Vec3, shrink: f32) -> Option<Self> {
        let hulls = scaled_hulls(&piece.hulls, &(scale * shrink));
        let mass = piece.mass.scaled(scale);
        let corners = || hulls.iter().flat_map(Hull::points);
        let axes = mass.inertia().frame;
        let along_axes = Bounds::of(corners().map(|corner| axes.inverse_transform_vector(corner)))?;
        let shape = Shape::hulls(&hulls)?;

        let (mut wrapped, mut tumbling) = (shape.clone(), shape.clone());
        if hulls.len() > 1
            && let Some(wrap) = Wrap::around(&hulls)
            && let Some(one_hull) = Shape::hulls(std::slice::from_ref(&wrap.hull))
        {
            if wrap.slack <= SNUG {
                tumbling = one_hull.clone();
            }
            wrapped = one_hull;
        }
        Some(Self {
            shape,
            wrapped,
            tumbling,
            mass: BodyMass::new(&mass.centred().with_kg(mass.kg().sqrt()))?,
            kg: mass.kg(),
            centre: mass.centre(),
            radius: corners().map(|corner| corner.norm()).fold(0.0, f32::max),
            half_thickness: along_axes.size().min() / 2.0,
        })
    }
}

pub(super) fn scaled_hulls(hulls: &[Hull], scale: &Vec3) -> Vec<Hull> {
    hulls.iter().map(|hull| hull.transformed(scale, &Vec3::zeros())).collect()
}
