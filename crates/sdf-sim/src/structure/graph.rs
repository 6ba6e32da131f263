//! The support graph of an asset at one scale, which all of its props share.

use sdf_core::{Bounds, Vec3};
use sdf_fracture::{Asset, DisjointSets};
use serde::{Deserialize, Serialize};

/// Pieces that stand collide in clusters of this many, so that a hit rebuilds only the shapes near it.
const CLUSTER_SIZE: usize = 32;
/// Pieces tried, of a part that no bond joins to the rest, for the one nearest to it.
const MAX_TRIED: usize = 64;

/// A bond or an anchor, in the prop's space at its scale.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Link {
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
    pub(crate) links: Vec<Link>,
    /// By piece: each neighbour, with the bond to it.
    pub(crate) neighbours: Vec<Vec<(u32, u32)>>,
    /// By piece.
    pub(crate) centres: Vec<Vec3>,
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
        let mut links = Vec::from_iter(asset.bonds.iter().filter(|bond| bond.area > 0.0).map(|bond| {
            let facing = bond.normal.component_div(scale) * scale.product().abs();
            Link {
                pieces: bond.pieces,
                centre: bond.centre.component_mul(scale),
                normal: crate::vectors::unit(facing.normalize()),
                area: bond.area * facing.norm(),
            }
        }));
        join_parts(&mut links, &centres);
        let mut neighbours = vec![Vec::new(); centres.len()];
        for (bond, &Link { pieces: [a, b], .. }) in (0..).zip(&links) {
            neighbours[a as usize].push((b, bond));
            neighbours[b as usize].push((a, bond));
        }
        let (mut order, mut ranks) = (Vec::from_iter(0..centres.len() as u32), vec![0; centres.len()]);
        arrange(&mut order, &centres);
        (0..).zip(&order).for_each(|(rank, &piece)| ranks[piece as usize] = rank);
        let masses = asset.pieces.iter().map(|piece| piece.mass.scaled(scale).kg()).collect();
        Self {
            links,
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
    let Some(bounds) =
        Bounds::of(pieces.iter().map(|&piece| centres[piece as usize])).filter(|_| pieces.len() > 1)
    else {
        return;
    };
    let axis = bounds.size().imax();
    pieces.sort_by(|&a, &b| centres[a as usize][axis].total_cmp(&centres[b as usize][axis]));
    let (low, high) = pieces.split_at_mut(pieces.len().next_power_of_two() / 2);
    arrange(low, centres);
    arrange(high, centres);
}

/// Ties each loose part, such as an ornament that floats a little, to the piece nearest to it.
fn join_parts(links: &mut Vec<Link>, centres: &[Vec3]) {
    let mut sets = DisjointSets::new(centres.len());
    links.iter().for_each(|link| sets.join(link.pieces[0], link.pieces[1]));
    let area = links.iter().map(|link| link.area).sum::<f32>() / links.len() as f32;
    let mut parts = sets.group(0..centres.len() as u32);
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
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
            links.push(Link {
                pieces,
                centre: centres[pieces[0] as usize] + between(&pieces) / 2.0,
                normal: crate::vectors::unit(between(&pieces)),
                area,
            });
        }
        joined.extend(part);
    }
}
