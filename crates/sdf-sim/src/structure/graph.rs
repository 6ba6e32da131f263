//! The support graph of an asset at one scale, which all of its props share.

use sdf_core::vectors::unit;
use sdf_core::{Bounds, Vec3};
use sdf_fracture::{Asset, DisjointSets};
use serde::{Deserialize, Serialize};

/// Pieces that stand collide in clusters of this many, so that a hit rebuilds only the shapes near it.
const CLUSTER_SIZE: usize = 32;
/// Pieces tried, of a part that no bond joins to the rest, for the one nearest to it.
const MAX_TRIED: usize = 64;

/// A bond or an anchor, in the prop's space at its scale.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Edge {
    /// An anchor has its one piece twice.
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
    /// By piece, its place in an order in which each run of a power of two lies close together.
    pub(super) ranks: Vec<u32>,
    /// The pieces of each cluster.
    pub(crate) clusters: Vec<Vec<u32>>,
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
        Self::of_parts(centres, masses, edges)
    }

    /// The graph of pieces with these centres and masses.
    pub(super) fn of_parts(centres: Vec<Vec3>, masses: Vec<f32>, mut edges: Vec<Edge>) -> Self {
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
        Self {
            edges,
            neighbours,
            centres,
            masses,
            ranks,
            clusters: order.chunks(CLUSTER_SIZE).map(<[u32]>::to_vec).collect(),
        }
    }

    pub(crate) fn cluster_of(&self, piece: u32) -> u32 {
        self.ranks[piece as usize] / CLUSTER_SIZE as u32
    }
}

/// Halves along the longest side, again and again, at powers of two.
fn arrange(pieces: &mut [u32], centres: &[Vec3]) {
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
