//! One placed structure: what it is joined to, which bonds hold, where each piece is, and the stress in what stands.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use sdf_core::{Bounds, Pose, PropId, Rules, StructureSettings, Vec3};
use serde::{Deserialize, Serialize};

use super::graph::{Edge, Graph, moved};
use super::joints::Joint;
use super::stress::Stress;
use crate::api::BondLoad;
use crate::collections::digest;

/// A bond that is about to break has this share of its strength. Wear cannot be seen, so it must not use up a building's
/// margin: only holes bring that down.
const WORN_OUT: f32 = 0.75;

/// Where a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum PieceLocation {
    Standing,
    /// In the section of this index.
    Chunk(u32),
    /// It has become debris.
    Gone,
}

/// What holds one placed structure up, besides its neighbours.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Footing {
    /// By piece.
    pub(crate) anchors: BTreeMap<u32, Edge>,
    /// The host's volumes, in the world.
    pub(crate) volumes: Vec<Bounds>,
    /// In order of their pieces.
    pub(crate) stubs: Vec<Stub>,
}

/// What is left of a joint with a prop that is no longer in the world. It stands in for all that lay beyond it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Stub {
    pub(crate) other: PropId,
    /// It has its own piece twice, as an anchor has.
    pub(crate) edge: Edge,
    /// Whether the other is only unloaded. If not, the stub counts only in what the building was made to bear.
    pub(crate) bears: bool,
}

/// The joints with one other structure.
#[derive(Clone, Serialize)]
pub(crate) struct Link {
    pub(crate) other: PropId,
    /// In order of this structure's pieces. They follow from the two props.
    #[serde(skip)]
    pub(crate) joints: Arc<[Joint]>,
}

/// The loads last worked out for the host, under a digest of all that they follow from.
pub(super) type Surveyed = Option<(u64, Arc<[BondLoad]>)>;

/// Its lists are shared with copies of the world until they change.
///
/// Bonds are numbered as in the graph. Then comes one for each piece's anchor, and one for all of each piece's joints.
/// So no number depends on what the prop touches, and a save holds whatever the order in which a level is loaded.
#[derive(Clone, Serialize)]
pub(crate) struct Structure {
    /// A digest of its changes, which stands for its lists in the hash. It is 0 until it is damaged.
    pub(crate) history: u64,
    /// The index of the next chunk. The clusters of what stands have the first ones.
    pub(crate) next_section: u32,
    /// How many pieces stand.
    pub(crate) standing: u32,
    /// In order of the other props.
    pub(crate) links: Vec<Link>,
    footing_digest: u64,
    #[serde(skip)]
    footing: Arc<Footing>,
    #[serde(skip)]
    pub(crate) graph: Arc<Graph>,
    /// Its prop's.
    #[serde(skip)]
    pub(crate) rules: Arc<Rules>,
    /// Its prop's.
    #[serde(skip)]
    pub(crate) pose: Pose,
    /// By bond, from 1 when whole to 0 when broken.
    #[serde(skip)]
    pub(crate) integrity: Arc<Vec<f32>>,
    /// By piece.
    #[serde(skip)]
    pub(crate) locations: Arc<Vec<PieceLocation>>,
    #[serde(skip)]
    pub(crate) stress: Stress,
    /// It is no part of the state.
    #[serde(skip)]
    pub(super) surveyed: Arc<Mutex<Surveyed>>,
}

impl Structure {
    /// An undamaged one, joined to nothing.
    pub(crate) fn new(graph: Arc<Graph>, rules: Arc<Rules>, pose: Pose, footing: Arc<Footing>) -> Self {
        Self {
            history: 0,
            next_section: graph.clusters.len() as u32,
            standing: graph.centres.len() as u32,
            links: Vec::new(),
            footing_digest: digest(&footing),
            integrity: graph.unworn.clone(),
            locations: Arc::new(vec![PieceLocation::Standing; graph.centres.len()]),
            stress: Stress::default(),
            surveyed: Arc::default(),
            footing,
            graph,
            rules,
            pose,
        }
    }

    /// Undoes all damage.
    pub(crate) fn mend(&mut self) {
        let mut whole = Self::new(self.graph.clone(), self.rules.clone(), self.pose, self.footing.clone());
        whole.links = std::mem::take(&mut self.links);
        whole.stress.burdens = self.stress.burdens.clone();
        *self = whole;
    }

    pub(crate) fn footing(&self) -> &Arc<Footing> {
        &self.footing
    }

    pub(crate) fn edit_footing(&mut self, edit: impl FnOnce(&mut Footing)) {
        let footing = Arc::make_mut(&mut self.footing);
        edit(footing);
        footing.stubs.sort_by_key(|stub| (stub.edge.pieces[0], stub.other));
        self.footing_digest = digest(&self.footing);
    }

    pub(crate) fn settings(&self) -> &StructureSettings {
        &self.rules.profile().structure_settings
    }

    /// Whether every piece stands.
    pub(crate) fn is_intact(&self) -> bool {
        self.standing as usize == self.locations.len()
    }

