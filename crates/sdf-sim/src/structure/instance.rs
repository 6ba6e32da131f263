//! One placed structure: which bonds hold, where each piece is, and the stress in what stands.

use std::collections::VecDeque;
use std::sync::Arc;

use sdf_core::Bounds;
use serde::{Deserialize, Serialize};

use super::graph::{Edge, Graph};
use super::stress::Stress;
use crate::collections::digest;

/// Where a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum PieceLocation {
    Standing,
    /// In the section of this index.
    Chunk(u32),
    /// It has become debris.
    Gone,
}

/// What holds one placed structure up.
#[derive(Serialize, Deserialize)]
pub(crate) struct Footing {
    /// By piece.
    pub(crate) anchors: Vec<Option<Edge>>,
    /// The host's volumes, in the world.
    pub(crate) volumes: Vec<Bounds>,
    /// By piece, the bonds from it to an anchor when all are whole. It steers the search for islands.
    pub(super) depth: Vec<u32>,
}

/// Its lists are shared with copies of the world until they change.
///
/// Bonds are numbered as in the graph, followed by one anchor for each piece.
#[derive(Clone, Serialize)]
pub(crate) struct Structure {
    /// A digest of its changes, which stands for its lists in the hash.
    pub(crate) history: u64,
    /// The index of the next chunk. The clusters of what stands have the first ones.
    pub(crate) next_section: u32,
    /// How many pieces stand.
    pub(crate) standing: u32,
    #[serde(skip)]
    pub(crate) graph: Arc<Graph>,
    #[serde(skip)]
    pub(crate) footing: Arc<Footing>,
    /// By bond, from 1 when whole to 0 when broken or absent.
    #[serde(skip)]
    pub(crate) integrity: Arc<Vec<f32>>,
    /// By piece.
    #[serde(skip)]
    pub(crate) locations: Arc<Vec<PieceLocation>>,
    #[serde(skip)]
    pub(crate) stress: Arc<Stress>,
}

impl Footing {
    pub(crate) fn new(graph: &Graph, anchors: Vec<Option<Edge>>, volumes: Vec<Bounds>) -> Self {
        // Breadth first from all anchors at once. A piece that is never reached stays at the greatest depth.
        let mut depth =
            Vec::from_iter(anchors.iter().map(|anchor| if anchor.is_some() { 0 } else { u32::MAX }));
        let mut queue =
            VecDeque::from_iter((0..depth.len() as u32).filter(|&piece| depth[piece as usize] == 0));
        while let Some(piece) = queue.pop_front() {
            for &(other, _) in &graph.neighbours[piece as usize] {
                if depth[other as usize] == u32::MAX {
                    depth[other as usize] = depth[piece as usize] + 1;
                    queue.push_back(other);
                }
            }
        }
        Self { anchors, volumes, depth }
    }
}

impl Structure {
    /// An undamaged one.
    pub(crate) fn new(graph: Arc<Graph>, footing: Arc<Footing>) -> Self {
        let anchors = footing.anchors.iter().map(|anchor| if anchor.is_some() { 1.0 } else { 0.0 });
        Self {
            history: digest(&footing.depth),
            next_section: graph.clusters.len() as u32,
            standing: footing.anchors.len() as u32,
            integrity: Arc::new(graph.edges.iter().map(|_| 1.0).chain(anchors).collect()),
            locations: Arc::new(vec![PieceLocation::Standing; footing.anchors.len()]),
            stress: Arc::default(),
            graph,
            footing,
        }
    }

    /// `None` for the anchor of a piece that has none.
    pub(crate) fn edge(&self, bond: u32) -> Option<&Edge> {
        let (bond, edges) = (bond as usize, &self.graph.edges);
        edges.get(bond).or_else(|| self.footing.anchors[bond - edges.len()].as_ref())
    }

    /// The number of the piece's anchor among the bonds.
    pub(crate) fn anchor_of(&self, piece: u32) -> u32 {
        self.graph.edges.len() as u32 + piece
    }

    pub(crate) fn holds(&self, bond: u32) -> bool {
        self.integrity[bond as usize] > 0.0
    }

    /// The piece's bonds that hold, its anchor included.
    pub(crate) fn bonds_of(&self, piece: u32) -> impl Iterator<Item = u32> + '_ {
        let all = self.graph.neighbours[piece as usize]
            .iter()
            .map(|&(_, bond)| bond)
            .chain([self.anchor_of(piece)]);
        all.filter(|&bond| self.holds(bond))
    }

    /// Where the pieces of a bond that holds are.
    pub(crate) fn location_of(&self, edge: &Edge) -> PieceLocation {
        self.locations[edge.pieces[0] as usize]
    }
}
