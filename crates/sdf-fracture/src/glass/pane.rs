//! A pane's place, thickness and look, and the prisms that its shards are.

use sdf_core::{MAX_COORDINATE, Vec3};
use serde::{Deserialize, Serialize};

use super::{Flat, Outline, fault_in};
use crate::{Hull, Mass, Mesh, Piece, Point, Vertex};

/// Corners kept of each convex part of a shard: enough that a round pane stays round.
const HULL_CORNERS: usize = 64;
/// No UV, nor its change in a metre, is as large as this, so that every UV stays finite in `f32`.
const MAX_UV: f64 = 1.0e12;
/// How far the axes may be from unit length, and from square to each other.
const AXIS_TOLERANCE: f64 = 1.0e-6;

/// One flat sheet of glass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pane {
    /// In the middle of its thickness, in the prop's space.
    pub(crate) origin: Point,
    /// Of unit length and square to each other. The front faces along their cross product.
    pub(crate) axes: [Point; 2],
    /// In metres.
    pub(crate) thickness: f64,
    /// In kg/m³.
    pub(crate) density: f64,
    pub(crate) outline: Outline,
    /// The front, then the back.
    pub(crate) faces: [Face; 2],
    pub(crate) edge_slot: u32,
}

/// How one side looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Face {
    pub(crate) slot: u32,
    /// The UVs at the origin, and how they change per metre along each axis.
    pub(crate) uvs: [Flat; 3],
}

impl Pane {
    /// Its shape in its own plane.
    #[doc(hidden)]
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// In metres.
    pub fn thickness(&self) -> f32 {
        self.thickness as f32
    }

    /// The unit vector out of its front, in the prop's space.
    pub fn normal(&self) -> Vec3 {
        self.axes[0].cross(&self.axes[1]).cast()
    }

    /// Where a point of the prop's space lies over its plane.
    #[doc(hidden)]
    pub fn flatten(&self, point: &Vec3) -> Flat {
        Flat::from(self.axes.map(|axis| axis.dot(&(point.cast() - self.origin))))
    }

    /// A point of its plane, in the prop's space.
    #[doc(hidden)]
    pub fn place(&self, at: &Flat) -> Vec3 {
        self.raised(at, 0.0).cast()
    }

    /// How much a prop's scale stretches each axis of its plane.
    #[doc(hidden)]
    pub fn stretch(&self, scale: &Vec3) -> Flat {
        Flat::from(self.axes.map(|axis| axis.component_mul(&scale.cast()).norm()))
    }

    /// `side` is 1 on the front and -1 on the back.
    fn raised(&self, at: &Flat, side: f64) -> Point {
        let [across, up] = self.axes;
        self.origin + across * at.x + up * at.y + across.cross(&up) * (side * self.thickness / 2.0)
    }

    /// The part of it within `outline`, as a closed prism. `None` if that is too thin to collide.
    #[doc(hidden)]
    pub fn shard(&self, outline: &Outline) -> Option<Piece> {
        self.piece(outline, |edges| Hull::of_prism(edges, HULL_CORNERS))
    }

    /// All of it, for an asset. Saves name an asset by its bytes, so the order of these hulls' corners must not change.
    pub(crate) fn whole(&self) -> Option<Piece> {
        self.piece(&self.outline, |edges| Hull::around(edges.as_flattened(), HULL_CORNERS))
    }

    fn piece(&self, outline: &Outline, hull_of: fn(&[[Point; 2]]) -> Option<Hull>) -> Option<Piece> {
        let centre = self.raised(&outline.centroid(), 0.0);
        let mesh = self.prism(outline, &centre);
        let hull = |part: Vec<Flat>| {
            let edges = part.iter().map(|at| [1.0, -1.0].map(|side| self.raised(at, side) - centre));
            hull_of(&Vec::from_iter(edges))
        };
        let hulls = Vec::from_iter(outline.convex_parts().into_iter().filter_map(hull));
        let mass =
            Mass::of_surface(mesh.faces().map(|corners| corners.map(|corner| corner + centre)), self.density);
        (!hulls.is_empty() && mass.kg() > 0.0).then_some(Piece { mesh, hulls, mass, children: 0..0 })
    }

    /// Measured from `centre`. The edge's UVs are metres along it and through it.
    pub(crate) fn prism(&self, outline: &Outline, centre: &Point) -> Mesh {
        let position = |at: &Flat, side: f64| <[f32; 3]>::from((self.raised(at, side) - centre).cast());
        let (triangles, corners) = (outline.triangles(), outline.corners().count());
        let mut mesh = Mesh::with_capacity(6 * corners, 2 * (triangles.len() + corners));
        // The front and the back, which is wound the other way.
        for (Face { slot, uvs }, side) in self.faces.into_iter().zip([1.0, -1.0]) {
            let first = mesh.positions.len() as u32;
            for at in outline.corners() {
                let uv = (uvs[0] + uvs[1] * at.x + uvs[2] * at.y).cast();
                mesh.push(Vertex::new(position(&at, side), (self.normal() * side as f32).into(), uv.into()));
            }
            for &[a, b, c] in &triangles {
                mesh.push_triangle(
                    if side > 0.0 { [a, b, c] } else { [a, c, b] }.map(|corner| first + corner),
                    slot,
                );
            }
        }
        // A quad for each edge, with vertices of its own so that it shades flat.
        for (from, to) in outline.edges() {
            let along = (to - from.at).normalize();
            let normal = (self.axes[0] * along.y - self.axes[1] * along.x).cast().into();
            let [a, b, c, d] = [(from.at, -1.0), (to, -1.0), (to, 1.0), (from.at, 1.0)].map(|(at, side)| {
                mesh.push(Vertex::new(
                    position(&at, side),
                    normal,
                    [at.dot(&along) as f32, (-side * self.thickness / 2.0) as f32],
                ))
            });
            mesh.push_triangle([a, b, c], self.edge_slot);
            mesh.push_triangle([a, c, d], self.edge_slot);
        }
        mesh
    }

    pub(crate) fn is_valid(&self, slot_count: usize) -> bool {
        let [across, up] = self.axes;
        self.faces.iter().flat_map(|face| face.uvs.iter().flatten()).all(|number| number.abs() < MAX_UV)
            && self.origin.iter().all(|coordinate| coordinate.abs() <= MAX_COORDINATE.into())
            && [across.norm() - 1.0, up.norm() - 1.0, across.dot(&up)]
                .iter()
                .all(|error| error.abs() < AXIS_TOLERANCE)
            && (1.0e-4..=10.0).contains(&self.thickness)
            && (1.0e-3..=1.0e5).contains(&self.density)
            && [self.faces[0].slot, self.faces[1].slot, self.edge_slot]
                .iter()
                .all(|&slot| (slot as usize) < slot_count)
            && self.outline.is_valid()
            && fault_in(&self.outline).is_none()
    }
}
