//! A triangle in the midst of smooth ground: each of its edges has a neighbour that goes on in nearly its own plane.

use crate::lanes::Lanes;
use crate::math::{V3, Wide};

/// Neighbours are smooth if they are within 25° of one plane, of which this is the cosine.
const SMOOTH: f32 = 0.9;
/// An edge is a ridge if its neighbour falls away by more than this many metres in each.
const RIDGE: f32 = 1.0e-3;

#[derive(Clone, Debug)]
pub(crate) struct Facet {
    pub(crate) corners: [V3; 3],
    /// Its own plane is in the first lane, and in the rest are those that stand on its edges and face away from it.
    pub(crate) normals: Wide,
    /// From the first corner, which keeps them exact far from the origin.
    pub(crate) offsets: Lanes,
    /// For the side of its normal and for the other, a bit for each lane whose edge is a ridge. Of the two triangles at
    /// a ridge, only one has it.
    pub(crate) ridges: [u32; 2],
}

impl Facet {
    /// `None` unless the `others` make it one.
    pub(crate) fn new(corners: [V3; 3], others: impl IntoIterator<Item = [V3; 3]>) -> Option<Self> {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).unit()?;
        let outward = |edge: usize| (corners[(edge + 1) % 3] - corners[edge]).cross(normal).unit();
        let outwards = [outward(0)?, outward(1)?, outward(2)?];

        let (mut has_neighbour, mut ridges) = ([false; 3], [0; 2]);
        for other in others {
            // Two that share an edge have just one corner each that the other lacks.
            let Some((own, far)) = odd_one(&corners, &other).zip(odd_one(&other, &corners)) else { continue };
            let (edge, own, far) = ((own + 1) % 3, corners[own], other[far]);
            let (out, rise) = (outwards[edge].dot(far - corners[edge]), normal.dot(far - corners[edge]));
            if out <= SMOOTH * (out * out + rise * rise).sqrt() {
                return None;
            }
            has_neighbour[edge] = true;
            if rise.abs() > RIDGE * out && (own.x, own.y, own.z) < (far.x, far.y, far.z) {
                ridges[usize::from(rise > 0.0)] |= 2 << edge;
            }
        }
        let plane = |edge: usize| outwards[edge].with(outwards[edge].dot(corners[edge] - corners[0]));
        let (normals, offsets) = Wide::of_rows([normal.with(0.0), plane(0), plane(1), plane(2)]);
        (has_neighbour == [true; 3]).then_some(Self { corners, normals, offsets, ridges })
    }

    /// The normal of the plane in one lane.
    #[inline(always)]
    pub(crate) fn normal(&self, lane: usize) -> V3 {
        self.normals.map(|part| part.to_array()[lane])
    }

    /// How far a point is over each of the planes, in metres.
    #[inline(always)]
    pub(crate) fn heights(&self, point: V3) -> Lanes {
        self.normals.dot((point - self.corners[0]).wide()) - self.offsets
    }
}

/// The place of the only one of these corners that is not among the `others`.
#[inline(always)]
fn odd_one(corners: &[V3; 3], others: &[V3; 3]) -> Option<usize> {
    let (others, _) =
        Wide::of_rows([others[0], others[1], others[2], others[0]].map(|other| other.with(0.0)));
    let is_odd = |corner: V3| (others - corner.wide()).square().at_most(Lanes::ZERO).bits() == 0;
    match [is_odd(corners[0]), is_odd(corners[1]), is_odd(corners[2])] {
        [true, false, false] => Some(0),
        [false, true, false] => Some(1),
        [false, false, true] => Some(2),
        _ => None,
    }
}
