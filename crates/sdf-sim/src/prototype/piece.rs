//! The collision shapes and mass of one piece: once for all scales, and at each scale that breaks.

use sdf_core::{Bounds, Vec3};
use sdf_fracture::{Hull, Mass, Piece, Wrap};
use sdf_physics::{BodyMass, ScalableShape, Shape};

/// One hull stands in for a loose piece's several if it is nowhere farther from them than this, in metres.
const SNUG: f32 = 0.03;
/// A stand-in mass has a radius in metres and a weight in kg that are within this factor of 1.
const STAND_IN_RANGE: f32 = 1.0e3;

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
}

/// A piece at a scale of 1, with all the work done that no scale changes.
pub(super) struct PieceModel {
    shape: ScalableShape,
    /// One hull round its several, and about how far that gets from them, in metres.
    wrap: Option<(ScalableShape, f32)>,
    mass: Mass,
}

impl PieceModel {
    /// Its hulls are made smaller by the factor `shrink`. `None` if one has collapsed.
    pub(super) fn new(piece: &Piece, shrink: f32) -> Option<Self> {
        let shrunk = |hull: &Hull| hull.transformed(&Vec3::repeat(shrink), &Vec3::zeros());
        let hulls = Vec::from_iter(piece.hulls.iter().map(shrunk));
        let wrap = if hulls.len() > 1 { Wrap::around(&hulls) } else { None };
        let wrap = wrap.and_then(|wrap| Some((ScalableShape::hulls(vec![wrap.hull])?, wrap.slack)));
        Some(Self { shape: ScalableShape::hulls(hulls)?, wrap, mass: piece.mass })
    }

    /// The piece at any scale at all. This runs at a break, where there is no way to refuse.
    pub(super) fn at(&self, scale: &Vec3) -> PiecePrototype {
        let mass = self.mass.scaled(scale);
        let corners = self.shape.source_hulls().iter().flat_map(Hull::points);
        let corners = corners.map(|corner| corner.component_mul(scale));
        let axes = mass.inertia().frame;
        let along_axes = Bounds::of(corners.clone().map(|corner| axes.inverse_transform_vector(&corner)));
        let radius = corners.map(|corner| corner.norm()).fold(0.0, f32::max);

        let shape = self.shape.copied(scale);
        let (mut wrapped, mut tumbling) = (shape.clone(), shape.clone());
        if let Some((one_hull, slack)) = &self.wrap {
            wrapped = one_hull.copied(scale);
            if slack * scale.amax() <= SNUG {
                tumbling = wrapped.clone();
            }
        }
        let kg = mass.kg().max(f32::MIN_POSITIVE);
        let body_mass = BodyMass::new(&mass.centred().with_kg(kg.sqrt()));
        PiecePrototype {
            shape,
            wrapped,
            tumbling,
            mass: body_mass.unwrap_or_else(|| stand_in_mass(radius, kg.sqrt())),
            kg,
            centre: mass.centre(),
            radius,
            half_thickness: along_axes.map_or(0.0, |bounds| bounds.size().min() / 2.0),
        }
    }
}

/// The nearest that the solver can take, for a piece whose inertia is too small or too large for `f32`.
fn stand_in_mass(radius: f32, kg: f32) -> BodyMass {
    let [radius, kg] = [radius, kg].map(|amount| amount.clamp(1.0 / STAND_IN_RANGE, STAND_IN_RANGE));
    BodyMass::of_primitive(&Shape::ball(radius), kg).expect("its moments are far inside the range of `f32`")
}
