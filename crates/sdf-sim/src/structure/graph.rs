//! The support graph of an asset at one scale, which all of its props share.

use std::sync::Arc;

use sdf_core::vectors::unit;
use sdf_core::{Bounds, Pose, Vec3};
use sdf_fracture::{Asset, DisjointSets};
use serde::{Deserialize, Serialize};

/// Pieces that stand collide in clusters of this many, so that a hit rebuilds only the shapes near it.
const CLUSTER_SIZE: usize = 32;
/// Pieces tried, of a part that no bond joins to the rest, for the one nearest to it.
const MAX_TRIED: usize = 64;
/// A contact may lie this far from the piece that it pushes, in metres, since the solver acts before things touch.
const CONTACT_SLACK: f32 = 0.2;

/// A bond, an anchor or a joint, in the prop's space at its scale.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Edge {
    /// An anchor has its one piece twice. The second piece of a joint is the other prop's.
    pub(crate) pieces: [u32; 2],
    pub(crate) centre: Vec3,
    /// From the first piece to the second, or to the ground.
    pub(crate) normal: Vec3,
    /// In m².
    pub(crate) area: f32,
}

pub(crate) struct Graph {
    /// The asset's bonds, then any added to make it all one.
    pub(crate) edges: Vec<Edge>,
    /// By piece: each neighbour, with the bond to it.
    pub(crate) neighbours: Vec<Vec<(u32, u32)>>,
    /// By piece, in the prop's space.
    pub(crate) centres: Vec<Vec3>,
    /// By piece, in kg.
    pub(crate) masses: Vec<f32>,
    /// By piece, in the prop's space.
    pub(crate) boxes: Vec<Bounds>,
    /// Round all of those.
    pub(crate) bounds: Bounds,
    /// Of all pieces.
    pub(super) kg: f32,
    /// By piece, its place in an order in which each run of a power of two lies close together.
    pub(super) ranks: Vec<u32>,
    /// The pieces of each cluster.
    pub(crate) clusters: Vec<Vec<u32>>,
    /// By cluster, round its pieces.
    pub(crate) cluster_boxes: Vec<Bounds>,
    /// The integrity of each bond of an undamaged structure, which all of them share.
    pub(super) unworn: Arc<Vec<f32>>,
}

impl Graph {
    pub(crate) fn new(asset: &Asset, scale: &Vec3) -> Self {
        let centres =
            Vec::from_iter(asset.pieces.iter().map(|piece| piece.mass.centre().component_mul(scale)));
        let edges = Vec::from_iter(asset.bonds.iter().filter(|bond| bond.area > 0.0).map(|bond| {
            // A scale carries an area vector by its cofactors: the determinant over each factor.
            let facing = bond.normal.component_div(scale) * scale.product().abs();
            Edge {
                pieces: bond.pieces,
                centre: bond.centre.component_mul(scale),
                normal: unit(facing.normalize()),
                area: bond.area * facing.norm(),
            }
        }));
        let masses = asset.pieces.iter().map(|piece| piece.mass.scaled(scale).kg()).collect();
        let boxes = asset.pieces.iter().zip(&centres).map(|(piece, centre)| {
            let corners = piece.hulls.iter().flat_map(|hull| hull.points());
            Bounds::of(corners.map(|corner| centre + corner.component_mul(scale)).chain([*centre]))
                .expect("the centre is a point")
        });
        let boxes = boxes.collect();
        Self::of_parts(centres, masses, boxes, edges)
    }

    /// The graph of pieces with these centres, masses and boxes.
    pub(super) fn of_parts(
        centres: Vec<Vec3>,
        masses: Vec<f32>,
        boxes: Vec<Bounds>,
        mut edges: Vec<Edge>,
    ) -> Self {
        join_parts(&mut edges, &centres);
        let mut neighbours = vec![Vec::new(); centres.len()];
        for (bond, &Edge { pieces: [a, b], .. }) in (0..).zip(&edges) {
            neighbours[a as usize].push((b, bond));
            neighbours[b as usize].push((a, bond));
        }
        // One order serves both the solver's groups and the clusters: each is a run of it.
        let mut order = Vec::from_iter(0..centres.len() as u32);
        arrange(&mut order, &centres);
        let mut ranks = vec![0; centres.len()];
        for (rank, &piece) in (0..).zip(&order) {
            ranks[piece as usize] = rank;
        }
        let round = |pieces: &[u32]| {
            let each = pieces.iter().map(|&piece| boxes[piece as usize]);
            each.reduce(|a, b| a.union(&b)).expect("a structure has pieces")
        };
        Self {
            unworn: Arc::new(vec![1.0; edges.len() + 2 * centres.len()]),
            kg: masses.iter().sum(),
            bounds: round(&order),
            cluster_boxes: order.chunks(CLUSTER_SIZE).map(round).collect(),
            clusters: order.chunks(CLUSTER_SIZE).map(<[u32]>::to_vec).collect(),
            edges,
            neighbours,
            centres,
            masses,
            boxes,
            ranks,
        }
    }

