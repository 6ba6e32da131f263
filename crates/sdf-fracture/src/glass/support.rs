//! Which shards of a pane the frame still holds, and where the cracks between them run.

use super::outline::{FRAMED, FREE};
use super::{Flat, Outline};
use crate::DisjointSets;

/// Shards that share less than this meet only at a corner, in metres.
const MIN_JOINT: f64 = 1.0e-6;
/// No real pane comes near these. They bound the work on shards that were read from bytes, which may overlap.
const MAX_ALONG_CRACK: usize = 4096;
const MAX_PER_EDGE: usize = 8;
/// The frame holds a shard by this many metres of edge.
const GRIP: f64 = 0.02;
/// It holds a small one by this share of its perimeter.
const GRIP_SHARE: f64 = 0.1;

/// A wedged patch has at least this share of its border against shards that reach the frame.
const WEDGED: f64 = 0.72;
/// A patch slips out once it has both this area, in m², and `SLIPPING_BORDER`.
const SLIPPING_AREA: f64 = 0.12;
/// Open border, in metres: three bullet holes.
const SLIPPING_BORDER: f64 = 0.36;

/// One shard's side of a crack.
struct CrackEdge {
    crack: u32,
    shard: usize,
    ends: [Flat; 2],
}

/// The cracks along which the shards of one pane still touch.
pub struct Joints<'a> {
    shards: Vec<&'a Outline>,
    /// The two shards, and the ends of what they share.
    joints: Vec<([usize; 2], [Flat; 2])>,
}

impl<'a> Joints<'a> {
    /// Finds them.
    pub fn between(shards: impl IntoIterator<Item = &'a Outline>) -> Self {
        let shards = Vec::from_iter(shards);
        let edges = shards.iter().enumerate().flat_map(|(shard, outline)| {
            outline.edges().map(move |(from, to)| CrackEdge { crack: from.edge, shard, ends: [from.at, to] })
        });
        let mut edges = Vec::from_iter(edges.filter(|edge| edge.crack < FREE));
        // Shards touch only along a crack that both name, so only edges of one crack are compared.
        edges.sort_by_key(|edge| edge.crack);
        let mut joints = Vec::new();
        for crack in edges.chunk_by(|a, b| a.crack == b.crack) {
            for (index, &CrackEdge { shard, ends: [from, to], .. }) in crack.iter().enumerate() {
                let (length, along) = ((to - from).norm(), (to - from).normalize());
                for &CrackEdge { shard: other, ends, .. } in
                    &crack[index.saturating_sub(MAX_ALONG_CRACK)..index]
                {
                    // The other side of a crack runs the other way.
                    let [end, start] = ends.map(|at| (at - from).dot(&along).clamp(0.0, length));
                    if end - start > MIN_JOINT && joints.len() < MAX_PER_EDGE * edges.len() {
                        joints.push(([other, shard], [start, end].map(|distance| from + along * distance)));
                    }
                }
            }
        }
        Self { shards, joints }
    }

    /// For each shard, whether it stays.
    ///
    /// One that reaches the frame does. The rest form patches, which stay while they touch such a shard if the glass
    /// is `laminated`, and otherwise while they are wedged in: neither mostly bordered by holes, nor large and perforated.
    pub fn held(&self, laminated: bool) -> Vec<bool> {
        let framed = Vec::from_iter(self.shards.iter().map(|shard| {
            let grip: f64 = shard
                .edges()
                .filter(|(from, _)| from.edge == FRAMED)
                .map(|(from, to)| (to - from.at).norm())
                .sum();
            grip >= GRIP.min(GRIP_SHARE * shard.perimeter())
        }));
        let mut patches = DisjointSets::new(framed.len());
        for &([a, b], _) in self.joints.iter().filter(|([a, b], _)| !framed[*a] && !framed[*b]) {
            patches.join(a as u32, b as u32);
        }
        let patch = Vec::from_iter((0..framed.len() as u32).map(|shard| patches.find(shard) as usize));
        // For each patch: its area, its border without the joints inside it, and how much of that is against
        // framed shards.
        let [mut area, mut border, mut backed] = [(); 3].map(|()| vec![0.0; framed.len()]);
        for (shard, &patch) in self.shards.iter().zip(&patch) {
            area[patch] += shard.area();
            border[patch] += shard.perimeter();
        }
        for &([a, b], [from, to]) in &self.joints {
            match (framed[a], framed[b]) {
                (false, false) => border[patch[a]] -= 2.0 * (to - from).norm(),
                (true, true) => {}
                _ => backed[patch[if framed[a] { b } else { a }]] += (to - from).norm(),
            }
        }
        let wedged = |patch: usize| {
            backed[patch] > WEDGED * border[patch]
                && (area[patch] < SLIPPING_AREA || border[patch] - backed[patch] < SLIPPING_BORDER)
        };
        framed
            .iter()
            .zip(patch)
            .map(|(&framed, patch)| framed || (backed[patch] > 0.0 && (laminated || wedged(patch))))
            .collect()
    }

    /// The cracks that have a shard on both sides, among those that are `kept`.
    pub fn lines<'b>(&'b self, kept: &'b [bool]) -> impl Iterator<Item = [Flat; 2]> + 'b {
        self.joints.iter().filter(|([a, b], _)| kept[*a] && kept[*b]).map(|(_, ends)| *ends)
    }
}