    pub(crate) fn stands(&self, piece: u32) -> bool {
        self.locations[piece as usize] == PieceLocation::Standing
    }

    /// A point of the prop's space, in the world.
    pub(crate) fn point(&self, local: &Vec3) -> Vec3 {
        self.pose.transform_point(&(*local).into()).coords
    }

    /// Round all of its pieces as they were put up, in the world.
    pub(crate) fn bounds(&self) -> Bounds {
        moved(&self.graph.bounds, &self.pose)
    }

    /// A point of the world, in the prop's space.
    pub(crate) fn local(&self, point: &Vec3) -> Vec3 {
        self.pose.inverse_transform_point(&(*point).into()).coords
    }

    /// The number of the piece's anchor among the bonds.
    pub(crate) fn anchor_of(&self, piece: u32) -> u32 {
        self.graph.edges.len() as u32 + piece
    }

    /// The number of the bond that stands for the piece's side of all its joints.
    pub(crate) fn joint_of(&self, piece: u32) -> u32 {
        self.anchor_of(piece) + self.locations.len() as u32
    }

    /// A bond's two pieces. An anchor, or a side of some joints, has its one piece twice.
    pub(crate) fn pieces_of(&self, bond: u32) -> [u32; 2] {
        let edges = &self.graph.edges;
        let own = || [((bond as usize - edges.len()) % self.locations.len()) as u32; 2];
        edges.get(bond as usize).map_or_else(own, |edge| edge.pieces)
    }

    /// The middle of a bond, in the prop's space.
    pub(crate) fn centre_of(&self, bond: u32) -> Vec3 {
        let [piece, _] = self.pieces_of(bond);
        let anchor = || self.footing.anchors.get(&piece).filter(|_| bond == self.anchor_of(piece));
        let edge = self.graph.edges.get(bond as usize).or_else(anchor);
        edge.map_or(self.graph.centres[piece as usize], |edge| edge.centre)
    }

    /// Where the pieces of a bond that holds are.
    pub(crate) fn location_of(&self, bond: u32) -> PieceLocation {
        self.locations[self.pieces_of(bond)[0] as usize]
    }

    /// Whether a bond is unbroken. It may still be the anchor of a piece that has none.
    pub(crate) fn holds(&self, bond: u32) -> bool {
        self.integrity[bond as usize] > 0.0
    }

    /// The share of its strength and its stiffness that wear has left to a bond.
    pub(super) fn wear_factor(&self, bond: u32) -> f32 {
        if self.holds(bond) { WORN_OUT + (1.0 - WORN_OUT) * self.integrity[bond as usize] } else { 0.0 }
    }

    /// Whether the piece's side of its joints holds.
    pub(crate) fn is_jointed(&self, piece: u32) -> bool {
        self.holds(self.joint_of(piece))
    }

    /// Whether it does, and the piece stands.
    pub(crate) fn grips(&self, piece: u32) -> bool {
        self.stands(piece) && self.is_jointed(piece)
    }

    /// Whether the level, a volume or a neighbour that is unloaded holds the piece.
    pub(super) fn is_anchored(&self, piece: u32) -> bool {
        self.stands(piece)
            && ((self.holds(self.anchor_of(piece)) && self.footing.anchors.contains_key(&piece))
                || (self.holds(self.joint_of(piece)) && self.stubs_of(piece).any(|stub| stub.bears)))
    }

    fn stubs_of(&self, piece: u32) -> impl Iterator<Item = &Stub> {
        run_of(&self.footing.stubs, piece, |stub| &stub.edge)
    }

    /// The piece's joints, whether they hold or not, each with the other prop.
    pub(crate) fn joints_of(&self, piece: u32) -> impl Iterator<Item = (PropId, &Joint)> {
        self.links.iter().flat_map(move |link| {
            run_of(&link.joints, piece, |joint| &joint.edge).map(move |joint| (link.other, joint))
        })
    }

    /// The bonds that the piece has and that hold, its anchor and its side of its joints included.
    pub(crate) fn bonds_of(&self, piece: u32) -> impl Iterator<Item = u32> + '_ {
        let stands = self.stands(piece);
        let anchor = (stands && self.footing.anchors.contains_key(&piece)).then(|| self.anchor_of(piece));
        let is_joined =
            stands && (self.joints_of(piece).next().is_some() || self.stubs_of(piece).next().is_some());
        let inner = self.graph.neighbours[piece as usize].iter().map(|&(_, bond)| bond);
        inner.chain(anchor).chain(is_joined.then(|| self.joint_of(piece))).filter(|&bond| self.holds(bond))
    }
}

/// Those of one piece, from a list that is in order of its first pieces.
fn run_of<T>(list: &[T], piece: u32, edge: fn(&T) -> &Edge) -> impl Iterator<Item = &T> {
    let start = list.partition_point(|item| edge(item).pieces[0] < piece);
    list[start..].iter().take_while(move |item| edge(item).pieces[0] == piece)
}