    pub(crate) fn pieces(&self) -> std::ops::Range<u32> {
        0..self.centres.len() as u32
    }

    /// The pieces whose boxes overlap `bounds`, which is in the prop's space.
    pub(crate) fn pieces_in(&self, bounds: Bounds) -> impl Iterator<Item = u32> + '_ {
        let near =
            self.clusters.iter().zip(&self.cluster_boxes).filter(move |(_, own)| own.overlaps(&bounds));
        let pieces = near.flat_map(|(cluster, _)| cluster).copied();
        pieces.filter(move |&piece| self.boxes[piece as usize].overlaps(&bounds))
    }

    /// The `wanted` piece at a point of the prop's surface, as far as boxes and centres tell.
    pub(crate) fn piece_at(&self, point: &Vec3, wanted: impl Fn(u32) -> bool) -> Option<u32> {
        let distance = |piece: u32| (self.centres[piece as usize] - point).norm_squared();
        let near = self.pieces_in(Bounds { min: *point, max: *point }.grown(CONTACT_SLACK));
        near.filter(|&piece| wanted(piece)).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    pub(crate) fn cluster_of(&self, piece: u32) -> u32 {
        self.ranks[piece as usize] / CLUSTER_SIZE as u32
    }
}

/// The box round one that is moved by `pose`.
pub(crate) fn moved(bounds: &Bounds, pose: &Pose) -> Bounds {
    let centre = pose.transform_point(&bounds.centre().into()).coords;
    let half = pose.rotation.to_rotation_matrix().matrix().abs() * bounds.size() / 2.0;
    Bounds { min: centre - half, max: centre + half }
}

/// Halves along the longest side, again and again, at powers of two.
pub(super) fn arrange(pieces: &mut [u32], centres: &[Vec3]) {
    if pieces.len() < 2 {
        return;
    }
    let bounds = Bounds::of(pieces.iter().map(|&piece| centres[piece as usize])).expect("there are pieces");
    let axis = bounds.size().imax();
    pieces.sort_by(|&a, &b| centres[a as usize][axis].total_cmp(&centres[b as usize][axis]));
    let (low, high) = pieces.split_at_mut(pieces.len().next_power_of_two() / 2);
    arrange(low, centres);
    arrange(high, centres);
}

/// Ties each loose part, such as an ornament that floats a little, to the piece nearest to it.
fn join_parts(edges: &mut Vec<Edge>, centres: &[Vec3]) {
    let mut sets = DisjointSets::new(centres.len());
    for edge in edges.iter() {
        sets.join(edge.pieces[0], edge.pieces[1]);
    }
    // An added bond has no face of its own, so it gets the mean area.
    let area = edges.iter().map(|edge| edge.area).sum::<f32>() / edges.len() as f32;
    let mut parts = sets.group(0..centres.len() as u32);
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    // The largest part is the body, and each of the others is tied to what has been joined so far.
    let mut joined = parts.first().cloned().unwrap_or_default();
    for part in parts.iter().skip(1) {
        let between = |&[a, b]: &[u32; 2]| centres[b as usize] - centres[a as usize];
        let pairs = part
            .iter()
            .step_by(part.len().div_ceil(MAX_TRIED))
            .flat_map(|&own| joined.iter().map(move |&other| [own, other]));
        if let Some(pieces) =
            pairs.min_by(|a, b| between(a).norm_squared().total_cmp(&between(b).norm_squared()))
        {
            edges.push(Edge {
                pieces,
                centre: centres[pieces[0] as usize] + between(&pieces) / 2.0,
                normal: unit(between(&pieces)),
                area,
            });
        }
        joined.extend(part);
    }
}
